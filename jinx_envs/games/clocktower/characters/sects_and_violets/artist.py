from functools import partial

from jinx_envs.engine import has, rule, steps_to
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_as, counts_evil
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import PICKS, is_a
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    NONE,
    SECTS_AND_VIOLETS,
    TOWNSFOLK,
    TopicId,
    Use,
)

ARTIST = declare.character(
    22,
    "Artist",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "It may put one private yes-or-no question by day.",
    lot=True,
)


def _question(number: int, name: str, form: str, says: str, leans: int = parts.NEUTRAL) -> TopicId:
    return declare.topic(
        ARTIST,
        f"{form} answer",
        says,
        number=number,
        name=name,
        picks=len(form.split()),
        by_day=True,
        leans=leans,
    )


IS_CHARACTER = _question(58, "is character", "seat character", "is {0} the {1}? {2}")
IS_TOWNSFOLK = _question(59, "is townsfolk", "seat", "is {0} a Townsfolk? {1}")
IS_OUTSIDER = _question(60, "is outsider", "seat", "is {0} an Outsider? {1}")
IS_MINION = _question(61, "is minion", "seat", "is {0} a Minion? {1}", parts.AGAINST_IF_YES)
IS_DEMON = _question(62, "is demon", "seat", "is {0} a Demon? {1}", parts.AGAINST_IF_YES)
IS_EVIL = _question(63, "is evil", "seat", "is {0} evil? {1}", parts.AGAINST_IF_YES)
SAME_TEAM = _question(64, "same team", "seat seat", "are {0} and {1} on one team? {2}")
IN_PLAY = _question(65, "in play", "character", "is the {0} in play? {1}")
DEMON_IN = _question(
    66, "demon in", "place place", "is a living Demon in the seats from {0} clockwise to {1}? {2}"
)
EVIL_ALIVE_1, _, _, EVIL_ALIVE_4 = (
    _question(66 + n, f"evil alive {n}", "", f"are {n} or more of the living evil? {{0}}")
    for n in range(1, 5)
)


@rule
def _count(s: State, question: TopicId, first: int, second: int, bend: bool) -> int:
    """How many seats bear out a question about the whole circle."""
    found = 0
    for seat in range(s.players):
        if question == IN_PLAY:
            found += 1 if counts_as(s, seat, bend) == first else 0
        elif not has(s.alive, seat):
            continue
        elif question != DEMON_IN:
            found += counts_evil(s, seat, bend)
        elif steps_to(first, seat, s.players) <= steps_to(first, second, s.players):
            found += 1 if is_a(counts_as(s, seat, bend), ANY_DEMON) else 0
    return found


@rule
def holds(s: State, question: TopicId, first: int, second: int, bend: bool) -> bool:
    """The true answer to one of the questions above."""
    if question == IS_CHARACTER:
        return counts_as(s, first, bend) == second
    if question <= IS_DEMON:
        return is_a(counts_as(s, first, bend), 1 << question - IS_TOWNSFOLK)
    if question == IS_EVIL:
        return counts_evil(s, first, bend) == 1
    if question == SAME_TEAM:
        return counts_evil(s, first, bend) == counts_evil(s, second, bend)
    return _count(s, question, first, second, bend) > max(question - EVIL_ALIVE_1, 0)


@declare.day(*range(IS_CHARACTER, EVIL_ALIVE_4 + 1))
def answer(s: State, use: Use, topic: TopicId, first: int, second: int) -> None:
    yes = information.yes_or_no(
        s, use, 1 if holds(s, topic, first, second, reliable(s, use)) else 0
    )
    picks = PICKS[topic]
    learn(
        s,
        use,
        topic,
        first if picks else yes,
        yes if picks == 1 else second,
        yes if picks == 2 else NONE,
    )


def true_answer(
    question: TopicId, truth: meaning.Truth, first: int = NONE, second: int = NONE
) -> bool:
    return holds(truth.by_day(), question, first, second, False)


for _question_number in range(IS_CHARACTER, EVIL_ALIVE_4 + 1):
    meaning.answer(_question_number)(partial(true_answer, _question_number))
