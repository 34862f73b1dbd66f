"""Sequential Monte Carlo over a history: try each segment, resample at each cut, and move."""

from typing import Any, NamedTuple

import numpy as np

from jinx_envs.engine.worlds import kernels as k
from jinx_envs.engine.worlds.guide import Wholes
from jinx_envs.engine.worlds.particles import (
    Particles,
    effective_size,
    log_total,
    normalised,
    pooled,
    shaken,
    systematic,
    thinned,
)
from jinx_envs.engine.worlds.replayer import Replayer, Tries, no_deals
from jinx_envs.engine.worlds.trail import FACTS, SLOTS, Reals


class Manner(NamedTuple):
    """How a pass spends its replays. None of it changes what the weights estimate."""

    tries: int = 16
    """The most at one segment, for each particle."""
    enough: float = 1.0
    """The effective number of tries that must fit, for each particle."""
    moves: int = 2
    alike: float = 12.0
    """Particles are moved once they come from fewer first draws than this, in effect."""
    flattening: float = 1.0
    """Resampling goes by this power of the weights. Below 1, it keeps more long shots."""


class Filter:
    """One pass, of half as many particles as `bank` has rows. It may spend `allowance` replays."""

    def __init__(
        self,
        replayer: Replayer,
        bank: Any,
        allowance: float,
        manner: Manner,
        rng: np.random.Generator,
    ) -> None:
        self.replayer, self._deals, self._size = replayer, replayer.briefing.deals, len(bank) // 2
        self._manner, self._rng, self._limit = manner, rng, replayer.spent + allowance
        self._bank = bank
        self._rows = np.zeros(0, np.int64)  # each particle's, in the bank
        self._flattening = min(manner.flattening, replayer.briefing.flattening)
        self._drawn: list[Wholes] = []
        self.stops: dict[int, Particles] = {}
        """The particles after so many segments, for as far as any fitted."""

    def start(self) -> Particles:
        """Those that fit the whole history, perhaps none. Their weights sum to its likelihood."""
        found = [self._dealt()]
        while len(found) < self._manner.tries // 2 and self._spare(0) >= 2:
            if effective_size(pooled(found).weights) >= self._manner.enough * self._size / 2:
                break
            found.append(self._dealt())
        particles = pooled(found)
        log_weight = particles.log_weight - np.log(len(found) * self._size)
        particles = particles._replace(log_weight=log_weight)
        return self.resume(particles, 1) if self.replayer.segments > 1 else particles

    def resume(self, particles: Particles, done: int) -> Particles:
        """The same, from particles that fitted so many segments, perhaps of a shorter history."""
        segments = self.replayer.segments
        keys = np.zeros((particles.size, segments, SLOTS), np.int32)
        keys[:, :done] = particles.keys[:, :done]
        particles = thinned(particles._replace(keys=keys), self._size, self._rng, self._flattening)
        rows = np.arange(particles.size)
        found = self.replayer.replay(particles.deals, particles.keys, done, self._bank, rows)
        particles = self._advanced(particles, found, found.log_weight, done, rows)
        for segment in range(done, segments):
            if not particles.size:
                break
            self.stops[segment] = particles
            particles = self._cross(particles, segment)
        return particles

    def course(self, found: Particles) -> list[tuple[Wholes, Reals]]:
        """The weighted deals before each segment of a whole pass, and those that it `found`."""
        drawn = np.concatenate(self._drawn)
        later = [(each.deals, each.weights) for each in (*self.stops.values(), found)]
        return [(drawn, np.full(len(drawn), 1 / len(drawn))), *later]

    def _spare(self, segment: int) -> float:
        """The tries at one segment for each particle that still leave one for every later one."""
        segments = self.replayer.segments
        return (self._limit - self.replayer.spent) * segments / self._size - (
            segments - segment - 1
        )

    def _ahead(self, deals: Wholes, done: int) -> Reals | float:
        return self._deals.ahead(deals, done) if self._deals else 0.0

    def _seed(self) -> int:
        return int(self._rng.integers(1 << 62))

    def _dealt(self) -> Particles:
        """Fresh deals, with one try each at the first segment."""
        size, replayer = self._size, self.replayer
        deals = self._deals.draw(size, self._rng) if self._deals else no_deals(size)
        self._drawn.append(deals)
        replayer.spent += size * replayer.briefing.toll
        keys, found = np.zeros((size, 1, SLOTS), np.int32), Tries.none(size)
        rows = np.full((size, 2), k.NO_ROW)
        replayer.cross(self._bank, deals, keys, rows, 0, 1, self._seed(), found)
        score = found.log_weight + self._ahead(deals, 1)
        log_weight, family = score - self._ahead(deals, 0), self._rng.integers(1 << 62, size=size)
        script = np.zeros((size, 0), np.int64)
        return Particles(deals, keys, score, log_weight, family, found.facts, script).fitting()

    def _advanced(
        self, parents: Particles, found: Tries, log_mean: Reals, done: int, rows: Wholes
    ) -> Particles:
        ahead, fitted = self._ahead(parents.deals, done), found.fitted
        log_weight = parents.log_weight + log_mean + ahead - parents.score
        score, self._rows = found.log_weight + ahead, rows[fitted]
        facts = found.facts[:, : FACTS if done == self.replayer.segments else 0]
        return parents._replace(score=score, log_weight=log_weight, facts=facts).take(fitted)

    def _free_rows(self) -> Wholes:
        free = np.ones(len(self._bank), bool)
        free[self._rows] = False
        return np.flatnonzero(free)[: self._size]

    def _cross(self, particles: Particles, segment: int) -> Particles:
        """Through one segment, with ever more tries until enough have fitted."""
        parents, manner = self._resampled(particles), self._manner
        if self._deals and manner.moves and self._are_alike(particles):
            for _ in range(manner.moves):
                if self._spare(segment) > 2 * (segment + self.replayer.segments):
                    parents = self._moved(parents, segment)
        rows, found = np.stack([self._rows, self._free_rows()], 1), Tries.none(self._size)
        base = parents.log_weight + self._ahead(parents.deals, segment + 1) - parents.score
        tries, made = 2 if self._spare(segment) >= 4 else 1, 0
        while tries >= 1:
            given = (parents.deals, parents.keys, rows, segment, tries, self._seed(), found)
            self.replayer.cross(self._bank, *given)
            made += tries
            fitted = _effective_tries(found, base) / (manner.enough * self._size)
            if fitted >= 1 or found.sums[:, k.SETTLED].all():
                break
            wanted = np.ceil(made * min(1 / max(fitted, 1e-9) - 1, 3))
            tries = int(min(wanted, manner.tries - made, self._spare(segment) / 2))
        return self._advanced(parents, found, found.log_mean, segment + 1, rows[:, 1])

    def _resampled(self, particles: Particles) -> Particles:
        logs = particles.log_weight
        flat = logs * self._flattening
        chosen = systematic(normalised(flat), self._size, self._rng)
        self._rows, log_weight = self._rows[chosen], (logs - flat)[chosen]
        log_weight += log_total(flat) - np.log(self._size)
        return particles.take(chosen)._replace(log_weight=log_weight)

    def _are_alike(self, particles: Particles) -> bool:
        shares = np.bincount(np.unique(particles.family, return_inverse=True)[1], particles.weights)
        return effective_size(shares.astype(np.float64)) < self._manner.alike

    def _moved(self, particles: Particles, done: int) -> Particles:
        """A step of Metropolis-Hastings for each: a nearby deal, or else new luck in places."""
        assert self._deals
        rng, size, rows = self._rng, self._size, self._free_rows()
        deals = self._deals.move(particles.deals, rng)
        same = np.flatnonzero((deals == particles.deals).all(1))
        keys = shaken(particles.keys, same, rng.integers(done, size=len(same)), rng)
        found = self.replayer.replay(deals, keys, done, self._bank, rows)
        score = found.log_weight + self._ahead(deals, done)
        proposed = self._ahead(deals, 0) - self._ahead(particles.deals, 0)
        gain = score - particles.score
        # Under flattening the weights differ, and each stays with its particle.
        taken = -rng.exponential(size=size) < gain - proposed
        particles.deals[taken], particles.keys[taken] = deals[taken], keys[taken]
        particles.score[taken] = score[taken]
        self._rows = np.where(taken, rows, self._rows)
        return particles


def _effective_tries(found: Tries, base: Reals) -> float:
    """Kish's, over every try that fitted. `base` is the log of what each particle's count for."""
    fitted = found.fitted
    if not fitted.any():
        return 0.0
    sums, logs = found.sums[fitted], (base + found.sums[:, k.TOP])[fitted]
    scale = np.exp(logs - logs.max()) * (1 + sums[:, k.COPIES]) / sums[:, k.TRIED]
    chancy = scale * scale * sums[:, k.SQUARES] * (1 - sums[:, k.SETTLED])
    return float((scale @ sums[:, k.TOTAL]) ** 2 / max(chancy.sum(), 1e-300))
