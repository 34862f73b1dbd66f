"""What can be learnt, chosen, asked and said. A clue and a claim of one have the same form.

That form is a topic, the night (or day) that it dates from, and up to three parts. A character's
own topic has the character's number; the other topics follow, and new ones go at the end.
"""

from typing import NamedTuple

import numpy as np

from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import ANY, CHARACTERS, MAX_CHARACTERS, NONE

MAX_TOPICS = 96
MAX_PARTS = 3

# Kinds of part. Two `seat` parts differ and are put in order; a `place` is any seat.
PART_NAMES = (
    *("", "seat", "place", "number", "count", "answer", "mark", "advice"),
    *("townsfolk", "outsider", "minion", "good", "evil", "character"),
)
NO_PART, SEAT, PLACE, NUMBER, COUNT, ANSWER, MARK, ADVICE = range(8)
FIRST_CHARACTER_PART = PART_NAMES.index("townsfolk")
CHARACTERS_OF_PART = np.array(
    [0] * FIRST_CHARACTER_PART
    + [cast.ALL_TOWNSFOLK, cast.OUTSIDERS, cast.MINIONS, cast.GOOD_CHARACTERS]
    + [cast.EVIL_CHARACTERS, cast.GOOD_CHARACTERS | cast.EVIL_CHARACTERS]
)
MAX_NUMBER, MAX_COUNT = 7, 2

# What a Spy sees beside a seat, as bits, and can report one at a time.
MARKS = (
    *("good", "evil", "dead", "drunk", "poisoned", "protected", "cursed", "master"),
    *("red herring", "spent", "clue", "holder"),
)
(
    IS_GOOD, IS_EVIL_MARK, IS_DEAD, IS_DRUNK, IS_POISONED, IS_PROTECTED, IS_CURSED, IS_MASTER,
    IS_RED_HERRING, IS_SPENT, IS_CLUE, IS_HOLDER,
) = range(len(MARKS))  # fmt: skip
MARK_COUNT = len(MARKS)
WORDS = (*MARKS, "execute", "spare", "trust", "doubt")  # and then the Fisherman's verbs
EXECUTE, SPARE, TRUST_THEM, DOUBT = range(MARK_COUNT, len(WORDS))


class Topic(NamedTuple):
    name: str
    source: int  # the ability that it comes from, or NONE
    parts: tuple[int, ...]
    picks: int  # how many of the parts the player gives
    targets: int
    by_day: bool  # a private question


def _topic(
    name: str, source: int, parts: str, picks: int = 0, targets: int = ANY, by_day: bool = False
) -> Topic:
    return Topic(name, source, tuple(map(PART_NAMES.index, parts.split())), picks, targets, by_day)


TOPICS = {
    number: _topic(each.name.lower(), number, each.clue, each.picks, each.targets, each.by_day)
    for number, each in enumerate(CHARACTERS)
    if each.clue
}


def _add(topic: Topic) -> int:
    number = max(MAX_CHARACTERS, max(TOPICS) + 1)
    TOPICS[number] = topic
    return number


def _artist(name: str, parts: str = "") -> int:
    picks = len(parts.split())
    return _add(_topic(f"artist {name}", cast.ARTIST, f"{parts} answer", picks, by_day=True))


# Said in a single step, and about the present.
CLAIM = _add(_topic("claim", NONE, "character"))
SUSPECT = _add(_topic("suspect", NONE, "seat"))
TRUST = _add(_topic("trust", NONE, "seat"))
PROMISE = _add(_topic("promise bid", NONE, "number"))
STATEMENTS = (CLAIM, SUSPECT, TRUST, PROMISE)

MY_DEMON = _add(_topic("demon", NONE, "seat"))
MY_MINION = _add(_topic("minion", NONE, "seat"))
BLUFF = _add(_topic("bluff", NONE, "good"))
NO_TOWNSFOLK = _add(_topic("washerwoman zero", cast.WASHERWOMAN, ""))
NO_OUTSIDERS = _add(_topic("librarian zero", cast.LIBRARIAN, ""))
NO_MINIONS = _add(_topic("investigator zero", cast.INVESTIGATOR, ""))
IS_CHARACTER = _artist("is character", "seat character")
IS_TOWNSFOLK, IS_OUTSIDER, IS_MINION, IS_DEMON = (
    _artist(f"is {kind.lower()}", "seat") for kind in cast.TYPE_NAMES
)
IS_EVIL = _artist("is evil", "seat")
SAME_TEAM = _artist("same team", "seat seat")
IN_PLAY = _artist("in play", "character")
DEMON_IN = _artist("demon in", "place place")
EVIL_ALIVE_1, _, _, EVIL_ALIVE_4 = (_artist(f"evil alive {least}") for least in range(1, 5))
MY_BID = _add(_topic("bid", NONE, "number answer"))  # and whether it won
LLEECH_HOST = _add(_topic("lleech host", cast.LLEECH, "seat", 1, cast.OTHERS | cast.LIVING))
HARPY_MADNESS = _add(_topic("harpy madness", cast.HARPY, "seat"))  # told to the Harpy's pick
HIDDEN_TOKEN = _add(_topic("spy hidden", cast.SPY, "seat"))  # by a Magician

# The same table as arrays, which compiled rules can read.
PARTS = np.zeros((MAX_TOPICS, MAX_PARTS + 1), np.int64)
PICKS, TARGETS = np.zeros((2, MAX_TOPICS), np.int64)
SOURCE = np.where(np.arange(MAX_TOPICS) < MAX_CHARACTERS, np.arange(MAX_TOPICS), NONE)
for _number, _row in TOPICS.items():
    PARTS[_number, : len(_row.parts)] = _row.parts
    PICKS[_number], TARGETS[_number], SOURCE[_number] = _row.picks, _row.targets, _row.source
INFORMS = np.zeros(MAX_TOPICS, np.int64)  # whether its own ability tells a seat anything by it
for _number, _row in TOPICS.items():
    _told = len(_row.parts) > _row.picks or not _row.parts
    INFORMS[_number] = _told and _row.source != NONE and _number != HARPY_MADNESS


def reportable(script: int, lots: int, players: int) -> list[int]:
    """The topics that someone could learn in a game, and so the ones that anyone may report."""

    def possible(number: int, topic: Topic) -> bool:
        named = [CHARACTERS_OF_PART[part] for part in topic.parts if part >= FIRST_CHARACTER_PART]
        if number in STATEMENTS or not all(script & characters for characters in named):
            return False
        if number == HIDDEN_TOKEN and not script >> cast.MAGICIAN & 1:
            return False
        if topic.source == NONE:
            return bool(lots) if number == MY_BID else players >= 7
        return bool((script | lots) >> topic.source & 1)

    return [number for number, topic in TOPICS.items() if possible(number, topic)]
