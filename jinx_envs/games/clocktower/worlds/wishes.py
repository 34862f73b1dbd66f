"""Hints at the hidden choices, from what a seat learnt and heard. Most go by a clue's form alone.

A wish only makes some answers likelier to be tried, and the weights undo that. So a wrong or a
missing one costs time, and never a world. That is why a few may name characters.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from jinx_envs.engine.worlds.trail import Reals
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import catalogue, meaning, parts, speech
from jinx_envs.games.clocktower.model.terms import DEMON, GOLD, MINION, NONE, Seat, set_of
from jinx_envs.games.clocktower.storyteller import kinds
from jinx_envs.games.clocktower.worlds import state as w
from jinx_envs.games.clocktower.worlds.reading import CHARACTER_PARTS, SEAT_PARTS, Clue, Reading
from jinx_envs.games.clocktower.worlds.reports import Report

SURE, LIKELY, MAYBE, PERHAPS = 0.97, 0.85, 0.5, 0.25
_NO, _YES, _PASS = 1, 2, 1 << w.NO_PICK
_TELLING = 2.0  # a difference between the logs of two likings
_KINDS = {name: kind for kind, name in enumerate(kinds.KINDS)}
_PLACED = {parts.PLACE: w.PLACED_SEAT, parts.NUMBER: w.PLACED_VALUE, parts.ANSWER: w.PLACED_VALUE}
_MARKED_BY = {
    parts.IS_POISONED: "poisoner pukka lleech widow",
    parts.IS_PROTECTED: "monk innkeeper devilsadvocate",
    parts.IS_CURSED: "witch",
    parts.IS_MASTER: "butler",
    parts.IS_DRUNK: "sailor sweetheart puzzlemaster",
}


class Wish(NamedTuple):
    moment: int  # 0 for the deal, 1 for night 1, 2 for day 1, and so on
    chooser: Seat
    ability: int
    choice: int
    favoured: int
    trust: float
    if_good: bool = False


def _night(number: int) -> int:
    return 2 * number - 1


def _abilities(ids: str) -> list[int]:
    return [cast.NUMBERS[each] for each in ids.split()]


@cache
def forms() -> list[int]:
    """The part of a clue that each kind of the Storyteller's choices would show in."""
    found = []
    for name, kind in kinds.KINDS.items():
        form = w.TOLD_NUMBER if name.endswith("_number") else w.TOLD_SEAT
        form = form if "number" in kind.forms else w.TOLD_NUMBER if kind.words else w.NO_FORM
        form = w.TOLD_CHARACTER if "character" in kind.forms else form
        found.append(w.TOLD_ANSWER if "answer" in kind.forms else form)
    return found


def _of_clue(r: Reading, clue: Clue, trust: float) -> Iterator[Wish]:
    """What the ability's owner picked, and what the Storyteller then chose."""
    form, picks, hearsay = clue.form, clue.form.picks, clue.seat != r.seat
    zero = 0 if form.parts else 1 << kinds.ZERO
    favoured = {
        w.PICKED_SEAT: set_of(*clue.of(SEAT_PARTS, stop=picks)),
        w.PICKED_CHARACTER: r.set_of(clue.of(CHARACTER_PARTS, stop=picks)),
        w.TOLD_SEAT: set_of(*clue.of(SEAT_PARTS, picks)) | zero,
        w.TOLD_CHARACTER: r.set_of(clue.of(CHARACTER_PARTS, picks)) | zero,
        w.TOLD_NUMBER: set_of(*clue.of((parts.NUMBER, parts.COUNT), picks)),
        w.TOLD_ANSWER: set_of(*clue.of((parts.ANSWER,), picks)),
    }
    moment, chooser = _night(clue.date) + form.by_day, clue.seat
    told = form.told and not picks  # one with picks is the seat's own answer to another's ability
    if told:  # its ability, or the Storyteller, chose the seat that was told
        chooser, hearsay = w.ANY, False
        learner = 0 if form.heralded else 1 << clue.seat
        favoured[w.PICKED_SEAT] = (0 if form.anytime else learner) | favoured[w.TOLD_SEAT]
        favoured[w.PICKED_CHARACTER] = favoured[w.TOLD_CHARACTER]
        if learner:
            favoured[w.TOLD_SEAT] = learner | (favoured[w.TOLD_SEAT] if form.anytime else 0)
    picked = form.parts if form.heralded else () if told else form.parts[:picks]
    for place, (part, value) in enumerate(zip(picked, clue.values, strict=False)):
        if part in _PLACED and value != NONE:
            choice = _PLACED[part] - place
            yield Wish(moment, chooser, form.source, choice, 1 << value, trust, hearsay)
    if clue.topic in r.setup.questions:
        question = 1 << r.setup.questions.index(clue.topic)
        yield Wish(moment, chooser, w.ANY, w.QUESTION_ASKED, question, LIKELY, hearsay)
    for choice, answers in favoured.items():
        yield Wish(moment, chooser, form.source, choice, answers, trust, hearsay)
    if clue.date == 1 and form.told:  # it may have been chosen as the ability arrived
        yield Wish(0, w.ANY, form.source, w.TOLD_CHARACTER, favoured[w.TOLD_CHARACTER], trust)
    if form.name == "mezepheles":
        password = _KINDS["mezepheles_password"]
        yield Wish(moment, chooser, form.source, password, favoured[w.TOLD_NUMBER], trust, hearsay)


