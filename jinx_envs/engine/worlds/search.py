"""How a budget of replays is spent: carry on if possible, start afresh, and then try harder."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from jinx_envs.engine.worlds.filtering import Filter, Manner
from jinx_envs.engine.worlds.mending import Mender
from jinx_envs.engine.worlds.particles import Particles, blended, pooled, thinned, worth
from jinx_envs.engine.worlds.replayer import Replayer

USUAL_REPLAYS = 16
"""For each world asked for, once any has been found."""
FEWEST = 64
"""Particles in a pass, however few worlds are asked for."""
_MOST = 512
_STOPS = 9  # the latest cuts from which a later search may carry on
_IN_VAIN = 2  # particles for each world asked for: if none of so many fits, the search tries harder
_LESSONS = 2  # the most passes that are spent on learning better deals
_TEACHES = 1.5  # the least effective size from which anything can be learnt
_WASTEFUL = 0.25  # of its particles: a pass that is worth more needs no lesson
_NEARLY = 0.8  # of the count: an effective size at which a search stops
_STILL_GOOD = 1 / 3  # of what the last fresh search was worth
USUAL = Manner(tries=8, enough=0.5)
DOGGED = Manner(tries=48, enough=0.5, moves=2, alike=64, flattening=0.3)


class Found(NamedTuple):
    replayer: Replayer
    particles: Particles
    leniency: int = 0
    stops: Mapping[int, Particles] = {}
    """The particles as they stood after so many segments."""
    par: float = 0.0
    """The effective size of the last search that started afresh."""


class Search:
    """`replayers` gives one for each of `leniencies`. No more than about `replays` are spent."""

    def __init__(
        self,
        replayers: Callable[[int], Replayer],
        leniencies: int,
        count: int,
        replays: int,
        rng: np.random.Generator,
    ) -> None:
        self._make, self._leniencies, self._made = replayers, leniencies, dict[int, Replayer]()
        self._count, self._replays, self._rng = count, replays, rng
        self._size = max(min(max(count, FEWEST), _MOST, replays // 4), 1)
        self._nearest: Particles | None = None  # those that fitted the most segments

    @property
    def spent(self) -> float:
        return sum(each.spent for each in self._made.values())

    def run(self, previous: Found | None) -> Found:
        carried = self._carry_on(previous) if previous and previous.particles.size else None
        if carried and worth(carried.particles) >= _STILL_GOOD * carried.par:
            return carried
        found = self._afresh(0, USUAL, USUAL_REPLAYS * max(self._count, FEWEST))
        if carried and worth(carried.particles) > found.par:
            return carried._replace(par=worth(carried.particles))
        if not found.particles.size and previous and previous.particles.size:
            found = self._mend(found, previous.particles, self._left() / 4)
        attempt = 0
        while not found.particles.size and self._left() > 4 * self._size:
            attempt, self._nearest = attempt + 1, None
            # Leeway may explain what a default Storyteller does explain, so it comes late.
            leniency = min(attempt // 3 + 1, self._leniencies - 1)
            self._size = int(min(2 * self._size, _MOST, max(self._left() // 32, self._size)))
            found = self._afresh(leniency, DOGGED, min(self._left() / 2, 24 * self._size), True)
            if not found.particles.size and self._nearest:
                found = self._mend(found, self._nearest, self._left() / 2)
        return found

    def _left(self) -> float:
        return self._replays - self.spent

    def _replayer(self, leniency: int) -> Replayer:
        if leniency not in self._made:
            self._made[leniency] = self._make(leniency)
        return self._made[leniency]

    def _carry_on(self, previous: Found) -> Found | None:
        replayer, shared = self._replayer(previous.leniency), 0
        earlier, later = previous.replayer.briefing.marks, replayer.briefing.marks
        for old, new in zip(earlier, later, strict=False):
            if old != new:
                break
            shared += 1
        if shared not in previous.stops:
            return None
        passes, parts, bank = list[Filter](), [], replayer.new_bank(2 * self._size)
        while len(passes) * self._size < min(self._count, self._replays // 4) or not passes:
            share = self._left() / 2 * min(self._size / self._count, 1)
            passes.append(Filter(replayer, bank, share, USUAL, self._rng))
            parts.append(passes[-1].resume(previous.stops[shared], shared))
        older = {done: each for done, each in previous.stops.items() if done < shared}
        found = self._gathered(previous.leniency, passes, _merged(parts, []), older)
        return found._replace(par=previous.par) if found.particles.size else None

    def _afresh(self, leniency: int, manner: Manner, allowance: float, once: bool = False) -> Found:
        """Pass after pass, until they are worth the count or the allowance is spent."""
        replayer, bank = self._replayer(leniency), self._replayer(leniency).new_bank(2 * self._size)
        limit, cost = self.spent + min(allowance, self._left()), 0.0
        passes, parts, lessons = list[Filter](), list[Particles](), list[Particles]()
        while not passes or (not once and self.spent + cost <= limit):
            before = self.spent
            done = Filter(replayer, bank, limit - before, manner, self._rng)
            part, cost = done.start(), self.spent - before
            early = not (once or passes) and len(lessons) < _LESSONS
            if early and self.spent + 2 * cost <= limit and self._learn(done, part):
                lessons.append(part)
                continue
            passes.append(done)
            parts.append(part)
            whole = _merged(parts, lessons)
            if not whole.size and len(passes) * self._size >= _IN_VAIN * max(self._count, FEWEST):
                break
            if whole.size >= self._count and worth(whole) >= _NEARLY * self._count:
                break
        found = self._gathered(leniency, passes, _merged(parts, lessons), {})
        return found._replace(par=worth(found.particles))

    def _learn(self, done: Filter, found: Particles) -> bool:
        """Whether a pass went badly enough for the next to draw other deals, as it now will."""
        briefing, size = done.replayer.briefing, worth(found)
        wanted = briefing.flattening == 1 and _TEACHES <= size < _WASTEFUL * self._size
        if briefing.deals is None or not wanted:
            return False
        briefing.deals = briefing.deals.taught(done.course(found), min(size / (size + 2), 0.9))
        return True

    def _gathered(
        self, leniency: int, passes: list[Filter], whole: Particles, older: Mapping[int, Particles]
    ) -> Found:
        replayer = self._replayer(leniency)
        particles = thinned(whole, self._count, self._rng, replayer.briefing.flattening)
        stops = dict(older)
        reached = max(max(each.stops, default=0) for each in passes)
        for done in range(max(reached - _STOPS, 0) + 1, reached + 1):
            if stood := [each.stops[done] for each in passes if done in each.stops]:
                stood = [each._replace(keys=each.keys[:, :done]) for each in stood]
                stops[done] = thinned(pooled(stood), max(self._count, FEWEST), self._rng)
        self._nearest = stops.get(reached)
        stops = {done: each for done, each in stops.items() if done > reached - _STOPS}
        return Found(replayer, particles, leniency, stops)

    def _mend(self, failed: Found, near: Particles, allowance: float) -> Found:
        mended = Mender(failed.replayer, allowance, self._rng).mend(near)
        if mended is None:
            return failed
        particles = thinned(mended, self._count, self._rng)
        return Found(failed.replayer, particles, failed.leniency, {}, 1.0)


def _merged(parts: list[Particles], lessons: list[Particles]) -> Particles:
    """Passes that drew their deals alike share a scale. Each earlier one has its own."""
    whole = [each for each in parts if each.size]
    return blended([*lessons, *([pooled(whole)] if whole else [])] or parts[:1])
