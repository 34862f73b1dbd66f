"""Self-play: each game is against the learner's latest self, a past one, or a sparring partner."""

from functools import partial
from typing import Any

import numpy as np

from jinx_agents.neural import forward
from jinx_agents.weights import Layer
from jinx_envs import Game
from jinx_envs.adapters.single_seat import Solo
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.policy import Actor, BatchedPolicy
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.config import PPOConfig
from jinx_training.opponents import load_opponent
from jinx_training.vec_env import JinxVecEnv

Network = tuple[Layer, ...]


class League:
    def __init__(self, game: Game[Any], config: PPOConfig) -> None:
        self.latest: Network = ()
        self.past: list[Network] = []
        self._config = config
        self.sparring = [load_opponent(game, name) for name in config.sparring]

    def remember(self, network: Network) -> None:
        self.past[:] = [*self.past, network][-self._config.pool :]

    def draw(self, seeds: Indices) -> Indices:
        """Each game's rival, numbered for `rival`. It follows from the game's seed."""
        config, past, sparring = self._config, len(self.past), len(self.sparring)
        shares = [config.sparring_share / sparring for _ in range(sparring)]
        shares += [config.past_share / past for _ in range(past)]
        return np.searchsorted(np.cumsum(shares), (seeds >> 11) / 2.0**52, side="right")

    def rival(self, number: int) -> BatchedPolicy:
        if number < len(self.sparring):
            return self.sparring[number]
        return partial(forward, [*self.past, self.latest][number - len(self.sparring)])


class _LeagueSolo(Solo):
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

    solo_type: type[Solo] = _LeagueSolo
