"""What each clue asserts, and what the town can hold against a report of it.

The rules only say which clues may be given, and a Recluse or a red herring bends those. A meaning
says which are plainly so. A topic whose parts are all picks is a note of a choice, and needs none.
"""

from collections.abc import Callable
from typing import NamedTuple

from jinx_envs.engine import has
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.labels.knowledge import Town, Truth


class Meaning(NamedTuple):
    true: Callable[..., bool | None] | None = None
    """From a `Truth` and the parts. Without it, a report is true if the speaker was so told."""
    fits: Callable[..., bool] | None = None
    """From a `Town` and the parts: whether even a drunk seat could have been told this."""
    reaches: Callable[[Town], bool] | None = None
    """Whether the speaker could be told it at all, where that is not by holding the ability."""
    once: bool = False
    """Whether it comes only with a new ability, although the ability goes on acting."""


def _is(truth: Truth, seat: int, character: int) -> bool:
    return truth.character(seat) == character


def _either_is(truth: Truth, a: int, b: int, character: int) -> bool:
    return _is(truth, a, character) or _is(truth, b, character)


def _in_play(truth: Truth, character: int) -> bool:
    return character in truth.grimoire.characters


def _of_type(kind: int) -> Callable[[Truth, int], bool]:
    return lambda truth, seat: truth.type(seat) == kind


def _none_of_type(kind: int) -> Callable[[Truth], bool]:
    return lambda truth: all(truth.type(seat) != kind for seat in truth.seats)


def _answers(question: Callable[..., bool]) -> Meaning:
    """A clue whose last part answers a question about the others."""
    return Meaning(lambda truth, *parts: question(truth, *parts[:-1]) == parts[-1])


def _same_team(truth: Truth, a: int, b: int) -> bool:
    return truth.evil(a) == truth.evil(b)


def _living_demon(truth: Truth, seat: int) -> bool:
    return truth.alive(seat) and truth.type(seat) == cast.DEMON


def _demon_in(truth: Truth, first: int, last: int) -> bool:
    seats = truth.clockwise(first)
    return any(_living_demon(truth, seat) for seat in seats[: seats.index(last) + 1])


def _evil_alive(least: int) -> Callable[[Truth], bool]:
    return lambda truth: len(truth.grimoire.evil & truth.grimoire.alive) >= least


def _another_seat(town: Town, seat: int, *_: int) -> bool:
    return seat != town.speaker


def _briefed(town: Town) -> bool:
    return town.date == 1


def _no_townsfolk_fits(town: Town) -> bool:
    """Only a sober seat hears it, so Outsiders must be able to fill every good seat."""
    good = town.setup.players - town.setup.evil_seats
    outsiders = [each for each in sorted(town.setup.script) if cast.TYPE_OF[each] == cast.OUTSIDER]
    return town.setup.free or (len(outsiders) >= good and town.setup.allows(*outsiders[:good]))


def _no_minions_fits(town: Town) -> bool:
    """Only a sober seat hears it, and a Minion stops being one only when a Demon dies."""
    return town.setup.free or len(town.public.alive_at_dawn[town.date]) < town.setup.players


def _chef(truth: Truth, pairs: int) -> bool:
    neighbours = zip(truth.seats, truth.clockwise(1), strict=True)
    return pairs == sum(truth.evil(a) and truth.evil(b) for a, b in neighbours)


def _chef_fits(town: Town, pairs: int) -> bool:
    """A drunk Chef may hear as many pairs as there are evil seats, and each Recluse adds a seat."""
    recluses = town.setup.allows(cast.RECLUSE) + (town.lot == cast.RECLUSE)
    return town.setup.free or pairs <= town.setup.evil_seats + max(recluses - 1, 0)


def _empath(truth: Truth, count: int) -> bool:
    living = [seat for seat in truth.clockwise(truth.speaker)[1:] if truth.alive(seat)]
    return count == truth.evil(living[0]) + truth.evil(living[-1])


