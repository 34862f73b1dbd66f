"""The share of a training run that goes to the `VecEnv`, opponents included."""

import time
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from jinx_benchmarks.speed.isolation import isolated
from jinx_benchmarks.speed.results import MAX_REPEATS, checked_games, result, spread
from jinx_envs.engine.options import check_seed, check_whole
from jinx_training.config import PPOConfig

ROLLOUTS = 4  # in each timed stretch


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


def measure_training(
    names: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    *,
    seed: int = 0,
    repeats: int = 5,
) -> dict[str, Any]:
    """Times MaskablePPO with `jinx train`'s defaults, against `random`, on one core."""
    options = dict(options or {})
    names = checked_games(names, options)
    repeats = check_whole("repeats", repeats, 1, MAX_REPEATS)
    import_module("jinx_training.sb3.ppo")  # a missing extra is named here, not lost in a child
    settings = {"options": options, "seed": check_seed(seed), "repeats": repeats}
    return result("training", settings, rows=[isolated(share, name=n, **settings) for n in names])
