from jinx_envs.engine import rule
from jinx_envs.games.clocktower.mechanics.grimoire import declare_winner, team_of
from jinx_envs.games.clocktower.model.state import EXECUTION, State

SUMMARY = "Its team loses if an execution kills it."


@rule
def on_death(s: State, use: int) -> None:
    if s.cause == EXECUTION:
        declare_winner(s, 1 - team_of(s, s.owner[use]))
