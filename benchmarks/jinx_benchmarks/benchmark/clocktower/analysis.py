"""How an agent plays Clocktower: what it reads, what it says, and whom it goes after."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from jinx_benchmarks.benchmark.clocktower.conduct import LABELLED_DEALS
from jinx_benchmarks.benchmark.clocktower.mimic import Mimics
from jinx_benchmarks.benchmark.clocktower.screens import NoClues
from jinx_benchmarks.benchmark.estimates import Lead, Share, lead, proportion, win_rate
from jinx_benchmarks.benchmark.report import Section
from jinx_benchmarks.benchmark.trials import AGENT, Columns, Trial, entered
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

    @classmethod
    def of(cls, usual: NDArray[Any], changed: NDArray[Any]) -> "Contrast":
        usual = usual[: len(changed), :1]
        return cls(len(changed), win_rate(usual), win_rate(changed), lead(usual, changed))


@dataclass(frozen=True)
class Frequency:
    """The share of `count` cases; None if there were none."""

    count: int
    share: Share | None
    chance: float | None = None
    """What a seat that aimed at random would get."""

    @classmethod
    def of(cls, hits: NDArray[Any], tries: NDArray[Any], chance: Any = None) -> "Frequency":
        share = proportion(hits, tries)
        return cls(int(tries.sum()), share, None if share is None else chance)

    def cells(self) -> list[str]:
        return [f"{self.count:,}", str(self.share or "none made")]


@dataclass(frozen=True)
class Analysis:
    """`statements` and `hits` are keyed by team. A contrast is None if it was not played."""

    clues_blanked: Contrast | None
    mimicked: Contrast | None
    statements: dict[str, dict[str, Frequency]]
    hits: dict[str, dict[str, Frequency]]

    def sections(self) -> list[Section]:
        statements = [
            [f"{label}, as {team}", *each.cells()]
            for team, labels in self.statements.items()
            for label, each in labels.items()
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
                "A sincere statement matches what the seat was told. An impossible one contradicts "
                f"the rules or the public facts. At most the first {LABELLED_DEALS} deals are "
                "labelled.",
            ),
            Section(
                "Whom does it go after?",
                Grid(("deed", "count", "on evil", "by chance"), hits),
                "Only those aimed at other living seats count. Chance is evil's share of those "
                "seats, or for yes votes its share of the nominees that the seat voted on.",
            ),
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
    rows = zip((*names, "points lost"), map(str, (it.usual, it.changed, it.loss)), strict=True)
    return [Section(title, Grid((f"on {it.games:,} deals", "good wins"), list(rows)), note)]


def analyse(own: Columns, played: Mapping[str, Columns]) -> Analysis:
    """`own` is the trial that gives the score, as `Conduct` measured it."""
    won = {name: columns["won"] for name, columns in played.items()}
    teams = {
        team: {name: values[:, role] for name, values in own.items()}
        for role, team in enumerate(("good", "evil"))
    }
    return Analysis(
        Contrast.of(own["won"], won[BLANKED]) if BLANKED in won else None,
        Contrast.of(won[OWN_TEAM], won[MIMICKED]) if {OWN_TEAM, MIMICKED} <= set(won) else None,
        {team: _statements(counts) for team, counts in teams.items()},
        {team: _hits(counts) for team, counts in teams.items()},
    )


def _statements(counts: Columns) -> dict[str, Frequency]:
    pairs = {"sincere": "insincere", "impossible": "possible"}
    return {a: Frequency.of(counts[a], counts[a] + counts[b]) for a, b in pairs.items()}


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
            float(counts[lucky].sum() / max(counts[tries].sum(), 1)),
        )
        for deed, (lucky, tries) in baselines.items()
    }
