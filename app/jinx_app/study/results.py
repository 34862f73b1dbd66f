"""Everything that a web table's database shows, as one folder of files."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinx_agents
from jinx_app.study import sheets
from jinx_app.study.answers import add_participants
from jinx_app.study.snapshot import COUNTED, LEFT_OUT, PRACTICE, Played, Snapshot, read_snapshot
from jinx_benchmarks.page import Page
from jinx_benchmarks.people import PeopleStandings, add_people
from jinx_benchmarks.tournament.report import PAGE, add_leaderboard, add_pairings, listed
from jinx_benchmarks.tournament.running import Tournament
from jinx_benchmarks.tournament.standings import Standings, printable, standings
from jinx_benchmarks.turing import AgentsAmongPeople
from jinx_envs import Game
from jinx_envs.engine.files import PathLike, check_stamp, read_json, stamp, write_atomically
from jinx_envs.engine.options import check_whole

FORMAT_VERSION = 1
AGENT_GAMES = 200
JSON, RECORDS = "results.json", "games"
BONUSES = "bonuses.txt"
_MAX_JSON = 256 << 20
_RECORD = re.compile(r"table-\d+\.json|\.table-\d+\.json\.\w+\.tmp")  # or one half written


@dataclass
class Results:
    snapshot: Snapshot
    people: list[PeopleStandings]
    among_people: list[AgentsAmongPeople]
    """One for each of `people`."""
    agents: Standings | None = None
    """The study's shipped agents against each other."""
    datasets: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def simulated(self) -> bool:
        return bool((self.snapshot.study or {}).get("simulated"))

    def _groups(self) -> list[tuple[PeopleStandings, AgentsAmongPeople]]:
        return list(zip(self.people, self.among_people, strict=True))

    def games(self) -> dict[str, int]:
        counts = Counter(table.status for table in self.snapshot.tables)
        shown = (COUNTED, *LEFT_OUT, *([PRACTICE] if counts[PRACTICE] else []))
        return {status: counts[status] for status in shown}

    def summary(self) -> str:
        counts, people = self.games(), self.snapshot.participants.values()
        text = f"Games counted: {counts.pop(COUNTED):,}."
        if left := [f"{count:,} {status}" for status, count in counts.items() if count]:
            text += f" Left out: {', '.join(left)}."
        if self.snapshot.study is None:
            return text
        finished = sum(person.finished for person in people)
        stopped = Counter(person.stopped for person in people if person.stopped)
        early = "".join(f", {count:,} {why}" for why, count in stopped.items())
        return f"Participants: {len(people):,}, of whom {finished:,} finished{early}. {text}"

    def warnings(self) -> list[str]:
        found, people = [], self.snapshot.participants
        if self.simulated:
            found.append("These participants are simulated. Nothing here is a result from people.")
        owed = [people[n].id for n, amount in self.snapshot.bonuses().items() if float(amount)]
        if unlisted := sum(not sheets.PAYABLE_ID.fullmatch(each) for each in owed):
            found.append(
                f"{BONUSES} leaves out {unlisted:,} whose ids are not Prolific's; see answers.csv."
            )
        if not self.people:
            found.append("No game counts yet.")
        elif self.snapshot.study is None:
            found.append(
                "These tables are not a study, so each person's seat counts as another person. "
                "If anyone played several games, the intervals may be too narrow."
            )
        broken = [table for table in self.snapshot.tables if not table.record]
        found += [printable(f"Table {each.id} does not replay: {each.note}") for each in broken[:5]]
        return [*found, *self.notices]

    def as_dict(self) -> dict[str, Any]:
        bonuses = self.snapshot.bonuses()
        content = {
            "source": self.snapshot.source,
            "unit": "seat" if self.snapshot.study is None else "participant",
            "games": self.games(),
            "simulated": self.simulated,
            "people": [people.as_dict() | agents.as_dict() for people, agents in self._groups()],
            "agents": self.agents.as_dict() if self.agents else None,
            "participants": [
                {**each._asdict(), "bonus": bonuses.get(each.number)}
                for each in self.snapshot.participants.values()
            ],
            "datasets": self.datasets,
            "warnings": self.warnings(),
        }
        return stamp("results", FORMAT_VERSION, content)

    def lines(self) -> list[str]:
        lines = []
        for each, agents in self._groups():
            condition = f"Condition {printable(each.condition)}: " if each.condition else ""
            lines += [condition + _setting(each), *each.grid().lines(), "", each.method(), ""]
            for heading, grid, method in agents.parts():
                lines += [heading, *grid.lines(), "", method, ""]
        lines += [self.summary(), *(f"Minari dataset: {name}" for name in self.datasets)]
        return [*lines, *(f"Warning: {each}" for each in self.warnings())]

    def page(self) -> Page:
        title = "Results at the web table" if self.snapshot.study is None else "Study results"
        page = Page(title + " (simulated participants)" * self.simulated)
        page.paragraph(self.summary())
        for warning in self.warnings():
            page.warning(warning)
        for each, agents in self._groups():
            add_people(page, each)
            page.paragraph(f"Played on {_setting(each)}.")
            agents.add_to(page, each.suffix)
        if self.agents:
            page.heading("The agents among themselves")
            page.paragraph(
                "In the next two tables an agent plays a whole team, where a person played one "
                "seat. So these rates cannot be compared with people's."
                if self.people[0].game.teams
                else "For comparison, the next two tables show the agents' own games."
            )
            add_leaderboard(page, self.agents)
            add_pairings(page, self.agents)
        if self.snapshot.participants:
            add_participants(page, self.snapshot)
        return page


