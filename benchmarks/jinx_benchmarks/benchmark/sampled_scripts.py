"""Intervals that allow for the scripts being a sample. Deal `n` is on script `n % scripts`."""

from dataclasses import replace
from math import sqrt
from typing import Any, TypeVar

from numpy.typing import NDArray

from jinx_benchmarks.benchmark.estimates import Lead, Share

S = TypeVar("S", bound=Share)


def by_script(values: NDArray[Any], scripts: int) -> NDArray[Any]:
    """The mean on each script that was played, given a row for each deal."""
    played = min(scripts, len(values))
    return values.reshape(len(values) // played, played, -1).mean(axis=(0, 2))


def widened(found: S, values: NDArray[Any], scripts: int) -> S:
    """An interval over deals, stretched by as much as the deals of one script are alike.

    The square of the stretch is the design effect: the variance of the mean as the scripts' own
    means give it, over that as the deals give it. It is never taken to be under 1.
    """
    deals = values.reshape(len(values), -1).mean(axis=1)
    if not 1 < scripts < len(deals) or not deals.var():
        return found
    effect = (by_script(deals, scripts).var(ddof=1) / scripts) / (deals.var(ddof=1) / len(deals))
    stretch, value = sqrt(max(effect, 1.0)), found.value
    return replace(
        found,
        low=max(value - stretch * (value - found.low), -1.0 if isinstance(found, Lead) else 0.0),
        high=min(value + stretch * (found.high - value), 1.0),
    )
