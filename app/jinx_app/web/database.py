"""The table's SQLite file. A move is committed before it is acknowledged."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from jinx_envs.engine.files import PathLike

FORMAT_VERSION = 1
APPLICATION_ID = 0x4A696E78  # "Jinx"
_TABLES = {"settings", "participants", "tables", "seats", "decisions"}

_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    external_id TEXT NOT NULL UNIQUE,
    token TEXT NOT NULL UNIQUE,
    plan TEXT NOT NULL,        -- JSON: the opponent and seat of each game
    consented REAL NOT NULL,   -- times are Unix seconds
    answers TEXT,              -- JSON
    finished REAL
);
CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    rules_version INTEGER NOT NULL,
    options TEXT NOT NULL,     -- JSON
    seed INTEGER NOT NULL,
    created REAL NOT NULL,
    started REAL,
    finished REAL,
    flag TEXT,                 -- why a stand-in played, if one did
    idled INTEGER NOT NULL DEFAULT 0,  -- beats that have passed without a decision
    held_from INTEGER,         -- during a secret beat, the number of its first decision
    participant INTEGER REFERENCES participants ON DELETE CASCADE
);
CREATE INDEX tables_by_participant ON tables (participant);
CREATE TABLE seats (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    name TEXT NOT NULL,
    agent TEXT,                -- NULL for a person
    token TEXT UNIQUE,         -- NULL for an agent
    PRIMARY KEY (table_id, seat)
);
CREATE TABLE decisions (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    number INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    action INTEGER NOT NULL,
    made_by TEXT NOT NULL CHECK (made_by IN ('person', 'agent', 'stand-in')),
    seconds REAL NOT NULL,     -- since the seat was asked
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class DatabaseError(ValueError):
    """The file cannot be read or written, as when it is damaged or its disk is full."""

    def __init__(self, path: PathLike, cause: object) -> None:
        super().__init__(f"cannot use the database {path}: {cause}")
        self.cause = cause


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, path: PathLike, create: bool = True) -> None:
        self.path = Path(path)
        self._claim: sqlite3.Connection | None = None
        if not create and not self.path.is_file():
            raise ValueError(f"there is no database {path}")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not self.path.exists():  # it holds every seat's token
            os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        with self._naming_faults():
            self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self._connection.row_factory = sqlite3.Row
            self._prepare()

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            failed_write = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_IOERR
            cause = f"{error}; is the disk full?" if failed_write else error
            raise DatabaseError(self.path, cause) from error

    def _prepare(self) -> None:
        owner, version = (
            self.rows(f"PRAGMA {n}")[0][0] for n in ("application_id", "user_version")
        )
        empty = not self.rows("SELECT 1 FROM sqlite_master LIMIT 1")
        if not empty and owner != APPLICATION_ID:
            raise DatabaseError(self.path, "it belongs to another program")
        if version > FORMAT_VERSION:
            cause = f"it has format {version}; this release reads {FORMAT_VERSION}"
            raise DatabaseError(self.path, cause)
        # A commit survives a killed process at once, and a power cut from the next checkpoint.
        for pragma in (
            "journal_mode=WAL",
            "synchronous=NORMAL",
            "foreign_keys=1",
            "secure_delete=1",
        ):
            self.rows(f"PRAGMA {pragma}")
        if empty:
            self._connection.executescript(_SCHEMA)

    def rows(self, query: str, *values: Any) -> list[sqlite3.Row]:
        with self._naming_faults():
            return self._connection.execute(query, values).fetchall()

    def run(self, query: str, *values: Any) -> int:
        """Run a statement, and return the id of any row that it inserted."""
        with self._naming_faults():
            return self._connection.execute(query, values).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            self._connection.rollback()
            raise

    def setting(self, key: str, default: str) -> str:
        """A stored value. The first call stores `default`."""
        self.run("INSERT OR IGNORE INTO settings VALUES (?, ?)", key, default)
        return str(self.rows("SELECT value FROM settings WHERE key = ?", key)[0][0])

    def claim(self) -> None:
        """Become the file's only server. Others can still read it.

        The lock is on a file beside it, and the system lets go of it when the process dies.
        """
        try:
            self._claim = self._claim or sqlite3.connect(
                f"{self.path.resolve()}-lock", timeout=0, check_same_thread=False
            )
            if not self._claim.in_transaction:
                self._claim.execute("PRAGMA journal_mode=OFF")
                self._claim.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            self.release()
            busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            cause = "another server is using it" if busy else error
            raise DatabaseError(self.path, cause) from error

    def check(self) -> None:
        """Read the whole file, so that damage is not first met with players waiting."""
        verdict = self.rows("PRAGMA integrity_check(1)")[0][0]
        missing = _TABLES - {name for (name,) in self.rows("SELECT name FROM sqlite_master")}
        if verdict != "ok" or missing:
            fault = f"it has no {min(missing)}" if missing else verdict.splitlines()[-1]
            raise DatabaseError(self.path, f"it is damaged ({fault}); restore a copy")

    def checkpoint(self) -> bool:
        """Copy what it can of the write-ahead log into the file. True if that is all of it."""
        busy, logged, copied = self.rows("PRAGMA wal_checkpoint(PASSIVE)")[0]
        return not busy and logged == copied

    def empty_log(self) -> bool:
        """Move the write-ahead log into the file and cut it to nothing. A reader can prevent it."""
        return not self.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]

    @contextmanager
    def served(self) -> Iterator[None]:
        """Close it after the block with everything in the one file, or raise to say why not."""
        try:
            yield
        finally:
            cause: object = "another program is reading it"
            try:
                whole = self.checkpoint() or self.empty_log()  # the second waits for readers
            except DatabaseError as error:
                whole, cause = False, error.cause
            self.close()
            log = Path(f"{self.path.resolve()}-wal")
            with suppress(FileNotFoundError):
                if not whole and log.stat().st_size:
                    raise ValueError(
                        f"the latest data could not be moved into {self.path} ({cause}); "
                        f"keep {log.name} beside it until a server has run and stopped cleanly"
                    )

    def release(self) -> None:
        if self._claim:
            self._claim.close()
        self._claim = None

    def close(self) -> None:
        self._connection.close()
        self.release()
