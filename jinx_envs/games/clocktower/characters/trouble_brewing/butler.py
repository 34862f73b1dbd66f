from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import targets, uses_of
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import LOT, State

SUMMARY = (
    "Every night it takes another seat as its master, and next day can vote yes only after the "
    "master has."
)


@rule
def act(s: State, use: int, master: int) -> None:
    # The limit holds even when impaired, or the mask would give poison away.
    if use == LOT:
        s.target[use] = master
    else:
        s.masters[use] = 1 << master
    learn(s, use, cast.BUTLER, master, NONE, NONE)


@rule
def masters(s: State, seat: int) -> int:
    own = s.masters[seat] if has(s.alive, seat) else 0
    return own | targets(s, uses_of(s, seat, cast.BUTLER))
