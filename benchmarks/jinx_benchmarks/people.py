"""How people did against each agent, with 95% intervals over people, and its part of a report."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, NamedTuple

from jinx_benchmarks.intervals import mean_share
from jinx_benchmarks.page import Page
from jinx_benchmarks.shared_tables import SharedTables
from jinx_benchmarks.tournament.standings import Grid, Rate, printable
from jinx_envs import Game


class Outcome(NamedTuple):
    """One person's share of the win in one game."""

    person: Hashable
    against: str
    share: float
    team: str | None = None
    tablemates: frozenset[Hashable] = frozenset()
    """The other people at the table."""


@dataclass(frozen=True)
class PeopleRate:
    people: int
    games: int
    win_rate: float
    low: float | None
    high: float | None

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return f"{self.win_rate:.1%} (no interval)"
        return str(Rate(self.win_rate, self.low, self.high))


def people_rate(outcomes: Iterable[Outcome]) -> PeopleRate:
    """The mean of each person's own win rate. One person says nothing of how people vary."""
    shares, outcomes = defaultdict(list), list(outcomes)
    for outcome in outcomes:
        shares[outcome.person].append(outcome.share)
    means = [fmean(own) for own in shares.values()]
    if not means:
        raise ValueError("a win rate needs at least one game")
    if any(each.tablemates for each in outcomes):
        tables = SharedTables([each.tablemates | {each.person} for each in outcomes])
        weights = [1 / len(shares[each.person]) for each in outcomes]
        rate = tables.share([each.share for each in outcomes], weights).estimate
        return PeopleRate(len(means), len(outcomes), fmean(means), rate.low, rate.high)
    squares = sum(mean**2 for mean in means)
    low, high = mean_share(sum(means), squares, len(means)) if len(means) > 1 else (None, None)
    return PeopleRate(len(means), sum(map(len, shares.values())), fmean(means), low, high)


class PeopleStandings:
    """People's win rates at one game with one set of options, keyed by opponent."""

    def __init__(
        self, game: Game[Any], outcomes: Sequence[Outcome], condition: str | None = None
    ) -> None:
        self.game, self.condition = game, condition
        self.against: dict[str, PeopleRate] = {}
        self.by_team: dict[str, dict[str, PeopleRate]] = {}
        for name in sorted({each.against for each in outcomes}):
            met = [each for each in outcomes if each.against == name]
            sides = {team: [each for each in met if each.team == team] for team in game.teams}
            self.against[name] = people_rate(met)
            self.by_team[name] = {team: people_rate(side) for team, side in sides.items() if side}

    @property
    def fair_share(self) -> float | None:
        """With teams there is none: they differ in size and in strength."""
        return None if self.game.teams else 1 / self.game.players

    @property
    def suffix(self) -> str:
        """For a heading."""
        return f" (condition: {printable(self.condition)})" if self.condition else ""

    def as_dict(self) -> dict[str, Any]:
        return {
            "game": self.game.name,
            "rules_version": self.game.version,
            "options": self.game.options.as_dict(),
            "condition": self.condition,
            "fair_share": self.fair_share,
            "against": {name: asdict(rate) for name, rate in self.against.items()},
            "by_team": {
                name: {team: asdict(rate) for team, rate in rates.items()}
                for name, rates in self.by_team.items()
            },
        }

    def grid(self) -> Grid:
        rows = [
            (
                printable(name),
                *([team] if self.game.teams else []),
                *(str(rate), f"{rate.people:,}", f"{rate.games:,}"),
            )
            for name, overall in self.against.items()
            for team, rate in {"either": overall, **self.by_team[name]}.items()
        ]
        who = ("in the other seats", "the person's team") if self.game.teams else ("against",)
        return Grid((*who, "people's win rate", "people", "their games"), rows)

    def method(self) -> str:
        fair = (
            "The other seats include the person's teammates. The teams are unequal, so compare "
            "the rows of one team."
            if self.fair_share is None
            else f"A fair share is {self.fair_share:.1%}."
        )
        return f"Each person counts once, however many games they played. Intervals are 95%. {fair}"


def add_people(page: Page, standings: PeopleStandings) -> None:
    subject = "People's win rates" if standings.game.teams else "People against each agent"
    page.heading(f"{subject}: {standings.game.title}{standings.suffix}")
    page.table(*standings.grid())
    page.paragraph(standings.method())
