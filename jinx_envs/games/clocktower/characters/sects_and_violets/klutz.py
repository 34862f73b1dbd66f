from jinx_envs.games.clocktower.mechanics.grimoire import (
    declare_winner,
    fails,
    owner,
    sober,
    team_of,
)
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, parts
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import OUTSIDER, SECTS_AND_VIOLETS, Seat, Use

KLUTZ = declare.character(
    79,
    "Klutz",
    OUTSIDER,
    SECTS_AND_VIOLETS,
    "Once its death is known it must point at a living seat, and its team loses if that seat is "
    "evil. Anyone who has just died may pretend to.",
)
STUMBLE = declare.topic(
    KLUTZ,
    "seat",
    "as the Klutz, I point at {0}",
    targets=parts.LIVING,
    upon_death=True,
    prompt="If you are the Klutz and this seat is evil, your team loses.",
)
declare.ruling(
    KLUTZ,
    "Each seat whose death has just been announced may `declare klutz` and point at a living seat, "
    "so anyone can bluff. A seat that believes that it has the ability cannot pass.",
)


@declare.day(STUMBLE)
def point(s: State, use: Use, seat: Seat) -> None:
    if counts_evil(s, seat, sober(s, use)) and not fails(s, use):
        declare_winner(s, 1 - team_of(s, owner(s, use)))
    s.abnormal |= s.bent << owner(s, use)
