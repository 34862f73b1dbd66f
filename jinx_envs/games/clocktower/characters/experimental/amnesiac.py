from jinx_envs.engine import all_seats, count_bits, rule
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import living_neighbours, others, owner, seats_of
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, NONE, TOWNSFOLK, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

AMNESIAC = declare.character(
    85,
    "Amnesiac",
    TOWNSFOLK,
    EXPERIMENTAL,
    "Every night it names two seats and hears a number, but is not told what is counted, or where. "
    "Once each day it may guess both in private, and hears how close it is.",
    lot=True,
)
THINGS = ("evil seats", "Townsfolk", "Outsiders", "drunk or poisoned seats")
PLACES = ("my two picks", "my living neighbours", "the dead")
WARMTH = ("cold", "warm", "hot", "bingo")
NUMBER = declare.topic(AMNESIAC, "seat seat number", "I chose {0} and {1}, and heard {2}", picks=2)
GUESS = declare.topic(
    AMNESIAC,
    "number number number",
    "do I count {0} among {1}? {2}",
    number=181,
    name="guess",
    picks=2,
    by_day=True,
    labels=(THINGS, PLACES, WARMTH),
    help="It counts evil seats, Townsfolk, Outsiders or impaired seats, among its two picks, its "
    "living neighbours or the dead. Warm means that only the place is right, hot that only the "
    "thing counted is, and bingo that both are.",
)
THING = kinds.kind(
    "amnesiac_counts",
    words=("evil", "townsfolk", "outsiders", "impaired"),
    about="What an Amnesiac counts; uniform.",
)
PLACE = kinds.kind(
    "amnesiac_place",
    words=("picks", "neighbours", "dead"),
    about="Where an Amnesiac counts; uniform.",
)
declare.ruling(
    AMNESIAC,
    "Its ability is one of twelve: it counts evil seats, Townsfolk, Outsiders or impaired seats, "
    "among its two picks, its living neighbours or the dead. It picks two seats whichever it has, "
    "and nobody registers falsely to it.",
)
_EVIL, _IMPAIRED, _PICKS, _NEIGHBOURS = 0, 3, 0, 1


@on.arrival(AMNESIAC)
def forget(s: State, use: Use) -> None:
    """Its memory holds the thing, above that the place, and above both its latest true count."""
    thing = choices.choose_among(s, THING, (1 << len(THINGS)) - 1, 0)
    s.memory[use] = thing | choices.choose_among(s, PLACE, (1 << len(PLACES)) - 1, 0) << 2


@rule
def _warmth(s: State, use: Use, thing: int, place: int) -> int:
    return (2 if thing == s.memory[use] & 3 else 0) + (1 if place == s.memory[use] >> 2 & 3 else 0)


@declare.night(AMNESIAC, NUMBER, first=50, other=68)
def act(s: State, use: Use, one: Seat, other: Seat) -> None:
    thing, place = s.memory[use] & 3, s.memory[use] >> 2 & 3
    seats = 1 << one | 1 << other if place == _PICKS else all_seats(s.players) & ~s.alive
    if place == _NEIGHBOURS:
        left, right = living_neighbours(s, owner(s, use))
        seats = (1 << left | 1 << right) & others(s, use)
    seats &= s.evil if thing == _EVIL else s.impaired if thing == _IMPAIRED else seats_of(s, thing)
    count = min(count_bits(seats), parts.MAX_NUMBER)
    s.memory[use] = s.memory[use] & 15 | count << 4
    learn(s, use, NUMBER, one, other, information.number(s, use, count, max(count, 2)))


@declare.day(GUESS)
def answer(s: State, use: Use, thing: int, place: int) -> None:
    learn(s, use, GUESS, thing, place, information.number(s, use, _warmth(s, use, thing, place), 3))


@on.dawn(AMNESIAC)
def on_dawn(s: State, use: Use) -> None:
    s.spent &= ~(1 << use)


@meaning.true(NUMBER)
def is_the_count(truth: meaning.Truth, one: Seat, other: Seat, count: int) -> bool:
    """With no such ability, or for other picks, there is no count to be right about."""
    known = truth.faithful and truth.use() != NONE
    return known and truth.before_dawn().memory[truth.use()] >> 4 == count


@meaning.true(GUESS)
def is_so_close(truth: meaning.Truth, thing: int, place: int, warmth: int) -> bool:
    return truth.use() != NONE and _warmth(truth.by_day(), truth.use(), thing, place) == warmth
