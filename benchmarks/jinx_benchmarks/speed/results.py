"""What every speed result shares: its games, its spreads, and the machine it came from."""

import os
import platform
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from statistics import median
from typing import Any

from jinx_envs import game_names, make_game
from jinx_envs.engine.files import stamp
from jinx_envs.engine.options import check_seed, check_whole
from jinx_envs.engine.runtime.batch import MAX_GAMES

FORMAT_VERSION = 1
MAX_REPEATS = 1000
MAX_SECONDS = 3600
_LIBRARIES = ("jinx-envs", "numpy", "numba", "pettingzoo", "pgx", "jax", "open_spiel")


def checked_games(names: Sequence[str], options: Mapping[str, Any]) -> list[str]:
    """The games to measure, all by default. A bad name or option raises before any work starts."""
    chosen = list(dict.fromkeys(names or game_names()))
    for name in chosen:
        make_game(name, **options)
    return chosen


def checked_batch(options: dict[str, Any], games: int, seed: int) -> dict[str, Any]:
    return {
        "options": options,
        "games": check_whole("games", games, 1, MAX_GAMES),
        "seed": check_seed(seed),
    }


def checked_repeats(repeats: int) -> dict[str, Any]:
    return {"repeats": check_whole("repeats", repeats, 1, MAX_REPEATS)}


def checked_timing(
    options: dict[str, Any], games: int, seed: int, seconds: float, repeats: int
) -> dict[str, Any]:
    if not 0.001 <= seconds <= MAX_SECONDS:
        raise ValueError(f"seconds must be from 0.001 to {MAX_SECONDS:,}, not {seconds!r}")
    return checked_batch(options, games, seed) | {"seconds": seconds} | checked_repeats(repeats)


def spread(values: Sequence[float]) -> dict[str, float]:
    return {"median": median(values), "min": min(values), "max": max(values)}


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def result(
    kind: str, settings: Mapping[str, Any], pinned: bool = True, **findings: Any
) -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    machine = {
        "processor": _processor(),
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "pinned": pinned and sys.platform == "linux",
    }
    content = {"settings": dict(settings), "machine": machine, "versions": versions, **findings}
    return stamp(kind, FORMAT_VERSION, content)
