"""The one file that a researcher keeps: stops, full disks and damage."""

import shutil
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from serving import QUICK, Server

from jinx_app.cli import main
from jinx_app.study.snapshot import read_snapshot
from jinx_app.web import lobby as lobbies
from jinx_app.web import pacing
from jinx_app.web.database import Database
from jinx_app.web.lobby import Lobby
from jinx_app.web.server import make_app
from jinx_app.web.timing import Timing

SAMPLE = Path(__file__).parents[1] / "samples" / "study-v1.sqlite"
STUDY = """
game = "guess"
opponents = ["random"]
games_per_person = 1
consent = "May we?"
completion_code = "DONE"
"""


class App(Server):
    """The table's app in this process."""

    def __init__(self, path):
        self.database = Database(path)
        lobby = Lobby(self.database, Timing(pace=0))
        self.host_token, self.http = lobby.host_token, TestClient(make_app(lobby)).__enter__()

    def kill(self):
        self.http.__exit__(None, None, None)
        self.database.close()


def copied_alone(path):
    return read_snapshot(shutil.copy(path, path.with_name("copy.sqlite")))


def stopped_by(server, stop):
    server.process.send_signal(stop)
    return server.process.wait(60), server.process.stderr.read()


def heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits it ignored


@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 130), ("SIGTERM", -15)])
def test_a_stopped_study_leaves_everyone_in_its_one_file(tmp_path, stop, status):
    (tmp_path / "study.toml").write_text(STUDY)
    started = {"cwd": tmp_path, "stderr": subprocess.PIPE, "preexec_fn": heed_ctrl_c}
    with Server("study", "study.toml", **started) as server:
        for name in ("ana", "bo", "cy"):
            token = server.http.get("/api/study/about").json()["token"]
            server.call(token, "study/join", {"id": name, "consent": True}).raise_for_status()
        assert stopped_by(server, getattr(signal, stop)) == (status, "")
    assert not (tmp_path / "study.sqlite-wal").exists()
    people = copied_alone(tmp_path / "study.sqlite").participants.values()
    assert [person.id for person in people] == ["ana", "bo", "cy"]


def test_a_server_whose_terminal_closes_leaves_every_game_in_its_one_file(tmp_path):
    def heed_hang_up():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    started = {"cwd": tmp_path, "stderr": subprocess.PIPE, "preexec_fn": heed_hang_up}
    with Server("serve", *QUICK, **started) as server:
        server.finish(server.table("guess", [None, "random"])["seats"][0]["token"])
        token = server.table("guess", [None, None])["seats"][0]["token"]
        tag = server.call(token, "seat/view").json()["tag"]
        with ThreadPoolExecutor() as pool:
            open_page = pool.submit(server.call, token, f"seat/view?tag={tag}")
            time.sleep(0.5)
            assert stopped_by(server, signal.SIGHUP) == (-15, "")
        assert open_page.result().json()["tag"] == tag
    assert not (tmp_path / "jinx.sqlite-wal").exists()
    tables = copied_alone(tmp_path / "jinx.sqlite").tables
    assert [table.status for table in tables] == ["counted", "unfinished"]


def test_the_file_keeps_up_while_the_server_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(lobbies, "CHECKPOINT_EVERY", 0.01)
    with App(tmp_path / "db") as app:
        app.table("guess", [None, "random"], names=["Anastasia", "Bo"])
        deadline = time.monotonic() + 30
        while b"Anastasia" not in (tmp_path / "db").read_bytes():
            assert time.monotonic() < deadline
            time.sleep(0.01)


def test_a_stop_that_a_reader_holds_up_names_the_second_file(tmp_path):
    database = Database(tmp_path / "db")
    database.rows("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(tmp_path / "db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM settings").fetchall()
        with pytest.raises(ValueError, match=r"is reading it.*keep db-wal"), database.served():
            database.setting("late", "news")


def test_a_full_disk_is_named_once_and_play_goes_on_when_there_is_room(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(pacing, "RETRY_AFTER", 0.01)
    with App(tmp_path / "db") as app:
        token = app.table("guess", [None, "random"])["seats"][0]["token"]
        app.database.rows("PRAGMA max_page_count = 1")  # SQLite then acts as on a full disk
        wanted = {"game": "guess", "seats": [{"name": "Ana"}, {"name": "Bo"}]}
        replies = [app.call(app.host_token, "host/tables", wanted) for _ in range(60)]
        cause = f"cannot use the database {tmp_path / 'db'}: database or disk is full"
        assert (replies[-1].status_code, replies[-1].json()["detail"]) == (503, cause)
        app.database.rows("PRAGMA query_only = 1")
        assert not app.call(token, "seat/view").json()["started"]
        while len(caplog.records) < 2:
            time.sleep(0.01)
        app.database.rows("PRAGMA query_only = 0")
        app.database.rows("PRAGMA max_page_count = 100000")
        view = app.turn(token)
        app.database.rows("PRAGMA query_only = 1")
        refused = app.call(token, "seat/move", {"turn": view["turn"], "action": 1})
        assert (refused.status_code, str(tmp_path) in refused.text) == (503, False)
        app.database.rows("PRAGMA query_only = 0")
        assert app.finish(token)["over"]
    assert cause in caplog.messages[0]
    assert [record.exc_info for record in caplog.records] == [None, None]


@pytest.mark.parametrize("page", range(1, SAMPLE.stat().st_size // 4096))
def test_a_damaged_database_is_refused_in_one_line_and_left_as_it_is(tmp_path, capsys, page):
    data = bytearray(SAMPLE.read_bytes())
    data[4096 * page : 4096 * (page + 1)] = b"\xff" * 4096
    (path := tmp_path / "hurt.sqlite").write_bytes(data)
    assert main(["serve", "--port", "0", "--database", str(path)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"jinx: cannot use the database {path}: ")
    assert path.read_bytes()[100:] == data[100:]
