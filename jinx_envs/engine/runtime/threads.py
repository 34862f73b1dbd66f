"""Shares the rows of a compiled loop among threads. The loops release the interpreter's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from jinx_envs.engine.options import check_whole

T = TypeVar("T")
MAX_THREADS = 256


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ThreadPool:
    """The standard pool, with the caller as one of its threads. It survives a fork or a pickle."""

    def __init__(self, threads: int) -> None:
        self._asked = check_whole("threads", threads, 1, MAX_THREADS)
        self.threads = min(self._asked, _cores())  # more would only wait for each other
        self._pool: ThreadPoolExecutor | None = None
        self._process = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return ThreadPool, (self._asked,)

    def run(self, jobs: Sequence[Callable[[], T]]) -> list[T]:
        """Each job's result. If this raises, no job is still running."""
        if self._pool is None or self._process != os.getpid():
            self._pool, self._process = ThreadPoolExecutor(self.threads - 1, "jinx"), os.getpid()
        given: list[Future[T]] = []
        try:
            with suppress(RuntimeError):  # at exit the pool takes no work, and the caller does all
                for job in jobs[1:]:
                    given.append(self._pool.submit(job))
            results = [jobs[0]()]
            # On a busy machine a thread may get no core for long, so take back what has not begun.
            for job, future in zip(jobs[1:], given, strict=False):
                results.append(job() if future.cancel() else future.result())
            return results + [job() for job in jobs[len(results) :]]
        except BaseException:
            pool, self._pool = self._pool, None
            pool.shutdown(cancel_futures=True)
            raise
