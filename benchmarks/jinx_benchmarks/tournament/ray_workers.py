"""Plays chunks of deals as Ray tasks. A chunk has no side effects, so Ray may play it again."""

import os
from collections.abc import Generator, Iterable
from typing import Any

import ray

from jinx_benchmarks.tournament.workers import in_order, play_packed

RETRIES = 5  # not endless, since an agent may crash every worker that it meets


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
        task = ray.remote(num_cpus=1, max_retries=RETRIES)(play_packed)
        shared = ray.put(parcel)
        yield from in_order(
            lambda chunk: task.remote(shared, chunk),
            ray.get,
            chunks,
            lambda: workers or max(1, int(ray.cluster_resources().get("CPU", 1))),
        )
    except ray.exceptions.RayError as error:
        raise ChildProcessError(f"Ray could not finish a chunk: {error}") from error
    finally:
        if ours:
            ray.shutdown()
