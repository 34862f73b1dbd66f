from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, fails, owner, team_of
from jinx_envs.games.clocktower.mechanics.uses import become, show_tokens
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import FOR_GOOD, POISONED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_TYPE,
    NONE,
    SECTS_AND_VIOLETS,
    TOWNSFOLK,
    Seat,
    Use,
)

SNAKE_CHARMER = declare.character(
    23,
    "Snake Charmer",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "Every night it names a living seat. If that is the Demon, the two trade character and team, "
    "and the old Demon is poisoned for good.",
    lot=True,
)
CHARM = declare.topic(SNAKE_CHARMER, "seat", "I tried to charm {0}", picks=1, targets=parts.LIVING)


@declare.night(SNAKE_CHARMER, CHARM, first=36, other=22)
def act(s: State, use: Use, target: Seat) -> None:
    seat, demon = owner(s, use), character_of(s, target)
    if target == seat or not is_a(demon, ANY_DEMON) or fails(s, use):
        return
    if team_of(s, seat) != team_of(s, target):
        s.evil ^= 1 << seat | 1 << target
    become(s, target, character_of(s, seat), s.ability[seat] + 0)
    become(s, seat, demon, demon)
    show_tokens(s, 1 << seat | 1 << target)
    effects.place(s, NONE, POISONED, 1 << target, FOR_GOOD)


meaning.renews(SNAKE_CHARMER, ANY_TYPE, needs_death=False)
