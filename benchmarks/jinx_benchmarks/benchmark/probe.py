"""Tells apart agents of one source file, as when a network's weights change between two runs."""

from typing import Any

import numpy as np

from jinx_envs import Batch, Game
from jinx_envs.engine.runtime.policy import has_memory
from jinx_envs.engine.runtime.stateful import SeatStates, hears_events, is_stateful
from jinx_training.opponents import FAILURES

GAMES, STEPS = 8, 24


def probe(game: Game[Any], agent: Any) -> str:
    """A digest of a policy's answers in a few fixed games.

    It is "" for an agent with memory, and for one that fails or does not answer alike twice.
    """
    if has_memory(agent):
        return ""
    try:
        first, second = _digest(game, agent), _digest(game, agent)
    except FAILURES:  # play will meet the failure too, and can say where
        return ""
    return first if first == second else ""


def _digest(game: Game[Any], agent: Any) -> str:
    batch, games, answers = (
        Batch(game, GAMES, seed=0, events=hears_events(agent)),
        np.arange(GAMES),
        [],
    )
    step, states = batch.reset(), None
    if is_stateful(agent):
        states = SeatStates(agent, batch.seeds(), game.players, lambda *_: batch.events())
    for _ in range(STEPS):
        seen, actions = (step.observation, step.action_mask.copy()), batch.random_actions()
        weights = states.probabilities(games, step.seat, *seen) if states else agent(*seen)
        answers.append(np.asarray(weights, np.float64) * step.action_mask)
        if states:
            states.played(games, step.seat, actions)
        step = batch.step(actions)
        if step.ended.any():
            break
    # One rounded sum, since the last digits of each answer vary from machine to machine.
    flat = np.ravel(answers)
    return f"{flat @ np.cos(np.arange(len(flat))):z.3f}"
