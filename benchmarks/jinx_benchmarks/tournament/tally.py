"""All that a tournament keeps of its games, in a size that does not grow with their number.

A pairing (A, B) is one A among B's. It plays each deal once for each of A's *roles*: each team
where the game has teams, and otherwise each seat. Its *score* on the deal is A's mean share of the
win over those games. All pairings play the same deals, so deals are independent and games are not.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from jinx_envs import Game, make_game
from jinx_envs.engine.runtime.records import Record

Numbers = NDArray[np.float64]
MAX_AGENTS = 20
SUMS = (
    "scores",
    "products",
    "by_seat",
    "by_seat_squares",
    "by_team",
    "by_team_squares",
    "truncated",
    "replaced",
)


@dataclass(eq=False)
class BaseTally(ABC):
    """Sums over deals, and what was played. Make one with `empty`."""

    kind: ClassVar[str]
    """The name of its stored format."""
    sums: ClassVar[tuple[str, ...]]
    """The names of its arrays, `truncated` and `replaced` among them."""
    unit: ClassVar[str]
    """What `games` counts."""

    game: str
    rules_version: int
    options: dict[str, Any]
    agents: tuple[str, ...]
    """Distinct labels."""
    seed: int
    players: int
    teams: tuple[str, ...]
    deals: int
    truncated: Numbers
    """The truncated games, by pairing where there are pairings."""
    replaced: Numbers
    """Each agent's unusable replies, where it counts them in an attribute `replaced`."""
    samples: list[Record] = field(default_factory=list, kw_only=True)
    """A few of the games."""
    sample_agents: list[list[int]] = field(default_factory=list, kw_only=True)
    """For each sample, the number of the agent in each seat."""

    @classmethod
    @abstractmethod
    def shapes(cls, game: Game[Any], agents: int) -> tuple[tuple[int, ...], ...]:
        """The shape of each of `sums`."""

    @classmethod
    def empty(cls, game: Game[Any], agents: tuple[str, ...], seed: int) -> Self:
        zeros = map(np.zeros, cls.shapes(game, len(agents)))
        sums: dict[str, Any] = dict(zip(cls.sums, zeros, strict=True))
        options = game.options.as_dict()
        return cls(
            game.name, game.version, options, agents, seed, game.players, game.teams, 0, **sums
        )

    def rules(self) -> Game[Any]:
        return make_game(self.game, **self.options)

    @property
    def games(self) -> int:
        return self.deals

    @property
    def truncated_games(self) -> int:
        return int(self.truncated.sum())

    @property
    def most_a_deal(self) -> int:
        """The most that one deal adds to a sum of shares."""
        return 1

    @property
    def fair_share(self) -> float:
        """The expected score of equal agents. With teams too, since each plays every team."""
        return 1 / (len(self.teams) or self.players)

    def merge(self, later: Self) -> None:
        """Add the next deals. Rounding depends on the order of merging, so keep it fixed."""
        self.deals += later.deals
        for name in self.sums:
            getattr(self, name)[...] += getattr(later, name)
        self.samples += later.samples
        self.sample_agents += later.sample_agents


TallyT = TypeVar("TallyT", bound=BaseTally)


@dataclass(eq=False)
class Tally(BaseTally):
    """The sums of a tournament of pairings."""

    kind: ClassVar[str] = "tally"
    sums: ClassVar[tuple[str, ...]] = SUMS
    unit: ClassVar[str] = "games a pairing"

    scores: Numbers
    """Each pairing's scores, in the order of `pairings`."""
    products: Numbers
    """The products of two pairings' scores on the same deal: (pairings, pairings)."""
    by_seat: Numbers
    """An agent's share in a seat, averaged over its opponents on each deal: (agents, players)."""
    by_seat_squares: Numbers
    by_team: Numbers
    """Likewise as each team: (agents, teams)."""
    by_team_squares: Numbers

    @classmethod
    def shapes(cls, game: Game[Any], agents: int) -> tuple[tuple[int, ...], ...]:
        pairs, seats = (agents * (agents - 1),), (agents, game.players)
        teams = (agents, len(game.teams))
        return pairs, pairs * 2, seats, seats, teams, teams, pairs, (agents,)

    @property
    def pairings(self) -> list[tuple[int, int]]:
        """Each ordered pair of different agents' numbers."""
        return list(permutations(range(len(self.agents)), 2))

    @property
    def roles(self) -> int:
        """The games that a pairing plays on one deal."""
        return len(self.teams) or self.players

    @property
    def games(self) -> int:
        """The games of each pairing."""
        return self.deals * self.roles

    @property
    def truncated_games(self) -> int:
        """With two roles, each game serves two pairings, and counts once."""
        return int(self.truncated.sum()) // (2 if self.roles == 2 else 1)

    def record(self, by_seat: Numbers, by_team: Numbers) -> None:
        """Add deals, from A's shares: (deals, pairings, players) and (deals, pairings, teams)."""
        deals, agents = len(by_seat), len(self.agents)
        scores = (by_team if self.teams else by_seat).mean(axis=2)
        self.deals += deals
        self.scores += scores.sum(axis=0)
        self.products += np.einsum("dp,dq->pq", scores, scores)  # BLAS's order of sums varies
        for shares, sums, squares in (
            (by_seat, self.by_seat, self.by_seat_squares),
            (by_team, self.by_team, self.by_team_squares),
        ):
            means = shares.reshape(deals, agents, agents - 1, shares.shape[2]).mean(axis=2)
            sums += means.sum(axis=0)
            squares += (means**2).sum(axis=0)
