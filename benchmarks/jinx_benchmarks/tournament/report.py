"""A tournament's report: one page, and the same numbers as JSON and CSV."""

import csv
import json
from collections.abc import Iterator
from dataclasses import astuple
from io import StringIO
from math import ceil
from pathlib import Path
from typing import Any

from jinx_benchmarks.page import Frame, Page, Shade
from jinx_benchmarks.tournament.mixed.standings import MixedStandings
from jinx_benchmarks.tournament.standings import Rate, Standings
from jinx_envs.engine.files import PathLike, write_atomically
from jinx_envs.engine.runtime.records import Record
from jinx_envs.engine.spreadsheets import as_text, printable

PAGE, JSON, CSV = "report.html", "standings.json", "standings.csv"
MAX_FRAMES = 80
"""A longer game moves several decisions a step, to keep the page small."""
AnyStandings = Standings | MixedStandings


def write_report(standings: AnyStandings, folder: PathLike, page: Page | None = None) -> Path:
    """Write the page, the JSON and the CSV, and return the page's path.

    `page` replaces the usual one, for a report with sections of its own.
    """
    folder = Path(folder)
    write_atomically(folder / JSON, json.dumps(standings.as_dict(), indent=2) + "\n")
    write_atomically(folder / CSV, spreadsheet(standings))
    if page is None:
        page = _usual_page(standings)
    page.save(folder / PAGE)
    return folder / PAGE


def _usual_page(standings: AnyStandings) -> Page:
    title = standings.tally.rules().title
    if isinstance(standings, MixedStandings):
        page = Page(f"Mixed tournament: {title}")
        add_mixed_results(page, standings)
    else:
        page = Page(f"Tournament: {title}")
        for section in RESULTS:
            section(page, standings)
    add_samples(page, standings)
    add_settings(page, standings)
    return page


def add_mixed_results(page: Page, standings: MixedStandings) -> None:
    page.heading("Leaderboard")
    for warning in standings.warnings():
        page.warning(warning)
    page.table(*standings.leaderboard_grid())
    page.paragraph(
        f"{standings.method()} Ratings average 0, and a lead of 400 points means that a seat's "
        "odds of winning are ten times as high."
    )
    for team in standings.tally.teams:
        page.heading(f"As {team}")
        page.table(*standings.team_grid(team))


def add_leaderboard(page: Page, standings: Standings) -> None:
    page.heading("Leaderboard")
    for warning in filter(None, (standings.rewards, *standings.warnings())):
        page.warning(warning)
    page.table(*standings.leaderboard_grid())
    page.paragraph(
        f"{standings.method()} Ratings average 0, and a lead of 400 points means winning ten "
        "times as often. Win rates are averaged over the opponents."
    )


def add_pairings(page: Page, standings: Standings) -> None:
    fair, names = standings.tally.fair_share, list(standings.pairings)

    def shade(rate: Rate) -> Shade:
        lead = rate.win_rate - fair
        return Shade(f"{rate.win_rate:.1%}", rate.span(), lead / (1 - fair if lead > 0 else fair))

    cells = [
        [shade(rates[other]) if other in rates else None for other in names]
        for rates in standings.pairings.values()
    ]
    page.heading("Pairings")
    page.heat_map([printable(name) for name in names], cells)
    page.paragraph(
        f"The win rate of the row's agent, as one {'team' if standings.tally.teams else 'seat'}, "
        "when the column's agent plays every other seat. Blue is above the fair share, and "
        "orange below."
    )


def add_roles(page: Page, standings: Standings) -> None:
    if standings.tally.teams:
        page.heading("Win rates by team")
        page.table(*standings.team_grid())
    page.heading("Win rates by seat")
    page.table(*standings.seat_grid())


def add_exploitability(page: Page, standings: Standings) -> None:
    if standings.exploitability:
        page.heading("Exploitability")
        page.table(*standings.exploitability_grid())
        page.paragraph(
            "What a seat gains by a best reply while every other seat plays the agent. NashConv "
            "sums the seats' gains, and is 0 at an equilibrium. These figures are exact."
        )


RESULTS = (add_leaderboard, add_pairings, add_roles, add_exploitability)


def add_samples(page: Page, standings: AnyStandings) -> None:
    tally = standings.tally
    if not tally.samples:
        return
    page.heading("Sample games")
    page.paragraph("As a spectator sees them. Step with the buttons, the slider or the arrow keys.")
    games = zip(tally.samples, tally.sample_agents, strict=True)
    for number, (record, seated) in enumerate(games, 1):
        seats: dict[str, list[str]] = {}
        for name, agent in zip(record.names, seated, strict=True):
            seats.setdefault(printable(tally.agents[agent]), []).append(printable(name))
        cast = "; ".join(f"{agent} as {', '.join(names)}" for agent, names in seats.items())
        page.stepper(f"Game {number}: {cast}", list(_frames(record)), unfolded=number == 1)


def add_settings(page: Page, standings: AnyStandings) -> None:
    page.heading("Settings")
    page.table(("what", "value"), settings(standings))


def settings(standings: AnyStandings) -> list[tuple[str, str]]:
    tally = standings.tally
    return [
        ("game", f"{tally.game}-v{tally.rules_version}"),
        ("options", listed(tally.options)),
        ("seed", str(tally.seed)),
    ]


def listed(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


def _frames(record: Record) -> Iterator[Frame]:
    last, told = len(record.actions), 0
    stride = max(ceil(last / MAX_FRAMES), 1)
    for made, table in enumerate(record.steps()):
        if made % stride and made < last:
            continue
        view = table.view(None)
        lines = [*(event.text for event in view.events[told:]), table.game.status(view)]
        told = len(view.events)
        label = f"Decision {made} of {last}" if made else "The deal"
        yield Frame(label, table.game.picture(view), "\n".join(filter(None, lines)))


def spreadsheet(standings: AnyStandings) -> bytes:
    """A row for each figure. The byte-order mark tells a spreadsheet that it is UTF-8."""
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(("measure", "agent", "against", "team", "seat", "value", "low", "high"))
    for name, rating in standings.ratings.items():
        rows = [("rating", "", "", "", *astuple(rating))]
        rows += [("win_rate", "", "", "", *astuple(standings.win_rates[name]))]
        if isinstance(standings, MixedStandings):
            rows += _by_team("rating", standings.team_ratings[name])
            rows += _by_team("win_rate", standings.by_team[name])
        else:
            rows += _pairing_rows(standings, name)
        writer.writerows((measure, as_text(name), *rest) for measure, *rest in rows)
    return text.getvalue().encode("utf-8-sig")


def _by_team(measure: str, figures: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    return ((measure, "", team, "", *astuple(figure)) for team, figure in figures.items())


def _pairing_rows(standings: Standings, name: str) -> Iterator[tuple[Any, ...]]:
    for other, rate in standings.pairings[name].items():
        yield "win_rate", as_text(other), "", "", *astuple(rate)
    yield from _by_team("win_rate", standings.by_team[name])
    for seat, rate in enumerate(standings.by_seat[name]):
        yield "win_rate", "", "", seat, *astuple(rate)
    if exact := standings.exploitability.get(name):
        yield from (("gain", "", "", seat, gain, "", "") for seat, gain in enumerate(exact.gain))
        yield "nash_conv", "", "", "", exact.nash_conv, "", ""
