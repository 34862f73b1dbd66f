"""How well a player of the house variant stands, judged from their own pieces.

A player's chance in the round is taken to be their share of the table's total `strength`.
"""

import math
from typing import Any

from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.dice.board import all_squares, swapped, winning_squares

MOVING, WAITING = range(2)
FEATURES = 16

# For each size, the weights of a player about to roll and of one who waits.
# `python -m jinx_training.exact.dice_fit` prints them.
WEIGHTS = {
    3: (
        ( 4.59, -1.28,  0.04,  0.08, -0.07,  1.47, -0.57,  0.11,
         -1.69,  0.51, -0.66, -0.45, -0.11,  0.35,  0.84,  0.02),
        ( 3.20, -1.50, -0.03, -0.21,  0.04,  0.92, -0.23,  0.39,
         -0.46,  0.52, -0.20, -0.17, -0.03,  0.26,  0.56, -0.02),
    ),
    4: (
        ( 4.52, -1.29,  0.03,  0.23,  0.10,  0.80, -0.18, -0.31,
         -1.08,  0.60, -0.98, -0.93, -0.34,  0.28,  0.97,  0.03),
        ( 3.04, -0.92,  0.04,  0.22,  0.04,  0.65, -0.21, -0.64,
          0.18,  0.97, -0.39, -0.59, -0.19,  0.22,  0.58, -0.03),
    ),
    5: (
        ( 5.19, -2.78,  0.01,  0.20,  0.11,  0.72, -0.14, -0.47,
          1.68,  0.57, -1.55, -0.85, -0.35,  0.23,  1.01,  0.02),
        ( 3.83, -1.97,  0.04,  0.22,  0.08,  0.65, -0.17, -0.85,
          2.93,  0.88, -1.65, -0.59, -0.20,  0.18,  0.79, -0.02),
    ),
    6: (
        ( 4.83, -1.99,  0.05,  0.18, -0.03,  1.17, -0.46, -0.39,
          0.46, -0.06, -2.29, -0.63, -0.27,  0.22,  1.08,  0.01),
        ( 4.26, -2.08,  0.05,  0.11, -0.04,  1.19, -0.50, -0.56,
          1.92,  0.31, -2.67, -0.44, -0.16,  0.20,  0.86, -0.01),
    ),
}  # fmt: skip


@rule
def _mirrored(squares: int) -> int:
    """`swapped`, for a whole set: exchanges blocks of 4, 2 and 1 across the diagonal."""
    for shift, block in ((28, 0xF0F0F0F0), (14, 0xCCCC0000CCCC), (7, 0xAA00AA00AA00AA)):
        differing = (squares ^ squares >> shift) & block
        squares ^= differing | differing << shift
    return squares


@rule
def _rolls_reaching(squares: int) -> int:
    return count_bits(squares | _mirrored(squares))


@rule
def _prospects(mine: int, seconds: int, winning: int, size: int) -> tuple[int, int]:
    """The winning rolls that one more piece would add: their sum over rolls, and of squares."""
    now, useful = _rolls_reaching(winning), seconds & ~(winning | _mirrored(winning))
    total = squares = 0
    while useful:
        square = lowest_bit(useful)
        both, gain = 1 << square | 1 << swapped(square), 0
        for at in (square, swapped(square)):
            if has(useful, at):
                gain = max(gain, _rolls_reaching(winning_squares(mine | 1 << at, size)) - now)
        useful &= ~both
        total += count_bits(both) * gain
        squares += count_bits(both) * gain * gain
    return total, squares


@rule
def features(mine: int, reroll: int, size: int, pieces: int) -> tuple[float, ...]:
    board, rolls = all_squares(size), size * size
    begun, seconds = 0, 0  # the lines that hold one piece, and their squares
    for step in (1, 7, 8, 9):
        starts = board & board >> step & board >> 2 * step
        single = (mine ^ mine >> step ^ mine >> 2 * step) & starts
        begun += count_bits(single)
        seconds |= single | single << step | single << 2 * step
    winning = winning_squares(mine, size)
    wins = _rolls_reaching(winning) / rolls
    placed = count_bits(mine)
    jinxes = count_bits(mine & _mirrored(mine)) / rolls  # those that no swap avoids
    gains, squares = _prospects(mine, seconds & ~mine, winning, size)
    return (
        wins,
        wins * wins,
        1.0 * (winning != 0),
        begun / rolls,
        _rolls_reaching(seconds & ~mine & ~winning) / rolls * (1 - wins),
        gains / (rolls * size),
        squares / (rolls * rolls),
        jinxes,
        jinxes * wins,
        jinxes * reroll,
        placed / rolls,
        (1 - wins) * (placed == pieces - 1),  # about to run out
        (1 - wins) * (placed == pieces - 2),
        1.0 * reroll,
        wins * reroll,
        1.0,
    )


@rule
def strength(mine: int, reroll: int, size: int, pieces: int, weights: Any) -> float:
    values, total = features(mine, reroll, size, pieces), 0.0
    for i in range(FEATURES):
        total += weights[i] * values[i]
    return math.exp(total)
