"""A last resort: bend worlds that fit most of a history until one fits it all.

What it finds is a world, but no fair draw. So its worlds are one family, and count as too few.
"""

import numpy as np

from jinx_envs.engine.worlds import kernels as k
from jinx_envs.engine.worlds.guide import Wholes
from jinx_envs.engine.worlds.particles import Particles, new_keys, shaken
from jinx_envs.engine.worlds.replayer import Keys, Replayer, Tries
from jinx_envs.engine.worlds.trail import FACTS, SLOTS

_SIZE, _KEPT, _TRIES = 128, 24, 12  # candidates in each sweep, the best of them, and new keys
_PATIENCE = 8  # sweeps that get no further


class Mender:
    def __init__(self, replayer: Replayer, allowance: float, rng: np.random.Generator) -> None:
        self._replayer, self._rng, self._limit = replayer, rng, replayer.spent + allowance
        self._bank = replayer.new_bank(2 * _SIZE)

    def mend(self, near: Particles) -> Particles | None:
        """Worlds that fit, from some that fit the start of the history."""
        replayer, rng = self._replayer, self._rng
        keys = new_keys((near.size, replayer.segments, SLOTS), rng)
        known = min(near.keys.shape[1], replayer.segments)
        keys[:, :known] = near.keys[:, :known]
        chosen = rng.permutation(near.size)[:_SIZE]
        deals, keys, best, idle = near.deals[chosen], keys[chosen], -1.0, 0
        reached = self._sweep(deals, keys)
        while reached.max() < np.inf:
            idle, best = 0 if reached.max() > best else idle + 1, reached.max()
            if idle == _PATIENCE or replayer.spent + 2 * _SIZE > self._limit:
                return None
            kept = np.argsort(-reached, kind="stable")[:_KEPT]  # the newer wins a tie
            new_deals, new = self._varied(deals[kept], keys[kept], best)
            reached = np.concatenate([self._sweep(new_deals, new), reached[kept]])
            deals, keys = (
                np.concatenate([new_deals, deals[kept]]),
                np.concatenate([new, keys[kept]]),
            )
        fitted = reached == np.inf
        count = int(fitted.sum())
        found = replayer.replay(deals[fitted], keys[fitted], replayer.segments)
        same, script = np.zeros(count, np.int64), np.zeros((count, 0), np.int64)
        columns = (found.log_weight, np.zeros(count), same, found.facts[:, :FACTS], script)
        return Particles(deals[fitted], keys[fitted], *columns)

    def _varied(self, deals: Wholes, keys: Keys, reached: float) -> tuple[Wholes, Keys]:
        """Half get a nearby deal, and the rest new luck, mostly just before they went wrong."""
        rng, briefing = self._rng, self._replayer.briefing
        chosen = rng.integers(len(deals), size=_SIZE)
        deals, keys, moved = deals[chosen], keys[chosen], deals[chosen]
        if briefing.deals:
            moved[::2] = briefing.deals.move(deals[::2], rng)
        same = np.flatnonzero((moved == deals).all(1))
        stuck = min(int(np.searchsorted(briefing.cuts, reached, "right")), keys.shape[1] - 1)
        segments = (stuck - rng.geometric(0.25, len(same)) + 1) % (stuck + 1)
        return moved, shaken(keys, same, segments, rng)

    def _sweep(self, deals: Wholes, keys: Keys) -> np.ndarray:
        """How many events each gets through, with new keys wherever its own fail. All is inf."""
        replayer, reached = self._replayer, np.full(len(deals), np.inf)
        going = np.arange(len(deals))
        for segment in range(replayer.segments):
            rows = going[:, None] + _SIZE * np.array([segment % 2, 1 - segment % 2])
            found, own = Tries.none(len(going)), keys[going]
            replayer.cross(self._bank, deals[going], own, rows, segment, 0, 0, found)
            found.sums[:, k.SETTLED] = found.fitted
            spare = (self._limit - replayer.spent) * replayer.segments / len(going)
            if (tries := int(min(_TRIES, spare / 2))) > 0 and not found.fitted.all():
                seed = int(self._rng.integers(1 << 62))
                replayer.cross(self._bank, deals[going], own, rows, segment, tries, seed, found)
                keys[going, segment] = own[:, segment]
            reached[going] = np.where(found.fitted, np.inf, found.sums[:, k.REACHED])
            if not len(going := going[found.fitted]):
                break
        return reached
