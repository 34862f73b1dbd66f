"""The table's SQLite file. A move is committed before it is acknowledged."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from jinx_app.web.schema import STEPS
from jinx_envs.engine.files import PathLike

FORMAT_VERSION = len(STEPS)
APPLICATION_ID = 0x4A696E78  # "Jinx"
_TABLES = {"settings", "participants", "tables", "seats", "decisions"}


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
        self.erasing = False
        """Whether deleted rows are still in the log, which a reader kept from being cut."""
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
            self._upgrade(0)
        elif version < FORMAT_VERSION:
            self.claim()  # not under an earlier release's server
            try:
                self.check()
                self._upgrade(version)
            finally:
                self.release()

    def _upgrade(self, version: int) -> None:
        """All the steps or none."""
        marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        try:
            self._connection.executescript(f"BEGIN; {''.join(STEPS[version:])} {marks} COMMIT;")
        finally:
            self._connection.rollback()

    def rows(self, query: str, *values: Any) -> list[sqlite3.Row]:
        with self._naming_faults():
            return self._connection.execute(query, values).fetchall()

    def run(self, query: str, *values: Any) -> int:
        """Run a statement, and return the id of any row that it inserted."""
        with self._naming_faults():
            return self._connection.execute(query, values).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One inside another is part of the outer one."""
        if self._connection.in_transaction:
            yield
            return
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
        if self.erasing:
            return self.erase_log()
        busy, logged, copied = self.rows("PRAGMA wal_checkpoint(PASSIVE)")[0]
        return not busy and logged == copied

    def empty_log(self) -> bool:
        """Move the write-ahead log into the file and cut it to nothing. A reader can prevent it."""
        return not self.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]

    def erase_log(self) -> bool:
        """`empty_log`, without waiting for readers. Each checkpoint tries again until it works."""
        patience = self.rows("PRAGMA busy_timeout")[0][0]
        self.rows("PRAGMA busy_timeout = 0")
        try:
            self.erasing = not self.empty_log()
        finally:
            self.rows(f"PRAGMA busy_timeout = {patience}")
        return not self.erasing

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


def copy_database(path: PathLike, copy: Path) -> None:
    """Copy it as it is at one moment. That needs no right to write, and upgrades nothing."""
    source = Path(path).resolve()
    if not source.is_file():
        raise ValueError(f"there is no database {path}")
    if not source.stat().st_size:
        raise DatabaseError(path, "it is empty")
    as_us = os.access in os.supports_effective_ids
    writable = all(os.access(at, os.W_OK, effective_ids=as_us) for at in (source, source.parent))
    try:
        # To read it, SQLite must make an index of the log beside it, unless a server has.
        if writable or Path(f"{source}-shm").exists():
            with closing(sqlite3.connect(source)) as connection:
                connection.execute("VACUUM INTO ?", (str(copy),))
        else:
            shutil.copyfile(source, copy)
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{source}-wal", f"{copy}-wal")
    except (sqlite3.Error, OSError) as error:
        raise DatabaseError(path, error) from error
