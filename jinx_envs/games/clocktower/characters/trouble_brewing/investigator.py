from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import seats_with, sober
from jinx_envs.games.clocktower.model.state import State

SUMMARY = "On its first night it is shown a Minion, and two seats of which one holds it."


@rule
def act(s: State, use: int) -> None:
    zero = sober(s, use) and not seats_with(s, cast.MINIONS)
    information.show_one_of_two(s, use, cast.INVESTIGATOR, cast.MINIONS, topics.NO_MINIONS, zero)
