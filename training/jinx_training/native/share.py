"""One core's share of a run: its workers' rollouts, and their part of each gradient."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from jinx_training.native.autograd import MEASURES, Loss
from jinx_training.native.parallel import shared
from jinx_training.native.worker import Worker


def divide(workers: Sequence[Worker], count: int) -> list[list[Worker]]:
    """At most `count` groups with about equal work, which grows with the observation."""

    def work(group: list[Worker]) -> int:
        return sum(worker.seen.observations.size for worker in group)

    groups: list[list[Worker]] = [[] for _ in range(min(count, len(workers)))]
    for worker in sorted(workers, key=lambda worker: -work([worker])):
        min(groups, key=work).append(worker)
    return groups


class Share:
    """It may be in another process, so all that is large passes through shared tensors."""

    def __init__(
        self, number: int, workers: list[Worker], vector: torch.Tensor, magnet: torch.Tensor
    ) -> None:
        self._number, self._workers, self._config = number, workers, workers[0].plan.config
        self._vector, self._magnet = vector, magnet if self._config.kl else None
        self.gradient = shared(vector)

    def deal(self, steps: int, snapshots: Sequence[torch.Tensor]) -> None:
        """Start a leg, whose luck depends only on the seed and the steps so far."""
        self._rng = np.random.default_rng([self._config.seed, steps, 1 + self._number])
        for worker, own in zip(self._workers, self._rng.spawn(len(self._workers)), strict=True):
            worker.deal(own, snapshots)

    def play(self) -> NDArray[np.float64]:
        """A rollout. Returns `Worker.play`'s tally, then the advantages' count, sum and squares."""
        config, totals, self._ready = self._config, np.zeros(7), []
        for worker in self._workers:
            totals[:4] += worker.play(self._vector)
            self._ready.append(worker.seen.estimate(config.gamma, config.gae_lambda))
            known = worker.seen.advantages[self._ready[-1]].astype(np.float64)
            totals[4:] += len(known), float(known.sum()), float(known @ known)
        return totals

    def standardise(self, mean: float, spread: float) -> None:
        for worker in self._workers:
            advantages = worker.seen.advantages[: worker.seen.count]
            advantages[:] = (advantages - mean) / spread

    def differentiate(self, minibatch: int, loss: Loss) -> tuple[int, NDArray[np.float64]]:
        """Fill `gradient`. Returns how many rows it is summed over, and their `MEASURES`."""
        ready = list(zip(self._workers, self._ready, strict=True))
        if minibatch == 0:
            # Drawing each row's minibatch, unlike shuffling, leaves the rows in memory's order.
            self._draws: list[Any] = [
                worker.seen.draw_parts(rows, self._config.minibatches, self._rng)
                for worker, rows in ready
            ]
        count, sums = 0, np.zeros(len(MEASURES))
        self.gradient.zero_()
        for (worker, rows), draw in zip(ready, self._draws, strict=True):
            if len(part := rows[draw == minibatch]):
                anchor = worker.plan.anchor and partial(worker.ask_anchor, worker.plan.anchor)
                pulled = loss._replace(magnet=self._magnet, anchor=anchor)
                gradient, measures = worker.passes.gradient(self._vector, worker.seen, part, pulled)
                self.gradient += gradient
                count, sums = count + len(part), sums + measures
        return count, sums
