"""A benchmark's result in words: for the terminal, and as one page beside its JSON."""

import json
from pathlib import Path
from typing import NamedTuple

from jinx_benchmarks.benchmark.references import DESCRIPTIONS
from jinx_benchmarks.benchmark.result import Result, Row, with_replaced
from jinx_benchmarks.page import Page, Span
from jinx_benchmarks.tournament.standings import Grid, printable
from jinx_envs import make_game
from jinx_envs.engine.files import PathLike, write_atomically

PAGE, JSON = "report.html", "result.json"
_EXTREMES = 3  # scripts shown from each end


class Section(NamedTuple):
    title: str
    grid: Grid
    note: str


class Ranked(NamedTuple):
    label: str
    row: Row
    own: bool = False


def ranked(result: Result) -> list[Ranked]:
    """Every row, best first. A reference that is the agent itself shows once."""
    own = Ranked(printable(result.agent), result.row, True)
    others = [
        Ranked(printable(name) + " (cheats)" * row.cheats, row)
        for name, row in [*result.compared.items(), *result.references.items()]
        if row.agent_leads_by is not None
    ]
    return sorted([own, *others], key=lambda each: -each.row.score.value)


def _score(row: Row) -> str:
    return f"{row.score}{with_replaced(sum(row.replaced.values()))}"


def _by_role(row: Row) -> list[str]:
    shares = row.by_role.items()
    return [f"{share}{with_replaced(row.replaced.get(role, 0))}" for role, share in shares]


def score_grid(result: Result) -> Grid:
    rows = [
        (label, _score(row), str(row.agent_leads_by or ""), f"{row.games:,}")
        for label, row, _ in ranked(result)
    ]
    return Grid(("player", "score", "the agent's lead", "games"), rows)


def team_grid(result: Result) -> Grid:
    rows = [(label, *_by_role(row)) for label, row, _ in ranked(result)]
    return Grid(("player", *(f"as {team}" for team in result.by_team)), rows)


def method(result: Result) -> str:
    company = "practice" if result.practice else "held-out"
    roles = len(result.by_role)
    deals = "one deal" if result.games == roles else f"each of {result.games // roles:,} deals"
    how = (
        "as each team, and the score is the mean of the teams' win rates"
        if result.by_team
        else f"in each seat, and the score is its share of the wins; a fair one is {1 / roles:.1%}"
    )
    scripts = len(result.by_script)
    sample = f", over the deals and the {scripts} generated scripts that share them"
    return (
        f"The agent has one seat among {company} strangers. It plays "
        f"{deals} once {how}. Figures in brackets are 95% intervals{sample * (scripts > 1)}."
    )


def script_section(result: Result) -> Section:
    scores = sorted(result.by_script.items(), key=lambda each: each[1])
    shown = dict(scores[:_EXTREMES] + scores[-_EXTREMES:])
    rows = [(name, f"{score:.0%}") for name, score in shown.items()]
    note = (
        f"The agent's lowest and highest scores, each from {result.games // len(scores):,} games, "
        "so luck sets them further apart than they are. Play one with --set script=NAME."
    )
    return Section("By script", Grid(("script", "score"), rows), note)


def warnings(result: Result) -> list[str]:
    found = []
    if result.practice:
        found.append("These are the practice strangers and deals: for tuning, not for citing.")
    if result.truncated:
        found.append(f"Games cut off at their limit, and shared evenly: {result.truncated:,}.")
    if result.replaced:
        found.append(
            f"Unusable replies replaced by random actions: {result.replaced:,}. "
            "Its win rates count those actions as its own."
        )
    for name, count in result.replaced_in_analysis.items():
        if count:
            found.append(f"Replaced in the further games “{name}”: {count:,}.")
    return found


def omissions(result: Result) -> list[str]:
    return [printable(f"Left out: {name}, as {why}.") for name, why in result.left_out.items()]


def sections(result: Result) -> list[Section]:
    legend = " ".join(f"“{name}” {DESCRIPTIONS[name]}." for name in result.references)
    pairing = (
        "All rows meet the same deals, seats and strangers. A lead is in points, on the deals "
        "that both have played."
    )
    found = [Section("Scores", score_grid(result), f"{pairing} {legend}")]
    if result.by_team:
        note = "The teams are not evenly matched, so compare within a column."
        found.append(Section("By team", team_grid(result), note))
    else:
        rows = list(zip(result.by_role, _by_role(result.row), strict=True))
        found.append(Section("By seat", Grid(("seat", "win rate"), rows), "The agent's own games."))
    if result.by_script:
        found.append(script_section(result))
    if exact := result.exploitability:
        row = (f"{max(exact.gain):.4f}", f"{exact.nash_conv:.4f}", exact.unit)
        note = (
            "What a seat gains by an exact best reply while every other seat plays the agent. "
            "NashConv sums the seats' gains, and is 0 at an equilibrium."
        )
        grid = Grid(("largest gain of a seat", "NashConv", "unit"), [row])
        found.append(Section("Exploitability", grid, note))
    return found + (result.analysis.sections() if result.analysis else [])


def headline(result: Result) -> str:
    return f"{printable(result.agent)} scores {_score(result.row)} under {result.protocol}."


def lines(result: Result) -> list[str]:
    tables = [line for title, grid, _ in sections(result) for line in (title, *grid.lines(), "")]
    notes = [*omissions(result), *(f"Warning: {each}" for each in warnings(result))]
    return [*tables, method(result), *notes, "", headline(result)]


def write_report(result: Result, folder: PathLike) -> Path:
    """Write the JSON and the page, and return the page's path."""
    folder = Path(folder)
    write_atomically(folder / JSON, json.dumps(result.as_dict(), indent=2) + "\n")
    page = Page(f"Benchmark: {make_game(result.game).title}")
    page.paragraph(f"{headline(result)} {method(result)}")
    for warning in warnings(result):
        page.warning(warning)
    spans = [
        Span(label, row.score.value, row.score.low, row.score.high, own)
        for label, row, own in ranked(result)
    ]
    page.spans(spans)
    charts = result.analysis.charts() if result.analysis else {}
    frames = result.analysis.frames() if result.analysis else {}
    for title, grid, note in sections(result):
        page.heading(title)
        page.table(*grid)
        page.paragraph(note)
        if chart := charts.get(title):
            page.paragraph("How often the top suspect was right:")
            page.spans(chart)
        if drawn := frames.get(title):
            page.stepper("How the beliefs moved in one game", drawn, unfolded=True)
    page.heading("Settings")
    options = ", ".join(f"{name}={json.dumps(value)}" for name, value in result.options.items())
    page.table(("what", "value"), [("protocol", result.protocol), ("options", options)])
    for omission in omissions(result):
        page.paragraph(omission)
    page.save(folder / PAGE)
    return folder / PAGE
