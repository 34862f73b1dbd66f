from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import UNTIL_USED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import SECTS_AND_VIOLETS, TOWNSFOLK, Seat, Use

SEAMSTRESS = declare.character(
    33,
    "Seamstress",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "On one night of its choosing it names two other seats, and hears whether they are on the same "
    "team.",
    lot=True,
)
MATCH = declare.topic(
    SEAMSTRESS,
    "seat seat answer",
    "are {0} and {1} on one team? {2}",
    picks=2,
    targets=parts.OTHERS | parts.OPTIONAL,
    prompt="You can use this once; a pass keeps it, unless it is the lot.",
)


@declare.night(SEAMSTRESS, MATCH, first=61, other=82, when=UNTIL_USED)
def act(s: State, use: Use, one: Seat, other: Seat) -> None:
    bend = reliable(s, use)
    same = 1 if counts_evil(s, one, bend) == counts_evil(s, other, bend) else 0
    learn(s, use, MATCH, one, other, information.yes_or_no(s, use, same))


meaning.answer(MATCH)(lambda truth, one, other: truth.evil(one) == truth.evil(other))
