"""The night: a walk through the order, in a number of beats that rests on public facts alone."""

import numpy as np

from jinx_envs.engine import all_seats, has, lowest_bit, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters.sects_and_violets import barber
from jinx_envs.games.clocktower.mechanics.grimoire import drop, show_tokens
from jinx_envs.games.clocktower.mechanics.messages import announce, ask
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.night_order import ORDER
from jinx_envs.games.clocktower.model.state import GAINED, LINGERING, LOT, State
from jinx_envs.games.clocktower.rules import hooks
from jinx_envs.games.clocktower.rules.deal import introduce_evil
from jinx_envs.games.clocktower.rules.drafts import begin
from jinx_envs.games.clocktower.rules.resolution import announce_night_deaths
from jinx_envs.games.clocktower.topics import LLEECH_HOST, PICKS, SOURCE, TARGETS

# Within a slot, the seats' own abilities act first, then one that was gained, then the lot.
COPIES = np.array([(1 << GAINED) - 1, 1 << GAINED, 1 << LOT])


@rule
def nightfall(s: State) -> None:
    s.day += 1
    s.night, s.slot, s.copy, s.resting, s.clue_seats, s.woke = 1, 0, 0, 0, 0, 0
    announce(s, events.NIGHTFALL, s.day, 0, 0, 0)
    if s.day == 1:
        introduce_evil(s)
    s.stage = g.WAKE


@rule
def _could_act(s: State, ability: int, copy: int) -> bool:
    """Whether, for all that the town knows, someone might have this copy of an ability."""
    if copy == 2:
        return s.lot == ability
    if copy == 1 and not (has(s.plan.script, cast.PIXIE) and has(cast.ALL_TOWNSFOLK, ability)):
        return False
    return has(s.plan.script, ability)


@rule
def choosable(s: State, step: int, seat: int) -> int:
    if step == cast.BARBER:
        return all_seats(s.players) & ~barber.barred(s, seat)
    seats = s.alive if TARGETS[step] & cast.LIVING else all_seats(s.players)
    return seats & ~(1 << seat if TARGETS[step] & cast.OTHERS else 0)


@rule
def wake(s: State) -> None:
    """Move to the next step that takes beats or has someone to act, or to dawn."""
    while not (s.acting or s.beats_left):
        step, copy = ORDER[min(s.day - 1, 1), s.slot], s.copy
        if step == NONE:
            s.stage = g.DAWN
            return
        if step == s.lot == cast.LLEECH and copy == 2 and s.step != LLEECH_HOST:
            # The lot takes its host only now, when a real Lleech has had its whole turn.
            _wake_uses(s, LLEECH_HOST, hooks.actors(s, LLEECH_HOST, COPIES[copy]))
            continue
        last = copy == 2 or not has(s.plan.script | s.plan.lots, SOURCE[step])
        s.slot, s.copy = (s.slot + 1, 0) if last else (s.slot, copy + 1)
        if step == cast.SCARLET_WOMAN:
            s.woke |= s.untold
            show_tokens(s, s.untold)  # a Demon made by day hears of it only here
        elif _could_act(s, SOURCE[step], copy) and not (step == LLEECH_HOST and copy == 2):
            _wake_uses(s, step, hooks.actors(s, step, COPIES[copy]))
    s.stage = g.ACT


@rule
def _wake_uses(s: State, step: int, uses: int) -> None:
    s.step, s.beats_left = step, PICKS[step]
    while uses:
        use = lowest_bit(uses)
        uses &= uses - 1
        if not hooks.wakes(s, step, use):
            continue
        s.acting |= 1 << use
        seat = s.owner[use]
        s.woke |= 0 if step == cast.XAAN or step == cast.BARBER else 1 << seat
        begin(s, seat, g.CHOOSING, step, use)
        if PICKS[step]:
            may_pass = 1 if TARGETS[step] & cast.OPTIONAL else 0
            by_lot = 1 if use == LOT else 0
            ask(s, seat, events.TO_WAKE, step, by_lot, choosable(s, step, seat), may_pass)


@rule
def act(s: State) -> None:
    if not s.acting:
        s.stage = g.WAKE
        return
    use = lowest_bit(s.acting)
    s.acting &= s.acting - 1
    seat = s.owner[use]
    s.fresh &= ~(1 << use)
    hooks.at_night(s, s.step, use, s.draft[seat, g.PART], s.draft[seat, g.PART + 1])


@rule
def dawn(s: State) -> None:
    """End the night's effects, take back the lot, and announce the dead."""
    lot, holder, target = s.ability[LOT], s.owner[LOT], s.target[LOT]
    drop(s, LOT)
    s.haircut &= ~(1 << LOT)
    if lot != NONE and has(cast.LINGERS, lot):
        s.memory[LINGERING] = s.memory[LOT]
        s.ability[LINGERING], s.owner[LINGERING], s.target[LINGERING] = lot, holder, target
        s.users[lot] |= 1 << LINGERING
    for use in range(LOT):
        if s.ability[use] == cast.MONK:
            s.target[use] = NONE
    s.night, s.lot = 0, NONE
    announce(s, events.DAWN, s.day, 0, 0, 0)
    announce_night_deaths(s)
    hooks.at_dawn(s)
