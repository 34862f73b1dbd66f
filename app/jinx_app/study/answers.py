"""The report's part on participants: how far they got, and what they answered."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from jinx_app.study.sheets import answer_cell
from jinx_app.study.snapshot import COUNTED, Played, Snapshot
from jinx_benchmarks.page import Page
from jinx_envs.engine.spreadsheets import as_typed, printable


class _Answer(NamedTuple):
    participant: int
    group: str
    """Answers are counted apart for each."""
    value: Any


def add_participants(page: Page, snapshot: Snapshot) -> None:
    counted = [table for table in snapshot.tables if table.status == COUNTED]
    _add_answers(page, snapshot, counted)
    _add_roll(page, snapshot, counted)  # last, since it has a row for everyone


def _add_roll(page: Page, snapshot: Snapshot, counted: Sequence[Played]) -> None:
    people = snapshot.participants.values()
    games = Counter(each.participant for table in counted for each in table.sitters.values())
    bonuses = snapshot.bonuses()
    columns: dict[str, list[Any]] = {
        "number": [each.number for each in people],
        "id": [printable(each.id) for each in people],
        "condition": [printable(each.condition or "") for each in people],
        "games counted": [str(games[each.number]) for each in people],
        "finished": ["yes" if each.finished else each.stopped or "no" for each in people],
        "quiz attempts": [len(each.quiz) or "" for each in people],
        "bonus": [bonuses.get(each.number, "") for each in people],
    }
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    page.heading("Participants")
    page.table(list(columns), list(zip(*columns.values(), strict=True)))


def _add_answers(page: Page, snapshot: Snapshot, counted: Sequence[Played]) -> None:
    people, study = snapshot.participants.values(), snapshot.study or {}
    for question in study.get("game_questions", ()):
        answers = [
            _Answer(each.participant, _group(table.condition, table.against), value)
            for table in counted
            for each in table.sitters.values()
            if (value := each.answers.get(question["id"])) is not None
        ]
        _add_question(
            page, "Asked after each game; only games that count are here", question, answers
        )
    asked = {question["id"]: question for question in study.get("questions", ())}
    for key in dict.fromkeys([*asked, *(key for each in people for key in each.answers)]):
        answers = [
            _Answer(each.number, _group(each.condition), value)
            for each in people
            if (value := each.answers.get(key)) is not None
        ]
        question = asked.get(key, {"id": key, "text": key, "kind": "text"})
        _add_question(page, "Asked at the end", question, answers)


def _group(*names: str | None) -> str:
    return printable(": ".join(filter(None, names))) or "answers"


def _add_question(
    page: Page, when: str, question: dict[str, Any], answers: Sequence[_Answer]
) -> None:
    page.heading(as_typed(question["text"]))
    page.paragraph(f"{when}. Answers: {len(answers):,}. Question id: {printable(question['id'])}.")
    if not answers:
        return
    if question["kind"] == "text":
        rows = [(each.participant, as_typed(str(answer_cell(each.value)))) for each in answers]
        page.table(("participant", "answer"), rows)
        return
    groups = defaultdict(list)
    for each in sorted(answers, key=lambda each: each.group):
        groups[each.group].append(each.value)
    labels = {choice: choice for choice in question["choices"]}
    if scale := question["kind"] == "scale":
        labels = {point: str(point) for point in range(1, question["points"] + 1)}
        for point, end in zip((1, question["points"]), question["ends"], strict=False):
            labels[point] += f", {end}"
    counts = [
        [as_typed(label), *(_count(given, value) for given in groups.values())]
        for value, label in labels.items()
    ]
    means = [["mean", *(f"{fmean(given):.2f}" for given in groups.values())]] if scale else []
    page.table(("answer", *groups), counts + means)


def _count(given: list[Any], value: Any) -> str:
    return f"{given.count(value):,} ({given.count(value) / len(given):.0%})"
