from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.model import declare
from jinx_envs.games.clocktower.model.effects import CANNOT_DIE, DRUNK
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, TOWNSFOLK, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

INNKEEPER = declare.character(
    52,
    "Innkeeper",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "From the second night it names two seats, which cannot die before dawn. The Storyteller "
    "makes one of them drunk until dusk.",
    lot=True,
)
GUESTS = declare.topic(INNKEEPER, "seat seat", "I sheltered {0} and {1}", picks=2)
DRINKER = kinds.kind(
    "innkeeper_drunk",
    "number",
    about="One of the Innkeeper's two picks; uniform.",
)


@declare.night(INNKEEPER, GUESTS, other=18)
def act(s: State, use: Use, one: Seat, other: Seat) -> None:
    guests = 1 << one | 1 << other
    drinker = choices.choose_among(s, DRINKER, guests, 0)
    effects.aim(s, use, CANNOT_DIE, guests, effects.until_dawn(s))
    effects.aim(s, use, DRUNK, 1 << drinker, effects.until_dusk(s, 0))
