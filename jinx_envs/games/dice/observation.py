"""What a seat sees of the board game: all of it. Row 0 is the observer."""

import numpy as np

from jinx_envs.engine import Field, Floats, count_bits, rule, seat_after, steps_to
from jinx_envs.engine.state import TERMINATED
from jinx_envs.games.dice.board import column_of, row_of, swapped, winning_squares
from jinx_envs.games.dice.options import DiceOptions
from jinx_envs.games.dice.state import State

_ROWS = (np.arange(64)[:, None] >> np.arange(8) & 1).astype(np.float32)  # each possible row
_INVERSES = 1 / np.arange(128).clip(1)  # of every option that an observation divides by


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
def _share(part: int, whole: int) -> float:
    """As a float32 this equals the quotient, which would take longer."""
    return part * float(_INVERSES[whole & 127])


@rule
def _write_bits(out: Floats, at: int, count: int, bits: int) -> None:
    """From a table, since a flag made into a float directly would be a mispredicted branch."""
    for i in range(count):
        out[at + i] = _ROWS[bits & 63, i]


@rule
def _landing(mine: int, theirs: int, winning: int, square: int) -> int:
    square &= 63
    return mine >> square & 1 | (theirs >> square & 1) << 1 | (winning >> square & 1) << 2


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
        out[at + row] = _share(s.pieces - count_bits(placed), s.pieces)
        out[at + n + row] = _share(s.won[other], s.rounds_to_win)
    playing = s.status != TERMINATED
    out[at + 2 * n + steps_to(seat, s.turn, n)] = playing
    if not s.choice:
        return at + 3 * n
    _write_bits(out, at + 3 * n, n, (s.rerolls | s.rerolls << n) >> (seat & 7))
    at += 4 * n
    if playing:
        mine, rolled = s.board[s.turn], s.rolled
        _write_bits(out, at, size, 1 << row_of(rolled))
        _write_bits(out, at + size, size, 1 << column_of(rolled))
        theirs, winning = taken & ~mine, winning_squares(mine, size)
        flags = _landing(mine, theirs, winning, rolled)
        flags |= _landing(mine, theirs, winning, swapped(rolled)) << 3
        _write_bits(out, at + 2 * size, 6, flags)
    return at + 2 * size + 6
