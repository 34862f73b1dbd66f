from jinx_envs.games.clocktower.mechanics import deaths
from jinx_envs.games.clocktower.mechanics.grimoire import owner, sober
from jinx_envs.games.clocktower.mechanics.registration import counts_as
from jinx_envs.games.clocktower.model import declare
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    BAD_MOON_RISING,
    TOWNSFOLK,
    CharacterId,
    Seat,
    Use,
)

GAMBLER = declare.character(
    53,
    "Gambler",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "From the second night it bets on a seat's character, and a wrong bet kills it.",
    lot=True,
)
BET = declare.topic(
    GAMBLER,
    "seat character",
    "I bet that {0} is the {1}",
    picks=2,
    prompt="A wrong bet kills you. You may bet on yourself.",
)


@declare.night(GAMBLER, BET, other=20)
def act(s: State, use: Use, target: Seat, character: CharacterId) -> None:
    if counts_as(s, target, sober(s, use)) != character:
        deaths.kill(s, use, owner(s, use))
