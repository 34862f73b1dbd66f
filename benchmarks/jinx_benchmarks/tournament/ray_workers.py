"""Plays chunks of deals as Ray tasks. A chunk has no side effects, so it can be played again."""

import os
from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import Any

import ray

from jinx_benchmarks.tournament.workers import in_order, play_packed

RETRIES = 5  # not endless, since an agent may crash every worker that it meets


def _finish(running: Any, again: Callable[[], Any]) -> Any:
    for _ in range(RETRIES):
        try:
            return ray.get(running)
        except ray.exceptions.RayTaskError:  # the chunk's own fault, which would only recur
            raise
        except ray.exceptions.RayError:
            running = again()
    return ray.get(running)


def on_ray(
    parcel: bytes, chunks: Iterable[Any], workers: int | None, address: str | None
) -> Generator[Any, None, None]:
    """Use the caller's Ray if it has one; else join `address`, or start one on this machine."""
    ours = not ray.is_initialized()
    if ours:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        local = {} if address else {"num_cpus": workers, "include_dashboard": False}
        ray.init(address or "local", log_to_driver=False, logging_level="warning", **local)
    try:
        # Ray's own retries have no limit where it killed the worker for its memory.
        task = ray.remote(num_cpus=1, max_retries=0)(play_packed)
        submit = partial(task.remote, ray.put(parcel))
        yield from in_order(
            lambda chunk: (submit(chunk), partial(submit, chunk)),
            lambda job: _finish(*job),
            chunks,
            lambda: workers or max(1, int(ray.cluster_resources().get("CPU", 1))),
        )
    except ray.exceptions.RayError as error:
        cause: object = error
        if isinstance(error, ray.exceptions.OutOfMemoryError):  # its own text runs to pages
            cause = "its workers were killed for want of memory; use fewer"
        raise ChildProcessError(f"Ray could not finish a chunk: {cause}") from error
    finally:
        if ours:
            ray.shutdown()