def _of_waiting(clue: Clue) -> Iterator[Wish]:
    """An ability that is used once was not used before."""
    form = clue.form
    for moment in range(1 + form.by_day, _night(clue.date), 2):
        if form.by_day:
            yield Wish(moment, clue.seat, w.ANY, w.QUESTION_ASKED, _PASS, SURE, True)
        elif form.targets & parts.OPTIONAL:
            for choice in (w.PICKED_SEAT, w.PICKED_CHARACTER):
                yield Wish(moment, clue.seat, form.source, choice, _PASS, SURE, True)


def _of_briefing(r: Reading) -> Iterator[Wish]:
    """With what a false Demon is told, and what the real one is told of it."""

    def told(topic: int) -> list[int]:
        return [clue.values[0] for clue in r.clues if clue.topic == topic]

    for kind in ("bluffs", "lunatic_bluffs"):
        yield Wish(1, w.ANY, w.ANY, _KINDS[kind], r.set_of(told(speech.BLUFF)), 0.99)
    if r.tokens and catalogue.TYPE_OF[r.tokens[0][1]] == DEMON:
        minions = set_of(*told(speech.MY_MINION))
        yield Wish(1, w.ANY, w.ANY, _KINDS["lunatic_minions"], minions, LIKELY)
    lunatic, chosen = w.ANY, dict[int, int]()
    for clue in r.clues:
        lunatic = clue.values[0] if clue.form.name == "lunatic" else lunatic
        if clue.form.name == "lunatic choice":
            chosen[clue.date] = chosen.get(clue.date, 0) | 1 << clue.values[0]
    for night, seats in chosen.items():
        yield Wish(_night(night), lunatic, w.ANY, w.PICKED_SEAT, seats, SURE)


def _marked(r: Reading, night: int, mark: int) -> int:
    seen = r.grimoires.get(night, ())
    return set_of(*(event["about"] for event in seen if event["marks"] >> mark & 1))


def _of_grimoire(r: Reading, night: int) -> Iterator[Wish]:
    if night not in r.grimoires:
        return
    moment, herrings = _night(night), _marked(r, night, parts.IS_RED_HERRING)
    for mark, ids in _MARKED_BY.items():
        for ability in _abilities(ids):
            for choice in (w.PICKED_SEAT, w.TOLD_SEAT):
                yield Wish(moment, w.ANY, ability, choice, _marked(r, night, mark), LIKELY)
    for kind in (kinds.CLUE_SEAT, kinds.CLUE_DECOY, kinds.IMPAIRED_CLUE_SEAT):
        yield Wish(moment, w.ANY, w.ANY, kind, _marked(r, night, parts.IS_CLUE), SURE)
    yield Wish(moment - 1, w.ANY, w.ANY, _KINDS["red_herring"], herrings, SURE)


