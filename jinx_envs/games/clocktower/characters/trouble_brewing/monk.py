from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import aim, targets, working_uses
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import State

SUMMARY = "From the second night it guards another seat against the Demon until dawn."


@rule
def act(s: State, use: int, target: int) -> None:
    aim(s, use, target)
    learn(s, use, cast.MONK, target, NONE, NONE)


@rule
def protected(s: State) -> int:
    return targets(s, working_uses(s, cast.MONK))
