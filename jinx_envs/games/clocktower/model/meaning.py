"""How a character's file says what its clues mean, so that reports of them can be labelled.

The rules say which clues may be given, which a Recluse or a red herring bends. A meaning says which
are plainly so. It is plain Python, and no game runs it. A note of a choice needs none.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

from jinx_envs.games.clocktower.model import catalogue
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_TYPE,
    USES,
    CharacterId,
    Seat,
    TopicId,
    TypeSet,
    Use,
)

F = TypeVar("F", bound=Callable[..., Any])


class Truth(Protocol):
    """What was so when a clue was given or, if it was made up, when it would have been."""

    speaker: Seat
    seats: range
    real: bool
    """Whether the speaker had a clue of that topic and date."""
    faithful: bool
    """And whether the report repeats it."""

    def character(self, seat: Seat) -> CharacterId: ...
    def type(self, seat: Seat) -> int: ...
    def evil(self, seat: Seat) -> bool: ...
    def alive(self, seat: Seat) -> bool: ...

    def nominator_types(self) -> list[int]:
        """What each of the day before's nominators was as it spoke."""

    def voter_types(self) -> list[int]:
        """The same for those who voted yes."""

    def night_before(self) -> "tuple[Truth, tuple[int, ...]] | None":
        """The truth and the parts of the speaker's clue before this one, real or else reported."""

    def declared(self, topic: TopicId) -> "list[tuple[Truth, tuple[int, ...]]]":
        """The truth and the parts of each such declaration by the speaker on the day before."""

    def by_day(self) -> State:
        """The rules' own state: as a question was really put, or else after that day's dawn."""

    def before_dawn(self) -> State:
        """The same as the night ended, with its effects in place. This one is slow."""

    def use(self) -> Use:
        """The speaker's use of the ability in `by_day`, or NONE."""


class Town(Protocol):
    """What everyone knows of the night or day that a report is dated to. It holds no secret."""

    speaker: Seat
    lot: CharacterId
    """The lot whose buyer could have learnt something then, or NONE."""
    players: int
    evil_seats: int
    """As dealt."""
    script: frozenset[CharacterId]
    feigning: bool
    """Whether a seat in this game may only seem dead."""
    sparing: bool
    """Whether one may use an ability that waits for its death, and live."""
    loose_setup: bool
    """Whether a free seating or a character lifts what follows from the rules of set-up."""

    def allows(self, *characters: CharacterId) -> bool:
        """Whether these characters can all be in play."""

    def alive(self, seat: Seat) -> bool:
        """Whether a seat could have been alive when the topic's turn came."""

    def alive_at_dusk(self, seat: Seat) -> bool: ...
    def alive_at_dawn(self, seat: Seat) -> bool: ...

    def recent_death(self) -> bool:
        """Whether anyone may have died that night, or on the day before it."""

    def died_yesterday(self) -> bool:
        """Whether anyone died on the day before."""

    def declared(self, topic: TopicId) -> bool:
        """Whether the speaker made such a declaration on the day before."""

    def executed_dead(self) -> Seat:
        """The seat that the day before's execution left dead, or NONE."""


class Renewal(NamedTuple):
    types: TypeSet
    needs_death: bool


TRUE: dict[TopicId, Callable[..., bool | None]] = {}
FITS: dict[TopicId, Callable[..., bool]] = {}
RENEWS: dict[CharacterId, Renewal] = {}
LOOSENS_SETUP: set[CharacterId] = set()
FEIGNS_DEATH: set[CharacterId] = set()
KILLS_BY_NIGHT: set[CharacterId] = set()
RAISES: set[CharacterId] = set()
KEEPS_DEAD: dict[CharacterId, TypeSet] = {}
SPARES: set[CharacterId] = set()
TAKES_OVER: set[CharacterId] = set()


def _entered(table: dict[TopicId, Any], topics: tuple[TopicId, ...]) -> Callable[[F], F]:
    def add(function: F) -> F:
        table.update(dict.fromkeys(topics, function))
        return function

    return add


def true(*topics: TopicId) -> Callable[[F], F]:
    """`function(truth, *parts)` says whether a clue is so, or gives None if it asserts nothing."""
    return _entered(TRUE, topics)


def answer(topic: TopicId) -> Callable[[F], F]:
    """`function(truth, *other_parts)` gives the true last part: a count, or a yes or no."""

    def add(function: F) -> F:
        TRUE[topic] = lambda truth, *parts: bool(function(truth, *parts[:-1]) == parts[-1])
        return function

    return add


def fits(*topics: TopicId) -> Callable[[F], F]:
    """`function(town, *parts)` says whether even a drunk seat could have been told a clue.

    The nights on which it wakes, its being alive and the `targets` of its picks are checked anyway.
    """
    return _entered(FITS, topics)


def renews(character: CharacterId, types: TypeSet, needs_death: bool) -> None:
    """Note that a character can make a seat into another, which then has its first night again."""
    RENEWS[character] = Renewal(types, needs_death)


def loosens_setup(character: CharacterId) -> None:
    """Note that with it a game may hold, or seem to hold, a cast that could not have been dealt."""
    LOOSENS_SETUP.add(character)


def keeps_dead(character: CharacterId, types: TypeSet) -> None:
    """Note that with it the dead may go on using abilities of some types."""
    KEEPS_DEAD[character] = types


def spares(character: CharacterId) -> None:
    """Note that with it a seat may use an ability that waits for its death, and live."""
    SPARES.add(character)


def takes_over(character: CharacterId) -> None:
    """Note that it may be told the outcome of what another seat began."""
    TAKES_OVER.add(character)


def feigns_death(character: CharacterId) -> None:
    """Note that a seat with this ability may act while the town takes it for dead."""
    FEIGNS_DEATH.add(character)


def kills_by_night(character: CharacterId) -> None:
    """Note that a character other than a Demon may kill at its night step."""
    KILLS_BY_NIGHT.add(character)


def raises(character: CharacterId) -> None:
    """Note that its night step may bring a seat back to life, to have its first night again."""
    RAISES.add(character)
    renews(character, ANY_TYPE, needs_death=False)


# Meanings that several characters share.


def is_character(truth: Truth, seat: Seat, character: CharacterId) -> bool:
    return truth.character(seat) == character


def either_is(truth: Truth, one: Seat, other: Seat, character: CharacterId) -> bool:
    return character in (truth.character(one), truth.character(other))


def in_play(truth: Truth, character: CharacterId) -> bool:
    if catalogue.SEATLESS[character]:  # whoever looks after it counts as of its type
        return any(
            truth.type(seat) != catalogue.TYPE_OF[truth.character(seat)] for seat in truth.seats
        )
    return any(truth.character(seat) == character for seat in truth.seats)


def is_evil(truth: Truth, seat: Seat) -> bool:
    return truth.evil(seat)


def holds(character: CharacterId) -> Callable[..., bool]:
    """That a seat has a character, or its ability."""

    def is_so(truth: Truth, seat: Seat) -> bool:
        if truth.character(seat) == character:
            return True
        s = truth.before_dawn()
        return any((s.ability[use], s.owner[use]) == (character, seat) for use in range(USES))

    return is_so


def as_told(truth: Truth, *_: int) -> bool:
    """For what the Storyteller simply says, which is so if it was said."""
    return truth.faithful


def none_of_type(kind: int) -> Callable[[Truth], bool]:
    return lambda truth: all(truth.type(seat) != kind for seat in truth.seats)


def another_seat(town: Town, seat: Seat, *_: int) -> bool:
    return seat != town.speaker
