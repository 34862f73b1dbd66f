from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import owner
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.effects import SAFE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import TOWNSFOLK, TROUBLE_BREWING, Use

SOLDIER = declare.character(
    11,
    "Soldier",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "The Demon cannot harm it.",
    lot=True,
)
declare.ruling(
    SOLDIER,
    "The Monk and the Soldier stop any Demon's attack, and a Demon's own poison.",
)


@on.change(SOLDIER)
def on_change(s: State, use: Use) -> None:
    effects.sustain(s, use, SAFE, 1 << owner(s, use))
