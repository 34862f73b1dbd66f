"""Plays chunks of deals in this machine's processes, and returns them in order.

A *schedule* is any dataclass with a `game`, its `agents`, and a method `play(chunk)`.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import cloudpickle
from loky import BrokenProcessPool, ProcessPoolExecutor
from threadpoolctl import threadpool_limits

import jinx_agents
from jinx_benchmarks.playing import AgentError

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
_parcel = b""  # in a worker, the packed schedule


def pack(schedule: Any, portable: list[Any]) -> bytes:
    try:
        return cloudpickle.dumps(replace(schedule, agents=portable))
    except Exception as error:  # an object's own pickling can raise anything
        raise ValueError(
            f"cannot send the agents to workers ({error}); "
            "give them as module:callable, or use one worker"
        ) from error


@lru_cache(maxsize=1)
def _unpack(parcel: bytes) -> Any:
    schedule = cloudpickle.loads(parcel)
    agents = [jinx_agents.load(schedule.game, agent) for agent in schedule.agents]
    threadpool_limits(1)
    return replace(schedule, agents=agents)


def play_packed(parcel: bytes, chunk: Any) -> Any:
    """An agent's fault is returned, since pools wrap what is raised in their own errors."""
    try:
        return _unpack(parcel).play(chunk)
    except AgentError as error:
        return error


def in_order(
    submit: Callable[[Any], Any],
    wait: Callable[[Any], Any],
    chunks: Iterable[Any],
    workers: Callable[[], int],
) -> Iterator[Any]:
    """Only a few chunks for each worker are under way at once, which keeps memory flat."""
    pending: deque[Any] = deque()

    def oldest() -> Any:
        result = wait(pending.popleft())
        if isinstance(result, AgentError):
            raise result
        return result

    for chunk in chunks:
        pending.append(submit(chunk))
        if len(pending) >= 3 * workers():
            yield oldest()
    while pending:
        yield oldest()


def _start(parcel: bytes, parent: int) -> None:
    global _parcel
    _parcel = parcel

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def _play(chunk: Any) -> Any:
    return play_packed(_parcel, chunk)


def on_cores(parcel: bytes, chunks: Iterable[Any], workers: int) -> Generator[Any, None, None]:
    # Unlike the standard pool, loky's neither forks a threaded process nor reruns a user's script.
    pool = ProcessPoolExecutor(
        workers, initializer=_start, initargs=(parcel, os.getpid()), env=ONE_THREAD
    )
    try:
        yield from in_order(
            lambda chunk: pool.submit(_play, chunk),
            lambda job: job.result(),
            chunks,
            lambda: workers,
        )
    except BrokenProcessPool as error:
        raise ChildProcessError("a worker was killed, or an agent crashed it") from error
    finally:
        pool.shutdown(kill_workers=True)
