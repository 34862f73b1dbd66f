from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.model.state import State

SUMMARY = "On the night after an execution kills, it is shown the dead seat's character."


@rule
def wakes(s: State) -> bool:
    return s.executed_dead != NONE


@rule
def act(s: State, use: int) -> None:
    information.show_character(s, use, cast.UNDERTAKER, s.executed_dead)
