from jinx_envs.games.clocktower.mechanics import effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, fails, owner
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import ASLEEP
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    BAD_MOON_RISING,
    NONE,
    TOWNSFOLK,
    Seat,
    Use,
)

EXORCIST = declare.character(
    54,
    "Exorcist",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "From the second night it names a seat, never the same one twice running. A Demon so named is "
    "told who the Exorcist is, and makes no choice that night.",
    lot=True,
)
RITE = declare.topic(EXORCIST, "seat", "I tried to exorcise {0}", picks=1)
WARNING = declare.topic(
    EXORCIST, "seat", "{0} is the Exorcist, and chose me", number=172, name="warning", told=True
)
declare.ruling(
    EXORCIST,
    "A Tea Lady, an Exorcist and a Godfather go by true teams and types, which no Recluse or Spy "
    "bends.",
)


@declare.night(EXORCIST, RITE, other=35, choosable=uses.all_but_last_pick)
def act(s: State, use: Use, target: Seat) -> None:
    uses.note_pick(s, use, target)
    if is_a(character_of(s, target), ANY_DEMON) and not fails(s, use):
        effects.aim(s, use, ASLEEP, 1 << target, effects.until_dawn(s))
        learn(s, target, WARNING, owner(s, use), NONE, NONE)
