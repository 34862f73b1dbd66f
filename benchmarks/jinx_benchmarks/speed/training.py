"""Each learner's decisions a second, and the `VecEnv`'s share of MaskablePPO's time."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import pairwise
from typing import Any

import numpy as np

from jinx_benchmarks.speed.isolation import isolated
from jinx_benchmarks.speed.results import MAX_REPEATS, checked_games, result, spread
from jinx_envs import make_game
from jinx_envs.engine.options import check_seed, check_whole
from jinx_training.config import PPOConfig
from jinx_training.config_files import BASELINES, read_run_config
from jinx_training.native.config import NativeConfig

ROLLOUTS = 4  # in each timed stretch
ENDLESS = 10**12


def share(name: str, options: dict[str, Any], seed: int, repeats: int) -> dict[str, Any]:
    from jinx_training.sb3.ppo import make_model, torch_settings
    from jinx_training.sb3.vec_env import JinxVecEnv

    spent = [0.0]

    class Timed(JinxVecEnv):
        def step_wait(self) -> Any:
            return self._timed(super().step_wait)

        def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> Any:
            return self._timed(super().env_method, method_name, *args, **kwargs)

        def _timed(self, call: Any, *args: Any, **kwargs: Any) -> Any:
            start = time.perf_counter()
            answer = call(*args, **kwargs)
            spent[0] += time.perf_counter() - start
            return answer

    config, shares, rates = PPOConfig(seed=seed), [], []
    with torch_settings(config.threads):
        model = make_model(Timed(name, config.games, seed, **options), config)
        for _ in range(1 + repeats):
            spent[0], start = 0.0, time.perf_counter()
            model.learn(ROLLOUTS * config.rollout, reset_num_timesteps=False)
            seconds = time.perf_counter() - start
            shares.append(spent[0] / seconds)
            rates.append(ROLLOUTS * config.rollout / seconds)
    return {"game": name, "env_share": spread(shares[1:]), "steps_per_second": spread(rates[1:])}


def product_rate(sizes: Sequence[int], rows: int = 512, rounds: int = 20) -> float:
    """Decisions a CPU second if dense products were all: forward to act, then forward and back."""
    layers = [
        (
            np.ones((rows, a), np.float32),
            np.ones((a, b), np.float32),
            np.ones((rows, b), np.float32),
        )
        for a, b in pairwise(sizes)
    ]
    start = time.process_time()
    for _ in range(rounds):
        for number, (inputs, weight, slopes) in enumerate(layers):
            inputs @ weight, inputs @ weight, inputs.T @ slopes
            if number:
                slopes @ weight.T
    return rounds * rows / max(time.process_time() - start, 1e-9)


def baseline(name: str) -> PPOConfig:
    shipped = (BASELINES / f"{name}.toml").exists()
    return PPOConfig(**read_run_config("baseline", name).ppo if shipped else {})


def _native(name: str, seed: int, threads: int = 1) -> NativeConfig:
    hidden = baseline(name).hidden
    return NativeConfig(steps=ENDLESS, seed=seed, hidden=hidden, leg=ROLLOUTS, threads=threads)


def thread_gain(name: str, options: dict[str, Any], seed: int, repeats: int) -> dict[str, float]:
    """The native learner on two threads against one, by the wall clock."""
    from jinx_benchmarks.speed.learners import native_legs
    from jinx_training.native.learner import single_threaded_libraries

    game, gains = make_game(name, **options), []
    with single_threaded_libraries():
        runs = [native_legs(game, _native(name, seed, threads)) for threads in (1, 2)]
        done = [next(legs)[0] for legs in runs]
        for _ in range(3 * repeats):  # the wall clock is the noisier
            rates = []
            for number, legs in enumerate(runs):
                before, start = done[number], time.perf_counter()
                done[number] = next(legs)[0]
                rates.append((done[number] - before) / (time.perf_counter() - start))
            gains.append(rates[1] / rates[0])
    return spread(gains)


def side_by_side(name: str, options: dict[str, Any], seed: int, repeats: int) -> dict[str, Any]:
    """Self-play by CPU time. The learners take turns, so that a busy machine slows both alike."""
    from jinx_benchmarks.speed.learners import native_legs, sb3_legs
    from jinx_training.sb3.ppo import torch_settings

    game = make_game(name, **options)
    alone: dict[str, Any] = {"sparring": (), "sparring_share": 0, "past_share": 0}
    config = replace(baseline(name), steps=ENDLESS, seed=seed, leg=1, **alone)
    native = _native(name, seed)
    rates: dict[str, list[float]] = {"sb3": [], "native": [], "products": []}
    with torch_settings(1):
        runs = {"sb3": sb3_legs(game, config), "native": native_legs(game, native)}
        done = {learner: next(legs)[0] for learner, legs in runs.items()}
        for _ in range(repeats):
            for learner, legs in runs.items():
                before, start = done[learner], time.process_time()
                done[learner] = next(legs)[0]
                rates[learner].append((done[learner] - before) / (time.process_time() - start))
            rates["products"].append(product_rate([game.layout.size, *config.hidden, game.actions]))
    rates["ratio"] = [
        ours / theirs for ours, theirs in zip(rates["native"], rates["sb3"], strict=True)
    ]
    return {"hidden": list(config.hidden), **{key: spread(each) for key, each in rates.items()}}


def measure_game(**settings: Any) -> dict[str, Any]:
    return {**share(**settings), "self_play": side_by_side(**settings)}


def measure_training(
    names: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    *,
    seed: int = 0,
    repeats: int = 5,
) -> dict[str, Any]:
    """Times both learners' self-play, and MaskablePPO's defaults against `random`, on one core."""
    options = dict(options or {})
    names = checked_games(names, options)
    repeats = check_whole("repeats", repeats, 1, MAX_REPEATS)
    import_module("jinx_training.sb3.ppo")  # a missing extra is named here, not lost in a child
    settings = {"options": options, "seed": check_seed(seed), "repeats": repeats}
    rows = [isolated(measure_game, name=name, **settings) for name in names]
    for row in rows:
        row["thread_gain"] = isolated(thread_gain, False, name=row["game"], **settings)
    return result("training", settings, rows=rows)
