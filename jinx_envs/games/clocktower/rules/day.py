"""The day: talk, declarations, shots, nominations, the execution and dusk."""

from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import ballots, deaths, effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import on_offer, team_of, uses_of
from jinx_envs.games.clocktower.mechanics.messages import announce, call, proclaim
from jinx_envs.games.clocktower.mechanics.registration import appearance
from jinx_envs.games.clocktower.mechanics.uses import EVERY_USE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.catalogue import ANYONE, SOURCE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXECUTION, NONE, Seat, SeatSet
from jinx_envs.games.clocktower.rules import auction, drafts, hooks, turns
from jinx_envs.games.clocktower.storyteller import choices, kinds


@rule
def daybreak(s: State) -> None:
    s.round = s.floors = s.nominators = s.nominees = s.top = s.voted_out = 0
    s.died_today = s.died_today_types = 0
    s.block = s.executed = s.executed_dead = NONE
    s.renominated = s.rioter = 0
    for seat in range(s.players):
        s.shots[seat] = s.pressed[seat] = s.could_press[seat] = 0
        s.declarations[seat] = s.voted_as[seat] = s.nominated_as[seat] = 0
    s.stage = g.TALK


@rule
def talk(s: State) -> None:
    if s.plan.lot_count and not s.plan.late and s.lot == NONE:
        auction.name_lot(s)
    if s.round == s.plan.talk_rounds:
        s.stage = g.AUCTION if s.plan.lot_count else g.FLOOR
        return
    s.round += 1
    announce(s, events.PHASE, events.TALKING, s.round, 0, 0)
    turns.open_turns(s, g.SPEAK)


@rule
def open_floor(s: State) -> None:
    if not s.floors:
        announce(s, events.PHASE, events.NOMINATING, 0, 0, 0)
    s.floors += 1
    s.eventful, s.resume = 0, g.SHOOT
    turns.open_turns(s, g.DECLARE if s.plan.declaration_beats else g.SHOOT)


@rule
def hear_declaration(s: State) -> None:
    """Let the town hear one, and run it for each use of its ability that the seat holds."""
    if not s.declaring:
        s.stage = s.resume
        return
    seat = lowest_bit(s.declaring)
    s.declaring &= s.declaring - 1
    topic, said = s.draft[seat, g.TOPIC] + 0, drafts.parts_of(s, seat)
    s.eventful = 1
    proclaim(s, seat, topic, said)
    held = 1 << seat if ANYONE[topic] else uses_of(s, seat, SOURCE[topic]) & uses.held_by(s, seat)
    while held:
        s.bent = 0
        hooks.by_day(s, topic, lowest_bit(held), said[0], said[1], said[2])
        held &= held - 1


@rule
def _first_to_act(s: State, seats: SeatSet) -> Seat:
    """Chance orders those who acted in the same beat, so that no seat is favoured."""
    if count_bits(seats) == 1:
        return lowest_bit(seats)
    occasion = (s.day << 8 | s.round + s.floors) << 16 | seats
    return choices.choose_in_public(s, kinds.FIRST_TO_ACT, seats, occasion)


@rule
def shoot(s: State) -> None:
    if not s.shooting:
        s.stage = g.NOMINATE if s.floors else g.TALK
        return
    seat = _first_to_act(s, s.shooting)
    s.shooting &= ~(1 << seat)
    s.shots[seat] += 1
    s.eventful = 1
    announce(s, events.SHOT, seat, s.aim[seat] + 0, 0, 0)
    use = uses.unspent_use(s, seat, s.plan.shooter)
    if use != NONE:
        s.spent |= 1 << use
        hooks.on_shot(s, 1 << use, s.aim[seat] + 0)


@rule
def nominate(s: State) -> None:
    """Hear one nomination. The others are never heard, and their makers are asked again."""
    able = s.nominating & (s.alive | s.doubled | (s.rioter if s.riot else 0))
    for seat in range(s.players if s.riot else 0):  # its nominee may have died in this very beat
        able &= -1 if not has(able, seat) or has(s.seen_alive, s.aim[seat] + 0) else ~(1 << seat)
    if not able:
        s.stage = g.FLOOR if s.eventful else g.CLOSE
        return
    seat = _first_to_act(s, able)
    s.nominee, s.voter, s.votes = s.aim[seat], 0, 0
    s.ballots[count_bits(s.nominees), ballots.NOMINATOR] = seat
    s.pressed[seat] |= 1 << s.nominee
    if has(s.nominators, seat):
        s.renominated |= 1 << seat
    s.nominators |= 1 << seat
    s.nominees |= 1 << s.nominee
    s.nominated_as[seat] = appearance(s, seat)
    announce(s, events.NOMINATED, seat, s.nominee, 0, 0)
    s.stage = g.VOTE
    if hooks.on_nomination(s, EVERY_USE, seat, s.nominee):
        deaths.condemn(s, seat)
        s.block_nominator, s.stage = seat if seat == s.nominee else NONE, g.CLOSE
    elif s.riot:
        announce(s, events.SEALED, s.nominee, 0, 0, 0)
        s.stage = g.FLOOR
    elif s.plan.plea != NONE and on_offer(s, SOURCE[s.plan.plea]):
        call(s, 1 << s.nominee, s.plan.plea)


@rule
def close(s: State) -> None:
    if not hooks.on_close(s, EVERY_USE):
        s.stage = g.EXECUTE


@rule
def execute(s: State) -> None:
    s.voted_out = 0 if s.voted_out == NONE else 1
    if s.block != NONE:
        s.executed, s.innocents = s.block, s.innocents + 1 - team_of(s, s.block)
        announce(s, events.EXECUTED, s.block, 0, 0, 0)
        hooks.on_execution(s, EVERY_USE, s.block_nominator, s.block)
        if not s.verdict or not hooks.on_verdict(s, EVERY_USE, s.verdict):
            deaths.doom(s, s.block, EXECUTION, NONE, 0)
    s.stage = g.DUSK


@rule
def dusk(s: State) -> None:
    hooks.on_dusk(s, EVERY_USE)
    s.stage = g.EVENING


@rule
def evening(s: State) -> None:
    """End the day's effects."""
    effects.expire(s, effects.until_dusk(s, 0))
    uses.end_lingering(s)
    for seat in range(s.players):
        s.masters[seat] = 0
    s.stage = g.NIGHTFALL
