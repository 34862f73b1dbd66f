"""The number game's oracle is told the secret. An exact guess cannot be stolen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine import Floats
from jinx_envs.engine.policy import Decisions
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.games.guess import Guess
from jinx_envs.games.guess.state import MOVE


class GuessOracle:
    def __init__(self, game: Guess) -> None:
        self.game = game

    def initial_state(self, seeds: Indices) -> NDArray[Any]:
        return np.zeros((len(seeds), 0))

    def step(
        self, state: NDArray[Any], decisions: Decisions, truth: Floats
    ) -> tuple[Floats, NDArray[Any]]:
        game, numbers = self.game, self.game.options.numbers
        secret = np.rint(game.state_layout.split(truth)["secret"][:, 0] * (numbers - 1))
        moving = game.layout.split(decisions.observation)["stage"][:, MOVE] > 0
        action = 1 + np.where(moving, numbers, secret)  # after the numbers comes "no move"
        return (np.arange(game.actions) == action[:, None]).astype(np.float32), state


make = GuessOracle
