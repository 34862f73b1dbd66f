from jinx_envs.engine import lowest_bit
from jinx_envs.games.clocktower.characters.bad_moon_rising import goon
from jinx_envs.games.clocktower.mechanics import effects, impairment
from jinx_envs.games.clocktower.mechanics.grimoire import seats_with, uses_of
from jinx_envs.games.clocktower.model import declare, parts
from jinx_envs.games.clocktower.model.catalogue import UNTIL_USED
from jinx_envs.games.clocktower.model.effects import DRUNK
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, TOWNSFOLK, CharacterId, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

COURTIER = declare.character(
    56,
    "Courtier",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "On one night of its choosing it names a character. A seat with that character is drunk for "
    "that night and the next two, and the day after each.",
    lot=True,
)
TOAST = declare.topic(
    COURTIER,
    "character",
    "I plied the {0} with wine",
    picks=1,
    targets=parts.OPTIONAL,
    prompt="You can use this once; a pass keeps it, unless it is the lot.",
)
GUEST = kinds.kind(
    "courtier_drunk",
    "number",
    about="A seat with the character that the Courtier named; a living one.",
)


@declare.night(COURTIER, TOAST, first=34, other=17, when=UNTIL_USED)
def act(s: State, use: Use, character: CharacterId) -> None:
    holders = seats_with(s, character)
    if not holders:
        return
    guest = choices.choose_among(s, GUEST, holders, s.alive)
    goons = uses_of(s, guest, goon.GOON)
    while goons:  # to name its character is to choose it
        goon.on_chosen(s, lowest_bit(goons), use, guest)
        goons &= goons - 1
        impairment.work_out(s)
    effects.aim(s, use, DRUNK, 1 << guest, effects.until_dusk(s, 2))
