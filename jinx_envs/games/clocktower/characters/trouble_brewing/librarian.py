from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.registration import possible_types
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_OUTSIDER,
    OUTSIDER,
    TOWNSFOLK,
    TROUBLE_BREWING,
    Use,
)

LIBRARIAN = declare.character(
    1,
    "Librarian",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "On its first night it is shown an Outsider and two seats of which one holds it, or hears that "
    "there is no Outsider.",
    lot=True,
)
PAIR = declare.topic(LIBRARIAN, "seat seat outsider", "{0} or {1} is the {2}", leans=parts.FOR)
ZERO = declare.topic(LIBRARIAN, "", "no Outsider is in play", number=56, name="zero")


@declare.night(LIBRARIAN, first=52, other=74.3, when=ONCE)
def act(s: State, use: Use) -> None:
    may_be_zero = True
    for seat in range(s.players if reliable(s, use) else 0):
        may_be_zero = may_be_zero and possible_types(s, seat) != ANY_OUTSIDER
    information.show_one_of_two(s, use, PAIR, ANY_OUTSIDER, ZERO, may_be_zero)


meaning.true(PAIR)(meaning.either_is)
meaning.true(ZERO)(meaning.none_of_type(OUTSIDER))
