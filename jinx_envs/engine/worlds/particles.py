"""Weighted particles, and the arithmetic of their weights.

A particle is a deal and a table of keys, from which a replay draws all else.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.worlds.guide import Wholes
from jinx_envs.engine.worlds.replayer import Keys
from jinx_envs.engine.worlds.trail import Reals

_FAMILIES = 4  # the fewest, in effect, from which a variance can be told


class Particles(NamedTuple):
    """A row for each."""

    deals: Wholes
    keys: Keys  # by segment and slot
    score: Reals  # the log of its replay's weight, and of what seems to lie ahead
    log_weight: Reals
    family: Wholes  # the same for those that come from one first draw
    facts: NDArray[np.int16]
    script: Wholes  # its decisions, if its keys do not give them; then zeros

    @property
    def size(self) -> int:
        return len(self.keys)

    @property
    def weights(self) -> Reals:
        return normalised(self.log_weight)

    def take(self, rows: Any) -> Self:
        return type(self)(*(column[rows] for column in self))

    def fitting(self) -> Self:
        return self.take(np.isfinite(self.log_weight))


def normalised(logs: Reals) -> Reals:
    """Weights that sum to 1, from their logarithms."""
    weights: Reals = np.exp(logs - logs.max(initial=-np.inf))
    return weights / weights.sum()


def log_total(logs: Reals) -> float:
    top = logs.max()
    return float(top + np.log(np.exp(logs - top).sum()))


def pooled(parts: Sequence[Particles]) -> Particles:
    if len(parts) == 1:
        return parts[0]
    return Particles(*map(np.concatenate, zip(*parts, strict=True)))


def effective_size(weights: Reals) -> float:
    """Kish's, of weights that sum to 1."""
    return float(1 / (weights @ weights)) if len(weights) else 0.0


def worth(particles: Particles) -> float:
    """How many independent, equally likely worlds would give beliefs as steady as these.

    Worlds that were resampled from one first draw are alike, so the estimate goes by how far such
    families differ in their facts (Chan and Lai, 2013).
    """
    weights, family = particles.weights, np.unique(particles.family, return_inverse=True)[1]
    by_family = np.bincount(family, weights).astype(np.float64)
    most, least, count = effective_size(weights), effective_size(by_family), len(by_family)
    if least < _FAMILIES or count == particles.size:
        return least
    facts = particles.facts.astype(np.int64)
    coded = (facts - facts.min()) * facts.shape[1] + np.arange(facts.shape[1])
    fact = (np.cumsum(np.bincount(coded.ravel()) > 0) - 1)[coded]
    width, each = int(fact.max()) + 1, np.repeat(weights, facts.shape[1])
    cells = (family[:, None] * width + fact).ravel()
    shares = np.bincount(cells, each, count * width).reshape(count, width)
    belief = shares.sum(0)
    spread, variance = belief @ (1 - belief), ((shares - by_family[:, None] * belief) ** 2).sum()
    if spread < 1e-6:
        return least
    return float(np.clip(spread * (1 - 1 / least) / max(variance, 1e-12), least, most))


def blended(parts: Sequence[Particles]) -> Particles:
    """Samples whose weights are on different scales, each counting for what it is worth."""
    if len(parts) == 1:
        return parts[0]
    shifts = (np.log(worth(each)) - log_total(each.log_weight) for each in parts)
    both = zip(parts, shifts, strict=True)
    return pooled([each._replace(log_weight=each.log_weight + shift) for each, shift in both])


def systematic(weights: Reals, count: int, rng: np.random.Generator) -> Wholes:
    """Rows, each about as often as its weight says."""
    spots = (rng.random() + np.arange(count)) / count * weights.sum()
    return np.minimum(np.searchsorted(np.cumsum(weights), spots), len(weights) - 1)


def thinned(
    particles: Particles, count: int, rng: np.random.Generator, flattening: float = 1.0
) -> Particles:
    """At most `count`, with no copies: the heavy keep their weights (Fearnhead and Clifford).

    They are chosen by a power of their weights, which below 1 keeps more of the light.
    """
    if particles.size <= count:
        return particles
    flat = particles.log_weight * flattening
    weights = normalised(flat)
    order = np.argsort(-weights, kind="stable")
    tails = np.cumsum(weights[order][::-1])[::-1][:count]
    heavy = int(np.argmax(weights[order[:count]] * (count - np.arange(count)) <= tails))
    rest = np.sort(order[heavy:])
    rows = np.concatenate([order[:heavy], rest[systematic(weights[rest], count - heavy, rng)]])
    kept = np.maximum(weights[rows], max(tails[heavy] / (count - heavy), 1e-300))
    log_weight = np.log(kept) + log_total(flat) + (particles.log_weight - flat)[rows]
    return particles.take(rows)._replace(log_weight=log_weight)


def new_keys(shape: tuple[int, ...], rng: np.random.Generator) -> Keys:
    return rng.integers(1 << 31, size=shape, dtype=np.int32)


def shaken(keys: Keys, rows: Wholes, segments: Wholes, rng: np.random.Generator) -> Keys:
    """A copy, with new luck in a few, many or all slots of one segment of some rows."""
    keys, count = keys.copy(), len(rows)
    share = np.array([0.1, 0.3, 1.0])[rng.integers(3, size=(count, 1))]
    keys[rows, segments] ^= (rng.random((count, keys.shape[2])) < share) * new_keys((count, 1), rng)
    return keys
