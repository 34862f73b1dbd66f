"""The time from `import jinx_envs` to the end of a first step."""

from collections.abc import Mapping, Sequence
from tempfile import TemporaryDirectory
from typing import Any

from jinx_benchmarks.speed.isolation import run_script
from jinx_benchmarks.speed.results import (
    checked_batch,
    checked_games,
    checked_repeats,
    result,
    spread,
)

# Source text, because importing this package would import the games before the clock starts.
_SCRIPT = """
import json, sys, time
name, options, games, seed = json.loads(sys.argv[1])
start = time.perf_counter()
import jinx_envs
{first_step}
print(time.perf_counter() - start)
"""
_FIRST_STEPS = {
    "AEC": """
env = jinx_envs.env(name, **options)
env.reset(seed=seed)
env.step(int(env.last()[0]["action_mask"].argmax()))
""",
    "Batch": """
batch = jinx_envs.Batch(name, games, seed, **options)
batch.reset()
batch.step(batch.random_actions())
""",
}


def first_step(interface: str, request: Sequence[Any], **environment: str) -> float:
    """Seconds in a fresh process. `request` is a game's name, options, batch size and seed."""
    script = _SCRIPT.format(first_step=_FIRST_STEPS[interface])
    return float(run_script(script, request, **environment))


def measure_startup(
    names: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    *,
    games: int = 1024,
    seed: int = 0,
    repeats: int = 5,
) -> dict[str, Any]:
    """Starts each game once with an empty compile cache, then `repeats` times with that cache."""
    options = dict(options or {})
    settings = checked_batch(options, games, seed) | checked_repeats(repeats)
    rows = []
    for name in checked_games(names, options):
        for interface in _FIRST_STEPS:
            with TemporaryDirectory(prefix="jinx-cache-") as cache:
                cold, *warm = (
                    first_step(interface, [name, options, games, seed], NUMBA_CACHE_DIR=cache)
                    for _ in range(1 + repeats)
                )
            times = {"cold_seconds": cold, "warm_seconds": spread(warm)}
            rows.append({"game": name, "interface": interface, **times})
    return result("startup", settings, rows=rows)
