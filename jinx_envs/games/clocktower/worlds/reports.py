"""What each report will weigh once it is heard, roughly, so that it can count from its clue on."""

from collections.abc import Iterator
from math import log
from typing import Any, NamedTuple

import numpy as np

from jinx_envs.engine.worlds.trail import Reals
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import parts
from jinx_envs.games.clocktower.model.catalogue import GRANTS, LOT_GRANTS, TYPE_BIT
from jinx_envs.games.clocktower.model.terms import NONE
from jinx_envs.games.clocktower.worlds import state as w
from jinx_envs.games.clocktower.worlds.evidence import TOPICS_TO_INVENT, packed
from jinx_envs.games.clocktower.worlds.habits import Habits
from jinx_envs.games.clocktower.worlds.reading import Clue, Reading

_UNLIKELY = 1e-4  # in place of a rate of 0, since a seat may turn evil before it speaks
_DOOMED = 1e-16  # the same, where no ability could make a liar of it
_SWAYING = """
    snakecharmer fanggu goon mezepheles cultleader ogre kazali summoner legion wizard
    bountyhunter pithag barber cerenovus pixie
"""
_NEVER = 1 << 30  # a place in the history


class Report(NamedTuple):
    clue: Clue
    due_at: int  # by then its clue has been learnt, if ever
    lot_day: int  # the day whose lot would give it, or 0
    if_heard: Reals  # logs by voice and by truth, over the chance of making it up


def _invention(r: Reading, habits: Habits, clue: Clue) -> float:
    """The log of the chance of making up just this clue, as `evidence` will mostly find it."""
    total, others = 0.0, r.setup.players - 1
    claims = {claim for at, seat, claim in r.claims if at < clue.at and seat in clue.values[:2]}
    for place, (part, value) in enumerate(zip(clue.form.parts, clue.values, strict=False)):
        if value == NONE:
            continue
        if parts.is_seat(part):
            executed = place == 0 and r.executed.get(clue.date - 1) == value
            foretold = executed and habits.rates[w.EXECUTEE + clue.topic, 1] > 0.5
            total -= (
                0.0 if foretold else log(others / 2 if place and part == parts.SEAT else others)
            )
        elif part < parts.FIRST_CHARACTER_PART:
            total += habits.logs[w.COUNTED + clue.topic, value % w.COLUMNS]
        elif value in claims:
            total += habits.logs[w.NAMED + clue.topic, 0] - log(len(claims))
        else:
            total -= log(4 if TYPE_BIT[value] > 1 else 20)
    return total


def _reports(r: Reading, habits: Habits) -> Iterator[Report]:
    heard, gaining = set(), any(GRANTS[each] for each in r.setup.script)
    swayed = any(cast.NUMBERS[each] in r.setup.abilities for each in _SWAYING.split())
    for clue in r.reports:
        if clue[1:] in heard or parts.MARK in clue.form.parts:
            continue
        heard.add(clue[1:])
        source, date = clue.form.source, clue.date
        claims = [
            c for at, seat, c in r.claims if seat == clue.seat and at < clue.at and r.aloud(at)
        ]
        bought = source in (r.lots.get(date - 1), r.lots.get(date))
        basis = 0 if claims[-1:] == [source] else 1 if bought else 2
        rates = habits.rates[w.REPORTS + basis : w.STANCES : 3, : w.BASELESS + 1]
        logs = np.log(np.maximum(rates, _UNLIKELY if swayed else _DOOMED))
        logs[:, w.TRUE] -= _invention(r, habits, clue)
        logs[:, w.ALTERED :] -= log(TOPICS_TO_INVENT) if basis == 2 else 0.0
        day = date if clue.form.by_day else date - 1
        lot = r.lots.get(day, NONE) if day in r.sold else NONE
        by_lot = lot == source or (lot != NONE and LOT_GRANTS[lot] and basis and gaining)
        due = r.dusks.get(date + 1, _NEVER) - 1 if clue.form.by_day else r.dawns.get(date, _NEVER)
        yield Report(clue, min(due, clue.at), day if by_lot and not clue.form.told else 0, logs)


def awaited(r: Reading, habits: Habits) -> list[Report]:
    return list(_reports(r, habits))[: w.MAX_WISHES // 2] if habits.listening else []


def report_notes(r: Reading, reports: list[Report]) -> dict[str, Any]:
    """The fields of `Notes` that `evidence.foresee` reads."""
    rows = [
        (clue.at, due_at, r.sold.get(day, 0), clue.seat, packed(*clue[2:]), day)
        for clue, due_at, day, _ in reports
    ]
    logs = [each.if_heard for each in reports]
    for night, seen in r.grimoires.items():  # it shows who bought the lot, as a report would
        for event in seen:
            if event["marks"] >> parts.IS_HOLDER & 1 and night - 1 in r.sold:
                no_topic = 255
                rows.append(
                    (r.dusks[night], _NEVER, r.sold[night - 1], event["about"], no_topic, night - 1)
                )
                logs.append(np.full((w.VOICES, 3), -20.0))
    return {
        "report_count": len(rows),
        "reports": np.array(rows, np.int64).reshape(-1, 6),
        "if_heard": np.array(logs).reshape(-1, w.VOICES, 3),
    }
