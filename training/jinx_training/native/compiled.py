"""`Autograd`'s work for dense layers on the CPU, with the backward pass written out.

Most of an observation is zero, so the first layer reads only the rest. Most actions are illegal, so
the last works out only the span that a chunk of rows needs. A chunk stays in the cache, and the
masked softmax and the loss's slope share one loop.
"""

import numpy as np
import torch
from numpy.typing import NDArray

from jinx_agents.networks.network import Past
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.native import kernels
from jinx_training.native.autograd import MEASURES, Choices, Loss
from jinx_training.native.experience import Experience
from jinx_training.native.network import Dense, Model

CHUNK = 512
_FIRST = np.arange(CHUNK)
Layers = list[tuple[Floats, Floats]]


def _packed(rows: int, columns: int) -> tuple[Indices, kernels.Places, Floats]:
    shape = rows, columns + kernels.GROUP
    return np.zeros(rows, np.int64), np.zeros(shape, np.uint32), np.zeros(shape, np.float32)


class _Passes:
    """Room to take one chunk of rows through a network and back."""

    def __init__(self, network: Dense) -> None:
        inputs, *hidden, outputs = network.sizes
        self._by_row, self._by_column = _packed(CHUNK, inputs), _packed(inputs, CHUNK)
        self._hidden = [np.zeros((CHUNK, width), np.float32) for width in hidden]
        self._slopes = [np.zeros((CHUNK, width), np.float32) for width in hidden]
        self._outputs = np.zeros(CHUNK * outputs, np.float32)

    def read(self, inputs: Floats, rows: Indices, span: tuple[int, int] = (0, 0)) -> None:
        """Take up these rows. Their outputs will be the logits in `span`, and then the value."""
        counts, places, values = self._by_row
        self._rows, self._inputs = len(rows), (counts[: len(rows)], places, values)
        self._span = slice(*span)
        kernels.pack(inputs, rows, *self._inputs)

    def _wanted(self, columns: Floats) -> Floats:
        return np.concatenate([columns[..., self._span], columns[..., -1:]], axis=-1)

    def forward(self, layers: Layers) -> Floats:
        """The next call overwrites the result."""
        self._last = self._wanted(layers[-1][0]), self._wanted(layers[-1][1])
        outputs = self._outputs[: self._rows * len(self._last[1])].reshape(self._rows, -1)
        values, *rooms = (room[: self._rows] for room in (*self._hidden, outputs))
        values.fill(0)
        kernels.add_product(*self._inputs, layers[0][0], values)
        kernels.add_bias(values, layers[0][1])
        for (weight, bias), room in zip([*layers[1:-1], self._last], rooms, strict=True):
            kernels.tanh(values.ravel())
            values = np.matmul(values, weight, out=room)
            kernels.add_bias(values, bias)
        return values

    def backward(self, layers: Layers, slopes: Floats, gradients: Layers) -> None:
        """Add to `gradients`, given the loss's slope at each output of the last `forward`."""
        last = np.zeros_like(self._last[0]), np.zeros_like(self._last[1])
        later = zip([*layers[1:-1], self._last], [*gradients[1:-1], last], strict=True)
        for number, ((weight, _), (by_weight, by_bias)) in reversed(list(enumerate(later))):
            inputs = self._hidden[number][: self._rows]
            by_weight += inputs.T @ slopes
            kernels.add_rows(slopes, by_bias)
            slopes = np.matmul(slopes, weight.T, out=self._slopes[number][: self._rows])
            kernels.through_tanh(slopes.ravel(), inputs.ravel())
        for whole, part in zip(gradients[-1], last, strict=True):
            whole[..., self._span] += part[..., :-1]
            whole[..., -1] += part[..., -1]
        kernels.add_rows(slopes, gradients[0][1])
        kernels.transpose(*self._inputs, *self._by_column)
        kernels.add_product(*self._by_column, slopes, gradients[0][0])


