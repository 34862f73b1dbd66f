"""What follows from each action: who is impaired, who dies, and whether a team has won."""

from jinx_envs.engine import NOBODY, count_bits, end, has, lowest_bit, pay, rule, tell
from jinx_envs.engine.state import PLAYING
from jinx_envs.games.clocktower.mechanics import deaths, effects, impairment, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    living_demons,
    malfunction,
    team_of,
    works,
)
from jinx_envs.games.clocktower.mechanics.messages import announce
from jinx_envs.games.clocktower.mechanics.uses import EVERY_USE, become, show_tokens
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import CANNOT_DIE, FEIGNING, MUST_DIE, SAFE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ATTACK,
    EVIL,
    GOOD,
    HOST_LOST,
    LAPSE,
    LINGERING,
    NONE,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.rules import hooks


@rule
def take_stock(s: State) -> None:
    """Set up new uses, and work out afresh what is in force."""
    while True:
        while s.arrived | s.orphans:
            if s.orphans:
                uses.drop(s, lowest_bit(s.orphans))
                continue
            use = lowest_bit(s.arrived)
            s.arrived &= s.arrived - 1
            hooks.on_arrival(s, 1 << use)
        hooks.on_change(s, EVERY_USE)
        impairment.work_out(s)
        hooks.on_settled(s, EVERY_USE)
        if not s.arrived | s.orphans:
            return


@rule
def _die(s: State, seat: Seat, cause: int, killer: Use) -> None:
    held, worked = uses.held_by(s, seat), 0
    for use in range(LINGERING):
        worked |= 1 << use if has(held, use) and works(s, use) else 0
    alive_before = count_bits(s.alive | s.feigning)
    deaths.seem_dead(s, seat, cause)
    s.undead &= ~(s.feigning & 1 << seat)
    s.feigning &= ~(1 << seat)
    tell(s, NOBODY, events.KILLED, seat, cause, 0, 0, 0, 0)
    if not s.night:
        deaths.announce_fates(s, 0)
    demon = character_of(s, seat)
    heir = NONE
    if is_a(demon, ANY_DEMON):
        heir = hooks.on_succession(s, EVERY_USE, seat, cause, killer, alive_before)
    if heir != NONE:
        become(s, heir, demon, demon)
        if s.night:
            s.resting |= 1 << heir
            show_tokens(s, 1 << heir)
    while held:
        use = lowest_bit(held)
        held &= held - 1
        hooks.on_own_death(s, 1 << use, has(worked, use), cause, killer)
    hooks.on_death(s, EVERY_USE, seat, cause, killer)


@rule
def _attack_reaches(s: State, seat: Seat) -> bool:
    if s.truce == s.day or not has(s.alive | s.feigning, seat):
        return False
    return not effects.holds(s, SAFE, seat)


@rule
def _victim(s: State, seat: Seat, cause: int, killer: Use) -> Seat:
    """Who dies of a death that can be prevented, or NONE."""
    if deaths.is_attack(cause):
        if not _attack_reaches(s, seat):
            return NONE
        other = hooks.on_attack(s, EVERY_USE, seat)
        if other != NONE and other != seat:
            seat, cause = other, ATTACK
            if not _attack_reaches(s, seat):
                return NONE
    if effects.holds(s, CANNOT_DIE, seat):
        return NONE
    saved = cause != HOST_LOST and hooks.on_dying(s, EVERY_USE, seat, cause, killer)
    return NONE if saved else seat


@rule
def _next_death(s: State) -> None:
    """Take the first death that need not wait from the queue, and see it through."""
    queue, row = s.doomed, 0
    while queue[row, deaths.FLAGS] & deaths.LATER:
        row += 1
    seat, cause = queue[row, deaths.VICTIM] + 0, queue[row, deaths.CAUSE] + 0
    killer, certain = queue[row, deaths.KILLER] + 0, queue[row, deaths.FLAGS] & deaths.UNSTOPPABLE
    s.doomed_count -= 1
    for later in range(row, s.doomed_count):
        for column in range(deaths.FLAGS + 1):
            queue[later, column] = queue[later + 1, column]
    if not has(s.alive | s.feigning, seat):
        return
    character = character_of(s, seat)
    victim = seat if certain else _victim(s, seat, cause, killer)
    transformed = character_of(s, seat) != character  # as by a Fang Gu, which is no failure
    if victim != seat and killer != NONE and not transformed:
        malfunction(s, killer)
    if victim != NONE:
        _die(s, victim, cause if victim == seat else ATTACK, killer)


@rule
def _death_is_due(s: State) -> bool:
    """Whether the queue holds one that need not wait. If not, effects may add some."""
    for row in range(s.doomed_count):
        if not s.doomed[row, deaths.FLAGS] & deaths.LATER:
            return True
    lapsed = s.feigning & ~effects.marked_by(s, EVERY_USE, FEIGNING)
    bound = effects.affected(s, MUST_DIE) & (s.alive | s.feigning)
    rest = due = lapsed | (bound & ~effects.affected(s, CANNOT_DIE) if bound else 0)
    while rest:
        seat = lowest_bit(rest)
        rest &= rest - 1
        if has(lapsed, seat):
            deaths.doom(s, seat, LAPSE, NONE, deaths.UNSTOPPABLE)
        else:
            deaths.doom(s, seat, HOST_LOST, NONE, 0)
    return due != 0


@rule
def _judge(s: State) -> None:
    teams, s.verdict = s.verdict, 0
    teams |= 0 if living_demons(s) or hooks.on_vacancy(s, EVERY_USE) else 1 << GOOD
    teams |= 1 << EVIL if count_bits(s.alive | s.feigning) <= 2 else 0
    if teams:
        teams = s.decree or hooks.on_verdict(s, EVERY_USE, teams)
    if not teams:
        return
    first = GOOD if has(teams, GOOD) else EVIL  # good takes a tie
    s.winner = hooks.on_result(s, EVERY_USE, first)
    s.overturned = s.winner ^ first
    deaths.announce_fates(s, 1)
    announce(s, events.ENDED, s.winner, 0, 0, 0)
    hooks.on_end(s, EVERY_USE)
    for seat in range(s.players):
        pay(s, seat, 1.0 if team_of(s, seat) == s.winner else -1.0)
    end(s)


@rule
def settle(s: State) -> None:
    """Follow an action to its end. Abilities only queue deaths, so that none calls another."""
    while True:
        take_stock(s)
        s.unsettled = 0
        if _death_is_due(s):
            _next_death(s)
            continue
        _judge(s)
        if s.status != PLAYING or not (s.doomed_count or s.unsettled):
            return
        s.doomed[0, deaths.FLAGS] &= ~deaths.LATER
