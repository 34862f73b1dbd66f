from jinx_envs.games.clocktower.mechanics import deaths
from jinx_envs.games.clocktower.mechanics.grimoire import malfunction
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import UNTIL_USED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, BY_ABILITY, MINION, Seat, Use

ASSASSIN = declare.character(
    68,
    "Assassin",
    MINION,
    BAD_MOON_RISING,
    "On one night of its choosing, from the second, it kills a seat. Nothing can protect that "
    "seat.",
)
MARK = declare.topic(
    ASSASSIN,
    "seat",
    "I struck at {0}",
    picks=1,
    targets=parts.OPTIONAL,
    prompt="You can use this once; a pass keeps it, unless it is the lot.",
)


@declare.night(ASSASSIN, MARK, other=55, when=UNTIL_USED)
def act(s: State, use: Use, target: Seat) -> None:
    if s.was_sober:  # not even a Goon, by making it drunk, can stop the blow
        deaths.doom(s, target, BY_ABILITY + ASSASSIN, use, deaths.UNSTOPPABLE)
    else:
        malfunction(s, use)


meaning.kills_by_night(ASSASSIN)
