"""A symmetric equilibrium of the one-day auction, found when the agent is loaded.

A bid's chance to win depends only on how often it and the higher bids are made. So, given what
every bid in use must earn, the bids' shares follow one by one from the top.
"""

from math import factorial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_agents.base import WeighingPolicy
from jinx_agents.loading import no_solver
from jinx_agents.solver.solutions import Tables
from jinx_envs.engine import Floats, Mask
from jinx_envs.games.auction import Auction

COVERS = "days=1, evil=0 and payoff=individual"


def covers(game: Auction) -> bool:
    o = game.options
    return (o.days, o.evil, o.payoff) == (1, 0, "individual")


def _check_covered(game: Auction) -> None:
    if not covers(game):
        raise no_solver(game, COVERS)


def _invert(terms: list[float], target: float, start: float) -> float:
    """Where a polynomial falls to `target`, left of `start`, or `start` if it is no higher there.

    No term is negative, so Newton's steps never overshoot.
    """
    x = start
    while True:
        height = slope = 0.0
        for term in terms:
            height, slope = height * x + term, slope * x + height
        if height <= target or slope <= 0:
            return x
        nearer = max(x - (height - target) / slope, 0.0)
        if nearer >= x:
            return x
        x = nearer


def _shares(players: int, gold: int, value: int, profit: float) -> NDArray[np.float64] | None:
    """The mix in which every bid in use earns `profit`; None if some bid always earns more."""
    counts = np.arange(players)
    factorials = np.array([factorial(count) for count in range(players)], np.float64)
    # above[k] * k! is the chance that k given rivals all bid higher, and none of them alone.
    above = np.eye(1, players)[0]
    shares, left = np.zeros(gold + 1), 1.0
    for bid in range(gold, 0, -1):
        # What the bid wins, as a polynomial in the share of lower bids, highest power first.
        terms = (value * above * factorials[-1] / factorials[::-1]).tolist()
        if terms[-1] > bid + profit:
            return None
        lower = _invert(terms, bid + profit, left)
        shares[bid], left = left - lower, lower
        matched = np.where(counts == 1, 0, shares[bid] ** counts / factorials)
        above = np.convolve(above, matched)[:players]
    shares[1 if profit else 0] += left  # nobody passes where bidding pays
    return shares


def equilibrium(players: int, gold: int, value: int) -> NDArray[np.float64]:
    """The chance of each bid, from a pass up to `gold`, for a lot of this value."""
    found = _shares(players, gold, value, 0.0)
    if found is not None:
        return found
    # The purses are too small to compete the whole lot away: seek the least profit that works.
    low, high = 0.0, float(value)
    for _ in range(52):
        middle = (low + high) / 2
        if (shares := _shares(players, gold, value, middle)) is None:
            low = middle
        else:
            high, found = middle, shares
    assert found is not None
    return found


def solve(game: Auction) -> Tables:
    """`bids`: an equilibrium for each distinct value, lowest first."""
    _check_covered(game)
    o = game.options
    rows = [equilibrium(o.players, o.gold, value) for value in sorted(set(o.values))]
    return {"bids": np.array(rows)}


class SolvedAuction(WeighingPolicy[Auction]):
    def __init__(self, game: Auction, bids: NDArray[Any]) -> None:
        super().__init__(game)
        self._weights = np.pad(bids, ((0, 0), (1, 0)))  # action 0 is `wait`
        values = np.unique(game.options.values) / game.options.top_value
        self._borders = (values[1:] + values[:-1]) / 2

    def weigh(self, observation: Floats, mask: Mask) -> NDArray[Any]:
        lot = self.game.layout.split(observation)["lot"][:, 0]
        return self._weights[np.searchsorted(self._borders, lot)]


def from_tables(game: Auction, tables: Tables) -> SolvedAuction:
    _check_covered(game)
    shape, bids = (len(set(game.options.values)), game.options.gold + 1), tables.get("bids")
    if bids is None or bids.shape != shape or (bids < 0).any() or not np.allclose(bids.sum(1), 1):
        raise ValueError(f"this auction's solution needs `bids`: probabilities of shape {shape}")
    return SolvedAuction(game, bids)


def make(game: Auction) -> SolvedAuction:
    return from_tables(game, solve(game))
