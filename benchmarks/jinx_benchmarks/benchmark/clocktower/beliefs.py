"""How near an agent's suspicions came to the truth, day by day."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_benchmarks.benchmark.clocktower.probes import (
    AGENT,
    ASKED,
    PRIOR,
    PROBED_DEALS,
    SAMPLED,
    SOURCES,
    TRUTH,
    WORLDS,
    column,
)
from jinx_benchmarks.benchmark.estimates import Share, lead, win_rate
from jinx_benchmarks.benchmark.report import Section
from jinx_benchmarks.benchmark.trials import Columns
from jinx_benchmarks.page import Frame, Span
from jinx_benchmarks.tournament.standings import Grid
from jinx_envs.engine.worlds.charts import Course, draw_course

TITLES = {"evil": "Does it know who is evil?", "demon": "Does it know who is the Demon?"}
ALL_DAYS = "all"
_DRAWN = {"evil": "The chance that each seat is evil", "demon": "The chance that each is the Demon"}
_DRAWN_NOTE = "Seats count clockwise from the agent's. “Yes” marks the truth on the last day shown."
_FEWEST_DRAWN = 0.1  # of the games; a rarer day's interval would swamp the chart
_NOTE = (
    "A seat that takes itself for good is asked once a day, after the talk, for a chance for each "
    "other seat. The Brier score is their mean squared error, so lower is better. The prior "
    "spreads the usual number evenly, and “scripted” is that agent's belief in the same seat at "
    "the same moment. So is “worlds”, the sampler's, if it was asked for. A blank answer counts as "
    f"the prior. At most the first {PROBED_DEALS:,} deals are asked."
)


@dataclass(frozen=True)
class Belief:
    """One question on one day, or on all. The dicts are keyed by whose belief it was."""

    games: int
    brier: dict[str, Share]
    top_suspect_right: dict[str, Share]
    agent_gains: dict[str, Share]
    """How much lower the agent's Brier score is than another's, in the same games."""
    blanks: int
    """The times that the agent gave no usable answer."""
    example: dict[str, list[float]] = field(default_factory=dict)
    """In one game, the same on each day: the chances and the truth, clockwise from the seat."""

    @classmethod
    def of(cls, columns: Columns, question: str, days: slice) -> "Belief":
        asked = columns[ASKED][..., days].sum(axis=(1, 2))

        def by_deal(measure: str, source: str) -> NDArray[Any]:
            sums = columns[column(question, measure, source)][..., days].sum(axis=(1, 2))
            means: NDArray[Any] = sums[asked > 0] / asked[asked > 0]
            return means

        # A run that was resumed may have asked the sampler in only some games.
        sampled = SAMPLED in columns and np.array_equal(columns[SAMPLED], columns[ASKED])
        sources = [source for source in SOURCES if sampled or source != WORLDS]
        errors = {source: by_deal("error", source) for source in sources}
        return cls(
            np.count_nonzero(asked).item(),
            {source: win_rate(error) for source, error in errors.items()},
            {source: win_rate(by_deal("hits", source)) for source in sources},
            {source: lead(errors[source], errors[AGENT]) for source in sources[1:]},
            int(columns[column(question, "blanks")][..., days].sum()),
            _example(columns, question, days, [*sources, TRUTH]),
        )

    def cells(self) -> list[str]:
        own, gain = self.brier[AGENT], self.agent_gains[PRIOR]
        return [
            f"{self.games:,}",
            f"{own.value:.3f}" + f" with {self.blanks:,} blank" * bool(self.blanks),
            *(f"{score.value:.3f}" for source, score in self.brier.items() if source != AGENT),
            f"{gain.value:+z.3f} ({gain.low:+z.3f} to {gain.high:+z.3f})",
            str(self.top_suspect_right[AGENT]),
        ]


def _example(columns: Columns, question: str, days: slice, sources: list[str]) -> dict[str, Any]:
    """From the first of the games in which the seat was asked most often."""
    if (truth := columns.get(column("evil", "chances", TRUTH))) is None or days.start is None:
        return {}
    kept = np.asarray(truth.any(axis=-1))
    game = np.unravel_index(kept.sum(axis=-1).argmax(), kept.shape[:-1])
    names = {source: column(question, "chances", source) for source in sources if source != PRIOR}
    day = (*game, days.start)
    return {source: columns[name][day].tolist() for source, name in names.items() if kept[day]}


Beliefs = dict[str, dict[str, Belief]]
"""By question, and then by day, from "1", or "all"."""


def score_beliefs(columns: Columns) -> Beliefs:
    if ASKED not in columns or not columns[ASKED].any():
        return {}
    asked = np.flatnonzero(columns[ASKED].any(axis=(0, 1))).tolist()
    days = {str(day + 1): slice(day, day + 1) for day in asked} | {ALL_DAYS: slice(None)}
    return {
        question: {name: Belief.of(columns, question, span) for name, span in days.items()}
        for question in TITLES
    }


def belief_sections(beliefs: Beliefs) -> list[Section]:
    others = list(beliefs["evil"][ALL_DAYS].agent_gains) if beliefs else []
    header = ("day", "games", "Brier", *others, "gain on the prior", "top suspect is right")
    return [
        Section(
            TITLES[question],
            Grid(header, [(day, *belief.cells()) for day, belief in days.items()]),
            "As above." if place else _NOTE,
        )
        for place, (question, days) in enumerate(beliefs.items())
    ]


def belief_charts(beliefs: Beliefs) -> dict[str, list[Span]]:
    """By the title of its section: how often each top suspect was right, day by day."""
    return {
        TITLES[question]: [
            Span(f"day {day}, {source}", share.value, share.low, share.high, source == AGENT)
            for day, belief in days.items()
            if day != ALL_DAYS and belief.games >= _FEWEST_DRAWN * days[ALL_DAYS].games
            for source, share in belief.top_suspect_right.items()
        ]
        for question, days in beliefs.items()
    }


def belief_frames(beliefs: Beliefs) -> dict[str, list[Frame]]:
    """By the title of its section: a picture of each source's belief through one game."""
    frames: dict[str, list[Frame]] = {}
    for question, days in beliefs.items():
        if not (shown := {day: each.example for day, each in days.items() if each.example}):
            continue
        *_, last = shown.values()
        names = [f"seat +{steps}" for steps in range(len(last[TRUTH]))]
        guilty = np.flatnonzero(last[TRUTH]).tolist()
        frames[TITLES[question]], labels = [], [f"day {day}" for day in shown]
        for source in (source for source in last if source != TRUTH):
            course = Course(labels, np.array([example[source] for example in shown.values()]))
            picture = draw_course(_DRAWN[question], names, course, 0, guilty)
            frames[TITLES[question]].append(Frame(source, picture, _DRAWN_NOTE))
    return frames
