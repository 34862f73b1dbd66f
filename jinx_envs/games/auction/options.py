from dataclasses import MISSING, dataclass
from typing import Any

import numpy as np

from jinx_envs.engine import Options, one_of, option, whole
from jinx_envs.engine.options import is_whole

MAX_PLAYERS, MAX_GOLD, MAX_DAYS, MAX_VALUES, MAX_VALUE = 15, 100, 32, 100, 1_000_000
REVEALS = ("none", "winner", "bids")


def _clean_values(given: Any) -> Any:
    given = given.tolist() if isinstance(given, np.ndarray) else given
    values = [given] if is_whole(given) else given
    if not isinstance(values, list | tuple | range) or not values or values[MAX_VALUES:]:
        return MISSING
    if not all(is_whole(value) and 0 <= value <= MAX_VALUE for value in values):
        return MISSING
    return tuple(map(int, values))


@dataclass(frozen=True)
class AuctionOptions(Options):
    players: int = whole(7, 2, MAX_PLAYERS, "seats at the table")
    evil: int = whole(None, 0, MAX_PLAYERS - 1, "evil seats; by default a third of the players")
    gold: int = whole(7, 1, MAX_GOLD, "each purse at the start")
    days: int = whole(4, 1, MAX_DAYS, "days in a game, with one lot each")
    values: tuple[int, ...] = option(
        tuple(range(1, 11)),
        f"a whole number from 0 to {MAX_VALUE:,}, or a list of 1 to {MAX_VALUES} of them",
        "what a lot may be worth",
        _clean_values,
    )
    payoff: str = one_of(("team", "individual"), "whether teams or single seats are paid")
    reveal: str = one_of(REVEALS, "what everyone learns after a day")

    def check(self) -> None:
        fewest = 1 if self.payoff == "team" else 0
        if self.evil is None:
            self.settle("evil", max(self.players // 3, fewest))
        if not fewest <= self.evil < self.players:
            raise ValueError(
                f"evil must be from {fewest} to {self.players - 1} with players={self.players} "
                f"and payoff={self.payoff}, not {self.evil}"
            )

    @property
    def top_value(self) -> int:
        """What observations divide values by."""
        return max(*self.values, 1)
