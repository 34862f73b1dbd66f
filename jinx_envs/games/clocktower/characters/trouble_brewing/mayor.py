from jinx_envs.engine import all_seats
from jinx_envs.games.clocktower.mechanics.grimoire import (
    declare_winner,
    living,
    others,
    owner,
    seats_of,
    team_of,
    works,
)
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    NONE,
    TOWNSFOLK,
    TROUBLE_BREWING,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

MAYOR = declare.character(
    12,
    "Mayor",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "Its team wins if a day ends with three alive and nobody executed. An attack on it may fall on "
    "another seat.",
)
VICTIM = kinds.kind(
    "mayor_victim",
    "number",
    about="The seat that an attack on the Mayor hits; another living non-Demon, three times in "
    "four.",
)


@on.attack(MAYOR)
def redirect(s: State, use: Use, victim: Seat) -> Seat:
    if owner(s, use) != victim or not works(s, use):
        return NONE
    usual = choices.prefer(s.alive & ~seats_of(s, ANY_DEMON) & others(s, use), 1 << victim)
    return choices.choose_leaning(s, VICTIM, all_seats(s.players), usual, 1 << victim, 4)


@on.dusk(MAYOR)
def on_dusk(s: State, use: Use) -> None:
    if living(s) == 3 and s.executed == NONE and works(s, use):
        declare_winner(s, team_of(s, owner(s, use)))
