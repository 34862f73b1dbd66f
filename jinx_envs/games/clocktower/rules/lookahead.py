"""Finds whom a night or a vote will ask, by letting the real rules ask on a copy of the table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from jinx_envs.engine import Event, View
from jinx_envs.engine.lookahead import Question
from jinx_envs.engine.runtime.table import Table
from jinx_envs.games.clocktower.model import catalogue, events, parts
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import DEMON, NONE
from jinx_envs.games.clocktower.rules import night_order as order

_COPIES = len(catalogue.EVERY_COPY)
_NEVER = 99  # beats, which no move outlasts
# These can hand a seat an ability in mid-night, by a change of character or a return to life.
_RECASTERS = (
    *("philosopher", "snakecharmer", "pithag", "barber", "professor", "shabaloth", "alchemist"),
    *("engineer", "huntsman", "hatter", "summoner", "kazali", "wizard", "alhadikhia", "lilmonsta"),
)


def _fields(table: Table) -> Any:
    """The state by name. As an attribute, a compiled one's `copy` would be NumPy's method."""
    state = table.true_state
    return state if isinstance(state, np.void) else vars(state)


def _hold_still(copy: Table, seat: int) -> Table:
    copy.owed = copy.true_state.owed = 1 << seat
    copy.true_state.asked, copy.true_state.beats_left = 0, _NEVER
    return copy


def _skip_to(table: Table, **place: int) -> Table:
    """A copy that has gone on from another place in this stage, with nobody having acted."""
    copy = table.copy()
    for name, value in {"owed": 0, "acting": 0, "pick": 0, "beats_left": 1, **place}.items():
        _fields(copy)[name] = value
    copy.idle()
    return copy


class TownLookahead:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def question(self, view: View) -> Question:
        latest: dict[str, Event] = {}
        for event in reversed(view.events):
            if event.kind != "asked" or event["prompt"] <= events.TO_WAKE:
                latest.setdefault(event.kind, event)
            if event.kind == "night":
                break
        asked = latest["asked"]
        kind = events.PROMPTS[asked["prompt"]]
        about = latest["nominated"]["nominee"] if kind == "vote" else asked["topic"]
        return Question(kind, f"{latest['night']['night']} {kind} {about} {asked['by_lot']}")

    def alone(self, table: Table, seat: int) -> Table:
        return _hold_still(table.copy(), seat)

    def in_order(self, table: Table) -> bool:
        return not table.over and bool(table.true_state.stage == g.VOTE)

    def ahead(self, table: Table) -> dict[int, list[Table]]:
        found = defaultdict(list)
        for copy in (table, *(self._votes if self.in_order(table) else self._steps)(table)):
            for seat in copy.owing:
                found[seat].append(self.alone(copy, seat))
        return dict(found)

    def _votes(self, table: Table) -> Iterator[Table]:
        """A Butler may raise its hand, since its master might."""
        for voter in range(table.true_state.voter, self._setup.players):
            copy = _skip_to(table, voter=voter, votes=(1 << self._setup.players) - 1)
            if self.in_order(copy) and copy.true_state.voter == voter + 1:
                yield copy

    def _steps(self, table: Table) -> list[Table]:
        """A copy at each of tonight's later steps that has a choice, whether or not it wakes."""
        s, found = table.true_state, {}
        abilities = {*self._setup.script, int(s.lot)}
        for slot, step in enumerate(order.steps_under(self._setup.rules, min(s.day - 1, 1))):
            if step < 0 or order.CHOICE[step] == NONE or order.ABILITY[step] not in abilities:
                continue
            for which in catalogue.EVERY_COPY:
                if slot * _COPIES + which < self.place(table):
                    continue
                copy = _skip_to(table, slot=slot, copy=which)
                there = copy.true_state
                if there.night and not copy.over and there.step == step and there.slot <= slot + 1:
                    found[self.place(copy)] = copy
        return list(found.values())

    def beats_left(self, table: Table) -> int:
        return sum(int(each.true_state.beats_left) for each in (table, *self._steps(table)))

    def place(self, table: Table) -> int:
        return int(table.true_state.slot) * _COPIES + int(_fields(table)["copy"])

    def surprises(self, table: Table) -> list[int]:
        """One stretch ends with the Demons' attacks, and the other follows from the deaths."""
        tonight = [
            (self.place(each), catalogue.STEPS[each.true_state.step])
            for each in (table, *self._steps(table))
        ]
        kills = table.true_state.day > 1
        attacks = [place for place, step in tonight if kills and _is_attack(step)]
        cut, end = max(attacks, default=tonight[-1][0]), tonight[-1][0]
        stretches, recast = set(), False
        for place, step in tonight:
            told = self._setup.offers("lunatic") and _is_attack(step)
            if recast or told or (place > cut and self._follows_deaths(step)):
                stretches.add(cut if place <= cut else end)
            recast = recast or catalogue.CHARACTERS[step.source].id in _RECASTERS
        return sorted(stretches)

    def _follows_deaths(self, step: catalogue.Step) -> bool:
        woken = step.when in (catalogue.TRIGGERED, catalogue.ALWAYS) or self._setup.offers("pixie")
        return woken or bool(catalogue.TOPICS[step.topic].targets & parts.LIVING)

    def upsets(self, events: Sequence[Event]) -> bool:
        """A new token, or word of the Lunatic, which a Demon is meant to have before it attacks."""
        learnt = (catalogue.TOPICS[event["topic"]] for event in events if event.kind == "learnt")
        lunatic = any(topic.name.startswith("lunatic") for topic in learnt)
        return lunatic or any(event.kind == "token" for event in events)


def _is_attack(step: catalogue.Step) -> bool:
    return catalogue.CHARACTERS[step.source].type == DEMON and step.when == catalogue.EACH_NIGHT
