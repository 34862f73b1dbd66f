"""The house variant hides nothing but future dice, so its oracle plays as `solver` does."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_agents.solver import dice_choice
from jinx_envs.engine import Floats
from jinx_envs.engine.policy import Decisions
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.games.dice import DiceChoice


class DiceOracle:
    def __init__(self, game: DiceChoice) -> None:
        self._solver = dice_choice.make(game)

    def initial_state(self, seeds: Indices) -> NDArray[Any]:
        return np.zeros((len(seeds), 0))

    def step(
        self, state: NDArray[Any], decisions: Decisions, truth: Floats
    ) -> tuple[Floats, NDArray[Any]]:
        return self._solver(decisions.observation, decisions.action_mask), state


make = DiceOracle
