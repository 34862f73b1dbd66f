from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, owner
from jinx_envs.games.clocktower.model import declare, on, parts
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import CANNOT_DIE, DRUNK
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_TOWNSFOLK,
    BAD_MOON_RISING,
    TOWNSFOLK,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

SAILOR = declare.character(
    51,
    "Sailor",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "Every night it names a living seat, and the Storyteller makes one of the two drunk until "
    "dusk. While it is sober and healthy, it cannot die.",
    lot=True,
)
ROUND = declare.topic(SAILOR, "seat", "I drank with {0}", picks=1, targets=parts.LIVING)
LOSER = kinds.kind(
    "sailor_drunk",
    "number",
    about="The Sailor's seat, or its pick; three times in four the pick if that is a Townsfolk, "
    "and else the Sailor.",
)


@declare.night(SAILOR, ROUND, first=25, other=12)
def act(s: State, use: Use, target: Seat) -> None:
    itself, pair = 1 << owner(s, use), 1 << owner(s, use) | 1 << target
    usual = 1 << target if is_a(character_of(s, target), ANY_TOWNSFOLK) else itself
    loser = choices.choose_leaning(s, LOSER, pair, usual, pair & ~usual, 4)
    effects.aim(s, use, DRUNK, 1 << loser, effects.until_dusk(s, 0))


@on.change(SAILOR)
def on_change(s: State, use: Use) -> None:
    effects.sustain(s, use, CANNOT_DIE, 1 << owner(s, use))
