"""Lets games wait for models side by side.

Each task has a thread, but only the one that holds the turn runs. It gives the turn up only while
it waits, so games and the other agents in them need not be safe for threads.
"""

import asyncio
import os
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

MAX_CONCURRENCY = 1024
_AHEAD = 8  # tasks queued for each thread, so that one long game does not leave the others idle
_GLANCE = 0.1  # seconds between looks at whether to stop
T = TypeVar("T")
R = TypeVar("R")


class _Stopped(BaseException):
    """Unwinds a task once another has failed. It is no agent's fault, so it is no `Exception`."""


class _Task(threading.local):
    turn: "threading.Lock | None" = None
    holds_turn = False
    stops: tuple[threading.Event, ...] = ()


_task = _Task()


def check_stopped() -> None:
    if any(stop.is_set() for stop in _task.stops):
        raise _Stopped


def pause(seconds: float) -> None:
    """Sleep, unless the run stops."""
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        check_stopped()
        time.sleep(min(left, _GLANCE))


@contextmanager
def waiting() -> Iterator[None]:
    """Let the other tasks run meanwhile."""
    if not (_task.turn and _task.holds_turn):
        yield
        return
    _task.holds_turn = False
    _task.turn.release()
    try:
        yield
    finally:
        _task.turn.acquire()
        _task.holds_turn = True


def concurrently(
    function: Callable[[T], R], items: Iterable[T], limit: int
) -> Generator[R, None, None]:
    """`map`, with up to `limit` tasks under way.

    On an error or an interrupt no further call starts, but those under way end, so none is lost.
    """
    if limit == 1:
        yield from map(function, items)
        return
    turn, stop = _task.turn or threading.Lock(), threading.Event()
    stops, errors = (*_task.stops, stop), []

    def run(item: T) -> R:
        with turn:
            _task.turn, _task.holds_turn, _task.stops = turn, True, stops
            try:
                check_stopped()
                return function(item)
            except BaseException as error:
                errors.append(error)
                stop.set()
                raise

    def oldest() -> R:
        with waiting():
            if pending[0].exception() is None:
                return pending.popleft().result()
        raise next((each for each in errors if not isinstance(each, _Stopped)), errors[0])

    pool, pending = ThreadPoolExecutor(limit), deque[Future[R]]()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, run, item))
            if len(pending) >= _AHEAD * limit:
                yield oldest()
        while pending:
            yield oldest()
    finally:
        stop.set()
        with waiting():
            pool.shutdown(cancel_futures=True)


_starting = threading.Lock()


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for all calls, since an async client is bound to the loop that first uses it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def awaited(pending: Awaitable[Any]) -> Any:
    async def result() -> Any:
        return await pending

    with _starting:
        loop = _loop(os.getpid())
    return asyncio.run_coroutine_threadsafe(result(), loop).result()
