"""What Clocktower's auction does to a script, when `scripted` plays every seat."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from jinx_benchmarks.experiments.auction.self_play import Sale, Trial, self_play
from jinx_benchmarks.intervals import paired, wilson
from jinx_envs.engine.files import stamp
from jinx_envs.engine.options import check_seed, check_whole
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.games.clocktower import Clocktower

FORMAT_VERSION = 1
CAVEAT = "This describes the scripted bots, not people."
CHUNK = 512
MAX_GAMES = 10**6
# Default games, by players. The agent's work grows with the number of possible evil teams.
GAMES = dict.fromkeys(range(5, 10), 1000) | {10: 300, 11: 300, 12: 300, 13: 50, 14: 50, 15: 50}


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class WinRates:
    """Good's, on the same deals. A truncated game counts as half a win."""

    players: int
    games: int
    with_auction: Estimate
    without_auction: Estimate
    difference: Estimate
    truncated: int


@dataclass(frozen=True)
class LotSales:
    """Over all the games with the auction, whatever their size."""

    lot: str
    offered: int
    to_good: int
    to_evil: int
    mean_price: float | None


@dataclass(frozen=True)
class AuctionEffect:
    title: str
    rules_version: int
    options: dict[str, Any]
    seed: int
    win_rates: list[WinRates]
    lots: list[LotSales]

    def as_dict(self) -> dict[str, Any]:
        return stamp("auction-effect", FORMAT_VERSION, {"caveat": CAVEAT, **asdict(self)})


def _play(game: Clocktower, games: int, seed: int) -> Trial:
    trials = [
        self_play(game, game_seeds(seed, min(CHUNK, games - first), first))
        for first in range(0, games, CHUNK)
    ]
    sales = [sale for trial in trials for sale in trial.sales]
    return Trial(np.concatenate([trial.good_won for trial in trials]), sales)


def _win_rates(players: int, auction: Trial, plain: Trial) -> WinRates:
    won = np.array([auction.good_won, plain.good_won])
    games, differences = won.shape[1], won[0] - won[1]
    on, off = (Estimate(rate, *wilson(rate, games)) for rate in won.mean(axis=1).tolist())
    difference = Estimate(float(differences.mean()), *paired(differences.tolist()))
    return WinRates(players, games, on, off, difference, int((won == 0.5).sum()))


def _lot_sales(lot: str, sales: Counter[Sale]) -> LotSales:
    teams: Counter[str | None] = Counter()
    gold = 0
    for sale, count in sales.items():
        if sale.lot == lot:
            teams[sale.team] += count
            gold += sale.price * count
    sold = teams["good"] + teams["evil"]
    return LotSales(lot, teams.total(), teams["good"], teams["evil"], gold / sold if sold else None)


def auction_effect(
    players: int | Sequence[int] | None = None,
    games: int | None = None,
    seed: int = 0,
    **options: Any,
) -> AuctionEffect:
    """Play `games` deals twice for each number of players. Other keywords are the game's.

    `players` is by default every number that the script can seat.
    """
    if "auction" in options:
        raise ValueError("every deal is played with and without the auction, so do not set auction")
    wanted = tuple(GAMES) if players is None else players
    sizes = list(wanted) if isinstance(wanted, list | tuple | range) else [wanted]
    if not sizes:
        raise ValueError("players must name at least one number of players")
    seed = check_seed(seed)
    games = None if games is None else check_whole("games", games, 1, MAX_GAMES)
    options = {"script": "buyers_remorse", **options, "auction": True}
    first = Clocktower(players=sizes[0], **options)
    options = first.options.as_dict()  # a script file is read once
    del options["players"]
    # All are made first, so that a size that the script cannot seat is refused at once.
    tables = []
    for size in sizes:
        with suppress(ValueError) if players is None else nullcontext():
            tables.append(Clocktower(players=size, **options))
    rates = []
    sales: Counter[Sale] = Counter()
    for size, table in sorted({table.players: table for table in tables}.items()):
        plain = Clocktower(players=size, **options | {"auction": False})
        trials = [_play(game, games or GAMES[size], seed) for game in (table, plain)]
        rates.append(_win_rates(size, *trials))
        sales.update(trials[0].sales)
    lots = [_lot_sales(lot, sales) for lot in sorted({sale.lot for sale in sales})]
    title = getattr(first.options, "script_title", "") or "A custom script"
    return AuctionEffect(title, first.version, options, seed, rates, lots)
