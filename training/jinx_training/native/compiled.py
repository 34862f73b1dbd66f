"""`Autograd`'s work for the CPU, with the backward pass written out.

Most of an observation is zero, so the first layer reads only the rest. Most actions are illegal, so
the last works out only the span that a chunk of rows needs. A chunk stays in the cache, and the
masked softmax and the loss's slope share one loop.
"""

import numpy as np
import torch
from numpy.typing import NDArray

from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.native import kernels
from jinx_training.native.autograd import MEASURES, Loss
from jinx_training.native.experience import Experience
from jinx_training.native.network import Model, Network

CHUNK = 512
_FIRST = np.arange(CHUNK)
Layers = list[tuple[Floats, Floats]]


def _packed(rows: int, columns: int) -> tuple[Indices, kernels.Places, Floats]:
    shape = rows, columns + kernels.GROUP
    return np.zeros(rows, np.int64), np.zeros(shape, np.uint32), np.zeros(shape, np.float32)


class _Passes:
    """Room to take one chunk of rows through a network and back."""

    def __init__(self, network: Network) -> None:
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


class Compiled:
    """It has `Autograd`'s methods. One thread may use it at a time."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._policy = _Passes(model.policy)
        self._critic = _Passes(model.critic) if model.critic else self._policy
        self._references = np.zeros((CHUNK, model.policy.sizes[-1]), np.float32)

    def act(
        self, vector: torch.Tensor, observations: Floats, masks: Mask, luck: Floats
    ) -> tuple[Indices, Floats, Floats]:
        layers, count = self._model.policy.layers(vector.numpy(force=True)), len(masks)
        actions, (log_chances, values) = np.empty(count, np.int64), np.empty((2, count), np.float32)
        for start in range(0, count, CHUNK):
            part = slice(start, start + CHUNK)
            span = kernels.legal_span(masks[part], _FIRST[: count - start])
            self._policy.read(observations[part], _FIRST[: count - start], span)
            outputs = self._policy.forward(layers)
            drawn = actions[part], log_chances[part]
            kernels.sample(outputs, span[0], masks[part], luck[part], *drawn)
            values[part] = outputs[:, -1]
        return actions, log_chances, values

    def judge(self, vector: torch.Tensor, truths: Floats) -> Floats:
        layers = self._model.networks[-1].layers(vector.numpy(force=True))
        values = np.empty(len(truths), np.float32)
        for start in range(0, len(truths), CHUNK):
            self._critic.read(truths[start:], _FIRST[: len(truths) - start])
            values[start : start + CHUNK] = self._critic.forward(layers)[:, 0]
        return values

    def gradient(
        self, vector: torch.Tensor, seen: Experience, rows: Indices, loss: Loss
    ) -> tuple[torch.Tensor, NDArray[np.float64]]:
        model, policy, critic = self._model, self._policy, self._critic
        total, sums = np.zeros(model.size, np.float32), np.zeros(len(MEASURES))
        layers = [network.layers(vector.numpy(force=True)) for network in model.networks]
        gradients = [network.layers(total) for network in model.networks]
        played = seen.masks, seen.actions, seen.log_chances, seen.advantages
        terms = float(loss.clip), float(loss.entropy), float(loss.kl)
        # Decisions of one kind then share a chunk, which narrows its span.
        rows = rows[np.argsort(seen.actions[rows].astype(np.uint16), kind="stable")]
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
                references[:] = policy.forward(model.policy.layers(loss.magnet.numpy()))[:, :-1]
            outputs = judged = policy.forward(layers[0])
            kernels.policy_slopes(outputs, self._references, first, part, *played, terms, sums)
            if model.critic:
                critic.read(seen.truths, part)
                outputs[:, -1], judged = 0, critic.forward(layers[1])
            error = judged[:, -1] - seen.returns[part]
            sums[-1] += error @ error
            judged[:, -1] = 2 * loss.value * error
            policy.backward(layers[0], outputs, gradients[0])
            if model.critic:
                critic.backward(layers[1], judged, gradients[1])
        return torch.from_numpy(total), sums
