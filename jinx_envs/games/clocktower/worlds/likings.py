"""Rough guesses at what a whole history will favour, for use halfway. The weights undo them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from jinx_envs.engine.worlds.trail import Reals
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import meaning, on, speech
from jinx_envs.games.clocktower.model.catalogue import (
    BELIEVES,
    GRANTS,
    INHERITS,
    PASSES_FOR,
    SEATLESS,
    TOKENS,
    TOPICS,
    TYPE_BIT,
    TYPE_OF,
)
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_GOOD,
    ANY_TOWNSFOLK,
    DEMON,
    MINION,
    NONE,
    OUTSIDER,
    USUAL_MINIONS,
    Seat,
    members_of,
)
from jinx_envs.games.clocktower.worlds import state as w
from jinx_envs.games.clocktower.worlds.deals import sides_of
from jinx_envs.games.clocktower.worlds.habits import Habits
from jinx_envs.games.clocktower.worlds.reading import CHARACTER_PARTS, SEAT_PARTS, Reading
from jinx_envs.games.clocktower.worlds.reports import Report

_NEVER, _HARDLY = 1e-9, 1e-4
# The topics that name their ability's owner.
_UNMASKING = (
    *("lunatic", "exorcist warning", "evil twin sibling", "marionette", "king throne", "banshee"),
    *("nightwatchman lantern", "wraith caught", "vizier office", "legion"),
)
_OMENS = {"hushed": "organgrinder", "feared": "fearmonger"}
_TURNING = ("kazali", "bountyhunter", "mezepheles")  # they make liars of seats that were dealt good
_IN_PLAY = 50.0  # for a character whose ability has shown itself
_LIVE_SIGNS = {cast.NUMBERS[each] for each in (*_OMENS.values(), "witch")}
_UNDEAD = 0.005  # for a seat that was dead by the time of such a sign
SECRETIVE = ("mutant",)
"""The good characters that are punished for saying what they are."""
# Those that may outlive an execution, that a game seldom outlives, and that die of themselves.
_HARDY, _MARTYRS = ("fool", "sailor", "zombuul", "lleech"), ("saint",)
_FRAIL = ("tinker", "gambler", "grandmother")
_GREEDY = ("shabaloth", "po", "alhadikhia", "yaggababble")
_SPARE_TOKENS = 8  # roughly how many a Drunk might be shown
_LAST_WORDS = 4  # events, at the most, between a fatal death and the end
_CHANGED = 0.02  # the chance that an ability has changed a seat into what it now claims
_FALLIBLE = 0.001  # the least liking for anything, once the seat's own knowledge has found no world
_SOMEWHAT = 0.8  # how well a real clue fits a report, beside a made-up one
Factor = tuple[int, Any, Any]  # from which event on, for which seats, and for each character


def _among(script: Any, ids: Iterable[str]) -> Any:
    return np.array([each in map(cast.NUMBERS.get, ids) for each in script.tolist()])


def _believes(script: Any) -> Any:
    """The types of token that each character of the script may be shown in place of its own."""
    inherited = np.bitwise_or.reduce(BELIEVES[script][TYPE_OF[script] == OUTSIDER])
    return np.where(INHERITS[script], inherited, BELIEVES[script])


def _believers(script: Any, token: int) -> Any:
    """How readily each character of the script is shown this token."""
    return (script == token) + (_believes(script) & TYPE_BIT[token] != 0) / _SPARE_TOKENS


def _of_own_knowledge(r: Reading, script: Any, repeats: bool) -> Iterator[Factor]:
    types, token = TYPE_OF[script], r.tokens[0][1]
    others = [seat for seat in range(r.setup.players) if seat != r.seat]
    deluded = _believes(script) & TYPE_BIT[token] & ANY_DEMON != 0
    # A seat that may only think it is the Demon cannot go far by its briefing.
    doubt = 0.2 if deluded.any() and all(c.form.name != "lunatic" for c in r.clues) else _NEVER
    own = np.where(deluded, doubt ** USUAL_MINIONS[r.setup.players], _believers(script, token))
    yield 0, r.seat, np.maximum(own, _NEVER)
    shared = repeats or deluded.any() or TOKENS[token] > 1
    yield 0, others, np.where(script == token, 1.0 if shared else _NEVER, 1.0)
    intruder = script == cast.NUMBERS["magician"]
    # Then the Minions were not dealt as such.
    recruited = token == cast.NUMBERS["kazali"] or any(night == 1 for night, _ in r.tokens[1:])
    for clue in r.clues:
        seats, named = clue.of(SEAT_PARTS), np.isin(script, clue.of(CHARACTER_PARTS))
        shows_a_character = clue.of(CHARACTER_PARTS, clue.form.picks)
        if clue.topic in (speech.MY_DEMON, speech.MY_MINION):
            kind = DEMON if clue.topic == speech.MY_DEMON else MINION
            other = 1.0 if recruited and kind == MINION else doubt if clue.date == 1 else 0.2
            yield clue.at, seats, np.where((types == kind) | intruder, 1.0, other)
        elif clue.topic == speech.BLUFF and clue.date == 1:
            yield clue.at, others, np.where(named, 0.2 if recruited else doubt, 1.0)
        elif clue.topic != speech.BLUFF and not clue.form.told and shows_a_character:
            yield clue.at, seats or others, np.where(named, 20.0 / (len(seats) or 6), 1.0)
    for night in sorted(r.grimoires)[:1]:
        for event in r.grimoires[night]:
            character, changed = event["character"], _HARDLY if night == 1 else 0.01
            if character != NONE and not (recruited and TYPE_OF[character] == MINION):
                yield 0, event["about"], np.where(script == character, 1.0, changed)


def _is_bought(r: Reading, at: int, ability: int) -> bool:
    day = r.day_of(at)
    return ability in (r.lots.get(day - 1), r.lots.get(day))


def _signs(r: Reading) -> Iterator[tuple[int, int, Seat]]:
    """Each time that an ability showed itself: when, which, and in what seat if that is known."""
    riots = {clue.date for clue in r.clues if clue.form.name == "riot uproar"}
    for clue in r.clues:
        if clue.form.told:
            made_up = clue.form.name == "marionette" and cast.NUMBERS["lunatic"] in r.setup.script
            seat = clue.values[0] if clue.form.name in _UNMASKING and not made_up else NONE
            yield clue.at, clue.form.source, seat
    for at, kind in r.omens:
        yield at, cast.NUMBERS[_OMENS[kind]], NONE
    if 0 in r.turned:
        yield 0, cast.NUMBERS["bountyhunter"], NONE
    for at, victim, deed in r.felled:
        if deed.kind == "declared":
            if victim == deed["a"] and not TOPICS[deed["topic"]].called:
                yield at, TOPICS[deed["topic"]].source, deed["seat"]
        elif r.day_of(at) not in riots:
            cursed = victim == deed["seat"]
            yield at, cast.NUMBERS["witch" if cursed else "golem"], NONE if cursed else deed["seat"]


def _of_signs(r: Reading, script: Any) -> Iterator[Factor]:
    """Unless a lot explains a sign, its character was probably dealt, and to a seat still alive."""
    seen, gone = set[tuple[int, Seat]](), defaultdict[int, int](int)
    for at, ability, seat in _signs(r):
        if _is_bought(r, at, ability):
            continue
        if seat == NONE and ability in _LIVE_SIGNS:
            dead = r.dead.get(r.day_of(at), 0) & ~gone[ability]
            gone[ability] |= dead
            yield at, members_of(dead), np.where(script == ability, _UNDEAD, 1.0)
        if (ability, seat) in seen:
            continue
        seen.add((ability, seat))
        if SEATLESS[ability]:
            yield at, slice(None), np.where(TYPE_OF[script] == DEMON, 1 / _IN_PLAY, 1.0)
        elif seat == NONE:
            yield at, slice(None), np.where(script == ability, _IN_PLAY, 1.0)
        else:
            yield at, seat, np.where(script == ability, 1.0, 0.003)


def _of_fates(r: Reading, script: Any) -> Iterator[Factor]:
    """A game seldom outlives its Demon, and few abilities kill on the spot."""
    demons = (TYPE_OF[script] == DEMON) & (TOKENS[script] == 1)
    ended = r.length if r.over else np.inf
    for at, seat, at_night in r.deaths:
        if at < ended - _LAST_WORDS:
            yield at, seat, np.where(demons, 0.4 if at_night else 0.15, 1.0)
    for day, seat in r.executed.items():
        ids, factor = (_HARDY, 4.0) if r.spared(day) else (_MARTYRS, 0.1)
        if day + 1 in r.dusks:
            yield r.dusks[day + 1], seat, np.where(_among(script, ids), factor, 1.0)
    for night, seats in r.slain.items():
        if len(seats) > 1 and night in r.dawns:
            yield r.dawns[night], seats, np.where(_among(script, _FRAIL), 3.0, 1.0)
    for count, night in enumerate(r.revived):  # only a Demon raises the dead again and again
        usual = 0.3 if count == 0 or r.lots.get(night - 1) in meaning.RAISES else 0.02
        raising = np.isin(script, list(meaning.RAISES))
        if (demons & raising).any():
            yield r.dawns.get(night, 0), slice(None), np.where(demons & ~raising, usual, 1.0)
    for at, event in r.struck:
        seat, target = event.values.values()
        shot, day = event.kind == "shot", r.day_of(at)
        hooks = list((on.shot if shot else on.nomination).hooks)
        if r.lots.get(day) not in hooks:
            yield at, seat if shot else target, np.where(np.isin(script, hooks), 1.0, 0.01)
        fitting = ANY_DEMON if shot else ANY_TOWNSFOLK
        seems = (TYPE_BIT[script] | PASSES_FOR[script]) & fitting != 0
        yield at, target if shot else seat, np.where(seems, 1.0, 0.03)


def _of_phrases(r: Reading, script: Any) -> Iterator[Factor]:
    """A Yaggababble has said one thing before each of its kills."""
    babbler = script == cast.NUMBERS["yaggababble"]
    nights = [night for night, seats in r.slain.items() if seats and night in r.dawns]
    heralded = r.catchphrases() if babbler.any() and nights else {}
    most = max((count for count, _, _ in heralded.values()), default=0)
    for seat in range(r.setup.players if most else 0):
        missed = most - heralded.get(seat, (0,))[0]
        yield r.dawns[max(nights)], seat, np.where(babbler, 0.2 ** min(missed, 3), 1.0)


def _of_massacres(r: Reading, script: Any) -> Iterator[Factor]:
    """For when no world is found: several deaths in a night may have needed the right Demon."""
    for night, seats in r.slain.items():
        if len(seats) > 1 and night in r.dawns:
            yield r.dawns[night], slice(None), np.where(_among(script, _GREEDY), 8.0, 1.0)


def _voices(script: Any) -> Any:
    """A seat speaks for the side that it thinks it is on."""
    believes, voices = _believes(script), sides_of(script)
    voices = np.where(believes & ANY_GOOD, w.GOOD_SIDE, np.where(believes, w.DEMON_SIDE, voices))
    return np.where(_among(script, SECRETIVE), w.PRESSED, voices)


def _shown(r: Reading, script: Any) -> Any:
    """The token that each seat would have with each character. A Drunk's is its last claim."""
    shown, believes = np.tile(script, (r.setup.players, 1)), _believes(script) & ANY_GOOD
    for _, seat, character in r.claims:
        shown[seat] = np.where(believes & TYPE_BIT[character], character, script)
    return shown


