from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.model.state import State

SUMMARY = "On the night that it dies, it names a seat and is shown that seat's character."


@rule
def on_death(s: State, use: int) -> None:
    s.triggered |= s.night << use


@rule
def wakes(s: State, use: int) -> bool:
    return has(s.triggered, use)


@rule
def act(s: State, use: int, target: int) -> None:
    s.triggered &= ~(1 << use)
    information.show_character(s, use, cast.RAVENKEEPER, target)
