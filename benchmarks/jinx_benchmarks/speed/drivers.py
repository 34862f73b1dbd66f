"""The loops that play at random. Jinx and its peers go through the same ones.

A driver returns a `Play`: call it to take some turns, and it says how many decisions they held.
"""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

from jinx_envs import Batch, Game
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.sampling import Indices, Sampler
from jinx_envs.engine.state import Mask

Play = Callable[[int], int]
Seen = tuple[Any, Any]
"""Observations and masks, as NumPy arrays."""


def _choose(mask: Mask, luck: float) -> int:
    """A uniform legal action, from `luck` in [0, 1). A blind try settles most wide masks."""
    spot = luck * len(mask)
    action = int(spot)
    if mask[action]:
        return action
    count = 0
    for i in range(len(mask)):
        count += mask[i]
    left = int((spot - action) * count)  # the fraction is still uniform
    start = 0
    while start + 32 < len(mask):  # whole blocks add up far quicker than single entries
        block = 0
        for i in range(32):
            block += mask[start + i]
        if left < block:
            break
        start, left = start + 32, left - block
    for i in range(start, len(mask)):
        left -= mask[i]
        if left < 0:
            return i
    raise ValueError("the mask allows no action")


choose: Callable[[Mask, float], int] = njit(_choose)


def drive_one(first: Seen, step: Callable[[int], Seen], seed: int) -> Play:
    """One game at a time. `step` takes a decision and goes on to the next, in a new game if due."""
    luck = random.Random(seed).random
    seen = first

    def play(turns: int) -> int:
        nonlocal seen
        for _ in range(turns):
            seen = step(choose(seen[1], luck()))
        return turns

    return play


def drive_many(first: Seen, step: Callable[[Indices], Seen], seed: int) -> Play:
    """Many games at once. `step` takes a decision in each, and restarts those that end."""
    games = len(first[1])
    sampler = Sampler(game_seeds(seed, games))
    seen = first

    def play(turns: int) -> int:
        nonlocal seen
        for _ in range(turns):
            seen = step(sampler.uniform(seen[1]))
        return turns * games

    return play


def play_aec(env: Any, seed: int) -> Play:
    """Any AEC env with masks. Dead steps and resets take time, and are not decisions."""

    def next_decision() -> Seen:
        while True:
            seen, _, terminated, truncated, _ = env.last()
            if not (terminated or truncated):
                return seen["observation"], seen["action_mask"]
            env.step(None)
            if not env.agents:
                env.reset()

    def step(action: int) -> Seen:
        env.step(action)
        return next_decision()

    env.reset(seed=seed)
    return drive_one(next_decision(), step, seed)


def play_batch(game: Game[Any], games: int, seed: int, encoding: str = "ordinary") -> Play:
    batch = Batch(game, games, seed, encoding=encoding)

    def step(actions: Indices) -> Seen:
        after = batch.step(actions)
        return after.observation, after.action_mask

    first = batch.reset()
    return drive_many((first.observation, first.action_mask), step, seed)


def as_mask(flags: list[int]) -> Mask:
    """Several times quicker than `np.array`, for a library that answers with a list."""
    return np.frombuffer(bytearray(flags), np.int8)
