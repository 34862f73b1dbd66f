"""Kuhn poker: three cards, an ante of one chip, and one bet."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from jinx_envs import engine as e
from jinx_envs import register

CARD, DEALT, ACTED, SHOWN = 0, 0, 1, 2  # one kind of chance, and three of event
CARDS, ACTIONS = ("jack", "queen", "king"), ("pass", "bet")


@dataclass(frozen=True)
class Options(e.Options):
    players: int = e.whole(2, 2, 2, "seats at the table")


@dataclass
class State(e.Core):
    card: Annotated[e.Ints, 2]
    turns: int
    bets: int  # a bit for each turn that was a bet
    shown: int


@e.rule
def reset(s):
    s.card[0] = e.chance(s, CARD, 3)
    s.card[1] = (s.card[0] + 1 + e.chance(s, CARD, 2)) % 3
    for seat in range(2):
        e.tell(s, 1 << seat, DEALT, seat, s.card[seat])
    s.owed = 1


@e.rule
def legal(s, seat, mask):
    mask[1:3] = 1


@e.rule
def apply(s, seat, action):
    s.bets |= (action - 1) << s.turns
    s.turns += 1
    e.tell(s, e.EVERYONE, ACTED, seat, action - 1)


@e.rule
def advance(s):
    if s.turns == 1 or (s.turns == 2 and s.bets == 0b10):
        s.owed = 1 << (s.turns % 2)
        return
    bets, winner = e.count_bits(s.bets), s.turns % 2  # if the last to act folded
    if bets != 1:
        s.shown, winner = 1, 0 if s.card[0] > s.card[1] else 1
        for seat in range(2):
            e.tell(s, e.EVERYONE, SHOWN, seat, s.card[seat])
    for seat in range(2):
        e.pay(s, seat, max(bets, 1) * (1.0 if seat == winner else -1.0))
    e.end(s)


@e.rule
def observe(s, seat, out):
    out[s.card[seat]] = 1
    for turn in range(s.turns):
        out[3 + 2 * turn + (s.bets >> turn & 1)] = 1
    return 9


@e.rule
def redeal(s, seat):
    if not s.shown:
        s.card[1 - seat] = (s.card[seat] + 1 + e.draw(s, 2)) % 3
    return True


class Kuhn(e.Game[Options]):
    name, title, options_type, state_type = "kuhn", "Kuhn poker", Options, State
    rules, chances = e.Rules(reset, legal, apply, advance, observe, redeal), ("card",)
    events: ClassVar = dict(enumerate(("holds seat card", "plays seat bet", "shows seat card")))

    def fields(self):
        return [e.Field("card", (3,), "own card"), e.Field("turns", (3, 2), "pass or bet")]

    def action_names(self, around):
        return ACTIONS

    def describe(self, event, names):
        what = ACTIONS[event["bet"]] if event.kind == "plays" else CARDS[event["card"]]
        return f"{names[event['seat']]} {event.kind}: {what}."

    def how_to_play(self):
        return "The higher card wins. Facing a bet, bet to call it or pass to fold."


register(Kuhn)