def _of_talk(r: Reading, script: Any, habits: Habits, reports: list[Report]) -> Iterator[Factor]:
    """As `evidence` weighs claims, and the reports that only a seat's own character explains."""
    voices, shown = _voices(script), _shown(r, script)
    good, players = TYPE_OF[script] < MINION, r.setup.players
    absent = max(good.sum() - players + USUAL_MINIONS[players] + 1, 1)
    # A seat may since have become another character, or be made to say that it has.
    changing = _among(script, _TURNING).any() or any(
        each in meaning.RENEWS and not meaning.RENEWS[each].needs_death for each in script
    )
    floor = 0.01 / absent if changing else _NEVER
    yield 0, slice(None), np.where(shown == script, 1.0, 1 / _SPARE_TOKENS)
    rows, kept = np.tile(w.CLAIMS + 3 * voices, (players, 1)), np.ones(shown.shape)
    claims, standing, named = r.claims[::-1], dict[int, int](), set()
    for end in [*r.rounds, r.length]:
        claiming = []
        while claims and claims[-1][0] < end:
            at, seat, character = claims.pop()
            if standing.get(seat) == character:
                continue
            rates, own = habits.rates[rows[seat]], shown[seat] == character
            lie = rates[:, w.ABSENT if TYPE_OF[character] < MINION else w.WICKED]
            lie = lie if (seat, character) in named else lie / absent
            if seat in standing or (seat, character) not in named:
                excuse = _CHANGED if changing and seat in standing else floor
                yield at, seat, np.where(own, rates[:, w.OWN], lie) + excuse
            named.add((seat, character))
            claiming.append(seat)
            if r.aloud(at):
                standing[seat], rows[seat] = character, w.CLAIMS + 3 * voices + 2 - own
                kept[seat] = habits.rates[rows[seat], w.KEPT]
        if end < r.length:
            factor = kept.copy()
            factor[claiming] = 1
            yield end, slice(None), factor
    for report in reports:
        if not report.lot_day and not report.clue.form.told:
            logs, own = report.if_heard, shown[report.clue.seat] == report.clue.form.source
            own = own | (GRANTS[script] != 0)
            if changing and (report.clue.seat, report.clue.form.source) in named:
                own |= np.isin(script, [each for seat, each in named if seat == report.clue.seat])
            factor = np.where(own, _SOMEWHAT, np.exp(logs[voices, w.BASELESS]) + floor)
            yield report.due_at, report.clue.seat, factor


