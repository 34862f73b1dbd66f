from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import aim
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import State

SUMMARY = "Every night it poisons a seat until the next dusk."


@rule
def act(s: State, use: int, target: int) -> None:
    aim(s, use, target)
    learn(s, use, cast.POISONER, target, NONE, NONE)
