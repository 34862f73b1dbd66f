"""The docs' leaderboard: each game's own agents among strangers, and against each other."""

from collections.abc import Sequence
from typing import NamedTuple

from jinx_agents import agent_names, load
from jinx_benchmarks.benchmark import benchmark, report
from jinx_benchmarks.benchmark.references import DESCRIPTIONS, unavailable
from jinx_benchmarks.benchmark.result import Result
from jinx_benchmarks.playing import is_costly
from jinx_benchmarks.tournament.running import Tournament
from jinx_benchmarks.tournament.standings import Grid, Standings, standings
from jinx_envs import make_game

GAMES = {"clocktower": 2000, "guess": 20_000, "auction": 20_000, "dice_choice": 2000, "dice": 4000}
"""Games a pairing: fewer where they cost more."""
BENCHMARK_GAMES = 10_000
METHOD = """\
# Leaderboard

`jinx leaderboard` writes this page, for each game at its default options and the agents that come
with it. Figures in brackets are 95% intervals, and none compares across games. `search` is too
slow for so many games, and has [a page of its own](games/clocktower-search.md).

- **Among strangers** is [the benchmark](benchmark.md), and the figure to cite. `stranger` plays the
  practice styles. The oracle is told the truth, and is there for scale.
- **Against each other** is a tournament on shared deals. A pairing is the win rate of one seat or
  whole team of the row's agent among the column's; [tournament statistics](statistics.md) gives the
  method. `dice` has no decisions, so its agents must tie: it is the control.
"""


class Ranking(NamedTuple):
    standings: Standings
    benchmark: Result | None
    """Of `ppo`, with every other player beside it. None in a game without strangers."""


def rank(game: str, games: int | None = None, seed: int = 0, workers: int | None = None) -> Ranking:
    """`games` replaces the usual number for each pairing, and for each row of the benchmark."""
    rules = make_game(game)
    names = [name for name in agent_names(game) if not unavailable(rules, name)]
    names = [name for name in names if not is_costly(load(rules, name))]
    contest = Tournament(rules, names, games or GAMES[game], seed)
    met = standings(contest.play(workers=workers, progress=True), contest.schedule.agents)
    if "stranger" not in names:
        return Ranking(met, None)
    each, others = games or BENCHMARK_GAMES, [name for name in names if name not in DESCRIPTIONS]
    scored = benchmark(
        rules, "ppo", each, seed=seed, compare=others, reference_games=each,
        workers=workers, progress=True,
    )  # fmt: skip
    return Ranking(met, scored)


def markdown(rankings: Sequence[Ranking]) -> str:
    parts = []
    for met, scored in rankings:
        parts += [f"## `{met.tally.game}`", *(_scores(scored) if scored else []), *_pairings(met)]
    return "\n".join([METHOD, *(f"{part}\n" for part in parts)])


def score_grid(result: Result) -> Grid:
    rows = [
        (label, str(row.score), *(str(row.by_role[team]) for team in result.by_team))
        for label, row, _ in report.ranked(result)
    ]
    return Grid(("player", "score", *(f"as {team}" for team in result.by_team)), rows)


def _scores(result: Result) -> list[str]:
    fair = "" if result.by_team else f" A fair share is {1 / len(result.by_role):.0%}."
    parts = ["### Among strangers", f"`{result.protocol}`, {result.games:,} games a row.{fair}"]
    parts += [score_grid(result).markdown()]
    if result.analysis:
        parts += [f"### How `{result.agent}` plays"]
        for title, grid, note in result.analysis.sections():
            parts += [f"**{title}** {note}", grid.markdown()]
    return parts


def _pairings(result: Standings) -> list[str]:
    tally, names = result.tally, list(result.pairings)
    pairings = [
        (name, *(str(rates.get(other, "")) for other in names))
        for name, rates in result.pairings.items()
    ]
    grids = [result.leaderboard_grid(), Grid(("agent", *(f"among {n}" for n in names)), pairings)]
    grids += [result.team_grid()] if tally.teams else []
    grids += [result.exploitability_grid()] if result.exploitability else []
    return [
        "### Against each other",
        f"`{tally.game}-v{tally.rules_version}`, {tally.players} players, seed {tally.seed}, "
        f"{tally.games:,} games a pairing. A fair share is {tally.fair_share:.0%}.",
        *(f"**{line}**" for line in (result.rewards, *result.warnings()) if line),
        *map(Grid.markdown, grids),
    ]
