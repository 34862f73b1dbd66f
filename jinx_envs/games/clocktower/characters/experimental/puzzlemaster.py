from jinx_envs.engine import all_seats, has
from jinx_envs.games.clocktower.mechanics import effects, information
from jinx_envs.games.clocktower.mechanics.grimoire import living_demons, others, seats_of
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.effects import DRUNK, FOR_GOOD
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_TOWNSFOLK,
    EXPERIMENTAL,
    NONE,
    OUTSIDER,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

PUZZLEMASTER = declare.character(
    38,
    "Puzzlemaster",
    OUTSIDER,
    EXPERIMENTAL,
    "It keeps one seat drunk, even after its death. It may name a seat once, in private by day: if "
    "that is its drunk it is told the Demon, and otherwise some other seat.",
    reminder="Puzzlemaster's drunk",
    outlives=True,
)
GUESS = declare.topic(
    PUZZLEMASTER,
    "place place",
    "if {0} is my drunk then {1} is the Demon, and otherwise is not",
    picks=1,
    by_day=True,
)
PUZZLE = kinds.kind(
    "puzzlemaster_drunk",
    "number",
    about="The other seat that a Puzzlemaster makes drunk; a Townsfolk.",
)
ANSWER = kinds.kind(
    "puzzlemaster_answer",
    "number",
    about="The seat that a Puzzlemaster is told; after a wrong guess, another living non-Demon.",
)


@on.arrival(PUZZLEMASTER)
def choose_drunk(s: State, use: Use) -> None:
    drunk = choices.choose_among(s, PUZZLE, others(s, use), seats_of(s, ANY_TOWNSFOLK))
    effects.place(s, use, DRUNK, 1 << drunk, FOR_GOOD)


@declare.day(GUESS)
def answer(s: State, use: Use, guess: Seat) -> None:
    demons, right = living_demons(s), has(effects.marked(s, use, DRUNK), guess)
    decoys = s.alive & ~demons & others(s, use)
    honest, false = (demons, decoys) if right else (decoys, demons)
    usual, one_in = (honest, 0) if reliable(s, use) else (false, 4)
    true = demons if right else ~demons
    told = information.inform(s, use, ANSWER, all_seats(s.players), true, usual, honest, one_in)
    learn(s, use, GUESS, guess, told, NONE)


@meaning.true(GUESS)
def is_so(truth: meaning.Truth, guess: Seat, told: Seat) -> bool:
    right = truth.use() != NONE and has(effects.marked(truth.by_day(), truth.use(), DRUNK), guess)
    return right == has(living_demons(truth.by_day()), told)
