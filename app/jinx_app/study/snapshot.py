"""A database at one moment, with its games replayed. Nothing here holds a token."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from jinx_app.study.sections import Bonus
from jinx_app.web.database import Database, DatabaseError, copy_database
from jinx_app.web.stored import decisions_of, rebuild, seats_of, win_shares
from jinx_benchmarks.people import Outcome
from jinx_benchmarks.turing import Judgement, Lineup
from jinx_envs import Game, Record
from jinx_envs.engine.files import PathLike

COUNTED = "counted"
LEFT_OUT = ("flagged", "unfinished", "outside the study", "unplayable")
PRACTICE = "practice"
# Why a participant stopped early.
RELEASED, FAILED_QUIZ, WITHDREW = "released", "failed the quiz", "withdrew"


def own_game(makers: Sequence[str]) -> bool:
    """Whether a person made at least half of their seat's decisions, which a bonus needs."""
    return 2 * makers.count("person") >= len(makers)


class Participant(NamedTuple):
    number: int
    id: str
    finished: bool
    answers: dict[str, Any]
    condition: str | None
    stopped: str | None
    quiz: list[list[str]]
    """Their answers at each attempt."""


class Sitter(NamedTuple):
    """A participant in one game."""

    participant: int
    game_number: int
    """From 1, or 0 for the practice game."""
    waited: float | None
    answers: dict[str, Any]
    marks: list[dict[str, Any]]


@dataclass
class Played:
    """One table. An unplayable one, which this release's rules cannot replay, has no record."""

    id: int
    game_name: str
    condition: str | None
    sitters: dict[int, Sitter]
    """By seat. A deleted participant's seat has neither a sitter nor an agent."""
    names: list[str]
    agents: list[str | None]
    decisions: list[sqlite3.Row]
    status: str = "unplayable"
    note: str = ""
    game: Game[Any] | None = None
    record: Record | None = None
    shares: list[float] = field(default_factory=list)
    teams: list[str] = field(default_factory=list)

    @property
    def people(self) -> list[int]:
        return [seat for seat, agent in enumerate(self.agents) if agent is None]

    @property
    def subjects(self) -> list[int]:
        """The seats of the people whose results count, which a deleted one's do not."""
        return list(self.sitters) or self.people

    @property
    def party(self) -> frozenset[Hashable]:
        return frozenset(map(self._person, self.people))

    def _person(self, seat: int) -> Hashable:
        return self.sitters[seat].participant if seat in self.sitters else (self.id, seat)

    @property
    def against(self) -> str:
        """Who else a person met at this table."""
        others = ["other people"] if len(self.people) > 1 else []
        return " + ".join([*sorted({agent for agent in self.agents if agent}), *others])

    def outcomes(self) -> Iterator[Outcome]:
        for seat in self.subjects:
            person, team = self._person(seat), self.teams[seat] if self.teams else None
            yield Outcome(person, self.against, self.shares[seat], team, self.party - {person})

    def judgements(self) -> Iterator[Judgement]:
        party = self.party
        for sitter in self.sitters.values():
            for mark in sitter.marks:
                yield Judgement(party, self.agents[mark["seat"]], mark["person"], mark["wanted"])

    def lineup(self, teams: Sequence[str]) -> Lineup:
        seats = list(zip(self.agents, self.teams, strict=True))
        first, second = ([agent for agent, own in seats if own == team] for team in teams)
        # By most of its seats, since a seat can change sides.
        won = median(s for s, own in zip(self.shares, self.teams, strict=True) if own == teams[0])
        return Lineup(self.party, (first, second), won)

    def earnings(self) -> Iterator[tuple[int, float]]:
        """Each participant whom this game pays, with their share. A tablemate's flag is no bar."""
        for seat, sitter in self.sitters.items() if self.shares and self.status != PRACTICE else ():
            if own_game([each["made_by"] for each in self.decisions if each["seat"] == seat]):
                yield sitter.participant, self.shares[seat]


