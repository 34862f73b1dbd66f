"""What a tournament shows: ratings and win rates, with 95% intervals over deals."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from jinx_benchmarks.intervals import mean_share
from jinx_benchmarks.matches import WHOLE_TEAMS
from jinx_benchmarks.tournament.ratings import cycle, ratings
from jinx_benchmarks.tournament.tally import BaseTally, Numbers, Tally
from jinx_envs.engine.files import stamp
from jinx_envs.engine.runtime.policy import find_agent, has_memory
from jinx_envs.engine.runtime.stateful import is_stateful
from jinx_envs.engine.spreadsheets import printable as printable
from jinx_training.exact import method_for
from jinx_training.exploit import Exploitability, exploit

FORMAT_VERSION = 1


class Grid(NamedTuple):
    """A table in words, for the terminal, the page and the docs alike."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def lines(self) -> list[str]:
        cells = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]

    def markdown(self) -> str:
        rows = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)


@dataclass(frozen=True)
class Rate:
    win_rate: float
    low: float
    high: float

    def span(self) -> str:
        return f"{self.low:.1%} to {self.high:.1%}"

    def __str__(self) -> str:
        return f"{self.win_rate:.1%} ({self.span()})"


@dataclass(frozen=True)
class Rating:
    rating: float
    low: float
    high: float

    def __str__(self) -> str:
        rating, low, high = (round(each) for each in (self.rating, self.low, self.high))
        return f"{rating:+} ({low:+} to {high:+})"


@dataclass(frozen=True)
class Standings:
    """Every mapping is keyed by agent, best rating first."""

    tally: Tally
    ratings: dict[str, Rating]
    win_rates: dict[str, Rate]
    by_seat: dict[str, list[Rate]]
    by_team: dict[str, dict[str, Rate]]
    pairings: dict[str, dict[str, Rate]]
    """`pairings[a][b]` is the win rate of one `a` among `b`s."""
    cycle: list[str]
    """Agents that each beat the next, and the last the first."""
    exploitability: dict[str, Exploitability]
    """Only where it is exact."""
    not_exploited: dict[str, str]
    """The error of each agent that failed while its best reply was worked out."""

    @property
    def rewards(self) -> str | None:
        """In a team game, a line on what these figures reward."""
        return WHOLE_TEAMS if self.tally.teams else None

    def as_dict(self) -> dict[str, Any]:
        content = {
            **heading(self.tally),
            **{name: _plain(value) for name, value in vars(self).items() if name != "tally"},
            "warnings": self.warnings(),
            "rewards": self.rewards,
        }
        return stamp("standings", FORMAT_VERSION, content)

    def method(self) -> str:
        tally = self.tally
        roles = "as each team" if tally.teams else f"in each of the {tally.players} seats"
        return (
            f"Each agent plays {tally.deals:,} shared deals {roles}, against each other agent: "
            f"{tally.games:,} games a pairing. A fair share is {tally.fair_share:.1%}. "
            "Intervals are 95%."
        )

    def warnings(self) -> list[str]:
        found = []
        if self.cycle:
            ring = ", which beats ".join(map(printable, [*self.cycle[1:], self.cycle[0]]))
            found.append(
                f"The results are cyclic: {printable(self.cycle[0])} beats {ring}. "
                "No ranking fits them, so read the pairings."
            )
        found += play_warnings(self.tally)
        for name, error in self.not_exploited.items():
            found.append(printable(f"No exploitability for {name}, which failed: {error}"))
        return found

    def leaderboard_grid(self) -> Grid:
        rows = [
            (printable(name), str(rating), str(self.win_rates[name]))
            for name, rating in self.ratings.items()
        ]
        return Grid(("agent", "rating", "win rate"), rows)

    def pairing_grid(self) -> Grid:
        rows = [
            (printable(name), printable(other), str(rate))
            for name, rates in self.pairings.items()
            for other, rate in rates.items()
        ]
        return Grid(("agent", "against", "win rate"), rows)

    def team_grid(self) -> Grid:
        rows = [(printable(name), *map(str, each.values())) for name, each in self.by_team.items()]
        return Grid(("agent", *(f"as {team}" for team in self.tally.teams)), rows)

    def seat_grid(self) -> Grid:
        seats = enumerate(zip(*self.by_seat.values(), strict=True))
        rows = [(str(seat), *map(str, rates)) for seat, rates in seats]
        return Grid(("seat", *map(printable, self.by_seat)), rows)

    def exploitability_grid(self) -> Grid:
        rows = [
            (printable(name), f"{max(each.gain):.4f}", f"{each.nash_conv:.4f}", each.unit)
            for name, each in self.exploitability.items()
        ]
        return Grid(("agent", "largest gain of a seat", "NashConv", "unit"), rows)

    def lines(self) -> list[str]:
        grids = [self.leaderboard_grid(), self.pairing_grid()]
        grids += [self.team_grid()] if self.tally.teams else []
        grids += [self.seat_grid()]
        grids += [self.exploitability_grid()] if self.exploitability else []
        tables = [line for grid in grids for line in (*grid.lines(), "")]
        notes = filter(None, (self.method(), self.rewards))
        return [*tables, *notes, *(f"Warning: {each}" for each in self.warnings())]


