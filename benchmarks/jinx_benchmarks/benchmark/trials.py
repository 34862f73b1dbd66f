"""A trial is one line-up on the protocol's deals. A plan holds several, and cuts them in chunks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple
from typing import Protocol as Interface

import numpy as np
from numpy.typing import NDArray

from jinx_agents.language import runs
from jinx_agents.language.concurrency import concurrently
from jinx_benchmarks.benchmark.driver import Games, Player, Turn
from jinx_benchmarks.benchmark.players import Screen, seat, seat_oracle
from jinx_benchmarks.benchmark.protocol import Protocol
from jinx_benchmarks.playing import AgentError, is_costly
from jinx_envs import Game
from jinx_envs.engine.runtime.policy import Agent, has_memory
from jinx_envs.engine.runtime.sampling import Indices

CHUNK_DEALS, CHUNK_DEALS_WITH_MEMORY = 500, 25
MAX_REDEALS = 50
AGENT = 0
"""Among a plan's agents, the number of the one under test."""
STRANGERS = -1
"""In place of such a number."""

Columns = dict[str, NDArray[Any]]
"""What was measured, as arrays whose first two axes are deals and roles."""
Seating = Callable[["Plan", Games], Player]


class Observer(Interface):
    """Watches the games of one role, and measures something in each."""

    def see(self, turn: Turn, actions: Indices) -> None: ...

    def measure(self, own: NDArray[np.bool_], deals: range) -> Mapping[str, NDArray[Any]]: ...


class Probe(Player, Interface):
    """Stands in for the player under test, and asks it questions on the side."""

    def measure(self) -> Mapping[str, NDArray[Any]]: ...


def entered(number: int, screen: type[Screen] = Screen) -> Seating:
    return lambda plan, games: seat(plan.agent(number), games, screen(games), number)


def oracle(plan: "Plan", games: Games) -> Player:
    return seat_oracle(plan.oracle, games)


@dataclass(frozen=True)
class Trial:
    player: Seating
    deals: int
    chunk: int = CHUNK_DEALS
    team: str | None = None
    """The only team that it plays as; by default it plays every role."""
    whole_team: bool = False
    others: Seating = entered(STRANGERS)
    observer: Callable[[Games], Observer] | None = None
    probe: Callable[[Games, Any], Probe] | None = None
    probed_deals: int = 0
    """The probe is in the chunks that start within so many deals."""
    optional: bool = False
    """Whether the run goes on without it, should the agent fail."""


def chunk_for(agent: Agent) -> int:
    """The deals that are played, and saved, together. It never depends on the workers."""
    return 1 if is_costly(agent) else CHUNK_DEALS_WITH_MEMORY if has_memory(agent) else CHUNK_DEALS


class Chunk(NamedTuple):
    trial: str
    deals: range


class Outcome(NamedTuple):
    """Either the columns of a chunk, or how an agent failed in it."""

    chunk: Chunk
    columns: Columns
    error: AgentError | None = None


@dataclass(frozen=True)
class Plan:
    protocol: Protocol
    agents: Sequence[Agent]
    trials: Mapping[str, Trial]
    stand_in: Agent | None = None
    """Strangers other than the protocol's, for validation."""

    @property
    def game(self) -> Game[Any]:
        return self.protocol.game

    @cached_property
    def strangers(self) -> Agent:
        return self.protocol.strangers() if self.stand_in is None else self.stand_in

    @cached_property
    def oracle(self) -> Any:
        return self.protocol.oracle()

    def agent(self, number: int) -> Agent:
        return self.strangers if number == STRANGERS else self.agents[number]

    def chunks(self) -> Iterator[Chunk]:
        for name, trial in self.trials.items():
            for start in range(0, trial.deals, trial.chunk):
                yield Chunk(name, range(start, min(start + trial.chunk, trial.deals)))

    def roles(self, name: str) -> Sequence[int]:
        team, roles = self.trials[name].team, self.protocol.roles
        return range(len(roles)) if team is None else [roles.index(team)]

    def play(self, chunk: Chunk) -> Outcome:
        # A batch for each role, so that no agent sees one deal from two seats at once.
        roles, eager = self.roles(chunk.trial), runs.games_at_once(self.agents) > 1
        play = partial(self._play_role, chunk)
        try:
            parts = list(concurrently(play, roles, len(roles) if eager else 1))
        except AgentError as error:
            return Outcome(chunk, {}, error)
        return Outcome(chunk, {key: np.stack(each, 1) for key, each in _by_name(parts, 1).items()})

    def columns(self, outcomes: Sequence[Outcome]) -> dict[str, Columns]:
        return joined(outcomes)

    def _deal(self, chunk: Chunk, role: int) -> Games:
        """A deal that leaves a team empty, as an Atheist's does, has no seat to measure."""
        seeds, teams = self.protocol.seeds(chunk.deals), np.arange(len(self.game.teams))
        for redeal in range(1, MAX_REDEALS + 1):
            games = Games(self.game, seeds, [chunk.trial, role])
            whole = (games.teams[..., None] == teams).any(axis=1).all(axis=1)
            if whole.all():
                return games
            seeds = np.where(whole, seeds, self.protocol.seeds(chunk.deals, redeal))
        raise ValueError(
            "the benchmark plays each team, and these options deal one of them no seat"
        )

    def _play_role(self, chunk: Chunk, role: int) -> Mapping[str, NDArray[Any]]:
        trial, games = self.trials[chunk.trial], self._deal(chunk, role)
        teams = games.teams
        own = teams == role if trial.whole_team else self.protocol.seats(chunk.deals, role, teams)
        observer = trial.observer(games) if trial.observer else None
        player, others = trial.player(self, games), trial.others(self, games)
        probed = chunk.deals.start < trial.probed_deals
        probe = trial.probe(games, player) if trial.probe and probed else None
        won = games.play(own, probe or player, others, observer.see if observer else None)
        measured = dict(observer.measure(own, chunk.deals) if observer else {})
        measured |= probe.measure() if probe else {}
        return {"won": won, "truncated": games.truncated, "replaced": games.replaced, **measured}


def _by_name(parts: Sequence[Mapping[str, Any]], axes: int) -> dict[str, list[NDArray[Any]]]:
    """Each column of each part, with zeros where a part did not measure it.

    All the columns of one part have the same first `axes`.
    """
    rests = {key: values.shape[axes:] for part in parts for key, values in part.items()}
    return {
        key: [part[key] if key in part else np.zeros(part["won"].shape + rest) for part in parts]
        for key, rest in rests.items()
    }


def joined(outcomes: Sequence[Outcome]) -> dict[str, Columns]:
    """Each trial's columns, in the order of its deals."""
    parts: dict[str, list[Columns]] = {}
    for outcome in sorted(outcomes, key=lambda each: each.chunk.deals.start):
        parts.setdefault(outcome.chunk.trial, []).append(outcome.columns)
    return {
        name: {key: np.concatenate(values) for key, values in _by_name(each, 2).items()}
        for name, each in parts.items()
    }
