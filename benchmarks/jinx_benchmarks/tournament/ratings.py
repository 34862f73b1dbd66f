"""Ratings from a tally, and the cycles that no rating can express."""

from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from math import log
from statistics import NormalDist

import choix
import numpy as np

from jinx_benchmarks.intervals import Z
from jinx_benchmarks.tournament.tally import Numbers, Tally

ELO = 400 / log(10)
"""Points for each unit of log odds: 400 points are ten to one."""
FALSE_ALARMS = 0.05


def moments(tally: Tally) -> tuple[Numbers, Numbers]:
    """Each pairing's mean score, and the covariance of those means.

    Every pairing gets one made-up deal at the fair share, which keeps an unbeaten agent's rating
    finite, and the variance of one more, won or lost outright, so that none looks certain.
    """
    deals, fair = tally.deals + 1, tally.fair_share
    means = (tally.scores + fair) / deals
    spread = (tally.products + fair**2) / deals - np.outer(means, means)
    return means, (spread + np.diag(np.maximum(means, 1 - means) ** 2) / deals) / deals


def ratings(tally: Tally) -> tuple[Numbers, Numbers]:
    """Each agent's rating, centred on 0, and the reach of its 95% interval to either side."""
    means, covariance = moments(tally)
    count, rivals = len(tally.agents), tally.roles - 1
    lone, other = np.array(tally.pairings).T
    # By Luce's axiom, the lone agent against any one of its rivals is a Bradley-Terry pair.
    wins = np.zeros((count, count))
    wins[lone, other] += means
    wins[other, lone] += (1 - means) / rivals
    strength = choix.ilsr_pairwise_dense(wins, max_iter=10_000, tol=1e-10)

    # The delta method: how the fit's equations, and so its solution, move with each mean.
    chance = 1 / (1 + np.exp(strength - strength[:, None]))
    weight = (wins + wins.T) * chance * chance.T
    curvature = np.diag(weight.sum(axis=1)) - weight
    pull = chance[other, lone] + chance[lone, other] / rivals
    seats = np.eye(count)
    # The constant fixes the ratings' mean, and leaves their differences alone.
    slopes = np.linalg.solve(curvature + 1, (seats[lone] - seats[other]).T * pull)
    variance = np.einsum("ap,pq,aq->a", slopes, covariance, slopes)
    return ELO * (strength - strength.mean()), ELO * Z * np.sqrt(variance)


def cycle(tally: Tally) -> list[int]:
    """Agents that each clearly beat the next, and the last the first; empty if there are none.

    A beats B if it scores more among B's than B does among A's. A false cycle needs a false win,
    so the wins are tested together, with Bonferroni's correction.
    """
    means, covariance = moments(tally)
    place = {pairing: at for at, pairing in enumerate(tally.pairings)}
    critical = NormalDist().inv_cdf(1 - FALSE_ALARMS / len(place))
    beaten_by: TopologicalSorter[int] = TopologicalSorter()
    for a, b in combinations(range(len(tally.agents)), 2):
        there, back = place[a, b], place[b, a]
        lead = means[there] - means[back]
        variance = covariance[there, there] + covariance[back, back] - 2 * covariance[there, back]
        if lead**2 > critical**2 * variance:
            beaten_by.add(*((b, a) if lead > 0 else (a, b)))
    try:
        beaten_by.prepare()
    except CycleError as error:
        ring: list[int] = error.args[1][:-1]
        first = ring.index(min(ring))
        return ring[first:] + ring[:first]
    return []
