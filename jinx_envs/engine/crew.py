"""Shares the rows of a compiled loop among threads. The loops release the interpreter's lock.

Waking a sleeping thread takes as long as stepping a thousand games. So a thread that waits first
watches a counter for a moment, in compiled code. That is only a hint: queues carry the work.
"""

import os
import weakref
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue
from threading import Thread, current_thread
from time import perf_counter
from typing import Any, TypeVar

import numpy as np
from numba import types

from jinx_envs.engine.compiling import Program, rule
from jinx_envs.engine.options import check_whole

T = TypeVar("T")
MAX_THREADS = 256
MIN_ROWS = 256  # below this, another thread costs more than it saves
_PATIENCE = 2000  # looks at a counter before sleeping, each under a microsecond
_STAGGER = 3  # looks by which each helper lags, so that it finds the interpreter's lock free
_MARGIN = 15e-6  # seconds; threads that finish together would queue for that lock
_GIVEN, _DONE, _IDLE = 0, 16, 32  # a helper's counters, on separate cache lines

_give_way = types.ExternalFunction("sched_yield", types.intc())


@rule
def _watch(counters: Any, mine: int, theirs: int, ticket: int, due: int, lag: int) -> None:
    """Set one counter to `ticket`, and wait a little for another to reach `due`."""
    counters[mine] = ticket
    for _ in range(_PATIENCE):
        if counters[theirs] >= due:
            break
        _give_way()
    for _ in range(lag):
        _give_way()


@cache
def _watcher() -> Callable[..., Any]:
    if os.name != "posix":
        return lambda counters, mine, _, ticket, *__: counters.put(mine, ticket)
    signature = (types.int64[::1], *[types.int64] * 5)
    return Program("crew", {"watch": _watch}).compile({"watch": signature})["watch"]


class _Helper:
    def __init__(self, lag: int) -> None:
        self.jobs: SimpleQueue[Any] = SimpleQueue()
        self.counters = np.zeros(_IDLE + 1, np.int64)
        self.thread = Thread(target=self._serve, args=(_watcher(), lag), name="jinx", daemon=True)
        self.thread.start()

    def _serve(self, watch: Callable[..., Any], lag: int) -> None:
        while ticket := self._take_job():
            watch(self.counters, _DONE, _GIVEN, ticket, ticket + 1, lag)

    def _take_job(self) -> int:
        """A function of its own, so that no array outlives its job."""
        ticket, start, job, answers = self.jobs.get()
        if ticket:
            try:
                result = job()
                answers.put((start, perf_counter(), result, None))
            except BaseException as error:
                answers.put((start, 0.0, None, error))
        return int(ticket)


def _dismiss(helpers: list[_Helper]) -> None:
    for helper in helpers:
        helper.jobs.put((0, 0, None, None))
        if helper.thread is not current_thread():
            helper.thread.join()  # its machine code must outlast it, also at exit


class Crew:
    def __init__(self, threads: int) -> None:
        self.threads = check_whole("threads", threads, 1, MAX_THREADS)
        self._helpers: list[_Helper] = []
        self._process = self._ticket = 0
        self._leads: dict[str, float] = {}  # by task: the caller's share against a helper's

    def __reduce__(self) -> tuple[Any, ...]:
        return Crew, (self.threads,)

    def _hire(self, count: int) -> None:
        if self._process != os.getpid():  # threads do not survive a fork
            self._process, self._helpers = os.getpid(), []
            weakref.finalize(self, _dismiss, self._helpers)
        while len(self._helpers) < count:
            self._helpers.append(_Helper(_STAGGER * (len(self._helpers) + 1)))

    def share(self, task: str, job_for: Callable[[slice], Callable[[], T]], rows: int) -> list[T]:
        """Run a job for each consecutive slice of `rows`. Where they are cut varies with timing."""
        count = min(self.threads, rows // MIN_ROWS) - 1
        if count < 1:
            return [job_for(slice(0, rows))()]
        if self._process != os.getpid() or len(self._helpers) < count:
            self._hire(count)
        lead = self._leads.get(task, 1.0)
        each = int(rows / (lead + count))
        ticket = self._ticket = self._ticket + 1
        start = rows - count * each
        own, helpers = job_for(slice(0, start)), self._helpers[:count]
        answers: SimpleQueue[Any] = SimpleQueue()
        jobs = [
            (ticket, at, job_for(slice(at, at + each)), answers) for at in range(start, rows, each)
        ]
        for helper, job in zip(helpers, jobs, strict=True):
            helper.jobs.put(job)
        begun = perf_counter()
        for helper in helpers:
            helper.counters[_GIVEN] = ticket
        try:
            results = [own()]
        finally:
            ended = perf_counter()
            for helper in helpers:
                if helper.counters[_DONE] != ticket:
                    _watcher()(helper.counters, _IDLE, _DONE, 0, ticket, 0)
            rest = sorted([answers.get() for _ in helpers])
        latest = begun
        for _, finished, result, error in rest:
            if error is not None:
                raise error
            results.append(result)
            latest = max(latest, finished)
        # Cores change speed by the moment. The caller aims to finish just after the rest.
        late = (latest + _MARGIN - ended) / (latest + _MARGIN - begun)
        self._leads[task] = min(max(lead * (1 + max(late, -1) / 4), 0.4), 2.5)
        return results
