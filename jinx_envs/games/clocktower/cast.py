"""The character table. Numbers reach observations and records, so new rows go at the end."""

import re
from typing import NamedTuple

import numpy as np

NONE = -1
MAX_CHARACTERS = 48

TOWNSFOLK, OUTSIDER, MINION, DEMON = range(4)
TYPE_NAMES = ("Townsfolk", "Outsider", "Minion", "Demon")

# Whom a night choice may fall on, as bits.
ANY, OTHERS, LIVING, OPTIONAL = 0, 1, 2, 4


class Character(NamedTuple):
    id: str
    name: str
    type: int
    clue: str  # the parts of what it learns or chooses, as `topics` reads them
    picks: int  # how many seats it chooses
    targets: int
    lot: bool  # whether it is sold by default
    once: bool  # whether it acts only on its first night


CHARACTERS: list[Character] = []


def _add(
    name: str,
    kind: int,
    clue: str = "",
    picks: int = 0,
    targets: int = ANY,
    lot: bool = False,
    once: bool = False,
) -> int:
    key = name.lower().replace(" ", "")
    CHARACTERS.append(Character(key, name, kind, clue, picks, targets, lot, once))
    return len(CHARACTERS) - 1


WASHERWOMAN = _add("Washerwoman", TOWNSFOLK, "seat seat townsfolk", lot=True, once=True)
LIBRARIAN = _add("Librarian", TOWNSFOLK, "seat seat outsider", lot=True, once=True)
INVESTIGATOR = _add("Investigator", TOWNSFOLK, "seat seat minion", lot=True, once=True)
CHEF = _add("Chef", TOWNSFOLK, "number", lot=True, once=True)
EMPATH = _add("Empath", TOWNSFOLK, "count", lot=True)
FORTUNE_TELLER = _add("Fortune Teller", TOWNSFOLK, "seat seat answer", picks=2, lot=True)
UNDERTAKER = _add("Undertaker", TOWNSFOLK, "seat character", lot=True)
MONK = _add("Monk", TOWNSFOLK, "seat", picks=1, targets=OTHERS, lot=True)
RAVENKEEPER = _add("Ravenkeeper", TOWNSFOLK, "seat character", picks=1, lot=True)
VIRGIN = _add("Virgin", TOWNSFOLK, lot=True)
SLAYER = _add("Slayer", TOWNSFOLK, lot=True)
SOLDIER = _add("Soldier", TOWNSFOLK, lot=True)
MAYOR = _add("Mayor", TOWNSFOLK)
BUTLER = _add("Butler", OUTSIDER, "seat", picks=1, targets=OTHERS)
DRUNK = _add("Drunk", OUTSIDER)
RECLUSE = _add("Recluse", OUTSIDER)
SAINT = _add("Saint", OUTSIDER)
POISONER = _add("Poisoner", MINION, "seat", picks=1, lot=True)
SPY = _add("Spy", MINION, "seat character mark")
SCARLET_WOMAN = _add("Scarlet Woman", MINION)
BARON = _add("Baron", MINION)
IMP = _add("Imp", DEMON, "seat", picks=1)
ARTIST = _add("Artist", TOWNSFOLK, lot=True)
SNAKE_CHARMER = _add("Snake Charmer", TOWNSFOLK, "seat", picks=1, targets=LIVING, lot=True)
DREAMER = _add("Dreamer", TOWNSFOLK, "seat good evil", picks=1, targets=OTHERS, lot=True)
SWEETHEART = _add("Sweetheart", OUTSIDER, lot=True)
WITCH = _add("Witch", MINION, "seat", picks=1, lot=True)

FIRST_NIGHT = (
    *(POISONER, SNAKE_CHARMER, WITCH, WASHERWOMAN, LIBRARIAN, INVESTIGATOR, CHEF, EMPATH),
    *(FORTUNE_TELLER, BUTLER, DREAMER, SPY),
)
OTHER_NIGHTS = (
    *(POISONER, SNAKE_CHARMER, MONK, WITCH, SCARLET_WOMAN, IMP, RAVENKEEPER, WASHERWOMAN),
    *(LIBRARIAN, INVESTIGATOR, CHEF, EMPATH, FORTUNE_TELLER, UNDERTAKER, DREAMER, BUTLER, SPY),
)

NUMBERS = {character.id: number for number, character in enumerate(CHARACTERS)}


def plain_id(text: str) -> str:
    """An id in its present spelling: "Scarlet Woman" and "scarlet_woman" are "scarletwoman"."""
    return re.sub("[^a-z0-9]", "", text.lower())


def set_of(*members: int) -> int:
    """Characters as a bit set."""
    return sum(1 << member for member in set(members))


def members_of(members: int) -> list[int]:
    return [member for member in range(int(members).bit_length()) if members >> member & 1]


TYPE_OF = np.array([character.type for character in CHARACTERS])
OF_TYPE = np.array([set_of(*np.flatnonzero(kind == TYPE_OF).tolist()) for kind in range(4)])
ALL_TOWNSFOLK, OUTSIDERS, MINIONS, DEMONS = OF_TYPE.tolist()
GOOD_CHARACTERS, EVIL_CHARACTERS = ALL_TOWNSFOLK | OUTSIDERS, MINIONS | DEMONS
ONCE = set_of(*(number for number, character in enumerate(CHARACTERS) if character.once))
DEFAULT_LOTS = set_of(*(number for number, character in enumerate(CHARACTERS) if character.lot))
UNTIL_DUSK = set_of(BUTLER, POISONER, WITCH)
"""Abilities whose night's work lasts through the next day, even as a lot."""
IMPAIRING = set_of(POISONER)
"""Abilities that keep others drunk or poisoned for as long as they work."""

TROUBLE_BREWING = set_of(*range(IMP + 1))

# By number of players.
USUAL_OUTSIDERS = np.array([0, 0, 0, 0, 0, 0, 1, 0, 1, 2, 0, 1, 2, 0, 1, 2])
USUAL_MINIONS = np.array([0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3])
