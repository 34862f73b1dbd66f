from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import (
    declare_winner,
    owner,
    sober,
    team_of,
    works,
)
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.effects import FOR_GOOD, MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, LOT, MINION, Seat, Use

FEARMONGER = declare.character(
    40,
    "Fearmonger",
    MINION,
    EXPERIMENTAL,
    "Every night it names a seat, and all hear when that is a new one. If its own nomination gets "
    "that seat executed, the seat's team loses.",
)
PREY = declare.topic(FEARMONGER, "seat", "I chose {0} as my prey", picks=1)


@declare.night(FEARMONGER, PREY, first=43, other=29)
def act(s: State, use: Use, target: Seat) -> None:
    s.feared |= 1 if sober(s, use) and not has(effects.marked(s, use, MARKED), target) else 0
    effects.aim(s, use, MARKED, 1 << target, effects.until_dusk(s, 0) if use == LOT else FOR_GOOD)


@on.execution(FEARMONGER)
def on_execution(s: State, use: Use, nominator: Seat, seat: Seat) -> None:
    if owner(s, use) == nominator and has(effects.marked(s, use, MARKED), seat) and works(s, use):
        declare_winner(s, 1 - team_of(s, seat))
