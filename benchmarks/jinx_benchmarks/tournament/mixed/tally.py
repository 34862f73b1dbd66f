"""All that a mixed tournament keeps of its games, in a size that does not grow with their number.

A *place* is one agent as one team, or in any seat where the game has no teams. Each game counts
the seats that each place held and the wins that they took. Games are independent; seats are not.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from jinx_benchmarks.tournament.tally import BaseTally, Numbers
from jinx_envs import Game
from jinx_envs.engine.runtime.sampling import Indices


@dataclass(eq=False)
class MixedTally(BaseTally):
    """Each deal is played once."""

    kind: ClassVar[str] = "mixed-tally"
    sums: ClassVar[tuple[str, ...]] = ("counts", "products", "truncated", "replaced")
    unit: ClassVar[str] = "games"

    counts: Numbers
    """Each place's wins, and then each place's seats. Places go by agent, then by team."""
    products: Numbers
    """The products of two of those counts in the same game."""

    @classmethod
    def shapes(cls, game: Game[Any], agents: int) -> tuple[tuple[int, ...], ...]:
        counts = 2 * agents * max(len(game.teams), 1)
        return (counts,), (counts, counts), (1,), (agents,)

    @property
    def most_a_deal(self) -> int:
        return self.players**2

    @property
    def sides(self) -> int:
        """The places of one agent."""
        return max(len(self.teams), 1)

    def record(self, agents: Indices, teams: Indices, shares: Numbers) -> None:
        """Add games, from each seat's agent, dealt team and share of the win: (games, players)."""
        places = agents * self.sides + (teams if self.teams else 0)
        held = places[..., None] == np.arange(len(self.agents) * self.sides)
        counts = np.hstack([(held * shares[..., None]).sum(axis=1), held.sum(axis=1)])
        self.deals += len(counts)
        self.counts += counts.sum(axis=0)
        self.products += np.einsum("gp,gq->pq", counts, counts)  # BLAS's order of sums varies
