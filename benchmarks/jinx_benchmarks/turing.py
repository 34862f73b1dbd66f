"""What people made of the other seats, and what each agent did for its team."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from jinx_benchmarks.page import Page, Span
from jinx_benchmarks.shared_tables import Estimate, Party, SharedTables
from jinx_benchmarks.tournament.standings import Grid, printable

WANTED_POINTS = 5
REAL_PEOPLE = "real people"


class Judgement(NamedTuple):
    """One person's marks for one other seat."""

    party: Party
    agent: str | None
    """Who was really there: None for a person."""
    taken_for_person: bool
    wanted: int
    """As a teammate, from 1 to `WANTED_POINTS`."""


class Lineup(NamedTuple):
    """One game of two teams."""

    party: Party
    teams: tuple[Sequence[str | None], Sequence[str | None]]
    """The agent in each seat of each team, or None for a person."""
    first_won: float


@dataclass(frozen=True)
class Impression:
    judgements: int
    taken_for_person: Estimate
    wanted: Estimate
    beside_people: Estimate | None
    """`taken_for_person`, less that of real people."""


def impressions(judgements: Sequence[Judgement]) -> dict[str | None, Impression]:
    """By agent, after real people, whose key is None."""
    if not judgements:
        return {}
    tables = SharedTables([each.party for each in judgements])
    taken = [each.taken_for_person for each in judgements]
    wanted = [(each.wanted - 1) / (WANTED_POINTS - 1) for each in judgements]
    names = sorted({each.agent for each in judgements}, key=lambda name: name or "")
    rows = {name: [each.agent == name for each in judgements] for name in names}
    shares = {name: tables.share(taken, rows[name]) for name in names}
    return {
        name: Impression(
            sum(rows[name]),
            shares[name].estimate,
            _on_the_scale(tables.share(wanted, rows[name]).estimate),
            tables.difference(shares[name], shares[None]) if name and None in shares else None,
        )
        for name in names
    }


def _on_the_scale(share: Estimate) -> Estimate:
    ends = [1 + (WANTED_POINTS - 1) * end for end in (share.low, share.high) if end is not None]
    return Estimate(1 + (WANTED_POINTS - 1) * share.value, *ends)


def team_effects(games: Sequence[Lineup]) -> dict[str, Estimate | None]:
    """What a team's chance of winning gains when an agent has one of its seats in a person's place.

    It regresses the first team's wins on how many more seats each agent had on that team than on
    the other. None means that the games cannot tell.
    """
    names = sorted({name for game in games for team in game.teams for name in team if name})
    if not names:
        return {}
    sizes = [len(game.teams[0]) for game in games]
    columns = [[a.count(name) - b.count(name) for _, (a, b), _ in games] for name in names]
    columns += [[size == each for each in sizes] for size in sorted(set(sizes))]
    tables = SharedTables([game.party for game in games])
    slopes = tables.slopes(np.array(columns).T, [game.first_won for game in games])
    return dict(zip(names, slopes, strict=False))


def _points(estimate: Estimate | None, otherwise: str) -> str:
    return estimate.shown("+.1%") if estimate else otherwise


class AgentsAmongPeople:
    """A report's part on one condition. Either half is empty where it does not apply."""

    def __init__(self, judgements: Sequence[Judgement], games: Sequence[Lineup]) -> None:
        self.impressions, self.effects = impressions(judgements), team_effects(games)

    def as_dict(self) -> dict[str, Any]:
        people = self.impressions.get(None)
        return {
            "real_people": asdict(people) if people else None,
            "agents": {name: asdict(each) for name, each in self.impressions.items() if name},
            "effect_on_team": {name: each and asdict(each) for name, each in self.effects.items()},
        }

    def parts(self) -> list[tuple[str, Grid, str]]:
        """Each table that has rows, between its heading and its method."""
        header = ("who was there", "taken for a person", "difference from people")
        marks = Grid(
            (*header, f"wanted as a teammate, 1 to {WANTED_POINTS}", "judgements"),
            [
                (
                    printable(name or REAL_PEOPLE),
                    each.taken_for_person.shown(),
                    _points(each.beside_people, ""),
                    each.wanted.shown(".2f"),
                    f"{each.judgements:,}",
                )
                for name, each in self.impressions.items()
            ],
        )
        effects = Grid(
            ("agent", "change in its team's win rate"),
            [
                (printable(name), _points(each, "cannot be told"))
                for name, each in self.effects.items()
            ],
        )
        shared = "Intervals are 95%, and allow for people who shared a table."
        parts = [
            ("Person or bot?", marks, f"Each judgement counts once. {shared}"),
            (
                "Each agent's effect on its teammates' wins",
                effects,
                "In percentage points, for each seat of a team that the agent has in place of a "
                f"person. {shared}",
            ),
        ]
        return [part for part in parts if part[1].rows]

    def add_to(self, page: Page, suffix: str = "") -> None:
        spans = [
            Span(printable(name or REAL_PEOPLE), rate.value, rate.low, rate.high, name is None)
            for name, each in self.impressions.items()
            if (rate := each.taken_for_person).low is not None and rate.high is not None
        ]
        for heading, grid, method in self.parts():
            page.heading(heading + suffix)
            if spans:
                page.paragraph("How often each was taken for a person:")
                page.spans(spans)
                spans = []
            page.table(*grid)
            page.paragraph(method)
