from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, ClassVar

from jinx_envs.engine import Event, Field, Game, Picture, Rules, View
from jinx_envs.engine.options import check_whole
from jinx_envs.games.dice import observation, picture, rules, state, text
from jinx_envs.games.dice.narrator import DiceNarrator
from jinx_envs.games.dice.options import DiceOptions
from jinx_envs.games.dice.universal import DiceUniversal


class Dice(Game[DiceOptions]):
    name = "dice"
    title = "The Jinx board game"
    options_type = DiceOptions
    state_type = state.State
    universal_type = DiceUniversal
    events = state.EVENTS
    chances = state.CHANCES
    narrator = DiceNarrator()
    burst = 2 * state.MAX_OPENING_ROLLS + 4
    rules = Rules(rules.reset, rules.legal, rules.apply, rules.advance, observation.observe)
    choice: ClassVar[bool] = False

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "choice": self.choice}

    def fields(self) -> Sequence[Field]:
        return observation.fields(self.options, self.choice)

    def action_names(self, around: Sequence[str]) -> Sequence[str]:
        return ("place", "swap", "reroll") if self.choice else ("roll",)

    def describe(self, event: Event, names: Sequence[str]) -> str:
        return text.describe(event, names)

    def how_to_play(self) -> str:
        return text.how_to_play(self.options, self.choice)

    def status(self, view: View) -> str:
        return text.status(self.options, view, self.choice)

    def picture(self, view: View) -> Picture:
        return picture.draw(self.options, view, self.title)

    def entitled(self, state: Any, events: Sequence[Event], seat: int) -> Hashable:
        """Everything that has happened, including rolls that left no mark on the state."""
        return tuple((event.kind, *event.values.values()) for event in events)

    def hints(self, view: View) -> dict[int | str, list[int]]:
        hints = defaultdict[int | str, list[int]](list)
        for event in view.events:
            if event.kind in ("opened", "rolled"):
                kind = "opening" if event.kind == "opened" else "roll"
                hints[kind].append(self.encode_answer(kind, (event["white"], event["black"])))
            if event.kind == "rolled" and event["again"]:
                hints[event["seat"]].append(state.REROLL)
            elif event.kind == "landed":
                hints[event["seat"]].append(state.SWAP if event["swapped"] else state.PLACE)
        return hints

    def encode_answer(self, kind: str, answer: Any) -> int:
        if kind == "lot":
            return super().encode_answer(kind, answer)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise ValueError(f"a preset {kind} must be a pair (white, black), not {answer!r:.80}")
        size = self.options.size
        white, black = (check_whole("a preset die", face, 1, size) for face in answer)
        return (white - 1) * size + black - 1

    def decode_answer(self, kind: str, answer: int) -> Any:
        white, black = divmod(answer, self.options.size)
        return answer if kind == "lot" else (white + 1, black + 1)


class DiceChoice(Dice):
    name = "dice_choice"
    title = "The Jinx board game with swaps and rerolls (a house variant)"
    choice = True
