"""Plays trained weights with NumPy alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from jinx_agents.networks.design import ADVISED
from jinx_agents.networks.policies import (
    AdvisedPolicy,
    NetworkPolicy,
    RecurrentPolicy,
    checked_rows,
    masked_softmax,
)
from jinx_agents.weights import Layer, Weights, train_command
from jinx_envs import Game
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.files import PathLike


class NeuralPolicy:
    """A network's probabilities over the legal actions, for one row or a batch of rows."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._inputs, *_, self._actions = weights.sizes

    def __call__(self, observation: Floats, action_mask: Mask) -> Floats:
        rows = checked_rows(observation, action_mask, self._inputs, self._actions)
        return forward(self.weights.layers, *rows)


def forward(layers: Sequence[Layer], values: Floats, legal: Any) -> Floats:
    *hidden, (last_weight, last_bias) = layers
    for weight, bias in hidden:
        values = np.tanh(values @ weight.T + bias)
    return masked_softmax(values @ last_weight.T + last_bias, legal)


def policy_of(game: Game[Any], weights: Weights) -> Any:
    """The policy that plays these weights. It is a stateful one with a memory or an adviser."""
    if weights.design is None:
        return NeuralPolicy(weights)
    if weights.design.kind == ADVISED:
        return AdvisedPolicy(game, weights)
    return (RecurrentPolicy if weights.design.memory else NetworkPolicy)(game, weights)


def load_policy(game: Game[Any], path: PathLike, recipe: str = "") -> Any:
    """The policy stored at `path`, which must have been trained on this game and these options."""
    weights = Weights.load(path)
    if cause := weights.misfit(game):
        raise ValueError(
            f"the weights {path} do not fit: {cause}. Make new ones with: "
            f"{train_command(game)}{recipe}"
        )
    return policy_of(game, weights)
