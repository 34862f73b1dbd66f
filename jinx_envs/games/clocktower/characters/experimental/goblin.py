from jinx_envs.games.clocktower.mechanics.grimoire import (
    declare_winner,
    fails,
    owner,
    present,
    team_of,
)
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, MINION, Seat, Use

GOBLIN = declare.character(
    124,
    "Goblin",
    MINION,
    EXPERIMENTAL,
    "Each nominee may declare, before its vote, that it is the Goblin. If the real one does so and "
    "is executed that day, its team wins.",
)
BOAST = declare.topic(
    GOBLIN,
    "",
    "I am the Goblin, and my team wins if you execute me",
    upon_nomination=True,
    prompt="You have been nominated.",
)
declare.ruling(
    GOBLIN, "A declaration that was made before the seat had the ability does not count."
)


@declare.day(BOAST)
def boast(s: State, use: Use) -> None:
    s.memory[use] = s.day


@on.execution(GOBLIN)
def on_execution(s: State, use: Use, seat: Seat) -> None:
    if seat == owner(s, use) and s.memory[use] == s.day and present(s, use) and not fails(s, use):
        declare_winner(s, team_of(s, seat))
