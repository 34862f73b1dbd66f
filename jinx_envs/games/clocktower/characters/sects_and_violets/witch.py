from jinx_envs.engine import lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import deaths, effects
from jinx_envs.games.clocktower.mechanics.grimoire import living
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.effects import CURSED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    CURSE,
    MINION,
    NONE,
    SECTS_AND_VIOLETS,
    Seat,
    SeatSet,
    Use,
)

WITCH = declare.character(
    26,
    "Witch",
    MINION,
    SECTS_AND_VIOLETS,
    "While four or more are alive it curses a seat each night, which dies if it nominates next "
    "day.",
    lot=True,
)
HEX = declare.topic(WITCH, "seat", "I chose to curse {0}", picks=1)


@rule
def has_power(s: State) -> bool:
    return living(s) >= 4


@rule
def cursed(s: State) -> SeatSet:
    return effects.affected(s, CURSED) if has_power(s) else 0


@declare.night(WITCH, HEX, first=41, other=26, wakes=has_power)
def act(s: State, use: Use, target: Seat) -> None:
    effects.aim(s, use, CURSED, 1 << target, effects.until_dusk(s, 0))


@on.nomination(WITCH, last=True)
def on_nomination(s: State, use: Use, nominator: Seat) -> bool:
    # Several curses on one seat kill it once, so the first copy speaks for all.
    first = use == lowest_bit(s.users[WITCH] + 0)
    if first and has_power(s) and effects.holds(s, CURSED, nominator):
        deaths.doom(s, nominator, CURSE, NONE, 0)
    return False
