"""The auction's strangers: which lots each goes for, and how much of its purse it stakes.

Good strangers share no rota, since teammates who have never met could not have agreed on one.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_agents.strangers.styles import Stranger, Styles, Trait
from jinx_envs.engine import Floats
from jinx_envs.games.auction import Auction

TRAITS = {
    "eagerness": Trait((0.8, 1.4), 0, 10, "how often it goes for a lot; at 1, once a game"),
    "taste": Trait((0.6, 1.2), 0, 10, "how much more often for a better lot"),
    "haste": Trait((-0.2, 0.2), -1, 1, "how much more often early in the game"),
    "rest": Trait(0, -10, 1, "how much less often after a win"),
    "stake": Trait((0.9, 1), 0, 1, "the share of its purse that it then bids"),
    "duck": Trait((0, 0.15), 0, 1, "how far below that it bids to avoid a tie, in purses"),
    "scatter": Trait((0.1, 0.25), 0, 1, "how far its bids stray, in purses"),
    "probe": Trait((0, 0.1), 0, 1, "the chance of a bid of 1 or 2 in place of a pass"),
    "teamwork": Trait((0.5, 1), 0, 1, "the chance that, if evil, it bids clear of its teammates"),
    "block": Trait((0, 0.2), 0, 1, "the chance that, if evil, it bids all in place of a pass"),
    "dodge": Trait((0, 0.5), 0, 1, "how much it avoids the bids that were shown yesterday"),
}
PRACTICE: Styles = {
    "balanced": {},
    "all in": {"stake": 1, "duck": 0, "scatter": (0, 0.1)},
    "undercutter": {"duck": (0.15, 0.3)},
    "connoisseur": {"taste": (1.5, 3)},
    "two tries": {"eagerness": (1.8, 2.5), "stake": (0.5, 0.7)},
    "early bird": {"eagerness": (1.2, 2), "haste": (0.5, 1)},
    "wild": {"taste": (0, 0.4), "scatter": (0.3, 0.6)},
}
_PROBES = 2


class AuctionStranger(Stranger[Auction]):
    traits, practice = TRAITS, PRACTICE

    def __init__(self, game: Auction, styles: Styles | None = None) -> None:
        super().__init__(game, styles)
        self._bids = np.arange(game.options.gold + 1, dtype=np.float32)[:, None]
        values = game.options.values
        self._usual_lot, self._lot_range = float(np.mean(values)), max(np.ptp(values).item(), 1)

    def weigh(self, styles: NDArray[Any], observation: Floats, out: Floats) -> None:
        """Arrays here have a row for each bid, and a column for each decision."""
        o, seen = self.game.options, self.game.layout.split(observation)
        lot, purse = np.rint(seen["lot"][:, 0] * o.top_value), np.rint(seen["gold"][:, 0] * o.gold)
        day = np.rint(seen["day"][:, 0] * o.days)
        together = o.payoff == "team"
        # Alone, gold is worth keeping, so no bid is above what the lot would repay.
        most = purse if together else np.minimum(purse, np.maximum(lot - 1, 0))
        last = (day == o.days - 1) & together  # after which gold is worthless
        going = np.where(last, 1, self._going(styles, lot, day, seen["last_won"][:, 0]))
        aim = most * np.where(last, 1, styles["stake"]) - styles["duck"] * most
        bids = self._around(aim, styles, most, seen)
        idle = self._passing(styles, most)
        if together:
            evil = seen["evil"][:, 0]
            place = seen["rank"].argmax(axis=1)
            clear = self._bids == np.maximum(most - place, np.minimum(most, 1))
            bids += evil * styles["teamwork"] * (clear - bids)
            idle += evil * styles["block"] * ((self._bids == most) - idle)
        out[:, 1:] = np.maximum(going * bids + (1 - going) * idle, 0).T

    def _going(self, styles: NDArray[Any], lot: Floats, day: Floats, won: Floats) -> Floats:
        o = self.game.options
        usual = 1 / (o.days - day) if o.payoff == "team" else 1.5 / o.players
        better = 1 + styles["taste"] * 2 * (lot - self._usual_lot) / self._lot_range
        early = 1 + styles["haste"] * (1 - 2 * day / max(o.days - 1, 1))
        going = usual * styles["eagerness"] * np.maximum(better, 0) * early
        return np.clip(going * (1 - styles["rest"] * won), 0, 1)

    def _around(
        self, aim: Floats, styles: NDArray[Any], most: Floats, seen: dict[str, Floats]
    ) -> Floats:
        """Bids near `aim`, of at least 1 where it can pay that."""
        least = np.minimum(most, 1)
        reach = 1 + styles["scatter"] * most
        near = np.maximum(reach - np.abs(self._bids - np.maximum(aim, least)), 0)
        near *= (self._bids >= least) & (self._bids <= most)
        for shown in np.rint(seen["last_bids"][:, 1:] * self.game.options.gold).T:
            near *= 1 - 0.9 * styles["dodge"] * (self._bids == shown)
        return near / near.sum(axis=0)

    def _passing(self, styles: NDArray[Any], most: Floats) -> Floats:
        probes = (self._bids >= 1) & (self._bids <= np.minimum(most, _PROBES))
        weights = probes * styles["probe"] / np.clip(most, 1, _PROBES)
        weights[0] = 1 - weights.sum(axis=0)
        return weights


make = AuctionStranger