class Snapshot(NamedTuple):
    source: str
    """Tells one database from another, wherever its file is moved."""
    study: dict[str, Any] | None
    participants: dict[int, Participant]
    tables: list[Played]

    def counted(self) -> list[tuple[Game[Any], list[Played]]]:
        """The games that count, grouped by their rules, options and condition."""
        groups: dict[str, tuple[Game[Any], list[Played]]] = {}
        for table in self.tables:
            if table.status == COUNTED and (game := table.game):
                setting = [game.name, game.options.as_dict(), table.condition]
                key = json.dumps(setting, sort_keys=True)
                groups.setdefault(key, (game, []))[1].append(table)
        return sorted(groups.values(), key=lambda group: group[1][0].condition or "")

    def bonuses(self) -> dict[int, str]:
        """The amount for each participant who finished or was released, if the study pays any."""
        if not (terms := (self.study or {}).get("bonus")):
            return {}
        shares = defaultdict(list)
        for table in self.tables:
            for participant, share in table.earnings():
                shares[participant].append(share)
        return {
            person.number: Bonus(**terms).earned(shares[person.number])
            for person in self.participants.values()
            if person.finished or person.stopped == RELEASED
        }


def read_snapshot(path: PathLike) -> Snapshot:
    """It works on a copy, so that a running server is neither held up nor read halfway."""
    with TemporaryDirectory() as scratch:
        copy_database(path, copy := Path(scratch, "copy.sqlite"))
        try:
            with closing(Database(copy)) as database:
                return _read(database)
        except DatabaseError as error:  # it may name the copy
            raise DatabaseError(path, error.cause) from error
        except ValueError as error:
            raise DatabaseError(path, error) from error


def _read(database: Database) -> Snapshot:
    settings = {row["key"]: row["value"] for row in database.rows("SELECT * FROM settings")}
    study = json.loads(settings["study"]) if "study" in settings else None
    participants = {
        row["id"]: Participant(
            *(row["id"], row["external_id"], row["finished"] is not None),
            json.loads(row["answers"] or "{}"),
            *(row["condition"], row["stopped"], json.loads(row["quiz"])),
        )
        for row in database.rows("SELECT * FROM participants ORDER BY id")
    }
    rows, sitters = database.rows("SELECT * FROM tables ORDER BY id"), _sitters(database)
    tables = [_replay(database, row, sitters[row["id"]], study is not None) for row in rows]
    source = sha256(settings.get("host_token", "").encode()).hexdigest()[:12]
    return Snapshot(source, study, participants, tables)


def _sitters(database: Database) -> dict[int, dict[int, Sitter]]:
    sitters: dict[int, dict[int, Sitter]] = defaultdict(dict)
    played: Counter[int] = Counter()
    for row in database.rows(
        "SELECT sittings.*, purpose FROM sittings JOIN tables ON id = table_id ORDER BY id, seat"
    ):
        person, survey = row["participant"], json.loads(row["survey"] or "{}")
        played[person] += row["purpose"] != PRACTICE
        sitters[row["table_id"]][row["seat"]] = Sitter(
            person,
            played[person],
            row["waited"],
            survey.get("answers", {}),
            survey.get("marks", []),
        )
    return sitters


def _replay(
    database: Database, row: sqlite3.Row, sitters: dict[int, Sitter], in_study: bool
) -> Played:
    seats = seats_of(database, row["id"])
    names, agents = [seat["name"] for seat in seats], [seat["agent"] for seat in seats]
    decisions = decisions_of(database, row["id"])
    played = Played(row["id"], row["game"], row["condition"], sitters, names, agents, decisions)
    try:
        table = rebuild(database, row)
    except ValueError as error:
        played.note = str(error)
        return played
    game = played.game = table.game
    played.record, played.note = Record.of(table), row["flag"] or ""
    played.teams = [game.teams[team] for team in table.teams] if game.teams else []
    if table.over:
        played.shares = win_shares(table)
    if in_study and row["purpose"] is None:
        played.status = "outside the study"
    elif row["purpose"] == PRACTICE:
        played.status = PRACTICE
    elif row["flag"]:
        played.status = "flagged"
    else:
        played.status = COUNTED if table.over else "unfinished"
    return played
