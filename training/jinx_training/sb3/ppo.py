"""MaskablePPO on any game: one seat or team learns, against a fixed agent or against itself."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import KVWriter, Logger
from stable_baselines3.common.utils import ConstantSchedule, LinearSchedule
from stable_baselines3.common.vec_env import VecEnv
from threadpoolctl import threadpool_limits
from torch.distributions import Distribution
from tqdm import tqdm

from jinx_agents.weights import Layer, Weights
from jinx_envs import Game, make_game
from jinx_envs.engine.files import PathLike
from jinx_training.config import SELF, PPOConfig
from jinx_training.event_log import EventLog, run_log
from jinx_training.imitation import imitate
from jinx_training.league import League
from jinx_training.opponents import load_opponent, name_of
from jinx_training.progress import progress_bar
from jinx_training.runs import Point, Run, claim_folder, current_commit
from jinx_training.sb3.checkpoints import ModelCheckpoint
from jinx_training.sb3.footprint import check_footprint
from jinx_training.sb3.self_play import LeagueVecEnv
from jinx_training.sb3.vec_env import JinxVecEnv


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
    """Train an agent against `opponents`: any agent, or "self" for self-play.

    With a `folder`, save its weights, curve and TensorBoard logs there. If the folder holds the
    checkpoint of an unfinished run with the same settings, go on from it.
    """
    game = make_game(game, **options)
    config = config or PPOConfig()
    check_footprint(game, config)
    env, league = make_env(game, config, opponents)
    settings = {"algorithm": "MaskablePPO", "opponents": name_of(opponents), **config.as_dict()}
    with closing(env), nullcontext() if folder is None else claim_folder(folder, overwrite):
        return _train(env, league, config, settings, folder, overwrite, progress)


def _train(
    env: JinxVecEnv,
    league: League,
    config: PPOConfig,
    settings: dict[str, Any],
    folder: PathLike | None,
    overwrite: bool,
    progress: bool,
) -> Run:
    game = env.game
    trained_on = (game.name, game.version, game.options.as_dict())
    checkpoint = ModelCheckpoint(folder, [*trained_on, settings])
    resumed = checkpoint.read(overwrite)
    commit = current_commit()
    with torch_settings(config.threads), _logging(folder, bool(resumed)) as logger:
        model = make_model(env, config)
        model.set_logger(logger)
        started = time.perf_counter()
        tracker = Tracker(config, league)
        if resumed:
            tracker.curve, seconds = checkpoint.restore(model, league.past)
            started -= seconds
        elif config.imitation_steps:
            pupil = torch.nn.Sequential(
                model.policy.mlp_extractor.policy_net, model.policy.action_net
            )
            imitate(
                [(game, pupil)], pupil.parameters(), config.imitation_steps, config.seed, progress
            )
        what = f"training {game.name}"
        tracker.bar = progress_bar(what, config.total_steps, progress, done=model.num_timesteps)
        with tracker.bar:
            while model.num_timesteps < config.total_steps:
                run_leg(model, config, league, tracker)
                checkpoint.write(model, league.past, tracker.curve, time.perf_counter() - started)
        logger.dump(model.num_timesteps)  # the last update's losses
        seconds = time.perf_counter() - started
    weights = Weights(policy_layers(model), *trained_on, settings, config.seed, commit)
    run = Run(weights, tracker.curve, seconds, config.total_steps)
    if folder is not None:
        run.save(folder)
        checkpoint.remove()
    return run


def make_env(game: Game[Any], config: PPOConfig, opponents: Any) -> tuple[JinxVecEnv, League]:
    self_play = isinstance(opponents, str) and opponents == SELF
    if config.sparring and not self_play:
        raise ValueError(f"sparring is for self-play; set the opponents to {SELF}")
    league, table = League(game, config), (game, config.games, config.seed)
    if self_play:
        return LeagueVecEnv(*table, league=league, whole_team=config.whole_team), league
    policy = load_opponent(game, opponents)
    return JinxVecEnv(*table, opponents=policy, whole_team=config.whole_team), league


def run_leg(model: MaskablePPO, config: PPOConfig, league: League, tracker: "Tracker") -> None:
    """Train up to the next checkpoint.

    Each leg deals fresh games and reseeds everything. A checkpoint then needs no game in progress
    and no generator, and a resumed run is the same as an unbroken one.
    """
    league.latest, done = policy_layers(model), model.num_timesteps
    if done:
        model.set_random_seed(_small_seed(config.seed, done))
    model.set_env(model.get_env(), force_reset=True)  # type: ignore[arg-type]
    steps = min(config.leg * config.rollout, config.total_steps - done)
    model.learn(steps, callback=tracker, reset_num_timesteps=False)
    league.remember(policy_layers(model))


def _small_seed(*entropy: int) -> int:
    # SB3 takes 32 bits. Hashing keeps seeds apart that differ only in their high bits.
    return int(np.random.SeedSequence(entropy).generate_state(1)[0])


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
        seed=_small_seed(config.seed),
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
    """Runs the schedules, keeps the league and the curve up to date, and moves the bar."""

    bar: "tqdm[Any]"
    model: MaskablePPO

    def __init__(self, config: PPOConfig, league: League) -> None:
        super().__init__()
        self.curve: list[Point] = []
        self._config, self._league = config, league
        self._running = np.zeros(config.games)
        self._finished: list[float] = []

    def _on_training_start(self) -> None:
        self._running[:] = 0

    def _on_rollout_start(self) -> None:
        self._league.latest = policy_layers(self.model)

    def _on_step(self) -> bool:
        ended = self.locals["dones"]
        self._running += self.locals["rewards"]
        self._finished += self._running[ended].tolist()
        self._running[ended] = 0
        return True

    def _on_rollout_end(self) -> None:
        # Over the whole run: SB3's own progress would start again with each leg.
        config = self._config
        done = self.num_timesteps / config.total_steps
        self.model.lr_schedule = ConstantSchedule(config.learning_rate * (1 - done))
        self.model.ent_coef = config.entropy * config.entropy_decay**done
        if self._finished:
            mean = float(np.mean(self._finished))
            self.curve.append(Point(self.num_timesteps, len(self._finished), mean))
            self.logger.record("rollout/mean_return", mean)
            self.bar.set_postfix_str(f"return {mean:+.3f}", refresh=False)
            self._finished.clear()
        self.bar.update(self.num_timesteps - self.bar.n)


@contextmanager
def torch_settings(threads: int) -> Iterator[None]:
    """Sums round differently on another number of threads, so a run fixes its own."""
    before, validating = torch.get_num_threads(), Distribution._validate_args
    torch.set_num_threads(threads)
    Distribution.set_default_validate_args(False)  # it rechecks every logit at every step
    try:
        with threadpool_limits(1, "blas"):  # NumPy's, which plays the opponents
            yield
    finally:
        torch.set_num_threads(before)
        Distribution.set_default_validate_args(validating)


class _Scalars(KVWriter):
    def __init__(self, log: EventLog) -> None:
        self._log = log

    def write(
        self, key_values: dict[str, Any], key_excluded: dict[str, tuple[str, ...]], step: int = 0
    ) -> None:
        wanted = (key for key in key_values if "tensorboard" not in key_excluded[key])
        self._log.record({key: float(key_values[key]) for key in wanted}, step)

    def close(self) -> None:
        """Nothing is held open."""


@contextmanager
def _logging(folder: PathLike | None, resumed: bool) -> Iterator[Logger]:
    with (
        run_log(folder, resumed) as log,
        closing(Logger(None, [_Scalars(log)] if log else [])) as logger,
    ):
        yield logger
