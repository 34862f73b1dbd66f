from jinx_envs.engine import rule
from jinx_envs.games.clocktower.mechanics import deaths
from jinx_envs.games.clocktower.mechanics.grimoire import present
from jinx_envs.games.clocktower.model import declare, parts
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, DEMON, NONE, Seat, Use

PO = declare.character(
    48,
    "Po",
    DEMON,
    BAD_MOON_RISING,
    "From the second night it attacks a seat or passes. The next time that it wakes after a pass, "
    "it attacks three.",
    as_lot="Tonight the buyer attacks a seat, or passes.",
)
PREY = declare.topic(
    PO,
    "seat",
    "I attacked {0}",
    picks=1,
    targets=parts.OPTIONAL,
    prompt="If you pass, you attack three seats the next time.",
)
FEAST = declare.topic(
    PO, "place place place", "I attacked {0}, then {1}, then {2}", number=170, name="three", picks=3
)

_CHARGED = -1  # its memory holds this after a pass, and else the night of its last attack


@rule
def is_charged(s: State, use: Use) -> bool:
    return s.memory[use] == _CHARGED


@rule
def has_yet_to_attack(s: State, use: Use) -> bool:
    return s.memory[use] != s.day


@declare.night(PO, FEAST, other=43, wakes=is_charged, one_by_one=True)
@declare.night(PO, PREY, other=43.5, wakes=has_yet_to_attack)
def act(s: State, use: Use, target: Seat) -> None:
    s.memory[use] = _CHARGED if target == NONE else s.day
    if target != NONE and present(s, use):  # it may have chosen itself before the others
        deaths.attack(s, use, target)
