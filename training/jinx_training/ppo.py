"""MaskablePPO on any game: one seat learns, and a fixed agent plays the others."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import KVWriter, Logger, TensorBoardOutputFormat
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnv
from tqdm import tqdm

from jinx_agents.weights import Layer, Weights
from jinx_envs import Game, make_game
from jinx_envs.engine.files import PathLike
from jinx_training.config import PPOConfig
from jinx_training.runs import LOGS, Point, Run, check_folder, current_commit
from jinx_training.vec_env import JinxVecEnv


def train(
    game: str | Game[Any],
    config: PPOConfig | None = None,
    *,
    opponents: Any = "random",
    folder: PathLike | None = None,
    overwrite: bool = False,
    progress: bool = True,
    **options: Any,
) -> Run:
    """Train an agent. With a `folder`, save its weights, curve and TensorBoard logs there."""
    game = make_game(game, **options)
    config = config or PPOConfig()
    if folder is not None:
        check_folder(folder, overwrite)
    commit = current_commit()
    env = JinxVecEnv(game, games=config.games, seed=config.seed, opponents=opponents)
    with closing(env), _threads(config.threads), _logging(folder) as logger:
        model = make_model(env, config)
        model.set_logger(logger)
        started = time.perf_counter()
        with tqdm(
            total=config.total_steps,
            desc=f"training {game.name}",
            unit="step",
            unit_scale=True,
            mininterval=0.2 if os.isatty(2) else 10,
            disable=not progress,
        ) as bar:
            tracker = Tracker(config.games, bar)
            model.learn(config.total_steps, callback=tracker)
        logger.dump(model.num_timesteps)  # the last update's losses
        seconds = time.perf_counter() - started
    named = isinstance(opponents, str | os.PathLike)
    against = str(opponents) if named else getattr(opponents, "__name__", type(opponents).__name__)
    settings = {"algorithm": "MaskablePPO", "opponents": against, **config.as_dict()}
    trained_on = (game.name, game.version, game.options.as_dict())
    weights = Weights(policy_layers(model), *trained_on, settings, config.seed, commit)
    run = Run(weights, tracker.curve, seconds)
    if folder is not None:
        run.save(folder)
    return run


def make_model(env: VecEnv, config: PPOConfig) -> MaskablePPO:
    return MaskablePPO(
        "MlpPolicy",
        env,
        learning_rate=LinearSchedule(config.learning_rate, 0, 1),
        n_steps=config.horizon,
        batch_size=config.rollout // config.minibatches,
        n_epochs=config.epochs,
        gamma=config.gamma,
        gae_lambda=config.gae_lambda,
        clip_range=config.clip,
        ent_coef=config.entropy,
        policy_kwargs={"net_arch": list(config.hidden), "activation_fn": torch.nn.Tanh},
        # SB3 takes 32 bits. Hashing keeps seeds apart that differ only in their high bits.
        seed=int(np.random.SeedSequence(config.seed).generate_state(1)[0]),
        device="cpu",
    )


def policy_layers(model: MaskablePPO) -> tuple[Layer, ...]:
    """A copy of the layers that choose actions. The critic is not needed to play."""
    modules = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    return tuple(
        (module.weight.numpy(force=True).copy(), module.bias.numpy(force=True).copy())
        for module in modules
        if isinstance(module, torch.nn.Linear)
    )


class Tracker(BaseCallback):
    """Keeps the learning curve and moves the progress bar."""

    def __init__(self, games: int, bar: "tqdm[Any]") -> None:
        super().__init__()
        self.curve: list[Point] = []
        self._bar = bar
        self._running = np.zeros(games)
        self._finished: list[float] = []

    def _on_step(self) -> bool:
        ended = self.locals["dones"]
        self._running += self.locals["rewards"]
        self._finished += self._running[ended].tolist()
        self._running[ended] = 0
        return True

    def _on_rollout_end(self) -> None:
        if self._finished:
            mean = float(np.mean(self._finished))
            self.curve.append(Point(self.num_timesteps, len(self._finished), mean))
            self.logger.record("rollout/mean_return", mean)
            self._bar.set_postfix_str(f"return {mean:+.3f}", refresh=False)
            self._finished.clear()
        self._bar.update(self.num_timesteps - self._bar.n)


@contextmanager
def _threads(count: int) -> Iterator[None]:
    """Sums round differently on another number of threads, so a run fixes its own."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def _logging(folder: PathLike | None) -> Iterator[Logger]:
    """Logs for one run. An earlier run's logs go only once this one has finished."""
    formats: list[KVWriter] = []
    earlier: list[Path] = []
    if folder is not None:
        earlier = list(Path(folder, LOGS).glob("events.out.tfevents.*"))
        formats.append(TensorBoardOutputFormat(str(Path(folder, LOGS))))
    with closing(Logger(None, formats)) as logger:
        yield logger
    for path in earlier:
        path.unlink(missing_ok=True)
