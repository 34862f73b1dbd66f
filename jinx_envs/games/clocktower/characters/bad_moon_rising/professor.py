from jinx_envs.games.clocktower.mechanics import deaths
from jinx_envs.games.clocktower.mechanics.grimoire import fails, sober
from jinx_envs.games.clocktower.mechanics.registration import counts_among
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import UNTIL_USED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_TOWNSFOLK,
    BAD_MOON_RISING,
    TOWNSFOLK,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import kinds

PROFESSOR = declare.character(
    57,
    "Professor",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "On one night of its choosing, from the second, it names a dead seat. If that is a Townsfolk, "
    "it lives again with its ability as new.",
    lot=True,
)
SUBJECT = declare.topic(
    PROFESSOR,
    "seat",
    "I tried to bring {0} back to life",
    picks=1,
    targets=parts.DEAD | parts.OPTIONAL,
    prompt="You can use this once; a pass keeps it, unless it is the lot.",
)


@declare.night(PROFESSOR, SUBJECT, other=64, when=UNTIL_USED)
def act(s: State, use: Use, target: Seat) -> None:
    fit = counts_among(s, target, ANY_TOWNSFOLK, kinds.REGISTER_TOWNSFOLK, sober(s, use))
    if fit and not fails(s, use):
        deaths.revive(s, target)


meaning.raises(PROFESSOR)
