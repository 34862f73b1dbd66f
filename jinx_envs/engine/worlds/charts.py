"""How one seat's belief moved through a game, as numbers and as a picture."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from jinx_envs.engine.picture import EVIL, FAINT, GOOD, INK, RULE, WHITE, Picture, shorten
from jinx_envs.engine.runtime.records import Record
from jinx_envs.engine.worlds.sampling import worlds
from jinx_envs.engine.worlds.trail import Reals

_WIDTH, _LEFT, _RIGHT, _TOP = 640, 132, 584, 66
_ROW, _GAP = 34, 8
_COUNT = 256  # worlds at each moment


class Course(NamedTuple):
    labels: Sequence[str]
    """One for each moment. A run of the same label is a period, such as a day."""
    chances: Reals
    """By moment and seat."""


def course_of(record: Record, seat: int, question: str, model: Any = None) -> Course:
    """A seat's belief at each of its decisions that has a world, from its own view."""
    labels, chances, found = [], [], None
    for table in record.steps():
        if table.seat != seat or table.game.continues(view := table.view(seat)):
            continue
        limit = table.max_cycles
        found = worlds(table.game, view, _COUNT, model=model, previous=found, max_cycles=limit)
        if len(found):
            days = (event["day"] for event in reversed(view.events) if "day" in event.values)
            labels.append(f"day {next(days, 1)}")
            chances.append(found.belief(question))
    return Course(labels, np.array(chances))


def draw_course(
    title: str, names: Sequence[str], course: Course, seat: int, guilty: Sequence[int] | None = None
) -> Picture:
    """A strip for each other seat, filled as high as its chance. `guilty` seats are marked."""
    others = [other for other in range(len(names)) if other != seat]
    bottom = _TOP + len(others) * (_ROW + _GAP) - _GAP
    picture = Picture(_WIDTH, bottom + 20, title)
    picture.text(16, 24, title, 16, bold=True)
    edges = np.linspace(_LEFT, _RIGHT, len(course.labels) + 1).tolist()
    for row, other in enumerate(others):
        floor, chances = _TOP + row * (_ROW + _GAP) + _ROW, course.chances[:, other].tolist()
        marked = guilty is not None and other in guilty
        colour = FAINT if guilty is None else EVIL if marked else GOOD
        picture.rect(_LEFT, floor - _ROW, _RIGHT - _LEFT, _ROW, WHITE, RULE)
        steps = [(x, floor - _ROW * p) for i, p in enumerate(chances) for x in edges[i : i + 2]]
        picture.polygon([(_LEFT, floor), *steps, (_RIGHT, floor)], colour)
        name = shorten(names[other], 9 if marked else 14) + " (yes)" * marked
        picture.text(_LEFT - 10, floor - _ROW / 2, name, 13, INK, "end", bold=marked)
        picture.text(_WIDTH - 12, floor - _ROW / 2, f"{chances[-1]:.0%}", 13, INK, "end")
    at = 0
    for label, run in groupby(course.labels):
        start, at = edges[at], at + len(list(run))
        picture.line([(start, _TOP - 20), (start, bottom)], INK, 0.6)
        fits = edges[at] - start > 7 * len(label)
        picture.text(start + 4, _TOP - 11, label if fits else label.split()[-1], 12, FAINT)
    picture.text(_WIDTH - 12, _TOP - 11, "last", 12, FAINT, "end")
    return picture
