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
from jinx_envs.games.clocktower.worlds.deals import Deals
from jinx_envs.games.clocktower.worlds.habits import BLIND, Habits, habits_of
from jinx_envs.games.clocktower.worlds.likings import SECRETIVE, likings, pair_likings
from jinx_envs.games.clocktower.worlds.reading import Reading
from jinx_envs.games.clocktower.worlds.reports import awaited, report_notes
from jinx_envs.games.clocktower.worlds.state import World
from jinx_envs.games.clocktower.worlds.wishes import forms, marks, tokens, wish_notes, wishes

if TYPE_CHECKING:
    from jinx_envs.engine import Game

_LEEWAY = 0.1  # for a Storyteller whose default choices cannot explain the history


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
        wished, shown = wishes(reading, reports, leniency > 0), tokens(reading, habits.listening)
        notes = {
            **habits.notes(),
            **wish_notes(wished),
            **report_notes(reading, reports),
            "deciding": view.deciding,
            "secretive": reading.set_of(cast.NUMBERS[each] for each in SECRETIVE),
            "leeway": [max(habits.leeway, _LEEWAY if leniency > 1 else 0.0)],
            "forms": forms(),
            "tokens": shown,
        }
        overheard = evidence.NOTED | (evidence.WEIGHED if habits.listening else 0)
        deals = Deals(setup, likings(reading, habits, reports), pair_likings(reading, habits))
        settings = {"notes": notes, "brief": {"overheard": overheard}}
        return Briefing(reading.cuts, settings, deals, marks(reading, wished, tuple(shown)))

    def unread(self, record: np.dtype[np.void]) -> list[tuple[int, int]]:
        """No rule reads a view's bits, and a small game fills few of its numbers."""
        fields: Any = record.fields
        views, start = fields["views"][:2]
        bits, numbers, end = (start + views.fields[x][1] for x in ("bits", "numbers", "declared"))
        used = self.game.players * self.game.settings()["plan"]["number_count"]
        return [(bits, numbers), (numbers + used, end)]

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
