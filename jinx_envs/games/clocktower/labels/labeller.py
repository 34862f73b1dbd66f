"""Gives each speech of a game its labels."""

from typing import NamedTuple

from jinx_envs.engine import Event, has
from jinx_envs.engine.runtime.table import Table
from jinx_envs.engine.talk import Statement
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.display import wording
from jinx_envs.games.clocktower.labels.history import Clue, History, Speech
from jinx_envs.games.clocktower.labels.replay import Replay
from jinx_envs.games.clocktower.labels.town import Setup, Town
from jinx_envs.games.clocktower.labels.truth import Truth
from jinx_envs.games.clocktower.model import meaning

_KINDS = {
    topics.CLAIM: "claim",
    topics.SUSPECT: "accusation",
    topics.TRUST: "trust",
    topics.PROMISE: "promise",
    topics.MY_BID: "bid",
}

# Evil's briefing comes from no character's file.
meaning.true(topics.MY_DEMON)(lambda truth, seat: truth.type(seat) == cast.DEMON)
meaning.true(topics.MY_MINION)(
    lambda truth, seat: cast.TYPE_OF[truth.character(seat)] == cast.MINION
)
meaning.true(topics.BLUFF)(lambda truth, character: not meaning.in_play(truth, character))
meaning.fits(topics.MY_DEMON, topics.MY_MINION)(meaning.another_seat)


class Labels(NamedTuple):
    sincere: bool | None = None
    true: bool | None = None
    possible: bool | None = None


def statements(table: Table) -> list[Statement]:
    labeller = Labeller(table)
    return [_statement(each, labeller.label(each), table) for each in labeller.history.speeches]


class Labeller:
    def __init__(self, table: Table) -> None:
        self.history = History(table.game.players, table.log(), table.game.options.setup.rules)
        self._setup, self._replay = Setup(table), Replay(table)

    def label(self, speech: Speech) -> Labels:
        me, parts, grimoire = speech.speaker, speech.parts, speech.grimoire
        match speech.topic:
            case topics.CLAIM:
                real = grimoire.characters[me]
                return Labels(
                    parts[0] == speech.shown, parts[0] == real, self._setup.allows(*parts)
                )
            case topics.SUSPECT:
                return Labels(true=parts[0] in grimoire.evil)
            case topics.TRUST:
                return Labels(true=parts[0] not in grimoire.evil)
            case topics.PROMISE:
                bid = self.history.bids.get((me, speech.day))
                return Labels(true=None if bid is None else bid[0] == parts[0])
            case topics.MY_BID:
                held = speech.date < speech.day  # the auction follows the talk
                honest = held and self.history.bids[me, speech.date] == parts
                return Labels(honest, honest, held and parts != (0, 1))
        return self._label_report(speech)

    def _label_report(self, speech: Speech) -> Labels:
        clue = self._nearest_clue(speech)
        sincere = bool(clue and clue.parts == speech.parts) or self._was_read(speech)
        if not Town(self._setup, self.history.public, speech).could_tell(speech.parts):
            return Labels(sincere, False, False)
        if speech.topic in meaning.TRUE:
            truth = Truth(self.history, self._replay, speech, clue)
            true = meaning.TRUE[speech.topic](truth, *speech.parts)
            return Labels(sincere, None if true is None else bool(true), True)
        # A note of a choice is true if it was made. A clue with no declared meaning is not judged.
        return Labels(sincere, None if topics.INFORMS[speech.topic] else sincere, True)

    def _nearest_clue(self, speech: Speech) -> Clue | None:
        """The clue that a speech repeats, or else the first that it could pass for."""
        had = self.history.clues[speech.speaker][: speech.clues]
        alike = [each for each in had if each.topic == speech.topic and each.date == speech.date]
        return min(alike, key=lambda each: each.parts != speech.parts, default=None)

    def _was_read(self, speech: Speech) -> bool:
        """Whether a speech repeats part of a Grimoire, which comes as pages and not as clues."""
        row = topics.TOPICS[speech.topic]
        if row.source != cast.SPY and topics.MARK not in row.parts:
            return False
        seat, *entry = speech.parts
        pages = self.history.pages.get((speech.speaker, speech.date, seat), ())
        if not entry:
            return any(character == cast.NONE for character, _ in pages)
        return any(character == entry[0] and has(marks, entry[1]) for character, marks in pages)


def _statement(speech: Speech, labels: Labels, table: Table) -> Statement:
    me, topic = speech.speaker, topics.TOPICS[speech.topic]
    parts = dict(zip("abc", (*speech.parts, *[cast.NONE] * topics.MAX_PARTS), strict=False))
    said = Event("said", {"topic": speech.topic, "date": speech.date, **parts})
    forms = zip(topic.parts, speech.parts, strict=True)
    return Statement(
        day=speech.day,
        round=speech.round,
        speaker=me,
        name=table.names[me],
        team=wording.TEAMS[me in speech.grimoire.evil],
        character=cast.CHARACTERS[speech.grimoire.characters[me]].id,
        audience="everyone" if speech.listener is None else "whisper",
        listener=speech.listener,
        kind=_KINDS.get(speech.topic, "report"),
        topic=topic.name,
        about=tuple(part for form, part in forms if form in (topics.SEAT, topics.PLACE)),
        text=wording.clue(said, table.names),
        sincere=labels.sincere,
        true=labels.true,
        possible=labels.possible,
    )
