"""The game's plain numbers, and what each kind of `int` stands for. A set is a bit set."""

from typing import TypeAlias

import numpy as np

Seat: TypeAlias = int
SeatSet: TypeAlias = int
Use: TypeAlias = int
"""One copy of an ability, in one seat's hands."""
UseSet: TypeAlias = int
CharacterId: TypeAlias = int
"""A character's number in the catalogue, which is the same in every game. Also its ability's."""
CharacterSet: TypeAlias = int
"""Characters of one script, by their numbers within the game: see `plan.bit_of`."""
TopicId: TypeAlias = int
TypeSet: TypeAlias = int
Parts: TypeAlias = tuple[int, int, int]
"""The values of a clue or a statement, with NONE for those that its topic lacks."""

NONE = -1
SEATS = 15
GOLD = 7
GOOD, EVIL = 0, 1

TOWNSFOLK, OUTSIDER, MINION, DEMON = range(4)
TYPE_NAMES = ("Townsfolk", "Outsider", "Minion", "Demon")
ANY_TOWNSFOLK, ANY_OUTSIDER, ANY_MINION, ANY_DEMON = (1 << kind for kind in range(4))
ANY_GOOD, ANY_EVIL = ANY_TOWNSFOLK | ANY_OUTSIDER, ANY_MINION | ANY_DEMON
ANY_TYPE = ANY_GOOD | ANY_EVIL

# By number of players.
USUAL_OUTSIDERS = np.array([0, 0, 0, 0, 0, 0, 1, 0, 1, 2, 0, 1, 2, 0, 1, 2])
USUAL_MINIONS = np.array([0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3])
BRIEFED_FROM = 7  # with fewer players, evil is not introduced

EDITIONS = ("trouble_brewing", "bad_moon_rising", "sects_and_violets", "experimental")
TROUBLE_BREWING, BAD_MOON_RISING, SECTS_AND_VIOLETS, EXPERIMENTAL = EDITIONS

OFFICIAL = 138  # the published characters, which the universal encoding has places for
MAX_CHARACTERS = OFFICIAL + 6  # the rest are for homebrew
MAX_TOPICS = 255  # an observation holds a topic, plus 1, in a byte
MAX_OCCASIONS = 28  # on which abilities can have hooks
MAX_SCRIPT = 60  # the Storyteller's answers share a word with two special ones
CLASSIC = 44
"""A game with only the first so many characters numbers them as the catalogue does."""

# Uses 0 to 14 are the seats' own abilities. The pool follows.
GAINED = 15  # from here: abilities that a seat has earned beside its own
LOT = 26  # today's lot
LINGERING = 27  # from here: earlier lots, kept for as long as their effects last
USES = 31

CAUSES = (
    *("execution", "attack", "own attack", "shot", "curse", "madness", "host lost"),
    *("feigned", "lapse"),  # a death that only seems one, and the real one when that ability ends
)
EXECUTION, ATTACK, OWN_ATTACK, SHOT, CURSE, MADNESS, HOST_LOST, FEIGNED, LAPSE = range(len(CAUSES))
BY_ABILITY = 16
"""Any other cause of death is this plus the number of the ability that killed."""


def set_of(*members: int) -> int:
    return sum(1 << member for member in set(members))


def members_of(members: int) -> list[int]:
    return [member for member in range(int(members).bit_length()) if members >> member & 1]
