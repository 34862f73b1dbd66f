"""The number game's scripted agent: guess where the most secrets are yours, then mix moves."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_agents.base import WeighingPolicy
from jinx_envs.engine import Floats, Mask
from jinx_envs.games.guess import Guess
from jinx_envs.games.guess.steals import attack_tier, move_choices, read_move, shield_tier

# By move. Any fixed move is easy to punish; higher tiers are for rarer wins.
MOVE_SHARES = (0.0, 0.5, 0.25, 0.25, 0.08, 0.08, 0.03, 0.03)


class Scripted(WeighingPolicy[Guess]):
    def __init__(self, game: Guess) -> None:
        super().__init__(game)
        o = game.options
        choices = range(move_choices(o.tiers, o.players))
        moves = [read_move(choice, o.tiers, o.players) for choice in choices]
        self._targets = np.array([target for _, target in moves], int)
        self._attacks = np.array([attack_tier(move) for move, _ in moves], int)
        self._shields = np.array([shield_tier(move) for move in range(2 * o.tiers)], np.float32)
        shares = np.array([MOVE_SHARES[move] for move, _ in moves])
        spread = np.where(self._attacks > 0, (self._targets != 0) / (o.players - 1), 1)
        # More rivals crowd the middle, so the band of good guesses widens with them.
        reach = max(0.5 - 1 / (o.players + 1), 0.5 / max(o.numbers - 1, 1)) + 1e-9
        self._line = np.linspace(0, 1, o.numbers, dtype=np.float32)
        band = np.abs(np.linspace(0, 1, o.numbers) - 0.5) <= reach
        self._blind = np.concatenate([[0], band, shares * spread]).astype(np.float32)

    def weigh(self, observation: Floats, mask: Mask) -> NDArray[Any]:
        o = self.game.options
        if o.submission == "sealed":
            return self._blind
        seen = self.game.layout.split(observation)
        weights = np.tile(self._blind, (len(observation), 1))
        for row in np.flatnonzero(seen["entered"][:, 1:].any(axis=1)):
            rivals = 1 + np.flatnonzero(seen["entered"][row, 1:])
            distance = np.abs(self._line - seen["number"][row, rivals, None])
            if seen["stage"][row, 0]:
                weights[row, 1 : 1 + o.numbers] = self._best_gap(seen["number"][row, rivals])
            elif seen["stage"][row, 1]:
                mine = np.abs(self._line - seen["number"][row, 0]) < distance.min(axis=0)
                ground = np.bincount(distance.argmin(axis=0)[~mine], minlength=len(rivals))
                leader = rivals[ground.argmax()]
                needed = 1 + seen["move"][row, leader] @ self._shields
                steal = (self._targets == leader) & (self._attacks == needed)
                weights[row, 1 + o.numbers :] += 4 * steal
        return weights

    def _best_gap(self, taken: Floats) -> NDArray[np.bool_]:
        """The numbers that are closest to the most secrets, or nearly."""
        taken = np.sort(taken)
        edges = np.concatenate([[np.nan], taken, [np.nan]])
        place = np.searchsorted(taken, self._line)
        left = np.nan_to_num((edges[place] + self._line) / 2, nan=0)
        right = np.nan_to_num((edges[place + 1] + self._line) / 2, nan=1)
        ground = np.where(np.isclose(edges[place + 1], self._line, atol=1e-6), 0, right - left)
        ground[np.isclose(edges[place], self._line, atol=1e-6)] = 0
        best: NDArray[np.bool_] = ground >= 0.97 * ground.max()
        return best


make = Scripted
