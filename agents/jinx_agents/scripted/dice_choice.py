"""The house variant's scripted agent: take the better square, and reroll a poor pair."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from jinx_agents.base import WeighingPolicy
from jinx_envs.engine import Floats, Mask, count_bits, rule
from jinx_envs.engine.jit.program import Program, announcing
from jinx_envs.games.dice import DiceChoice
from jinx_envs.games.dice.board import LINE, bumped, land, square_at, swapped, winning_squares
from jinx_envs.games.dice.state import PLACE, REROLL, SWAP

# Worths, where a round won is 1.
WINNING_SQUARE, PIECE, UNUSED_REROLL = 0.08, 0.03, 0.12


@rule
def _promise(mine: int, size: int) -> float:
    return WINNING_SQUARE * count_bits(winning_squares(mine, size)) + PIECE * count_bits(mine)


@rule
def _worth(boards: Any, square: int, size: int, pieces: int) -> float:
    """How much landing on `square` improves the mover's lead over its average rival."""
    mine, outcome = land(boards[0], square, pieces)
    if outcome == LINE:
        return 1.0
    worth = _promise(mine, size) - _promise(boards[0], size)
    for rival in range(1, len(boards)):
        left = bumped(boards[rival], square)
        if left != boards[rival]:
            worth += (_promise(boards[rival], size) - _promise(left, size)) / (len(boards) - 1)
    return min(worth, 0.99)


@rule
def _fresh_roll(boards: Any, size: int, pieces: int) -> float:
    """The mean worth of a new roll, taking the better of its two squares."""
    total = 0.0
    for row in range(size):
        total += _worth(boards, square_at(row, row), size, pieces)
        for column in range(row):
            one, other = square_at(row, column), square_at(column, row)
            total += 2 * max(_worth(boards, one, size, pieces), _worth(boards, other, size, pieces))
    return total / (size * size)


@rule
def _choose(boards: Any, rolled: Any, mask: Mask, size: int, pieces: int, out: Floats) -> None:
    for i in range(len(boards)):
        place = _worth(boards[i], rolled[i], size, pieces)
        swap = _worth(boards[i], swapped(rolled[i]), size, pieces)
        best = max(place, swap)
        if mask[i, REROLL] and best + UNUSED_REROLL < _fresh_roll(boards[i], size, pieces):
            out[i, REROLL] = 1
        else:
            out[i, PLACE], out[i, SWAP] = place == best, swap == best


@cache
def _chooser() -> Callable[..., None]:
    i64 = types.int64
    signature = (i64[:, ::1], i64[::1], types.int8[:, ::1], i64, i64, types.float32[:, ::1])
    with announcing("the scripted agent of dice_choice"):
        return Program("dice_agent", {"choose": _choose}).compile({"choose": signature})["choose"]


class Scripted(WeighingPolicy[DiceChoice]):
    def __init__(self, game: DiceChoice) -> None:
        super().__init__(game)
        side = range(game.options.size)
        self._bits = np.array([1 << square_at(row, column) for row in side for column in side])

    def weigh(self, observation: Floats, mask: Mask) -> NDArray[Any]:
        o, seen = self.game.options, self.game.layout.split(observation)
        boards = (seen["board"].reshape(len(mask), o.players, o.size**2) > 0) @ self._bits
        rolled = square_at(*seen["dice"].argmax(axis=2).T)
        weights = np.zeros(mask.shape, np.float32)
        _chooser()(boards, rolled, mask, o.size, o.pieces, weights)
        return weights


make = Scripted
