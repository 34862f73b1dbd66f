"""Training the advised network. The truth teaches its belief head, and steadies its values."""

from threading import Lock
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from jinx_agents.advisers import adviser_of
from jinx_agents.networks.network import NUMPY, belief_odds, values_given
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.runtime.stateful import SeatStates
from jinx_training.native import kernels
from jinx_training.native.autograd import Autograd, Choices, Loss
from jinx_training.native.experience import Experience
from jinx_training.native.operations import CompiledOperations
from jinx_training.native.plan import Plan
from jinx_training.native.worker import Worker


class AdvisedPasses(Autograd):
    def act_knowing(
        self, vector: torch.Tensor, notes: Floats, masks: Mask, luck: Floats, truths: Floats
    ) -> Choices:
        """`act`, where the truth bears on the values alone."""
        if isinstance(self._xp, CompiledOperations):
            outputs = self._model.policy(NUMPY, vector.numpy(force=True), notes)[0]
        else:
            outputs = self._model.policy(self._xp, vector.detach(), notes)[0].numpy(force=True)
        actions, log_chances = np.empty(len(masks), np.int64), np.empty(len(masks), np.float32)
        first, stop = kernels.legal_span(masks, np.arange(len(masks)))
        kernels.sample(
            outputs[:, first : stop + 1].copy(), first, masks, luck, actions, log_chances
        )
        return Choices(actions, log_chances, values_given(outputs, truths))

    def _judge(
        self,
        vector: torch.Tensor,
        outputs: torch.Tensor,
        seen: Experience,
        rows: Indices,
        loss: Loss,
    ) -> tuple[torch.Tensor, Any]:
        truths = self._tensor(seen.truths[rows])
        odds = belief_odds(outputs, truths.shape[1])
        surprise = binary_cross_entropy_with_logits(odds, truths, reduction="sum")
        return values_given(outputs, truths), loss.belief * surprise

    def _reference(self, observations: Floats, masks: Mask, past: Any, loss: Loss) -> torch.Tensor:
        return self._tensor(observations[:, -masks.shape[1] :])  # the adviser's prior


class AdvisedWorker(Worker):
    """A decision that the adviser leaves no choice in is played, and not kept."""

    def __init__(self, plan: Plan, games: int, passes: AdvisedPasses, asking: Lock) -> None:
        super().__init__(plan, games, passes, asking)
        self._adviser, self._act_knowing = adviser_of(plan.game), passes.act_knowing

    def deal(self, rng: np.random.Generator, snapshots: Any) -> None:
        super().deal(rng, snapshots)
        adviser: Any = self._adviser
        self._minds = SeatStates(adviser, self._batch.seeds(), self._batch.players)

    def _learn(self, vector: torch.Tensor, games: Indices) -> Indices:
        step, seen, seeds = self._step, self.seen, self._batch.seeds()
        dealt = games[seeds[games] != self._minds.game_seeds[games]]
        self._minds.restart(dealt, seeds[dealt])
        seats = step.seat[games]
        view = step.observation[games], step.action_mask[games]
        notes, opened = self._minds.probabilities(games, seats, *view)
        actions, free = opened.argmax(axis=1), np.flatnonzero(opened.sum(axis=1) > 1)
        if len(free):
            rows = seen.link(games[free], step.seat)
            notes.take(free, 0, seen.observations[rows], "clip")
            seen.masks[rows] = opened[free]
            hidden = self._batch.hidden_state()[games[free]]
            seen.truths[rows] = truths = self._adviser.truths(hidden, seats[free])
            luck = self._rng.random(len(free), np.float32)
            chosen = self._act_knowing(vector, seen.observations[rows], opened[free], luck, truths)
            seen.actions[rows], seen.log_chances[rows], seen.values[rows], _ = chosen
            actions[free] = chosen.actions
        self._minds.played(games, seats, actions)
        return np.asarray(actions)
