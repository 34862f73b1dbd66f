from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.mechanics.grimoire import working_seats
from jinx_envs.games.clocktower.model.state import State

SUMMARY = "The Demon cannot harm it."


@rule
def armoured(s: State) -> int:
    return working_seats(s, cast.SOLDIER)
