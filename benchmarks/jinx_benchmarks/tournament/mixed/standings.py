"""What mixed tables show: how often a seat wins with each agent in it, as each team."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from jinx_benchmarks.intervals import Z
from jinx_benchmarks.tournament.mixed.tally import MixedTally
from jinx_benchmarks.tournament.ratings import ELO
from jinx_benchmarks.tournament.standings import Grid, Rate, Rating, heading, play_warnings
from jinx_benchmarks.tournament.tally import Numbers
from jinx_envs.engine.files import stamp
from jinx_envs.engine.spreadsheets import printable

FORMAT_VERSION = 1


@dataclass(frozen=True)
class MixedStandings:
    """Every mapping is keyed by agent, best rating first. Overall figures average the teams."""

    tally: MixedTally
    ratings: dict[str, Rating]
    team_ratings: dict[str, dict[str, Rating]]
    win_rates: dict[str, Rate]
    by_team: dict[str, dict[str, Rate]]
    seats: dict[str, list[int]]
    """The seats that each agent held as each team, or in all where the game has no teams."""

    def as_dict(self) -> dict[str, Any]:
        def plain(figures: dict[str, Any]) -> dict[str, Any]:
            return {key: asdict(figure) for key, figure in figures.items()}

        content = {
            **heading(self.tally),
            "ratings": {
                name: {**asdict(rating), "by_team": plain(self.team_ratings[name])}
                for name, rating in self.ratings.items()
            },
            "win_rates": plain(self.win_rates),
            "by_team": {name: plain(rates) for name, rates in self.by_team.items()},
            "seats": self.seats,
            "warnings": self.warnings(),
        }
        return stamp("mixed-standings", FORMAT_VERSION, content)

    def method(self) -> str:
        tally = self.tally
        overall = " Overall figures are the mean of the teams'." if tally.teams else ""
        return (
            f"In each of {tally.games:,} games, every seat's agent is drawn by itself. "
            f"A win rate is that of one seat among the whole field.{overall} "
            f"A fair share is {tally.fair_share:.1%}. Intervals are 95%."
        )

    def warnings(self) -> list[str]:
        found = play_warnings(self.tally)
        sides = [f" as {team}" for team in self.tally.teams] or [""]
        for name, seats in self.seats.items():
            found += [
                f"{printable(name)} never played{side}, so its figures mean nothing; "
                "play more games."
                for side, count in zip(sides, seats, strict=True)
                if not count
            ]
        return found

    def leaderboard_grid(self) -> Grid:
        rows = [
            (printable(name), str(rating), str(self.win_rates[name]), f"{sum(self.seats[name]):,}")
            for name, rating in self.ratings.items()
        ]
        return Grid(("agent", "rating", "win rate", "seats"), rows)

    def team_grid(self, team: str) -> Grid:
        """The best of that team first."""
        side = self.tally.teams.index(team)
        names = sorted(self.ratings, key=lambda name: -self.team_ratings[name][team].rating)
        rows = [
            (
                printable(name),
                str(self.team_ratings[name][team]),
                str(self.by_team[name][team]),
                f"{self.seats[name][side]:,}",
            )
            for name in names
        ]
        return Grid(("agent", f"rating as {team}", f"win rate as {team}", "seats"), rows)

    def lines(self) -> list[str]:
        grids = [self.leaderboard_grid(), *map(self.team_grid, self.tally.teams)]
        tables = [line for grid in grids for line in (*grid.lines(), "")]
        return [*tables, self.method(), *(f"Warning: {each}" for each in self.warnings())]


def _moments(tally: MixedTally) -> tuple[Numbers, Numbers]:
    """Each place's wins for each seat held, and the covariance of those ratios over games.

    As in Agresti and Coull's interval, each place gets about two made-up wins and two losses. That
    keeps its rating finite, and its interval open.
    """
    wins, seats = np.split(tally.counts, 2)
    padded = seats + Z**2
    rates = (wins + Z**2 / 2) / padded
    residual = np.hstack([np.eye(len(rates)), -np.diag(rates)])  # wins, less those expected
    made_up = Z**2 / 2 * (rates**2 + (1 - rates) ** 2)
    spread = residual @ tally.products @ residual.T + np.diag(made_up)
    return rates, spread / np.outer(padded, padded)


def mixed_standings(tally: MixedTally) -> MixedStandings:
    if not tally.deals:
        raise ValueError("the tournament has finished no game yet")
    names, sides = tally.agents, tally.sides
    padded, covariance = _moments(tally)
    wins, seats = np.split(tally.counts, 2)
    seen = np.divide(wins, seats, out=padded.copy(), where=seats > 0)

    def reach(slopes: Numbers) -> Numbers:
        return Z * np.sqrt(np.maximum(np.einsum("fp,pq,fq->f", slopes, covariance, slopes), 0))

    # Each figure is a weighted sum over places: one of them, or the mean of an agent's.
    def rates(weights: Numbers) -> list[Rate]:
        rate, centre, either = weights @ seen, weights @ padded, reach(weights)
        low, high = np.clip(centre - either, 0, rate), np.clip(centre + either, rate, 1)
        return list(map(Rate, rate.tolist(), low.tolist(), high.tolist()))

    def ratings(weights: Numbers) -> list[Rating]:
        above_field = ELO * weights @ np.kron(np.eye(len(names)) - 1 / len(names), np.eye(sides))
        points = above_field @ np.log(padded / (1 - padded))
        either = reach(above_field / (padded * (1 - padded)))
        low, high = points - either, points + either
        return list(map(Rating, points.tolist(), low.tolist(), high.tolist()))

    each_place = np.eye(len(padded))
    each_agent = np.repeat(np.eye(len(names)), sides, axis=1) / sides
    overall, win_rates = ratings(each_agent), rates(each_agent)
    order = sorted(range(len(names)), key=lambda agent: -round(overall[agent].rating, 6))

    def by_team(figures: list[Any]) -> dict[str, dict[str, Any]]:
        return {names[a]: dict(zip(tally.teams, figures[a * sides :], strict=False)) for a in order}

    return MixedStandings(
        tally,
        {names[a]: overall[a] for a in order},
        by_team(ratings(each_place)),
        {names[a]: win_rates[a] for a in order},
        by_team(rates(each_place)),
        {names[a]: seats.reshape(-1, sides)[a].astype(int).tolist() for a in order},
    )
