"""What a seat sees of the board game: all of it. Row 0 is the observer."""

from jinx_envs.engine import Field, Floats, count_bits, has, lowest_bit, rule, seat_after, steps_to
from jinx_envs.engine.state import TERMINATED
from jinx_envs.games.dice.board import column_of, has_line, row_of, swapped
from jinx_envs.games.dice.options import DiceOptions
from jinx_envs.games.dice.state import State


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
def _write_landing(mine: int, taken: int, square: int, out: Floats, at: int) -> None:
    out[at] = has(mine, square)
    out[at + 1] = has(taken & ~mine, square)
    out[at + 2] = has_line(mine | 1 << square)


@rule
def observe(s: State, seat: int, out: Floats) -> int:
    n, size = s.players, s.size
    area = size * size
    at, taken = n * area, 0
    for row in range(n):
        other = seat_after(seat, row, n)
        left = s.board[other]
        taken |= left
        out[at + row] = (s.pieces - count_bits(left)) / s.pieces
        out[at + n + row] = s.won[other] / s.rounds_to_win
        if s.choice:
            out[at + 3 * n + row] = has(s.rerolls, other)
        while left:
            square = lowest_bit(left)
            out[row * area + row_of(square) * size + column_of(square)] = 1
            left &= left - 1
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
