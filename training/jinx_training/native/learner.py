"""PPO with an entropy bonus, a pull towards a magnet or an anchor, and averaged weights."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from jinx_agents.tensor_files import Tensors
from jinx_agents.weights import Weights
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.policy import Policy
from jinx_training.exact import probabilities
from jinx_training.imitation import SMOOTHING, imitate
from jinx_training.native.autograd import MEASURES, Autograd, Loss
from jinx_training.native.compiled import Compiled
from jinx_training.native.hybrid import Hybrid
from jinx_training.native.network import Model, first_vector
from jinx_training.native.operations import CompiledOperations, TorchOperations
from jinx_training.native.plan import Plan
from jinx_training.native.worker import Worker

MAX_GRADIENT = 0.5


class Report(NamedTuple):
    """What one rollout and its update came to. `mean_return` is None if no game ended."""

    games: int
    mean_return: float | None
    measures: dict[str, float]


class Learner:
    """It takes a plan for each table that it is to play at."""

    def __init__(self, *plans: Plan) -> None:
        config, device = plans[0].config, find_device(plans[0].config.device)
        self._plans, self._config, self._asking = plans, config, Lock()
        self._models: list[Model] = []
        for plan in plans:
            self._models.append(
                Model(plan.game, config, self._models[-1].size if self._models else 0)
            )
        first = first_vector(self._models, np.random.default_rng(config.seed), plans[0].start)
        self.vector = torch.from_numpy(first).to(device).requires_grad_()
        self._magnet, self._mean = self.vector.detach().clone(), self.vector.detach().clone()
        betas, fused = (config.momentum, 0.999), device.type == "cpu" or None
        self._adam = torch.optim.Adam([self.vector], betas=betas, eps=1e-5, fused=fused)
        self._snapshots: list[torch.Tensor] = []
        self.steps = self._averaged = 0
        plain = config.autograd or device.type != "cpu"
        self._operations = (TorchOperations if plain else CompiledOperations)(device)
        passes: Any = (
            partial(Autograd, device=device) if plain else Hybrid if config.design else Compiled
        )
        shares = -(-config.threads // len(plans))
        self._workers = [
            Worker(plan, len(games), passes(model), self._asking)
            for plan, model in zip(plans, self._models, strict=True)
            for games in np.array_split(np.arange(plan.games), min(shares, plan.games))
        ]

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
        config, workers = self._config, self._workers
        rng = np.random.default_rng([config.seed, self.steps, 1])
        for worker, own in zip(workers, rng.spawn(len(workers)), strict=True):
            worker.deal(own, self._snapshots)
        with ThreadPoolExecutor(config.threads) as pool:
            each: Callable[..., Any] = pool.map if config.threads > 1 else map
            for _ in range(config.leg):
                tallies = list(each(lambda worker: worker.play(self.vector), workers))
                games, seats, earned, steps = np.sum(tallies, axis=0)
                measures = self._update(each, rng)
                self.steps += int(steps)
                self._follow()
                yield Report(int(games), float(earned / seats) if seats else None, measures)
                if self.steps >= config.steps:
                    break
        if config.past_share:
            self._snapshots = [*self._snapshots, self.vector.detach().clone()][-config.pool :]

    def _update(self, each: Callable[..., Any], rng: np.random.Generator) -> dict[str, float]:
        config, workers, done = self._config, self._workers, self.steps / self._config.steps
        ready = [worker.seen.estimate(config.gamma, config.gae_lambda) for worker in workers]
        known = np.concatenate([w.seen.advantages[r] for w, r in zip(workers, ready, strict=True)])
        if not len(known):  # no seat has acted twice yet
            return {}
        mean, spread = known.mean(), known.std() + 1e-8
        for seen, rows in zip((worker.seen for worker in workers), ready, strict=True):
            seen.advantages[rows] = (seen.advantages[rows] - mean) / spread
        self._adam.param_groups[0]["lr"] = rate = config.learning_rate * (1 - done)
        entropy = config.entropy * config.entropy_decay**done
        magnet, sums = self._magnet if config.kl else None, np.zeros(1)
        loss = Loss(config.clip, entropy, config.kl, config.value_weight, magnet)
        for _ in range(config.epochs):
            # Drawing each row's minibatch, unlike shuffling, leaves the rows in memory's order.
            draws = [
                w.seen.draw_parts(r, config.minibatches, rng)
                for w, r in zip(workers, ready, strict=True)
            ]
            for number in range(config.minibatches):
                parts = [rows[draw == number] for rows, draw in zip(ready, draws, strict=True)]
                if count := sum(map(len, parts)):
                    sums = sums + self._descend(each, parts, count, loss)
        means = sums / (config.epochs * len(known))
        return {**dict(zip(MEASURES, means.tolist(), strict=True)), "learning_rate": rate}

    def _descend(self, each: Callable[..., Any], parts: list[Any], count: int, loss: Loss) -> Any:
        def work(worker: Worker, rows: Any) -> Any:
            anchor = worker.plan.anchor and partial(self._anchor, worker.plan.anchor)
            return worker.passes.gradient(
                self.vector, worker.seen, rows, loss._replace(anchor=anchor)
            )

        busy = [pair for pair in zip(self._workers, parts, strict=True) if len(pair[1])]
        gradients, sums = zip(*each(work, *zip(*busy, strict=True)), strict=True)
        gradient = sum(gradients[1:], gradients[0])
        norm = float(gradient.norm()) / count
        if not np.isfinite(norm):
            raise ValueError("training has diverged; lower the learning rate")
        self.vector.grad = gradient.mul_(MAX_GRADIENT / max(norm, MAX_GRADIENT) / count)
        self._adam.step()
        return sum(sums)

    def _anchor(self, anchor: Policy, observations: Floats, masks: Mask) -> Floats:
        """Smoothed, since the pull away from an action that the anchor never plays is endless."""
        with self._asking:
            chances = probabilities(anchor, observations, masks)
        spread = SMOOTHING / masks.sum(axis=1, keepdims=True)
        return np.log((1 - SMOOTHING) * chances + spread, dtype=np.float32)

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
        tensors |= {f"adam.{key}": value for key, value in self._adam.state[self.vector].items()}
        tensors |= {f"past.{age}": each for age, each in enumerate(self._snapshots)}
        about = {"steps": self.steps, "averaged": self._averaged, "past": len(self._snapshots)}
        return about, {name: tensor.numpy(force=True) for name, tensor in tensors.items()}

    def restore(self, about: dict[str, Any], arrays: Tensors) -> None:
        tensors = {name: torch.tensor(a, device=self.vector.device) for name, a in arrays.items()}
        self.vector.detach().copy_(tensors["vector"])
        self._magnet, self._mean = tensors["magnet"], tensors["mean"]
        moments = {name[5:]: each for name, each in tensors.items() if name.startswith("adam.")}
        self._adam.load_state_dict({**self._adam.state_dict(), "state": {0: moments}})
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
    """The workers are the only threads, so sums round alike however many cores there are."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1, "blas"):
            yield
    finally:
        torch.set_num_threads(before)
