"""The Djinn's auction."""

from jinx_envs.engine import rule
from jinx_envs.games.auction.bids import NO_WINNER, settle_bids
from jinx_envs.games.clocktower.mechanics import uses
from jinx_envs.games.clocktower.mechanics.grimoire import believed_team
from jinx_envs.games.clocktower.mechanics.messages import announce, ask, confide
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import LOT, NONE
from jinx_envs.games.clocktower.storyteller import choices


@rule
def name_lot(s: State) -> None:
    s.lot = choices.choose_lot(s)
    announce(s, events.LOT, s.lot, 0, 0, 0)


@rule
def open_bids(s: State) -> None:
    if s.plan.late:
        name_lot(s)
    announce(s, events.PHASE, events.BIDDING, 0, 0, 0)
    for seat in range(s.players):
        s.bid[seat] = 0
        if s.gold[seat]:
            ask(s, seat, events.TO_BID, NONE, 0, 0, s.gold[seat] + 0)
    s.stage, s.beats_left = g.SALE, 1


@rule
def sell(s: State) -> None:
    for seat in range(s.players):
        s.side[seat] = believed_team(s, seat)  # or a refund would tell a seat its true team
    winner = settle_bids(s.players, s.bid, s.side, s.paid_gold, s.tally)
    for seat in range(s.players):
        s.gold[seat] -= s.paid_gold[seat]
        won = 1 if seat == winner else 0
        confide(s, events.SALE, seat, s.bid[seat] + 0, s.gold[seat] + 0, won, 0)
    if winner != NO_WINNER:
        uses.take_up(s, LOT, winner, s.lot)
    s.stage = g.FLOOR
