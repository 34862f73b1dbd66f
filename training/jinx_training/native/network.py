"""The networks, as views of one flat vector, so that Adam, averaging and snapshots are one call."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod
from typing import Any, TypeVar

import numpy as np
import torch

from jinx_agents.networks.design import Design
from jinx_agents.networks.network import Network, Past
from jinx_agents.weights import Layer, Weights
from jinx_envs import Game
from jinx_envs.engine import Floats
from jinx_training.native.config import NativeConfig
from jinx_training.native.plan import critic_inputs

Vector = TypeVar("Vector", Floats, torch.Tensor)


class Dense:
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

    def __call__(
        self, xp: Any, vector: Any, inputs: Floats, past: Past | None = None
    ) -> tuple[Any, None]:
        values, (*hidden, (last_weight, last_bias)) = xp.array(inputs), self.layers(vector)
        for weight, bias in hidden:
            values = xp.tanh(values @ weight + bias)
        return values @ last_weight + last_bias, None

    def randomise(self, vector: Floats, rng: np.random.Generator) -> None:
        *hidden, (last, _) = self.layers(vector)
        for weight, _ in hidden:
            weight[:] = rng.normal(0, np.sqrt(2 / max(weight.shape)), weight.shape)
        last[:] = rng.normal(0, 0.01 / np.sqrt(len(last)), last.shape)

    def load(self, vector: Floats, weights: Weights) -> None:
        for ours, theirs in zip(self._playing(vector), weights.layers, strict=True):
            ours[0][:], ours[1][:] = theirs

    def export(self, vector: Floats) -> dict[str, Any]:
        """A copy of what chooses actions, as the keywords of `Weights`."""
        return {"layers": tuple((w.copy(), b.copy()) for w, b in self._playing(vector))}

    def _playing(self, vector: Floats) -> list[Layer]:
        *hidden, (weight, bias) = self.layers(vector)
        return [(w.T, b) for w, b in (*hidden, (weight[:, :-1], bias[:-1]))]


class Designed:
    """One of `jinx_agents.networks`, at the start of the vector. It has `Dense`'s methods."""

    def __init__(self, design: Design, game: Game[Any]) -> None:
        self._design, self._network = design, Network(design, game)
        self._stops = list(accumulate(map(prod, self._network.shapes.values())))
        self.stop = self._stops[-1]

    def parameters(self, xp: Any, vector: Any) -> dict[str, Any]:
        pieces = zip(self._network.shapes.items(), xp.split(vector, self._stops), strict=False)
        return {name: piece.reshape(shape) for (name, shape), piece in pieces}

    def __call__(
        self, xp: Any, vector: Any, inputs: Floats, past: Past | None = None
    ) -> tuple[Any, Any]:
        return self._network(xp, self.parameters(xp, vector), inputs, past)

    def randomise(self, vector: Floats, rng: np.random.Generator) -> None:
        for name, array in self.parameters(np, vector).items():
            spreads = {"words": 0.2, "gates": 0.4, "weight": max(len(array), 1) ** -0.5, "bias": 0}
            spread = spreads[name.rpartition(".")[2]] * (0.01 if name.startswith("out.") else 1)
            array[:] = rng.normal(0, spread, array.shape)

    def load(self, vector: Floats, weights: Weights) -> None:
        for name, array in self.parameters(np, vector).items():
            array[:] = weights.tensors.get(name, array)  # a memory may be new

    def export(self, vector: Floats) -> dict[str, Any]:
        tensors = self.parameters(np, vector[: self.stop].copy())
        return {"layers": (), "design": self._design, "tensors": tensors}


class Model:
    """The policy, whose outputs are a logit for each action and a value, and perhaps a critic.

    All tables of a run share the policy. Each has its own critic, which starts at `taken`.
    """

    def __init__(self, game: Game[Any], config: NativeConfig, taken: int = 0) -> None:
        design, sizes = config.design, [game.layout.size, *config.hidden, game.actions + 1]
        self.policy = Designed(design, game) if design else Dense(sizes)
        sizes, start = [critic_inputs(game), *config.hidden, 1], max(taken, self.policy.stop)
        self.critic = Dense(sizes, start) if config.critic else None
        self.size = self.critic.stop if self.critic else start


def first_vector(
    models: Sequence[Model], rng: np.random.Generator, start: Weights | None
) -> Floats:
    """Random parameters that play almost uniformly, or else as `start` does."""
    vector, policy = np.zeros(models[-1].size, np.float32), models[0].policy
    for network in (policy, *(model.critic for model in models if model.critic)):
        network.randomise(vector, rng)
    if start:
        policy.load(vector, start)
    return vector
