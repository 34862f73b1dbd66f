"""What a seat sees of the board game: all of it. Row 0 is the observer."""

import numpy as np

from jinx_envs.engine import Field, Floats, count_bits, has, rule, seat_after, steps_to
from jinx_envs.engine.state import TERMINATED
from jinx_envs.games.dice.board import column_of, has_line, row_of, swapped
from jinx_envs.games.dice.options import DiceOptions
from jinx_envs.games.dice.state import State

_ROWS = (np.arange(64)[:, None] >> np.arange(8) & 1).astype(np.float32)  # each possible row


def fields(o: DiceOptions, choice: bool) -> list[Field]:
    common = [
        Field("board", (o.players, o.size, o.size), "each seat's pieces, by row and column"),
        Field("supply", (o.players,), "pieces in hand, as a share of `pieces`"),
        Field("won", (o.players,), "rounds won, as a share of `rounds_to_win`"),
        Field("turn", (o.players,), "the seat to move, one-hot; zeros once the match is won"),
    ]
    if not choice:
        return common
    return [
        *common,
        Field("rerolls", (o.players,), "whether the seat still has this round's reroll"),
        Field("dice", (2, o.size), "the white die and the black die, each one-hot"),
        Field("landing", (2, 3), "for place and swap: a Jinx, a piece replaced, a line made"),
    ]


@rule
def _write_boards(s: State, seat: int, out: Floats, players: int, size: int) -> int:
    """Copies whole rows, since a loop over pieces has a length that a processor mispredicts.

    A row's spare zeros spill into what follows it, so that must be written afterwards.
    """
    at = 0
    for steps in range(players):
        rows = s.board[seat_after(seat, steps, players)]
        for _ in range(size):
            start = max(at, 0)  # spares the compiled copy its checks for a negative index
            for column in range(8):
                out[start + column] = _ROWS[rows & 63, column]
            rows >>= 8
            at += size
    return at


@rule
def _write_landing(mine: int, taken: int, square: int, out: Floats, at: int) -> None:
    out[at] = has(mine, square)
    out[at + 1] = has(taken & ~mine, square)
    out[at + 2] = has_line(mine | 1 << square)


@rule
def observe(s: State, seat: int, out: Floats) -> int:
    if s.players == 2 and s.size == 6:
        return _write_all(s, seat, out, 2, 6)  # constants let the usual table's loops unroll
    return _write_all(s, seat, out, s.players, s.size)


@rule
def _write_all(s: State, seat: int, out: Floats, n: int, size: int) -> int:
    at, taken = _write_boards(s, seat, out, n, size), 0
    for row in range(n):
        other = seat_after(seat, row, n)
        placed = s.board[other]
        taken |= placed
        out[at + row] = (s.pieces - count_bits(placed)) / s.pieces
        out[at + n + row] = s.won[other] / s.rounds_to_win
        if s.choice:
            out[at + 3 * n + row] = has(s.rerolls, other)
    playing = s.status != TERMINATED
    out[at + 2 * n + steps_to(seat, s.turn, n)] = playing
    if not s.choice:
        return at + 3 * n
    at += 4 * n
    if playing:
        mine, rolled = s.board[s.turn], s.rolled
        out[at + row_of(rolled)] = out[at + size + column_of(rolled)] = 1
        _write_landing(mine, taken, rolled, out, at + 2 * size)
        _write_landing(mine, taken, swapped(rolled), out, at + 2 * size + 3)
    return at + 2 * size + 6
