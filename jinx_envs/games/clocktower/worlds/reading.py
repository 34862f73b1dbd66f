"""One seat's history, sorted into what the guide's hints are made from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jinx_envs.engine import Event
from jinx_envs.games.clocktower.model import catalogue, events, parts, speech
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import NONE, CharacterId, Parts, Seat, TopicId, set_of
from jinx_envs.games.clocktower.storyteller.presets import numbered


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


SEAT_PARTS = (parts.SEAT, parts.PLACE)
CHARACTER_PARTS = range(parts.FIRST_CHARACTER_PART, len(parts.PART_NAMES))


class Reading:
    def __init__(self, setup: Setup, seat: Seat, history: Sequence[Event]) -> None:
        self.setup, self.seat, self.day = setup, seat, 0
        self._numbers = {each: number for number, each in enumerate(numbered(setup.script))}
        self.cuts: list[int] = []
        """As each day's talk ends, so that a lot, its clue and the report of it go together."""
        self.clues: list[Clue] = []
        self.reports: list[Clue] = []
        self.claims: list[tuple[int, Seat, CharacterId]] = []
        self.tokens: list[tuple[int, CharacterId]] = []  # with the night or day
        self.deaths: list[tuple[int, Seat]] = []
        # By night or by day.
        self.slain: dict[int, list[Seat]] = defaultdict(list)
        self.fallen: dict[int, list[Seat]] = defaultdict(list)  # by day, and not executed
        self.revived: dict[int, list[Seat]] = defaultdict(list)
        self.grimoires: dict[int, list[Event]] = defaultdict(list)
        self.lots: dict[int, CharacterId] = {}
        self.sales: dict[int, Event] = {}
        self.refunded: set[int] = set()
        self._gold = self._executed = NONE
        for at, event in enumerate(history):
            if hear := getattr(self, f"_{event.kind}_event", None):
                hear(at, event)
        self.cuts = [*(cut for cut in self.cuts if cut < len(history)), len(history)]

    def set_of(self, characters: Iterable[CharacterId]) -> int:
        """Characters as the Storyteller's choices number them."""
        return set_of(*(self._numbers[each] for each in characters if each in self._numbers))

    def _night_event(self, at: int, event: Event) -> None:
        self.day, self._executed = event["night"], NONE

    def _phase_event(self, at: int, event: Event) -> None:
        if event["phase"] == (events.BIDDING if self.setup.lots else events.NOMINATING):
            self.cuts.append(at + 1)

    def _token_event(self, at: int, event: Event) -> None:
        self._gold = event["gold"]
        if not self.tokens or self.tokens[-1][1] != event["character"]:
            self.tokens.append((self.day, event["character"]))

    def _learnt_event(self, at: int, event: Event) -> None:
        seat, topic, date, a, b, c = event.values.values()
        self.clues.append(Clue(at, seat, topic, date, (a, b, c)))

    def _said_event(self, at: int, event: Event) -> None:
        seat, topic, date, a, b, c = event.values.values()
        if seat != self.seat and topic == speech.CLAIM:
            self.claims.append((at, seat, a))
        elif seat != self.seat and catalogue.SOURCE[topic] != NONE:
            self.reports.append(Clue(at, seat, topic, date, (a, b, c)))

    _learnt_by_lot_event, _whispered_event = _learnt_event, _said_event

    def _executed_event(self, at: int, event: Event) -> None:
        self._executed = event["seat"]

    def _died_event(self, at: int, event: Event) -> None:
        self.deaths.append((at, event["seat"]))
        if event["at_night"] or event["seat"] != self._executed:
            (self.slain if event["at_night"] else self.fallen)[self.day].append(event["seat"])

    def _revived_event(self, at: int, event: Event) -> None:
        self.revived[self.day].append(event["seat"])

    def _grimoire_event(self, at: int, event: Event) -> None:
        self.grimoires[self.day].append(event)

    def _lot_event(self, at: int, event: Event) -> None:
        self.lots[self.day] = event["ability"]

    def _sale_event(self, at: int, event: Event) -> None:
        if event["bid"] and event["gold"] == self._gold:
            self.refunded.add(self.day)
        self.sales[self.day], self._gold = event, event["gold"]
