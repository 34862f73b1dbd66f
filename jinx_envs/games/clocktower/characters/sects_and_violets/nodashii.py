from jinx_envs.games.clocktower.mechanics import deaths, effects
from jinx_envs.games.clocktower.mechanics.grimoire import nearest, others, owner, seats_of
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.effects import POISONED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_TOWNSFOLK, DEMON, SECTS_AND_VIOLETS, Use

NO_DASHII = declare.character(
    42,
    "No Dashii",
    DEMON,
    SECTS_AND_VIOLETS,
    "From the second night it attacks a seat. The nearest Townsfolk on each side of it is "
    "poisoned.",
)
PREY = declare.topic(NO_DASHII, "seat", "I attacked {0}", picks=1)
declare.night(NO_DASHII, PREY, other=45)(deaths.attack)
declare.ruling(
    NO_DASHII,
    "A No Dashii lot poisons from the moment that it is won.",
)


@on.change(NO_DASHII)
def on_change(s: State, use: Use) -> None:
    seat, townsfolk = owner(s, use), seats_of(s, ANY_TOWNSFOLK)
    sides = 1 << nearest(s, seat, townsfolk, 1) | 1 << nearest(s, seat, townsfolk, s.players - 1)
    effects.sustain(s, use, POISONED, sides & others(s, use))
