from jinx_envs.engine import all_seats, draw, has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import (
    declare_winner,
    living,
    seats_with,
    working_seats,
)
from jinx_envs.games.clocktower.model.state import EVIL, GOOD, State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "Its team wins if a day ends with three alive and nobody executed. An attack on it may fall "
    "on another seat."
)


@rule
def redirect(s: State, target: int) -> int:
    """Whom an attack that would kill `target` falls on."""
    if not has(working_seats(s, cast.MAYOR), target):
        return target
    others = s.alive & ~seats_with(s, cast.DEMONS) & ~(1 << target)
    usual = others if draw(s, 4) and others else 1 << target
    return st.choose_among(s, st.MAYOR_VICTIM, all_seats(s.players), usual)


@rule
def at_dusk(s: State) -> None:
    mayors = working_seats(s, cast.MAYOR) if living(s) == 3 and s.executed == NONE else 0
    if mayors:
        declare_winner(s, GOOD if mayors & ~s.evil else EVIL)
