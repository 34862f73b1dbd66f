"""Rough guesses at what a whole history will favour, for use halfway. The weights undo them."""

from collections.abc import Iterator
from math import comb
from typing import Any

import numpy as np

from jinx_envs.engine.worlds.trail import Reals
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import parts, speech
from jinx_envs.games.clocktower.model.catalogue import ALWAYS_DRUNK, BELIEVES, TYPE_BIT, TYPE_OF
from jinx_envs.games.clocktower.model.terms import DEMON, MINION, NONE, USUAL_MINIONS, Seat
from jinx_envs.games.clocktower.worlds import state as w
from jinx_envs.games.clocktower.worlds.evidence import packed
from jinx_envs.games.clocktower.worlds.habits import Habits
from jinx_envs.games.clocktower.worlds.reading import CHARACTER_PARTS, SEAT_PARTS, Reading

_NEVER, _HARDLY = 1e-9, 1e-4
_UNMASKING = ("lunatic", "exorcist warning", "evil twin sibling")  # each names its ability's owner
_SPARE_TOKENS = 8  # roughly how many a Drunk might be shown
Factor = tuple[int, Any, Any]  # from which event on, for which seats, and for each character


def _believers(script: Any, token: int) -> Any:
    """How readily each character of the script is shown this token."""
    return (script == token) + (BELIEVES[script] & TYPE_BIT[token] != 0) / _SPARE_TOKENS


def _of_own_knowledge(r: Reading, script: Any) -> Iterator[Factor]:
    types, token = TYPE_OF[script], r.tokens[0][1]
    others = [seat for seat in range(r.setup.players) if seat != r.seat]
    deluded = (BELIEVES[script] & TYPE_BIT[token] != 0) & (ALWAYS_DRUNK[script] == 0)
    # A seat that may only think it is the Demon cannot go far by its briefing.
    doubt = 0.2 if deluded.any() and all(c.form.name != "lunatic" for c in r.clues) else _NEVER
    own = np.where(deluded, doubt ** USUAL_MINIONS[r.setup.players], _believers(script, token))
    yield 0, r.seat, np.maximum(own, _NEVER)
    yield 0, others, np.where(script == token, 1.0 if deluded.any() else _NEVER, 1.0)
    intruder = script == cast.NUMBERS["magician"]
    for clue in r.clues:
        seats, named = clue.of(SEAT_PARTS), np.isin(script, clue.of(CHARACTER_PARTS))
        if clue.topic in (speech.MY_DEMON, speech.MY_MINION):
            kind = DEMON if clue.topic == speech.MY_DEMON else MINION
            yield clue.at, seats, np.where((types == kind) | intruder, 1.0, doubt)
        elif clue.topic == speech.BLUFF:
            yield clue.at, others, np.where(named, doubt, 1.0)
        elif clue.form.name in _UNMASKING:
            yield clue.at, seats, np.where(script == clue.form.source, 1.0, 0.003)
        elif clue.of(CHARACTER_PARTS, clue.form.picks):
            yield clue.at, seats or others, np.where(named, 20.0 / (len(seats) or 6), 1.0)
    for night in sorted(r.grimoires)[:1]:
        for event in r.grimoires[night]:
            if event["character"] != NONE:
                changed = _HARDLY if night == 1 else 0.01
                yield 0, event["about"], np.where(script == event["character"], 1.0, changed)
    for at, seat in r.deaths:
        yield at, seat, np.where(types == DEMON, 0.4, 1.0)


def _of_claims(r: Reading, script: Any, habits: Habits) -> Iterator[Factor]:
    """Each seat's latest claim counts, in place of any before it."""
    rates, good = habits.rates, TYPE_OF[script] < MINION
    absent = max(good.sum() - r.setup.players + USUAL_MINIONS[r.setup.players] + 1, 1)
    honest, lying = rates[w.CLAIMS, w.OWN], rates[w.CLAIMS, w.ABSENT] / absent
    lying *= rates[w.CLAIMS + 2, w.KEPT]
    faking = 0.7 * rates[w.CLAIMS + 3 * w.MINION_SIDE, w.ABSENT] / absent
    earlier: dict[Seat, Any] = {}
    for at, seat, character in r.claims:
        now = np.where(good, honest * _believers(script, character) + lying, faking) + _NEVER
        yield at, seat, now / earlier.get(seat, 1.0)
        earlier[seat] = now


def likings(r: Reading, habits: Habits) -> Reals:
    """Their logs, by segment, seat and place on the script."""
    script = np.array(r.setup.script)
    logs = np.zeros((len(r.cuts), r.setup.players, len(script)))
    factors = [*_of_own_knowledge(r, script)] if r.tokens else []
    factors += _of_claims(r, script, habits) if habits.listening else ()
    for at, seats, factor in factors:
        logs[np.searchsorted(r.cuts, at, "right") :, seats] += np.log(factor)
    return logs


def awaited_reports(r: Reading, habits: Habits) -> dict[str, Any]:
    """The fields of `Notes` by which `evidence.foresee` guesses what each report will weigh."""
    rows, logs, heard = [], [], set()
    for clue in r.reports[: w.MAX_WISHES] if habits.listening else ():
        key = (clue.seat, packed(clue.topic, clue.date, clue.values))
        if key not in heard and parts.MARK not in clue.form.parts:
            heard.add(key)
            rows.append((clue.at, clue.date + clue.form.by_day, *key))
            seats = len(clue.of(SEAT_PARTS))
            ways = comb(r.setup.players - 1, seats) * 2.5 ** (len(clue.form.parts) - seats)
            false = max(habits.rates[w.REPORTS, w.BASELESS], _NEVER)
            logs.append(np.log([false, 1.0]) - habits.power[w.REPORTS] * np.log(ways))
    return {
        "report_count": len(rows),
        "reports": np.array(rows, np.int64).reshape(-1, 4),
        "if_false": np.array(logs).reshape(-1, 2),
    }