def heading(tally: BaseTally) -> dict[str, Any]:
    """What was played, as the JSON of any tournament begins."""
    return {
        "game": tally.game,
        "rules_version": tally.rules_version,
        "options": tally.options,
        "agents": list(tally.agents),
        "seed": tally.seed,
        "deals": tally.deals,
        "games": tally.games,
        "fair_share": tally.fair_share,
        "truncated": tally.truncated_games,
        "replaced": dict(zip(tally.agents, map(int, tally.replaced), strict=True)),
    }


def play_warnings(tally: BaseTally) -> list[str]:
    found = []
    if truncated := tally.truncated_games:
        found.append(f"Games cut off at their limit, and shared evenly: {truncated:,}.")
    for name, count in zip(tally.agents, tally.replaced, strict=True):
        if count:
            found.append(f"Unusable replies of {printable(name)} replaced: {int(count):,}.")
    return found


def standings(tally: Tally, agents: Sequence[Any] | None = None) -> Standings:
    """The tally's statistics. Given its `agents` too, it adds their exploitability where exact."""
    if not tally.deals:
        raise ValueError("the tournament has finished no deal yet")
    names, rivals = tally.agents, len(tally.agents) - 1
    points, reach = (each.tolist() for each in ratings(tally))
    # Rounded, so that equal agents keep their given order whatever the fit's last digits.
    order = sorted(range(len(names)), key=lambda agent: -round(points[agent], 6))

    def rates(totals: Numbers, squares: Numbers) -> list[Rate]:
        return [
            Rate(total / tally.deals, *mean_share(total, square, tally.deals))
            for total, square in zip(totals.tolist(), squares.tolist(), strict=True)
        ]

    own = np.repeat(np.eye(len(names)), rivals, axis=1) / rivals  # averages an agent's pairings
    overall = rates(own @ tally.scores, np.diag(own @ tally.products @ own.T))
    paired = dict(zip(tally.pairings, rates(tally.scores, np.diag(tally.products)), strict=True))
    teams = list(map(rates, tally.by_team, tally.by_team_squares))
    exact, failed = _exploitability(tally, [(names[a], agents[a]) for a in order] if agents else [])
    return Standings(
        tally,
        {names[a]: Rating(points[a], points[a] - reach[a], points[a] + reach[a]) for a in order},
        {names[a]: overall[a] for a in order},
        {names[a]: rates(tally.by_seat[a], tally.by_seat_squares[a]) for a in order},
        {names[a]: dict(zip(tally.teams, teams[a], strict=True)) for a in order},
        {names[a]: {names[b]: paired[a, b] for b in order if b != a} for a in order},
        [names[a] for a in cycle(tally)],
        exact,
        failed,
    )


def _exploitability(
    tally: Tally, agents: Sequence[tuple[str, Any]]
) -> tuple[dict[str, Exploitability], dict[str, str]]:
    exact, failed = {}, {}
    if agents and (method := method_for(game := tally.rules())) and method.covers(game):
        for name, agent in agents:
            try:
                found = find_agent(game, agent)
                if not (has_memory(found) or is_stateful(found)):
                    exact[name] = exploit(game, agent)
            except Exception as error:  # it meets positions that play never reached
                failed[name] = f"{type(error).__name__}: {error}"
    return exact, failed


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, Exploitability):
        return {"unit": value.unit, "gain": value.gain, "nash_conv": value.nash_conv}
    return asdict(value) if isinstance(value, Rate | Rating) else value
