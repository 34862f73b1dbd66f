from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast, clues, topics
from jinx_envs.games.clocktower.grimoire import seats_with, sober
from jinx_envs.games.clocktower.state import State

SUMMARY = "On its first night it is shown a Minion, and two seats of which one holds it."


@rule
def act(s: State, use: int) -> None:
    zero = sober(s, use) and not seats_with(s, cast.MINIONS)
    clues.show_one_of_two(s, use, cast.INVESTIGATOR, cast.MINIONS, topics.NO_MINIONS, zero)
