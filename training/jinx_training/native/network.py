"""The networks, as views of one flat vector, so that Adam, averaging and snapshots are one call."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import torch

from jinx_agents.weights import Layer
from jinx_envs import Game
from jinx_envs.engine import Floats
from jinx_training.native.config import NativeConfig
from jinx_training.native.plan import critic_inputs

Vector = TypeVar("Vector", Floats, torch.Tensor)


class Network:
    """Dense tanh layers, from `start` in the vector. The last output is a value."""

    def __init__(self, sizes: Sequence[int], start: int = 0) -> None:
        self.sizes, self.start = tuple(sizes), start
        self.stop = start + sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))

    def layers(self, vector: Vector) -> list[tuple[Vector, Vector]]:
        """Each weight, of shape (inputs, outputs), and its bias."""
        layers, at = [], self.start
        for inputs, outputs in pairwise(self.sizes):
            block = vector[at : at + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
            layers.append((block[:-1], block[-1]))
            at += (inputs + 1) * outputs
        return layers

    def __call__(self, vector: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
        *hidden, (last_weight, last_bias) = self.layers(vector)
        for weight, bias in hidden:
            values = torch.tanh(values @ weight + bias)
        return values @ last_weight + last_bias


class Model:
    """The policy, whose outputs are a logit for each action and a value, and perhaps a critic."""

    def __init__(self, game: Game[Any], config: NativeConfig) -> None:
        self.policy = Network([game.layout.size, *config.hidden, game.actions + 1])
        sizes = [critic_inputs(game), *config.hidden, 1]
        self.critic = Network(sizes, self.policy.stop) if config.critic else None
        self.networks = [each for each in (self.policy, self.critic) if each]
        self.size = self.networks[-1].stop

    def initial(self, rng: np.random.Generator, start: Sequence[Layer] | None = None) -> Floats:
        """Random parameters that play almost uniformly, or else as the layers `start` do."""
        vector = np.zeros(self.size, np.float32)
        for network in self.networks:
            *hidden, (last, _) = network.layers(vector)
            for weight, _ in hidden:
                weight[:] = rng.normal(0, np.sqrt(2 / max(weight.shape)), weight.shape)
            last[:] = rng.normal(0, 0.01 / np.sqrt(len(last)), last.shape)
        for ours, theirs in zip(self._playing(vector), start or (), strict=False):
            ours[0][:], ours[1][:] = theirs
        return vector

    def export(self, vector: torch.Tensor) -> tuple[Layer, ...]:
        """A copy of the layers that choose actions, as `Weights` holds them."""
        layers = self._playing(vector.numpy(force=True))
        return tuple((weight.copy(), bias.copy()) for weight, bias in layers)

    def _playing(self, vector: Floats) -> list[Layer]:
        *hidden, (weight, bias) = self.policy.layers(vector)
        return [(w.T, b) for w, b in (*hidden, (weight[:, :-1], bias[:-1]))]
