"""Runs the compiled loop for a `Batch`: the arrays that it fills, and its rows' threads."""

from functools import partial
from typing import Any

import numpy as np

from jinx_envs.engine.runtime.buffers import ArrayPool, Lent, check_lent, into
from jinx_envs.engine.runtime.encodings import COMPACT, UNIVERSAL, Encoding
from jinx_envs.engine.runtime.kernels import ILLEGAL, STRETCH, kernels_for
from jinx_envs.engine.runtime.packing import packed_size
from jinx_envs.engine.runtime.step import Step
from jinx_envs.engine.runtime.threads import ThreadPool
from jinx_envs.engine.state import record_type

_CACHED = 12 << 20  # more bytes of observations than this would only push the games out of cache
_SHARE = 1 << 15  # numbers of observation; a thread that gets fewer would wake too late to help
_OUTPUTS = ("seat", "observation", "action_mask", "rewards", "terminated", "truncated")
_NO_BYTES = np.zeros((0, 0), np.uint8)


class Stepper:
    """It holds no game, only room to work in, so a copy of a batch makes a new one."""

    def __init__(self, encoding: Encoding, games: int, compiled: bool, pool: ThreadPool) -> None:
        # Once glibc has freed a block this large, it recycles a step's fresh arrays. Until then it
        # may return them to the system, and faulting their pages back in halves the speed.
        np.empty(31 << 20, np.uint8)
        game, size = encoding.game, max(encoding.game.layout.size, 1)
        self._encoding, self._games, self._compiled, self._pool = encoding, games, compiled, pool
        self._loop = kernels_for(game, compiled).step_many
        self._views = ArrayPool(encoding.dtype, game.layout.size)
        self._flags = ArrayPool(np.int8, game.actions)
        self._stashes = ArrayPool(np.uint8, packed_size(record_type(game.state_type, game.burst)))
        self._stash = self._new_stash()
        self._least_share = max(_SHARE // max(size, 32), STRETCH)
        self._cached_rows = games if encoding.name == COMPACT else _CACHED // (4 * size)
        # Each thread's row is longer than it needs, so that no prefetch reaches another's.
        room = np.empty((pool.threads, 4 * size), np.float32)
        self._stagings = [list(room[:, :width]) for width in (0, game.layout.size)]

    def check(self, lent: Lent) -> None:
        """Raise unless a whole step can go into these arrays."""
        rows, encoding = self._games, self._encoding
        wanted = {
            "seat": (np.int64, (rows,)),
            "observation": (encoding.dtype, (rows, encoding.layout.size)),
            "action_mask": (np.int8, (rows, encoding.actions)),
            "rewards": (np.float32, (rows, encoding.game.players)),
            "terminated": (np.bool_, (rows,)),
            "truncated": (np.bool_, (rows,)),
        }
        check_lent(lent, wanted)

    def outputs(self, rows: int, lent: Lent | None) -> list[Any]:
        """The arrays for the loop to fill: those lent, and fresh ones for the rest."""
        outputs: list[Any] = [
            np.empty(rows, np.int64),
            self._views.empty(rows),
            self._flags.empty(rows),
            np.zeros((rows, self._encoding.game.players), np.float32),
            np.zeros(rows, bool),
            np.zeros(rows, bool),
        ]
        if lent:
            own, outputs = outputs[1:3], list(map(lent.get, _OUTPUTS, outputs))
            if self._encoding.name == UNIVERSAL:  # these two are translated afterwards
                outputs[1:3] = own
            for marked in outputs[3:]:  # the loop writes these only where something happens
                marked.fill(0)
        return outputs

    def run(self, given: tuple[Any, ...], outputs: list[Any], lent: Lent | None) -> Step | None:
        """`given` is `step_many`'s arguments up to `seats`. None if a game could not restart."""
        seats, seen, masks, rewards, terminated, truncated = outputs
        rows, encoding = len(seats), self._encoding
        floats, compact = seen, _NO_BYTES
        if encoding.name == COMPACT:
            floats, compact = np.empty((rows, 0), np.float32), seen
        finals = self._play((*given, seats, floats, *outputs[2:], self._stash, compact), rows)
        if finals is None:
            return None
        if encoding.name == UNIVERSAL:
            seen = into(lent, "observation", encoding.observe(seen))
            masks = into(lent, "action_mask", encoding.mask(masks))
        return Step(
            seats, seen, masks, rewards, terminated, truncated, encoding.game, finals, encoding
        )

    def _play(self, arguments: tuple[Any, ...], rows: int) -> Any:
        """Run the loop over all rows, and return the states of the games that ended."""
        stagings = self._stagings[rows > self._cached_rows]
        if len(stagings) == 1 or rows < 2 * self._least_share:
            counts = [self._loop(*arguments, stagings[0], 0, rows)]
        else:
            threads = min(len(stagings), rows // self._least_share)
            share = -(-rows // (threads * STRETCH)) * STRETCH
            jobs = [
                partial(self._loop, *arguments, staging, start, min(start + share, rows))
                for staging, start in zip(stagings, range(0, rows, share), strict=False)
            ]
            counts = self._pool.run(jobs)
        if ILLEGAL in counts:
            return None
        if sum(counts) == self._games:  # as when all games have one length; a copy would be slow
            finals, self._stash = self._stash, self._new_stash()
            return finals
        if len(counts) == 1:
            return self._stash[: counts[0]].copy()
        return np.concatenate([self._stash[i * share :][:n] for i, n in enumerate(counts)])

    def _new_stash(self) -> Any:
        """Room for the final state of every game."""
        if self._compiled:
            return self._stashes.empty(self._games)
        return np.empty((self._games, 1), object)
