"""Exact best replies in the one-day auction, where every seat may bid in its own way."""

from collections import Counter

import numpy as np

from jinx_agents.solver import auction as solver
from jinx_agents.solver.auction import COVERS, covers
from jinx_agents.solver.solutions import Tables
from jinx_envs import Table
from jinx_envs.engine.runtime.policy import Policy
from jinx_envs.games.auction import Auction
from jinx_training.exact import Values, probabilities
from jinx_training.progress import progress_bar

__all__ = ["COVERS", "covers", "exploit", "in_reward", "solve", "win_chances"]


def in_reward(game: Auction) -> bool:
    return game.options.payoff == "individual"


def win_chances(bids: Values) -> Values:
    """For each seat and bid, the chance that it wins while the others bid as in their rows.

    This goes down the bids and sums over sets of seats, not over every table of bids.
    """
    players, levels = bids.shape
    below = np.cumsum(bids, axis=1) - bids
    # For each set of seats, a bit for each: the chance that all bid higher, and none alone.
    above = np.eye(1, 1 << players)[0]
    wins = np.zeros(bids.shape)
    for bid in range(levels - 1, 0, -1):
        for seat in range(players):
            rest = above.reshape(-1, 2, 1 << seat)[:, 0].ravel()
            for other in reversed(range(players)):
                if other != seat:
                    out, within = rest.reshape(2, -1)
                    rest = out * below[other, bid] + within
            wins[seat, bid] = rest[0]
        above = _join(above, bids[:, bid])
    return wins


def _join(above: Values, chances: Values) -> Values:
    """`above`, taking in one more bid, which no seat or at least two seats make."""
    one, several = np.zeros_like(above), np.zeros_like(above)
    for seat, chance in enumerate(chances):
        nobody, alone, matched = (a.reshape(-1, 2, 1 << seat) for a in (above, one, several))
        matched[:, 1] += chance * (matched[:, 0] + alone[:, 0])
        alone[:, 1] += chance * nobody[:, 0]
    return above + several


def exploit(game: Auction, policy: Policy, progress: bool = False) -> tuple[Values, Values]:
    """Each seat's expected reward under `policy`, and with a best reply to each lot."""
    if not covers(game):
        raise ValueError(f"an exact best reply in the auction needs {COVERS}")
    lots, table = game.options.values, Table(game, compiled=False)
    values, best = np.zeros(game.players), np.zeros(game.players)
    with progress_bar("replying", len(lots), progress, "lot", often_quick=True) as bar:
        for lot, count in Counter(lots).items():
            table.reset(0, {"lot": lot})
            observations, masks = zip(*map(table.observe, range(game.players)), strict=True)
            bids = probabilities(policy, np.array(observations), np.array(masks))[:, 1:]
            earned = lot * win_chances(bids) - np.arange(bids.shape[1])
            values += count / len(lots) * (bids * earned).sum(axis=1)
            best += count / len(lots) * earned.max(axis=1)
            bar.update(count)
    return values, best


def solve(game: Auction, progress: bool = False) -> Tables:
    return solver.solve(game)
