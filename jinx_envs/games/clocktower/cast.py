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
    by_day: bool  # whether its clue answers a private question


CHARACTERS: list[Character] = []


def _add(
    name: str,
    kind: int,
    clue: str = "",
    picks: int = 0,
    targets: int = ANY,
    lot: bool = False,
    once: bool = False,
    by_day: bool = False,
) -> int:
    key = name.lower().replace(" ", "")
    CHARACTERS.append(Character(key, name, kind, clue, picks, targets, lot, once, by_day))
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
NOBLE = _add("Noble", TOWNSFOLK, "seat seat seat", lot=True, once=True)
PIXIE = _add("Pixie", TOWNSFOLK, "townsfolk", lot=True, once=True)
HIGH_PRIESTESS = _add("High Priestess", TOWNSFOLK, "seat", lot=True)
BALLOONIST = _add("Balloonist", TOWNSFOLK, "seat")
CHAMBERMAID = _add("Chambermaid", TOWNSFOLK, "seat seat count", 2, OTHERS | LIVING, lot=True)
TOWN_CRIER = _add("Town Crier", TOWNSFOLK, "answer", lot=True)
SEAMSTRESS = _add("Seamstress", TOWNSFOLK, "seat seat answer", 2, OTHERS | OPTIONAL, lot=True)
FISHERMAN = _add("Fisherman", TOWNSFOLK, "seat advice", lot=True, by_day=True)
MAGICIAN = _add("Magician", TOWNSFOLK)
BARBER = _add("Barber", OUTSIDER, "seat seat", picks=2, targets=OPTIONAL)
POLITICIAN = _add("Politician", OUTSIDER)
PUZZLEMASTER = _add("Puzzlemaster", OUTSIDER, "place place", picks=1, by_day=True)
HARPY = _add("Harpy", MINION, "place place", picks=2)
FEARMONGER = _add("Fearmonger", MINION, "seat", picks=1)
XAAN = _add("Xaan", MINION)
NO_DASHII = _add("No Dashii", DEMON, "seat", picks=1)
LLEECH = _add("Lleech", DEMON, "seat", picks=1)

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
UNTIL_DUSK = set_of(BUTLER, POISONER, WITCH, HARPY, XAAN)
"""Abilities whose night's work lasts through the next day, even as a lot."""
LINGERS = UNTIL_DUSK | set_of(FEARMONGER)
"""Those, and abilities whose pick lasts until the next one, which as a lot means until dusk."""
IMPAIRING = set_of(POISONER, PUZZLEMASTER, XAAN, NO_DASHII, LLEECH)
"""Abilities that keep others drunk or poisoned for as long as they work."""

TROUBLE_BREWING = set_of(*range(IMP + 1))
BUYERS_REMORSE = set_of(
    *range(NOBLE, LLEECH + 1), LIBRARIAN, SNAKE_CHARMER, UNDERTAKER, RAVENKEEPER, RECLUSE, SPY, IMP
)
TROUBLE_BREWING_LOTS = DEFAULT_LOTS & set_of(*range(WITCH + 1))
"""Its own that suit, and the five that the Djinn rule's FAQ names."""

# By number of players.
USUAL_OUTSIDERS = np.array([0, 0, 0, 0, 0, 0, 1, 0, 1, 2, 0, 1, 2, 0, 1, 2])
USUAL_MINIONS = np.array([0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3])
