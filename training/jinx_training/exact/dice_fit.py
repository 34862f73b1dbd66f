"""Fits the evaluation of the `dice_choice` search to its own two-player rounds."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from jinx_agents.solver.dice_evaluation import FEATURES, features
from jinx_agents.solver.dice_search import Expectimax, read_boards
from jinx_envs.engine import rule
from jinx_envs.engine.jit.program import Program
from jinx_envs.engine.runtime.batch import Batch
from jinx_envs.games.dice.state import REROLL

_PASSES, _NEWTON_STEPS, _RIDGE = 5, 6, 0.1
_TRACE = 0.5  # the lambda of TD(lambda): who won is too noisy a target alone
_PIECES = (9, 5)  # the shorter supply shows what running out costs


@rule
def _describe(boards: Any, rerolls: Any, size: int, pieces: int, out: Any) -> None:
    for i in range(len(boards)):
        for seat in range(2):
            values = features(boards[i, seat], rerolls[i, seat], size, pieces)
            for j in range(FEATURES):
                out[i, seat * FEATURES + j] = -values[j] if seat else values[j]


@cache
def _describer() -> Callable[..., None]:
    ints = types.int64[:, ::1]
    signature = (ints, ints, types.int64, types.int64, types.float64[:, ::1])
    return Program("dice_fit", {"describe": _describe}).compile({"describe": signature})["describe"]


def _turns(batch: Batch, weights: NDArray[np.float64]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The features at the start of each turn of a round in every game, and the mover's return."""
    game: Any = batch.game
    search, step, playing = Expectimax(game, weights), batch.reset(), np.arange(batch.games)
    on, starting, steps = ~step.ended, ~step.ended, []
    while len(playing):
        seen = step.observation[on]
        boards, rerolls, _ = read_boards(game, seen[starting])
        rows = np.empty((len(boards), 2 * FEATURES))
        _describer()(boards, rerolls, game.options.size, game.options.pieces, rows)
        chances = np.where(step.action_mask[on], search.chances(seen), -1)
        steps.append((rows, playing[starting], chances.max(axis=1)[starting]))
        actions = chances.argmax(axis=1)
        step = batch.step_games(playing, actions)
        on = ~step.ended
        playing, starting = playing[on], actions[on] != REROLL
    returns, turns = np.zeros(batch.games), []  # whoever makes a round's last move wins it
    for rows, games, chance in reversed(steps):
        returns[games] = (1 - _TRACE) * chance + _TRACE * (1 - returns[games])
        turns.append((rows, returns[games]))
    described, targets = map(np.concatenate, zip(*turns, strict=True))
    return described, targets


def _regress(rows: NDArray[Any], won: NDArray[Any]) -> NDArray[np.float64]:
    """Logistic regression, by Newton's method."""
    weights = np.zeros(2 * FEATURES)
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (chance * (1 - chance))) @ rows + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (won - chance) - _RIDGE * weights)
    return weights.reshape(2, FEATURES)


def fit(size: int, rounds: int = 3000, seed: int = 0) -> NDArray[np.float64]:
    """Starts from zeros, and fits each pass to new rounds played with the last one's weights."""
    batches = [
        Batch("dice_choice", rounds, seed + pieces, size=size, pieces=pieces, rounds_to_win=1)
        for pieces in _PIECES
    ]
    weights = np.zeros((2, FEATURES))
    for _ in range(_PASSES):
        turns = [_turns(batch, weights) for batch in batches]
        weights = _regress(*map(np.concatenate, zip(*turns, strict=True)))
    return weights


if __name__ == "__main__":
    print({size: tuple(map(tuple, fit(size).round(2).tolist())) for size in range(3, 7)})
