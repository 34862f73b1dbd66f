"""Stateful policies for tests, and what they play."""

from hashlib import sha256

import numpy as np

import jinx_envs
from jinx_benchmarks.playing import play_table
from jinx_envs.engine.policy import Actor


class Hasher:
    """Its every move depends on its seed, and on all that it has seen and done."""

    def initial_state(self, seeds):
        return seeds.copy()

    def step(self, state, decisions):
        seen = np.rint(decisions.observation * 1000).astype(np.int64).sum(axis=1)
        state = (state * 48271 + seen + 7 * decisions.last_action) % (2**31 - 1)
        mask = decisions.action_mask
        nth = 1 + state % mask.sum(axis=1)
        return mask * (mask.cumsum(axis=1) == nth[:, None]), state


class Counter:
    """In three rounds of `guess` without moves, fails unless it has counted the rounds right."""

    asked = 0

    def initial_state(self, seeds):
        return np.zeros(len(seeds))

    def step(self, state, decisions):
        Counter.asked += len(state)
        assert np.array_equal(state, np.rint(3 * decisions.observation[:, 2]))
        return decisions.action_mask, state + 1


def actions_of(game, seed):
    """The game that this seed gives with a `Hasher` in every seat, as a record lists it."""
    return [list(each) for each in play_table(game, [Hasher()] * game.players, seed).decisions]


def moves_digest(game, policy, games=50, steps=80):
    """A hash of all that a policy plays in every seat of some games."""
    batch = jinx_envs.Batch(game, games, seed=0)
    actor, step, digest = Actor(batch, policy), batch.reset(), sha256()
    for _ in range(steps):
        if isinstance(policy, Told):
            policy.truth = batch.state()
        actions = actor.act(step)
        digest.update(actions.astype("<i8").tobytes())
        step = batch.step(actions)
    return digest.hexdigest()[:12]


class Told:
    """An oracle as a stateful policy. Set `truth` before each step."""

    def __init__(self, oracle):
        self.oracle, self.initial_state, self.truth = oracle, oracle.initial_state, None

    def step(self, state, decisions):
        return self.oracle.step(state, decisions, self.truth)