def _finds_demon(truth: Truth, a: int, b: int) -> bool:
    return cast.DEMON in (truth.type(a), truth.type(b))


def _undertaker_fits(town: Town, seat: int, character: int) -> bool:
    public, day = town.public, town.date - 1
    died = public.alive_at_dawn[day] - public.alive_at_dusk[town.date]
    return public.executed.get(day) == seat and seat in died


def _ravenkeeper_reaches(town: Town) -> bool:
    return town.speaker in town.died_that_night and town.may_exist(cast.RAVENKEEPER)


def _spy(truth: Truth, seat: int, character: int, mark: int) -> bool:
    if not _is(truth, seat, character):
        return False
    if mark in (topics.IS_GOOD, topics.IS_EVIL_MARK):  # these need no replay
        return truth.evil(seat) == (mark == topics.IS_EVIL_MARK)
    return has(truth.replay.marks(truth.time, seat), mark)


def _spy_fits(town: Town, seat: int, character: int, mark: int) -> bool:
    if mark == topics.IS_DEAD:
        return seat not in town.alive
    return mark != topics.IS_HOLDER or town.lot != cast.NONE


def _hidden_token(truth: Truth, seat: int) -> bool:
    return _is(truth, seat, cast.MAGICIAN) or truth.type(seat) == cast.DEMON


def _balloonist(truth: Truth, seat: int) -> bool | None:
    """The last seat is the one really shown or, for a made-up clue, the one last reported."""
    history, me, night = truth.history, truth.speaker, truth.date - 1
    if truth.clue:
        own = history.clues[me][: history.clues[me].index(truth.clue)]
        since = max(change for change in history.changes[me] if change <= len(own))
        shown = [] if truth.clue.by_lot else [each for each in own[since:] if not each.by_lot]
        earlier = [
            each.parts for each in shown if (each.topic, each.date) == (cast.BALLOONIST, night)
        ]
    else:
        said = history.speeches[: history.speeches.index(truth.speech)]
        wanted = (me, cast.BALLOONIST, night)
        earlier = [each.parts for each in said if (each.speaker, each.topic, each.date) == wanted]
    if not earlier:
        return None
    last = history.grimoire_for(cast.BALLOONIST, night).characters[earlier[-1][0]]
    return truth.type(seat) != cast.CHARACTERS[last].type


def _chambermaid(truth: Truth, a: int, b: int, count: int) -> bool:
    return count == truth.replay.woke(truth.time, a) + truth.replay.woke(truth.time, b)


def _minion_nominated(truth: Truth) -> bool:
    nominations = truth.history.nominations[truth.date - 1]
    return any(cast.TYPE_OF[then.characters[seat]] == cast.MINION for seat, then in nominations)


def _fisherman(truth: Truth, seat: int, verb: int) -> bool:
    for_evil = truth.evil(truth.speaker)
    if verb in (topics.EXECUTE, topics.SPARE):
        harms_good = truth.evil(seat) or truth.replay.is_host(truth.time, seat)
        return truth.alive(seat) and (harms_good != for_evil) == (verb == topics.EXECUTE)
    ally = _same_team(truth, truth.speaker, seat)
    reliable = ally and (for_evil or not truth.replay.impaired(truth.time, seat))
    return reliable == (verb == topics.TRUST_THEM)


def _puzzlemaster(truth: Truth, guess: int, told: int) -> bool:
    by_lot = bool(truth.clue and truth.clue.by_lot)
    drunk = truth.replay.target(truth.time, truth.speaker, cast.PUZZLEMASTER, by_lot)
    return (guess == drunk) == _living_demon(truth, told)


def _juggler(truth: Truth, count: int) -> bool:
    guesses = truth.history.declarations[truth.speaker, truth.date - 1, topics.JUGGLER_GUESS]
    return count == sum(then.characters[seat] == named for (seat, named), then in guesses)


