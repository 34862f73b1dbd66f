"""Sequential Monte Carlo over a history: propose, resample at each cut, and repair by moves.

A particle is a deal and a table of keys, from which a replay draws all else.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.worlds.guide import Briefing, Wholes
from jinx_envs.engine.worlds.replayer import Replayer, no_deals
from jinx_envs.engine.worlds.trail import SLOTS, Reals

_DIRECT_PASSES = 16  # independent worlds are worth this many replays each
_TRIES = (3, 8, 16, 32, 64)  # at one segment, in each round
_ENOUGH = 0.6  # of the particles: the effective size at which a segment's rounds may stop
_FEW = 0.05  # and below which they go on after the first `_USUAL_ROUNDS`
_USUAL_ROUNDS, _MOVES = 3, 3


class Particles(NamedTuple):
    """A row for each."""

    deals: Wholes
    keys: Wholes  # by segment and slot
    score: Reals  # the log of its replay's weight, less its deal's bias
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


def pooled(parts: Sequence[Particles]) -> Particles:
    return Particles(*map(np.concatenate, zip(*parts, strict=True)))


def effective_size(weights: Reals) -> float:
    """Kish's, of weights that sum to 1."""
    return float(1 / (weights @ weights)) if len(weights) else 0.0


def systematic(weights: Reals, count: int, rng: np.random.Generator) -> Wholes:
    """Rows, each about as often as its weight says."""
    spots = (rng.random() + np.arange(count)) / count * weights.sum()
    return np.minimum(np.searchsorted(np.cumsum(weights), spots), len(weights) - 1)


def thinned(particles: Particles, count: int, rng: np.random.Generator) -> Particles:
    """At most `count`, with no copies: the heavy keep their weights (Fearnhead and Clifford)."""
    if particles.size <= count:
        return particles
    weights = particles.weights
    order = np.argsort(-weights, kind="stable")
    tails = np.cumsum(weights[order][::-1])[::-1][:count]
    heavy = int(np.argmax(weights[order[:count]] * (count - np.arange(count)) <= tails))
    rest = np.sort(order[heavy:])
    rows = np.concatenate([order[:heavy], rest[systematic(weights[rest], count - heavy, rng)]])
    kept = np.maximum(weights[rows], max(tails[heavy] / (count - heavy), 1e-300))
    return particles.take(rows)._replace(log_weight=np.log(kept))


def new_keys(shape: tuple[int, ...], rng: np.random.Generator) -> Wholes:
    return rng.integers(1 << 62, size=shape)


class Sampler:
    def __init__(self, replayer: Replayer, count: int, rng: np.random.Generator) -> None:
        self._replayer, self._deals = replayer, replayer.briefing.deals
        self._count, self._rng, self._families = count, rng, 0

    def sample(self) -> Particles:
        """Weighted worlds that fit the whole history; perhaps none."""
        segments, count = self._replayer.segments, self._count
        found = [self._extend(self._fresh(), 0, segments, 1)]
        if effective_size(found[0].weights) * _DIRECT_PASSES >= count:
            while effective_size(pooled(found).weights) < count and len(found) < _DIRECT_PASSES:
                found.append(self._extend(self._fresh(), 0, segments, 1))
            return pooled(found)
        parents = None
        for segment in range(segments):
            parents = self._cross(parents, segment)
            if not parents.size:
                return found[0]
            parents = self._renew(parents, segment + 1)
        assert parents is not None
        return parents

    def carry_on(self, earlier: Particles, briefing: Briefing) -> Particles:
        """Worlds of a shorter history with as many segments, reweighted by what has come since."""
        segments, deals = self._replayer.segments, earlier.deals
        if self._deals and briefing.deals:  # a score must be by today's bias
            change = self._deals.bias(deals, segments - 1) - briefing.deals.bias(
                deals, segments - 1
            )
            earlier = earlier._replace(score=earlier.score - change)
        return self._extend(earlier, 0, segments, 0)

    def _fresh(self) -> Particles:
        count, self._families = self._count, self._families + self._count
        deals = self._deals.draw(count, self._rng) if self._deals else no_deals(count)
        keys, zeros = np.zeros((count, self._replayer.segments, SLOTS), np.int64), np.zeros(count)
        family, nothing = self._families - np.arange(count), np.zeros((count, 0), np.int64)
        return Particles(deals, keys, zeros, zeros, family, nothing.astype(np.int16), nothing)

    def _extend(self, parents: Particles, first: int, stop: int, tries: int) -> Particles:
        """Those that fit up to the segment `stop`, with new keys from `first` for each try."""
        keys, seed = parents.keys.copy(), int(self._rng.integers(1 << 62))
        found = self._replayer.replay(parents.deals, keys, first, stop, tries, seed)
        bias = self._deals.bias(parents.deals, stop - 1) if self._deals else 0.0
        log_weight = parents.log_weight + found.log_mean - bias - parents.score
        return parents._replace(
            keys=keys, score=found.log_weight - bias, log_weight=log_weight, facts=found.facts
        ).fitting()

    def _cross(self, parents: Particles | None, segment: int) -> Particles:
        """Through one segment, in rounds of ever more tries until enough have come through."""
        found: list[Particles] = []
        for done, tries in enumerate(_TRIES, 1):
            if parents is None:
                start, tries = self._fresh(), min(tries, _TRIES[1])
            else:
                start = parents = self._move(parents, segment) if found else parents
            children = self._extend(start, segment, segment + 1, tries)
            found.append(children._replace(log_weight=children.log_weight + np.log(tries) / 2))
            wanted = _ENOUGH if done < _USUAL_ROUNDS else _FEW
            if effective_size(pooled(found).weights) >= wanted * self._count:
                break
        return pooled(found)

    def _renew(self, particles: Particles, stop: int) -> Particles:
        particles = particles.take(systematic(particles.weights, self._count, self._rng))
        particles = particles._replace(log_weight=np.zeros(self._count))
        for _ in range(_MOVES):
            particles = self._move(particles, stop)
        return particles

    def _move(self, particles: Particles, stop: int) -> Particles:
        """A step of Metropolis-Hastings for each: a nearby deal, or else new luck in places."""
        rng, count = self._rng, particles.size
        deals, keys = particles.deals, particles.keys.copy()
        if self._deals:
            deals = np.where(rng.random((count, 1)) < 0.75, self._deals.move(deals, rng), deals)
        rows = np.flatnonzero((deals == particles.deals).all(1))
        segments = rng.integers(stop, size=len(rows))
        changed = rng.random((len(rows), SLOTS)) < rng.choice([0.1, 0.3, 1.0], (len(rows), 1))
        keys[rows, segments] ^= changed * new_keys((len(rows), 1), rng)
        found = self._replayer.replay(deals, keys, 0, stop)
        score = found.log_weight - (self._deals.bias(deals, stop - 1) if self._deals else 0.0)
        refused = ~(-rng.exponential(size=count) < score - particles.score)
        moved = particles._replace(deals=deals, keys=keys, score=score, facts=found.facts)
        for name in ("deals", "keys", "score", "facts"):
            new, old = getattr(moved, name), getattr(particles, name)
            if new is not old:
                new[refused] = old[refused]
        return moved
