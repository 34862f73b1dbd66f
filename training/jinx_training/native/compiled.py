"""`Autograd`'s work for dense layers on the CPU, with the backward pass written out.

The first layer skips an observation's zeros, and narrow ones that repeat go through once. Most
actions are illegal, so the last layer works out only the span that a chunk of rows needs, or in
play only the legal ones. The masked softmax and the loss's slope share one loop.
"""

from math import prod

import numpy as np
import torch
from numpy.typing import NDArray

from jinx_agents.networks.network import Past
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.native import kernels
from jinx_training.native.autograd import MEASURES, Choices, Loss
from jinx_training.native.experience import Experience
from jinx_training.native.inputs import CHUNK, CROWDED, SAMPLE, TINY, DenseInputs, SparseInputs
from jinx_training.native.network import Dense, Model

NARROW = 160  # inputs, up to which rows may well repeat
FEW_ACTIONS = 16  # a narrower span of which would save less than sorting the rows costs
_FIRST = np.arange(CHUNK)
Layers = list[tuple[Floats, Floats]]


def _aligned(*shape: int) -> Floats:
    """Zeros that start a cache line, so that no vector of them straddles two."""
    room = np.zeros(prod(shape) + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: prod(shape)].reshape(shape)


class _Passes:
    """Room to take one chunk of rows through a network and back."""

    def __init__(self, network: Dense) -> None:
        inputs, *hidden, self._width = network.sizes
        self._inputs = DenseInputs(inputs) if inputs <= TINY else SparseInputs(inputs)
        self._rooms = [_aligned(2, CHUNK, width) for width in hidden]

    def read(self, inputs: Floats, rows: Indices, span: tuple[int, int] = (0, 0)) -> None:
        """Take up these rows. Their outputs will be the logits in `span`, and then the value."""
        self._places = None  # if rows repeat, the place of each among those that are kept
        if inputs.shape[1] <= NARROW and kernels.often_repeat(inputs, rows[:SAMPLE]):
            rows, self._places = kernels.distinct(inputs, rows)
        self._inputs.read(inputs, rows)
        self._count = len(rows)
        self._hidden = [room[0, : self._count] for room in self._rooms]
        first, stop = span
        whole = stop == self._width - 1  # then a slice will do, which copies nothing
        self._wanted = slice(first, None) if whole else np.append(np.arange(first, stop), -1)

    def features(self, layers: Layers) -> Floats:
        """What the last layer reads, for the rows that are kept."""
        hidden = self._hidden
        self._inputs.times(layers[0][0], hidden[0])
        for number, (weight, bias) in enumerate(layers[:-1]):
            if number:
                np.matmul(hidden[number - 1], weight, out=hidden[number])
            kernels.tanh(hidden[number], bias)
        return hidden[-1]

    def forward(self, layers: Layers) -> Floats:
        self._last = layers[-1][0][:, self._wanted]
        outputs: Floats = self.features(layers) @ self._last
        kernels.add_bias(outputs, layers[-1][1][self._wanted])
        return outputs if self._places is None else outputs.take(self._places, 0)

    def backward(self, layers: Layers, slopes: Floats, gradients: Layers) -> None:
        """Add to `gradients`, given the loss's slope at each output of the last `forward`."""
        if self._places is not None:
            each, slopes = slopes, np.zeros((self._count, slopes.shape[1]), np.float32)
            kernels.add_at(each, self._places, 0, slopes.shape[1], slopes)
        gradients[-1][0][:, self._wanted] += self._hidden[-1].T @ slopes
        gradients[-1][1][self._wanted] += kernels.column_sums(slopes)
        weight = self._last
        for number in reversed(range(len(self._hidden))):
            slopes = np.matmul(slopes, weight.T, out=self._rooms[number][1, : self._count])
            (weight, _), (by_weight, by_bias) = layers[number], gradients[number]
            kernels.through_tanh(slopes, self._hidden[number], by_bias)
            if number:
                by_weight += self._hidden[number - 1].T @ slopes
        self._inputs.add_gradient(slopes, gradients[0][0])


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
            squares += kernels.value_slopes(values, part, seen.returns, float(loss.value))
            self._passes.backward(layers, values, gradients)
        return squares


class Compiled:
    """It has `Autograd`'s methods. One thread may use it at a time."""

    def __init__(self, model: Model) -> None:
        assert isinstance(model.policy, Dense)
        self._layers, self._policy = model.policy.layers, _Passes(model.policy)
        self._critic = Critic(model.critic) if model.critic else None
        self._acting: tuple[torch.Tensor | None, Layers] = None, []  # a vector, and its views
        self._references = np.zeros((CHUNK, model.policy.sizes[-1]), np.float32)

    def act(
        self,
        vector: torch.Tensor,
        observations: Floats,
        masks: Mask,
        luck: Floats,
        past: Past | None = None,
    ) -> Choices:
        if vector is not self._acting[0]:
            self._acting = vector, self._layers(vector.numpy(force=True))
        layers, count = self._acting[1], len(masks)
        actions = np.empty(count, np.int64)
        log_chances, values = np.empty(count, np.float32), np.empty(count, np.float32)
        # Rows that cannot repeat, and have few legal actions each, do without a dense last layer.
        sparse = observations.shape[1] > NARROW and masks[:SAMPLE].mean() < CROWDED
        by_output = layers[-1][0].T.copy() if sparse else None
        for start in range(0, count, CHUNK):
            part = slice(start, start + CHUNK)
            drawn, rows = (actions[part], log_chances[part]), _FIRST[: count - start]
            if by_output is not None:
                self._policy.read(observations[part], rows)
                last = self._policy.features(layers), by_output, layers[-1][1]
                kernels.sample_legal(*last, masks[part], luck[part], *drawn, values[part])
                continue
            span = kernels.legal_span(masks[part], rows)
            self._policy.read(observations[part], rows, span)
            outputs = self._policy.forward(layers)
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
        if seen.masks.shape[1] > FEW_ACTIONS:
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
                sums[-1] += kernels.value_slopes(outputs, part, seen.returns, float(loss.value))
            policy.backward(layers, outputs, gradients)
        if self._critic:
            sums[-1] = self._critic.add_gradient(weights, seen, rows, loss, total)
        return torch.from_numpy(total), sums
