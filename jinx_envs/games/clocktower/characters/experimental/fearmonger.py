from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import (
    aim,
    declare_winner,
    sober,
    targets,
    team_of,
    uses_of,
    working_uses,
)
from jinx_envs.games.clocktower.mechanics.messages import announce, learn
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import State

SUMMARY = (
    "Every night it names a seat, and all hear when that is a new one. If its own nomination gets"
    " that seat executed, the seat's team loses."
)


@rule
def act(s: State, use: int, target: int) -> None:
    s.feared |= 1 if sober(s, use) and target != s.target[use] else 0
    aim(s, use, target)
    learn(s, use, cast.FEARMONGER, target, NONE, NONE)


@rule
def at_dawn(s: State) -> None:
    if s.feared:
        announce(s, events.FEARED, 0, 0, 0, 0)
    s.feared = 0


@rule
def on_execution(s: State, nominator: int, seat: int) -> None:
    if has(
        targets(s, working_uses(s, cast.FEARMONGER) & uses_of(s, nominator, cast.FEARMONGER)), seat
    ):
        declare_winner(s, 1 - team_of(s, seat))
