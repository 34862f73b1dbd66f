"""What follows from each action: who is impaired, who dies, and whether a team has won."""

from jinx_envs.engine import NOBODY, end, has, lowest_bit, pay, rule, tell
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.deaths import safe_seats
from jinx_envs.games.clocktower.mechanics.grimoire import (
    become,
    living,
    seats_with,
    show_tokens,
    sober,
    team_of,
    works,
)
from jinx_envs.games.clocktower.mechanics.messages import announce
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import (
    EVIL,
    EXECUTION,
    GOOD,
    HOST_LOST,
    LINGERING,
    LOT,
    State,
)
from jinx_envs.games.clocktower.rules import hooks


@rule
def _next_effect(s: State, undecided: int) -> int:
    """An effect whose fate no other undecided one can change; in a loop, the oldest."""
    oldest, rest = NONE, undecided
    while rest:
        use = lowest_bit(rest)
        rest &= rest - 1
        threats, others = 0, undecided & ~(1 << use)
        while others:
            threats |= s.victims[lowest_bit(others)]
            others &= others - 1
        if use >= LOT or not has(threats & ~s.impaired, s.owner[use]):
            return use
        if oldest == NONE or s.since[use] < s.since[oldest]:
            oldest = use
    return oldest


@rule
def _impair(s: State) -> None:
    """Work out afresh who is drunk or poisoned, so that effects pause, resume and end unaided."""
    _lift_effects(s)
    s.safe = safe_seats(s)
    _apply_effects(s)
    still_safe = safe_seats(s)
    if s.safe != still_safe:  # one of them has stopped a Monk or a Soldier
        s.safe = still_safe
        _lift_effects(s)
        _apply_effects(s)


@rule
def _lift_effects(s: State) -> None:
    s.drunk = s.drunk_for_good | seats_with(s, 1 << cast.DRUNK)
    s.poisoned = s.poisoned_for_good
    s.impaired = s.drunk | s.poisoned


@rule
def _apply_effects(s: State) -> None:
    undecided, abilities = 0, cast.IMPAIRING
    while abilities:
        uses = s.users[lowest_bit(abilities)]
        abilities &= abilities - 1
        while uses:
            use = lowest_bit(uses)
            uses &= uses - 1
            s.victims[use] = hooks.victims(s, use)
            undecided |= 1 << use if s.victims[use] else 0
    while undecided:
        use = _next_effect(s, undecided)
        undecided &= ~(1 << use)
        if not sober(s, use):
            continue
        if s.ability[use] == cast.PUZZLEMASTER:
            s.drunk |= s.victims[use]
        else:
            s.poisoned |= s.victims[use]
        s.impaired = s.drunk | s.poisoned


@rule
def _die(s: State, seat: int) -> None:
    held = worked = 0
    for use in range(LINGERING):
        if s.ability[use] != NONE and s.owner[use] == seat:
            held |= 1 << use
            worked |= 1 << use if works(s, use) else 0
    alive_before = living(s)
    s.alive &= ~(1 << seat)
    tell(s, NOBODY, events.KILLED, seat, s.cause, 0, 0, 0, 0)
    if s.night:
        s.died_tonight |= 1 << seat
    else:
        announce(s, events.DIED, seat, 0, 0, 0)
    if s.cause == EXECUTION:
        s.executed_dead = seat
    demon = s.character[seat]
    heir = hooks.next_demon(s, alive_before) if has(cast.DEMONS, demon) else NONE
    if heir != NONE:
        become(s, heir, demon, demon)
        if s.night:
            s.resting |= 1 << heir
            show_tokens(s, 1 << heir)
    while held:
        use = lowest_bit(held)
        held &= held - 1
        hooks.on_death(s, use, has(worked, use))
    hooks.on_any_death(s, seat)


@rule
def announce_night_deaths(s: State) -> None:
    while s.died_tonight:
        announce(s, events.DIED, lowest_bit(s.died_tonight), 1, 0, 0)
        s.died_tonight &= s.died_tonight - 1


@rule
def _judge(s: State) -> None:
    if not seats_with(s, cast.DEMONS) & s.alive:
        s.verdict |= 1 << GOOD
    if living(s) <= 2:
        s.verdict |= 1 << EVIL
    if not s.verdict:
        return
    s.winner = GOOD if has(s.verdict, GOOD) else EVIL  # good takes a tie
    announce_night_deaths(s)
    announce(s, events.ENDED, s.winner, 0, 0, 0)
    hooks.at_end(s)
    for seat in range(s.players):
        pay(s, seat, 1.0 if team_of(s, seat) == s.winner else -1.0)
    end(s)


@rule
def settle(s: State) -> None:
    """Follow an action to its end. Abilities only mark deaths, so that none calls another."""
    while True:
        while s.arrived:
            use = lowest_bit(s.arrived)
            s.arrived &= s.arrived - 1
            hooks.on_arrival(s, use)
        _impair(s)
        s.doomed &= s.alive & ~hooks.undying(s)
        if not s.doomed:
            s.doomed, s.cause = hooks.dragged_down(s) & s.alive & ~hooks.undying(s), HOST_LOST
        if not s.doomed:
            break
        seat = lowest_bit(s.doomed)
        s.doomed &= s.doomed - 1
        _die(s, seat)
    s.unsettled = 0
    _judge(s)
