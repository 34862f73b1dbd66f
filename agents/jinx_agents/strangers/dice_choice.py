"""The house variant's strangers: what each looks for in a square, and when it rerolls."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import from_dtype, types
from numpy.typing import NDArray

from jinx_agents.solver.dice_search import read_boards
from jinx_agents.strangers.styles import Stranger, Styles, Trait, record_of
from jinx_envs.engine import Floats, count_bits, has, rule
from jinx_envs.engine.jit.program import Program, announcing
from jinx_envs.games.dice import DiceChoice
from jinx_envs.games.dice.board import (
    LINE,
    PLACED,
    bumped,
    land,
    row_of,
    square_at,
    swapped,
    winning_squares,
)
from jinx_envs.games.dice.state import PLACE, REROLL, SWAP

# Worths are in rounds won.
TRAITS = {
    "threat": Trait((0.05, 0.11), 0, 1, "the worth of a square that would complete a line"),
    "piece": Trait((0.02, 0.04), 0, 1, "the worth of a piece on the board"),
    "spite": Trait((0.6, 1.4), 0, 10, "a rival's loss, against a gain of its own"),
    "envy": Trait(0, -1, 10, "more spite for each round that the rival leads by"),
    "middle": Trait(0, -1, 1, "the worth of a middle row, against an outer one"),
    "company": Trait(0, -1, 1, "the worth of each piece of its own next to the square"),
    "caution": Trait(0, 0, 1, "the cost of a piece that leaves a Jinx which no swap avoids"),
    "thrift": Trait((0.08, 0.16), 0, 1, "what a reroll must promise to gain"),
    "alarm": Trait(0, 0, 1, "the share of thrift that it drops while a rival threatens a line"),
    "inertia": Trait(0, 0, 1, "its liking for the dice as they fell"),
    "noise": Trait((0.002, 0.02), 0.0001, 1, "the difference in worth that it can miss"),
}
PRACTICE: Styles = {
    "balanced": {},
    "builder": {"threat": (0.1, 0.2), "spite": (0, 0.4)},
    "spoiler": {"spite": (1.8, 4)},
    "hoarder": {"piece": (0.05, 0.1), "thrift": (0.2, 0.4)},
    "gambler": {"thrift": (0, 0.05)},
    "centrist": {"middle": (0.03, 0.12)},
    "casual": {"inertia": (0.02, 0.08), "noise": (0.04, 0.15)},
}
_NEIGHBOURS = 0x070507  # of the square in row 1 and column 1


@rule
def _promise(style: Any, pieces: int, size: int) -> float:
    threats = count_bits(winning_squares(pieces, size))
    return style.threat * threats + style.piece * count_bits(pieces)


@rule
def _taste(style: Any, mine: int, square: int, size: int) -> float:
    """What a square is worth to it apart from any line."""
    off = abs(2 * row_of(square) - size + 1) / (size - 1)  # columns too would cancel in a swap
    beside = count_bits(mine << 9 >> square & _NEIGHBOURS)
    trapped = has(mine | 1 << square, swapped(square))
    taste = style.middle * (0.5 - off) + style.company * beside
    return taste - style.caution if trapped else taste


@rule
def _worth(style: Any, boards: Any, won: Any, square: int, size: int, pieces: int) -> float:
    mine, outcome = land(boards[0], square, pieces)
    if outcome == LINE:
        return 1.0
    worth = _promise(style, mine, size) - _promise(style, boards[0], size)
    worth += _taste(style, boards[0], square, size) if outcome == PLACED else 0.0
    for rival in range(1, len(boards)):
        if has(boards[rival], square):
            left = bumped(boards[rival], square)
            loss = _promise(style, boards[rival], size) - _promise(style, left, size)
            spite = style.spite * max(1 + style.envy * (won[rival] - won[0]), 0.0)
            worth += spite * loss / (len(boards) - 1)
    return min(worth, 0.99)


@rule
def _fresh_roll(style: Any, boards: Any, won: Any, size: int, pieces: int) -> float:
    """The mean worth of a new roll, taking the better of its two squares."""
    total = 0.0
    for row in range(size):
        total += _worth(style, boards, won, square_at(row, row), size, pieces)
        for column in range(row):
            one = _worth(style, boards, won, square_at(row, column), size, pieces)
            total += 2 * max(one, _worth(style, boards, won, square_at(column, row), size, pieces))
    return total / (size * size)


@rule
def _prefers(style: Any, gain: float) -> float:
    return min(max(0.5 + gain / (2 * style.noise), 0.0), 1.0)


@rule
def _thrift(style: Any, boards: Any, size: int) -> float:
    for rival in range(1, len(boards)):
        if winning_squares(boards[rival], size):
            return style.thrift * (1 - style.alarm)
    return style.thrift


@rule
def _weigh(
    styles: Any, boards: Any, won: Any, rerolls: Any, rolls: Any, size: int, pieces: int, out: Any
) -> None:
    for i in range(len(styles)):
        style, table, rolled = styles[i], boards[i], rolls[i]
        place = _worth(style, table, won[i], rolled, size, pieces)
        swap = _worth(style, table, won[i], swapped(rolled), size, pieces)
        best, again = max(place, swap), 0.0
        if best == 1:  # nobody overlooks a line
            turned = 0.0 if place == 1 else 1.0
        else:
            double = swapped(rolled) == rolled
            turned = 0.0 if double else _prefers(style, swap - place - style.inertia)
            if rerolls[i, 0]:
                fresh = _fresh_roll(style, table, won[i], size, pieces)
                again = _prefers(style, fresh - best - _thrift(style, table, size))
        out[i, PLACE], out[i, SWAP] = (1 - again) * (1 - turned), (1 - again) * turned
        out[i, REROLL] = again


@cache
def _compiled() -> Callable[..., None]:
    i64, record = types.int64, record_of(TRAITS)
    seen = (i64[:, :], types.float32[:, :], i64[:, :], i64[:])
    signature = (from_dtype(record)[::1], *seen, i64, i64, types.float32[:, ::1])
    program = Program("dice_strangers", {"weigh": _weigh}, salt=str(record), inline=False)
    with announcing("the strangers of dice_choice"):
        return program.compile({"weigh": signature})["weigh"]


class DiceStranger(Stranger[DiceChoice]):
    traits, practice = TRAITS, PRACTICE

    def weigh(self, styles: NDArray[Any], observation: Floats, out: Floats) -> None:
        o = self.game.options
        boards, rerolls, dice = read_boards(self.game, observation)
        won = (self.game.layout.split(observation)["won"] * o.rounds_to_win).round()
        _compiled()(styles, boards, won, rerolls, square_at(*dice), o.size, o.pieces, out)


make = DiceStranger
