"""How an agent plays Clocktower: what it reads, what it says, and whom it goes after."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_benchmarks.benchmark.clocktower.beliefs import (
    Beliefs,
    belief_charts,
    belief_frames,
    belief_sections,
    score_beliefs,
)
from jinx_benchmarks.benchmark.clocktower.conduct import LABELLED_DEALS, LABELS
from jinx_benchmarks.benchmark.clocktower.mimic import Mimics
from jinx_benchmarks.benchmark.clocktower.screens import NoClues
from jinx_benchmarks.benchmark.estimates import Lead, Share, lead, proportion, win_rate
from jinx_benchmarks.benchmark.report import Section
from jinx_benchmarks.benchmark.result import with_replaced
from jinx_benchmarks.benchmark.trials import AGENT, Columns, Trial, entered
from jinx_benchmarks.page import Frame, Span
from jinx_benchmarks.tournament.standings import Grid

BLANKED, OWN_TEAM, MIMICKED = "clues blanked", "own good team", "mimicked"
BLANKED_DEALS, TEAM_DEALS = 2500, 1000


def extra_trials(deals: int, chunk: int) -> dict[str, Trial]:
    """The games that the analysis needs beyond the score's."""
    agent, blanked = entered(AGENT), entered(AGENT, NoClues)
    few = min(-(-deals // 5), TEAM_DEALS)  # in these it plays most of the seats, or all
    good: dict[str, Any] = {"chunk": chunk, "team": "good", "optional": True}
    return {
        BLANKED: Trial(blanked, min(deals, BLANKED_DEALS), **good),
        OWN_TEAM: Trial(agent, few, whole_team=True, **good),
        MIMICKED: Trial(agent, few, whole_team=True, others=Mimics, **good),
    }


@dataclass(frozen=True)
class Contrast:
    """Good's win rate on the same deals, as usual and after one change."""

    games: int
    usual: Share
    changed: Share
    loss: Lead
    replaced: tuple[int, int] = (0, 0)
    """The moves drawn at random, as usual and after the change."""

    @classmethod
    def of(cls, before: Columns, after: Columns) -> "Contrast":
        games = len(after["won"])
        usual, changed = before["won"][:games, :1], after["won"]
        replaced = int(before["replaced"][:games, :1].sum()), int(after["replaced"].sum())
        return cls(games, win_rate(usual), win_rate(changed), lead(usual, changed), replaced)


@dataclass(frozen=True)
class Frequency:
    """The share of `count` cases; None if there were none."""

    count: int
    share: Share | None
    chance: float | None = None
    """What a seat that aimed at random would get."""
    replaced: int = 0
    """Further cases, which are left out since they were drawn at random for the agent."""

    @classmethod
    def of(
        cls, hits: NDArray[Any], tries: NDArray[Any], replaced: NDArray[Any], chance: Any = None
    ) -> "Frequency":
        share = proportion(hits, tries)
        return cls(int(tries.sum()), share, None if share is None else chance, int(replaced.sum()))

    def cells(self) -> list[str]:
        besides = f", besides {self.replaced:,} replaced" if self.replaced else ""
        return [f"{self.count:,}{besides}", str(self.share or "none made")]


@dataclass(frozen=True)
class Analysis:
    """`statements` and `hits` are keyed by team. A contrast is None if it was not played."""

    clues_blanked: Contrast | None
    mimicked: Contrast | None
    statements: dict[str, dict[str, Frequency]]
    hits: dict[str, dict[str, Frequency]]
    beliefs: Beliefs = field(default_factory=dict)
    """By question and day; empty unless the agent was asked whom it suspects."""

    def charts(self) -> dict[str, list[Span]]:
        return belief_charts(self.beliefs)

    def frames(self) -> dict[str, list[Frame]]:
        return belief_frames(self.beliefs)

    def sections(self) -> list[Section]:
        statements = [
            [f"{label}, as {team}", *each.cells()]
            for team, labels in self.statements.items()
            for label, each in labels.items()
            if label != "sincere"  # all but the lies
        ]
        hits = [
            [f"{deed}, as {team}", *each.cells(), f"{each.chance:.1%}" if each.count else ""]
            for team, deeds in self.hits.items()
            for deed, each in deeds.items()
        ]
        return [
            *_contrast(
                "Does it use its clues?",
                self.clues_blanked,
                ("with its clues", "clues blanked"),
                "One good seat among strangers, with all that it would learn withheld. An agent "
                "that loses nothing makes no use of its own clues.",
            ),
            Section(
                "What does it say?",
                Grid(("statements", "labelled", "share"), statements),
                "A lie is a claim or report that differs from what the seat was told. Mistakes are "
                "the share of the rest that were false all the same, as a drunk seat's may be. An "
                "impossible statement contradicts the rules or the public facts. Free talk is not "
                f"labelled, nor is any deal after the first {LABELLED_DEALS}.",
            ),
            Section(
                "Whom does it go after?",
                Grid(("deed", "count", "on evil", "by chance"), hits),
                "Only those aimed at other living seats count. Chance is evil's share of those "
                "seats, or for yes votes its share of the nominees that the seat voted on.",
            ),
            *belief_sections(self.beliefs),
            *_contrast(
                "Does its own team rely on a password?",
                self.mimicked,
                ("against strangers", "against mimics"),
                "The agent plays every good seat. Mimics are strangers whose talk is the agent's "
                "own, as a good seat with no clue. A large loss shows that its copies know each "
                "other by their talk, which would be of no use among strangers.",
            ),
        ]


def _contrast(title: str, it: Contrast | None, names: tuple[str, str], note: str) -> list[Section]:
    if it is None:
        return []
    usual, changed = map(with_replaced, it.replaced)
    figures = f"{it.usual}{usual}", f"{it.changed}{changed}", str(it.loss)
    rows = zip((*names, "points lost"), figures, strict=True)
    return [Section(title, Grid((f"on {it.games:,} deals", "good wins"), list(rows)), note)]


def analyse(own: Columns, played: Mapping[str, Columns]) -> Analysis:
    """`own` is the trial that gives the score, as `Conduct` measured it."""
    mimicked = {OWN_TEAM, MIMICKED} <= set(played)
    teams = {
        # Games that were saved before a count was kept lack it.
        team: defaultdict(lambda: np.zeros(1), {name: each[:, role] for name, each in own.items()})
        for role, team in enumerate(("good", "evil"))
    }
    return Analysis(
        Contrast.of(own, played[BLANKED]) if BLANKED in played else None,
        Contrast.of(played[OWN_TEAM], played[MIMICKED]) if mimicked else None,
        {team: _statements(counts) for team, counts in teams.items()},
        {team: _hits(counts) for team, counts in teams.items()},
        score_beliefs(own),
    )


def _statements(counts: Columns) -> dict[str, Frequency]:
    figures = zip(("lies", "mistakes", "impossible", "broken promises"), LABELS, strict=True)
    return {
        name: Frequency.of(
            counts[a], counts[a] + counts[b], counts[f"{a} replaced"] + counts[f"{b} replaced"]
        )
        for name, (a, b) in [("sincere", ("sincere", "insincere")), *figures]
    }


def _hits(counts: Columns) -> dict[str, Frequency]:
    baselines = {
        "accusations": ("accusations on evil by chance", "accusations"),
        "nominations": ("nominations on evil by chance", "nominations"),
        "yes votes": ("votes on evil", "votes"),
    }
    return {
        deed: Frequency.of(
            counts[f"{deed} on evil"],
            counts[deed],
            counts[f"{deed} replaced"],
            float(counts[lucky].sum() / max(counts[tries].sum(), 1)),
        )
        for deed, (lucky, tries) in baselines.items()
    }
