"""Every character, by its number in the catalogue: `cast.CHARACTERS[cast.FORTUNE_TELLER]`.

The sets here are of those numbers. They outgrow a machine word, so compiled code reads `TYPE_OF`,
calls `is_a`, or makes a table with `table_of`.
"""

import re
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from jinx_envs.games.clocktower import characters  # noqa: F401
from jinx_envs.games.clocktower.model import catalogue, on
from jinx_envs.games.clocktower.model.catalogue import TYPE_OF, Character, is_a, plain_id
from jinx_envs.games.clocktower.model.parts import ANY, LIVING, OPTIONAL, OTHERS
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_GOOD,
    ANY_MINION,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    ANY_TYPE,
    CLASSIC,
    DEMON,
    MAX_CHARACTERS,
    MINION,
    NONE,
    OUTSIDER,
    TOWNSFOLK,
    TYPE_NAMES,
    USUAL_MINIONS,
    USUAL_OUTSIDERS,
    CharacterId,
    members_of,
    set_of,
)

__all__ = [
    "ANY", "ANY_DEMON", "ANY_EVIL", "ANY_GOOD", "ANY_MINION", "ANY_OUTSIDER", "ANY_TOWNSFOLK",
    "ANY_TYPE", "CHARACTERS", "CLASSIC", "DEMON", "LIVING", "MAX_CHARACTERS", "MINION", "NONE",
    "NUMBERS", "OPTIONAL", "OTHERS", "OUTSIDER", "TOWNSFOLK", "TYPE_NAMES", "TYPE_OF",
    "USUAL_MINIONS", "USUAL_OUTSIDERS", "Character", "is_a", "members_of", "plain_id", "set_of",
]  # fmt: skip


def _check_declarations() -> None:
    """Refuse what could only be found wanting once every file was read."""
    missing = sorted(set(range(len(catalogue.CHARACTERS))) - set(catalogue.CHARACTERS))
    if missing:
        last = catalogue.CHARACTERS[max(catalogue.CHARACTERS)]
        raise ValueError(f"the {last.name} leaves a gap: the next free number is {missing[0]}")
    chosen = {step.topic for step in catalogue.STEPS}
    for number, topic in catalogue.TOPICS.items():
        if (topic.by_day or topic.public) and number not in catalogue.DAY_ACTS:
            raise ValueError(f"the topic {topic.name!r} needs a rule, marked with `declare.day`")
        if topic.picks and not (topic.unseen or number in chosen or number in catalogue.DAY_ACTS):
            raise ValueError(f"no night step asks for the picks of the topic {topic.name!r}")
    if len(on.shot.hooks) > 1:
        raise ValueError("only one character can have a hook on.shot")


def _link(numbers: dict[str, CharacterId]) -> None:
    """Fill the columns that name other characters, which were declared by id."""
    for number, topic in catalogue.TOPICS.items():
        catalogue.ALSO[number] = numbers.get(topic.also, NONE)
    for number, jinx in enumerate(catalogue.JINXES):
        pair = (jinx.character, numbers[jinx.other])
        catalogue.OTHER_OF_JINX[number] = pair[1]
        for one, other in (pair, pair[::-1]) if jinx.exclusive else ():
            rivals = catalogue.RIVALS[one]
            rivals[rivals[:, 0].tolist().index(NONE)] = other, number


def constant_name(name: str) -> str:
    """ "Fortune Teller" is FORTUNE_TELLER, and "Pit-Hag" is PIT_HAG."""
    return re.sub("[ -]", "_", name.replace("'", "")).upper()


def table_of(*members: CharacterId) -> NDArray[np.bool_]:
    """Characters as a table of truths by number, for compiled code. NONE reads False."""
    table = np.zeros(len(TYPE_OF), np.bool_)
    table[list(members)] = True
    return table


def edition(name: str) -> int:
    return set_of(*(each.number for each in CHARACTERS if each.edition == name))


_check_declarations()
CHARACTERS = [catalogue.CHARACTERS[number] for number in sorted(catalogue.CHARACTERS)]
NUMBERS = {each.id: each.number for each in CHARACTERS}
_link(NUMBERS)
globals().update({constant_name(each.name): each.number for each in CHARACTERS})
if TYPE_CHECKING:

    def __getattr__(name: str) -> int: ...


OF_TYPE = [set_of(*(each.number for each in CHARACTERS if each.type == kind)) for kind in range(4)]
ALL_TOWNSFOLK, OUTSIDERS, MINIONS, DEMONS = OF_TYPE
GOOD_CHARACTERS, EVIL_CHARACTERS = ALL_TOWNSFOLK | OUTSIDERS, MINIONS | DEMONS
ONCE = set_of(*(each.number for each in CHARACTERS if each.once))
DEFAULT_LOTS = set_of(*(each.number for each in CHARACTERS if each.lot))
