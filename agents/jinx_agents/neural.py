"""Plays trained weights with NumPy alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from jinx_agents.weights import Layer, Weights, train_command
from jinx_envs import Game
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.files import PathLike
from jinx_envs.engine.runtime.policy import Policy


class NeuralPolicy:
    """A network's probabilities over the legal actions, for one row or a batch of rows."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._inputs, *_, self._actions = weights.sizes

    def __call__(self, observation: Floats, action_mask: Mask) -> Floats:
        values = np.asarray(observation, np.float32)
        legal = np.asarray(action_mask, bool)
        rows = values.shape[:-1]
        if values.shape != (*rows, self._inputs) or legal.shape != (*rows, self._actions):
            raise ValueError(
                f"this policy takes rows of {self._inputs} numbers and masks of {self._actions}, "
                f"not shapes {values.shape} and {legal.shape}"
            )
        if not legal.any(axis=-1).all():
            raise ValueError("an action mask allows nothing")
        return forward(self.weights.layers, values, legal)


def forward(layers: Sequence[Layer], values: Floats, legal: Any) -> Floats:
    *hidden, (last_weight, last_bias) = layers
    for weight, bias in hidden:
        values = np.tanh(values @ weight.T + bias)
    logits = np.where(legal, values @ last_weight.T + last_bias, np.float32(-np.inf))
    logits -= logits.max(axis=-1, keepdims=True)
    odds: Floats = np.exp(logits, out=logits)
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def load_policy(game: Game[Any], path: PathLike, recipe: str = "") -> Policy:
    """The policy stored at `path`, which must have been trained on this game and these options."""
    weights = Weights.load(path)
    if cause := weights.misfit(game):
        raise ValueError(
            f"the weights {path} do not fit: {cause}. Make new ones with: "
            f"{train_command(game)}{recipe}"
        )
    return NeuralPolicy(weights)
