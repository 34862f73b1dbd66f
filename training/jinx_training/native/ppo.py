"""A whole run of the native learner: its folder, checkpoints, logs and progress bar."""

import os
import time
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from jinx_envs import Game, make_game
from jinx_envs.engine.files import PathLike
from jinx_training.checkpoints import Checkpoint
from jinx_training.config import SELF
from jinx_training.event_log import EventLog, run_log
from jinx_training.native.config import NativeConfig
from jinx_training.native.learner import Learner, single_threaded_libraries
from jinx_training.native.plan import make_plans
from jinx_training.opponents import name_of
from jinx_training.progress import progress_bar
from jinx_training.runs import Point, Run, claim_folder, current_commit


def train(
    game: str | Game[Any],
    config: NativeConfig | None = None,
    *,
    opponents: Any = SELF,
    folder: PathLike | None = None,
    overwrite: bool = False,
    progress: bool = True,
    **options: Any,
) -> Run:
    """Train an agent by self-play, or as a reply to the agent `opponents`.

    With a `folder`, save its weights, curve and TensorBoard logs there. If the folder holds the
    checkpoint of an unfinished run with the same settings, go on from it.
    """
    game = make_game(game, **options)
    plans = make_plans(game, config or NativeConfig(), opponents)
    config, commit = plans[0].config, current_commit()
    agents = opponents, config.anchor or SELF, *config.sparring
    # It forks before the folder is claimed, so that no worker keeps the lock after a kill.
    learner = Learner(*plans, fork=all(map(_bears_a_fork, agents)))
    settings = {"algorithm": "native PPO", "opponents": name_of(opponents), **config.as_dict()}
    trained_on = (game.name, game.version, game.options.as_dict())
    checkpoint = Checkpoint(folder, [*trained_on, settings])
    with closing(learner), nullcontext() if folder is None else claim_folder(folder, overwrite):
        resumed = checkpoint.read(overwrite)
        with single_threaded_libraries(), run_log(folder, resumed) as log:
            curve, started = [], time.perf_counter()
            if resumed:
                learner.restore(checkpoint.about, checkpoint.tensors)
                curve = [Point(*point) for point in checkpoint.about["curve"]]
                started -= checkpoint.about["seconds"]
            elif config.imitation_steps:
                learner.imitate(progress)
            what = f"training {game.name}"
            with progress_bar(what, config.steps, progress, done=learner.steps) as bar:
                while learner.steps < config.steps:
                    _run_leg(learner, curve, started, log, bar)
                    about, tensors = learner.state()
                    seconds = time.perf_counter() - started
                    checkpoint.save(about | {"seconds": seconds, "curve": curve}, tensors)
        weights = replace(learner.weights(), config=settings, seed=config.seed, commit=commit)
        run = Run(weights, curve, time.perf_counter() - started, learner.steps)
        if folder is not None:
            run.save(folder)
            checkpoint.remove()
    return run


def _bears_a_fork(agent: Any) -> bool:
    """Jinx's own agents do. A user's may hold threads, a GPU or a connection."""
    if isinstance(agent, str | os.PathLike):
        return ":" not in str(agent) or Path(agent).exists()
    return str(getattr(agent, "__module__", "")).startswith(("jinx_agents.", "jinx_envs."))


def _run_leg(
    learner: Learner, curve: list[Point], started: float, log: EventLog | None, bar: Any
) -> None:
    for report in learner.leg():
        scalars = {f"train/{name}": value for name, value in report.measures.items()}
        scalars["time/fps"] = learner.steps / (time.perf_counter() - started)
        if report.mean_return is not None:
            curve.append(Point(learner.steps, report.games, report.mean_return))
            scalars["rollout/mean_return"] = report.mean_return
            bar.set_postfix_str(f"return {report.mean_return:+.3f}", refresh=False)
        if log:
            log.record(scalars, learner.steps)
        bar.update(min(learner.steps, bar.total) - bar.n)
