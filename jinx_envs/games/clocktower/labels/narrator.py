"""A game as the web table tells it: a seat's moves, the ending, and each night and day."""

from collections.abc import Iterator
from typing import Any

from jinx_envs.engine import Event
from jinx_envs.engine.narration import Move, Narrator
from jinx_envs.engine.runtime.table import Table
from jinx_envs.games.clocktower.display.moves import moves_of
from jinx_envs.games.clocktower.display.wording import TEAMS, name_of
from jinx_envs.games.clocktower.labels.ending import Ending
from jinx_envs.games.clocktower.labels.history import Speech
from jinx_envs.games.clocktower.labels.labeller import Labeller, Labels
from jinx_envs.games.clocktower.model import events, meaning, speech
from jinx_envs.games.clocktower.model.terms import FEIGNED, NONE

Json = dict[str, Any]
_SPOKEN, _LEARNT = ("said", "whispered"), ("learnt", "learnt_by_lot")


def _speech_mark(topic: int, labels: Labels) -> str | None:
    if labels.sincere is False:
        return "lie"
    if labels.true is False:
        return "broken promise" if topic == speech.PROMISE else "untrue"
    return None


def _marks(table: Table) -> Iterator[str | None]:
    """A mark or None for each speech and clue of the game, in order."""
    labeller = Labeller(table)
    speeches, counts = iter(labeller.history.speeches), [0] * table.game.players
    day = 0
    for _, kind, seat, *_ in table.log():
        if kind == events.NIGHTFALL:
            day += 1
        elif kind == events.ANNOUNCED:
            counts = [count + 1 for count in counts]
        elif kind in (events.SAID, events.WHISPERED):
            said = next(speeches)
            yield _speech_mark(said.topic, labeller.label(said))
        elif kind in (events.LEARNT, events.LEARNT_BY_LOT):
            # A clue is false if a faithful report of it would be.
            topic, date, parts, _, grimoire = labeller.history.clues[seat][counts[seat]]
            counts[seat] += 1
            report = Speech(seat, None, topic, date, parts, day, 0, NONE, counts[seat], grimoire)
            judged = topic in meaning.TRUE and date in labeller.history.dawns  # not a last night's
            yield "false clue" if judged and labeller.label(report).true is False else None


def _follow(seats: list[Json], event: Event) -> None:
    if event.kind == "became":
        shown = None if event["shown"] in (event["character"], NONE) else name_of(event["shown"])
        truth = {"character": name_of(event["character"]), "team": TEAMS[event["evil"]]}
        seats[event["seat"]] |= truth | {"believes": shown}
    elif event.kind == "raised" or (event.kind == "killed" and event["cause"] != FEIGNED):
        seats[event["seat"]]["dead"] = event.kind == "killed"

    elif event.kind == "said" and event["topic"] == speech.CLAIM:
        seats[event["seat"]]["claim"] = name_of(event["a"])


class TownNarrator(Narrator):
    def moves(self, table: Table, seat: int) -> list[Move]:
        return moves_of(table.history(seat), table.names)

    def outcome(self, table: Table) -> str:
        return Ending(table).text

    def scoring(self, table: Table, seat: int) -> str:
        truth = self.truth(table)[seat]
        own = f"You were the {truth['team']} {truth['character']}"
        if truth["believes"]:
            own += f", though you were shown the {truth['believes']}"
        if table.true_state.winner == NONE:
            return f"{own}. When nobody wins, everyone scores 0."
        return f"{own}. The winning team scores 1 each, dead or alive, and the other -1."

    def truth(self, table: Table) -> list[Json]:
        seats: list[Json] = [{"dead": False, "claim": None} for _ in table.names]
        for event in table.history(None):
            _follow(seats, event)
        evil = table.true_state.evil  # no event tells of a Politician's change
        return [seat | {"team": TEAMS[evil >> at & 1]} for at, seat in enumerate(seats)]

    def chapters(self, table: Table) -> list[Json]:
        """Each night and day, with its lines and the truth of each seat at its end."""
        seats: list[Json] = [{"dead": False, "claim": None} for _ in table.names]
        chapters: list[Json] = [{"title": "The deal", "night": True, "lines": []}]
        told, marks = table.history(None), _marks(table)
        for event in told:
            if event.kind in ("night", "dawn"):
                chapters[-1]["seats"] = [dict(seat) for seat in seats]
                title = event.text.strip("- ")
                chapters.append({"title": title, "night": event.kind == "night", "lines": []})
                continue
            _follow(seats, event)
            # Words alone, in a whisper, stand in place of a statement.
            whispered = event.kind == "spoke" and event["listener"] != NONE
            mark = next(marks) if whispered or event.kind in (*_SPOKEN, *_LEARNT) else None
            if event.text and (event.kind != "token" or len(chapters) > 1):
                line = {"kind": event.kind, "seat": event.values.get("seat"), "text": event.text}
                chapters[-1]["lines"].append(line | {"mark": None if whispered else mark})
        chapters[-1]["seats"] = self.truth(table)
        return chapters
