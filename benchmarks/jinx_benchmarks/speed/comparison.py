"""This checkout of Jinx against another, such as the last release, in turns on one core."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import jinx_benchmarks
import jinx_envs
from jinx_benchmarks.speed.isolation import SETTINGS
from jinx_benchmarks.speed.results import checked_games, checked_timing, result, spread
from jinx_benchmarks.speed.scaling import WIDE
from jinx_benchmarks.speed.throughput import CLOCKS, Run
from jinx_envs.engine.options import check_choice

THREADED = "Batch, 2 threads"
_PROCESSES = 3  # where its arrays happen to lie moves a process's speed by a few percent
# It runs in either checkout, so it uses only what every release has.
_CONTENDER = """
import json, os, sys
import jinx_envs
from jinx_benchmarks.speed.drivers import play_aec, play_batch
from jinx_benchmarks.speed.throughput import timed

def play_threaded(batch):
    batch.reset()
    return lambda turns: sum(len(batch.step(batch.random_actions()).seat) for _ in range(turns))

cores = os.sched_getaffinity(0) if sys.platform == "linux" else None
replies, sys.stdout, current = sys.stdout, sys.stderr, None
for line in sys.stdin:
    name, options, interface, games, threads, seed, seconds = asked = json.loads(line)
    if asked != current:
        if cores:
            os.sched_setaffinity(0, cores if threads > 1 else {max(cores)})
        game, current = jinx_envs.make_game(name, **options), asked
        if interface == "AEC":
            play = play_aec(jinx_envs.env(game), seed)
        elif threads == 1:
            play = play_batch(game, games, seed)
        else:
            play = play_threaded(jinx_envs.Batch(game, games, seed, threads=threads))
        play(50)  # by then the games of a batch are no longer in step with each other
    print(json.dumps(timed(play, seconds)), file=replies, flush=True)
"""


@contextmanager
def _contender(folders: Sequence[Path]) -> Iterator[Callable[[list[Any]], Run]]:
    """A process that imports Jinx from these folders, and times one run each time it is asked."""
    path = os.pathsep.join(filter(None, [*map(str, folders), os.environ.get("PYTHONPATH")]))
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _CONTENDER],
        env={**os.environ, **SETTINGS, "PYTHONPATH": path},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )

    def ask(request: list[Any]) -> Run:
        assert process.stdin
        assert process.stdout
        with suppress(BrokenPipeError):
            print(json.dumps(request), file=process.stdin, flush=True)
        if not (reply := process.stdout.readline()):
            raise ChildProcessError(f"the checkout in {folders[0]} could not play {request[0]}")
        return json.loads(reply)

    with suppress(BrokenPipeError), process:
        try:
            yield ask
        finally:
            process.kill()


def _summary(runs: list[tuple[Run, Run]], clock: str) -> dict[str, Any]:
    ours, theirs = (
        [run["decisions"] / (run[CLOCKS[clock]] or run["wall_seconds"]) for run in side]
        for side in zip(*runs, strict=True)
    )
    cpu, wall = (sum(run[CLOCKS[c]] for pair in runs for run in pair) for c in ("cpu", "wall"))
    return {
        "ours": spread(ours),
        "theirs": spread(theirs),
        "ratio": spread([one / other for one, other in zip(ours, theirs, strict=True)]),
        "core_share": cpu / wall,
    }


def measure_against(
    checkout: str | os.PathLike[str],
    names: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    *,
    games: int = 1024,
    seed: int = 0,
    seconds: float = 1.0,
    repeats: int = 5,
    clock: str = "wall",
) -> dict[str, Any]:
    """AEC and `Batch` here and in `checkout`. The wall clock also times two threads."""
    other, options = Path(checkout).resolve(), dict(options or {})
    if not (other / "jinx_envs").is_dir() or not (other / "benchmarks/jinx_benchmarks").is_dir():
        raise ValueError(f"{checkout} is not a checkout of Jinx; make one with `git worktree add`")
    check_choice("clock", clock, tuple(CLOCKS))
    settings = checked_timing(options, games, seed, seconds, repeats)
    shapes = {"AEC": (1, 1), "Batch": (games, 1)}
    if clock == "wall":
        shapes[THREADED] = (WIDE, 2)
    runs: dict[tuple[str, str], list[tuple[Run, Run]]] = {
        (name, interface): [] for name in checked_games(names, options) for interface in shapes
    }
    here = [Path(package.__path__[0]).parent for package in (jinx_envs, jinx_benchmarks)]
    there = [other, *(other / folder for folder in ("agents", "training", "benchmarks"))]
    for first in range(min(_PROCESSES, repeats)):
        with _contender(here) as ours, _contender(there) as theirs:
            for (name, interface), pairs in runs.items():
                request = [name, options, interface, *shapes[interface], seed, seconds]
                for turn in range(first, repeats, _PROCESSES):
                    order = 1 if turn % 2 else -1  # neither always runs on the other's leavings
                    one, two = [ask(request) for ask in (ours, theirs)[::order]][::order]
                    pairs.append((one, two))
    rows = [
        {"game": name, "interface": interface, **_summary(pairs, clock)}
        for (name, interface), pairs in runs.items()
    ]
    return result("comparison", {**settings, "clock": clock, "against": str(checkout)}, rows=rows)