def export(
    database: PathLike,
    folder: PathLike,
    dataset: str | None = None,
    *,
    agent_games: int = AGENT_GAMES,
) -> Results:
    """Write the report, the JSON, the CSVs and the records, in place of any earlier export's.

    `dataset` is an id for a Minari dataset of people's seats. A study's shipped agents play each
    other `agent_games` times a pairing; 0 leaves that out.
    """
    folder, agent_games = Path(folder), check_whole("agent_games", agent_games, 0, 1_000_000)
    snapshot = read_snapshot(database)
    files, groups = _sheets(snapshot), snapshot.counted()
    earlier = _earlier_datasets(folder, snapshot, files)
    people = [
        PeopleStandings(game, [o for each in tables for o in each.outcomes()], tables[0].condition)
        for game, tables in groups
    ]
    results = Results(snapshot, people, [_among_people(snapshot, *group) for group in groups])
    if agent_games and people and snapshot.study is not None:
        results.agents = _among_themselves(people[0], agent_games, snapshot.study)
    if dataset is not None or earlier:
        from jinx_app.study.datasets import drop_stale, write_people  # only these need Minari

        written = [] if dataset is None else write_people(snapshot, dataset)
        results.datasets, gone = drop_stale(snapshot, list(dict.fromkeys([*earlier, *written])))
        results.notices += [f"The dataset {name} held deleted games, and is gone." for name in gone]
        if dataset is not None and not written:
            results.notices.append("No dataset was written, since it would be empty.")
    # The JSON goes first: it marks the folder as one that the next export may write over.
    write_atomically(folder / JSON, json.dumps(results.as_dict(), indent=2) + "\n")
    _write_records(folder / RECORDS, snapshot)
    for name, content in files.items():
        write_atomically(folder / name, content)
    results.page().save(folder / PAGE)
    for name in (JSON, PAGE, *files):
        for draft in folder.glob(f".{name}.*.tmp"):  # left by an export that was killed
            draft.unlink()
    return results


def _sheets(snapshot: Snapshot) -> dict[str, bytes]:
    study = snapshot.study or {}
    rows = {
        "seats.csv": sheets.seat_rows,
        "decisions.csv": sheets.decision_rows,
        "answers.csv": sheets.answer_rows,
    }
    if study.get("game_questions"):
        rows["game_answers.csv"] = sheets.game_answer_rows
    if study.get("turing_test"):
        rows["judgements.csv"] = sheets.judgement_rows
    files = {name: sheets.spreadsheet(each(snapshot)) for name, each in rows.items()}
    return files | ({BONUSES: sheets.bonus_list(snapshot)} if study.get("bonus") else {})


def _among_people(snapshot: Snapshot, game: Game[Any], tables: list[Played]) -> AgentsAmongPeople:
    """An effect on a team is one only where seats were given out at random, as a study's are."""
    randomised = snapshot.study is not None and len(game.teams) == 2
    lineups = [table.lineup(game.teams) for table in tables] if randomised else []
    return AgentsAmongPeople([each for table in tables for each in table.judgements()], lineups)


def _setting(people: PeopleStandings) -> str:
    game = people.game
    return f"{game.name}-v{game.version} ({listed(game.options.as_dict())})"


def _earlier_datasets(folder: Path, snapshot: Snapshot, files: Iterable[str]) -> list[str]:
    """Those of the folder's last export. It raises if the folder holds anyone else's results."""
    try:
        if folder.is_file():
            raise ValueError("it is a file")
        if not (folder / JSON).exists():
            for name in (PAGE, RECORDS, *files):
                if (folder / name).exists():
                    raise ValueError(f"its {name} is not from an earlier export")
            return []
        earlier = read_json(folder / JSON, _MAX_JSON)
        check_stamp(earlier, "results", FORMAT_VERSION)
        if earlier.get("source") != snapshot.source:
            raise ValueError("it holds the results of another database")
        names = earlier.get("datasets")
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise ValueError(f"its {JSON} lacks the list of datasets")
    except ValueError as error:
        raise ValueError(f"cannot export to {folder}: {error}; choose another folder") from error
    return names


def _among_themselves(
    people: PeopleStandings, games: int, study: dict[str, Any]
) -> Standings | None:
    """Only shipped agents play: an export never loads code or a file that a database names."""
    shipped, own = jinx_agents.agent_names(people.game.name), study.get("agents", ())
    names = [name for name in people.against if name in shipped and name not in own]
    if len(names) < 2:
        return None
    return standings(Tournament(people.game, names, games).play(workers=1))


def _write_records(folder: Path, snapshot: Snapshot) -> None:
    records = {f"table-{each.id}.json": each.record for each in snapshot.tables}
    for path in folder.glob("*"):
        if _RECORD.fullmatch(path.name) and path.name not in records:
            path.unlink()
    for name, record in records.items():
        if record and record.actions:
            record.save(folder / name)
