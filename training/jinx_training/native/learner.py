"""PPO with an entropy bonus, a pull towards a magnet or an anchor, and averaged weights."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from jinx_agents.networks.design import ADVISED
from jinx_agents.tensor_files import Tensors
from jinx_agents.weights import Weights
from jinx_training.imitation import imitate
from jinx_training.native.adam import Adam
from jinx_training.native.advised import AdvisedPasses, AdvisedWorker
from jinx_training.native.autograd import MEASURES, Autograd, Loss
from jinx_training.native.compiled import Compiled
from jinx_training.native.hybrid import Hybrid
from jinx_training.native.network import Model, first_vector
from jinx_training.native.operations import CompiledOperations, TorchOperations
from jinx_training.native.parallel import CAN_FORK, Parallel, shared
from jinx_training.native.plan import Plan
from jinx_training.native.share import Share, divide
from jinx_training.native.worker import Worker


class Report(NamedTuple):
    """What one rollout and its update came to. `mean_return` is None if no game ended."""

    games: int
    mean_return: float | None
    measures: dict[str, float]


class Learner:
    """It takes a plan for each table that it is to play at.

    With `threads` above 1 it forks, unless told that some agent might not bear that. Threads then
    do the same work, to the same result.
    """

    def __init__(self, *plans: Plan, fork: bool = True) -> None:
        config, device = plans[0].config, find_device(plans[0].config.device)
        self._plans, self._config = plans, config
        self._models: list[Model] = []
        for plan in plans:
            self._models.append(
                Model(plan.game, config, self._models[-1].size if self._models else 0)
            )
        first = first_vector(self._models, np.random.default_rng(config.seed), plans[0].start)
        self.vector = shared(torch.from_numpy(first).to(device)).requires_grad_()
        self._magnet, self._mean = shared(self.vector.detach()), self.vector.detach().clone()
        self._snapshots: list[torch.Tensor] = []
        self.steps = self._averaged = 0
        plain = config.autograd or device.type != "cpu"
        self._operations = (TorchOperations if plain else CompiledOperations)(device)
        passes: Any = Hybrid if config.design else Compiled
        worker = AdvisedWorker if config.network == ADVISED else Worker
        if plain or worker is AdvisedWorker:
            kind = AdvisedPasses if worker is AdvisedWorker else Autograd
            passes = partial(kind, operations=self._operations)
        parts, asking = -(-config.threads // len(plans)), Lock()
        workers = [
            worker(plan, len(games), passes(model), asking)
            for plan, model in zip(plans, self._models, strict=True)
            for games in np.array_split(np.arange(plan.games), min(parts, plan.games))
        ]
        shares = [
            Share(number, group, self.vector.detach(), self._magnet)
            for number, group in enumerate(divide(workers, config.threads))
        ]
        gradients = [share.gradient for share in shares]
        self._adam = Adam(self.vector.detach(), gradients, config.momentum, compiled=not plain)
        # Autograd starts a thread for each GPU that it finds, and then refuses to run in a fork.
        if passes is not Compiled and torch.accelerator.is_available():
            fork = False
        with single_threaded_libraries():
            self._shares = Parallel(shares, fork and CAN_FORK and device.type == "cpu")

    def close(self) -> None:
        """End the other processes now, and not when this is collected."""
        self._shares.close()

    def imitate(self, progress: bool) -> None:
        """A memory takes no part in it, since `scripted` has none."""

        def logits(model: Model, observations: torch.Tensor) -> Any:
            return model.policy(self._operations, self.vector, observations.numpy())[0][
                :, :-1
            ].cpu()

        config, tables = self._config, zip(self._plans, self._models, strict=True)
        pupils = [(plan.game, partial(logits, model)) for plan, model in tables]
        imitate(pupils, [self.vector], config.imitation_steps, config.seed, progress)
        self._magnet.copy_(self.vector.detach())

    def leg(self) -> Iterator[Report]:
        """Train up to the next checkpoint.

        A leg deals fresh games from its own seed. A checkpoint then needs no game in progress and
        no generator, and a resumed run is the same as an unbroken one.
        """
        config = self._config
        self._shares.call("deal", self.steps, self._snapshots)
        for _ in range(config.leg):
            games, seats, earned, steps, *moments = np.sum(self._shares.call("play"), 0).tolist()
            measures = self._update(*moments)
            self.steps += int(steps)
            self._follow()
            yield Report(int(games), earned / seats if seats else None, measures)
            if self.steps >= config.steps:
                break
        if config.past_share:
            self._snapshots = [*self._snapshots, self.vector.detach().clone()][-config.pool :]

    def _update(self, rows: float, total: float, squares: float) -> dict[str, float]:
        """Learn from a rollout, given the count, sum and squares of its advantages."""
        if not rows:  # no seat has acted twice yet
            return {}
        config, done, mean = self._config, self.steps / self._config.steps, total / rows
        self._shares.call("standardise", mean, max(squares / rows - mean**2, 0) ** 0.5 + 1e-8)
        rate = config.learning_rate * (1 - done)
        entropy = config.entropy * config.entropy_decay**done
        loss = Loss(config.clip, entropy, config.kl, config.value_weight, config.belief_weight)
        sums = np.zeros(1)
        for _ in range(config.epochs):
            for number in range(config.minibatches):
                counts, each = zip(*self._shares.call("differentiate", number, loss), strict=True)
                if count := sum(counts):
                    self._adam.step(count, rate)
                    sums = sums + sum(each)
        means = sums / (config.epochs * rows)
        return {**dict(zip(MEASURES, means.tolist(), strict=True)), "learning_rate": rate}

    def _follow(self) -> None:
        config, latest = self._config, self.vector.detach()
        if config.kl:
            self._magnet.lerp_(latest, config.magnet_rate)
        if config.average and self.steps > (1 - config.average) * config.steps:
            self._averaged += 1
            self._mean.lerp_(latest, 1 / self._averaged)

    def weights(self) -> Weights:
        """The policy so far: the mean of the weights once averaging has begun."""
        vector, game = self._mean if self._averaged else self.vector, self._plans[0].game
        about = {
            "game": game.name,
            "rules_version": game.version,
            "options": game.options.as_dict(),
        }
        return Weights(**self._models[0].policy.export(vector.numpy(force=True)) | about)

    def state(self) -> tuple[dict[str, Any], Tensors]:
        """All that `restore` needs to go on from the end of a leg."""
        tensors = {"vector": self.vector, "magnet": self._magnet, "mean": self._mean}
        tensors |= self._adam.state()
        tensors |= {f"past.{age}": each for age, each in enumerate(self._snapshots)}
        about = {"steps": self.steps, "averaged": self._averaged, "past": len(self._snapshots)}
        return about, {name: tensor.numpy(force=True) for name, tensor in tensors.items()}

    def restore(self, about: dict[str, Any], arrays: Tensors) -> None:
        tensors = {name: torch.tensor(a, device=self.vector.device) for name, a in arrays.items()}
        self.vector.detach().copy_(tensors["vector"])
        self._magnet.copy_(tensors["magnet"])
        self._mean = tensors["mean"]
        self._adam.restore(tensors)
        self._snapshots = [tensors[f"past.{age}"] for age in range(about["past"])]
        self.steps, self._averaged = about["steps"], about["averaged"]


def find_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except Exception as error:  # each of torch's backends fails in its own way
        cause = str(error).partition("\n")[0]
        raise ValueError(f"cannot use the device {name!r:.80}: {cause:.200}") from error
    return device


@contextmanager
def single_threaded_libraries() -> Iterator[None]:
    """Each share keeps to one core, so sums round alike however many cores there are."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1, "blas"):
            yield
    finally:
        torch.set_num_threads(before)
