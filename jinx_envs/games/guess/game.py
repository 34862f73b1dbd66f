from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from jinx_envs.engine import Event, Field, Game, Picture, Rules, View
from jinx_envs.engine.options import check_whole
from jinx_envs.games.guess import observation, picture, rules, state, text
from jinx_envs.games.guess.narrator import GuessNarrator
from jinx_envs.games.guess.options import GuessOptions
from jinx_envs.games.guess.universal import GuessUniversal


class Guess(Game[GuessOptions]):
    name = "guess"
    title = "The Jinx number game"
    options_type = GuessOptions
    state_type = state.State
    universal_type = GuessUniversal
    events = state.EVENTS
    chances = state.CHANCES
    narrator = GuessNarrator()
    burst = 48
    rules = Rules(
        rules.reset,
        rules.legal,
        rules.apply,
        rules.advance,
        observation.observe,
        rules.redeal,
        observation.expose,
    )

    def settings(self) -> dict[str, Any]:
        o = self.options
        return {**super().settings(), "numbers": o.numbers, "open": o.submission == "open"}

    def fields(self) -> Sequence[Field]:
        return observation.fields(self.options)

    def exposed_fields(self) -> Sequence[Field]:
        return observation.exposed_fields(self.options)

    def action_names(self, around: Sequence[str]) -> Sequence[str]:
        o = self.options
        guesses = [f"guess {number}" for number in range(o.low, o.high + 1)]
        return guesses + text.move_names(o.tiers, around)

    def describe(self, event: Event, names: Sequence[str]) -> str:
        return text.describe(event, names)

    def how_to_play(self) -> str:
        return text.how_to_play(self.options)

    def status(self, view: View) -> str:
        if not view.deciding:
            return ""
        if view.fields["stage"][state.MOVE]:
            return "Choose your move."
        return f"Guess a number from {self.options.low} to {self.options.high}."

    def picture(self, view: View) -> Picture:
        return picture.draw(self.options, view)

    def hints(self, view: View) -> dict[int | str, list[int]]:
        o, hints = self.options, defaultdict[int | str, list[int]](list)
        opening = False
        for event in view.events:
            # Entries are shown as they are made, or else when the round ends.
            late = event.kind == "entry" and o.submission != "open" and event["seat"] != view.seat
            if event.kind == "guessed" and opening:
                hints["first_seat"].append(event["seat"])
            if event.kind == "guessed" or late:
                hints[event["seat"]].append(1 + event["number"] - o.low)
            if event.kind == "moved" or (late and o.tiers):
                tier, steps = event["move"] // 2, (event["target"] - event["seat"]) % o.players
                choice = o.tiers + tier * o.players + steps if event["move"] % 2 else tier
                hints[event["seat"]].append(1 + o.numbers + choice)
            if event.kind == "revealed":
                hints["secret"].append(event["secret"] - o.low)
            opening = event.kind == "round"
        return hints

    def encode_answer(self, kind: str, answer: Any) -> int:
        if kind != "secret":
            return super().encode_answer(kind, answer)
        o = self.options
        return check_whole("a preset secret", answer, o.low, o.high) - o.low

    def decode_answer(self, kind: str, answer: int) -> Any:
        return answer + self.options.low if kind == "secret" else answer
