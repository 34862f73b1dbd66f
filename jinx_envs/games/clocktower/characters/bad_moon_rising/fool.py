from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics.grimoire import fails, owner
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, TOWNSFOLK, Seat, Use

FOOL = declare.character(
    60,
    "Fool",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "It survives the first thing that would have killed it.",
    lot=True,
)


@on.dying(FOOL, last=True)
def on_dying(s: State, use: Use, victim: Seat) -> bool:
    if victim != owner(s, use) or has(s.spent, use) or fails(s, use):
        return False
    s.spent |= 1 << use
    return True
