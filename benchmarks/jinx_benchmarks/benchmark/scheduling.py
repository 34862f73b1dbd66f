"""Plays a plan's chunks here, on this machine's cores or on Ray."""

from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any

from loky import cpu_count
from threadpoolctl import threadpool_limits

from jinx_agents.language import runs
from jinx_agents.language.concurrency import concurrently
from jinx_benchmarks.benchmark.trials import Chunk, Outcome, Plan
from jinx_benchmarks.tournament.workers import on_cores, pack
from jinx_envs.engine.options import check_whole
from jinx_training.progress import progress_bar

MAX_WORKERS = 4096


def check_workers(workers: int | None) -> int | None:
    return None if workers is None else check_whole("workers", workers, 1, MAX_WORKERS)


def play_chunks(
    plan: Plan,
    chunks: Sequence[Chunk],
    portable: Sequence[Any],
    workers: int | None = None,
    ray: bool | str = False,
    progress: bool = False,
) -> Generator[Outcome, None, None]:
    """`portable` has what a worker loads for each of the plan's agents."""
    if not chunks:
        return
    sizes = [len(chunk.deals) * len(plan.roles(chunk.trial)) for chunk in chunks]
    outcomes = _outcomes(plan, chunks, list(portable), check_workers(workers), ray)
    with closing(outcomes), progress_bar("playing", sum(sizes), progress) as bar:
        bar.unit = "game"
        for outcome, size in zip(outcomes, sizes, strict=True):
            yield outcome
            bar.update(size)


def _outcomes(
    plan: Plan, chunks: Sequence[Chunk], portable: list[Any], workers: int | None, ray: bool | str
) -> Generator[Outcome, None, None]:
    cores = min(workers or cpu_count(), len(chunks))
    if ray:
        from jinx_benchmarks.tournament.ray_workers import on_ray

        yield from on_ray(pack(plan, portable), chunks, workers, None if ray is True else ray)
    elif cores > 1:
        yield from on_cores(pack(plan, portable), chunks, cores)
    else:
        with threadpool_limits(1):
            yield from concurrently(plan.play, chunks, runs.games_at_once(plan.agents))
