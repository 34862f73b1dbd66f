"""What an agent is, and how `jinx_envs` finds one by name without importing `jinx_agents`."""

from collections.abc import Callable
from copy import copy
from importlib.metadata import entry_points
from os import PathLike
from typing import Any, Protocol, TypeGuard, cast

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.game import Game
from jinx_envs.engine.runtime.batch import Batch, Step
from jinx_envs.engine.runtime.encodings import ORDINARY
from jinx_envs.engine.runtime.heard import Heard
from jinx_envs.engine.runtime.sampling import Indices, Sampler
from jinx_envs.engine.runtime.stateful import (
    SeatedPolicy,
    SeatStates,
    StatefulPolicy,
    hears_events,
    is_stateful,
)
from jinx_envs.engine.runtime.table import Table
from jinx_envs.engine.state import Floats, Mask
from jinx_envs.engine.view import View

Policy = Callable[[Floats, Mask], NDArray[Any]]
"""Maps observations and masks, a row for each decision, to the probability of each action."""


class MemoryAgent(Protocol):
    """An agent that remembers. Each seat of each game gets its own shallow copy."""

    def reset(self, game: Game[Any], seat: int) -> None:
        """Start a game in `seat`. Make all memory here, since copies share the rest."""

    def decide(self, view: View) -> NDArray[Any]:
        """The probability of each action, given all that the seat has been told."""


BatchedPolicy = Policy | StatefulPolicy
Agent = BatchedPolicy | MemoryAgent


def has_memory(agent: object) -> TypeGuard[MemoryAgent]:
    return hasattr(agent, "decide") and hasattr(agent, "reset")


def is_agent(agent: object) -> bool:
    return callable(agent) or has_memory(agent) or is_stateful(agent)


def uniform(observation: Floats, action_mask: Mask) -> Floats:
    """The `random` agent: every legal action is equally likely."""
    legal = np.asarray(action_mask, np.float32)
    return legal / legal.sum(axis=-1, keepdims=True)


def find_agent(game: Game[Any], agent: Any) -> Agent:
    """An agent from a name, a path or "module:callable". An agent itself passes through."""
    if agent is None or (isinstance(agent, str) and agent == "random"):
        return uniform
    if isinstance(agent, str | PathLike):
        for entry in entry_points(group="jinx_envs.agents", name="load"):
            found: Agent = entry.load()(game, agent)
            return found
        raise ValueError(f"cannot find the agent {agent!r}: jinx_agents is not installed")
    if not is_agent(agent):
        raise ValueError(f"an agent must be a name, a path or a policy, not {agent!r}")
    return agent


def find_policy(game: Game[Any], agent: Any) -> BatchedPolicy:
    """`find_agent`, where play is batched."""
    found = find_agent(game, agent)
    if has_memory(found):
        raise ValueError("an agent with memory cannot play in a batch; use the single-game env")
    return cast(BatchedPolicy, found)


def seated(agent: Agent, game: Game[Any], seat: int) -> Agent | SeatedPolicy:
    """The agent, ready to play one game in `seat`."""
    if not has_memory(agent):
        return SeatedPolicy(agent, seat) if is_stateful(agent) else agent
    own = copy(agent)
    own.reset(game, seat)
    return own


def choose(agent: Any, table: Table, seat: int, sampler: Sampler) -> int:
    """Sample a seated agent's action at a table."""
    observation, mask = table.observe(seat)
    masks = mask[None]
    if agent is uniform:
        return int(sampler.uniform(masks)[0])
    if isinstance(agent, SeatedPolicy):
        return int(sampler.weighted(agent.probabilities(table), masks)[0])
    if has_memory(agent):
        return int(sampler.weighted([agent.decide(table.view(seat))], masks)[0])
    return int(sampler.weighted(agent(observation[None], masks.copy()), masks)[0])


def words_of(agent: Any, game: Game[Any]) -> str:
    """What a seated agent says with the action just chosen: its `words`, under free talk."""
    words = getattr(agent, "words", "") if game.free_talk else ""
    return words if isinstance(words, str) else ""


def choose_many(
    policy: Policy, batch: Batch, games: Indices, observations: Floats, masks: Mask
) -> Indices:
    """Sample a policy's action in some games of a batch, given just those games' rows."""
    if policy is uniform:
        return batch.random_actions(games)
    return batch.sampler.weighted(policy(observations, masks.copy()), masks, games)


class Actor:
    """Plays an agent in the games of a `Batch`, and keeps each seat's state if it has one.

    `agent` is a policy, a stateful policy, a name or a path. Ask it about every decision of the
    seats that it holds, and play what it answers. It notices new games by itself.
    """

    def __init__(self, batch: Batch, agent: Any) -> None:
        if batch.encoding.name != ORDINARY:
            raise ValueError(f"agents read ordinary observations, not {batch.encoding.name} ones")
        self.batch, self.policy = batch, find_policy(batch.game, agent)
        if hears_events(self.policy):
            batch.keep_events()
        self._states: SeatStates | None = None
        self._sampler: Sampler | None = None

    def act(self, step: Step, where: Any = None) -> Indices:
        """An action for each game of a whole step, or for those where `where` is true."""
        games = np.arange(self.batch.games)[slice(None) if where is None else where]
        seen = step.seat[games], step.observation[games], step.action_mask[games]
        return self.choose(games, *seen)

    def choose(self, games: Indices, seats: Indices, observations: Floats, masks: Mask) -> Indices:
        """`act` for the games with these numbers, given just their rows."""
        if not len(games):
            return np.zeros(0, np.int64)
        if not is_stateful(self.policy):
            return choose_many(cast(Policy, self.policy), self.batch, games, observations, masks)
        states = self._states_now(self.policy, games)
        weights = states.probabilities(games, seats, observations, masks)
        actions = self.batch.sampler.weighted(weights, masks, games)
        states.played(games, seats, actions)
        return actions

    def _states_now(self, policy: StatefulPolicy, games: Indices) -> SeatStates:
        """A reset makes a new sampler, and a game that restarts by itself gets a new seed."""
        sampler, seeds = self.batch.sampler, self.batch.seeds()
        if self._states is None or sampler is not self._sampler:
            self._states = SeatStates(policy, seeds, self.batch.players, self._heard)
            self._sampler = sampler
        dealt = games[seeds[games] != self._states.game_seeds[games]]
        self._states.restart(dealt, seeds[dealt])
        return self._states

    def _heard(self, games: Indices, seats: Indices) -> Heard:
        return self.batch.events(games)