def _of_fates(r: Reading, night: int, wide: bool) -> Iterator[Wish]:
    moment, slain = _night(night), set_of(*r.slain.get(night, ()))
    pukka, po, witch, advocate, tinker = _abilities("pukka po witch devilsadvocate tinker")
    tomorrow, revived = set_of(*r.slain.get(night + 1, ())), set_of(*r.revived.get(night, ()))
    fallen, spared = set_of(*r.fallen.get(night, ())), set_of(*r.spared(night))
    returning = set_of(*r.revived.get(night + 1, ()))
    harmless = r.dead.get(night, 0) | _PASS if night in r.dawns else 0
    yield Wish(moment, w.ANY, pukka, w.PICKED_SEAT, tomorrow, LIKELY)
    yield Wish(moment, w.ANY, po, w.PICKED_SEAT, _PASS * (tomorrow.bit_count() > 1), MAYBE)
    yield Wish(moment, w.ANY, witch, w.PICKED_SEAT, fallen, LIKELY)
    yield Wish(moment, w.ANY, advocate, w.PICKED_SEAT, spared, LIKELY)
    for ability in r.setup.abilities:
        if ability in meaning.RAISES and catalogue.TYPE_OF[ability] != DEMON:
            yield Wish(moment, w.ANY, ability, w.PICKED_SEAT, revived, LIKELY)
        if ability in meaning.RAISES:
            yield Wish(moment, w.ANY, ability, w.TOLD_SEAT, revived or 1 << kinds.ZERO, LIKELY)
        if catalogue.TYPE_OF[ability] == DEMON and ability != pukka and night > 1:
            prey = slain | (returning if ability in meaning.RAISES else 0)
            yield Wish(moment, w.ANY, ability, w.PICKED_SEAT, prey, LIKELY)
            yield Wish(moment, w.ANY, ability, w.PICKED_SEAT, harmless, MAYBE)
        elif ability in meaning.KILLS_BY_NIGHT:
            trust = MAYBE if slain.bit_count() > 1 else PERHAPS
            yield Wish(moment, w.ANY, ability, w.TOLD_SEAT, slain, LIKELY)
            yield Wish(
                moment, w.ANY, ability, w.PICKED_SEAT, slain | harmless, LIKELY if wide else trust
            )
    victims = slain or (1 << kinds.ZERO) * (night in r.dawns)
    yield Wish(moment, w.ANY, w.ANY, kinds.NIGHT_VICTIM, victims, LIKELY)
    for seat in r.slain.get(night, ()):
        yield Wish(moment, seat, tinker, w.TOLD_ANSWER, _YES, MAYBE)
    yield Wish(moment, w.ANY, tinker, w.TOLD_ANSWER, _NO * (night in r.dawns), MAYBE)
    if wide:  # whatever the ability, it may be what marked out these seats
        yield Wish(moment, w.ANY, w.ANY, w.PICKED_SEAT, slain | revived | fallen | spared, PERHAPS)


def _of_summonses(r: Reading) -> Iterator[Wish]:
    """Each seat that an Al-Hadikhia calls on mostly gets the fate that it chose."""
    for clue in r.clues:
        night, seats = clue.date, clue.values
        if clue.form.name != "al-hadikhia summons" or night not in r.dawns:
            continue
        slain, gone = set_of(*r.slain.get(night, ())), r.dead[night]
        gone &= ~set_of(*r.revived.get(night, ()))
        for seat in seats if set_of(*seats) & ~slain else ():
            answer = _NO if (slain | gone) >> seat & 1 else _YES
            yield Wish(_night(night), seat, clue.form.source, w.PLACED_VALUE, answer, LIKELY)


