"""The auction's scripted agent: teammates share out the days, and each spends on its own."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_agents.base import WeighingPolicy
from jinx_envs.engine import Floats, Mask
from jinx_envs.games.auction import Auction

SHADING = 0.1  # how often a bid is one lower, since a fixed bid can be blocked for free


class Scripted(WeighingPolicy[Auction]):
    def __init__(self, game: Auction) -> None:
        super().__init__(game)
        self._bids = np.arange(-1, game.options.gold + 1)  # by action; `wait` is never weighed
        self._usual_lot = float(np.mean(game.options.values))

    def weigh(self, observation: Floats, mask: Mask) -> NDArray[Any]:
        o = self.game.options
        seen = self.game.layout.split(observation)
        lot = np.rint(seen["lot"] * o.top_value)
        if o.payoff == "individual":
            return self._all_pay_mix(lot)
        purse = np.rint(seen["gold"] * o.gold).astype(int)
        days_after = o.days - 1 - np.rint(seen["day"] * o.days).astype(int)
        rank = seen["rank"].argmax(axis=1, keepdims=True)
        # Days are shared out from the last one back, because purses are thinnest then.
        shifts = np.minimum(np.where(seen["evil"] > 0, o.evil, o.players), o.days)
        on_duty = days_after % shifts == rank % shifts
        last_duty = days_after < shifts
        # With a duty still to come, spend early only on a lot that beats the usual one.
        spend = on_duty & (last_duty | (lot > self._usual_lot))
        bid = np.maximum(purse - rank // shifts, 0) * spend
        lower = np.maximum(bid - 1, np.minimum(bid, 1))
        weights: NDArray[Any] = (self._bids == bid) * (1 - SHADING)
        weights += (self._bids == lower) * SHADING
        return weights

    def _all_pay_mix(self, lot: Floats) -> NDArray[Any]:
        """The equilibrium of an all-pay auction without ties, rounded down to whole gold."""
        share = np.clip((self._bids + 1) / np.maximum(lot, 1), 0, 1)
        return np.diff(share ** (1 / (self.game.players - 1)), axis=1, prepend=0)


make = Scripted
