"""One way to drive both PettingZoo APIs, seeing only what the outermost env returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from random import Random
from types import ModuleType
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv

from jinx_envs.engine.runtime.table import Table
from jinx_envs.testing.promises import freeze

MakeEnv = Callable[[], Any]
Actions = dict[Any, Any]


def parts(env: Any, kinds: tuple[type, ...], depth: int = 8) -> Iterator[Any]:
    """The objects of these kinds that an env holds, however it is wrapped, nearest first."""
    level, seen = [env], {id(env)}
    for _ in range(depth):
        inner = []
        for holder in level:
            if isinstance(holder, kinds):
                yield holder
            elif not isinstance(holder, spaces.Space | type | ModuleType):
                for value in getattr(holder, "__dict__", {}).values():
                    if id(value) not in seen:
                        seen.add(id(value))
                        inner.append(value)
        level = inner


def mask_of(seen: Mapping[str, Any]) -> Any:
    for holder in (seen["observation"], seen["info"]):
        for key in ("action_mask", "mask"):
            if isinstance(holder, Mapping) and isinstance(holder.get(key), np.ndarray):
                return holder[key]
    return None


class Driver(ABC):
    def __init__(self, env: Any) -> None:
        self.env = env

    @property
    def table(self) -> Table | None:
        """The table underneath, if the env runs on our engine."""
        table = getattr(self.env.unwrapped, "table", None)
        return table if isinstance(table, Table) else next(parts(self.env, (Table,)), None)

    @abstractmethod
    def reset(self, seed: int | None) -> None: ...

    @abstractmethod
    def step(self, actions: Actions) -> None: ...

    @abstractmethod
    def acting(self) -> list[Any]:
        """The agents that the next step needs an action from; none once the game is over."""

    @abstractmethod
    def present(self) -> list[Any]:
        """The agents that can be seen now, idle ones included."""

    @abstractmethod
    def see(self, agent: Any) -> dict[str, Any]:
        """An agent's observation, reward, termination, truncation and info, not copied."""

    @abstractmethod
    def turn(self, agent: Any) -> dict[str, Any]:
        """The same for an acting agent, by the route that a training loop takes."""

    def choose(self, agent: Any, rng: Random, like: Any = None, unlike: Any = None) -> Any:
        """A random legal action: `like` if that is legal, and not `unlike` if there is a choice."""
        seen, space = self.turn(agent), self.env.action_space(agent)
        if seen["termination"] or seen["truncation"]:
            return None
        if not isinstance(space, spaces.Discrete):
            space.seed(rng.getrandbits(32))
            return space.sample() if like is None else like
        mask = mask_of(seen)
        marked = np.arange(space.n) if mask is None else np.flatnonzero(mask)
        legal = (marked + space.start).tolist()
        if like in legal:
            return like
        return rng.choice([action for action in legal if action != unlike] or legal or [0])

    def random_actions(self, rng: Random) -> Actions:
        return {agent: self.choose(agent, rng) for agent in self.acting()}

    def frame(self) -> dict[str, Any]:
        """What a training loop sees at this step, frozen."""
        return {str(agent): freeze(self.turn(agent)) for agent in self.acting()}


def _named(*values: Any) -> dict[str, Any]:
    names = ("observation", "reward", "termination", "truncation", "info")
    return dict(zip(names, values, strict=True))


class AECDriver(Driver):
    def reset(self, seed: int | None) -> None:
        self.env.reset(seed=seed)

    def step(self, actions: Actions) -> None:
        self.env.step(actions[self.env.agent_selection])

    def acting(self) -> list[Any]:
        return [self.env.agent_selection] if self.env.agents else []

    def present(self) -> list[Any]:
        return list(self.env.agents)

    def see(self, agent: Any) -> dict[str, Any]:
        env = self.env
        by_agent = (env.rewards, env.terminations, env.truncations, env.infos)
        return _named(env.observe(agent), *(values[agent] for values in by_agent))

    def turn(self, agent: Any) -> dict[str, Any]:
        return _named(*self.env.last())


class ParallelDriver(Driver):
    returned: tuple[Any, ...]

    def reset(self, seed: int | None) -> None:
        observations, infos = self.env.reset(seed=seed)
        self.returned = (observations, {}, {}, {}, infos)

    def step(self, actions: Actions) -> None:
        self.returned = self.env.step(actions)

    def acting(self) -> list[Any]:
        return list(self.env.agents)

    def present(self) -> list[Any]:
        known = getattr(self.env, "possible_agents", self.env.agents)
        return [agent for agent in known if agent in self.returned[0]]

    def see(self, agent: Any) -> dict[str, Any]:
        return _named(*(values.get(agent) for values in self.returned))

    def turn(self, agent: Any) -> dict[str, Any]:
        return self.see(agent)

    def frame(self) -> dict[str, Any]:
        return {str(agent): freeze(self.see(agent)) for agent in self.present()}


def drive(env: Any) -> Driver:
    if isinstance(env, AECEnv):
        return AECDriver(env)
    if isinstance(env, ParallelEnv):
        return ParallelDriver(env)
    raise ValueError(f"make_env must return a PettingZoo AECEnv or ParallelEnv, not {env!r:.80}")


def start(make_env: MakeEnv, seed: int) -> Driver:
    driver = drive(make_env())
    driver.reset(seed)
    return driver


def play(driver: Driver, rng: Random, steps: int) -> Iterator[int]:
    """Play at random, pausing before the first step and after each."""
    yield 0
    for step in range(1, steps + 1):
        if not driver.acting():
            return
        driver.step(driver.random_actions(rng))
        yield step
