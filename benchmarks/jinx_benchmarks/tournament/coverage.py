"""How often the intervals cover the truth on `dice`, where every agent and seat is equal."""

from collections import Counter
from collections.abc import Sequence

from jinx_benchmarks.intervals import wilson
from jinx_benchmarks.tournament import tournament
from jinx_benchmarks.tournament.standings import Standings

TOURNAMENTS, GAMES = 1200, 400


def trials(tournaments: int, games: int) -> list[Standings]:
    agents = ["random", "scripted"]
    return [tournament("dice", agents, games, seed, workers=1) for seed in range(tournaments)]


def coverage(results: Sequence[Standings], width: float = 1) -> dict[str, float]:
    """The share of tournaments whose interval holds the fair figure.

    `width` scales each interval about its estimate. One agent's figures are counted, and one
    seat's, so that the trials are independent.
    """
    covered: Counter[str] = Counter()
    for result in results:
        fair, rating = result.tally.fair_share, result.ratings["random"]
        seat, overall = result.by_seat["random"][0], result.win_rates["random"]
        for name, truth, value, interval in (
            ("by seat", fair, seat.win_rate, seat),
            ("overall", fair, overall.win_rate, overall),
            ("rating", 0, rating.rating, rating),
        ):
            low, high = width * (interval.low - value), width * (interval.high - value)
            covered[name] += low <= truth - value <= high
    return {name: count / len(results) for name, count in covered.items()}


if __name__ == "__main__":
    for figure, share in coverage(trials(TOURNAMENTS, GAMES)).items():
        print("{}: {:.2%} ({:.1%} to {:.1%})".format(figure, share, *wilson(share, TOURNAMENTS)))
