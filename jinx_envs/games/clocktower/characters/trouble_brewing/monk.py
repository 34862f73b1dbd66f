from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.model import declare, parts
from jinx_envs.games.clocktower.model.effects import SAFE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import TOWNSFOLK, TROUBLE_BREWING, Seat, Use

MONK = declare.character(
    7,
    "Monk",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "From the second night it guards another seat against the Demon until dawn.",
    lot=True,
)
GUARD = declare.topic(MONK, "seat", "I chose to guard {0}", picks=1, targets=parts.OTHERS)
declare.ruling(
    MONK,
    "The Monk and the Soldier stop any Demon's attack, and a Demon's own poison.",
)


@declare.night(MONK, GUARD, other=23)
def act(s: State, use: Use, target: Seat) -> None:
    effects.aim(s, use, SAFE, 1 << target, effects.until_dawn(s))
