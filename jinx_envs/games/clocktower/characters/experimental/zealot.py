from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics.grimoire import living, owner
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, OUTSIDER, Seat, Use

ZEALOT = declare.character(
    114,
    "Zealot",
    OUTSIDER,
    EXPERIMENTAL,
    "While it and at least four others are alive, it has to vote yes on each nomination.",
)
declare.ruling(
    ZEALOT, "Its mask enforces that even when it is impaired, or it would reveal the poison."
)


@on.ballot(ZEALOT)
def must_vote(s: State, use: Use, seat: Seat) -> bool:
    bound = seat == owner(s, use) and has(s.alive, seat) and not has(s.suspended, use)
    return bound and living(s) >= 5
