"""Choosing actions, and the loss, in plain PyTorch on any device. `Compiled` must agree with it."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from jinx_agents.networks.network import Past
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.native.experience import Experience
from jinx_training.native.network import Model
from jinx_training.native.operations import TorchOperations

MEASURES = ("entropy", "approx_kl", "clip_fraction", "value_loss")
ILLEGAL = -1e8


class Loss(NamedTuple):
    """The weights of the loss's terms, and what `kl` pulls towards."""

    clip: float
    entropy: float
    kl: float
    value: float
    belief: float = 0.0
    magnet: torch.Tensor | None = None
    anchor: Any = None
    """Maps observations and masks to the logarithms of an agent's probabilities."""


class Choices(NamedTuple):
    """A row for each decision."""

    actions: Indices
    log_chances: Floats
    values: Floats
    """The policy's own."""
    states: Any = None
    """A recurrent network's next."""


class Autograd:
    def __init__(self, model: Model, operations: TorchOperations) -> None:
        self._model, self._xp = model, operations
        self._tensor = self._xp.array

    def _log_chances(self, outputs: torch.Tensor, masks: Mask) -> torch.Tensor:
        logits = outputs[:, : masks.shape[1]]
        return logits.masked_fill(self._tensor(masks) == 0, ILLEGAL).log_softmax(dim=1)

    def act(
        self,
        vector: torch.Tensor,
        observations: Floats,
        masks: Mask,
        luck: Floats,
        past: Past | None = None,
    ) -> Choices:
        outputs, states = self._model.policy(self._xp, vector.detach(), observations, past)
        logs = self._log_chances(outputs, masks)
        chances = logs.exp()
        sums = chances.cumsum(dim=1)
        reached = (sums >= self._tensor(luck)[:, None] * sums[:, -1:]) & (chances > 0)
        actions = torch.where(reached.any(dim=1), reached.byte().argmax(dim=1), logs.argmax(dim=1))
        drawn = logs.gather(1, actions[:, None])[:, 0]
        found: list[Any] = [actions, drawn, outputs[:, -1], states][: 4 if past else 3]
        return Choices(*(each.numpy(force=True) for each in found))

    def judge(self, vector: torch.Tensor, truths: Floats) -> Floats:
        """The critic's values."""
        assert self._model.critic
        values: torch.Tensor = self._model.critic(self._xp, vector.detach(), truths)[0][:, 0]
        return values.numpy(force=True)

    def _judge(
        self,
        vector: torch.Tensor,
        outputs: torch.Tensor,
        seen: Experience,
        rows: Indices,
        loss: Loss,
    ) -> tuple[torch.Tensor, Any]:
        """The values, and any further term of the loss."""
        if self._model.critic:
            outputs = self._model.critic(self._xp, vector, seen.truths[rows])[0]
        return outputs[:, -1], 0

    def _reference(self, observations: Floats, masks: Mask, past: Any, loss: Loss) -> torch.Tensor:
        if loss.anchor:
            return self._tensor(loss.anchor(observations, masks))
        magnet = self._model.policy(self._xp, loss.magnet, observations, past)[0]
        return self._log_chances(magnet, masks)

    def gradient(
        self, vector: torch.Tensor, seen: Experience, rows: Indices, loss: Loss
    ) -> tuple[torch.Tensor, NDArray[np.float64]]:
        """The gradient of the loss, and the `MEASURES`, both summed over these rows."""
        model, vector = self._model, vector.detach().requires_grad_()
        rows, past = seen.in_sequence(rows)
        observations, masks = seen.observations[rows], seen.masks[rows]
        outputs = model.policy(self._xp, vector, observations, past)[0]
        logs = self._log_chances(outputs, masks)
        drawn = logs.gather(1, self._tensor(seen.actions[rows])[:, None])[:, 0]
        log_ratio = drawn - self._tensor(seen.log_chances[rows])
        ratio, advantage = log_ratio.clamp(max=30).exp(), self._tensor(seen.advantages[rows])
        free, held = ratio * advantage, ratio.clamp(1 - loss.clip, 1 + loss.clip) * advantage
        chances = logs.softmax(dim=1)  # `exp` is far slower where it underflows
        entropy = -(chances * logs).sum()
        values, total = self._judge(vector, outputs, seen, rows, loss)
        error = (values - self._tensor(seen.returns[rows])).square().sum()
        total += -torch.minimum(free, held).sum() - loss.entropy * entropy + loss.value * error
        if loss.kl:
            reference = self._reference(observations, masks, past, loss)
            total = total + loss.kl * (chances * (logs - reference)).sum()
        measures = [entropy, (ratio - 1 - log_ratio).sum(), (held < free).sum(), error]
        return torch.autograd.grad(total, vector)[0], np.array([each.item() for each in measures])
