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
_GAME = ("condition", "game_number")
PAYABLE_ID = re.compile("[0-9a-f]{24}")
# Left as it is, to match Prolific's own files, unless it could pass for a number.
_PROLIFIC_ID = re.compile(r"(?!\d+(e\d+)?$)[0-9a-f]{24}")


def _cell(value: Any) -> Any:
    plain = not isinstance(value, str) or _PROLIFIC_ID.fullmatch(value)
    return value if plain else as_text(value, prose=True)


def spreadsheet(rows: Iterable[Sequence[Any]]) -> bytes:
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _seat(snapshot: Snapshot, table: Played, seat: int) -> tuple[Any, ...]:
    sitter = table.sitters.get(seat)
    person = snapshot.participants[sitter.participant] if sitter else None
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


def _game(table: Played, seat: int) -> tuple[Any, ...]:
    return table.condition, table.sitters[seat].game_number if seat in table.sitters else None


def seat_rows(snapshot: Snapshot) -> Rows:
    yield *_SEAT, "team", "return", "win_share", "note", *_GAME, "waited"
    for table in snapshot.tables:
        for seat in range(len(table.names)):
            team = table.teams[seat] if table.teams else None
            ending: tuple[float | None, ...] = (None, None)
            if table.record and table.shares:
                ending = (table.record.returns[seat], table.shares[seat])
            waited = table.sitters[seat].waited if seat in table.sitters else None
            rest = *_game(table, seat), waited and round(waited, 1)
            yield *_seat(snapshot, table, seat), team, *ending, table.note, *rest


def decision_rows(snapshot: Snapshot) -> Rows:
    spoken = ["words"] if any(row["words"] for t in snapshot.tables for row in t.decisions) else []
    yield *_SEAT, "decision", "action", "action_name", "made_by", "seconds", *spoken
    for table in snapshot.tables:
        game, seats = table.game, range(len(table.names))
        words = [game.named_actions(seat, table.names) for seat in seats] if game else []
        for row in table.decisions:
            seat, action = row["seat"], row["action"]
            move = (row["number"], action, words[seat][action] if words else None)
            manner = row["made_by"], round(row["seconds"], 3), *(row[key] for key in spoken)
            yield *_seat(snapshot, table, seat), *move, *manner


def answer_rows(snapshot: Snapshot) -> Rows:
    people = snapshot.participants.values()
    questions = list(dict.fromkeys(question for each in people for question in each.answers))
    columns, bonuses = [f"answer_{each}" for each in questions], snapshot.bonuses()
    rest = "condition", "stopped", "quiz_attempts", "bonus"
    yield "participant", "participant_id", "finished", *columns, *rest
    for person in people:
        answers = (answer_cell(person.answers.get(question)) for question in questions)
        bonus = float(bonuses[person.number]) if person.number in bonuses else None
        facts = person.condition, person.stopped, len(person.quiz), bonus
        yield person.number, person.id, int(person.finished), *answers, *facts


def game_answer_rows(snapshot: Snapshot) -> Rows:
    questions = [each["id"] for each in (snapshot.study or {}).get("game_questions", ())]
    yield *_SEAT[:-1], *_GAME, *(f"answer_{each}" for each in questions)
    for table in snapshot.tables:
        for seat, sitter in table.sitters.items():
            if sitter.answers:
                answers = map(sitter.answers.get, questions)
                yield *_seat(snapshot, table, seat)[:-1], *_game(table, seat), *answers


def judgement_rows(snapshot: Snapshot) -> Rows:
    judged = "judged_seat", "judged_agent", "judged_participant", "same_team"
    yield *_SEAT[:-1], *_GAME, *judged, "taken_for_person", "wanted"
    for table in snapshot.tables:
        for seat, sitter in table.sitters.items():
            judge = *_seat(snapshot, table, seat)[:-1], *_game(table, seat)
            for mark in sitter.marks:
                other = mark["seat"]
                person = table.sitters[other].participant if other in table.sitters else None
                same = int(table.teams[seat] == table.teams[other]) if table.teams else None
                marks = int(mark["person"]), mark["wanted"]
                yield *judge, other, table.agents[other], person, same, *marks


def bonus_list(snapshot: Snapshot) -> bytes:
    """For Prolific's bulk payment box. One id that is not Prolific's would spoil the whole list."""
    owed = [(snapshot.participants[n].id, amount) for n, amount in snapshot.bonuses().items()]
    lines = [
        f"{id},{amount}\n" for id, amount in owed if float(amount) and PAYABLE_ID.fullmatch(id)
    ]
    return "".join(lines).encode()


def answer_cell(answer: Any) -> Any:
    return json.dumps(answer, ensure_ascii=False) if isinstance(answer, list | dict) else answer
