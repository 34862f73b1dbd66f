from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.grimoire import aim
from jinx_envs.games.clocktower.state import State
from jinx_envs.games.clocktower.telling import learn

SUMMARY = "Every night it poisons a seat until the next dusk."


@rule
def act(s: State, use: int, target: int) -> None:
    aim(s, use, target)
    learn(s, use, cast.POISONER, target, NONE, NONE)
