"""Whole games of one agent against itself, as lists of actions."""

from typing import Any

import numpy as np

from jinx_envs.engine.game import Game
from jinx_envs.engine.runtime.batch import Batch
from jinx_envs.engine.runtime.policy import Actor
from jinx_envs.engine.runtime.sampling import Indices


def played_out(game: Game[Any], agent: Any, seeds: Indices) -> list[Indices]:
    """The actions of a game for each seed, with the agent in every seat."""
    batch, games, played = Batch(game, len(seeds)), np.arange(len(seeds)), []
    step, actor = batch.reset(seeds=seeds), Actor(batch, agent)
    seen = step.seat, step.observation, step.action_mask
    while len(games):
        played.append(np.zeros(len(seeds), np.int64))
        played[-1][games] = actions = actor.choose(games, *seen)
        step = batch.step_games(games, actions)
        going: Any = ~step.ended if step.ended.any() else slice(None)
        games, seen = (
            games[going],
            (step.seat[going], step.observation[going], step.action_mask[going]),
        )
    return [actions[actions > 0] for actions in np.transpose(played)]
