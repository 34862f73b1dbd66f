"""Self-play: each game is against the learner's latest self, a past one, or a sparring partner."""

from functools import partial
from typing import Any

import numpy as np

from jinx_agents.neural import forward
from jinx_agents.weights import Layer
from jinx_envs import Game
from jinx_envs.engine.runtime.policy import BatchedPolicy
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.config import PPOConfig
from jinx_training.opponents import load_opponent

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
