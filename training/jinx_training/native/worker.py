"""Some games at one table: a worker plays them, and keeps their decisions."""

from collections.abc import Sequence
from threading import Lock

import numpy as np
import torch
from numpy.typing import NDArray

from jinx_agents.networks.network import Past
from jinx_envs import Batch
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.options import MAX_SEED
from jinx_envs.engine.runtime.policy import Actor, Policy
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.exact import probabilities
from jinx_training.imitation import SMOOTHING
from jinx_training.native.autograd import Autograd, Choices
from jinx_training.native.compiled import Compiled
from jinx_training.native.experience import Experience
from jinx_training.native.hybrid import Hybrid
from jinx_training.native.plan import Plan
from jinx_training.native.seating import LEARNER, draw_seats


class Worker:
    """`asking` is held while another agent is called, since a user's may not bear threads."""

    def __init__(
        self, plan: Plan, games: int, passes: Autograd | Compiled | Hybrid, asking: Lock
    ) -> None:
        self.passes, self.seen = passes, Experience(plan.game, plan.config, games)
        self.plan, self._asking = plan, asking
        self._batch, self._games = Batch(plan.game, games), np.arange(games)
        self._others = [Actor(self._batch, other) for other in plan.others]
        # Of a recurrent network in each seat, be it the learner or a snapshot.
        self._states = np.zeros((games, plan.game.players, plan.config.memory), np.float32)
        self._last_actions = np.zeros((games, plan.game.players), np.int64)

    def deal(self, rng: np.random.Generator, snapshots: Sequence[torch.Tensor]) -> None:
        """Start afresh, with all luck from `rng`."""
        self._rng, self._snapshots = rng, list(snapshots)
        self._alone = not self._others and not snapshots
        self._step = self._batch.reset(int(rng.integers(MAX_SEED)))
        self._holders = draw_seats(self.plan, len(snapshots), self._batch.teams(), rng)
        self._states[:], self._last_actions[:] = 0, -1
        self.seen.clear()

    def play(self, vector: torch.Tensor) -> NDArray[np.float64]:
        """One rollout. Returns the games that ended, their learning seats and summed returns,
        and the learner's decisions."""
        seen, tally = self.seen, np.zeros(4)
        seen.keep_open()
        first = seen.count
        while seen.count - first < len(self._games) * self.plan.config.horizon:
            actions = self._learn(vector, self._games) if self._alone else self._mixed(vector)
            self._step = step = self._batch.step(actions)
            seen.pay(step, tally)
            if self._states.size:
                self._states[step.ended], self._last_actions[step.ended] = 0, -1
            if not self._alone and step.ended.any():
                dealt = len(self._snapshots), self._batch.teams()[step.ended], self._rng
                self._holders[step.ended] = draw_seats(self.plan, *dealt)
        tally[-1] = seen.count - first
        return tally

    def ask_anchor(self, anchor: Policy, observations: Floats, masks: Mask) -> Floats:
        """Smoothed, since the pull away from an action that the anchor never plays is endless."""
        with self._asking:
            chances = probabilities(anchor, observations, masks)
        spread = SMOOTHING / masks.sum(axis=1, keepdims=True)
        return np.log((1 - SMOOTHING) * chances + spread, dtype=np.float32)

    def _mixed(self, vector: torch.Tensor) -> Indices:
        step, actions = self._step, np.empty_like(self._games)
        holders = self._holders[self._games, step.seat]
        for holder in np.flatnonzero(np.bincount(holders - LEARNER)) + LEARNER:
            games = np.flatnonzero(holders == holder)
            if holder == LEARNER:
                actions[games] = self._learn(vector, games)
                continue
            view = step.observation[games], step.action_mask[games]
            if holder < len(self._others):
                with self._asking:
                    actions[games] = self._others[holder].choose(games, step.seat[games], *view)
            else:
                snapshot = self._snapshots[holder - len(self._others)]
                actions[games] = self._act(snapshot, games, *view).actions
        return actions

    def _past(self, games: Indices) -> Past:
        seats = games, self._step.seat[games]
        return Past(self._states[seats], self._last_actions[seats])

    def _act(
        self, vector: torch.Tensor, games: Indices, observations: Floats, masks: Mask
    ) -> Choices:
        luck = self._rng.random(len(games), np.float32)
        if not self._states.size:
            return self.passes.act(vector, observations, masks, luck)
        chosen = self.passes.act(vector, observations, masks, luck, self._past(games))
        seats = games, self._step.seat[games]
        self._states[seats], self._last_actions[seats] = chosen.states, chosen.actions
        return chosen

    def _learn(self, vector: torch.Tensor, games: Indices) -> Indices:
        seen = self.seen
        rows = seen.add(self._step, games)
        if self._states.size:
            seen.states[rows], seen.last_actions[rows], _ = self._past(games)
        chosen = self._act(vector, games, seen.observations[rows], seen.masks[rows])
        seen.actions[rows], seen.log_chances[rows], seen.values[rows], _ = chosen
        if self.plan.config.critic:
            seats = np.eye(self._batch.players, dtype=np.float32)[self._step.seat[games]]
            parts = seen.observations[rows], self._batch.hidden_state()[games], seats
            np.concatenate(parts, axis=1, out=seen.truths[rows])
            seen.values[rows] = self.passes.judge(vector, seen.truths[rows])
        return seen.actions[rows]
