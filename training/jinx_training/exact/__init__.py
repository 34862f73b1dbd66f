"""Exact best replies and solvers: a module for each game, found by its name. None needs torch."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from jinx_agents.solver.solutions import Tables
from jinx_envs import Game
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.policy import Policy
from jinx_envs.engine.runtime.sampling import Sampler

Values = NDArray[np.float64]


class Method(Protocol):
    """What a game's module offers.

    Values are chances to win, unless the module also has an `in_reward(game)` that is true.
    """

    def covers(self, game: Any) -> bool:
        """Whether `exploit` can handle these options."""

    def exploit(self, game: Any, policy: Policy) -> tuple[Values, Values]:
        """Each seat's value when all play `policy`, and when that seat alone replies best.

        If it also has a parameter `progress`, that says whether to show a bar.
        """

    def solve(self, game: Any, progress: bool = False) -> Tables:
        """Tables for `jinx_agents.solver.<game>.from_tables`. Raises ValueError if it cannot."""


def method_for(game: Game[Any]) -> Method | None:
    name = f"{__name__}.{game.name}"
    found: Any = import_module(name) if game.name.isidentifier() and find_spec(name) else None
    return found


def probabilities(policy: Policy, observations: Floats, masks: Mask) -> Values:
    """What play would sample from: the policy's rows, checked, masked and summing to 1."""
    given = policy(observations.copy(), masks.copy())
    # Drawing from them refuses exactly what play would refuse.
    Sampler([0]).weighted(given, masks, np.zeros(len(masks), np.int64))
    weights = np.asarray(given, np.float64) * masks
    return weights / weights.sum(axis=1, keepdims=True)
