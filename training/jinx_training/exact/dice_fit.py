"""Fits the evaluation of the `dice_choice` search to who wins two-player rounds."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from jinx_agents.scripted.dice_choice import Scripted
from jinx_agents.solver.dice_evaluation import FEATURES, features
from jinx_agents.solver.dice_search import Expectimax, read_boards
from jinx_envs.engine import rule
from jinx_envs.engine.batch import Batch
from jinx_envs.engine.compiling import Program
from jinx_envs.engine.policy import Policy, choose_many
from jinx_envs.games.dice.state import REROLL

_RIDGE, _NEWTON_STEPS = 1.0, 6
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


def _turns(batch: Batch, policy: Policy) -> tuple[NDArray[Any], NDArray[Any]]:
    """The features at the start of each turn of a round in every game, and if the mover won."""
    game: Any = batch.game
    step, playing = batch.reset(), np.arange(batch.games)
    seat, seen, masks = step.seat, step.observation, step.action_mask
    starting, winners = np.ones(batch.games, bool), np.zeros(batch.games, int)
    turns = []
    while len(playing):
        boards, rerolls, _ = read_boards(game, seen[starting])
        rows = np.empty((len(boards), 2 * FEATURES))
        _describer()(boards, rerolls, game.options.size, game.options.pieces, rows)
        turns.append((rows, playing[starting], seat[starting]))
        actions = choose_many(policy, batch, playing, seen, masks)
        step = batch.step_games(playing, actions)
        winners[playing], on = step.rewards.argmax(axis=1), ~step.ended
        playing, starting = playing[on], actions[on] != REROLL
        seat, seen, masks = step.seat[on], step.observation[on], step.action_mask[on]
    rows, games, seats = map(np.concatenate, zip(*turns, strict=True))
    return rows, winners[games] == seats


def _regress(rows: NDArray[Any], won: NDArray[Any]) -> NDArray[np.float64]:
    """Logistic regression, by Newton's method."""
    weights = np.zeros(2 * FEATURES)
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (chance * (1 - chance))) @ rows + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (won - chance) - _RIDGE * weights)
    return weights.reshape(2, FEATURES)


def fit(size: int, rounds: int = 20_000, seed: int = 0) -> NDArray[np.float64]:
    """Weights from rounds of `scripted`, fitted again to the search's own play with them."""
    batches = [
        Batch("dice_choice", rounds, seed + pieces, size=size, pieces=pieces, rounds_to_win=1)
        for pieces in _PIECES
    ]

    def learn(make: Callable[[Any], Policy]) -> NDArray[np.float64]:
        turns = [_turns(batch, make(batch.game)) for batch in batches]
        return _regress(*map(np.concatenate, zip(*turns, strict=True)))

    first = learn(Scripted)
    return learn(lambda game: Expectimax(game, first))


if __name__ == "__main__":
    print({size: tuple(map(tuple, fit(size).round(2).tolist())) for size in range(3, 7)})
