from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics import deaths, effects
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, nearest, seats_of
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import POISONED, UNDEAD
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_MINION,
    ANY_TOWNSFOLK,
    ATTACK,
    DEMON,
    SEATS,
    SECTS_AND_VIOLETS,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

VIGORMORTIS = declare.character(
    83,
    "Vigormortis",
    DEMON,
    SECTS_AND_VIOLETS,
    "From the second night it attacks a seat. A Minion that it kills goes on using its ability, "
    "and the nearest Townsfolk on one side of that Minion is poisoned. One Outsider fewer is "
    "dealt.",
    outsiders=[-1],
    as_lot="Tonight the buyer attacks a seat. Until dawn, a Minion that it kills keeps its "
    "ability, and the nearest Townsfolk on one side of that Minion is poisoned.",
)
PREY = declare.topic(VIGORMORTIS, "seat", "I attacked {0}", picks=1)
NEIGHBOUR = kinds.kind(
    "vigormortis_poison",
    "number",
    about="One of the dead Minion's two nearest Townsfolk; a living one.",
)
declare.night(VIGORMORTIS, PREY, other=48)(deaths.attack)
# Its memory holds the Minions that it keeps and, `SEATS` bits up, those that poison clockwise.
declare.ruling(
    VIGORMORTIS,
    "A dead Poisoner that poisons the Vigormortis undoes itself. The Demon stays healthy, and none "
    "of its dead Minions has an ability until dusk.",
)


@on.death(VIGORMORTIS)
def on_death(s: State, use: Use, victim: Seat, cause: int, killer: Use) -> None:
    if killer != use or cause != ATTACK or not is_a(character_of(s, victim), ANY_MINION):
        return
    townsfolk = seats_of(s, ANY_TOWNSFOLK)
    clockwise = nearest(s, victim, townsfolk, 1)
    sides = 1 << clockwise | 1 << nearest(s, victim, townsfolk, s.players - 1)
    if townsfolk and choices.choose_among(s, NEIGHBOUR, sides, s.alive) == clockwise:
        s.memory[use] |= 1 << SEATS << victim
    s.memory[use] |= 1 << victim
    s.undead |= 1 << victim  # at once, so that its effects do not lapse in between


@on.change(VIGORMORTIS)
def on_change(s: State, use: Use) -> None:
    if not s.memory[use]:
        return
    kept, townsfolk = s.memory[use] & seats_of(s, ANY_MINION) & ~s.alive, seats_of(s, ANY_TOWNSFOLK)
    poisoned = 0
    for seat in range(s.players):
        stride = 1 if has(s.memory[use] + 0, SEATS + seat) else s.players - 1
        poisoned |= 1 << nearest(s, seat, townsfolk, stride) if has(kept, seat) else 0
    effects.sustain(s, use, UNDEAD, kept)
    effects.sustain(s, use, POISONED, poisoned & townsfolk)
    s.memory[use] &= kept | kept << SEATS


meaning.keeps_dead(VIGORMORTIS, ANY_MINION)