def _juggler_fits(town: Town, count: int) -> bool:
    """A drunk Juggler may hear any count up to five, but only after it has guessed."""
    return (
        count <= 5 and (town.speaker, town.date - 1, topics.JUGGLER_GUESS) in town.public.declared
    )


def _after_a_quiet_day(town: Town, seat: int) -> bool:
    return town.public.alive_at_dawn[town.date - 1] == town.public.alive_at_dusk[town.date]


def _barber_reaches(town: Town) -> bool:
    alive = town.speaker in town.public.alive_at_dusk[town.date]
    return alive and town.recent_death and town.may_exist(cast.BARBER)


MEANINGS: dict[str, Meaning] = {
    "demon": Meaning(_of_type(cast.DEMON), _another_seat, _briefed),
    "minion": Meaning(_of_type(cast.MINION), _another_seat, _briefed),
    "bluff": Meaning(lambda truth, character: not _in_play(truth, character), reaches=_briefed),
    **dict.fromkeys(("washerwoman", "librarian", "investigator"), Meaning(_either_is)),
    "washerwoman zero": Meaning(_none_of_type(cast.TOWNSFOLK), _no_townsfolk_fits),
    "librarian zero": Meaning(_none_of_type(cast.OUTSIDER)),
    "investigator zero": Meaning(_none_of_type(cast.MINION), _no_minions_fits),
    "chef": Meaning(_chef, _chef_fits),
    "empath": Meaning(_empath),
    "fortune teller": _answers(_finds_demon),
    "undertaker": Meaning(_is, _undertaker_fits),
    "ravenkeeper": Meaning(_is, reaches=_ravenkeeper_reaches),
    "spy": Meaning(_spy, _spy_fits),
    "spy hidden": Meaning(_hidden_token),
    "artist is character": _answers(_is),
    **{
        f"artist is {name.lower()}": _answers(_of_type(kind))
        for kind, name in enumerate(cast.TYPE_NAMES)
    },
    "artist is evil": _answers(Truth.evil),
    "artist same team": _answers(_same_team),
    "artist in play": _answers(_in_play),
    "artist demon in": _answers(_demon_in),
    **{f"artist evil alive {least}": _answers(_evil_alive(least)) for least in range(1, 5)},
    "dreamer": Meaning(lambda truth, seat, good, evil: truth.character(seat) in (good, evil)),
    "noble": Meaning(lambda truth, *seats: sum(map(truth.evil, seats)) == 1),
    "pixie": Meaning(_in_play),
    "high priestess": Meaning(lambda truth, seat: None, _another_seat),  # a hint asserts nothing
    "balloonist": Meaning(_balloonist),
    "chambermaid": Meaning(_chambermaid),
    "town crier": _answers(_minion_nominated),
    "seamstress": _answers(_same_team),
    "fisherman": Meaning(_fisherman, _another_seat),
    "juggler": Meaning(_juggler, _juggler_fits),
    "zombuul": Meaning(fits=_after_a_quiet_day),
    "barber": Meaning(reaches=_barber_reaches),
    "puzzlemaster": Meaning(_puzzlemaster),
    "harpy madness": Meaning(fits=_another_seat, reaches=lambda town: town.may_exist(cast.HARPY)),
    "lleech host": Meaning(once=True),
}
"""By the topic's name."""

GIFTS: dict[int, Callable[[Town, int], bool]] = {
    cast.SNAKE_CHARMER: lambda town, kind: True,
    cast.PIT_HAG: lambda town, kind: True,
    cast.PHILOSOPHER: lambda town, kind: kind <= cast.OUTSIDER,
    cast.BARBER: lambda town, kind: town.recent_death,
    cast.PIXIE: lambda town, kind: town.recent_death and kind == cast.TOWNSFOLK,
    cast.SCARLET_WOMAN: lambda town, kind: town.recent_death and kind == cast.DEMON,
}
"""Whether each of these could just have given a seat a new ability, of a type."""
