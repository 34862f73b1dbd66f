"""Reaches a scripted agent's self-play experiment by its game's name, importing no game."""

from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jinx_envs import Game
from jinx_envs.engine.runtime.sampling import Indices


class Sale(NamedTuple):
    """One auction. With no buyer the price is 0 and the team is None."""

    lot: str
    price: int
    team: str | None


class Trial(NamedTuple):
    good_won: NDArray[np.float64]
    """For each game 1 or 0, or a half if it was truncated."""
    sales: list[Sale]


def self_play(game: Game[Any], seeds: Indices) -> Trial:
    return import_module(f"jinx_agents.scripted.{game.name}.experiment").self_play(game, seeds)
