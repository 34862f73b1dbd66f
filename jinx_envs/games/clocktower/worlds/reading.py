"""One seat's history, sorted into what the guide's hints are made from."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jinx_envs.engine import Event
from jinx_envs.engine.worlds.trail import MAX_SEGMENTS
from jinx_envs.games.clocktower.model import catalogue, events, parts, speech
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import NONE, CharacterId, Parts, Seat, TopicId, set_of
from jinx_envs.games.clocktower.storyteller.presets import numbered
from jinx_envs.games.clocktower.worlds import state as w


class Clue(NamedTuple):
    at: int  # its place in the history
    seat: Seat  # who learnt it, or says so
    topic: TopicId
    date: int
    values: Parts

    @property
    def form(self) -> catalogue.Topic:
        return catalogue.TOPICS[self.topic]

    def of(self, kinds: Iterable[int], first: int = 0, stop: int | None = None) -> list[int]:
        """The values of its parts of these kinds, among those from `first` to `stop`."""
        both = list(zip(self.form.parts, self.values, strict=False))[first:stop]
        return [value for part, value in both if part in kinds and value != NONE]


class Opinion(NamedTuple):
    """A stance or a vote, on a living seat."""

    at: int
    seat: Seat
    target: Seat
    deed: int  # a kind of stance; or for a vote, 1 if it was yes
    living: int


_AT_DAWN = ("died", "revived", "feared", "announced")
SEAT_PARTS = (parts.SEAT, parts.PLACE)
CHARACTER_PARTS = range(parts.FIRST_CHARACTER_PART, len(parts.PART_NAMES))


class Reading:
    def __init__(self, setup: Setup, seat: Seat, history: Sequence[Event]) -> None:
        self.setup, self.seat, self.day = setup, seat, 0
        self._numbers = {each: number for number, each in enumerate(numbered(setup.script))}
        self.length, self.cuts = len(history), list[int]()
        """Around each night and each auction, where the luck lies, so that a try is short."""
        self.clues: list[Clue] = []
        self.reports: list[Clue] = []
        self.claims: list[tuple[int, Seat, CharacterId]] = []
        self.tokens: list[tuple[int, CharacterId]] = []  # with the night or day
        self.deaths: list[tuple[int, Seat, bool]] = []  # and whether by night
        self.rounds: list[int] = []  # where each round of talk ended
        self.stances: list[Opinion] = []  # only the first of each
        self.phrases: dict[tuple[Seat, int, Seat], list[int]] = defaultdict(list)
        """By speaker, topic and target: the day of each time that a stance was taken aloud."""
        self.votes: list[Opinion] = []
        self.struck: list[tuple[int, Event]] = []  # each shot or nomination that was fatal at once
        self.felled: list[tuple[int, Seat, Event]] = []  # who died straight after another deed
        self.omens: list[tuple[int, str]] = []  # the kinds of event that one ability alone causes
        self.turned: list[int] = []  # each night or day on which it changed team and nothing else
        # By night or by day.
        self.dusks: dict[int, int] = {}  # where each night began
        self.dawns: dict[int, int] = {}
        self.sold: dict[int, int] = {}
        self.dead: dict[int, int] = {}  # as each night began, as a set
        self.executed: dict[int, Seat] = {}
        self.slain: dict[int, list[Seat]] = defaultdict(list)
        self.fallen: dict[int, list[Seat]] = defaultdict(list)  # by day, and not executed
        self.revived: dict[int, list[Seat]] = defaultdict(list)
        self.hushed: dict[int, list[Seat]] = defaultdict(list)  # the nominees of secret votes
        self.tallied: set[int] = set()
        self.grimoires: dict[int, list[Event]] = defaultdict(list)
        self.lots: dict[int, CharacterId] = {}
        self.sales: dict[int, Event] = {}
        self.refunded: set[int] = set()
        self._gold, self._dead, self._talking, self._pause = NONE, 0, False, 0
        self._evil = NONE
        self._taken: set[tuple[Seat, Seat, int]] = set()
        self._history, self.over = history, any(each.kind == "ended" for each in history[-4:])
        for at, event in enumerate(history):
            if hear := _HEARERS.get(event.kind):
                hear(self, at, event)
        cuts = sorted({cut for cut in self.cuts if 0 < cut < len(history)})
        self.cuts = [*cuts[:: len(cuts) // MAX_SEGMENTS + 1][: MAX_SEGMENTS - 1], len(history)]

    def set_of(self, characters: Iterable[CharacterId]) -> int:
        """Characters as the Storyteller's choices number them."""
        return set_of(*(self._numbers[each] for each in characters if each in self._numbers))

    def segment_of(self, at: int) -> int:
        return min(bisect_right(self.cuts, at), len(self.cuts) - 1)

    def day_of(self, at: int) -> int:
        return bisect_right(list(self.dusks.values()), at)

    def aloud(self, at: int) -> bool:
        return self._history[at].kind == "said"

    def spared(self, day: int) -> list[Seat]:
        """The seat that lived through that day's execution, if any did."""
        seat = self.executed.get(day, NONE)
        lived = seat != NONE and not self.dead.get(day + 1, self._dead) >> seat & 1
        return [seat] if lived else []

    def catchphrases(self) -> dict[Seat, tuple[int, int, Seat]]:
        """What each seat said before most of the nights' deaths: how many, its topic and target."""
        found: dict[Seat, tuple[int, int, Seat]] = {}
        for (seat, topic, target), days in self.phrases.items():
            heralded = sum(min(days.count(n - 1), len(slain)) for n, slain in self.slain.items())
            if heralded > found.get(seat, (0,))[0]:
                found[seat] = heralded, topic, target
        return found

    def _opinion(self, at: int, seat: Seat, target: Seat, deed: int) -> list[Opinion]:
        living = self.setup.players - self._dead.bit_count()
        counts = seat != self.seat and not self._dead >> target & 1
        return [Opinion(at, seat, target, deed, living)] if counts else []

    def _stance(self, at: int, seat: Seat, target: Seat, deed: int) -> None:
        if (seat, target, deed) not in self._taken:
            self._taken.add((seat, target, deed))
            self.stances += self._opinion(at, seat, target, deed)

    def _night_event(self, at: int, event: Event) -> None:
        self.day = event["night"]
        self.dusks[self.day], self.dead[self.day] = at, self._dead
        # The step that ends a day also starts the night, so the cut comes before it.
        self.cuts.append(self._pause)

    def _dawn_event(self, at: int, event: Event) -> None:
        self.dawns[self.day] = at
        # After all that dawn announces, or a world with too few deaths would fail only later.
        while at + 1 < self.length and self._history[at + 1].kind in _AT_DAWN:
            at += 1
        self.cuts.append(at + 1)

    def _phase_event(self, at: int, event: Event) -> None:
        self.rounds += [at] * self._talking
        self._talking, self._pause = event["phase"] == events.TALKING, at + 1
        if event["phase"] == (events.BIDDING if self.setup.lots else events.NOMINATING):
            self.cuts.append(at + 1)

    def _chose_event(self, at: int, event: Event) -> None:
        self._pause = at + 1 if self.day in self.dawns else self._pause

    _sealed_event = _chose_event

    def _tallied_event(self, at: int, event: Event) -> None:
        self.tallied.add(self.day)
        self._chose_event(at, event)

    def _hushed_event(self, at: int, event: Event) -> None:
        self.hushed[self.day].append(event["nominee"])
        self._feared_event(at, event)

    def _feared_event(self, at: int, event: Event) -> None:
        self.omens.append((at, event.kind))

    def _announced_event(self, at: int, event: Event) -> None:
        topic, date, a, b, c = event.values.values()
        self.clues.append(Clue(at, self.seat, topic, date, (a, b, c)))

    def _nominated_event(self, at: int, event: Event) -> None:
        self._stance(at, event["seat"], event["nominee"], w.NOMINATES)

    def _shot_event(self, at: int, event: Event) -> None:
        self._stance(at, event["seat"], event["target"], w.SHOOTS)

    def _voted_event(self, at: int, event: Event) -> None:
        seat, nominee, yes = event.values.values()
        if not self._dead >> seat & 1:
            self.votes += self._opinion(at, seat, nominee, yes)

    def _token_event(self, at: int, event: Event) -> None:
        self._gold = event["gold"]
        if not self.tokens or self.tokens[-1][1] != event["character"]:
            self.tokens.append((self.day, event["character"]))
        elif event["evil"] != self._evil:
            self.turned.append(self.day)
        self._evil = event["evil"]

    def _learnt_event(self, at: int, event: Event) -> None:
        seat, topic, date, a, b, c = event.values.values()
        self.clues.append(Clue(at, seat, topic, date, (a, b, c)))

    def _said_event(self, at: int, event: Event) -> None:
        seat, topic, date, a, b, c = event.values.values()
        if seat != self.seat and topic == speech.CLAIM:
            self.claims.append((at, seat, a))
        elif topic in (speech.SUSPECT, speech.TRUST):
            self._stance(at, seat, a, w.SUSPECTS if topic == speech.SUSPECT else w.TRUSTS)
            self.phrases[seat, topic, a] += [self.day] * self.aloud(at)
        elif seat != self.seat and catalogue.SOURCE[topic] != NONE:
            self.reports.append(Clue(at, seat, topic, date, (a, b, c)))

    _learnt_by_lot_event, _whispered_event = _learnt_event, _said_event

    def _executed_event(self, at: int, event: Event) -> None:
        self.executed[self.day] = event["seat"]
        if self._history[at - 1].kind == "nominated":
            self.struck.append((at, self._history[at - 1]))

    def _died_event(self, at: int, event: Event) -> None:
        seat, at_night = event.values.values()
        self.deaths.append((at, seat, bool(at_night)))
        self._dead |= 1 << seat
        if self._history[at - 1].kind in ("declared", "nominated"):
            self.felled.append((at, seat, self._history[at - 1]))
        if self._history[at - 1].kind == "shot":
            self.struck.append((at, self._history[at - 1]))
        elif at_night or seat != self.executed.get(self.day):
            (self.slain if at_night else self.fallen)[self.day].append(seat)

    def _revived_event(self, at: int, event: Event) -> None:
        self.revived[self.day].append(event["seat"])
        self._dead &= ~(1 << event["seat"])

    def _grimoire_event(self, at: int, event: Event) -> None:
        self.grimoires[self.day].append(event)

    def _lot_event(self, at: int, event: Event) -> None:
        self.lots[self.day] = event["ability"]

    def _sale_event(self, at: int, event: Event) -> None:
        if event["bid"] and event["gold"] == self._gold:
            self.refunded.add(self.day)
        self.sales[self.day], self.sold[self.day], self._gold = event, at, event["gold"]
        self.cuts.append(at + 1)


_HEARERS = {
    name[1:].removesuffix("_event"): method
    for name, method in vars(Reading).items()
    if name.endswith("_event")
}
