from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from jinx_envs.engine import Event, Field, Game, Picture, Rules, View
from jinx_envs.engine.game import plain_words
from jinx_envs.engine.options import check_whole, is_whole
from jinx_envs.games.auction import observation, picture, rules, secrecy, state, text
from jinx_envs.games.auction.narrator import AuctionNarrator
from jinx_envs.games.auction.options import REVEALS, AuctionOptions
from jinx_envs.games.auction.universal import AuctionUniversal


class Auction(Game[AuctionOptions]):
    name = "auction"
    title = picture.TITLE
    options_type = AuctionOptions
    state_type = state.State
    universal_type = AuctionUniversal
    events = state.EVENTS
    chances = state.CHANCES
    narrator = AuctionNarrator()
    burst = 40
    rules = Rules(
        rules.reset,
        rules.legal,
        rules.apply,
        rules.advance,
        observation.observe,
        secrecy.redeal,
        observation.expose,
    )

    @property
    def teams(self) -> tuple[str, ...]:
        return state.TEAMS if self.options.payoff == "team" else ()

    def settings(self) -> dict[str, Any]:
        o = self.options
        return super().settings() | {
            "individual": o.payoff == "individual",
            "reveal": REVEALS.index(o.reveal),
            "value_count": len(o.values),
            "units": [1 / o.days, 1 / o.gold, 1 / o.top_value, 1 / (o.top_value * o.days)],
        }

    def fields(self) -> Sequence[Field]:
        return observation.fields(self.options)

    def exposed_fields(self) -> Sequence[Field]:
        return observation.exposed_fields(self.options)

    def action_names(self, around: Sequence[str]) -> Sequence[str]:
        return [f"bid {gold}" for gold in range(self.options.gold + 1)]

    def parse_action(self, seat: int, text: str, names: Sequence[str] | None = None) -> int:
        return super().parse_action(seat, "bid 0" if plain_words(text) == "pass" else text, names)

    def describe(self, event: Event, names: Sequence[str]) -> str:
        return text.describe(event, names)

    def how_to_play(self) -> str:
        return text.how_to_play(self.options)

    def status(self, view: View) -> str:
        if not view.deciding:
            return ""
        purse = int(view.action_mask.sum()) - 1
        return f"Bid up to {purse} gold, or pass." if purse else "Your purse is empty: pass."

    def picture(self, view: View) -> Picture:
        return picture.draw(self.options, view)

    def entitled(self, state: Any, events: Sequence[Event], seat: int) -> Hashable:
        return secrecy.entitled(self.options, events, seat)

    def hints(self, view: View) -> dict[int | str, list[int]]:
        hints = defaultdict[int | str, list[int]](list)
        for event in view.events:
            if event.kind == "team" and event["evil"]:
                hints["evil"].append(event["seat"])
            elif event.kind == "lot":
                hints["lot"].append(self.encode_answer("lot", event["value"]))
            elif event.kind == "bid" or (event.kind == "shown" and event["seat"] != view.seat):
                hints[event["seat"]].append(1 + event["gold"])
        return hints

    def encode_answer(self, kind: str, answer: Any) -> int:
        if kind == "evil":
            return check_whole("a preset evil seat", answer, 0, self.players - 1)
        if not is_whole(answer) or answer not in self.options.values:
            raise ValueError(f"a preset lot must be one of the option values, not {answer!r}")
        return self.options.values.index(answer)

    def decode_answer(self, kind: str, answer: int) -> Any:
        values = self.options.values
        return values[answer] if kind == "lot" and answer < len(values) else answer
