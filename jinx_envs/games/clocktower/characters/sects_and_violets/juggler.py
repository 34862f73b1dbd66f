from jinx_envs.engine import rule
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import character_of
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_as, registered
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    LOT,
    NONE,
    SECTS_AND_VIOLETS,
    TOWNSFOLK,
    CharacterId,
    Seat,
    Use,
)

JUGGLER = declare.character(
    49,
    "Juggler",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "On its first day it may declare up to five guesses, each of a seat's character. That night "
    "it hears how many were right. Anyone may pretend to guess.",
    lot=True,
)
GUESSES = 5
SCORE = declare.topic(JUGGLER, "number", "right guesses in my juggle of the day before: {0}")
GUESS = declare.topic(
    JUGGLER, "seat character", "I juggle {0} as the {1}", number=171, name="guess", per_day=GUESSES
)
declare.ruling(
    JUGGLER,
    "A guess is a public `declare juggler guess`, of a seat and a character, made while "
    "nominations are open. Every living seat may make five a day, so anyone can bluff. Only those "
    "of a real Juggler's first day count.",
)

# Its memory holds four numbers, at these bits: the guesses made, those that registered as right,
# those that truly were, and its first day.
_MADE, _SEEMED, _WERE, _DAY = 0, 4, 8, 12


@on.arrival(JUGGLER)
def on_arrival(s: State, use: Use) -> None:
    s.memory[use] = (s.day if s.night or use == LOT else s.day + 1) << _DAY


@declare.day(GUESS)
def note_guess(s: State, use: Use, seat: Seat, character: CharacterId) -> None:
    if s.memory[use] >> _DAY == s.day:
        seemed = 1 if counts_as(s, seat, reliable(s, use)) == character else 0
        was = 1 if character_of(s, seat) == character else 0
        s.memory[use] += 1 << _MADE | seemed << _SEEMED | was << _WERE


@rule
def has_juggled(s: State, use: Use) -> bool:
    return s.memory[use] >> _DAY == s.day - 1 and s.memory[use] >> _MADE & 15 != 0


@declare.night(JUGGLER, other=83, wakes=has_juggled)
def act(s: State, use: Use) -> None:
    right = s.memory[use] >> _WERE & 15
    if reliable(s, use):
        right = registered(s, s.memory[use] >> _SEEMED & 15, right)
    learn(s, use, SCORE, information.number(s, use, right, GUESSES), NONE, NONE)


@meaning.answer(SCORE)
def true_score(truth: meaning.Truth) -> int:
    if truth.real:  # only the guesses that this copy of the ability made
        return truth.before_dawn().memory[truth.use()] >> _WERE & 15
    return sum(meaning.is_character(then, *guess) for then, guess in truth.declared(GUESS))


@meaning.fits(SCORE)
def follows_a_juggle(town: meaning.Town, score: int) -> bool:
    return score <= GUESSES and (
        town.declared(GUESS) or not meaning.TAKES_OVER.isdisjoint({*town.script, town.lot})
    )
