"""Shares the rows of a compiled loop among threads. The loops release the interpreter's lock."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from jinx_envs.engine.options import check_whole

T = TypeVar("T")
MAX_THREADS = 256
MIN_ROWS = 256  # below this, waking a thread costs more than it saves


class Crew:
    def __init__(self, threads: int) -> None:
        self.threads = check_whole("threads", threads, 1, MAX_THREADS)
        self._pool: tuple[int, ThreadPoolExecutor] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {"threads": self.threads, "_pool": None}

    def share(self, work: Callable[[slice], T], rows: int) -> list[tuple[slice, T]]:
        """Run `work` on consecutive slices of `rows`, and return each with its result."""
        count = max(min(self.threads, rows // MIN_ROWS), 1)
        first, *rest = (slice(rows * k // count, rows * (k + 1) // count) for k in range(count))
        if self._pool is None or self._pool[0] != os.getpid():  # threads do not survive a fork
            self._pool = os.getpid(), ThreadPoolExecutor(self.threads - 1 or 1, "jinx")
        others = [(part, self._pool[1].submit(work, part)) for part in rest]
        try:
            own = work(first)
        finally:
            done = [(part, future.result()) for part, future in others]
        return [(first, own), *done]
