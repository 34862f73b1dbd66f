from jinx_envs.engine import all_seats
from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import malfunction, seats_of
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.effects import DRUNK, FOR_GOOD
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_TOWNSFOLK,
    NONE,
    OUTSIDER,
    SECTS_AND_VIOLETS,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

SWEETHEART = declare.character(
    25,
    "Sweetheart",
    OUTSIDER,
    SECTS_AND_VIOLETS,
    "Its death makes some seat drunk for the rest of the game.",
    lot=True,
)
MOURNER = kinds.kind(
    "sweetheart_drunk",
    "number",
    about="The seat that a Sweetheart's death makes drunk; a living Townsfolk who is not drunk.",
)
declare.ruling(
    SWEETHEART,
    "A Sweetheart's drunk stays so even if the Sweetheart is raised or changed.",
)


@on.own_death(SWEETHEART)
def on_own_death(s: State, use: Use, worked: bool) -> None:
    if not worked:
        malfunction(s, use)
        return
    usual = choices.prefer(seats_of(s, ANY_TOWNSFOLK) & s.alive & ~s.drunk, s.alive)
    mourner = 1 << choices.choose_among(s, MOURNER, all_seats(s.players), usual)
    effects.place(s, NONE, DRUNK, mourner, FOR_GOOD)
    s.drunk |= mourner  # at once, so that a second copy picks another
