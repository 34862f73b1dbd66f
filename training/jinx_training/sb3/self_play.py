"""A `VecEnv` whose opponents come from a league."""

from typing import Any

import numpy as np

from jinx_envs.adapters.single_seat import SingleSeatBatch
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.policy import Actor
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.league import League
from jinx_training.sb3.vec_env import JinxVecEnv


class _LeagueBatch(SingleSeatBatch):
    def __init__(self, *table: Any, league: League, **options: Any) -> None:
        super().__init__(*table, **options)
        self._league = league
        self._partners = [Actor(self.batch, partner) for partner in league.sparring]

    def choose(self, games: Indices, seats: Indices, observations: Floats, masks: Mask) -> Indices:
        rivals = self._league.draw(self.batch.seeds()[games])
        actions = np.empty(len(games), np.int64)
        for number in np.unique(rivals):
            rows = np.flatnonzero(rivals == number)
            seen = seats[rows], observations[rows], masks[rows]
            actions[rows] = self._actor(number).choose(games[rows], *seen)
        return actions

    def _actor(self, number: int) -> Actor:
        """A partner's lasts, since it may keep state. The networks change as the learner does."""
        if number < len(self._partners):
            return self._partners[number]
        return Actor(self.batch, self._league.rival(number))


class LeagueVecEnv(JinxVecEnv):
    """A `JinxVecEnv` that takes a `league` in place of `opponents`."""

    solo_type: type[SingleSeatBatch] = _LeagueBatch
