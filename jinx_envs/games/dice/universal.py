"""The board game's layout for any number of players."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types

from jinx_envs.engine import Field, Floats, count_bits, lowest_bit, rule
from jinx_envs.engine.jit.program import Program
from jinx_envs.engine.universal import SEAT, Named, Universal
from jinx_envs.games.dice import board as b
from jinx_envs.games.dice.options import MAX_PLAYERS

UNIT = 4  # counts are divided by this, so that the usual ones lie near 1
COUNTS = "pieces; rolls that offer a line; rolls that offer a second in a row; rolls that must jinx"


@rule
def _mirrored(squares: int) -> int:
    mirror = 0
    while squares:
        mirror |= 1 << b.swapped(lowest_bit(squares))
        squares &= squares - 1
    return mirror


@rule
def _count(mine: int, size: int, out: Floats) -> None:
    winning, near = b.winning_squares(mine, size), b.near_squares(mine, size)
    out[0] = count_bits(mine) / UNIT
    out[1] = count_bits(winning | _mirrored(winning)) / UNIT
    out[2] = count_bits(near | _mirrored(near)) / UNIT**2
    out[3] = count_bits(mine & _mirrored(mine)) / UNIT


@rule
def _look_ahead(boards: Any, rolled: Any, movers: Any, size: int, pieces: int, out: Floats) -> None:
    """Each seat's counts as the board stands, after a placing and after a swap."""
    for row in range(len(boards)):
        for seat in range(boards.shape[1]):
            mine = boards[row, seat]
            _count(mine, size, out[row, seat, 0])
            for choice in range(2):
                square = b.swapped(rolled[row]) if choice else rolled[row]
                moves = seat == movers[row]
                after = b.land(mine, square, pieces)[0] if moves else b.bumped(mine, square)
                _count(after, size, out[row, seat, 1 + choice])


@cache
def _compiled() -> Callable[..., None]:
    i64 = types.int64
    signature = i64[:, ::1], i64[::1], i64[::1], i64, i64, types.float32[:, :, :, ::1]
    return Program("dice_outlook", {"look": _look_ahead}).compile({"look": signature})["look"]


class DiceUniversal(Universal):
    max_seats = MAX_PLAYERS

    def fields(self) -> list[Field]:
        common, most = self.widened("board", "supply", "won", "turn", per=SEAT), 36 / UNIT
        if not self.game.choice:
            return common
        return [
            *common,
            *self.widened("rerolls", per=SEAT),
            *self.widened("dice", "landing"),
            Field("outlook", (self.seats, 4), COUNTS, high=most, per=SEAT),
            Field(
                "change", (self.seats, 2, 4), "in those, by place and swap", -most, most, per=SEAT
            ),
        ]

    def fill(self, seen: Named, out: Named) -> None:
        if not self.game.choice:
            return
        o, rows = self.game.options, len(seen["board"])
        squares = 1 << b.square_at(*np.indices((o.size, o.size)).reshape(2, -1))
        boards = (seen["board"].reshape(rows, o.players, o.size**2) > 0) @ squares
        rolled, movers = b.square_at(*seen["dice"].argmax(axis=2).T), seen["turn"].argmax(axis=1)
        counts = np.empty((rows, o.players, 3, 4), np.float32)
        _compiled()(boards, np.ascontiguousarray(rolled), movers, o.size, o.pieces, counts)
        out["outlook"][:, : o.players] = counts[:, :, 0]
        out["change"][:, : o.players] = counts[:, :, 1:] - counts[:, :, :1]
