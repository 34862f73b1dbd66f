"""Clocktower's guide to the sampler of worlds."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine import Event, View
from jinx_envs.engine.worlds import trail
from jinx_envs.engine.worlds.guide import Briefing, Guide
from jinx_envs.games.clocktower.model import catalogue, events, speech
from jinx_envs.games.clocktower.model.terms import NONE, TYPE_NAMES
from jinx_envs.games.clocktower.worlds import decisions, evidence, messages, storyteller
from jinx_envs.games.clocktower.worlds.deals import Deals
from jinx_envs.games.clocktower.worlds.habits import BLIND, Habits, habits_of
from jinx_envs.games.clocktower.worlds.likings import awaited_reports, likings
from jinx_envs.games.clocktower.worlds.reading import Reading
from jinx_envs.games.clocktower.worlds.state import World
from jinx_envs.games.clocktower.worlds.wishes import forms, tokens, wishes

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
        notes = {
            **habits.notes(),
            **wishes(reading, habits.listening, wide=leniency > 0),
            **awaited_reports(reading, habits),
            "deciding": view.deciding,
            "leeway": [max(habits.leeway, _LEEWAY if leniency > 1 else 0.0)],
            "forms": forms(),
            "tokens": tokens(reading, habits.listening),
        }
        overheard = evidence.NOTED | (evidence.WEIGHED if habits.listening else 0)
        settings = {"notes": notes, "brief": {"overheard": overheard}}
        return Briefing(reading.cuts, settings, Deals(setup, likings(reading, habits)))

    def agrees(self, earlier: Briefing, view: View, later: Briefing) -> bool:
        """So it is while nothing new has been heard of the past, as through a day's votes."""
        before, after = earlier.settings["notes"], later.settings["notes"]
        same = all(
            np.array_equal(before[key], after[key]) for key in ("wishes", "tokens", "leeway")
        )
        return view.deciding and same and len(earlier.cuts) == len(later.cuts)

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
