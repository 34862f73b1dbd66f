from jinx_envs.games.clocktower.mechanics.grimoire import (
    declare_winner,
    malfunction,
    owner,
    team_of,
)
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXECUTION, OUTSIDER, TROUBLE_BREWING, Use

SAINT = declare.character(
    16,
    "Saint",
    OUTSIDER,
    TROUBLE_BREWING,
    "Its team loses if an execution kills it.",
)


@on.own_death(SAINT)
def on_own_death(s: State, use: Use, worked: bool, cause: int) -> None:
    if cause == EXECUTION and worked:
        declare_winner(s, 1 - team_of(s, owner(s, use)))
    elif cause == EXECUTION:
        malfunction(s, use)
