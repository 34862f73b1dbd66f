"""Who sits where on each deal, and the chunks of deals that are the units of work."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic

import numpy as np

from jinx_benchmarks.playing import Played, play_games, plays_singly
from jinx_benchmarks.tournament.tally import BaseTally, Tally, TallyT
from jinx_envs import Game
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.policy import Agent
from jinx_envs.engine.runtime.sampling import Indices

CHUNK_GAMES = 4096
CHUNK_GAMES_WITH_MEMORY = 64  # these are played one at a time, perhaps by a language model
SAMPLES = 6


@dataclass(frozen=True)
class BaseSchedule(ABC, Generic[TallyT]):
    game: Game[Any]
    labels: tuple[str, ...]
    agents: Sequence[Agent]
    seed: int

    @abstractmethod
    def empty(self) -> TallyT: ...

    @abstractmethod
    def play(self, deals: range) -> TallyT: ...

    @property
    def games_a_deal(self) -> int:
        """How many games each deal takes."""
        return 1

    def chunks(self, first: int, deals: int) -> Iterator[range]:
        """The deals from `first` on, in pieces whose size does not depend on the workers."""
        games = CHUNK_GAMES_WITH_MEMORY if any(map(plays_singly, self.agents)) else CHUNK_GAMES
        size = max(1, games // self.games_a_deal)
        return (range(start, min(start + size, deals)) for start in range(first, deals, size))


@dataclass(frozen=True)
class Schedule(BaseSchedule[Tally]):
    def empty(self) -> Tally:
        return Tally.empty(self.game, self.labels, self.seed)

    @property
    def games_a_deal(self) -> int:
        return len(self.line_ups()[0])

    def line_ups(self) -> tuple[Indices, Indices]:
        """The distinct games of a deal as rows (A, B, A's role), and each pairing's rows by role.

        With two roles, A among B's is also B among A's, so one game serves both pairings.
        """
        tally = self.empty()
        wanted = [
            (b, a, 1 - role) if tally.roles == 2 and a > b else (a, b, role)
            for a, b in tally.pairings
            for role in range(tally.roles)
        ]
        rows, places = np.unique(wanted, axis=0, return_inverse=True)
        return rows, places.reshape(-1, tally.roles)

    def play(self, deals: range) -> Tally:
        tally = self.empty()
        line_ups, places = self.line_ups()
        seeds = game_seeds(self.seed, len(deals), deals.start)
        shape = (len(line_ups), len(deals), self.game.players)
        shares, seated, truncated = np.empty(shape), np.empty(shape, np.int64), np.empty(shape[0])
        # Line-ups that can be batched stay so, whoever else has entered.
        slow = np.array([plays_singly(agent) for agent in self.agents])[line_ups[:, :2]].any(axis=1)
        shown = np.linspace(0, len(line_ups) - 1, SAMPLES if deals.start == 0 else 0).astype(int)
        for group in filter(len, (np.flatnonzero(~slow), np.flatnonzero(slow))):
            kept = np.flatnonzero(np.isin(group, shown)).tolist()
            keep = [at * len(deals) + turn % len(deals) for turn, at in enumerate(kept)]
            seating = partial(self._seating, np.repeat(line_ups[group], len(deals), axis=0))
            played = play_games(self.game, self.agents, np.tile(seeds, len(group)), seating, keep)
            won = self.game.win_shares(played.returns, played.truncated)
            shares[group] = won.reshape(-1, *shape[1:])
            seated[group] = played.agents.reshape(-1, *shape[1:])
            truncated[group] = played.truncated.reshape(len(group), -1).sum(axis=1)
            note(tally, played)
        # Axes: pairing, role, deal, seat. Over a deal's roles, A holds each seat exactly once.
        mine = seated[places] == np.array(tally.pairings)[:, 0, None, None, None]
        own = shares[places] * mine
        by_role = own.sum(axis=3) / mine.sum(axis=3)
        by_team = by_role[:, : len(self.game.teams)]
        tally.record(own.sum(axis=1).transpose(1, 0, 2), by_team.transpose(2, 0, 1))
        tally.truncated += truncated[places].sum(axis=1)
        return tally

    def _seating(self, line_ups: Indices, teams: Indices) -> Indices:
        roles = teams if self.game.teams else np.arange(self.game.players)
        return np.where(roles == line_ups[:, 2:], line_ups[:, :1], line_ups[:, 1:2])


def note(tally: BaseTally, played: Played) -> None:
    """Keep the unusable replies and the sample games."""
    tally.replaced += np.bincount(played.agents.ravel(), played.replaced.ravel(), len(tally.agents))
    for row, record in played.records.items():
        tally.samples.append(record)
        tally.sample_agents.append(played.agents[row].tolist())
