"""Stored networks as agents: a policy, or with memory a stateful one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_agents.advisers import adviser_of
from jinx_agents.networks.network import NUMPY, Network, Past, belief_odds, values_given
from jinx_agents.weights import Weights
from jinx_envs import Game
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.runtime.stateful import Decisions


def checked_rows(
    observation: Any, action_mask: Any, inputs: int, actions: int
) -> tuple[Floats, Any]:
    values, legal = np.asarray(observation, np.float32), np.asarray(action_mask, bool)
    rows = values.shape[:-1]
    if values.shape != (*rows, inputs) or legal.shape != (*rows, actions):
        raise ValueError(
            f"this policy takes rows of {inputs} numbers and masks of {actions}, "
            f"not shapes {values.shape} and {legal.shape}"
        )
    if not legal.any(axis=-1).all():
        raise ValueError("an action mask allows nothing")
    return values, legal


def masked_softmax(logits: Floats, legal: Any) -> Floats:
    logits = np.where(legal, logits, np.float32(-np.inf))
    logits -= logits.max(axis=-1, keepdims=True)
    odds: Floats = np.exp(logits, out=logits)
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


class StoredNetwork:
    """It takes the game's ordinary observations and actions, whatever it reads inside."""

    def __init__(self, game: Game[Any], weights: Weights) -> None:
        assert weights.design
        self.weights, self._network = weights, Network(weights.design, game)
        self._sizes, self._memory = (game.layout.size, game.actions), weights.design.memory

    def _answer(self, observation: Any, mask: Any, past: Past | None = None) -> tuple[Floats, Any]:
        values, legal = checked_rows(observation, mask, *self._sizes)
        rows = values.reshape(-1, self._sizes[0])
        outputs, states = self._network(NUMPY, self.weights.tensors, rows, past)
        return masked_softmax(outputs[:, :-1].reshape(legal.shape), legal), states


class NetworkPolicy(StoredNetwork):
    def __call__(self, observation: Floats, action_mask: Mask) -> Floats:
        return self._answer(observation, action_mask)[0]


class RecurrentPolicy(StoredNetwork):
    def initial_state(self, seeds: Indices) -> Floats:
        return np.zeros((len(seeds), self._memory), np.float32)

    def step(self, state: Floats, decisions: Decisions) -> tuple[Floats, Floats]:
        past = Past(state, decisions.last_action)
        return self._answer(decisions.observation, decisions.action_mask, past)


class AdvisedPolicy(StoredNetwork):
    """Its state is its adviser's."""

    def __init__(self, game: Game[Any], weights: Weights) -> None:
        super().__init__(game, weights)
        self.game, self.adviser = game, adviser_of(game)

    def initial_state(self, seeds: Indices) -> NDArray[Any]:
        return self.adviser.initial_state(seeds)

    def _outputs(self, notes: Floats) -> Floats:
        outputs: Floats = self._network(NUMPY, self.weights.tensors, notes)[0]
        return outputs

    def logits(self, notes: Floats) -> Floats:
        return self._outputs(notes)[:, : self.game.actions]

    def odds(self, notes: Floats) -> Floats:
        """The belief head's log-odds: (rows, seats, suspicions)."""
        shape = len(notes), self.game.players, len(self.game.suspicions)
        odds: Floats = belief_odds(self._outputs(notes), shape[1] * shape[2])
        return odds.reshape(shape)

    def values(self, state: NDArray[Any], decisions: Decisions, truths: Floats) -> Floats:
        """What each seat may expect, were these the `truths`."""
        notes = self.adviser.step(state, decisions, always=True)[0].notes
        values: Floats = values_given(self._outputs(notes), truths)
        return values

    def step(self, state: NDArray[Any], decisions: Decisions) -> tuple[Floats, NDArray[Any]]:
        advice, state = self.adviser.step(state, decisions)
        chances = advice.open.astype(np.float32)
        if len(rows := np.flatnonzero(chances.sum(axis=1) > 1)):
            chances[rows] = masked_softmax(self.logits(advice.notes[rows]), advice.open[rows] > 0)
        return chances, state

    def suspect(self, state: NDArray[Any], decisions: Decisions) -> dict[str, Floats]:
        notes = self.adviser.step(state, decisions, always=True)[0].notes
        return suspicions_from(self.game, self.odds(notes))


def suspicions_from(game: Game[Any], odds: Floats) -> dict[str, Floats]:
    chances = 0.5 + 0.5 * np.tanh(0.5 * odds)  # the logistic
    return dict(zip(game.suspicions, np.moveaxis(chances, 2, 0), strict=True))
