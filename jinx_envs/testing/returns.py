"""Checks on each value that an env returns during a game."""

from collections import defaultdict, deque
from collections.abc import Collection
from math import isclose
from random import Random
from typing import Any

import numpy as np

from jinx_envs.testing.drivers import AECDriver, Driver, ParallelDriver, mask_of, play
from jinx_envs.testing.promises import BrokenPromiseError, freeze

_KEPT = 256  # how many returned values are held back, to see whether the env overwrites them


class Inspector:
    """Plays games on one env, and looks at every seat after every step."""

    def __init__(self, driver: Driver, skip: Collection[str]) -> None:
        self.driver, self.skip = driver, skip
        self._kept: deque[tuple[str, Any, Any]] = deque()
        self._info_keys: dict[Any, set[Any]] = {}
        self._when = ""

    def _require(self, holds: Any, promise: str, detail: str) -> None:
        if not holds and promise not in self.skip:
            raise BrokenPromiseError(promise, f"{detail}, {self._when}")

    def play(self, seed: int, steps: int) -> None:
        driver = self.driver
        driver.reset(seed)
        ours = driver.table is not None
        unclaimed: dict[Any, float] = defaultdict(float)
        for step in play(driver, Random(seed), steps):
            self._when = f"at step {step} of seed {seed}"
            acting = driver.acting()
            for agent in driver.present():
                self._inspect(agent, driver.see(agent), ours, agent in acting)
            if isinstance(driver, ParallelDriver):
                self._keep("the dict of observations", driver.returned[0])
            elif isinstance(driver, AECDriver) and acting:
                seen = driver.turn(acting[0])
                self._inspect(acting[0], seen, ours, True)
                for agent, reward in driver.env.rewards.items():
                    unclaimed[agent] += np.asarray(reward).item()
                given, due = np.asarray(seen["reward"]).item(), unclaimed.pop(acting[0], 0.0)
                detail = f"last() pays {acting[0]} {given}, but its rewards add up to {due}"
                self._require(isclose(given, due, rel_tol=1e-5, abs_tol=1e-6), "reward", detail)
        self._release(0)

    def _inspect(self, agent: Any, seen: dict[str, Any], ours: bool, acting: bool) -> None:
        observation, info = seen["observation"], seen["info"]
        inside = self.driver.env.observation_space(agent).contains(observation)
        self._require(inside, "space", f"the observation of {agent} is outside its space")
        self._keep(f"the observation of {agent}", observation)
        for key, value in info.items():
            if isinstance(value, np.ndarray):
                self._keep(f"the {key!r} in the info of {agent}", value)
        # Our idle seats can always wait; other envs commonly give theirs an empty mask.
        mask = mask_of(seen)
        if mask is not None and (ours or (acting and not seen["termination"])):
            allowed = mask.any() or (seen["truncation"] and not ours)
            self._require(allowed, "mask", f"the mask of {agent} is empty")
        keys = self._info_keys.setdefault(agent, set(info))
        changed = sorted(map(str, keys ^ set(info)))
        self._require(not changed, "info", f"the info of {agent} gained or lost {changed}")

    def _keep(self, name: str, value: Any) -> None:
        self._kept.append((name, value, freeze(value)))
        self._release(_KEPT)

    def _release(self, leaving: int) -> None:
        while len(self._kept) > leaving:
            name, value, frozen = self._kept.popleft()
            detail = f"{name} is a reused buffer: it changed after it was returned"
            self._require(freeze(value) == frozen, "buffer", detail)
