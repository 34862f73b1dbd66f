from jinx_envs.engine import all_seats, rule
from jinx_envs.games.clocktower.characters.experimental import king
from jinx_envs.games.clocktower.mechanics import casting, deaths, information
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, others, seats_of, seats_with
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    DEMON,
    EXPERIMENTAL,
    NONE,
    TOWNSFOLK,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import kinds

CHOIRBOY = declare.character(
    105,
    "Choirboy",
    TOWNSFOLK,
    EXPERIMENTAL,
    "If a Demon's attack kills the King, it is shown that Demon's seat. If the Choirboy is dealt, "
    "so is the King.",
    lot=True,
    as_lot="If a Demon's attack kills the King tonight, the buyer is shown that Demon's seat.",
)
REGICIDE = declare.topic(CHOIRBOY, "seat", "{0} is the Demon", leans=parts.AGAINST)
SHOWN = kinds.kind(
    "choirboy_seat",
    "number",
    about="The seat shown to a Choirboy; the killer, or if it is impaired another living seat "
    "three times in four.",
)
declare.ruling(
    CHOIRBOY,
    "It brings the King only if the script has one. A poisoned King counts, and a seat that only "
    "thinks it is the King does not.",
    "If no other Townsfolk can make way for the King, the Choirboy does.",
)


@declare.arrangement(CHOIRBOY, 12)
def arrange(s: State) -> None:
    casting.bring_in(s, king.KING, seats_with(s, CHOIRBOY))


@on.death(CHOIRBOY)
def on_death(s: State, use: Use, victim: Seat, cause: int, killer: Use) -> None:
    if character_of(s, victim) == king.KING and deaths.by_a_demon(s, cause, killer):
        s.memory[use] = s.day


@rule
def is_in_mourning(s: State, use: Use) -> bool:
    return s.memory[use] == s.day


@declare.night(CHOIRBOY, other=65, wakes=is_in_mourning)
def act(s: State, use: Use) -> None:
    demons = seats_of(s, ANY_DEMON)
    usual = s.alive & (demons if reliable(s, use) else ~demons & others(s, use))
    seat = information.inform(
        s, use, SHOWN, all_seats(s.players), demons, usual, demons & s.alive, 4
    )
    learn(s, use, REGICIDE, seat, NONE, NONE)


meaning.true(REGICIDE)(lambda truth, seat: truth.type(seat) == DEMON)
meaning.fits(REGICIDE)(lambda town, seat: town.recent_death())
meaning.loosens_setup(CHOIRBOY)
