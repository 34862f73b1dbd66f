"""Worlds in which a policy plays the other seats: it draws hidden actions, and weighs the rest."""

from typing import Any, NamedTuple

import numpy as np

from jinx_envs.engine.chance import UNSET
from jinx_envs.engine.runtime.policy import BatchedPolicy
from jinx_envs.engine.runtime.sampling import PolicyError
from jinx_envs.engine.runtime.stateful import Decisions, is_stateful
from jinx_envs.engine.state import Floats, Mask
from jinx_envs.engine.worlds.guide import Wholes
from jinx_envs.engine.worlds.kernels import ARRIVED, BEGIN, kernel_for
from jinx_envs.engine.worlds.particles import (
    Particles,
    effective_size,
    new_keys,
    normalised,
    systematic,
    thinned,
)
from jinx_envs.engine.worlds.replayer import Replayer, no_deals
from jinx_envs.engine.worlds.trail import FACTS, SLOTS, Reals

TREMBLE = 1e-3
"""How often a modelled seat plays at random, so that no legal action rules a world out."""
_PASSES = 32  # over one segment, at the most


class _Runs(NamedTuple):
    """A row for each replay under way."""

    bank: Any
    keys: Wholes
    log_weight: Reals
    family: Wholes
    script: Wholes
    steps: Wholes
    memories: Any  # a stateful policy's, by seat
    last: Wholes  # each seat's latest action

    def take(self, rows: Any) -> "_Runs":
        return _Runs(*(column[rows] for column in self))


class ModelledSampler:
    def __init__(
        self, replayer: Replayer, policy: BatchedPolicy, count: int, rng: np.random.Generator
    ) -> None:
        self._replayer, self._policy, self._count, self._rng = replayer, policy, count, rng
        self._game, self._seat = replayer.game, int(replayer.states[0].brief.seat)
        self._step, self._families = kernel_for(self._game, "step", replayer.compiled), 0

    def sample(self) -> Particles:
        runs = None
        for segment in range(self._replayer.segments):
            runs = self._cross(runs, segment)
            if not len(runs.keys):
                break
        assert runs is not None
        count, facts = len(runs.keys), np.zeros((len(runs.keys), FACTS), np.int16)
        found = Particles(
            no_deals(count), runs.keys, np.zeros(count), *runs[2:4], facts, runs.script
        )
        found = thinned(found, self._count, self._rng)
        for row in range(found.size):
            script = found.script[row][found.script[row] > 0]
            found.facts[row] = self._replayer.enter(
                found.deals[row], found.keys[row], script
            ).facts[0]
        return found

    def _fresh(self) -> _Runs:
        count, players = self._count, self._game.players
        memories: Any = np.zeros((count, players))
        if is_stateful(self._policy):
            first = np.asarray(
                self._policy.initial_state(new_keys((count * players,), self._rng) >> 31)
            )
            memories = first.reshape(count, players, *first.shape[1:])
        self._families += count
        return _Runs(
            self._replayer.new_bank(count),
            np.zeros((count, self._replayer.segments, SLOTS), np.int64),
            np.zeros(count),
            self._families - np.arange(count),
            np.zeros((count, 0), np.int64),
            np.zeros(count, np.int64),
            memories,
            np.full((count, players), -1),
        )

    def _cross(self, parents: _Runs | None, segment: int) -> _Runs:
        """Pass after pass through one segment, until enough have come through."""
        found: list[_Runs] = []
        while len(found) < _PASSES:
            if parents is None:
                runs = self._fresh()
            else:
                runs = parents.take(
                    systematic(normalised(parents.log_weight), self._count, self._rng)
                )
                runs.log_weight[:] = 0
            found.append(self._pass(runs, segment))
            weights = normalised(np.concatenate([each.log_weight for each in found]))
            if effective_size(weights) >= 0.99 * self._count:
                break
        width = max(each.script.shape[1] for each in found)
        found = [each._replace(script=_widened(each.script, width)) for each in found]
        return _Runs(*map(np.concatenate, zip(*found, strict=True)))

    def _pass(self, runs: _Runs, segment: int) -> _Runs:
        game, replayer, count = self._game, self._replayer, len(runs.keys)
        keys = runs.keys[:, segment] = new_keys((count, SLOTS), self._rng)
        rows, arrived = np.arange(count), np.zeros(count, bool)
        actors, actions = np.zeros(count, np.int64), np.full(count, BEGIN)
        while len(rows):
            hints, logs = np.zeros(len(rows), np.int64), np.zeros(len(rows))
            seen = np.zeros((len(rows), game.layout.size), np.float32)
            masks = np.zeros((len(rows), game.actions), np.int8)
            given = (replayer.states, replayer.raw, runs.bank, *replayer.sight, segment, keys)
            self._step(*given, rows, actions, actors, hints, seen, masks, logs)
            runs.log_weight[rows] += logs
            arrived[rows[actors == ARRIVED]] = True
            hinted = np.where(hints < game.actions, hints, 0)
            going = (actors >= 0) & ((hints == UNSET) | (masks[np.arange(len(rows)), hinted] != 0))
            rows, actors = rows[going], actors[going]
            if len(rows):
                actions = self._decide(runs, rows, actors, hints[going], seen[going], masks[going])
                runs = runs._replace(script=_widened(runs.script, runs.steps.max() + 1))
                runs.script[rows, runs.steps[rows]], runs.last[rows, actors] = actions, actions
                runs.steps[rows] += 1
        return runs.take(arrived)

    def _decide(
        self, runs: _Runs, rows: Wholes, actors: Wholes, hints: Wholes, seen: Floats, masks: Mask
    ) -> Wholes:
        """The seat's own actions are no evidence to it, so they count as if made at random."""
        chances, others = masks / masks.sum(1, keepdims=True), actors != self._seat
        if others.any():
            at, policy = (rows[others], actors[others]), self._policy
            if is_stateful(policy):
                asked = Decisions(seen[others], masks[others], runs.last[at])
                given, runs.memories[at] = policy.step(runs.memories[at], asked)
            else:
                given = policy(seen[others], masks[others])  # type: ignore[operator]
            chances[others] += (1 - TREMBLE) * (_chances(given, masks[others]) - chances[others])
        summed = np.cumsum(chances, 1)
        drawn = (summed <= self._rng.random((len(rows), 1)) * summed[:, -1:]).sum(1)
        seen_done = hints != UNSET
        runs.log_weight[rows[seen_done]] += np.log(chances[seen_done, hints[seen_done]])
        return np.where(seen_done, hints, drawn)


def _chances(given: Any, masks: Mask) -> Reals:
    weights = np.asarray(given, np.float64)
    if weights.shape != masks.shape:
        raise PolicyError(f"the model must return the shape {masks.shape}, not {weights.shape}")
    weights = np.where(masks, weights, 0.0)
    totals = weights.sum(1, keepdims=True)
    if not ((weights >= 0).all() and (totals > 0).all() and np.isfinite(totals).all()):
        raise PolicyError("the model's weights on the legal actions must be finite, and not all 0")
    return np.asarray(weights / totals)


def _widened(script: Wholes, width: int) -> Wholes:
    if script.shape[1] >= width:
        return script
    return np.pad(script, ((0, 0), (0, width - script.shape[1])))
