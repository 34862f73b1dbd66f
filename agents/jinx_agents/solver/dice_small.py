"""One round for two players on the 3 by 3 board, in full.

A table of chances has the axes (mover's reroll, rival's reroll, position), and holds before the
roll. Once the dice are known, the white and the black die come before the position.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_agents.base import WeighingPolicy
from jinx_agents.solver.dice_search import read_boards
from jinx_envs.engine import Floats, Mask, count_bits
from jinx_envs.games.dice import DiceChoice
from jinx_envs.games.dice.board import LINE, bumped, has_line, land, square_at
from jinx_envs.games.dice.state import PLACE, REROLL, SWAP

Chances = NDArray[np.float64]
SIZE = 3
EMPTY = 0  # the position in which a round starts
_SQUARES = [square_at(row, column) for row in range(SIZE) for column in range(SIZE)]
_BOARD_BITS = 8 * SIZE
_SETTLED = 1e-12


def is_small(game: DiceChoice) -> bool:
    o = game.options
    return (o.players, o.size, o.rounds_to_win) == (2, SIZE, 1)


class Positions:
    """Every pair of boards on which the round goes on, and where each landing leads."""

    def __init__(self, pieces: int) -> None:
        boards = [0]
        for square in _SQUARES:
            boards += [board | 1 << square for board in boards]
        boards = [board for board in boards if count_bits(board) < pieces and not has_line(board)]
        held = np.array(boards)
        mover, rival = np.nonzero(held[:, None] & held == 0)
        self.mine, self.theirs, self.count = held[mover], held[rival], len(mover)
        self._keys = self.mine << _BOARD_BITS | self.theirs  # ascending, as the boards are
        leads = []
        for square in _SQUARES:
            after, outcome = np.array([land(board, square, pieces) for board in boards])[mover].T
            following = self.find(bumped(self.theirs, square), after)  # type: ignore[arg-type]
            leads.append(np.where(outcome == LINE, self.count, following))
        self._leads = np.reshape(leads, (SIZE, SIZE, self.count))

    def find(self, mine: Any, theirs: Any) -> NDArray[np.intp]:
        """The number of each position. A finished round gets that of some other."""
        found = np.searchsorted(self._keys, mine << _BOARD_BITS | theirs)
        return np.asarray(np.minimum(found, self.count - 1))

    def landed(self, following: Chances, line: float) -> Chances:
        """The worth of placing as rolled, from that of the rival's turn and that of a line."""
        worths = np.full((2, 2, self.count + 1), line)
        worths[..., :-1] = following.swapaxes(0, 1)
        return worths.take(self._leads, axis=-1)


@cache
def positions(pieces: int) -> Positions:
    return Positions(pieces)


def best_turn(landed: Chances) -> Chances:
    """The worth of a turn to a mover who makes the most of it."""
    spent, kept = np.maximum(landed, landed.swapaxes(2, 3))
    fresh = spent.mean(axis=(1, 2))
    return np.stack([fresh, np.maximum(kept, fresh[:, None, None]).mean(axis=(1, 2))])


@cache
def solution(pieces: int) -> Chances:
    """The mover's chance to win when both play perfectly and turns are unlimited."""
    graph = positions(pieces)
    chances, change = np.full((2, 2, graph.count), 0.5), 1.0
    # This settles, because a run of doubles ends the round whatever the players choose.
    while change > _SETTLED:
        before, chances = chances, best_turn(graph.landed(1 - chances, 1.0))
        change = np.abs(chances - before).max()
    chances.flags.writeable = False
    return chances


class Perfect(WeighingPolicy[DiceChoice]):
    """Takes the action that a table of `chances` rates highest."""

    def __init__(self, game: DiceChoice, tables: Mapping[str, NDArray[Any]]) -> None:
        super().__init__(game)
        if not is_small(game):
            raise ValueError("dice_choice has tables only for players=2, size=3, rounds_to_win=1")
        self._graph = positions(game.options.pieces)
        chances, shape = np.asarray(tables.get("chances", ()), float), (2, 2, self._graph.count)
        if chances.shape != shape or not ((chances >= 0) & (chances <= 1)).all():
            raise ValueError(f"these options need `chances` from 0 to 1, of the shape {shape}")
        self._landed = self._graph.landed(1 - chances, 1.0)
        self._fresh = best_turn(self._landed)[0]

    def weigh(self, observation: Floats, mask: Mask) -> NDArray[Any]:
        boards, rerolls, (white, black) = read_boards(self.game, observation)
        at, (mine, theirs) = self._graph.find(*boards.T), rerolls.T
        worths = np.zeros(mask.shape)
        worths[:, PLACE] = self._landed[mine, theirs, white, black, at]
        worths[:, SWAP] = self._landed[mine, theirs, black, white, at]
        worths[:, REROLL] = self._fresh[theirs, at]
        worths[mask == 0] = -1
        return np.asarray(worths == worths.max(axis=1, keepdims=True))
