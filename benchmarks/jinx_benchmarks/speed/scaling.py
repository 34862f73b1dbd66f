"""How `Batch` scales with threads and with games."""

from collections.abc import Mapping, Sequence
from typing import Any

from jinx_benchmarks.speed.drivers import Play
from jinx_benchmarks.speed.isolation import isolated
from jinx_benchmarks.speed.results import checked_games, checked_timing, result, spread
from jinx_benchmarks.speed.throughput import interleaved
from jinx_envs import Batch, make_game

WIDE = 16_384


def _play(batch: Batch) -> Play:
    batch.reset()

    def play(turns: int) -> int:
        for _ in range(turns):
            batch.step(batch.random_actions())
        return turns * batch.games

    play(100)  # by then the games of a batch are no longer in step with each other
    return play


def scale(
    name: str,
    encoding: str,
    options: dict[str, Any],
    games: int,
    seed: int,
    seconds: float,
    repeats: int,
) -> dict[str, Any]:
    shapes = ((games, 1), (10 * games, 1), (WIDE, 1), (WIDE, 2))
    plays = [
        _play(Batch(name, size, seed, threads=count, encoding=encoding, **options))
        for size, count in shapes
    ]
    few, many, one, two = (
        [run["decisions"] / run["wall_seconds"] for run in runs]
        for runs in interleaved(plays, seconds, repeats)
    )
    return {
        "game": name if encoding == "ordinary" else f"{name}, {encoding}",
        "two_threads": spread(two),
        "thread_gain": spread([b / a for a, b in zip(one, two, strict=True)]),
        "tenfold_time": spread([10 * a / b for a, b in zip(few, many, strict=True)]),
    }


def measure_scaling(
    names: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    *,
    games: int = 1024,
    seed: int = 0,
    seconds: float = 1.0,
    repeats: int = 5,
) -> dict[str, Any]:
    """Two threads against one at 16,384 games, and ten times `games` against `games`."""
    options = dict(options or {})
    settings = checked_timing(options, games, seed, seconds, repeats)
    rows = [
        isolated(scale, False, name=name, encoding=encoding, **settings)
        for name in checked_games(names, options)
        for encoding in ("ordinary", "compact")
        if encoding == "ordinary" or make_game(name, **options).compact_units is not None
    ]
    return result("scaling", settings, pinned=False, rows=rows)
