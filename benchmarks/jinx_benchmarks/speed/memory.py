"""Resident memory over a long run of `Batch`."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinx_benchmarks.speed.drivers import Play, play_batch
from jinx_benchmarks.speed.isolation import isolated
from jinx_benchmarks.speed.results import checked_batch, checked_games, result
from jinx_envs import make_game
from jinx_envs.engine.options import check_whole

MAX_DECISIONS = 10**12
_READINGS = 20
_WARM_UP = 100


def resident_bytes() -> int:
    """The resident set on Linux. macOS gives its peak, which shows a leak as well."""
    import resource

    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def watch(play: Play, turns: int) -> dict[str, Any]:
    """Reads memory after a warm-up, then at even stages of `turns` more."""
    play(_WARM_UP)
    stages = min(turns, _READINGS)
    decisions, sizes = [0], [resident_bytes()]
    for stage in range(stages):
        decisions.append(decisions[-1] + play((turns + stage) // stages))
        sizes.append(resident_bytes())
    return {
        "decisions": decisions[-1],
        "start_bytes": sizes[0],
        "peak_bytes": max(sizes),
        "growth_bytes": sizes[-1] - sizes[0],
        "readings": {"decisions": decisions, "bytes": sizes},
    }


def watch_game(
    name: str, options: dict[str, Any], games: int, seed: int, decisions: int
) -> dict[str, Any]:
    play = play_batch(make_game(name, **options), games, seed)
    return {"game": name, **watch(play, -(-decisions // games))}


def measure_memory(
    names: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    *,
    games: int = 1024,
    seed: int = 0,
    decisions: int = 100_000_000,
) -> dict[str, Any]:
    """Watches each named game (default: all) in a process of its own."""
    if sys.platform == "win32":
        raise ValueError("memory can be measured on Linux and macOS only")
    options = dict(options or {})
    settings = {
        **checked_batch(options, games, seed),
        "decisions": check_whole("decisions", decisions, 1, MAX_DECISIONS),
    }
    rows = [isolated(watch_game, name=name, **settings) for name in checked_games(names, options)]
    return result("memory", settings, rows=rows)
