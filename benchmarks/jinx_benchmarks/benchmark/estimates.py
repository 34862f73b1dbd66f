"""Figures with 95% intervals. Deals are independent; the games of one deal are not."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_benchmarks.intervals import mean_share, paired, wilson


@dataclass(frozen=True)
class Share:
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"


@dataclass(frozen=True)
class Lead(Share):
    """A difference of win rates. It prints in points."""

    def __str__(self) -> str:
        return f"{100 * self.value:+z.1f} ({100 * self.low:+z.1f} to {100 * self.high:+z.1f})"


def win_rate(won: NDArray[Any]) -> Share:
    """The mean of shares of wins, given a row for each deal."""
    scores = won.reshape(len(won), -1).mean(axis=1)
    total = float(scores.sum())
    return Share(total / len(scores), *mean_share(total, float((scores**2).sum()), len(scores)))


def lead(won: NDArray[Any], other: NDArray[Any]) -> Lead:
    """How much more the first wins than the second, on the deals that both have played."""
    deals = min(len(won), len(other))
    gaps = (won[:deals] - other[:deals]).reshape(deals, -1).mean(axis=1)
    value, (low, high) = float(gaps.mean()), paired(gaps.tolist())
    return Lead(value, min(low, value), max(high, value))


def proportion(hits: NDArray[Any], tries: NDArray[Any]) -> Share | None:
    """Hits for each try, given both counts for each game; None without a try.

    Tries in one game are alike, so Wilson's interval gets their effective number.
    """
    total = float(tries.sum())
    if not total:
        return None
    rate = float(hits.sum()) / total
    variance = float(((hits - rate * tries) ** 2).sum()) / total**2
    games = int(np.count_nonzero(tries))
    effective = rate * (1 - rate) / variance * (games - 1) / games if variance > 1e-12 else games
    return Share(rate, *wilson(rate, min(effective, total)))