def _of_phrases(r: Reading) -> Iterator[Wish]:
    """A Yaggababble's phrase is drawn long before the deaths show what it was."""
    (demon,), verb, about = _abilities("yaggababble"), "yaggababble_verb", "yaggababble_seat"
    for seat, (_, topic, target) in r.catchphrases().items() if demon in r.setup.script else ():
        yield Wish(1, seat, demon, _KINDS[verb], 1 << topic - speech.SUSPECT, LIKELY)
        yield Wish(1, seat, demon, _KINDS[about], 1 << target, LIKELY)


def _of_secret_votes(r: Reading, day: int) -> Iterator[Wish]:
    """A wish for a secret vote has the nominee in place of a chooser."""
    (grinder,), nominees = _abilities("organgrinder"), r.hushed.get(day, ())
    drinks = _NO if nominees else _YES * (day in r.tallied)
    yield Wish(_night(day), w.ANY, grinder, w.PLACED_VALUE, drinks, LIKELY)
    for nominee in nominees if day in r.executed or day + 1 in r.dusks else ():
        votes = _YES if r.executed.get(day) == nominee else _NO
        yield Wish(2 * day, nominee, w.ANY, w.SECRET_VOTE, votes, MAYBE)


def _of_changes(r: Reading) -> Iterator[Wish]:
    me = 1 << r.seat
    for night, character in r.tokens[1:]:
        moment, new = _night(night), r.set_of([character])
        for ability in meaning.RENEWS:
            yield Wish(moment, w.ANY, ability, w.PICKED_SEAT, me, MAYBE)
            yield Wish(moment, w.ANY, ability, w.PICKED_CHARACTER, new, LIKELY)
        yield Wish(moment, w.ANY, w.ANY, kinds.CHANGED_SEAT, me, LIKELY)
        yield Wish(moment, w.ANY, w.ANY, kinds.NEW_CHARACTER, new, LIKELY)
    for night in r.turned:
        yield Wish(max(_night(night), 0), w.ANY, w.ANY, _KINDS["evil_townsfolk"], me, SURE)


def _of_recruits(r: Reading, liked: Reals) -> Iterator[Wish]:
    """A Kazali's Minions are not dealt, so it must pick the seats that seem to be Minions."""
    (kazali,), script = _abilities("kazali"), np.array(r.setup.script)
    minions, good = catalogue.TYPE_OF[script] == MINION, catalogue.TYPE_OF[script] < MINION
    if kazali not in script or not minions.any():
        return
    best = liked[:, minions].max(1)
    seats = np.flatnonzero(best > liked[:, good].max(1) + _TELLING).tolist()
    characters = [
        script[minions][liked[seat, minions].argmax()]
        for seat in seats
        if best[seat] > liked[seat, minions].min() + _TELLING
    ]
    if own := [character for night, character in r.tokens[1:] if night == 1]:
        seats += [r.seat, *(clue.values[0] for clue in r.clues if clue.topic == speech.MY_MINION)]
        characters += own + [event["character"] for event in r.grimoires.get(1, ())]
    yield Wish(1, w.ANY, kazali, w.PICKED_SEAT, set_of(*seats), LIKELY)
    yield Wish(1, w.ANY, kazali, w.PICKED_CHARACTER, r.set_of(characters), LIKELY)


def _of_new_claims(r: Reading) -> Iterator[Wish]:
    """A seat that changes its claim may have been changed, or told to say so."""
    told = (topic for topic in catalogue.TOPICS.values() if topic.told and topic.parts)
    pressing = {topic.source for topic in told if topic.parts[0] in CHARACTER_PARTS}
    abilities, standing = (pressing | set(meaning.RENEWS)) & r.setup.abilities, dict[int, int]()
    for at, seat, character in r.claims:
        moment = _night(r.day_of(at))
        for ability in sorted(abilities) if standing.get(seat, character) != character else ():
            yield Wish(moment, w.ANY, ability, w.PICKED_SEAT, 1 << seat, MAYBE)
            yield Wish(moment, w.ANY, ability, w.PICKED_CHARACTER, r.set_of([character]), MAYBE)
        standing[seat] = character


def _amounts(least: int, most: int) -> int:
    return set_of(*range(least, most + 1))


