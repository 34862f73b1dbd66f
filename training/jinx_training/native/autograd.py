"""Choosing actions, and the loss, in plain PyTorch on any device. `Compiled` must agree with it."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.native.experience import Experience
from jinx_training.native.network import Model

MEASURES = ("entropy", "approx_kl", "clip_fraction", "value_loss")
ILLEGAL = -1e8


class Loss(NamedTuple):
    """The weights of the loss's terms, and what `kl` pulls towards."""

    clip: float
    entropy: float
    kl: float
    value: float
    magnet: torch.Tensor | None = None
    anchor: Any = None
    """Maps observations and masks to the logarithms of an agent's probabilities."""


class Autograd:
    def __init__(self, model: Model, device: torch.device) -> None:
        self._model, self._device = model, device

    def _tensor(self, array: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)

    def _log_chances(self, outputs: torch.Tensor, masks: Mask) -> torch.Tensor:
        return outputs[:, :-1].masked_fill(self._tensor(masks) == 0, ILLEGAL).log_softmax(dim=1)

    def act(
        self, vector: torch.Tensor, observations: Floats, masks: Mask, luck: Floats
    ) -> tuple[Indices, Floats, Floats]:
        """For each row an action, the logarithm of its chance, and the policy's own value."""
        outputs = self._model.policy(vector.detach(), self._tensor(observations))
        logs = self._log_chances(outputs, masks)
        chances = logs.exp()
        sums = chances.cumsum(dim=1)
        reached = (sums >= self._tensor(luck)[:, None] * sums[:, -1:]) & (chances > 0)
        actions = torch.where(reached.any(dim=1), reached.byte().argmax(dim=1), logs.argmax(dim=1))
        drawn = logs.gather(1, actions[:, None])[:, 0]
        return actions.numpy(force=True), drawn.numpy(force=True), outputs[:, -1].numpy(force=True)

    def judge(self, vector: torch.Tensor, truths: Floats) -> Floats:
        """The critic's values."""
        assert self._model.critic
        return self._model.critic(vector.detach(), self._tensor(truths))[:, 0].numpy(force=True)

    def gradient(
        self, vector: torch.Tensor, seen: Experience, rows: Indices, loss: Loss
    ) -> tuple[torch.Tensor, NDArray[np.float64]]:
        """The gradient of the loss, and the `MEASURES`, both summed over these rows."""
        model, vector = self._model, vector.detach().requires_grad_()
        observations, masks = self._tensor(seen.observations[rows]), seen.masks[rows]
        outputs = model.policy(vector, observations)
        logs = self._log_chances(outputs, masks)
        drawn = logs.gather(1, self._tensor(seen.actions[rows])[:, None])[:, 0]
        log_ratio = drawn - self._tensor(seen.log_chances[rows])
        ratio, advantage = log_ratio.clamp(max=30).exp(), self._tensor(seen.advantages[rows])
        free, held = ratio * advantage, ratio.clamp(1 - loss.clip, 1 + loss.clip) * advantage
        entropy = -(logs.exp() * logs).sum()
        if model.critic:
            outputs = model.critic(vector, self._tensor(seen.truths[rows]))
        error = (outputs[:, -1] - self._tensor(seen.returns[rows])).square().sum()
        total = -torch.minimum(free, held).sum() - loss.entropy * entropy + loss.value * error
        if loss.anchor:
            reference = self._tensor(loss.anchor(seen.observations[rows], masks))
        elif loss.magnet is not None:
            reference = self._log_chances(model.policy(loss.magnet, observations), masks)
        if loss.kl:
            total = total + loss.kl * (logs.exp() * (logs - reference)).sum()
        measures = [entropy, (ratio - 1 - log_ratio).sum(), (held < free).sum(), error]
        return torch.autograd.grad(total, vector)[0], np.array([each.item() for each in measures])
