"""The game as a chain of stages, each followed by whatever it set off."""

from typing import Any

from jinx_envs.engine import Floats, Mask, rule, truncate
from jinx_envs.engine.state import PLAYING
from jinx_envs.games.clocktower.mechanics.messages import acknowledge
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import NONE, Seat
from jinx_envs.games.clocktower.rules import auction, day, night, turns, voting
from jinx_envs.games.clocktower.rules.deal import deal
from jinx_envs.games.clocktower.rules.resolution import settle
from jinx_envs.games.clocktower.view import actions
from jinx_envs.games.clocktower.view import observation as o


@rule
def reset(s: State) -> None:
    s.lot = s.winner = s.block = s.executed = s.executed_dead = NONE
    s.likelihood[0] = 1.0
    deal(s)


@rule
def legal(s: State, seat: Seat, mask: Mask) -> None:
    actions.fill_mask(s.plan, s.views, seat, mask)


@rule
def observe(s: State, seat: Seat, out: Floats) -> int:
    size = o.unpack(s.plan, s.views, seat, out)
    return (
        o.unpack_declarations(s.plan, s.views, seat, out, size, o.UNIT)
        if s.plan.declaration_beats
        else size
    )


@rule
def observe_bytes(s: State, seat: Seat, out: Any) -> None:
    size = o.unpack_bytes(s.plan, s.views, seat, out)
    if s.plan.declaration_beats:
        o.unpack_declarations(s.plan, s.views, seat, out, size, 1.0)


@rule
def apply(s: State, seat: Seat, action: int) -> None:
    prompt = s.views.asking[seat, events.PROMPT] + 0
    verb, value = actions.read_action(s.plan, seat, action)
    acknowledge(s, seat, verb, value)
    if prompt == events.TO_VOTE:
        voting.vote(s, seat, value)
    elif prompt == events.TO_BID:
        s.bid[seat] = value
    else:
        turns.take(s, seat, prompt, verb, value)


@rule
def run_stage(s: State) -> None:
    stage = s.stage
    if s.called and stage != g.DECLARE:
        turns.open_call(s)
    elif stage == g.VOTE:
        voting.call_vote(s)
    elif stage == g.WAKE:
        night.wake(s)
    elif stage == g.ACT:
        night.act(s)
    elif s.last_words and (stage == g.TALK or stage == g.FLOOR or stage == g.DUSK):
        turns.open_last_words(s)
    elif stage == g.TALK:
        day.talk(s)
    elif stage == g.SPEAK:
        turns.speak(s)
    elif stage == g.DECLARE:
        day.hear_declaration(s)
    elif stage == g.SHOOT:
        day.shoot(s)
    elif stage == g.AUCTION:
        auction.open_bids(s)
    elif stage == g.SALE:
        auction.sell(s)
    elif stage == g.FLOOR:
        day.open_floor(s)
    elif stage == g.NOMINATE:
        day.nominate(s)
    elif stage == g.CLOSE:
        day.close(s)
    elif stage == g.EXECUTE:
        day.execute(s)
    elif stage == g.DUSK:
        day.dusk(s)
    elif stage == g.EVENING:
        day.evening(s)
    elif stage == g.DAWN:
        night.dawn(s)
        day.daybreak(s)
    elif stage == g.WELCOME:
        s.stage = g.NIGHTFALL  # the deal is settled before anyone wakes
    elif s.day == s.plan.max_days:
        truncate(s)
    else:
        night.nightfall(s)


@rule
def advance(s: State) -> None:
    s.beats_left = max(s.beats_left - 1, 0)
    while not s.beats_left and s.status == PLAYING:
        run_stage(s)
        if s.unsettled:
            settle(s)
    s.owed = s.asked if s.status == PLAYING else 0
    s.asked = 0


@rule
def redeal(s: State, seat: Seat) -> bool:
    """Drawing a world that fits all that a seat has heard is the game's whole puzzle."""
    return False