def _of_sale(r: Reading, day: int, reports: Iterable[Report], wide: bool) -> Iterator[Wish]:
    moment, bid, lot = 2 * day, r.sales[day]["bid"], r.lots.get(day, NONE)
    if r.sales[day]["won"]:
        # Only gently at first, since higher bids that match each other are as common a reason.
        trust = 1 - 0.7 / r.setup.players if wide else 0.3
        yield Wish(moment, w.ANY, w.ANY, w.BID_MADE, _amounts(0, bid - 1), trust)
        return
    claimants = {seat for _, seat, character in r.claims if character == lot}
    buyers = {each.clue.seat for each in reports if each.lot_day == day} - claimants
    holder = _marked(r, day + 1, parts.IS_HOLDER)
    for seat in [holder.bit_length() - 1] if holder else sorted(buyers):
        yield Wish(moment, seat, w.ANY, w.BID_MADE, _amounts(bid + 1, GOLD), LIKELY)
        yield Wish(moment, seat, w.ANY, w.BID_MADE, _amounts(1, GOLD) & ~(1 << bid), SURE)
    if day in r.refunded and not (holder or buyers):
        yield Wish(moment, w.ANY, w.ANY, w.BID_MADE, 1 << bid, 1 / r.setup.players)
    elif holder:
        yield Wish(moment, w.ANY, w.ANY, w.BID_MADE, 1 | 1 << bid, 0.3)


def wishes(
    r: Reading, reports: list[Report], liked: Reals, listening: bool, wide: bool
) -> list[Wish]:
    """In order of time. The first that matches a choice, and favours a legal answer, counts.

    `liked` has the logs of the likings for each seat's characters.
    """
    found = [*_of_briefing(r), *_of_changes(r), *_of_summonses(r), *_of_recruits(r, liked)]
    for clue in r.clues:
        found += _of_clue(r, clue, SURE) if clue.form.source != NONE else ()
    for report in reports[::-1]:
        found += _of_clue(r, report.clue, LIKELY if wide else 0.95)
    for report in reports:
        found += () if report.lot_day else _of_waiting(report.clue)
    found += _of_new_claims(r) if listening else ()
    found += _of_phrases(r)
    for night in range(1, r.day + 1):
        found += [*_of_grimoire(r, night), *_of_fates(r, night, wide), *_of_secret_votes(r, night)]
    for day in r.sales:
        found += _of_sale(r, day, reports, wide)
    usable = {w.ANY, *r.setup.abilities}
    kept = [each for each in dict.fromkeys(found) if each.favoured and each.ability in usable]
    return sorted(kept[: w.MAX_WISHES], key=lambda wish: wish.moment)


def wish_notes(found: list[Wish]) -> dict[str, Any]:
    """The fields of `Notes` that hold them."""
    rows = [(*each[1:5], round(each.trust * w.PER_MILLE), each.if_good) for each in found]
    starts = np.searchsorted([each.moment for each in found], np.arange(2 * w.DAYS + 1))
    return {"wishes": np.array(rows, np.int64).reshape(-1, 6), "first_wish": starts}


def marks(r: Reading, found: list[Wish], of_deal: Hashable) -> list[Hashable]:
    """For each whole segment: where it ends, and the wishes that start to count in it."""
    held: list[list[Hashable]] = [[cut] for cut in r.cuts]
    held[0].append(of_deal)
    for wish in found:
        day = (wish.moment + 1) // 2
        start = r.dusks.get(day, 0) if wish.moment % 2 else r.dawns.get(day, -1) + 1
        held[r.segment_of(r.sold[day] if wish.choice == w.BID_MADE else start)].append(wish)
    return [tuple(each) for each in held[:-1]]


def tokens(r: Reading, listening: bool) -> list[int]:
    """What each seat would have been shown, if that was not its character."""
    shown = [0] * r.setup.players
    for _, seat, character in r.claims if listening else ():
        shown[seat] = r.set_of([character])
    for event in r.grimoires.get(1, ()):
        shown[event["about"]] = r.set_of([event["shown"]])
    shown[r.seat] = r.set_of(character for _, character in r.tokens[:1])
    return shown
