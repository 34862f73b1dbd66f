"""95% intervals."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


def wilson(rate: float, games: float) -> tuple[float, float]:
    """Wilson's interval for a win rate. Shared wins vary less, so with them it errs wide."""
    scale = 1 + Z**2 / games
    centre = (rate + Z**2 / (2 * games)) / scale
    reach = Z * sqrt(max(rate * (1 - rate), 0) / games + Z**2 / (4 * games**2)) / scale
    return max(min(centre - reach, rate), 0.0), min(max(centre + reach, rate), 1.0)


def paired(differences: Sequence[float]) -> tuple[float, float]:
    """Agresti and Min's interval for a difference of win rates, from each pair's difference.

    It adds half a pair to each of the four outcomes, so that few games never look certain.
    """
    pairs = len(differences) + 2
    centre = sum(differences) / pairs
    reach = Z * sqrt(((sum(each**2 for each in differences) + 1) / pairs - centre**2) / pairs)
    return max(centre - reach, -1.0), min(centre + reach, 1.0)


def mean_share(total: float, squares: float, deals: int) -> tuple[float, float]:
    """An interval for the mean of scores from 0 to 1, given their sum and their sum of squares.

    It adds about two deals won and two lost, so that deals that all score alike never look
    certain. For scores of only 0 and 1 it is Agresti and Coull's interval.
    """
    count = deals + Z**2
    rate, centre = total / deals, (total + Z**2 / 2) / count
    reach = Z * sqrt(max((squares + Z**2 / 2) / count - centre**2, 0) / count)
    return max(min(centre - reach, rate), 0.0), min(max(centre + reach, rate), 1.0)
