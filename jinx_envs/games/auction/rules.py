"""The days of an auction, from the deal to the payout."""

from jinx_envs.engine import EVERYONE, Mask, all_seats, chance, end, has, pay, rule, tell
from jinx_envs.games.auction import state as a
from jinx_envs.games.auction.bids import NO_WINNER, settle_bids
from jinx_envs.games.auction.state import State


@rule
def reset(s: State) -> None:
    # Floyd's sampling: one draw a seat, and presets in rising order name the seats themselves.
    for last in range(s.players - s.evil, s.players):
        seat = chance(s, a.EVIL_SEAT, last + 1)
        s.evil_seats |= 1 << (last if has(s.evil_seats, seat) else seat)
    for seat in range(s.players):
        s.team[seat] = (s.evil_seats >> seat) & 1
        s.purse[seat] = s.gold
        tell(s, s.evil_seats if s.team[seat] else 1 << seat, a.TEAM, seat, s.team[seat])
    s.last_winner = NO_WINNER
    _announce_lot(s)


@rule
def _announce_lot(s: State) -> None:
    s.lot = s.values[chance(s, a.LOT_VALUE, s.value_count)]
    tell(s, EVERYONE, a.LOT, s.day + 1, s.lot)
    s.owed = all_seats(s.players)  # empty purses too: skipping one would give it away


@rule
def legal(s: State, seat: int, mask: Mask) -> None:
    purse = s.purse[seat]
    for gold in range(s.gold + 1):  # a loop as long as the purse would be mispredicted
        mask[1 + gold] = 1 if gold <= purse else 0


@rule
def apply(s: State, seat: int, action: int) -> None:
    s.bid[seat] = action - 1
    tell(s, 1 << seat, a.BID, seat, action - 1)


@rule
def close_day(s: State, lot: int) -> None:
    """Settle the bids in `s.bid`, and move the gold and the lot."""
    s.last_winner = settle_bids(s.players, s.bid, s.team, s.last_paid, s.tally)
    for seat in range(s.players):
        s.purse[seat] -= s.last_paid[seat]
        s.last_bid[seat] = s.bid[seat]
        s.all_bids[seat] += s.bid[seat]
        s.bid[seat] = 0
    if s.last_winner != NO_WINNER:
        s.won[s.last_winner] += lot


@rule
def record_day(s: State, day: int) -> None:
    s.past_winner[day] = s.last_winner
    for seat in range(s.players):
        s.past_bid[day, seat] = s.last_bid[seat]
        s.past_paid[day, seat] = s.last_paid[seat]


@rule
def sign(number: int) -> int:
    return min(max(number, -1), 1)


@rule
def good_lead(s: State) -> int:
    """1 if good has won more value than evil, -1 if less, and 0 if the same."""
    lead = 0
    for seat in range(s.players):
        lead += s.won[seat] * (1 - 2 * s.team[seat])
    return sign(lead)


@rule
def advance(s: State) -> None:
    close_day(s, s.lot)
    if s.logging:
        s.past_lot[s.day] = s.lot
        record_day(s, s.day)
        _tell_results(s)
    if s.individual:
        for seat in range(s.players):
            pay(s, seat, (s.lot if seat == s.last_winner else 0) - s.last_paid[seat])
    s.offered += s.lot
    s.day += 1
    if s.day < s.days:
        _announce_lot(s)
        return
    s.lot = 0
    if not s.individual:
        lead = good_lead(s)
        tell(s, EVERYONE, a.OUTCOME, lead)
        for seat in range(s.players):
            pay(s, seat, lead * (1 - 2 * s.team[seat]))
    end(s)


@rule
def _tell_results(s: State) -> None:
    if s.reveal == a.SHOW_BIDS:
        for seat in range(s.players):
            tell(s, EVERYONE, a.SHOWN, seat, s.last_bid[seat])
    if s.reveal != a.SHOW_NONE:
        tell(s, EVERYONE, a.SOLD, s.last_winner)
    for seat in range(s.players):
        won = 1 if seat == s.last_winner else 0
        tell(s, 1 << seat, a.RESULT, seat, won, s.last_paid[seat], s.purse[seat])
