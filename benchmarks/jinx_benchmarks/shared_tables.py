"""95% intervals for games that share people.

Two games may depend on each other in any way if anyone played in both, and are otherwise
independent. The variance therefore sums products of residuals over all such pairs. If groups
never mix, that is the usual cluster-robust variance.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jinx_benchmarks.intervals import Z, wilson

Party = frozenset[Hashable]
"""All the people at a table."""
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """It has no interval if the data hold less than two independent groups' worth."""

    value: float
    low: float | None = None
    high: float | None = None

    def shown(self, style: str = ".1%") -> str:
        if self.low is None or self.high is None:
            return f"{self.value:{style}} (no interval)"
        return f"{self.value:{style}} ({self.low:{style}} to {self.high:{style}})"


class Share(NamedTuple):
    estimate: Estimate
    influence: Floats
    """What each party added to its error."""


def student(freedom: float) -> float:
    """The 97.5th percentile of Student's t, for one degree of freedom or more."""
    freedom = min(freedom, 1000)
    edges = np.linspace(0, np.pi / 2, 4001)  # of arctan(t / sqrt(freedom))
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return sqrt(freedom) * float(np.tan(np.interp(0.95 * mass[-1], mass, edges[1:])))


class SharedTables:
    """Rows of data, each from a table with the given party."""

    def __init__(self, parties: Sequence[Party]) -> None:
        numbers = {party: number for number, party in enumerate(dict.fromkeys(parties))}
        self._party_of = np.array([numbers[party] for party in parties])
        joined = defaultdict(list)
        for party, number in numbers.items():
            for person in party:
                joined[person].append(number)
        self._linked = [
            np.unique([other for person in party for other in joined[person]]) for party in numbers
        ]

    def _by_party(self, values: Floats) -> Floats:
        return np.bincount(self._party_of, values, len(self._linked)).astype(float)

    def _product(self, first: Floats, second: Floats) -> float:
        return float(first @ [second[linked].sum() for linked in self._linked])

    def _squares(self, influence: Floats) -> float:
        """By chance the products can cancel, so it is never less than for unlinked parties."""
        return max(self._product(influence, influence), float(influence @ influence))

    def _spread(self, influence: Floats, weights: Floats) -> tuple[float, float] | None:
        """The variance, and how many independent groups the data are worth."""
        weights = self._by_party(weights / weights.sum())
        overlap = self._product(weights, weights)
        if overlap > 0.5 + 1e-9:
            return None
        # Residuals about a fitted mean run small, by this factor.
        return self._squares(influence) / (1 - overlap), max(1 / overlap, 2)

    def share(self, values: ArrayLike, weights: ArrayLike) -> Share:
        """A weighted mean of values from 0 to 1. Its interval is Wilson's at the effective size."""
        scores, weight = np.asarray(values, float), np.asarray(weights, float)
        weight = weight / weight.sum()
        rate = min(float(weight @ scores), 1.0)
        influence = self._by_party(weight * (scores - rate))
        if (spread := self._spread(influence, weight)) is None:
            return Share(Estimate(rate), influence)
        variance, groups = spread
        size = rate * (1 - rate) / variance if variance > 1e-15 else groups
        if np.isin(scores[weight > 0], (0, 1)).all():
            size = min(size, int(np.count_nonzero(weight)))
        low, high = wilson(rate, size * (Z / student(groups - 1)) ** 2)
        return Share(Estimate(rate, low, high), influence)

    def difference(self, first: Share, second: Share) -> Estimate:
        """Newcombe's interval, with the correlation of two shares from the same tables."""
        a, b = first.estimate, second.estimate
        gap = a.value - b.value
        if a.low is None or a.high is None or b.low is None or b.high is None:
            return Estimate(gap)
        u, v = first.influence, second.influence
        scale = sqrt(self._squares(u) * self._squares(v))
        related = float(np.clip(self._product(u, v) / scale, -1, 1)) if scale > 1e-15 else 0.0

        def reach(x: float, y: float) -> float:
            return sqrt(max(x * x + y * y - 2 * related * x * y, 0))

        below = reach(a.value - a.low, b.high - b.value)
        return Estimate(gap, gap - below, gap + reach(a.high - a.value, b.value - b.low))

    def slopes(self, columns: ArrayLike, outcomes: ArrayLike) -> list[Estimate | None]:
        """Least squares. None for a column whose part the data cannot tell from the others'."""
        design, seen = np.asarray(columns, float), np.asarray(outcomes, float)
        pulls = np.linalg.pinv(design, 1e-10)
        fitted = pulls @ seen
        leverage = np.minimum(np.einsum("ij,ji->i", design, pulls), 1 - 1e-9)
        residuals = (seen - design @ fitted) / np.sqrt(1 - leverage)
        found: list[Estimate | None] = []
        for slope, pull, own in zip(fitted.tolist(), pulls, np.diag(pulls @ design), strict=True):
            if own < 1 - 1e-6:
                found.append(None)
                continue
            spread = self._spread(self._by_party(pull * residuals), pull**2)
            if spread is None or spread[0] < 1e-12:
                found.append(Estimate(slope))
            else:
                reach = student(spread[1] - 1) * sqrt(spread[0])
                found.append(Estimate(slope, slope - reach, slope + reach))
        return found
