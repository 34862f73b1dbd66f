from jinx_envs.games.clocktower.characters.experimental import legion
from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    fails,
    others,
    present,
    sober,
)
from jinx_envs.games.clocktower.mechanics.registration import counts_as
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import DRUNK
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_MINION,
    BAD_MOON_RISING,
    EXECUTION,
    TOWNSFOLK,
    Seat,
    Use,
)

MINSTREL = declare.character(
    58,
    "Minstrel",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "If an execution kills a Minion, every other seat is drunk through that night and the next "
    "day.",
    lot=True,
)


@on.death(MINSTREL)
def on_death(s: State, use: Use, victim: Seat, cause: int) -> None:
    if cause != EXECUTION or not present(s, use):
        return
    if character_of(s, victim) == legion.LEGION:
        if sober(s, use):
            legion.betray(s, use, victim, legion.MINSTREL)
    elif is_a(counts_as(s, victim, sober(s, use)), ANY_MINION) and not fails(s, use):
        effects.aim(s, use, DRUNK, others(s, use), effects.until_dusk(s, 1))
