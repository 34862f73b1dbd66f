from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import owner
from jinx_envs.games.clocktower.model import declare, parts
from jinx_envs.games.clocktower.model.effects import MASTER
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import LOT, OUTSIDER, TROUBLE_BREWING, Seat, Use

BUTLER = declare.character(
    13,
    "Butler",
    OUTSIDER,
    TROUBLE_BREWING,
    "Every night it takes another seat as its master, and next day can vote yes only after the "
    "master has.",
)
SERVICE = declare.topic(BUTLER, "seat", "my master is {0}", picks=1, targets=parts.OTHERS)


@declare.night(BUTLER, SERVICE, first=57, other=90)
def act(s: State, use: Use, master: Seat) -> None:
    # The limit holds even when impaired, or the mask would give poison away.
    if use == LOT:
        effects.place(s, use, MASTER, 1 << master, effects.until_dusk(s, 0))
        s.hired |= 1 << owner(s, use)
    else:
        s.masters[owner(s, use)] = 1 << master
