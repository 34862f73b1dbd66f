"""Exact values for one round of two-player `dice_choice` on the 3 by 3 board.

`max_turns` counts as it does in play: a truncated round is nobody's win. A best reply may count
the turns, which an observation does not show, so it gains even on `solver` if the limit is short.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from jinx_agents.solver.dice_small import (
    EMPTY,
    SIZE,
    Chances,
    best_turn,
    is_small,
    positions,
    solution,
)
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.kernels import kernels_for
from jinx_envs.engine.runtime.policy import Policy
from jinx_envs.engine.runtime.settings import prepare_states
from jinx_envs.games.dice import DiceChoice
from jinx_envs.games.dice.board import square_at
from jinx_envs.games.dice.state import PLACE, REROLL, SWAP
from jinx_training.exact import probabilities
from jinx_training.progress import progress_bar

COVERS = "players=2, size=3 and rounds_to_win=1"
TOLERANCE = 1e-9
Turn = Callable[[Chances], Chances]
"""The worth of a turn, from the worth of each landing."""


def covers(game: DiceChoice) -> bool:
    return is_small(game)


def _check(game: DiceChoice) -> None:
    if not covers(game):
        raise ValueError(f"dice_choice is exact only with {COVERS}")


def decisions(game: DiceChoice) -> Iterator[tuple[tuple[int, ...], Floats, Mask]]:
    """What the mover sees in every position, for each (own reroll, rival's reroll, white, black).

    An observation counts seats from its observer, so seat 0 stands for both.
    """
    graph = positions(game.options.pieces)
    states, seats = prepare_states(game, graph.count, True, None), np.zeros(graph.count, np.int64)
    states["owed"] = 1
    states["board"][:, 0], states["board"][:, 1] = graph.mine, graph.theirs
    for mine, theirs, white, black in product(range(2), range(2), range(SIZE), range(SIZE)):
        states["rerolls"], states["rolled"] = mine | theirs << 1, square_at(white, black)
        observations = np.empty((graph.count, game.layout.size), np.float32)
        masks = np.empty((graph.count, game.actions), np.int8)
        kernels_for(game, True).look_many(states, seats, observations, masks)
        yield (mine, theirs, white, black), observations, masks


def _turn_of(game: DiceChoice, policy: Policy, progress: bool) -> Turn:
    count = positions(game.options.pieces).count
    odds = np.empty((2, 2, SIZE, SIZE, count, game.actions))
    with progress_bar("asking the agent", 4 * SIZE**2, progress, "roll", often_quick=True) as bar:
        for key, observations, masks in decisions(game):
            odds[key] = probabilities(policy, observations, masks) / SIZE**2
            bar.update()
    lands = odds[..., PLACE] + odds[..., SWAP].swapaxes(2, 3)
    rerolls = odds[1, ..., REROLL].sum(axis=(1, 2))

    def turn(landed: Chances) -> Chances:
        worth: Chances = np.einsum("mtwbp,mtwbp->mtp", lands, landed)
        worth[1] += rerolls * worth[0]
        return worth

    return turn


def _win_chance(game: DiceChoice, own: Turn, rival: Turn) -> float:
    """Works back from the last turn, counting an unfinished round both as lost and as won.

    The truth for any later limit lies between the two, so the work can stop once they meet.
    """
    graph = positions(game.options.pieces)
    bounds = [(np.full((2, 2, graph.count), end),) * 2 for end in (0.0, 1.0)]
    for _ in range(game.options.max_turns):
        bounds = [
            (own(graph.landed(waiting, 1.0)), rival(graph.landed(moving, 0.0)))
            for moving, waiting in bounds
        ]
        # The opening roll gives either seat the start half of the time.
        low, high = ((moving[1, 1, EMPTY] + waiting[1, 1, EMPTY]) / 2 for moving, waiting in bounds)
        if high - low < TOLERANCE:
            break
    return float(low)


def exploit(game: DiceChoice, policy: Policy, progress: bool = False) -> tuple[Chances, Chances]:
    """Each seat's win chance when both play `policy`, and when it alone makes a best reply."""
    _check(game)
    turn = _turn_of(game, policy, progress)
    value, best = (_win_chance(game, own, turn) for own in (turn, best_turn))
    return np.full(2, value), np.full(2, best)


def solve(game: DiceChoice, progress: bool = False) -> dict[str, NDArray[np.float64]]:
    """The mover's win chance under perfect play. It is too quick to report any `progress`."""
    if not covers(game):
        raise ValueError(
            f"dice_choice can be solved only with {COVERS}; with other options the agent solver "
            "searches as it plays, and needs no file"
        )
    return {"chances": solution(game.options.pieces).copy()}
