"""Expectimax for the house variant: the mover's choice, then the next player's whole turn.

It maximises the chance to win the round, and expects the reply that is worst for the mover.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from jinx_agents.base import WeighingPolicy
from jinx_agents.solver.dice_evaluation import MOVING, WAITING, WEIGHTS, strength
from jinx_envs.engine import Floats, Mask, has, rule
from jinx_envs.engine.jit.program import Program, announcing
from jinx_envs.games.dice import DiceChoice
from jinx_envs.games.dice.board import LINE, bumped, land, square_at, swapped
from jinx_envs.games.dice.state import PLACE, REROLL, SWAP

# Scratch tables, each by reroll held and square: the next player's strength after landing there,
# the same where the mover has taken one of their pieces, and the mover's chance at either level.
_REPLIES, _BUMPED_REPLIES, _LEAVES, _MOVES = range(4)


def read_boards(game: DiceChoice, observation: Floats) -> tuple[NDArray[np.int64], ...]:
    """Each row's bit sets and rerolls, the observer's first, and the white and the black dice."""
    o, seen = game.options, game.layout.split(observation)
    bits = 1 << square_at(*np.indices((o.size, o.size))).ravel()  # type: ignore[attr-defined]
    boards = (seen["board"].reshape(len(observation), o.players, o.size**2) > 0) @ bits
    return boards, (seen["rerolls"] > 0).astype(np.int64), seen["dice"].argmax(axis=2).T


@rule
def _mean_roll(worths: Any, size: int, floor: float) -> float:
    """The mean over rolls of the better square, or of `floor` where that is better still."""
    total = 0.0
    for row in range(size):
        total += max(worths[square_at(row, row)], floor)
        for column in range(row):
            total += 2 * max(worths[square_at(row, column)], worths[square_at(column, row)], floor)
    return total / (size * size)


@rule
def _list_replies(theirs: int, reroll: int, size: int, pieces: int, weights: Any, out: Any) -> None:
    for row in range(size):
        for square in range(square_at(row, 0), square_at(row, size)):
            after, outcome = land(theirs, square, pieces)
            for held in range(reroll + 1):
                power = strength(after, held, size, pieces, weights[WAITING])
                out[held, square] = np.inf if outcome == LINE else power


@rule
def _chance(
    boards: Any, rerolls: Any, at: int, held: int, size: int, pieces: int, weights: Any, work: Any
) -> float:
    """The mover's chance after landing on `at`, with a reroll `held` or not."""
    mine, outcome = land(boards[0], at, pieces)
    if outcome == LINE:
        return 1.0
    replies, leaves = work[_REPLIES], work[_LEAVES]
    if has(boards[1], at):
        replies = work[_BUMPED_REPLIES]
        _list_replies(bumped(boards[1], at), rerolls[1], size, pieces, weights, replies)
    others = 0.0
    for seat in range(2, len(boards)):
        others += strength(bumped(boards[seat], at), rerolls[seat], size, pieces, weights[WAITING])
    own = weights[MOVING if len(boards) == 2 else WAITING]
    whole = strength(mine, held, size, pieces, own)
    for row in range(size):
        for square in range(square_at(row, 0), square_at(row, size)):
            left = whole
            if has(mine, square):
                left = strength(bumped(mine, square), held, size, pieces, own)
            for kept in range(rerolls[1] + 1):  # negated, since the rival picks the least
                leaves[kept, square] = -left / (left + replies[kept, square] + others)
    fresh = _mean_roll(leaves[0], size, -1.0)
    return -(_mean_roll(leaves[1], size, fresh) if rerolls[1] else fresh)


@rule
def _search(
    boards: Any, rerolls: Any, rolls: Any, size: int, pieces: int, weights: Any, work: Any, out: Any
) -> None:
    moves = work[_MOVES, 0]
    for i in range(len(boards)):
        table, held, rolled = boards[i], rerolls[i], rolls[i]
        _list_replies(table[1], held[1], size, pieces, weights, work[_REPLIES])
        out[i, PLACE] = _chance(table, held, rolled, held[0], size, pieces, weights, work)
        out[i, SWAP] = _chance(table, held, swapped(rolled), held[0], size, pieces, weights, work)
        if held[0] and max(out[i, PLACE], out[i, SWAP]) < 1:
            for row in range(size):
                for square in range(square_at(row, 0), square_at(row, size)):
                    moves[square] = _chance(table, held, square, 0, size, pieces, weights, work)
            out[i, REROLL] = _mean_roll(moves, size, 0.0)


@cache
def _searcher() -> Callable[..., None]:
    i64, f64 = types.int64, types.float64
    ints, reals = i64[:, ::1], f64[:, ::1]
    signature = (ints, ints, i64[::1], i64, i64, reals, f64[:, :, ::1], reals)
    program = Program("dice_solver", {"search": _search}, inline=False)
    with announcing("the solver of dice_choice"):
        return program.compile({"search": signature})["search"]


class Expectimax(WeighingPolicy[DiceChoice]):
    def __init__(self, game: DiceChoice, weights: Any = None) -> None:
        super().__init__(game)
        self._weights = np.array(WEIGHTS[game.options.size] if weights is None else weights, float)

    def chances(self, observation: Floats) -> NDArray[np.float64]:
        """The estimated chance to win the round after each action; 0 for a needless reroll."""
        o = self.game.options
        boards, rerolls, dice = read_boards(self.game, observation)
        work, out = np.zeros((4, 2, 64)), np.zeros((len(boards), self.game.actions))
        _searcher()(boards, rerolls, square_at(*dice), o.size, o.pieces, self._weights, work, out)
        return out

    def weigh(self, observation: Floats, mask: Mask) -> NDArray[Any]:
        chances = np.where(mask, self.chances(observation), -1)
        return np.asarray(chances == chances.max(axis=1, keepdims=True))
