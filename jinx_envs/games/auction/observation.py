"""What a seat sees of the auction. Row 0 is the observer; the others follow clockwise."""

from jinx_envs.engine import Field, Floats, count_bits, has, lowest_bit, rule, seat_after, steps_to
from jinx_envs.games.auction.bids import NO_WINNER
from jinx_envs.games.auction.options import AuctionOptions
from jinx_envs.games.auction.state import SHOW_BIDS, SHOW_NONE, State

OWN = 11  # the single numbers that an observation starts with


def fields(o: AuctionOptions) -> list[Field]:
    named = (o.players if o.reveal != "none" else 0,)
    shown = (o.players if o.reveal == "bids" else 0,)
    return [
        Field("day", (1,), "the share of the days that are finished"),
        Field("lot", (1,), "today's value, as a share of the highest value"),
        Field("offered", (1,), "the value of earlier lots, as a share of the most a game offers"),
        Field("gold", (1,), "the observer's purse, as a share of `gold`"),
        Field("won", (1,), "the value that the observer has won, scaled as `offered`"),
        Field("sealed", (1,), "whether the observer has bid today"),
        Field("bid", (1,), "that bid, as a share of `gold`"),
        Field("last_bid", (1,), "the observer's bid yesterday"),
        Field("last_paid", (1,), "what it cost"),
        Field("last_won", (1,), "whether it won"),
        Field("evil", (1,), "whether the observer is evil"),
        Field("known_evil", (o.players - 1,), "the other evil seats; zeros for a good observer"),
        Field("rank", (o.players,), "one-hot: a good seat's number, or an evil one's among evil"),
        Field("last_winner", named, "yesterday's winner, one-hot"),
        Field("all_won", named, "the value that each seat has won"),
        Field("last_bids", shown, "each seat's bid yesterday"),
        Field("all_bids", shown, "the sum of each seat's bids, as a share of `gold`", 0, o.days),
    ]


def exposed_fields(o: AuctionOptions) -> list[Field]:
    return [
        Field("evil", (o.players,), "whether each seat is evil"),
        Field("winner", (o.players,), "yesterday's winner, one-hot"),
    ]


@rule
def observe(s: State, seat: int, out: Floats) -> int:
    n, coin, point = s.players, s.units[1], s.units[3]
    out[0] = s.day * s.units[0]
    out[1] = s.lot * s.units[2]
    out[2] = s.offered * point
    out[3] = s.purse[seat] * coin
    out[4] = s.won[seat] * point
    if s.owed and not has(s.owed, seat):
        out[5] = 1
        out[6] = s.bid[seat] * coin
    out[7] = s.last_bid[seat] * coin
    out[8] = s.last_paid[seat] * coin
    out[9] = 1 if s.last_winner == seat else 0
    # Masks take the place of branches on the team, which a processor would mispredict.
    evil = (s.evil_seats >> seat) & 1
    known = s.evil_seats & -evil
    around = (known | known << n) >> seat
    out[OWN - 1] = evil
    others = around & ((1 << n) - 2)
    for _ in range(s.evil - 1):
        # A good observer has no others, and writes its own 0 again.
        out[OWN - 1 + lowest_bit(others | (1 - evil))] = evil
        others &= others - 1
    out[OWN - 1 + n + count_bits((known | (evil - 1)) & ((1 << seat) - 1))] = 1
    at = OWN - 1 + 2 * n
    if s.reveal == SHOW_NONE:
        return at
    if s.last_winner != NO_WINNER:
        out[at + steps_to(seat, s.last_winner, n)] = 1
    for row in range(n):
        other = seat_after(seat, row, n)
        out[at + n + row] = s.won[other] * point
        if s.reveal == SHOW_BIDS:
            out[at + 2 * n + row] = s.last_bid[other] * coin
            out[at + 3 * n + row] = s.all_bids[other] * coin
    return at + (4 if s.reveal == SHOW_BIDS else 2) * n


@rule
def expose(s: State, out: Floats) -> int:
    for seat in range(s.players):
        out[seat] = s.team[seat]
        out[s.players + seat] = 1 if seat == s.last_winner else 0
    return 2 * s.players
