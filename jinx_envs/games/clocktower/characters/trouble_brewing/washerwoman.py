from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import seats_of
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import ONCE, TYPE_OF
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_TOWNSFOLK,
    OUTSIDER,
    TOWNSFOLK,
    TROUBLE_BREWING,
    Use,
)

WASHERWOMAN = declare.character(
    0,
    "Washerwoman",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "On its first night it is shown a Townsfolk, and two seats of which one holds it.",
    lot=True,
)
PAIR = declare.topic(WASHERWOMAN, "seat seat townsfolk", "{0} or {1} is the {2}", leans=parts.FOR)
ZERO = declare.topic(WASHERWOMAN, "", "no Townsfolk is in play", number=55, name="zero")


@declare.night(WASHERWOMAN, first=51, other=74.2, when=ONCE)
def act(s: State, use: Use) -> None:
    may_be_zero = reliable(s, use) and not seats_of(s, ANY_TOWNSFOLK)
    information.show_one_of_two(s, use, PAIR, ANY_TOWNSFOLK, ZERO, may_be_zero)


meaning.true(PAIR)(meaning.either_is)
meaning.true(ZERO)(meaning.none_of_type(TOWNSFOLK))


@meaning.fits(ZERO)
def outsiders_can_fill_the_town(town: meaning.Town) -> bool:
    """Only a sober seat hears that there is none."""
    good = town.players - town.evil_seats
    outsiders = [each for each in sorted(town.script) if TYPE_OF[each] == OUTSIDER][:good]
    return town.loose_setup or (len(outsiders) == good and town.allows(*outsiders))
