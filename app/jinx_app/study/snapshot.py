"""A database at one moment, with its games replayed. Nothing here holds a token."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from jinx_app.web.database import Database, DatabaseError, copy_database
from jinx_app.web.stored import decisions_of, rebuild, seats_of, win_shares
from jinx_benchmarks.people import Outcome
from jinx_envs import Game, Record
from jinx_envs.engine.files import PathLike

COUNTED = "counted"
LEFT_OUT = ("flagged", "unfinished", "outside the study", "unplayable")


class Participant(NamedTuple):
    number: int
    id: str
    finished: bool
    answers: dict[str, Any]


@dataclass
class Played:
    """One table. An unplayable one, which this release's rules cannot replay, has no record."""

    id: int
    game_name: str
    participant: int | None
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
    def against(self) -> str:
        """Who else a person met at this table."""
        others = ["other people"] if len(self.people) > 1 else []
        return " + ".join([*sorted({agent for agent in self.agents if agent}), *others])

    def outcomes(self) -> Iterator[Outcome]:
        for seat in self.people:
            person = (self.id, seat) if self.participant is None else self.participant
            team = self.teams[seat] if self.teams else None
            yield Outcome(person, self.against, self.shares[seat], team)


class Snapshot(NamedTuple):
    source: str
    """Tells one database from another, wherever its file is moved."""
    study: dict[str, Any] | None
    participants: dict[int, Participant]
    tables: list[Played]

    def counted(self) -> list[tuple[Game[Any], list[Played]]]:
        """The games that count, grouped by their rules and options."""
        groups: dict[str, tuple[Game[Any], list[Played]]] = {}
        for table in self.tables:
            if table.status == COUNTED and (game := table.game):
                key = json.dumps([game.name, game.options.as_dict()], sort_keys=True)
                groups.setdefault(key, (game, []))[1].append(table)
        return list(groups.values())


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
        number: Participant(number, name, finished is not None, json.loads(answers or "{}"))
        for number, name, finished, answers in database.rows(
            "SELECT id, external_id, finished, answers FROM participants ORDER BY id"
        )
    }
    rows = database.rows("SELECT * FROM tables ORDER BY id")
    tables = [_replay(database, row, study is not None) for row in rows]
    source = sha256(settings.get("host_token", "").encode()).hexdigest()[:12]
    return Snapshot(source, study, participants, tables)


def _replay(database: Database, row: sqlite3.Row, in_study: bool) -> Played:
    seats = seats_of(database, row["id"])
    names, agents = [seat["name"] for seat in seats], [seat["agent"] for seat in seats]
    decisions = decisions_of(database, row["id"])
    played = Played(row["id"], row["game"], row["participant"], names, agents, decisions)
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
    if in_study and played.participant is None:
        played.status = "outside the study"
    elif row["flag"]:
        played.status = "flagged"
    else:
        played.status = COUNTED if table.over else "unfinished"
    return played
