"""Upgrading a study's database, and reading or erasing it at awkward times."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from jinx_app.study.snapshot import read_snapshot
from jinx_app.web import database as databases
from jinx_app.web.database import FORMAT_VERSION, Database, copy_database

SAMPLE = Path(__file__).parents[1] / "samples" / "study-v1.sqlite"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(SAMPLE, tmp_path / "study.sqlite"))


def read(path, query):
    with closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(query)]


def test_an_upgrade_keeps_every_value_and_gives_the_tables_of_a_new_file(path, tmp_path):
    names = ("settings", "participants", "tables", "seats", "decisions")
    before = {name: read(path, f"SELECT * FROM {name}") for name in names}
    for each in (path, path, tmp_path / "new.sqlite"):
        Database(each).close()
    for name, rows in before.items():
        assert read(path, f"SELECT {', '.join(rows[0])} FROM {name}") == rows
    query = "SELECT m.name AS owner, c.* FROM sqlite_master m, pragma_table_info(m.name) c"
    assert read(path, query) == read(tmp_path / "new.sqlite", query)
    assert read(path, "PRAGMA user_version") == [{"user_version": FORMAT_VERSION}]
    owners = [(row["id"], row["participant"]) for row in before["tables"]]
    assert [
        (r["table_id"], r["participant"]) for r in read(path, "SELECT * FROM sittings")
    ] == owners


def test_an_upgrade_that_fails_changes_nothing(path, monkeypatch):
    before = read(path, "SELECT * FROM sqlite_master")
    monkeypatch.setattr(databases, "STEPS", (*databases.STEPS, "DROP TABLE absent;"))
    with pytest.raises(ValueError, match="no such table"):
        Database(path)
    assert read(path, "SELECT * FROM sqlite_master") == before


def test_a_file_that_an_earlier_release_serves_is_read_but_not_upgraded(path):
    with closing(sqlite3.connect(f"{path}-lock")) as server:
        server.execute("BEGIN EXCLUSIVE")
        with pytest.raises(ValueError, match="another server is using it"):
            Database(path)
        assert len(read_snapshot(path).tables) == 16
    assert read(path, "PRAGMA user_version") == [{"user_version": 1}]


@pytest.mark.parametrize("beside", [(), ("-wal",), ("-wal", "-shm")])
def test_a_database_in_a_read_only_folder_is_read_with_its_log(path, beside):
    with closing(Database(path)) as live, TemporaryDirectory() as top:
        live.empty_log()
        live.run("DELETE FROM participants WHERE id = 1")
        shelf, copy, user = Path(top, "shelf"), Path(top, "copy"), os.geteuid()
        shelf.mkdir()
        for suffix in ("", *beside):
            shutil.copyfile(f"{path}{suffix}", shelf / f"db{suffix}").chmod(0o444)
        shelf.chmod(0o555)
        Path(top).chmod(0o777)
        os.seteuid(user or 65534)  # nothing is read-only to root
        try:
            copy_database(shelf / "db", copy)
        finally:
            os.seteuid(user)
        assert len(read(copy, "SELECT * FROM participants")) == (3 if beside else 4)
        assert len(list(shelf.iterdir())) == 1 + len(beside)


def test_erasing_does_not_wait_for_a_reader_and_ends_when_it_has_gone(path):
    with closing(Database(path)) as database, closing(sqlite3.connect(path)) as reader:
        database.rows("PRAGMA busy_timeout = 100000000")  # so that waiting would never end
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM participants").fetchall()
        database.run("DELETE FROM participants WHERE id = 1")
        database.run("VACUUM")
        assert (database.erase_log(), database.checkpoint()) == (False, False)
        reader.rollback()
        assert database.checkpoint()
        assert b"script-1" not in path.read_bytes() + Path(f"{path}-wal").read_bytes()
