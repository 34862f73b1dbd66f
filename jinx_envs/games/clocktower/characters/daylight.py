"""The jinxes that the Leviathan and Riot share. Neither kills by night, so abilities that answer
a Demon's attack would otherwise have nothing to answer."""

import numpy as np

from jinx_envs.engine import Ints, has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import deaths, effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    declare_winner,
    owner,
    seats_of,
    sober,
    trigger,
    uses_of,
    working_uses,
    works,
)
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.effects import MARKED
from jinx_envs.games.clocktower.model.marks import jinxed
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    EVIL,
    EXECUTION,
    GOOD,
    CharacterId,
    Seat,
    SeatSet,
    Use,
)

VISITED = "banshee farmer ravenkeeper sage"
_BANSHEE, _RAVENKEEPER, _SAGE = 0, 2, 3
_SOLDIER = 3


def declare_visits(demon: CharacterId, name: str) -> Ints:
    start = f"With the {{}} on the script, {name} names a new living seat from the second night"
    killed = declare.jinxes(demon, "Banshee", f"{start}. A good Banshee so named dies, and awakes.")
    spared = declare.jinxes(
        demon,
        "Farmer, Ravenkeeper, Sage",
        f"{start}. If that is the {{0}}, it acts as if it had been killed, and lives.".replace(
            "{}", "{0}"
        ),
    )
    meaning.spares(demon)
    return np.concatenate([killed, spared])


def declare_guards(demon: CharacterId, name: str) -> Ints:
    start = f"Good wins if {name}'s own nomination executes"
    chosen = declare.jinxes(
        demon, "Exorcist, Innkeeper, Monk", f"{start} a seat that a healthy {{}} chose last night."
    )
    return np.concatenate([chosen, declare.jinxes(demon, "Soldier", f"{start} a healthy {{}}.")])


def declare_grandmother(demon: CharacterId, name: str) -> int:
    return declare.jinx(
        demon,
        "grandmother",
        f"With {name} in play, evil wins if an execution kills the grandchild.",
    )


@rule
def unvisited(s: State, use: Use) -> SeatSet:
    """The low bits of its memory hold the seats that it has named."""
    return ~s.memory[use]


@rule
def visit(s: State, use: Use, seat: Seat, visits: Ints, any_ravenkeeper: bool) -> None:
    s.memory[use] |= 1 << seat
    for place in range(len(visits) if sober(s, use) else 0):
        held = uses_of(s, seat, jinxes.other(visits[place])) & uses.held_by(s, seat)
        if not held or (has(s.evil, seat) and not (any_ravenkeeper and place == _RAVENKEEPER)):
            continue
        if place == _SAGE and not has(seats_of(s, ANY_DEMON), owner(s, use)):
            continue  # as with an attack, it does not wake for a lot's buyer
        jinxed(s, visits[place])
        if place == _BANSHEE and has(jinxes.holders(s, visits[place]), seat):
            deaths.attack(s, use, seat)
        while held and place != _BANSHEE:
            trigger(s, lowest_bit(held))
            if place == _SAGE:  # which remembers its killer
                s.memory[lowest_bit(held)] = owner(s, use)
            held &= held - 1


@rule
def note_guard(s: State, chooser: Use, seat: Seat, guards: Ints) -> None:
    """From a hook `on.chosen`. A guard's own effect ends at dawn, so this keeps it until dusk."""
    for place in range(_SOLDIER):
        if s.ability[chooser] == jinxes.other(guards[place]) and sober(s, chooser):
            effects.remember(s, s.ability[chooser] + 0, 1 << seat, effects.until_dusk(s, 0))


@rule
def strike_guard(s: State, use: Use, nominator: Seat, seat: Seat, guards: Ints) -> None:
    """The use's owner may have got a guarded seat executed."""
    for place in range(len(guards) if nominator == owner(s, use) and works(s, use) else 0):
        guarded = effects.remembered(s, jinxes.other(guards[place]))
        guarded = jinxes.holders(s, guards[place]) if place == _SOLDIER else guarded
        if jinxes.applies(s, guards[place], has(guarded, seat)):
            declare_winner(s, GOOD)


@rule
def mourn_grandchild(s: State, use: Use, victim: Seat, cause: int, jinx: int) -> None:
    children = effects.marked_by(s, working_uses(s, jinxes.other(jinx)), MARKED)
    if jinxes.applies(s, jinx, cause == EXECUTION and has(children, victim) and works(s, use)):
        declare_winner(s, EVIL)
