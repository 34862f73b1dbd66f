from jinx_envs.games.clocktower.mechanics import deaths
from jinx_envs.games.clocktower.mechanics.grimoire import fails, owner, seats_of
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_MINION,
    DEMON,
    NONE,
    OWN_ATTACK,
    TROUBLE_BREWING,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

IMP = declare.character(
    21,
    "Imp",
    DEMON,
    TROUBLE_BREWING,
    "From the second night it attacks a seat. If it kills itself, a living Minion becomes the Imp.",
)
PREY = declare.topic(IMP, "seat", "I attacked {0}", picks=1)
HEIR = kinds.kind(
    "imp_heir",
    "number",
    about="The living Minion that follows an Imp; uniform.",
)


@declare.night(IMP, PREY, other=39)
def act(s: State, use: Use, target: Seat) -> None:
    if target != owner(s, use):
        deaths.attack(s, use, target)
    elif not fails(s, use):
        deaths.doom(s, target, OWN_ATTACK, use, 0)


@on.succession(IMP, last=True)
def pass_on(s: State, use: Use, cause: int, killer: Use) -> Seat:
    minions = seats_of(s, ANY_MINION) & s.alive if cause == OWN_ATTACK and killer == use else 0
    return choices.choose_among(s, HEIR, minions, 0) if minions else NONE
