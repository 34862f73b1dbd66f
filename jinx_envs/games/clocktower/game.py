from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import Any

from jinx_envs.engine import Event, Field, Game, Rules, View
from jinx_envs.engine.picture import Picture
from jinx_envs.engine.talk import Statement
from jinx_envs.games.clocktower import topics
from jinx_envs.games.clocktower.audit import entitlement
from jinx_envs.games.clocktower.display import picture, scene, text, wording
from jinx_envs.games.clocktower.labels import labeller
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.options import ClocktowerOptions
from jinx_envs.games.clocktower.rules import stages
from jinx_envs.games.clocktower.storyteller import choices
from jinx_envs.games.clocktower.view import actions, observation


def _starts(fields: Sequence[Field]) -> list[int]:
    return [0, *accumulate(prod(field.shape) for field in fields)]


class Clocktower(Game[ClocktowerOptions]):
    name = "clocktower"
    title = "Blood on the Clocktower"
    options_type = ClocktowerOptions
    state_type = State
    events = events.EVENTS
    chances = tuple(choices.KINDS)
    burst = 256
    inline = False
    rules = Rules(
        stages.reset,
        actions.legal,
        stages.apply,
        stages.advance,
        observation.observe,
        stages.redeal,
        observation.expose,
        observation.blank,
        stages.anticipate,
    )

    @cached_property
    def script(self) -> int:
        """The characters that may be dealt, as a bit set of their numbers."""
        return self.options.characters

    @cached_property
    def lots(self) -> int:
        return self.options.for_sale

    @cached_property
    def reports(self) -> list[int]:
        """The topic of each `report` action."""
        return topics.reportable(self.script, self.lots, self.players)

    @cached_property
    def questions(self) -> list[int]:
        """The topic of each `ask` action."""
        return [topic for topic in self.reports if topics.TOPICS[topic].by_day]

    @cached_property
    def first_actions(self) -> list[int]:
        """The first action of each of `events.VERBS`, and then the number of actions."""
        return list(accumulate(map(len, self._blocks(self.agents)), initial=1))

    @property
    def teams(self) -> tuple[str, ...]:
        return ("good", "evil")

    def _blocks(self, around: Sequence[str]) -> list[list[str]]:
        return actions.blocks(around, self.script, self.lots, self.options.max_days, self.reports)

    def _halves(self) -> tuple[list[Field], list[Field]]:
        sizes = (self.players, self.script, self.lots)
        return observation.bit_fields(*sizes, len(self.reports)), observation.number_fields(*sizes)

    def settings(self) -> dict[str, Any]:
        o = self.options
        bits, numbers = map(_starts, self._halves())
        ranks = {topic: rank for rank, topic in enumerate(self.reports)}
        plan = {
            "players": o.players,
            "script": self.script,
            "lots": self.lots,
            "late": o.auction_timing == "late",
            "talk_rounds": o.talk_rounds,
            "max_days": o.max_days,
            "characters": self.script.bit_count(),
            "bit_count": bits[-1],
            "number_count": numbers[-1],
            "words": -(-bits[-1] // 32),
            "at": bits + numbers,
            "first": self.first_actions,
            "report": self.reports,
            "rank": [ranks.get(topic, 0) for topic in range(topics.MAX_TOPICS)],
            "question": self.questions,
        }
        return {"players": o.players, "plan": plan}

    def fields(self) -> Sequence[Field]:
        bits, numbers = self._halves()
        return bits + numbers

    def exposed_fields(self) -> Sequence[Field]:
        return observation.exposed_fields(self.players, self.script)

    def action_names(self, around: Sequence[str]) -> Sequence[str]:
        return [name for block in self._blocks(around) for name in block]

    def describe(self, event: Event, names: Sequence[str]) -> str:
        return wording.describe(event, names)

    def how_to_play(self) -> str:
        return text.how_to_play(self.options)

    def status(self, view: View) -> str:
        return text.status(view, self.options)

    def picture(self, view: View) -> Picture:
        return picture.draw(view, bool(self.lots))

    def scene(self, view: View) -> Any:
        return scene.build(self, view)

    def entitled(self, state: Any, events: Sequence[Event], seat: int) -> Hashable:
        return entitlement.entitled(events, seat)

    def statements(self, table: Any) -> list[Statement]:
        return labeller.statements(table)

    def secret_beat(self, view: View) -> bool:
        return bool(view.fields["phase"][events.NIGHT])

    def encode_answer(self, kind: str, answer: Any) -> int:
        return choices.encode(kind, answer)

    def decode_answer(self, kind: str, answer: int) -> Any:
        return choices.decode(kind, answer)