def likings(r: Reading, habits: Habits, reports: list[Report], wide: bool) -> Reals:
    """Their logs, by the segment that tells of them, the seat and the place on the script."""
    script = np.array(r.setup.script)
    known = _of_own_knowledge(r, script, habits.repeats) if r.tokens else ()
    factors = [(at, seats, np.maximum(factor, _FALLIBLE * wide)) for at, seats, factor in known]
    factors += [*_of_fates(r, script), *_of_signs(r, script), *_of_phrases(r, script)]
    factors += _of_massacres(r, script) if wide else ()
    factors += _of_talk(r, script, habits, reports) if habits.listening else ()
    logs = np.zeros((len(r.cuts), r.setup.players, len(script)))
    for at, seats, factor in factors:
        logs[r.segment_of(at), seats] += np.log(factor)
    return logs


def hunches(r: Reading) -> Reals:
    """For when talk is no evidence and worlds are scarce: most claims are true all the same."""
    script = np.array(r.setup.script)
    logs, claims = np.zeros((r.setup.players, len(script))), {s: c for _, s, c in r.claims}
    for seat, character in claims.items():
        logs[seat] = np.log(np.where(TYPE_OF[script] < MINION, 0.03, 0.15) + (script == character))
    return logs


def pair_likings(r: Reading, habits: Habits) -> Reals:
    """The same for stances and votes: by segment, seat, target, and the sides of those two."""
    players, sides = r.setup.players, np.array(w.SIDES)
    logs = np.zeros((len(r.cuts), players, players, len(sides), len(sides)))
    for opinions in (r.stances, r.votes) if habits.opinionated else ():
        table = np.array([each for each in opinions if each.seat != each.target], np.int64)
        at, seat, target, deed, living = table.reshape(-1, 5).T[..., None, None]
        if opinions is r.votes:
            added = habits.logs[w.VOTES + 4 * sides[:, None] + sides, deed]
        else:
            rows, minions = w.STANCES + 4 * sides[:, None] + deed, USUAL_MINIONS[players]
            good = living - 1 - minions - (sides[:, None] == w.GOOD_SIDE)
            ways = np.where(
                sides == w.GOOD_SIDE, good, np.where(sides == w.MINION_SIDE, minions, 1)
            )
            added = habits.logs[rows, sides] - habits.power[rows] * np.log(np.maximum(ways, 1))
        segments = np.searchsorted(r.cuts, at.ravel(), "right")
        np.add.at(logs, (segments, seat.ravel(), target.ravel()), added)
    return logs
