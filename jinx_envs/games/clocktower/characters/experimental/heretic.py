from jinx_envs.games.clocktower.mechanics import casting
from jinx_envs.games.clocktower.mechanics.grimoire import seats_with, sober
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_OUTSIDER, EXPERIMENTAL, OUTSIDER, Use

HERETIC = declare.character(
    117,
    "Heretic",
    OUTSIDER,
    EXPERIMENTAL,
    "It reverses the result of the game, alive or dead, unless it is drunk or poisoned.",
    as_lot="If the game ends before dawn, its result is reversed.",
)
declare.jinxes(
    HERETIC,
    "Baron, Godfather, Lleech, Pit-Hag, Spy, Widow",
    "The Heretic and the {} are never in play together.",
    exclusive=True,
)
declare.ruling(
    HERETIC,
    "Two of them cancel out. If it is dealt with a character that it is jinxed with, the Heretic "
    "gives way to another Outsider.",
)


@declare.arrangement(HERETIC, 9)
def arrange(s: State) -> None:
    seats = seats_with(s, HERETIC)
    if casting.has_a_rival(s, HERETIC):
        casting.refill(s, seats, ANY_OUTSIDER)


@on.result(HERETIC)
def reverse(s: State, use: Use, winner: int) -> int:
    return 1 - winner if sober(s, use) else winner


meaning.loosens_setup(HERETIC)
