"""Shares the rows of a compiled loop among threads. The loops release the interpreter's lock.

Waking a sleeping thread takes as long as stepping a thousand games. So a thread that waits first
watches a counter for a moment, in compiled code. That is only a hint: queues carry the work.
"""

import os
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import Empty, SimpleQueue
from threading import Thread, current_thread
from typing import Any, TypeVar

import numpy as np
from numba import types

from jinx_envs.engine.jit.intrinsics import LOW_63, take_number
from jinx_envs.engine.jit.program import Program, rule
from jinx_envs.engine.options import check_whole

T = TypeVar("T")
MAX_THREADS = 256
ALONE = np.zeros(0, np.int64)
"""The board of a loop that no other thread shares."""
_PORTION, _TAKEN, _HELPED = range(3)  # what a board holds
_PATIENCE = 2000  # looks at a counter before sleeping, each under a microsecond
_STAGGER = 3  # looks by which each helper lags, so that it finds the interpreter's lock free
_LEFT = 2  # portions left to the caller, since threads that finish together queue for that lock
_GIVEN, _DONE, _IDLE = 0, 16, 32  # a helper's counters, on separate cache lines

_give_way = types.ExternalFunction("sched_yield", types.intc())


@rule
def claim(board: Any, worker: int, rows: int, reached: int) -> tuple[int, int]:
    """The next rows for a worker whose last ended at `reached`; an empty range when all are taken.

    The caller works up from the first row and its helpers down from the last. So a slow core does
    less, and most games stay in the cache of the core that last played them.
    """
    if not len(board):
        return reached, rows
    portion = board[_PORTION]
    portions = (rows + portion - 1) // portion
    if (worker and board[_TAKEN] >= portions - _LEFT) or take_number(board, _TAKEN) >= portions:
        return 0, 0
    start = (portions - 1 - take_number(board, _HELPED)) * portion if worker else reached
    return start, min(start + portion, rows)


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
        while ticket := _do(*self.jobs.get()):
            watch(self.counters, _DONE, _GIVEN, ticket, ticket + 1, lag)

    def relieve(self) -> bool:
        """Do a job that the helper has not begun: on a busy machine it may get no core for long."""
        if not self.jobs.empty():
            with suppress(Empty):
                return bool(_do(*self.jobs.get_nowait()))
        return False


def _do(ticket: int, loop: Any, arguments: Any, answers: Any) -> int:
    """A function of its own, so that no array outlives its job."""
    if ticket:
        try:
            answers.put((loop(*arguments), None))
        except BaseException as error:
            answers.put((None, error))
    return ticket


def _dismiss(helpers: list[_Helper], seconds: float | None) -> None:
    """Empty the list, and wait up to `seconds` for each helper to finish its work and end."""
    leaving, helpers[:] = helpers.copy(), []
    for helper in leaving:
        helper.jobs.put((0, None, None, None))
        helper.counters[_GIVEN] = LOW_63
    for helper in leaving:
        if helper.thread is not current_thread():
            helper.thread.join(seconds)  # its machine code must outlast it, also at exit


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Crew:
    def __init__(self, threads: int) -> None:
        self.threads = check_whole("threads", threads, 1, MAX_THREADS)
        self._most = min(self.threads, _cores()) - 1  # more helpers would only wait for each other
        self._helpers: list[_Helper] = []
        self._process = self._ticket = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Crew, (self.threads,)

    def _hire(self, count: int) -> None:
        if self._process != os.getpid():  # threads do not survive a fork
            self._helpers = []
            # Not for ever: garbage may be collected under a lock that a thread needs to end.
            self._farewell = weakref.finalize(self, _dismiss, self._helpers, 1.0)
            self._process = os.getpid()
        while len(self._helpers) < count and self._farewell.alive:  # at exit, work alone
            self._helpers.append(_Helper(_STAGGER * (len(self._helpers) + 1)))

    def share(self, loop: Callable[..., T], arguments: Any, rows: int, portion: int) -> list[T]:
        """Run `loop(*arguments, board, worker)` on each thread; it takes its rows by `claim`.

        A `portion` is rows for about 10 microseconds. Who gets which varies with timing. After
        Ctrl-C no thread is still at work, and a compiled loop has done all its rows or none.
        """
        count = min(self._most, rows // portion // (_LEFT + 1))
        if self._process != os.getpid() or len(self._helpers) < count:
            self._hire(count)
        helpers, board = self._helpers[:count], np.zeros(3, np.int64)
        board[_PORTION] = portion
        ticket = self._ticket = self._ticket + 1
        answers: SimpleQueue[Any] = SimpleQueue()
        own = (*arguments, board, 0)
        try:
            try:
                for worker, helper in enumerate(helpers, 1):
                    helper.jobs.put((ticket, loop, (*arguments, board, worker), answers))
                for helper in helpers:
                    helper.counters[_GIVEN] = ticket
            finally:
                results = [loop(*own)]
            for helper in helpers:
                if helper.counters[_DONE] != ticket and not helper.relieve():
                    _watcher()(helper.counters, _IDLE, _DONE, 0, ticket, 0)
            rest = [answers.get() for _ in helpers]
        except BaseException:
            board[_TAKEN] = rows  # leaves nothing to claim
            _dismiss(self._helpers, None)
            raise
        for result, error in rest:
            if error is not None:
                raise error
            results.append(result)
        return results
