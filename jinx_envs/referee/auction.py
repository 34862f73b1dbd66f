"""A day of the auction among people."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jinx_envs.engine.files import PathLike
from jinx_envs.games.auction.bids import settle_bids
from jinx_envs.games.auction.options import MAX_GOLD, AuctionOptions
from jinx_envs.referee.cells import fold, is_blank, listed, quoted, read_player, read_whole
from jinx_envs.referee.headers import PLAYER, Column
from jinx_envs.referee.rows import Faults, Row, number_rows
from jinx_envs.referee.tables import read_table

_COLUMNS = (
    PLAYER,
    Column("team", ("alignment", "side", "evil")),
    Column("bid", ("bids",)),
    Column("gold", required=False),
)
_ROUNDS = ("round", "day", "lot", "auction")


@dataclass(frozen=True)
class AuctionResult:
    winner: str | None
    paid: dict[str, int]
    gold: dict[str, int]  # left for the next day
    story: list[str]


class _Bid(NamedTuple):
    name: str
    row: int
    evil: bool
    bid: int
    gold: int


def _read_bid(name: str, row: int, cells: Sequence[object], gold: int) -> _Bid:
    _, team, bid, purse = cells
    if (side := fold(team).rstrip(".!")) not in ("good", "evil"):
        raise ValueError(f"the team must be good or evil, not {quoted(team)}")
    if fold(purse):
        gold = read_whole("gold", purse, 0, MAX_GOLD)
    bounds = f"{name} has {gold} gold"
    offer = 0 if is_blank(bid) else read_whole("bid", bid, 0, gold, bounds)
    return _Bid(name, row, side == "evil", offer, gold)


def _read(rows: Sequence[Row], gold: int) -> tuple[list[_Bid], list[str]]:
    faults = Faults()
    bids: dict[str, _Bid] = {}
    notes = []
    for row, cells in rows:
        try:
            name, key = read_player(cells[0])
            bid = _read_bid(name, row, cells, gold)
            first = bids.setdefault(key, bid)
            if (first.evil, first.bid, first.gold) != (bid.evil, bid.bid, bid.gold):
                raise ValueError(
                    f"{name} has a different bid, team or gold in row {first.row}; "
                    "delete one, or rename one if they are two people"
                )
            if first is not bid:
                notes.append(f"Row {row} repeats {name}'s bid, which counts once.")
        except ValueError as error:
            faults.add(row, error)
    faults.refuse()
    return list(bids.values()), notes


def _story(bids: Sequence[_Bid], paid: Mapping[str, int], winner: str | None) -> list[str]:
    levels = defaultdict(list)
    for bid in bids:
        levels[bid.bid].append(bid.name)
    story = []
    for level, names in sorted(levels.items(), reverse=True):
        if not level:
            story.append(f"{listed(names)} passed.")
        elif len(names) > 1:
            story.append(f"{listed(names)} each bid {level}, so none of them can win.")
        else:
            fate = "the highest unmatched bid" if names == [winner] else "outbid"
            story.append(f"{names[0]} alone bid {level}: {fate}.")
        if payers := [name for name in names if paid[name]]:
            story.append(f"  {level} gold is paid by {listed(payers)}.")
        for name in names:
            if paid[name] < level:
                story.append(f"  {name} is evil and was matched, so gets {level} gold back.")
    return [*story, f"{winner} wins the lot." if winner else "No bid stands alone, so nobody wins."]


def _settle(rows: Sequence[Row], gold: int, notes: list[str]) -> AuctionResult:
    bids, repeats = _read(rows, AuctionOptions(gold=gold).gold)
    offers = np.array([bid.bid for bid in bids], np.int64)
    evil = np.array([bid.evil for bid in bids], np.int64)
    costs = np.zeros_like(offers)
    best = settle_bids(len(bids), offers, evil, costs, np.zeros(MAX_GOLD + 1, np.int64))
    winner = bids[best].name if best >= 0 else None
    paid = {bid.name: int(cost) for bid, cost in zip(bids, costs, strict=True)}
    left = {bid.name: bid.gold - paid[bid.name] for bid in bids}
    return AuctionResult(winner, paid, left, [*notes, *repeats, *_story(bids, paid, winner)])


def auction_day(
    bids: Iterable[Sequence[object]], *, gold: int = AuctionOptions.gold
) -> AuctionResult:
    """Settle `(player, team, bid)` entries. A fourth item replaces `gold` for that player."""
    return _settle(number_rows(bids, [column.name for column in _COLUMNS]), gold, [])


def auction_file(
    path: PathLike,
    *,
    gold: int = AuctionOptions.gold,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> AuctionResult:
    """`auction_day` for a CSV, TSV or xlsx file. `columns` maps a column to its heading."""
    rows, notes = read_table(path, _COLUMNS, columns, sheet, encoding, _ROUNDS)
    return _settle(rows, gold, notes)
