"""Checks that play a game twice: from one seed, from a copy, and with extra observing."""

import pickle
from collections.abc import Callable
from copy import copy, deepcopy
from hashlib import sha256
from itertools import zip_longest
from random import Random
from typing import Any

import numpy as np
from gymnasium.vector.utils import CloudpickleWrapper

from jinx_envs.testing.drivers import AECDriver, Driver, MakeEnv, parts, play, start
from jinx_envs.testing.promises import BrokenPromiseError, blaming, difference, freeze

_GENERATORS = (np.random.Generator, np.random.RandomState, Random)
_SEEDS = 8


def _shortened(value: Any) -> Any:
    """A frozen value with its arrays' bytes hashed, since `repr` is slow to spell them out."""
    if type(value) is dict:
        return {key: _shortened(item) for key, item in value.items()}
    if type(value) is tuple:
        return tuple(map(_shortened, value))
    return sha256(value).digest() if type(value) is bytes else value


def _digest(value: Any) -> bytes:
    return sha256(repr(_shortened(value)).encode()).digest()


def _trace(driver: Driver, steps: int, pry: Callable[[Driver], None] | None = None) -> list[Any]:
    """Each step of the rest of a game, under a fixed stream of choices."""
    frames = []
    for _ in play(driver, Random(0), steps):
        if pry:
            pry(driver)
        frames.append(_digest(driver.frame()))
    # Luck that the remaining steps never showed is still in our state.
    table = driver.table
    return [*frames, table and table.snapshot()]


def _require_same(one: list[Any], other: list[Any], promise: str, what: str) -> None:
    for step, (first, second) in enumerate(zip_longest(one, other)):
        if first != second:
            raise BrokenPromiseError(promise, f"{what}, within {step} steps")


def _luck(driver: Driver) -> list[Any]:
    """The state of each generator that the env is seen to hold."""
    table = driver.table
    if table is not None:
        state = table.true_state
        return [int(state.seed)] if state.rng else []
    return [pickle.dumps(generator) for generator in parts(driver.env, _GENERATORS)]


def check_seeding(make_env: MakeEnv, seed: int, steps: int, stochastic: bool | None) -> None:
    driver = start(make_env, seed)
    first, luck = _trace(driver, steps), _luck(driver)
    again = _trace(start(make_env, seed), steps)
    _require_same(first, again, "seed", f"two envs given the seed {seed} play different games")
    for _ in range(2):
        driver.reset(seed)
        what = f"an env given the seed {seed} again plays a different game"
        _require_same(first, _trace(driver, steps), "seed", what)
    if stochastic is False or (stochastic is None and not luck):
        return
    for other in range(seed + 1, seed + _SEEDS):
        driver = start(make_env, other)
        if _trace(driver, steps) != first or _luck(driver) != luck:
            return
    raise BrokenPromiseError("seed", f"the seed is ignored: {_SEEDS} seeds all give the same game")


def _through_pickle(env: Any) -> Any:
    try:
        return pickle.loads(pickle.dumps(env))
    except (pickle.PicklingError, AttributeError):
        # A class made inside a function has no importable name, which is no fault of the env.
        return pickle.loads(pickle.dumps(CloudpickleWrapper(env))).fn


def check_copying(make_env: MakeEnv, seed: int, steps: int) -> None:
    def paused(at: int) -> Driver:
        driver = start(make_env, seed)
        for _ in play(driver, Random(1), at):
            pass
        return driver

    def future(driver: Driver, sequel: bool) -> list[Any]:
        frames = _trace(driver, steps)
        if sequel:
            driver.reset(None)
            frames += _trace(driver, steps)
        return frames

    # Luck may be spent at the deal, so the next game counts too, unless it takes fresh entropy.
    sequel = future(paused(0), True) == future(paused(0), True)
    length = sum(1 for _ in play(start(make_env, seed), Random(1), steps))
    for at in sorted({0, (length - 1) // 2}):
        expected = future(paused(at), sequel)
        for name, clone in (("deep copy", deepcopy), ("pickle", _through_pickle)):
            original, what = paused(at), f"a {name} made at step {at} of seed {seed}"
            with blaming("copy", what):
                twin = copy(original)
                twin.env = clone(original.env)
                found = future(twin, sequel)
            _require_same(expected, found, "copy", f"{what} plays on differently")
            _require_same(expected, future(original, sequel), "copy", f"{what} alters its original")


def _pry(driver: Driver) -> None:
    env = driver.env
    if hasattr(env, "state_space"):
        env.state()
    for agent in driver.present() if hasattr(env, "observe") else ():
        first, second = freeze(env.observe(agent)), freeze(env.observe(agent))
        if first != second:
            raise BrokenPromiseError("observe", f"observing {agent} twice gives two answers")
        if isinstance(driver, AECDriver) and driver.acting() == [agent]:
            last = freeze(driver.turn(agent)["observation"])
            if last != first:
                detail = f"last() and observe({agent!r}) disagree {difference(last, first)}"
                raise BrokenPromiseError("observe", detail.strip())


def check_observing(make_env: MakeEnv, seed: int, steps: int) -> None:
    plain, pried = _trace(start(make_env, seed), steps), _trace(start(make_env, seed), steps, _pry)
    _require_same(plain, pried, "observe", f"observing every seat changes the game of seed {seed}")
