"""The day: talk, shots, nominations, votes, the execution and dusk."""

from jinx_envs.engine import count_bits, has, lowest_bit, rule, seat_after
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters.trouble_brewing import butler, slayer
from jinx_envs.games.clocktower.mechanics.ballots import LIVING, NOMINATOR, VOTERS, after_vote
from jinx_envs.games.clocktower.mechanics.grimoire import doom, drop, living
from jinx_envs.games.clocktower.mechanics.messages import announce, ask
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.rules import auction, hooks, turns
from jinx_envs.games.clocktower.storyteller import choices as st


@rule
def daybreak(s: State) -> None:
    s.round = s.floors = s.nominators = s.nominees = s.top = s.voted_out = 0
    s.block = s.executed = s.executed_dead = NONE
    for seat in range(s.players):
        s.shots[seat] = s.pressed[seat] = s.could_press[seat] = 0
    s.stage = g.TALK


@rule
def talk(s: State) -> None:
    if s.plan.lots and not s.plan.late and s.lot == NONE:
        auction.name_lot(s)
    if s.round == s.plan.talk_rounds:
        s.stage = g.AUCTION if s.plan.lots else g.FLOOR
        return
    s.round += 1
    announce(s, events.PHASE, events.TALKING, s.round, 0, 0)
    turns.open_turns(s, g.SPEAK)


@rule
def open_floor(s: State) -> None:
    if not s.floors:
        announce(s, events.PHASE, events.NOMINATING, 0, 0, 0)
    s.floors += 1
    s.eventful = 0
    turns.open_turns(s, g.SHOOT)


@rule
def _first_to_act(s: State, seats: int) -> int:
    """Chance orders those who acted in the same beat, so that no seat is favoured."""
    if count_bits(seats) == 1:
        return lowest_bit(seats)
    occasion = (s.day << 8 | s.round + s.floors) << 16 | seats
    return st.choose_in_public(s, st.FIRST_TO_ACT, seats, occasion)


@rule
def shoot(s: State) -> None:
    if not s.shooting:
        s.stage = g.NOMINATE if s.floors else g.TALK
        return
    seat = _first_to_act(s, s.shooting)
    s.shooting &= ~(1 << seat)
    s.shots[seat] += 1
    s.eventful = 1
    slayer.shoot(s, seat, s.aim[seat])


@rule
def nominate(s: State) -> None:
    """Hear one nomination. The others are never heard, and their makers are asked again."""
    if not s.nominating & s.alive:
        s.stage = g.FLOOR if s.eventful else g.CLOSE
        return
    seat = _first_to_act(s, s.nominating & s.alive)
    s.nominee, s.voter, s.votes = s.aim[seat], 0, 0
    s.ballots[count_bits(s.nominees), NOMINATOR] = seat
    s.pressed[seat] |= 1 << s.nominee
    s.nominators |= 1 << seat
    s.nominees |= 1 << s.nominee
    announce(s, events.NOMINATED, seat, s.nominee, 0, 0)
    s.stage = g.VOTE
    if hooks.on_nomination(s, seat, s.nominee):
        s.block, s.stage = seat, g.CLOSE
        s.block_nominator = seat if seat == s.nominee else NONE
        s.voted_out = NONE


@rule
def call_vote(s: State) -> None:
    while s.voter < s.players:
        s.voter += 1
        seat = seat_after(s.nominee, s.voter, s.players)
        if not has(s.votes_spent, seat):
            free = 0 if butler.masters(s, seat) & ~s.votes else 1
            s.could_press[seat] |= free << s.nominee
            ask(s, seat, events.TO_VOTE, NONE, 0, 0, free)
            s.beats_left = 1
            return
    votes, place = count_bits(s.votes), count_bits(s.nominees) - 1
    s.ballots[place, VOTERS], s.ballots[place, LIVING] = s.votes, living(s)
    s.block = after_vote(s.block, s.top, s.nominee, votes, living(s))
    if s.block == s.nominee:
        s.block_nominator = s.ballots[place, NOMINATOR]
    s.top = max(s.top, votes)
    announce(s, events.TALLIED, s.nominee, votes, s.block, s.top)
    s.stage = g.FLOOR


@rule
def vote(s: State, seat: int, yes: int) -> None:
    s.votes |= yes << seat
    s.pressed[seat] |= yes << s.nominee
    s.votes_spent |= yes << seat & ~s.alive
    announce(s, events.VOTED, seat, s.nominee, yes, 0)


@rule
def close(s: State) -> None:
    if not hooks.at_close(s):
        s.stage = g.EXECUTE


@rule
def execute(s: State) -> None:
    s.voted_out = 0 if s.voted_out == NONE else 1
    if s.block != NONE:
        s.executed = s.block
        announce(s, events.EXECUTED, s.block, 0, 0, 0)
        hooks.on_execution(s, s.block_nominator, s.block)
        if not s.verdict:
            doom(s, s.block, g.EXECUTION)
    s.stage = g.DUSK


@rule
def dusk(s: State) -> None:
    hooks.at_dusk(s)
    s.stage = g.NIGHTFALL
    if s.verdict:
        return
    drop(s, g.LINGERING)
    for use in range(g.LOT):
        if s.ability[use] != NONE and has(cast.UNTIL_DUSK, s.ability[use]):
            s.target[use] = NONE
    for seat in range(s.players):
        s.masters[seat] = 0
