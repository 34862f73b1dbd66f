"""Self-play: each game is against the learner's latest self, a past one, or a sparring partner."""

from functools import partial
from typing import Any

import numpy as np

from jinx_agents.neural import forward
from jinx_agents.weights import Layer
from jinx_envs import Game
from jinx_envs.adapters.single_seat import Solo
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.policy import Policy, choose_many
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
        self._sparring = [load_opponent(game, name) for name in config.sparring]

    def remember(self, network: Network) -> None:
        self.past[:] = [*self.past, network][-self._config.pool :]

    def draw(self, seeds: Indices) -> Indices:
        """Each game's rival, numbered for `rival`. It follows from the game's seed."""
        config, past, sparring = self._config, len(self.past), len(self._sparring)
        shares = [config.sparring_share / sparring for _ in range(sparring)]
        shares += [config.past_share / past for _ in range(past)]
        return np.searchsorted(np.cumsum(shares), (seeds >> 11) / 2.0**52, side="right")

    def rival(self, number: int) -> Policy:
        if number < len(self._sparring):
            return self._sparring[number]
        return partial(forward, [*self.past, self.latest][number - len(self._sparring)])


class _LeagueSolo(Solo):
    def __init__(self, *table: Any, league: League, **options: Any) -> None:
        super().__init__(*table, **options)
        self._league = league

    def choose(self, games: Indices, observations: Floats, masks: Mask) -> Indices:
        rivals = self._league.draw(self.batch.seeds()[games])
        actions = np.empty(len(games), np.int64)
        for number in np.unique(rivals):
            rows = np.flatnonzero(rivals == number)
            policy = self._league.rival(number)
            actions[rows] = choose_many(
                policy, self.batch, games[rows], observations[rows], masks[rows]
            )
        return actions


class LeagueVecEnv(JinxVecEnv):
    """A `JinxVecEnv` that takes a `league` in place of `opponents`."""

    solo_type: type[Solo] = _LeagueSolo
