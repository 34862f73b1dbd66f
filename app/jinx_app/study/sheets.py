"""A snapshot's games, decisions and answers as CSV."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from typing import Any

from jinx_app.study.snapshot import Played, Snapshot
from jinx_envs.engine.spreadsheets import as_text

Rows = Iterator[Sequence[Any]]
_SEAT = ("table", "game", "status", "participant", "participant_id", "seat", "name", "agent")
# Left as it is, to match Prolific's own files, unless it could pass for a number.
_PROLIFIC_ID = re.compile(r"(?!\d+(e\d+)?$)[0-9a-f]{24}")


def _cell(value: Any) -> Any:
    return as_text(value) if isinstance(value, str) and not _PROLIFIC_ID.fullmatch(value) else value


def spreadsheet(rows: Iterable[Sequence[Any]]) -> bytes:
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _seat(snapshot: Snapshot, table: Played, seat: int) -> tuple[Any, ...]:
    person = snapshot.participants.get(table.participant or 0)
    who = (person.number, person.id) if person else (None, None)
    return (
        table.id,
        table.game_name,
        table.status,
        *who,
        seat,
        table.names[seat],
        table.agents[seat],
    )


def seat_rows(snapshot: Snapshot) -> Rows:
    yield *_SEAT, "team", "return", "win_share", "note"
    for table in snapshot.tables:
        for seat in range(len(table.names)):
            team = table.teams[seat] if table.teams else None
            ending: tuple[float | None, ...] = (None, None)
            if table.record and table.shares:
                ending = (table.record.returns[seat], table.shares[seat])
            yield *_seat(snapshot, table, seat), team, *ending, table.note


def decision_rows(snapshot: Snapshot) -> Rows:
    yield *_SEAT, "decision", "action", "action_name", "made_by", "seconds"
    for table in snapshot.tables:
        game, seats = table.game, range(len(table.names))
        words = [game.named_actions(seat, table.names) for seat in seats] if game else []
        for row in table.decisions:
            seat, action = row["seat"], row["action"]
            move = (row["number"], action, words[seat][action] if words else None)
            yield *_seat(snapshot, table, seat), *move, row["made_by"], round(row["seconds"], 3)


def answer_rows(snapshot: Snapshot) -> Rows:
    people = snapshot.participants.values()
    questions = list(dict.fromkeys(question for each in people for question in each.answers))
    yield "participant", "participant_id", "finished", *(f"answer_{each}" for each in questions)
    for person in people:
        answers = (answer_cell(person.answers.get(question)) for question in questions)
        yield person.number, person.id, int(person.finished), *answers


def answer_cell(answer: Any) -> Any:
    return json.dumps(answer, ensure_ascii=False) if isinstance(answer, list | dict) else answer
