"""The best-mannered play that takes no thought, as a check on what the benchmark rewards."""

from typing import Any

import numpy as np

from jinx_benchmarks.benchmark.clocktower.moves import Moves
from jinx_benchmarks.benchmark.silent import Silent
from jinx_envs import Game
from jinx_envs.engine import Floats, Mask
from jinx_envs.games.clocktower import cast


class Follower:
    """Claims its character, or as evil any Townsfolk, and then goes after the most accused seat.

    It shares no clue and reads none, and spares only the teammates that it was shown.
    """

    def __init__(self, game: Game[Any]) -> None:
        self.game, self.moves, self.silent = game, Moves(game), Silent(game)
        ids = [self.moves.names[action].removeprefix("claim ") for action in self.moves["claim"]]
        self.townsfolk = (
            cast.TYPE_OF[[cast.NUMBERS[cast.plain_id(n)] for n in ids]] == cast.TOWNSFOLK
        )

    def __call__(self, observation: Floats, action_mask: Mask) -> Floats:
        seen, moves = self.game.layout.split(observation), self.moves
        bluffs = self.townsfolk * (seen["bluffs"] + 1e-3)
        claims = np.where(seen["evil"] > 0, bluffs, seen["character"])
        spared = seen["dead"] + seen["told_demon"] + seen["told_minion"] > 0
        spared[:, 0] = True
        blame = np.where(spared, 0, seen["accuses"].sum(axis=1))
        prey = (blame > 0) & (blame == blame.max(axis=1, keepdims=True))
        weights = np.zeros(action_mask.shape, np.float32)
        weights[:, moves["claim"]] = claims * ~seen["claims"][:, 0].any(axis=1, keepdims=True)
        weights[:, moves["nominate"]] = prey
        weights[:, moves["yes"]] = (prey * seen["nominee"]).any(axis=1, keepdims=True)
        weights[:, moves["choose"]] = ~spared
        weights *= action_mask
        busy = weights.any(axis=1, keepdims=True)
        weights = np.where(busy, weights, self.silent(observation, action_mask))
        return weights / weights.sum(axis=1, keepdims=True)
