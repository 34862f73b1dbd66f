from jinx_envs.games.clocktower.mechanics.grimoire import fails, first_day, owner
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, TOWNSFOLK, Seat, Use

PRINCESS = declare.character(
    102,
    "Princess",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On its first day it may stop every attack of the coming night from killing, by having its own "
    "nomination executed.",
    lot=True,
)
EARNED = 1 << 8  # in its memory, above its first day


@on.arrival(PRINCESS)
def on_arrival(s: State, use: Use) -> None:
    s.memory[use] = first_day(s, use) if s.day else 1


@on.execution(PRINCESS)
def on_execution(s: State, use: Use, nominator: Seat) -> None:
    if nominator == owner(s, use) and s.memory[use] == s.day:
        s.memory[use] |= EARNED


@declare.night(PRINCESS, other=37, silent=True)
def act(s: State, use: Use) -> None:
    if s.memory[use] == EARNED | s.day - 1 and not fails(s, use):
        s.truce = s.day
