"""The lot under the hammer, each seat's purse, and a ledger of sealed and opened bids."""

from collections import defaultdict
from collections.abc import Sequence

from jinx_envs.engine import Event, Picture, View
from jinx_envs.engine.picture import EVIL, FAINT, GOLD, GOOD, INK, RULE, WHITE, shorten
from jinx_envs.games.auction.bids import NO_WINNER
from jinx_envs.games.auction.options import AuctionOptions
from jinx_envs.games.auction.text import OUTCOMES

TITLE = "The Djinn's auction"
WIDTH, TOP, ROW, PURSE, LEDGER, COLUMN = 760, 196, 36, 190, 400, 68
DAYS_SHOWN, COINS_SHOWN = 5, 10
WOOD, BRASS, PALE_GOLD = "#7a4e2d", "#8a6408", "#f6e3a8"

Entry = dict[str, int]


def _ledger(events: Sequence[Event]) -> defaultdict[tuple[int, int], Entry]:
    """All that the events say of each (day, seat). The teams are under day 0."""
    entries: defaultdict[tuple[int, int], Entry] = defaultdict(dict)
    day = 0
    for event in events:
        if event.kind == "lot":
            day = event["day"]
        elif event.kind == "sold" and event["winner"] != NO_WINNER:
            entries[day, event["winner"]]["won"] = 1
        elif "seat" in event.values:
            entries[day, event["seat"]].update(event.values)
    return entries


def draw(o: AuctionOptions, view: View) -> Picture:
    bottom = TOP + ROW * o.players
    picture = Picture(WIDTH, bottom + 30, TITLE)
    names = [shorten(name, 12) for name in view.names]
    lots = [event["value"] for event in view.events if event.kind == "lot"]
    ledger, today = _ledger(view.events), len(lots)
    picture.text(24, 30, TITLE, 20, bold=True)
    watcher = "spectator" if view.seat is None else f"{names[view.seat]}'s view"
    picture.text(WIDTH - 24, 30, f"day {today} of {o.days}, {watcher}", 13, FAINT, "end")
    _draw_lot(picture, lots[-1])
    last = view.events[-1]
    closed = OUTCOMES[last["lead"]] if last.kind == "outcome" else "The auction is over."
    picture.text(LEDGER, 92, closed if view.over else "Bids are open.", 17, bold=True)

    days = range(max(1, today - DAYS_SHOWN + 1), today + 1)
    columns = {day: LEDGER + COLUMN * i + 28 for i, day in enumerate(days)}
    picture.text(PURSE - 7, TOP - 28, "purse", 12, FAINT)
    for day, x in columns.items():
        picture.text(x, TOP - 44, f"day {day}", 12, FAINT, "middle")
        value = lots[day - 1]
        label = f"lot {value}" if value < 10_000 else str(value)
        picture.text(x, TOP - 28, label, 12, INK, "middle", bold=True)
    for seat, name in enumerate(names):
        y = TOP + ROW * seat
        evil = ledger[0, seat].get("evil")
        if evil is None and (not o.evil or view.fields["evil"][0]):
            evil = 0
        colour = FAINT if evil is None else (GOOD, EVIL)[evil]
        picture.line([(24, y - ROW / 2), (WIDTH - 24, y - ROW / 2)], RULE)
        picture.circle(35, y, 11, colour)
        picture.text(35, y, "?" if evil is None else "GE"[evil], 12, WHITE, "middle", bold=True)
        picture.text(54, y, name, 14, colour, bold=seat == view.seat)
        left = [entry["left"] for day in range(today + 1) if "left" in (entry := ledger[day, seat])]
        known = view.seat in (None, seat) or (today == 1 and not view.over)
        _draw_purse(picture, y, [o.gold, *left][-1] if known else None)
        for day, x in columns.items():
            _draw_bid(picture, x, y, ledger[day, seat], view.seat in (None, seat))
    key = "G good, E evil. A gold bid won the lot, and a red one was refunded."
    picture.text(24, bottom + 6, key, 12, FAINT)
    return picture


def _draw_lot(picture: Picture, value: int) -> None:
    picture.rect(40, 78, 130, 60, WOOD, INK, 4)
    picture.rect(36, 58, 138, 28, WOOD, INK, 12)
    picture.rect(62, 94, 86, 34, PALE_GOLD, BRASS, 4)
    picture.text(105, 111, str(value), 19, INK, "middle", bold=True)
    picture.circle(105, 83, 6, GOLD, BRASS)
    picture.line([(232, 98), (304, 70)], WOOD, 6)
    picture.polygon([(209, 80), (233, 71), (250, 115), (226, 124)], WOOD)
    picture.rect(206, 130, 68, 8, WOOD, radius=3)


def _draw_purse(picture: Picture, y: int, gold: int | None) -> None:
    if gold is None:
        picture.polygon([(PURSE - 6, y - 12), (PURSE + 6, y - 12), (PURSE, y - 2)], RULE)
        picture.circle(PURSE, y + 3, 10, RULE)
        picture.text(PURSE, y + 3, "?", 12, FAINT, "middle")
        return
    coins = min(gold, COINS_SHOWN)
    for coin in range(coins):
        picture.circle(PURSE + 13 * coin, y, 8, GOLD, BRASS)
    picture.text(PURSE + 13 * coins + (2 if coins else -7), y, str(gold or "empty"), 13, FAINT)


def _draw_bid(picture: Picture, x: int, y: int, entry: Entry, watched: bool) -> None:
    if watched and "gold" not in entry:
        picture.text(x, y, "to bid", 12, FAINT, "middle")
        return
    won, refunded = entry.get("won"), "paid" in entry and entry["paid"] < entry["gold"]
    edge = BRASS if won else EVIL if refunded else FAINT
    picture.rect(x - 22, y - 13, 44, 26, GOLD if won else WHITE, edge, 3, 2 if refunded else 1)
    if "gold" in entry:
        ink = EVIL if refunded else INK
        picture.text(x, y, str(entry["gold"] or "pass"), 13, ink, "middle", bold=entry["gold"] > 0)
    else:
        picture.line([(x - 21, y - 12), (x, y + 2), (x + 21, y - 12)], edge)
        picture.circle(x, y + 2, 4, WOOD)
