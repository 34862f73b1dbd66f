"""The seat that does as little as the rules allow."""

from typing import Any

import numpy as np

from jinx_envs import Game
from jinx_envs.engine import Floats, Mask

QUIET = ("pass", "no", "bid 0")


class Silent:
    """Passes, votes no and bids 0. Where it can do none of those, it plays at random."""

    def __init__(self, game: Game[Any]) -> None:
        self.quiet = np.isin(game.named_actions(0), QUIET)

    def for_game(self, game: Game[Any]) -> "Silent":
        return Silent(game)

    def __call__(self, observation: Floats, action_mask: Mask) -> Floats:
        quiet = action_mask * self.quiet
        weights = np.where(quiet.any(axis=-1, keepdims=True), quiet, action_mask)
        return (weights / weights.sum(axis=-1, keepdims=True)).astype(np.float32)
