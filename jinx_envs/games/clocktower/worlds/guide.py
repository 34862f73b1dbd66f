"""Clocktower's guide to the sampler of worlds."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine import Event, View
from jinx_envs.engine.worlds import trail
from jinx_envs.engine.worlds.guide import Briefing, Guide
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import catalogue, events, speech
from jinx_envs.games.clocktower.model.terms import NONE, TYPE_NAMES
from jinx_envs.games.clocktower.worlds import decisions, evidence, messages, storyteller
from jinx_envs.games.clocktower.worlds.arranged import ArrangedDeals
from jinx_envs.games.clocktower.worlds.deals import Deals
from jinx_envs.games.clocktower.worlds.habits import BLIND, Habits, habits_of
from jinx_envs.games.clocktower.worlds.likings import SECRETIVE, hunches, likings, pair_likings
from jinx_envs.games.clocktower.worlds.reading import Reading
from jinx_envs.games.clocktower.worlds.reports import awaited, report_notes
from jinx_envs.games.clocktower.worlds.state import MAX_CLUES, World
from jinx_envs.games.clocktower.worlds.wishes import forms, marks, tokens, wish_notes, wishes

if TYPE_CHECKING:
    from jinx_envs.engine import Game

_LEEWAY = 0.1  # for a Storyteller whose default choices cannot explain the history
_TOLL = 0.25  # or a last resort whose deals all fail at once could draw them for many minutes


def _bytes_of(record: Any, path: str, first: int = 0) -> tuple[int, int]:
    """Where a field of a record starts and ends, but for its `first` items."""
    start = 0
    for name in path.split("."):
        record, offset = record.fields[name][:2]
        start += offset
    return start + first * record.base.itemsize, start + record.itemsize


class TownGuide(Guide):
    game: "Game[Any]"
    stand_ins: ClassVar = {
        **storyteller.STAND_INS,
        **messages.STAND_INS,
        trail.foresee: evidence.foresee,
        trail.decide: decisions.decide,
        trail.overhear: evidence.overhear,
        trail.sum_up: evidence.sum_up,
    }
    implied = ("outsider_count", "balloonist_outsider")
    leniencies = 3
    redeals = hasty = True

    @property
    def state_type(self) -> type:
        return World

    def told(self, view: View) -> Sequence[Event]:
        """Words alone were carried aloud by a pass, and in a whisper by trust in the speaker."""
        if not self.game.free_talk:
            return view.events
        told, day = [], 0
        for event in view.events:
            day = event["day"] if event.kind == "dawn" else day
            if event.kind != "spoke":
                told.append(event)
            elif event["listener"] != NONE:
                values = (event["seat"], speech.TRUST, day, event["seat"], NONE, NONE)
                names = events.EVENTS[events.WHISPERED].split()[1:]
                told.append(Event("whispered", dict(zip(names, values, strict=True))))
        return told

    def summarise(self, model: Any) -> Habits:
        return habits_of(self.game, model)

    def brief(self, view: View, summary: Habits | None, leniency: int) -> Briefing:
        habits, setup = summary or BLIND, self.game.options.setup
        reading = Reading(setup, view.seat or 0, self.told(view))
        reports = awaited(reading, habits)
        logs = likings(reading, habits, reports, wide=leniency > 0)
        wished = wishes(reading, reports, logs.sum(0), habits.listening, wide=leniency > 0)
        shown = tokens(reading, habits.listening)
        claimed_at = {seat: at + 1 for at, seat, _ in reading.claims if habits.listening}
        leeway = max(habits.leeway, _LEEWAY if leniency > 1 else 0.0)
        notes = {
            **habits.notes(),
            **wish_notes(wished),
            **report_notes(reading, reports),
            "deciding": view.deciding,
            "secretive": reading.set_of(cast.NUMBERS[each] for each in SECRETIVE),
            "leeway": [leeway],
            "repeats": habits.repeats,
            "forms": forms(),
            "tokens": shown,
            "claimed_at": [claimed_at.get(seat, 0) for seat in range(setup.players)],
        }
        overheard = evidence.NOTED | (evidence.WEIGHED if habits.listening else 0)
        if leniency and not habits.listening:
            logs[-1] += hunches(reading)
        pairs = pair_likings(reading, habits)
        arranged = self.game.settings()["plan"]["arranging"] and not habits.repeats
        if arranged:
            deals: Deals = ArrangedDeals(self.game, logs, pairs, shown, leeway)
        else:
            deals = Deals(setup, logs, pairs, habits.repeats)
        return Briefing(
            reading.cuts,
            {"notes": notes, "brief": {"overheard": overheard}},
            deals,
            habits.flattening,
            marks(reading, wished, tuple(shown)),
            _TOLL if arranged and leniency else 0.0,
        )

    def unread(self, record: np.dtype[np.void]) -> list[tuple[int, int]]:
        """No rule reads a view's bits, no choice takes a hint, and a small game leaves room."""
        players, numbers = self.game.players, self.game.settings()["plan"]["number_count"]
        gaps = [
            _bytes_of(record, "plan"),
            _bytes_of(record, "views.bits"),
            _bytes_of(record, "views.numbers", players * numbers),
            _bytes_of(record, "trail.taken"),
            _bytes_of(record, "town.clues", players * MAX_CLUES),
        ]
        return sorted(gaps)

    def questions(self) -> list[str]:
        script = [catalogue.CHARACTERS[each].id for each in self.game.options.setup.script]
        return ["evil", "demon", "good", *(name.lower() for name in TYPE_NAMES[:-1]), *script]

    def answers(self, question: str, facts: NDArray[np.int16]) -> NDArray[np.bool_]:
        n, types = self.game.players, [name.lower() for name in TYPE_NAMES]
        flags, characters = facts[:, :n], facts[:, n : 2 * n]
        found: NDArray[np.bool_]
        if question in self.game.teams:
            found = flags & 1 == self.game.teams.index(question)
        elif question == "demon":
            found = flags & evidence.DEMON_FACT != 0
        elif question in types:
            found = catalogue.TYPE_OF[characters] == types.index(question)
        else:
            ids = {each.id: number for number, each in catalogue.CHARACTERS.items()}
            found = characters == ids[question]
        return found
