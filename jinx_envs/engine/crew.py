"""Shares the rows of a compiled loop among threads. The loops release the interpreter's lock."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, TypeVar

from jinx_envs.engine.options import check_whole

T = TypeVar("T")
MAX_THREADS = 256
MIN_ROWS = 256  # below this, waking a thread costs more than it saves


class Crew:
    def __init__(self, threads: int) -> None:
        self.threads = check_whole("threads", threads, 1, MAX_THREADS)
        self._pool: tuple[int, ThreadPoolExecutor] | None = None
        self._lead = 1.0  # the caller's share against another thread's, which must first wake

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_pool": None}

    def share(self, work: Callable[[slice], T], rows: int) -> list[T]:
        """Run `work` on consecutive slices of `rows`. Where they are cut varies with timing."""
        helpers = max(min(self.threads, rows // MIN_ROWS) - 1, 0)
        unit = rows / (self._lead + helpers)
        cuts = [rows - round(unit * left) for left in range(helpers, -1, -1)]
        if self._pool is None or self._pool[0] != os.getpid():  # threads do not survive a fork
            self._pool = os.getpid(), ThreadPoolExecutor(self.threads - 1 or 1, "jinx")
        others = [self._pool[1].submit(work, slice(*ends)) for ends in pairwise(cuts)]
        try:
            own = work(slice(0, cuts[0]))
        finally:
            # Finishing last is best for the caller, which then never has to be woken itself.
            last = all(future.done() for future in others)
            self._lead = min(max(self._lead + (-0.01 if last else 0.03), 0.8), 1.6)
            done = [future.result() for future in others]
        return [own, *done]
