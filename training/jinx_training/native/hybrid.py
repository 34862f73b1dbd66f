"""`Autograd`'s work for the CPU, where the network shares weights across seats or has memory.

NumPy plays, and the loss's slope comes from the compiled loop. Only the way back through the
network is left to autograd. With no memory, equal observations go through it once.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from jinx_agents.networks.network import NUMPY, Past
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.native import kernels
from jinx_training.native.autograd import MEASURES, Choices, Loss
from jinx_training.native.compiled import Critic
from jinx_training.native.experience import Experience
from jinx_training.native.inputs import CHUNK
from jinx_training.native.network import Model
from jinx_training.native.operations import CompiledOperations

_TORCH = CompiledOperations(torch.device("cpu"))


class Hybrid:
    """It has `Autograd`'s methods. One thread may use it at a time."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._critic = Critic(model.critic) if model.critic else None

    def _play(self, vector: torch.Tensor, observations: Floats, past: Past | None) -> Any:
        return self._model.policy(NUMPY, vector.numpy(force=True), observations, past)

    def act(
        self,
        vector: torch.Tensor,
        observations: Floats,
        masks: Mask,
        luck: Floats,
        past: Past | None = None,
    ) -> Choices:
        rows = which = np.arange(len(masks))
        if past is None:
            rows, which = kernels.distinct(observations, rows)
        outputs, states = self._play(vector, observations[rows], past)
        actions, log_chances = np.empty(len(masks), np.int64), np.empty(len(masks), np.float32)
        first, stop = kernels.legal_span(masks, np.arange(len(masks)))
        logits = outputs[which, first : stop + 1]  # the kernels pass over a last column
        kernels.sample(logits, first, masks, luck, actions, log_chances)
        return Choices(actions, log_chances, outputs[which, -1], states)

    def judge(self, vector: torch.Tensor, truths: Floats) -> Floats:
        assert self._critic
        return self._critic.judge(vector.numpy(force=True), truths)

    def gradient(
        self, vector: torch.Tensor, seen: Experience, rows: Indices, loss: Loss
    ) -> tuple[torch.Tensor, NDArray[np.float64]]:
        rows, past = seen.in_sequence(rows)
        distinct, which = (
            (rows, np.arange(len(rows))) if past else kernels.distinct(seen.observations, rows)
        )
        observations, vector = seen.observations[distinct], vector.detach().requires_grad_()
        traced = self._model.policy(_TORCH, vector, observations, past)[0]
        outputs = traced.numpy(force=True)
        magnet = None
        if loss.magnet is not None and not loss.anchor:
            magnet = self._play(loss.magnet, observations, past)[0]
        slopes, sums = np.zeros(outputs.shape, np.float32), np.zeros(len(MEASURES))
        played = seen.masks, seen.actions, seen.log_chances, seen.advantages
        terms = float(loss.clip), float(loss.entropy), float(loss.kl)
        order = seen.by_action(rows)
        for start in range(0, len(rows), CHUNK):
            part, places = rows[order[start : start + CHUNK]], which[order[start : start + CHUNK]]
            first, stop = kernels.legal_span(seen.masks, part)
            logits = references = outputs[places, first : stop + 1]  # with no pull, any will do
            if loss.anchor:
                references = loss.anchor(seen.observations[part], seen.masks[part])[
                    :, first:stop
                ].copy()
            elif magnet is not None:
                references = magnet[places, first:stop]
            kernels.policy_slopes(logits, references, first, part, *played, terms, sums)
            kernels.add_at(logits, places, first, stop - first, slopes)
        if not self._critic:
            error = outputs[which, -1] - seen.returns[rows]
            sums[-1], slopes[:, -1] = error @ error, np.bincount(which, 2 * loss.value * error)
        (total,) = torch.autograd.grad(traced, vector, torch.from_numpy(slopes))
        if self._critic:
            sums[-1] = self._critic.add_gradient(
                vector.numpy(force=True), seen, rows, loss, total.numpy()
            )
        return total, sums
