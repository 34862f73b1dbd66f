from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics import effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import fails, present
from jinx_envs.games.clocktower.model import declare, on, parts
from jinx_envs.games.clocktower.model.effects import MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, EXECUTION, MINION, Seat, Use

DEVILS_ADVOCATE = declare.character(
    67,
    "Devil's Advocate",
    MINION,
    BAD_MOON_RISING,
    "Every night it names a living seat, never the same one twice running. An execution on the "
    "next day does not kill that seat.",
    lot=True,
    reminder="survives execution",
)
CLIENT = declare.topic(
    DEVILS_ADVOCATE, "seat", "I chose to defend {0}", picks=1, targets=parts.LIVING
)


@declare.night(DEVILS_ADVOCATE, CLIENT, first=39, other=25, choosable=uses.all_but_last_pick)
def act(s: State, use: Use, client: Seat) -> None:
    uses.note_pick(s, use, client)
    effects.aim(s, use, MARKED, 1 << client, effects.until_dusk(s, 0))


@on.dying(DEVILS_ADVOCATE)
def on_dying(s: State, use: Use, victim: Seat, cause: int) -> bool:
    defended = cause == EXECUTION and has(effects.marked(s, use, MARKED), victim)
    return defended and present(s, use) and not fails(s, use)
