from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model.state import State

SUMMARY = (
    "On one night of its choosing it names two other seats, and hears whether they are on the "
    "same team."
)


@rule
def wakes(s: State, use: int) -> bool:
    return not has(s.spent, use)


@rule
def act(s: State, use: int, a: int, b: int) -> None:
    if a == NONE:
        return
    s.spent |= 1 << use
    healthy = sober(s, use)
    same = 1 if counts_evil(s, a, healthy) == counts_evil(s, b, healthy) else 0
    learn(s, use, cast.SEAMSTRESS, a, b, information.yes_or_no(s, healthy, same))
