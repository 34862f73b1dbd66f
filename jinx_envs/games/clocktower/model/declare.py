"""How a character's file states what it is. `docs/games/clocktower-design.md` is the guide.

Numbers reach observations and records, so a character or a topic keeps its number for ever.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from jinx_envs.engine import rule
from jinx_envs.games.clocktower.model import catalogue as c
from jinx_envs.games.clocktower.model import parts
from jinx_envs.games.clocktower.model.terms import (
    CLASSIC,
    EDITIONS,
    MAX_CHARACTERS,
    MAX_TOPICS,
    NONE,
    OFFICIAL,
    TYPE_NAMES,
    CharacterId,
    TopicId,
    TypeSet,
    set_of,
)
from jinx_envs.games.clocktower.model.views import DECLARATIONS

F = TypeVar("F", bound=c.Rule)
Places = float | Sequence[float]

_TOPIC_SHIFT = 32  # from a later character's number to its own topic's, clear of classic topics
FIRST_FREE_TOPIC = OFFICIAL + _TOPIC_SHIFT


def _check_number(what: str, number: int, limit: int, taken: dict[int, Any]) -> None:
    if not 0 <= number < limit:
        raise ValueError(f"{what} needs a number from 0 to {limit - 1}, not {number}")
    if number in taken:
        raise ValueError(f"{what} cannot have the number {number}, which {taken[number].name} has")


def character(
    number: int,
    name: str,
    kind: int,
    edition: str,
    summary: str,
    *,
    lot: bool = False,
    as_lot: str = "",
    reminder: str = "",
    passes_for: TypeSet = 0,
    believes: TypeSet = 0,
    always_drunk: bool = False,
    outlives: bool = False,
    outsiders: Sequence[int] = (),
    grants: TypeSet = 0,
    lot_grants: TypeSet = 0,
    lot_lends: TypeSet = 0,
    inherits: bool = False,
    tokens: int = 1,
    seatless: bool = False,
    last_day: int = 0,
    briefs: bool = False,
    delays_briefing: bool = False,
) -> CharacterId:
    """Add a character, whose ability `summary` tells in our own words.

    Args:
        lot: whether it is sold by default.
        as_lot: what a buyer gets, where the summary would mislead about a single night.
        reminder: a spectator's note beside its target. {seat} or {character} is its memory.
        passes_for: the types that it may register as.
        believes: the types that it is shown in place of its own.
        always_drunk: whether it is drunk by nature.
        outlives: whether its effects hold after its death.
        outsiders: the changes that it may make to the number of Outsiders dealt.
        grants: the types of ability that it may give its owner.
        lot_grants: the same, as a lot, which turns into that ability.
        lot_lends: the types of ability that, as a lot, it may give a seat beside the lot.
        inherits: whether it is deceived as the script's other Outsiders are.
        tokens: how many seats may have it at once.
        seatless: whether it is in play without being any seat's character.
        last_day: the last on which it can come into play, if there is one.
        briefs: whether it gives evil's briefing, or part of it, at any size or time.
        delays_briefing: whether evil is introduced only at the night sheet's place for that.
    """
    _check_number(f"the {name}", number, MAX_CHARACTERS, c.CHARACTERS)
    key = c.plain_id(name)
    if any(key == other.id for other in c.CHARACTERS.values()):
        raise ValueError(f"two characters have the id {key!r}")
    if edition not in EDITIONS or kind not in range(len(TYPE_NAMES)) or not summary:
        raise ValueError(f"the {name} needs a type, a summary and one of {', '.join(EDITIONS)}")
    if any(abs(shift) > c.NO_SHIFT for shift in outsiders):
        raise ValueError(f"the {name} may change the Outsiders by at most {c.NO_SHIFT}")
    reminder = reminder or f"{name}'s target"
    manner = (briefs, delays_briefing, lot_lends, as_lot)
    c.CHARACTERS[number] = c.Character(
        number, key, name, kind, edition, summary, lot, reminder, *manner
    )
    c.INHERITS[number], c.TOKENS[number] = inherits, tokens
    c.SEATLESS[number], c.LAST_DAY[number] = seatless, last_day
    c.TYPE_OF[number], c.TYPE_BIT[number] = kind, 1 << kind
    c.PASSES_FOR[number], c.BELIEVES[number] = passes_for, believes
    c.ALWAYS_DRUNK[number], c.OUTLIVES[number] = always_drunk, outlives
    c.GRANTS[number], c.LOT_GRANTS[number] = grants, lot_grants
    c.OUTSIDER_SHIFTS[number] = set_of(*(c.NO_SHIFT + shift for shift in outsiders))
    return number


def topic(
    source: CharacterId,
    form: str,
    says: str,
    *,
    number: int = NONE,
    name: str = "",
    picks: int = 0,
    targets: int = parts.ANY,
    by_day: bool = False,
    **details: Any,
) -> TopicId:
    """Add something that can be learnt or chosen, and so reported. `form` names its parts.

    A character's first topic bears its name. Any other gives a `name`, which follows the
    character's, and a `number` from `FIRST_FREE_TOPIC` up. `details` are as in `catalogue.Topic`.
    """
    own = number == NONE
    if own:
        number = source if source < CLASSIC else source + _TOPIC_SHIFT
        number = number if source < OFFICIAL else MAX_TOPICS - MAX_CHARACTERS + source
    name = name if source == NONE else f"{c.CHARACTERS[source].name.lower()} {name}".strip()
    _check_number(f"the topic {name!r}", number, MAX_TOPICS, c.TOPICS)
    if not own and source >= CLASSIC and number < FIRST_FREE_TOPIC:
        raise ValueError(f"the topic {name!r} needs a number from {FIRST_FREE_TOPIC} up")
    if any(name == other.name for other in c.TOPICS.values()):
        raise ValueError(f"two topics are called {name!r}")
    words = form.split()
    if len(words) > parts.MAX_PARTS or not set(words) <= set(parts.PART_NAMES):
        raise ValueError(
            f"the topic {name!r} may have up to {parts.MAX_PARTS} parts, "
            f"from{', '.join(parts.PART_NAMES)[1:]}; not {form!r}"
        )
    kinds = tuple(map(parts.PART_NAMES.index, words))
    row = c.Topic(name, source, kinds, picks, targets, by_day, says, **details)
    row = row._replace(picks=len(kinds)) if row.public or row.unseen else row
    row = row._replace(told=True, anytime=True) if row.heralded or row.anytime else row
    if row.picks > len(kinds) or row.per_day > DECLARATIONS:
        raise ValueError(
            f"the topic {name!r} has more picks than parts, or over {DECLARATIONS} a day"
        )
    c.TOPICS[number] = row
    c.PARTS[number, : len(kinds)] = kinds
    c.SOURCE[number], c.PICKS[number], c.TARGETS[number] = source, row.picks, targets
    c.LEANS[number], c.TOLD[number] = row.leans, row.told
    c.PER_DAY[number], c.UPON_DEATH[number] = row.per_day, row.upon_death
    c.BY_DEAD[number], c.ANYONE[number] = row.by_dead, row.anyone
    for place, labels in enumerate(row.labels):
        c.MOST[number, place] = len(labels) - 1 if labels else parts.MAX_NUMBER
    c.INFORMS[number] = (len(kinds) > row.picks or not kinds) and source != NONE and not row.told
    if own:
        c.OWN_TOPIC[source] = number
    if by_day:
        c.QUESTION_BEATS[source] = max(c.QUESTION_BEATS[source], 1 + picks)
    return number


def _places(places: Places) -> tuple[float, ...]:
    return tuple(places) if isinstance(places, Sequence) else (places,)


def night(
    source: CharacterId,
    choice: TopicId = NONE,
    *,
    first: Places = (),
    other: Places = (),
    when: int = c.EACH_NIGHT,
    copies: tuple[int, ...] = c.EVERY_COPY,
    silent: bool = False,
    one_by_one: bool = False,
    aside: bool = False,
    wakes: c.Rule | None = None,
    choosable: c.Rule | None = None,
    actors: c.Rule | None = None,
) -> Callable[[F], F]:
    """Run the decorated rule at night, as `act(s, use, *picks)`.

    If the choice is optional, a pass runs it with NONE, unless it wakes `UNTIL_USED`.

    Args:
        choice: the topic whose picks the seat is asked for. A topic with no other parts is
            noted among its clues without more ado.
        first: its place on the official sheet for the first night, from 0 for dusk. A fraction
            falls between two.
        other: the same, for the other nights.
        when: which nights it wakes on, as `catalogue` lists them.
        copies: which copies of the ability it is for.
        silent: whether the Storyteller does it without waking the owner for its own ability.
        one_by_one: whether to run `act(s, use, pick)` for each pick, settling between them.
        aside: whether it leaves the use fresh or triggered for a later step. So it must with
            `actors` whose own abilities have yet to wake.
        wakes: `wakes(s, use)`, a further condition. It must not rest on being sober.
        choosable: `choosable(s, use)`, the seats that it may pick, within the topic's `targets`.
        actors: `actors(s, copy)`, the uses to wake in place of the ability's own.
    """
    name = c.CHARACTERS[source].name
    if not (_places(first) or _places(other)):
        raise ValueError(f"a night step of the {name} needs a place, as `first` or `other`")
    if choice != NONE and not (c.SOURCE[choice] == source and c.PICKS[choice]):
        raise ValueError(f"the choice of a night step must be a topic of the {name}, with picks")

    def add(act: F) -> F:
        manner = (when, copies, silent, one_by_one, aside, wakes, choosable, actors)
        c.STEPS.append(c.Step(source, choice, act, _places(first), _places(other), *manner))
        return rule(act)

    return add


def day(*topics: TopicId) -> Callable[[F], F]:
    """Run the decorated rule when a topic is asked or declared, as `act(s, use, *picks)`.

    A rule for several topics may take a parameter `topic` before its picks.
    """

    def add(act: F) -> F:
        c.DAY_ACTS.update(dict.fromkeys(topics, act))
        return rule(act)

    return add


def jinx(
    source: CharacterId, other: str, words: str, *, told: bool = True, exclusive: bool = False
) -> int:
    """Record a special rule for two characters, which players are told when both can occur.

    Returns its number, to give `marks.jinxed` wherever the rule takes effect. An `exclusive`
    pair is never in play together, which needs no more code.
    """
    c.JINXES.append(c.Jinx(source, other, words, told, exclusive))
    return len(c.JINXES) - 1


def jinxes(source: CharacterId, names: str, words: str, **manner: bool) -> Any:
    """The same rule with each of several characters, whose name `words` takes as {}."""
    others = names.split(", ")
    return np.array([jinx(source, c.plain_id(n), words.format(n), **manner) for n in others])


def ruling(source: CharacterId, *words: str) -> None:
    """Record what we chose where the rules are silent, or where a Storyteller would improvise."""
    c.RULINGS.setdefault(source, []).extend(words)


def arrangement(source: CharacterId, rank: float) -> Callable[[F], F]:
    """Run the decorated rule, as `act(s)`, if the character is among those dealt and seated.

    It may rewrite `s.character` through `mechanics.casting`. Lower ranks go first.
    """

    def add(act: F) -> F:
        c.ARRANGEMENTS.append(c.Arrangement(rank, source, act))
        return rule(act)

    return add


def founder(source: CharacterId, can_seat: Callable[[int, list[int]], bool]) -> None:
    """Let a character's arrangement fill an empty table, for a script that is short of evil.

    `can_seat(players, counts)` is given how many characters of each type the script has.
    """
    c.FOUNDERS[source] = can_seat
