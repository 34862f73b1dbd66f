"""The parts that a clue is made of, and the words that they can hold."""

import numpy as np

from jinx_envs.engine import rule
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_GOOD,
    ANY_MINION,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    ANY_TYPE,
)

MAX_PARTS = 3

# Two `seat` parts differ and are put in order; a `place` is any seat, and keeps its order.
PART_NAMES = (
    *("", "seat", "place", "number", "count", "answer", "mark", "advice"),
    *("townsfolk", "outsider", "minion", "good", "evil", "character", "demon"),
)
NO_PART, SEAT, PLACE, NUMBER, COUNT, ANSWER, MARK, ADVICE = range(8)
FIRST_CHARACTER_PART = PART_NAMES.index("townsfolk")
TYPES_OF_PART = np.array(
    [0] * FIRST_CHARACTER_PART
    + [ANY_TOWNSFOLK, ANY_OUTSIDER, ANY_MINION, ANY_GOOD, ANY_EVIL, ANY_TYPE, ANY_DEMON]
)
MAX_NUMBER, MAX_COUNT = 7, 2

# Whom a choice may fall on, as bits.
ANY, OTHERS, LIVING, OPTIONAL, DEAD = 0, 1, 2, 4, 8

# How a clue bears on the seats that it names: against them, for them, or as another part says.
NEUTRAL, AGAINST, FOR, AGAINST_IF_YES, AS_CHARACTER, AS_ADVICE = range(6)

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
WORDS = (*MARKS, "execute", "spare", "trust", "doubt")  # and then the verbs of advice
EXECUTE, SPARE, TRUST_THEM, DOUBT = range(MARK_COUNT, len(WORDS))


@rule
def is_seat(part: int) -> bool:
    return part == SEAT or part == PLACE
