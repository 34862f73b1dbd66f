from jinx_envs.engine import count_bits, has
from jinx_envs.games.clocktower.mechanics.grimoire import declare_winner, fails, present, seats_of
from jinx_envs.games.clocktower.model import declare
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    EXPERIMENTAL,
    GOOD,
    SEATS,
    TOWNSFOLK,
    Seat,
    Use,
)

ALSAAHIR = declare.character(
    98,
    "Alsaahir",
    TOWNSFOLK,
    EXPERIMENTAL,
    "By day it may declare up to five guesses, each that a seat is a Minion or a Demon. Good wins "
    "once that day's guesses name them all, alive or dead, with no mistake. Anyone may pretend to "
    "guess.",
    lot=True,
)
GUESSES = 5
GUESS = declare.topic(
    ALSAAHIR,
    "seat number",
    "as the Alsaahir, I name {0} as a {1}",
    per_day=GUESSES,
    labels=((), ("Minion", "Demon")),
)
declare.ruling(
    ALSAAHIR,
    "It guesses a seat at a time, by true characters, and a babysitter is a Demon. Where more than "
    "five seats are Minions or Demons, any five suffice.",
)
_WRONG = 1 << SEATS  # in its memory, above the seats named; and above that is the day
_DAY = SEATS + 1


@declare.day(GUESS)
def guess(s: State, use: Use, seat: Seat, as_demon: int) -> None:
    memory = s.memory[use] if s.memory[use] >> _DAY == s.day else s.day << _DAY
    wicked = seats_of(s, ANY_EVIL)
    right = has(wicked, seat) and has(seats_of(s, ANY_DEMON), seat) == (as_demon == 1)
    s.memory[use] = memory = memory | (1 << seat if right else _WRONG)
    whole = count_bits(memory & wicked) >= min(count_bits(wicked), GUESSES)
    if whole and not memory & _WRONG and present(s, use) and not fails(s, use):
        declare_winner(s, GOOD)
