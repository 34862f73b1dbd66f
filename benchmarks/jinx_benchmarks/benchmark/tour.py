"""Plays a benchmark's deals on many scripts, which take them in turn.

A chunk must be one range of deals on one script, so a script's own deals are numbered together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from os import PathLike
from typing import Any

import numpy as np

from jinx_agents.language import LanguageAgent
from jinx_agents.loading import import_object, is_import_path, load
from jinx_agents.networks.policies import StoredNetwork
from jinx_agents.neural import policy_of
from jinx_agents.weights import Weights
from jinx_benchmarks.benchmark.protocol import Protocol
from jinx_benchmarks.benchmark.trials import STRANGERS, Chunk, Columns, Outcome, Plan, joined
from jinx_benchmarks.tournament.entrants import Entrant
from jinx_benchmarks.tournament.fingerprints import fingerprint
from jinx_envs import Game
from jinx_envs.engine.runtime.policy import Agent, has_memory

_STRIDE = 10_000  # between the first deals of two scripts; more than any run plays on one


def made_for(game: Game[Any], given: Any) -> Agent:
    """An agent for one of the scripts, each of which has its own observations and actions."""
    agent = import_object(given) if is_import_path(given) else given
    if hasattr(agent, "for_game"):
        return load(game, agent.for_game(game))
    if isinstance(agent, str | PathLike) or has_memory(agent):  # one with memory is told its game
        return load(game, agent)
    if isinstance(weights := getattr(agent, "weights", None), Weights):
        if cause := weights.misfit(game):
            raise ValueError(f"these weights cannot play every script: {cause}")
        return policy_of(game, weights)
    if isinstance(getattr(agent, "game", None), Game):
        raise ValueError(
            "this agent was made for one script; give its name, or an object whose method "
            "for_game(game) makes one"
        )
    return load(game, agent)


def enter(protocol: Protocol, label: str, given: Any) -> Entrant:
    """The agent for the first script. What it calls `portable` makes it for any other."""
    agent = made_for(protocol.game, given)
    # A file is read once, and a model stays the one agent that holds the run's ledger.
    stored = isinstance(agent, StoredNetwork) and isinstance(given, str | PathLike)
    whole = isinstance(agent, LanguageAgent) or (stored and not is_import_path(given))
    source = agent if whole else given
    made_for(protocol.on(1).game, source)  # weights may fit the first script alone
    talks = isinstance(agent, LanguageAgent) and agent.conversation
    return Entrant(label, agent, source, fingerprint(given, agent) + ":conversation" * talks)


@dataclass(frozen=True)
class _Stop(Plan):
    """The plan on one script. It makes only the agents that are asked for."""

    made: dict[int, Agent] = field(default_factory=dict)

    def agent(self, number: int) -> Agent:
        if number != STRANGERS and number not in self.made:
            self.made[number] = made_for(self.game, self.agents[number])
        return self.strangers if number == STRANGERS else self.made[number]


@dataclass(frozen=True)
class Tour(Plan):
    """`agents` are those for the first script, and `sources` what each is made from."""

    sources: Sequence[Any] = ()

    def chunks(self) -> Iterator[Chunk]:
        scripts = len(self.protocol.scripts)
        for script in range(scripts):
            for name, trial in self.trials.items():
                deals = range(script * _STRIDE, (script + 1) * _STRIDE)
                deals = deals[: len(range(script, trial.deals, scripts))]
                for start in range(0, len(deals), trial.chunk):
                    yield Chunk(name, deals[start : start + trial.chunk])

    @cached_property
    def _stop(self) -> Any:
        return lru_cache(2)(lambda at: _Stop(self.protocol.on(at), self.sources, self.trials))

    def play(self, chunk: Chunk) -> Outcome:
        return self._stop(chunk.deals.start // _STRIDE).play(chunk)

    def columns(self, outcomes: Sequence[Outcome]) -> dict[str, Columns]:
        """In the order of the turns: each script's first deal, then each one's second."""
        found = {}
        for name, columns in joined(outcomes).items():
            deals = sorted(n for o in outcomes if o.chunk.trial == name for n in o.chunk.deals)
            turns = np.argsort(np.array(deals) % _STRIDE, kind="stable")
            found[name] = {key: values[turns] for key, values in columns.items()}
        return found
