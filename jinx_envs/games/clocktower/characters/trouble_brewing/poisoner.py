from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.model import declare
from jinx_envs.games.clocktower.model.effects import POISONED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import MINION, TROUBLE_BREWING, Seat, Use

POISONER = declare.character(
    17,
    "Poisoner",
    MINION,
    TROUBLE_BREWING,
    "Every night it poisons a seat until the next dusk.",
    lot=True,
)
DOSE = declare.topic(POISONER, "seat", "I chose to poison {0}", picks=1)


@declare.night(POISONER, DOSE, first=32, other=16)
def act(s: State, use: Use, target: Seat) -> None:
    effects.aim(s, use, POISONED, 1 << target, effects.until_dusk(s, 0))
