"""The board, as pure functions that a solver or a search can share with the rules.

A player's pieces are a bit set of squares. Rows are eight bits apart at every board size, so
the unused bits stop a line from wrapping around an edge.
"""

from jinx_envs.engine import count_bits, has, rule

PLACED, JINX, LINE, RAN_OUT = range(4)  # what a landing does to the mover
_ACROSS, _DOWN, _FALLING, _RISING = 1, 8, 9, 7


@rule
def square_at(row: int, column: int) -> int:
    """Rows and columns count from 0."""
    return row << 3 | column


@rule
def row_of(square: int) -> int:
    return square >> 3


@rule
def column_of(square: int) -> int:
    return square & 7


@rule
def swapped(square: int) -> int:
    """The square that the same dice give when they change roles."""
    return square_at(column_of(square), row_of(square))


@rule
def all_squares(size: int) -> int:
    return ((1 << size) - 1) * 0x010101010101 & ((1 << 8 * size) - 1)


@rule
def _middles(pieces: int, step: int) -> int:
    return pieces & pieces >> step & pieces << step


@rule
def has_line(pieces: int) -> bool:
    straight = _middles(pieces, _ACROSS) | _middles(pieces, _DOWN)
    return straight | _middles(pieces, _FALLING) | _middles(pieces, _RISING) != 0


@rule
def _gaps(pieces: int, step: int) -> int:
    pairs = pieces & pieces >> step
    return pairs >> step | pairs << 2 * step | pieces >> step & pieces << step


@rule
def winning_squares(pieces: int, size: int) -> int:
    """The squares on which one more piece would complete a line."""
    straight = _gaps(pieces, _ACROSS) | _gaps(pieces, _DOWN)
    slanted = _gaps(pieces, _FALLING) | _gaps(pieces, _RISING)
    return (straight | slanted) & all_squares(size) & ~pieces


@rule
def near_squares(pieces: int, size: int) -> int:
    """The other squares that are one or two steps from a piece, along a line."""
    near = 0
    for step in (_ACROSS, _DOWN, _FALLING, _RISING):
        near |= pieces >> step | pieces >> 2 * step | pieces << step | pieces << 2 * step
    return near & all_squares(size) & ~pieces


@rule
def land(mine: int, square: int, pieces: int) -> tuple[int, int]:
    """The mover's pieces after landing on `square`, and the outcome. Each player owns `pieces`."""
    if has(mine, square):
        return 0, JINX
    mine |= 1 << square
    if has_line(mine):
        return mine, LINE
    if count_bits(mine) == pieces:
        return 0, RAN_OUT
    return mine, PLACED


@rule
def bumped(theirs: int, square: int) -> int:
    """An opponent's pieces after the mover lands on `square`, whatever the outcome."""
    return theirs & ~(1 << square)
