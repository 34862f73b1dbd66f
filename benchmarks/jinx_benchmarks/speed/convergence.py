"""The CPU time that each learner's self-play takes to become hard to exploit in `guess`."""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from jinx_agents.neural import forward
from jinx_benchmarks.speed.isolation import isolated
from jinx_benchmarks.speed.results import MAX_REPEATS, result
from jinx_envs import Game, make_game
from jinx_envs.engine.options import MAX_SEED, check_whole
from jinx_training.config import PPOConfig
from jinx_training.config_files import read_run_config
from jinx_training.exact import method_for
from jinx_training.exploit import exploit
from jinx_training.native.config import NativeConfig

GAIN = 0.02
NATIVE = NativeConfig(
    steps=800_000,
    games=2048,
    horizon=8,
    minibatches=8,
    learning_rate=0.008,
    entropy=0.06,
    entropy_decay=0.3,
    leg=8,
)
"""Its legs are as long as those of MaskablePPO's config, so both are checked equally often."""


def time_to_gain(game: Game[Any], legs: Any, gain: float) -> dict[str, Any]:
    """The clock stops for each check. `seconds` is None if the run ends short of `gain`."""
    spent, start = 0.0, time.process_time()
    for steps, layers in legs:
        spent += time.process_time() - start
        found = {"steps": steps, "gain": exploit(game, partial(forward, layers)).gain[0]}
        if found["gain"] <= gain:
            return found | {"seconds": spent}
        start = time.process_time()
    return found | {"seconds": None}


def race(options: dict[str, Any], seed: int, gain: float) -> dict[str, Any]:
    from jinx_benchmarks.speed.learners import native_legs, sb3_legs
    from jinx_training.sb3.ppo import torch_settings

    game = make_game("guess", **options)
    baseline = PPOConfig(**read_run_config("baseline", "guess").ppo, seed=seed)
    with torch_settings(1):
        next(native_legs(game, replace(NATIVE, leg=1)))  # each loads its code before it is timed
        next(sb3_legs(game, replace(baseline, leg=1)))
        return {
            "seed": seed,
            "native": time_to_gain(game, native_legs(game, replace(NATIVE, seed=seed)), gain),
            "sb3": time_to_gain(game, sb3_legs(game, baseline), gain),
        }


def measure_convergence(
    options: Mapping[str, Any] | None = None, *, seed: int = 0, repeats: int = 3, gain: float = GAIN
) -> dict[str, Any]:
    """Races the learners to an exact best reply's `gain`, on one core, from `repeats` seeds."""
    options = dict(options or {})
    game = make_game("guess", **options)
    method = method_for(game)
    if not (method and method.covers(game)):
        raise ValueError("the race needs options of guess that have an exact best reply")
    repeats = check_whole("repeats", repeats, 1, MAX_REPEATS)
    seed = check_whole("seed", seed, 0, MAX_SEED - repeats)
    import_module("jinx_training.sb3.ppo")  # a missing extra is named here, not lost in a child
    rows = [isolated(race, options=options, seed=seed + n, gain=gain) for n in range(repeats)]
    return result("convergence", {"options": options, "gain": gain}, rows=rows)
