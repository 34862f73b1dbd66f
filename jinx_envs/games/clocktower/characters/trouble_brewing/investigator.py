from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import seats_of
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_MINION,
    MINION,
    TOWNSFOLK,
    TROUBLE_BREWING,
    Use,
)

INVESTIGATOR = declare.character(
    2,
    "Investigator",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "On its first night it is shown a Minion, and two seats of which one holds it.",
    lot=True,
)
PAIR = declare.topic(INVESTIGATOR, "seat seat minion", "{0} or {1} is the {2}", leans=parts.AGAINST)
ZERO = declare.topic(INVESTIGATOR, "", "no Minion is in play", number=57, name="zero")


@declare.night(INVESTIGATOR, first=53, other=74.4, when=ONCE)
def act(s: State, use: Use) -> None:
    may_be_zero = (reliable(s, use) and not seats_of(s, ANY_MINION)) or not s.plan.of_type[MINION]
    information.show_one_of_two(s, use, PAIR, ANY_MINION, ZERO, may_be_zero)


meaning.true(PAIR)(meaning.either_is)
meaning.true(ZERO)(meaning.none_of_type(MINION))


@meaning.fits(ZERO)
def after_a_death(town: meaning.Town) -> bool:
    """Only a sober seat hears that there is none, and a Minion goes only by succeeding a Demon."""
    return town.loose_setup or not all(map(town.alive_at_dawn, range(town.players)))
