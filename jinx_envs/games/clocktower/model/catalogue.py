"""What the characters have declared: as records, and as arrays that compiled rules can read.

`declare` fills these as each character's file is imported, which is before any game is made.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from jinx_envs.engine import rule
from jinx_envs.games.clocktower.model import parts
from jinx_envs.games.clocktower.model.parts import NEUTRAL
from jinx_envs.games.clocktower.model.terms import (
    MAX_TOPICS,
    NONE,
    CharacterId,
    TopicId,
    TypeSet,
)

Rule = Callable[..., Any]

# When a night step wakes a use.
(
    EACH_NIGHT,  # while it is alive
    ONCE,  # on the first night that it has the ability
    UNTIL_USED,  # each night until it makes a choice
    TRIGGERED,  # after `grimoire.trigger`, even if it is dead
    ON_ARRIVAL,  # as ONCE, but even if the ability came too late for tonight's other steps
    ALWAYS,  # whatever has become of it
) = range(6)

# The copies of an ability that a step wakes. Within a step they act in this order.
OWN_COPY, GAINED_COPY, LOT_COPY = range(3)
EVERY_COPY = (OWN_COPY, GAINED_COPY, LOT_COPY)


class Topic(NamedTuple):
    name: str
    source: CharacterId  # the ability that it comes from, or NONE
    parts: tuple[int, ...]
    picks: int  # how many of the parts the player gives
    targets: int
    by_day: bool  # a private question
    says: str = ""  # its sentence, where {0}, {1} and {2} are the parts
    leans: int = NEUTRAL
    told: bool = False  # whether it goes to a seat other than the ability's owner
    prompt: str = ""  # what the choice is for, where the sentence alone would not say
    help: str = ""  # how to read the clue
    notice: str = ""  # what its learner must not overlook next day
    needs: str = ""  # the ids of characters without one of which it cannot occur
    per_day: int = 0  # how often each seat may declare it, or another topic of its ability
    upon_death: bool = False  # whether it is declared as last words
    called: bool = False  # whether it is declared only when `messages.call` asks for it
    upon_nomination: bool = False  # the same, and every nominee is called before its vote
    by_dead: bool = False  # whether the dead may declare it too
    anyone: bool = False  # whether its rule runs for the declarer's seat, whatever that holds
    labels: tuple[tuple[str, ...], ...] = ()  # by part: what each value of a number stands for
    also: str = ""  # the id of a character that it may name, whatever its type
    anytime: bool = False  # whether it is told as things happen, and at no step of its own
    heralded: bool = False  # the same, and to everyone
    unseen: bool = False  # whether it only records a choice of the Storyteller's

    @property
    def public(self) -> bool:
        return bool(self.per_day or self.upon_death or self.called or self.upon_nomination)

    def labels_of(self, place: int) -> tuple[str, ...]:
        return self.labels[place] if place < len(self.labels) else ()


class Step(NamedTuple):
    """One turn of an ability at night."""

    source: CharacterId
    topic: TopicId  # of its choice, or NONE
    act: Rule
    first: tuple[float, ...]  # its places in the first night's order
    other: tuple[float, ...]
    when: int
    copies: tuple[int, ...]
    silent: bool  # whether it does not count as waking for its own ability
    one_by_one: bool
    aside: bool  # whether it leaves the use as fresh, and as triggered, as it was
    wakes: Rule | None
    choosable: Rule | None
    actors: Rule | None


class Jinx(NamedTuple):
    character: CharacterId
    other: str  # an id, since that character need not exist yet
    rule: str
    told: bool = True  # in the prompt; not if a summary already tells it
    exclusive: bool = False  # whether the two are never in play together


class Arrangement(NamedTuple):
    """What a character changes in the cast, once that is dealt and seated."""

    rank: float
    source: CharacterId
    act: Rule


@dataclass(frozen=True)
class Character:
    number: CharacterId
    id: str
    name: str
    type: int
    edition: str
    summary: str
    lot: bool  # whether it is sold by default
    reminder: str  # what a spectator reads beside a seat that it is aimed at
    briefs: bool = False  # whether it gives seats evil's briefing, or part of it
    delays_briefing: bool = False  # whether evil must not be introduced before its first step
    lot_lends: TypeSet = 0
    as_lot: str = ""

    @property
    def topic(self) -> TopicId:
        """The topic that bears its name, or NONE."""
        return int(OWN_TOPIC[self.number])

    @property
    def _form(self) -> Topic:
        return TOPICS.get(self.topic, Topic("", NONE, (), 0, parts.ANY, False))

    @property
    def clue(self) -> str:
        """The parts of that topic."""
        return " ".join(parts.PART_NAMES[part] for part in self._form.parts)

    @property
    def picks(self) -> int:
        return self._form.picks

    @property
    def targets(self) -> int:
        return self._form.targets

    @property
    def by_day(self) -> bool:
        return self._form.by_day

    @property
    def once(self) -> bool:
        """Whether it acts only on its first night."""
        return {step.when for step in STEPS if step.source == self.number} == {ONCE}


CHARACTERS: dict[CharacterId, Character] = {}
TOPICS: dict[TopicId, Topic] = {}
STEPS: list[Step] = []
DAY_ACTS: dict[TopicId, Rule] = {}  # what answers a question, or follows a declaration
JINXES: list[Jinx] = []
RULINGS: dict[CharacterId, list[str]] = {}  # where we chose, because a table would improvise
ARRANGEMENTS: list[Arrangement] = []
# The characters that can seat a script with too few evil ones, and the test of each.
FOUNDERS: dict[CharacterId, Callable[[int, list[int]], bool]] = {}


def _column(blank: int = 0) -> Any:
    """An entry for every number that an observation can hold. NONE reads the spare last one."""
    return np.full(MAX_TOPICS + 1, blank, np.int64)


# By character.
TYPE_OF, OWN_TOPIC = _column(NONE), _column(NONE)
TYPE_BIT, PASSES_FOR, BELIEVES, ALWAYS_DRUNK, OUTLIVES, GRANTS, LOT_GRANTS, QUESTION_BEATS = (
    _column() for _ in range(8)
)
OUTSIDER_SHIFTS = _column()  # as a set of numbers, each plus `NO_SHIFT`
NO_SHIFT = 3
TOKENS = _column(1)  # how many seats may have it at once
INHERITS, SEATLESS, LAST_DAY = (_column() for _ in range(3))
# Those that it is never in play with, and the jinx that says so.
MAX_RIVALS = 8
RIVALS = np.full((MAX_TOPICS + 1, MAX_RIVALS, 2), NONE, np.int64)
# The occasions that it has a hook for, as sets: all, those that come last, and those that a
# lingering lot keeps.
HEARS, HEARS_LAST, HEARS_LINGERING = (_column() for _ in range(3))

OTHER_OF_JINX = _column(NONE)

# By topic.
PARTS = np.zeros((MAX_TOPICS + 1, parts.MAX_PARTS + 1), np.int64)
SOURCE = _column(NONE)
PICKS, TARGETS, LEANS, PER_DAY, UPON_DEATH = (_column() for _ in range(5))
INFORMS = _column()  # whether its own ability tells a seat anything by it
TOLD, BY_DEAD, ANYONE = (_column() for _ in range(3))
ALSO = _column(NONE)
MOST = np.full((MAX_TOPICS + 1, parts.MAX_PARTS + 1), parts.MAX_NUMBER, np.int64)  # of a number


@rule
def is_a(character: CharacterId, types: TypeSet) -> bool:
    """Whether a character is of one of some types. NONE is of none."""
    return bool(TYPE_BIT[character] & types)


def plain_id(text: str) -> str:
    """An id in its present spelling: "Scarlet Woman" and "scarlet_woman" are "scarletwoman"."""
    return re.sub("[^a-z0-9]", "", text.lower())
