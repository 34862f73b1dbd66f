"""Worlds in which a policy plays the other seats: it draws hidden actions, and weighs the rest."""

from typing import Any, NamedTuple

import numpy as np

from jinx_envs.engine.chance import UNSET
from jinx_envs.engine.runtime.heard import Heard
from jinx_envs.engine.runtime.policy import BatchedPolicy
from jinx_envs.engine.runtime.sampling import PolicyError
from jinx_envs.engine.runtime.stateful import Decisions, hears_events, is_stateful
from jinx_envs.engine.state import EVENT_WIDTH, OUTBOX_SLACK, Floats, Mask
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
from jinx_envs.engine.worlds.replayer import Keys, Replayer, no_deals
from jinx_envs.engine.worlds.trail import FACTS, SLOTS, Reals

TREMBLE = 1e-3
"""How often a modelled seat plays at random, so that no legal action rules a world out."""
_PASSES = 32  # over one segment, at the most


class _Runs(NamedTuple):
    """A row for each replay under way."""

    bank: Any
    keys: Keys
    log_weight: Reals
    family: Wholes
    script: Wholes
    steps: Wholes
    memories: Any  # a stateful policy's, by seat
    last: Wholes  # each seat's latest action
    mail: Any  # every event so far, if the policy hears them
    mailed: Wholes
    read: Wholes  # how many had been told at each seat's latest decision

    def take(self, rows: Any) -> "_Runs":
        return _Runs(*(column[rows] for column in self))

    def heard(self, rows: Wholes, seats: Wholes) -> Heard:
        """What these seats have been told since they last decided, which they do now."""
        mail, places = self.mail[rows], np.arange(self.mail.shape[1])
        new = (self.read[rows, seats, None] <= places) & (places < self.mailed[rows, None])
        new &= mail[:, :, 0] >> seats[:, None] & 1 == 1
        self.read[rows, seats] = self.mailed[rows]
        return Heard(mail[new][:, 1:].copy(), np.append(0, np.cumsum(new.sum(1))), seats)


class ModelledSampler:
    def __init__(
        self,
        replayer: Replayer,
        policy: BatchedPolicy,
        count: int,
        replays: int | None,
        rng: np.random.Generator,
    ) -> None:
        count = min(count, replays or count)
        self._passes = min(_PASSES, replays // count) if replays else _PASSES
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
            seeds = self._rng.integers(1 << 31, size=count * players)
            first = np.asarray(self._policy.initial_state(seeds))
            memories = first.reshape(count, players, *first.shape[1:])
        self._families += count
        return _Runs(
            self._replayer.new_bank(count),
            np.zeros((count, self._replayer.segments, SLOTS), np.int32),
            np.zeros(count),
            self._families - np.arange(count),
            np.zeros((count, 0), np.int64),
            np.zeros(count, np.int64),
            memories,
            np.full((count, players), -1),
            np.zeros((count, 0, EVENT_WIDTH), np.int32),
            np.zeros(count, np.int64),
            np.zeros((count, players), np.int64),
        )

    def _cross(self, parents: _Runs | None, segment: int) -> _Runs:
        """Pass after pass through one segment, until enough have come through."""
        found: list[_Runs] = []
        while len(found) < self._passes:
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
        steps = max(each.script.shape[1] for each in found)
        events = max(each.mail.shape[1] for each in found)
        found = [
            each._replace(script=_widened(each.script, steps), mail=_widened(each.mail, events))
            for each in found
        ]
        return _Runs(*map(np.concatenate, zip(*found, strict=True)))

    def _pass(self, runs: _Runs, segment: int) -> _Runs:
        game, replayer, count = self._game, self._replayer, len(runs.keys)
        keys = runs.keys[:, segment] = new_keys((count, SLOTS), self._rng)
        rows, arrived = np.arange(count), np.zeros(count, bool)
        actors, actions = np.zeros(count, np.int64), np.full(count, BEGIN)
        replayer.spent += count / replayer.segments
        while len(rows):
            if hears_events(self._policy):
                room = runs.mailed.max() + game.burst + OUTBOX_SLACK
                runs = runs._replace(mail=_widened(runs.mail, -(-room // 64) * 64))
            hints, logs = np.zeros(len(rows), np.int64), np.zeros(len(rows))
            seen = np.zeros((len(rows), game.layout.size), np.float32)
            masks = np.zeros((len(rows), game.actions), np.int8)
            given = (replayer.states, replayer.raw, runs.bank, *replayer.sight, segment, keys)
            self._step(
                *given, rows, actions, actors, hints, seen, masks, logs, runs.mail, runs.mailed
            )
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
                heard = runs.heard(*at) if hears_events(policy) else None
                asked = Decisions(seen[others], masks[others], runs.last[at], heard)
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


def _widened(table: Any, width: int) -> Any:
    if table.shape[1] >= width:
        return table
    return np.pad(table, [(0, 0), (0, width - table.shape[1]), (0, 0)][: table.ndim])
