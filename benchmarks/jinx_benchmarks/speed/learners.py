"""The two learners behind one face, to be timed side by side. Importing this imports torch."""

from collections.abc import Iterator
from typing import Any

from jinx_agents.weights import Layer
from jinx_envs import Game
from jinx_training.config import SELF, PPOConfig
from jinx_training.native.config import NativeConfig
from jinx_training.native.learner import Learner
from jinx_training.native.plan import make_plan
from jinx_training.progress import progress_bar
from jinx_training.sb3 import ppo

Legs = Iterator[tuple[int, tuple[Layer, ...]]]
"""After each leg of self-play, the decisions learnt from so far, and the policy."""


def sb3_legs(game: Game[Any], config: PPOConfig) -> Legs:
    env, league = ppo.make_env(game, config, SELF)
    model, tracker = ppo.make_model(env, config), ppo.Tracker(config, league)
    tracker.bar = progress_bar("", config.total_steps, shown=False)

    def legs() -> Legs:
        while model.num_timesteps < config.total_steps:
            ppo.run_leg(model, config, league, tracker)
            yield model.num_timesteps, ppo.policy_layers(model)

    return legs()


def native_legs(game: Game[Any], config: NativeConfig) -> Legs:
    learner = Learner(make_plan(game, config))

    def legs() -> Legs:
        while learner.steps < config.steps:
            for _ in learner.leg():
                pass
            yield learner.steps, learner.weights().layers

    return legs()
