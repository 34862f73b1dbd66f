"""The docs' leaderboard: a tournament for each game, among the agents that come with it."""

from collections.abc import Sequence

from jinx_agents import agent_names, load
from jinx_benchmarks.tournament.running import Tournament
from jinx_benchmarks.tournament.standings import Grid, Standings, standings
from jinx_envs import make_game

GAMES = {"guess": 20_000, "dice": 4000, "dice_choice": 2000, "auction": 20_000, "clocktower": 2000}
"""Games a pairing: fewer where they cost more."""
METHOD = """\
# Leaderboard

`jinx leaderboard` writes this page. It plays a tournament of each game, at its default options,
among the agents that come with it, on shared deals with seats or teams rotated. `auction` has no
solver at those options. `dice` has no decisions, so its agents must tie: it is the control.

Figures in brackets are 95% intervals. A pairing is the win rate of one seat or team of the row's
agent among the column's. Ratings compare agents within one game only.
[Tournament statistics](statistics.md) gives the method.
"""


def rank(game: str, games: int, seed: int = 0, workers: int | None = None) -> Standings:
    rules, names = make_game(game), agent_names(game)
    if "solver" in names:
        try:
            load(rules, "solver")
        except ValueError:  # it covers only other options
            names.remove("solver")
    contest = Tournament(rules, names, games, seed)
    return standings(contest.play(workers=workers, progress=True), contest.schedule.agents)


def markdown(results: Sequence[Standings]) -> str:
    return "\n".join([METHOD, *(f"{part}\n" for each in results for part in _section(each))])


def _section(result: Standings) -> list[str]:
    tally, names = result.tally, list(result.pairings)
    pairings = [
        (name, *(str(rates.get(other, "")) for other in names))
        for name, rates in result.pairings.items()
    ]
    grids = [result.leaderboard_grid(), Grid(("agent", *(f"among {n}" for n in names)), pairings)]
    grids += [result.team_grid()] if tally.teams else []
    grids += [result.exploitability_grid()] if result.exploitability else []
    return [
        f"## `{tally.game}`",
        f"`{tally.game}-v{tally.rules_version}`, {tally.players} players, seed {tally.seed}, "
        f"{tally.games:,} games a pairing. A fair share is {tally.fair_share:.0%}.",
        *(f"**{warning}**" for warning in result.warnings()),
        *map(_table, grids),
    ]


def _table(grid: Grid) -> str:
    rows = [grid.header, ["---"] * len(grid.header), *grid.rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
