"""A game's past, read from a spectator's events: what the town saw, and what was so."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jinx_envs.games.clocktower import topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.labels.schedule import place_of, places_of
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.catalogue import TYPE_OF
from jinx_envs.games.clocktower.model.script_rules import NO_RULES, ScriptRules
from jinx_envs.games.clocktower.model.terms import DEMON


class Grimoire(NamedTuple):
    """The plain truth at one time. Nobody registers as anything else here."""

    characters: tuple[int, ...]
    evil: frozenset[int]
    alive: frozenset[int]
    decisions: int  # made so far in the game
    sitter: int = NONE  # the seat that counts as a Demon which has none

    def type(self, seat: int) -> int:
        return DEMON if seat == self.sitter else int(TYPE_OF[self.characters[seat]])


class Clue(NamedTuple):
    """Something that a seat really learnt or chose."""

    topic: int
    date: int
    parts: tuple[int, ...]
    by_lot: bool
    grimoire: Grimoire


class Speech(NamedTuple):
    speaker: int
    listener: int | None
    topic: int
    date: int
    parts: tuple[int, ...]
    day: int
    round: int
    shown: int  # the speaker's token
    clues: int  # how many the speaker had by then
    grimoire: Grimoire


class Public:
    """What every seat saw, by the number of the night or day."""

    def __init__(self) -> None:
        self.alive_at_dusk: dict[int, frozenset[int]] = {}  # as that night fell
        self.alive_at_dawn: dict[int, frozenset[int]] = {}
        self.lots: dict[int, int] = {}
        self.executed: dict[int, int] = {}
        self.declared: set[tuple[int, int, int]] = set()  # each speaker, day and topic


class History:
    def __init__(
        self, players: int, log: Iterable[Sequence[int]], rules: ScriptRules = NO_RULES
    ) -> None:
        self.public, self._rules = Public(), rules
        self.speeches: list[Speech] = []
        self.clues: list[list[Clue]] = [[] for _ in range(players)]
        self.pages: dict[tuple[int, int, int], list[tuple[int, int]]] = defaultdict(list)
        """The (character, marks) that a Spy read, by reader, night and the seat read about."""
        self.bids: dict[tuple[int, int], tuple[int, int]] = {}
        """The (gold, whether it won) of each seat and day."""
        self.nominations: dict[int, list[tuple[int, Grimoire]]] = defaultdict(list)
        """Each day's nominators, with the Grimoire as they spoke."""
        self.voters: dict[int, list[int]] = defaultdict(list)
        """The type of the seat behind each yes vote of each day."""
        self.declarations: dict[tuple[int, int, int], list[tuple[tuple[int, ...], Grimoire]]]
        self.declarations = defaultdict(list)
        """The parts of each, with the Grimoire as it was made, by speaker, day and topic."""
        self.changes: list[list[int]] = [[] for _ in range(players)]
        """For each seat, how many clues it had each time that it was given a character."""
        self.dawns: dict[int, Grimoire] = {}
        self._before_steps: dict[int, list[tuple[int, Grimoire]]] = defaultdict(list)

        self._characters, self._shown = [NONE] * players, [NONE] * players
        self._evil: frozenset[int] = frozenset()
        self._alive = frozenset(range(players))
        self._day = self._round = self._decisions = self._place = 0
        self._night, self._sitter = False, NONE
        for row in log:
            if row[1] == events.CHOSE:
                self._decisions += 1
            elif row[1] != events.ASKED:
                self._read(*row)

    def _now(self) -> Grimoire:
        return Grimoire(
            tuple(self._characters), self._evil, self._alive, self._decisions, self._sitter
        )

    def _read(self, audience: int, kind: int, a: int, b: int, c: int, *rest: int) -> None:
        day = self._day
        if kind == events.SAID or kind == events.WHISPERED:
            listener = (audience & ~(1 << a)).bit_length() - 1 if kind == events.WHISPERED else None
            speaker = (self._shown[a], len(self.clues[a]), self._now())
            self.speeches.append(
                Speech(a, listener, b, c, _parts(b, rest), day, self._round, *speaker)
            )
        elif kind == events.LEARNT or kind == events.LEARNT_BY_LOT:
            clue = Clue(b, c, _parts(b, rest), kind == events.LEARNT_BY_LOT, self._now())
            self.clues[a].append(clue)
            if self._night and not topics.TOPICS[b].anytime:
                self._reach_step(clue)
        elif kind == events.ANNOUNCED:
            for clues in self.clues:
                clues.append(Clue(a, b, _parts(a, (c, *rest)), False, self._now()))
        elif kind == events.SITS:
            self._sitter = a
        elif kind == events.GRIMOIRE:
            self.pages[a, day, b].append((c, rest[1]))
        elif kind == events.SALE:
            self.bids[a, day] = (b, rest[0])
        elif kind == events.PHASE:
            self._round = b
        elif kind == events.NOMINATED:
            self.nominations[day].append((a, self._now()))
        elif kind == events.VOTED and c:
            self.voters[day].append(self._now().type(a))
        elif kind == events.DECLARED:
            self.public.declared.add((a, day, b))
            self.declarations[a, day, b].append((_parts(b, rest), self._now()))
        elif kind == events.TOKEN:
            self._shown[a] = b
        elif kind == events.BECAME:
            self._characters[a] = b
            self._evil = self._evil | {a} if rest[0] else self._evil - {a}
            self.changes[a].append(len(self.clues[a]))
        elif kind == events.KILLED:
            self._alive -= {a}
        elif kind == events.RAISED:
            self._alive |= {a}
        elif kind == events.NIGHTFALL:
            self._day, self._night, self._place = a, True, 0
            self.public.alive_at_dusk[a] = self._alive
            self._before_steps[a].append((NONE, self._now()))
        elif kind == events.DAWN:
            self._night, self.dawns[day] = False, self._now()
            self.public.alive_at_dawn[day] = self._alive
        elif kind == events.LOT:
            self.public.lots[day] = a
        elif kind == events.EXECUTED:
            self.public.executed[day] = a

    def _reach_step(self, clue: Clue) -> None:
        """An ability notes its choice before that takes effect, which dates every change."""
        places = places_of(self._rules, clue.topic, self._day)
        later = [place for place in places if place >= self._place]
        if later:
            self._place = later[0]
            self._before_steps[self._day].append((self._place, clue.grimoire))

    def grimoire_for(self, topic: int, date: int) -> Grimoire:
        """The Grimoire when a topic's turn came that night, whether or not anyone woke for it."""
        if topics.TOPICS[topic].by_day or topics.TOPICS[topic].anytime:
            return self.dawns[date]
        place = place_of(self._rules, topic, date)
        seen = (grimoire for at, grimoire in self._before_steps[date] if at >= place)
        return next(seen, self.dawns[date])


def _parts(topic: int, values: Sequence[int]) -> tuple[int, ...]:
    return tuple(values[: len(topics.TOPICS[topic].parts)])
