"""The Storyteller's standpoint: what was so at the time that a report is about."""

from copy import copy

from jinx_envs.engine import lowest_bit
from jinx_envs.games.clocktower.labels.history import Clue, Grimoire, History, Speech
from jinx_envs.games.clocktower.labels.replay import Replay
from jinx_envs.games.clocktower.mechanics.grimoire import uses_of
from jinx_envs.games.clocktower.model import meaning
from jinx_envs.games.clocktower.model.catalogue import CHARACTERS, TOPICS
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import LOT, NONE, CharacterId, Seat, TopicId, Use


class Truth(meaning.Truth):
    """`clue` is the speaker's real one of that topic and date, if it had one."""

    def __init__(self, history: History, replay: Replay, speech: Speech, clue: Clue | None) -> None:
        self.real = clue is not None
        self.faithful = clue is not None and clue.parts == speech.parts
        self._history, self._replay, self._speech, self._clue = history, replay, speech, clue
        self._grimoire = clue.grimoire if clue else history.grimoire_for(speech.topic, speech.date)
        self.speaker, self.seats = speech.speaker, range(len(self._grimoire.characters))

    def character(self, seat: Seat) -> CharacterId:
        return self._grimoire.characters[seat]

    def type(self, seat: Seat) -> int:
        return self._grimoire.type(seat)

    def evil(self, seat: Seat) -> bool:
        return seat in self._grimoire.evil

    def alive(self, seat: Seat) -> bool:
        return seat in self._grimoire.alive

    def nominator_types(self) -> list[int]:
        nominations = self._history.nominations[self._speech.date - 1]
        return [CHARACTERS[then.characters[seat]].type for seat, then in nominations]

    def voter_types(self) -> list[int]:
        return self._history.voters[self._speech.date - 1]

    def night_before(self) -> tuple[meaning.Truth, tuple[int, ...]] | None:
        history, me = self._history, self.speaker
        topic, night = self._speech.topic, self._speech.date - 1
        earlier: list[Clue] | list[Speech]
        if self._clue is None:
            said = history.speeches[: history.speeches.index(self._speech)]
            earlier = [each for each in said if each.speaker == me]
        else:  # a lot has no past, nor has an ability that came with a new character
            now = history.clues[me].index(self._clue)
            since = max(change for change in history.changes[me] if change <= now)
            own = [each for each in history.clues[me][since:now] if not each.by_lot]
            earlier = [] if self._clue.by_lot else own
        for each in earlier[::-1]:
            if (each.topic, each.date) == (topic, night):
                return self._at(history.grimoire_for(topic, night)), each.parts
        return None

    def declared(self, topic: TopicId) -> list[tuple[meaning.Truth, tuple[int, ...]]]:
        made = self._history.declarations[self.speaker, self._speech.date - 1, topic]
        return [(self._at(grimoire), values) for values, grimoire in made]

    def _at(self, grimoire: Grimoire) -> "Truth":
        then = copy(self)
        then._grimoire = grimoire
        return then

    def by_day(self) -> State:
        if self._clue and TOPICS[self._clue.topic].by_day:
            return self._replay.after(self._grimoire.decisions - 1)
        return self._replay.after(self._history.dawns[self._speech.date].decisions)

    def before_dawn(self) -> State:
        return self._replay.before_dawn(self._history.dawns[self._speech.date].decisions)

    def use(self) -> Use:
        if self._clue and self._clue.by_lot:
            return LOT
        uses = uses_of(self.by_day(), self.speaker, TOPICS[self._speech.topic].source)
        return lowest_bit(uses) if uses & (1 << LOT) - 1 else NONE
