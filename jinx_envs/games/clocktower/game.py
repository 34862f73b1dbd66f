from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar

from jinx_envs.engine import Event, Field, Floats, Game, Rules, View
from jinx_envs.engine.lookahead import Lookahead
from jinx_envs.engine.picture import Picture
from jinx_envs.engine.talk import FreeTalk, Statement
from jinx_envs.games.clocktower import planning, prefetch
from jinx_envs.games.clocktower.audit import entitlement
from jinx_envs.games.clocktower.display import picture, scene, steps, text, wording
from jinx_envs.games.clocktower.display.free_talk import TownTalk, structured
from jinx_envs.games.clocktower.labels import labeller
from jinx_envs.games.clocktower.labels.narrator import TownNarrator
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.options import ClocktowerOptions
from jinx_envs.games.clocktower.rules import exposure, stages
from jinx_envs.games.clocktower.rules.lookahead import TownLookahead
from jinx_envs.games.clocktower.scripts.editions import NAMED
from jinx_envs.games.clocktower.storyteller import kinds
from jinx_envs.games.clocktower.storyteller.presets import Presets
from jinx_envs.games.clocktower.view import actions, observation
from jinx_envs.games.clocktower.view.universal import ClocktowerUniversal
from jinx_envs.games.clocktower.worlds.guide import TownGuide


class Clocktower(Game[ClocktowerOptions]):
    name = "clocktower"
    title = "Blood on the Clocktower"
    options_type = ClocktowerOptions
    state_type = State
    universal_type = ClocktowerUniversal
    events = events.EVENTS
    chances = tuple(kinds.KINDS)
    suspicions: ClassVar = {"evil": "is on the evil team", "demon": "is a living Demon"}
    burst = 384
    inline = False
    narrator = TownNarrator()
    rules = Rules(
        stages.reset,
        stages.legal,
        stages.apply,
        stages.advance,
        stages.observe,
        stages.redeal,
        exposure.expose,
        observation.blank,
        prefetch.anticipate,
        stages.observe_bytes,
    )

    @cached_property
    def script(self) -> int:
        """The characters that may be dealt, as a bit set of their numbers."""
        return self.options.characters

    @cached_property
    def lots(self) -> int:
        return self.options.for_sale

    @cached_property
    def setup(self) -> Setup:
        return self.options.setup

    @property
    def reports(self) -> list[int]:
        """The topic of each `report` action."""
        return self.setup.reports

    @property
    def questions(self) -> list[int]:
        """The topic of each `ask` action."""
        return self.setup.questions

    @cached_property
    def first_actions(self) -> list[int]:
        """The first action of each of `events.VERBS`, and then the number of actions."""
        return list(accumulate(map(len, actions.blocks(self.setup, self.agents)), initial=1))

    @cached_property
    def _presets(self) -> Presets:
        return Presets(self.setup.script, self.setup.lots)

    @cached_property
    def _plan(self) -> dict[str, Any]:
        return planning.make_plan(self.options, self.first_actions)

    @property
    def teams(self) -> tuple[str, ...]:
        return ("good", "evil")

    def settings(self) -> dict[str, Any]:
        return {"players": self.players, "plan": dict(self._plan)}

    def fields(self) -> Sequence[Field]:
        return observation.bit_fields(self.setup) + observation.number_fields(self.setup)

    @cached_property
    def compact_units(self) -> Floats:
        return observation.units(self.setup)

    def exposed_fields(self) -> Sequence[Field]:
        return exposure.exposed_fields(self.players, len(self.setup.script))

    def action_names(self, around: Sequence[str]) -> Sequence[str]:
        return [name for block in actions.blocks(self.setup, around) for name in block]

    def describe(self, event: Event, names: Sequence[str]) -> str:
        return wording.describe(event, names)

    def how_to_play(self) -> str:
        return text.how_to_play(self.setup, self.options.talk_rounds, self.options.script_title)

    def steps_after(self, view: View, action: int) -> int:
        return steps.steps_after(self.setup, self.first_actions, view, action)

    def action_labels(self, view: View) -> Mapping[int, str]:
        return dict(enumerate(steps.labels(view), self.first_actions[events.NUMBER]))

    def continues(self, view: View) -> bool:
        return steps.continues(view)

    def how_to_join(self) -> str:
        return steps.how_to_join(self.setup, self.options.talk_rounds)

    @cached_property
    def free_talk(self) -> FreeTalk | None:
        return TownTalk(self.first_actions) if self.options.free_talk else None

    def status(self, view: View) -> str:
        return text.status(view, self.setup)

    def picture(self, view: View) -> Picture:
        return picture.draw(view, bool(self.lots))

    def scene(self, view: View) -> Any:
        return scene.build(self.setup, self.first_actions, view)

    def entitled(self, state: Any, events: Sequence[Event], seat: int) -> Hashable:
        return entitlement.entitled(events, seat)

    @property
    def guide(self) -> TownGuide:
        return TownGuide(self)

    def statements(self, table: Any) -> list[Statement]:
        said = labeller.statements(table)
        return structured(said, table.history(None)) if table.words else said

    def secret_beat(self, view: View) -> bool:
        if not view.fields["phase"][events.NIGHT]:
            return False
        # The phase is still night while those who died in it have their last words.
        turns = (event.kind for event in reversed(view.events) if event.kind in ("night", "dawn"))
        return next(turns, "night") == "night"

    @cached_property
    def lookahead(self) -> Lookahead | None:
        return TownLookahead(self.setup)

    def menus(self) -> dict[str, list[dict[str, Any]]]:
        scripts = [{"value": name, "label": script.title} for name, script in NAMED.items()]
        return {"script": scripts, "lots": scene.lot_menu(self.setup)}

    def encode_answer(self, kind: str, answer: Any) -> int:
        return self._presets.encode(kind, answer)

    def decode_answer(self, kind: str, answer: int) -> Any:
        return self._presets.decode(kind, answer)