class Critic:
    def __init__(self, network: Dense) -> None:
        self._network, self._passes = network, _Passes(network)

    def judge(self, vector: Floats, truths: Floats) -> Floats:
        layers, values = self._network.layers(vector), np.empty(len(truths), np.float32)
        for start in range(0, len(truths), CHUNK):
            self._passes.read(truths[start:], _FIRST[: len(truths) - start])
            values[start : start + CHUNK] = self._passes.forward(layers)[:, 0]
        return values

    def add_gradient(
        self, vector: Floats, seen: Experience, rows: Indices, loss: Loss, total: Floats
    ) -> float:
        """Returns the sum of the squared errors."""
        layers, gradients, squares = self._network.layers(vector), self._network.layers(total), 0.0
        for start in range(0, len(rows), CHUNK):
            part = rows[start : start + CHUNK]
            self._passes.read(seen.truths, part)
            values = self._passes.forward(layers)
            squares += _value_slopes(values, seen.returns[part], loss)
            self._passes.backward(layers, values, gradients)
        return squares


def _value_slopes(outputs: Floats, returns: Floats, loss: Loss) -> float:
    error = outputs[:, -1] - returns
    outputs[:, -1] = 2 * loss.value * error
    return float(error @ error)


class Compiled:
    """It has `Autograd`'s methods. One thread may use it at a time."""

    def __init__(self, model: Model) -> None:
        assert isinstance(model.policy, Dense)
        self._layers, self._policy = model.policy.layers, _Passes(model.policy)
        self._critic = Critic(model.critic) if model.critic else None
        self._references = np.zeros((CHUNK, model.policy.sizes[-1]), np.float32)

    def act(
        self,
        vector: torch.Tensor,
        observations: Floats,
        masks: Mask,
        luck: Floats,
        past: Past | None = None,
    ) -> Choices:
        layers, count = self._layers(vector.numpy(force=True)), len(masks)
        actions, (log_chances, values) = np.empty(count, np.int64), np.empty((2, count), np.float32)
        for start in range(0, count, CHUNK):
            part = slice(start, start + CHUNK)
            span = kernels.legal_span(masks[part], _FIRST[: count - start])
            self._policy.read(observations[part], _FIRST[: count - start], span)
            outputs = self._policy.forward(layers)
            drawn = actions[part], log_chances[part]
            kernels.sample(outputs, span[0], masks[part], luck[part], *drawn)
            values[part] = outputs[:, -1]
        return Choices(actions, log_chances, values)

    def judge(self, vector: torch.Tensor, truths: Floats) -> Floats:
        assert self._critic
        return self._critic.judge(vector.numpy(force=True), truths)

    def gradient(
        self, vector: torch.Tensor, seen: Experience, rows: Indices, loss: Loss
    ) -> tuple[torch.Tensor, NDArray[np.float64]]:
        policy, weights = self._policy, vector.numpy(force=True)
        total, sums = np.zeros_like(weights), np.zeros(len(MEASURES))
        layers, gradients = self._layers(weights), self._layers(total)
        played = seen.masks, seen.actions, seen.log_chances, seen.advantages
        terms = float(loss.clip), float(loss.entropy), float(loss.kl)
        rows = rows[seen.by_action(rows)]
        for start in range(0, len(rows), CHUNK):
            part = rows[start : start + CHUNK]
            first, stop = kernels.legal_span(seen.masks, part)
            policy.read(seen.observations, part, (first, stop))
            references = self._references[: len(part), : stop - first]
            if loss.anchor:
                references[:] = loss.anchor(seen.observations[part], seen.masks[part])[
                    :, first:stop
                ]
            elif loss.magnet is not None:  # its logits will do: a constant has no slope
                references[:] = policy.forward(self._layers(loss.magnet.numpy()))[:, :-1]
            outputs = policy.forward(layers)
            kernels.policy_slopes(outputs, self._references, first, part, *played, terms, sums)
            if self._critic:
                outputs[:, -1] = 0
            else:
                sums[-1] += _value_slopes(outputs, seen.returns[part], loss)
            policy.backward(layers, outputs, gradients)
        if self._critic:
            sums[-1] = self._critic.add_gradient(weights, seen, rows, loss, total)
        return torch.from_numpy(total), sums
