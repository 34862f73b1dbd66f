"""Who takes each seat of a new game: the learner, another agent, or a past snapshot."""

import numpy as np

from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.native.plan import Plan

LEARNER = -1
"""The plan's other agents are numbered from 0, and the snapshots after them."""


def draw_seats(plan: Plan, snapshots: int, teams: Indices, rng: np.random.Generator) -> Indices:
    """A holder for each seat, given the team that it was dealt: (games, players).

    Every seat is drawn by itself, but one seat of each game is the learner's for sure.
    """
    config, others = plan.config, len(plan.others)
    shares = [(config.sparring_share if plan.self_play else 1) / others for _ in range(others)]
    shares += [config.past_share / snapshots for _ in range(snapshots)]
    holders = np.searchsorted(np.cumsum(shares), rng.random(teams.shape), side="right")
    holders[holders == len(shares)] = LEARNER
    luck = rng.random(teams.shape)
    if config.team is not None:
        outside = teams != plan.game.teams.index(config.team)
        holders[outside], luck[outside] = rng.integers(others, size=outside.sum()), -1
    sure = np.arange(len(teams)), luck.argmax(axis=1)
    holders[sure] = LEARNER
    if config.whole_team and plan.game.teams:
        holders[teams == teams[sure][:, None]] = LEARNER
    return holders
