"""How well a player of the house variant stands, judged from their own pieces.

A player's chance in the round is taken to be their share of the table's total `strength`.
"""

import math
from typing import Any

from jinx_envs.engine import count_bits, rule
from jinx_envs.games.dice.board import all_squares, winning_squares

MOVING, WAITING = range(2)
FEATURES = 11

# For each size, the weights of a player about to roll and of one who waits.
# `python -m jinx_training.exact.dice_fit` prints them.
WEIGHTS: dict[int, tuple[tuple[float, ...], ...]] = {
    3: (
        (2.51, 0.81, 0.27, 1.22, 0.21, -0.22, -1.6, -0.45, 0.39, 1.11, 0.03),
        (1.62, 0.39, 0.16, 0.54, 0.2, 0.4, -0.7, -0.17, 0.32, 0.67, -0.03),
    ),
    4: (
        (3.37, -0.33, 0.11, 0.43, 0.31, -0.59, -0.91, -0.73, 0.36, 1.05, 0.04),
        (2.55, -0.54, 0.09, 0.29, 0.27, -0.21, -0.65, -0.38, 0.31, 0.63, -0.04),
    ),
    5: (
        (4.16, -1.14, 0.04, 0.35, 0.33, -0.7, -1.81, -0.6, 0.28, 1.13, 0.03),
        (3.29, -0.94, 0.06, 0.28, 0.33, -0.48, -1.91, -0.34, 0.24, 0.77, -0.03),
    ),
    6: (
        (4.01, -1.15, 0.04, 0.39, 0.25, -1.05, -2.67, -0.42, 0.19, 1.4, 0.01),
        (3.51, -1.47, 0.05, 0.34, 0.27, -0.82, -3.23, -0.24, 0.16, 1.1, -0.01),
    ),
}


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
    return (
        wins,
        wins * wins,
        1.0 * (winning != 0),
        begun / rolls,
        _rolls_reaching(seconds & ~mine & ~winning) / rolls * (1 - wins),
        count_bits(mine & _mirrored(mine)) / rolls,  # a Jinx that no swap avoids
        placed / rolls,
        (1 - wins) * (placed == pieces - 1),  # about to run out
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
