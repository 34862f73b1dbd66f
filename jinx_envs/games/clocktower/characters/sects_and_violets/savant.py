from jinx_envs.engine import all_seats, count_bits, has
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import in_play, others, seats_of
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.plan import character_at
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_OUTSIDER,
    NONE,
    OUTSIDER,
    SECTS_AND_VIOLETS,
    TOWNSFOLK,
    USUAL_OUTSIDERS,
    CharacterId,
    Seat,
    TopicId,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

SAVANT = declare.character(
    76,
    "Savant",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "Once each day it may ask in private for a pair of statements. Just one of them is true, and "
    "it is not told which.",
    lot=True,
)
# The Savant picks the form of the pair, and the Storyteller fills it in. The last part belongs to
# the second statement, and the others to the first.
TEAMS = declare.topic(
    SAVANT,
    "seat seat place",
    "just one is true: {0} and {1} are on one team, or {2} is evil",
    by_day=True,
)
CAST = declare.topic(
    SAVANT,
    "seat character",
    "just one is true: {0} is evil, or the {1} is in play",
    number=190,
    name="cast",
    by_day=True,
)
OUTSIDERS = declare.topic(
    SAVANT,
    "seat seat number",
    "just one is true: {0} and {1} are on one team, or the Outsiders in play number {2}",
    number=191,
    name="outsiders",
    by_day=True,
)
SEAT = kinds.kind(
    "savant_seat",
    "number",
    about="Each seat in a Savant's pair, in order; other seats.",
)
CHARACTER = kinds.kind(
    "savant_character",
    "character",
    about="The character in a Savant's pair; any.",
)
NUMBER = kinds.kind(
    "savant_number",
    "number",
    about="The number in a Savant's pair; at most two Outsiders over the usual count.",
)
declare.ruling(
    SAVANT,
    "It asks for one of three forms, and the Storyteller fills it in: two seats are on one team, "
    "or a third is evil (`ask savant`); a seat is evil, or a character is in play (`ask savant "
    "cast`); two seats are on one team, or there are so many Outsiders (`ask savant outsiders`). "
    "Just one half is true, by the plain truth, and under a Vortox neither. If every seat is on "
    "one team, a half may be true because it cannot be made false.",
)


@declare.day(TEAMS, CAST, OUTSIDERS)
def answer(s: State, use: Use, topic: TopicId) -> None:
    everyone, usual = all_seats(s.players), others(s, use)
    kind, possible, second = SEAT, everyone, s.evil
    if topic == CAST:
        kind, possible, second = CHARACTER, s.plan.script, in_play(s)
    elif topic == OUTSIDERS:
        kind, possible = NUMBER, (2 << parts.MAX_NUMBER) - 1
        second = 1 << count_bits(seats_of(s, ANY_OUTSIDER)) & possible
    one, seats, first = NONE, everyone, s.evil
    if topic != CAST:
        one = choices.choose_among(s, SEAT, everyone, usual)
        seats, first = everyone & ~(1 << one), s.evil if has(s.evil, one) else ~s.evil
    if information.inverted(s, use) or (reliable(s, use) and second == possible):
        seats = choices.prefer(seats & ~first, seats)
    elif reliable(s, use) and not second:
        seats = choices.prefer(seats & first, seats)
    seat = choices.choose_among(s, SEAT, seats, usual)
    true = ~second if has(first, seat) else second
    if topic == TEAMS:
        usual &= ~(1 << one | 1 << seat)
    else:  # a count that no deal could have would show which statement is false
        usual = -1 if topic == CAST else (8 << USUAL_OUTSIDERS[s.players]) - 1
    last = information.inform(s, use, kind, possible, true, usual, 0, 0)
    if topic == CAST:
        learn(s, use, topic, seat, character_at(s.plan, last), NONE)
    else:
        learn(s, use, topic, one, seat, last)


@on.dawn(SAVANT)
def on_dawn(s: State, use: Use) -> None:
    s.spent &= ~(1 << use)


@meaning.true(TEAMS)
def just_one_of_teams(truth: meaning.Truth, one: Seat, other: Seat, third: Seat) -> bool:
    return (truth.evil(one) == truth.evil(other)) != truth.evil(third)


@meaning.true(CAST)
def just_one_of_cast(truth: meaning.Truth, seat: Seat, character: CharacterId) -> bool:
    return truth.evil(seat) != meaning.in_play(truth, character)


@meaning.true(OUTSIDERS)
def just_one_of_outsiders(truth: meaning.Truth, one: Seat, other: Seat, count: int) -> bool:
    outsiders = sum(truth.type(seat) == OUTSIDER for seat in truth.seats)
    return (truth.evil(one) == truth.evil(other)) != (count == outsiders)
