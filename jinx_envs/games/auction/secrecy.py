"""What a seat may know, and a search for another game that would have told it the same."""

from collections.abc import Hashable, Sequence

from jinx_envs.engine import Event, all_seats, draw, has, nth_bit, rule
from jinx_envs.games.auction.bids import NO_WINNER, settle_bids
from jinx_envs.games.auction.options import AuctionOptions
from jinx_envs.games.auction.rules import close_day, good_lead, record_day, sign
from jinx_envs.games.auction.state import SHOW_BIDS, SHOW_NONE, State

DEALS, TRIES_A_DAY = 20_000, 64


def entitled(o: AuctionOptions, events: Sequence[Event], seat: int) -> Hashable:
    evil = {event["seat"] for event in events if event.kind == "team" and event["evil"]}
    known: list[Hashable] = [frozenset(evil) if seat in evil else None]
    for event in events:
        if event.kind in ("lot", "outcome") or (
            event.kind in ("bid", "result") and event["seat"] == seat
        ):
            known.append((event.kind, *event.values.values()))
    # Worked out from the private events, so that a wrong announcement cannot excuse itself.
    results = [event for event in events if event.kind == "result"]
    if o.reveal != "none":
        known += [event["won"] for event in results]
    if o.reveal == "bids":
        settled = [event for event in events if event.kind == "bid"][: len(results)]
        known += sorted((i // o.players, e["seat"], e["gold"]) for i, e in enumerate(settled))
    return tuple(known)


@rule
def redeal(s: State, seat: int) -> bool:
    """Try random teams and bids until they fit all that the seat was told, or give up."""
    if not s.logging:
        return False
    for attempt in range(DEALS):
        _try_teams(s, seat)
        # Rivals who spend freely may be unable to explain a late result, so some tries save.
        if _try_days(s, seat, attempt % 8):
            _adopt_trial(s, seat)
            return True
    return False


@rule
def _try_teams(s: State, seat: int) -> None:
    for other in range(s.players):
        s.trial_team[other] = s.team[other] if s.team[seat] else 0
        s.trial_purse[other] = s.gold
    if not s.team[seat]:
        free = all_seats(s.players) & ~(1 << seat)
        for dealt in range(s.evil):
            other = nth_bit(free, draw(s, s.players - 1 - dealt))
            free &= ~(1 << other)
            s.trial_team[other] = 1


@rule
def _try_days(s: State, seat: int, thrift: int) -> bool:
    lead = 0
    for day in range(s.day):
        for _ in range(1 if s.reveal == SHOW_BIDS else TRIES_A_DAY):
            if _try_day(s, seat, day, thrift):
                break
        else:
            return False
        for other in range(s.players):
            s.trial_bids[day, other] = s.trial_bid[other]
            s.trial_purse[other] -= s.trial_paid[other]
        if s.trial_winner[day] != NO_WINNER:
            lead += s.past_lot[day] * (1 - 2 * s.trial_team[s.trial_winner[day]])
    return s.day < s.days or s.individual == 1 or sign(lead) == good_lead(s)


@rule
def _try_day(s: State, seat: int, day: int, thrift: int) -> bool:
    own = s.past_bid[day, seat]
    for other in range(s.players):
        if other == seat or s.reveal == SHOW_BIDS:
            bid = s.past_bid[day, other]
        elif draw(s, 8) < thrift:
            bid = min(own, s.trial_purse[other]) if draw(s, s.players) == 0 else 0
        else:
            bid = draw(s, s.trial_purse[other] + 1)
        if bid > s.trial_purse[other]:
            return False
        s.trial_bid[other] = bid
    winner = settle_bids(s.players, s.trial_bid, s.trial_team, s.trial_paid, s.tally)
    s.trial_winner[day] = winner
    if s.trial_paid[seat] != s.past_paid[day, seat]:
        return False
    if s.reveal == SHOW_NONE:
        return (winner == seat) == (s.past_winner[day] == seat)
    return winner == s.past_winner[day]


@rule
def _adopt_trial(s: State, seat: int) -> None:
    sealed = s.bid[seat]
    s.evil_seats = 0
    for other in range(s.players):
        s.team[other] = s.trial_team[other]
        s.evil_seats |= (1 << other) if s.team[other] else 0
        s.purse[other], s.won[other], s.all_bids[other] = s.gold, 0, 0
    for day in range(s.day):
        for other in range(s.players):
            s.bid[other] = s.trial_bids[day, other]
        close_day(s, s.past_lot[day])
        record_day(s, day)
    for other in range(s.players):
        if s.owed and not has(s.owed, other):
            s.bid[other] = sealed if other == seat else draw(s, s.purse[other] + 1)
