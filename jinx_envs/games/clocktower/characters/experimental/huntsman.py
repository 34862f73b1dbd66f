from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.characters.experimental import damsel
from jinx_envs.games.clocktower.mechanics import casting
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, fails
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import UNTIL_USED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_TOWNSFOLK, EXPERIMENTAL, TOWNSFOLK, Seat, Use

HUNTSMAN = declare.character(
    101,
    "Huntsman",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On one night of its choosing it names a living seat. If that is the Damsel, it turns into a "
    "Townsfolk that is not in play. If the Huntsman is dealt, so is the Damsel.",
    lot=True,
    as_lot="Tonight the buyer names a living seat. If that is the Damsel, it turns into a "
    "Townsfolk that is not in play.",
)
RESCUE = declare.topic(
    HUNTSMAN,
    "seat",
    "I tried to rescue {0}",
    picks=1,
    targets=parts.LIVING | parts.OPTIONAL,
    prompt="You can use this once; a pass keeps it, unless it is the lot.",
)
declare.ruling(
    HUNTSMAN,
    "It brings the Damsel only if the script has one. A poisoned Damsel is rescued all the same.",
)


@declare.arrangement(HUNTSMAN, 11)
def arrange(s: State) -> None:
    casting.bring_in(s, damsel.DAMSEL, 0)


@declare.night(HUNTSMAN, RESCUE, first=48, other=66, when=UNTIL_USED)
def act(s: State, use: Use, target: Seat) -> None:
    if character_of(s, target) == damsel.DAMSEL and not fails(s, use):
        recasting.recast_freely(s, target, ANY_TOWNSFOLK)


meaning.renews(HUNTSMAN, ANY_TOWNSFOLK, needs_death=False)
meaning.loosens_setup(HUNTSMAN)
