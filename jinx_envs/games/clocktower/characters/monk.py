from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.grimoire import aim, targets, working_uses
from jinx_envs.games.clocktower.state import State
from jinx_envs.games.clocktower.telling import learn

SUMMARY = "From the second night it guards another seat against the Demon until dawn."


@rule
def act(s: State, use: int, target: int) -> None:
    aim(s, use, target)
    learn(s, use, cast.MONK, target, NONE, NONE)


@rule
def protected(s: State) -> int:
    return targets(s, working_uses(s, cast.MONK))
