"""The real server on loopback: dropped connections, kills, absent people and bad requests."""

import asyncio
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from argparse import ArgumentParser
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest
import stateful_examples
from fastapi.testclient import TestClient
from serving import QUICK, Server

from jinx_app.cli import main
from jinx_app.commands.serve import add_arguments
from jinx_app.web import guards, load
from jinx_app.web.database import Database
from jinx_app.web.lobby import Lobby, Seat
from jinx_app.web.server import listen, make_app
from jinx_app.web.stored import seats_of
from jinx_app.web.timing import Timing
from jinx_envs import Record, Table, make_game
from jinx_envs.engine.runtime.policy import choose, seated
from jinx_envs.engine.runtime.sampling import Sampler

AGENTS = """
import os, pathlib, threading
def hangs(observation, mask):
    pathlib.Path("hanging").touch()
    threading.Event().wait()
def ponders(observation, mask):
    pathlib.Path("pondering").write_text(str(os.getpid()))
    while not pathlib.Path("enough").exists():
        sum(range(10**6))
    return mask
def raises(observation, mask):
    raise SystemExit("broken")
def babbles(observation, mask):
    return "seven"
"""
OFFERED = [
    f"--agent={name}=bad_agents:{name}" for name in ("hangs", "ponders", "raises", "babbles")
]


def start(folder, *words):
    (folder / "bad_agents.py").write_text(AGENTS)
    return Server("serve", *QUICK, *words, cwd=folder)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with start(tmp_path_factory.mktemp("server"), *OFFERED) as running:
        yield running


def tokens(table):
    return [seat["token"] for seat in table["seats"]]


def arrive(server, table):
    for token in filter(None, tokens(table)):
        server.call(token, "seat/view")
    return tokens(table)


def move(server, token, view=None):
    view = view or server.turn(token)
    wanted = {"turn": view["turn"], "action": view["legal"][0]["action"]}
    server.call(token, "seat/move", wanted).raise_for_status()
    return wanted


def rows(server, query, *values):
    with closing(sqlite3.connect(server.cwd / "jinx.sqlite")) as database:
        return database.execute(query, values).fetchall()


def decisions(server, table):
    query = "SELECT seat, action, made_by FROM decisions WHERE table_id = ? ORDER BY number"
    return rows(server, query, table["id"])


def flag(server, table):
    listed = server.call(server.host_token, "host/tables").json()
    return next(each["flag"] for each in listed if each["id"] == table["id"])


def wait_for(found):
    deadline = time.monotonic() + 60
    while not (result := found()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def test_a_dropped_connection_returns_to_the_same_seat(server):
    _, bo = arrive(server, server.table("guess", [None, None]))
    move(server, bo)
    before, headers = server.call(bo, "seat/view").json(), {"authorization": f"Bearer {bo}"}
    with pytest.raises(httpx.TimeoutException):
        server.http.get(f"/api/seat/view?tag={before['tag']}", headers=headers, timeout=0.2)
    with httpx.Client(base_url=server.address, headers=headers, trust_env=False) as fresh:
        assert fresh.get("/api/seat/about", timeout=60).json()["seat"] == 1
        assert fresh.get("/api/seat/view", timeout=60).json() == before


def test_a_repeated_move_plays_once_and_cannot_be_changed(server):
    table = server.table("auction", [None, None])
    ana, bo = arrive(server, table)
    bid = move(server, ana)
    assert server.call(ana, "seat/move", bid).json()["turn"] == 1
    move(server, bo)
    assert server.turn(ana)["turn"] == 1
    assert server.call(ana, "seat/move", bid).json()["turn"] == 1  # late, when it is legal again
    assert server.call(ana, "seat/move", {**bid, "action": 2}).status_code == 409
    assert decisions(server, table) == [(0, 1, "person"), (1, 1, "person")]


def test_a_bad_move_changes_nothing(server):
    table = server.table("guess", [None, "random"])
    ana = tokens(table)[0]
    server.turn(ana)
    bad = [(0, 0), (0, 301), (1, 1), (-1, 1), (0, -1), (0, 10**30), (0, "1"), (0, True), (0, None)]
    codes = [server.call(ana, "seat/move", {"turn": t, "action": a}).status_code for t, a in bad]
    assert codes == [409] * 4 + [400] * 5
    assert all(seat == 1 for seat, *_ in decisions(server, table))


def test_a_token_reads_and_moves_only_its_own_seat(server):
    table = server.table("guess", [None, None])
    ana, bo = arrive(server, table)
    before = server.turn(bo)
    server.call(ana, "seat/move?seat=1", {"turn": 0, "action": 7, "seat": 1, "token": bo})
    assert decisions(server, table) == [(0, 7, "person")]
    assert server.call(bo, "seat/view").json() == before
    assert server.call(ana, "seat/about?seat=1").json()["seat"] == 0
    assert server.call(ana, "seat/view?seat=1").json() == server.call(ana, "seat/view").json()
    assert len(ana) == 32
    for wrong in (ana[:-1], ana.swapcase(), "%", "' OR 1=1 --", "x" * 99, server.host_token):
        assert server.call(wrong, "seat/view").status_code == 404


def test_only_the_host_makes_and_lists_tables(server):
    table = server.table("guess", [None, None])
    wanted = {"game": "guess", "seats": [{"name": "Ana"}, {"name": "Bo"}]}
    for token in (tokens(table)[0], server.host_token[:-1], "x" * 99):
        assert server.call(token, "host/tables", wanted).status_code == 403
        removal = server.call(token, f"host/tables/{table['id']}", method="DELETE")
        assert removal.status_code == 403
        for path in ("tables", "games", f"tables/{table['id']}/record"):
            assert server.call(token, f"host/{path}").status_code == 403
    assert server.http.post("/api/host/tables", json=wanted).status_code == 403
    assert rows(server, "SELECT max(id) FROM tables") == [(table["id"],)]


def refusal(server, *args, **options):
    with pytest.raises(httpx.HTTPStatusError, match="400") as raised:
        server.table(*args, **options)
    return raised.value.response.json()["detail"]


def test_a_request_never_names_a_module_or_a_file(server):
    (server.cwd / "planted.py").write_text("open('imported', 'w').close()\nact = print")
    for agent in ("planted:act", "llm:planted:act", "planted.py", "bad_agents:raises", ""):
        assert refusal(server, "guess", [None, agent]).startswith("the agents are random")
    assert refusal(server, "planted:act", [None, None]).startswith("there is no game")
    assert not (server.cwd / "imported").exists()
    script = ["chef", "empath", "monk", "soldier", "poisoner", "imp"]
    for name in ("mine", "mine.json", "path", str(server.cwd / "mine")):
        (server.cwd / name).write_text(json.dumps(script))
        assert "cannot name a file" in refusal(server, "clocktower", [None] * 5, script=name)
    assert "file" not in server.call(server.host_token, "host/games").text
    for allowed in (script, "trouble_brewing"):
        assert server.table("clocktower", [None] * 5, script=allowed)["game"] == "clocktower"


def test_a_large_request_or_one_of_unstated_length_is_refused(server):
    head = {"content-length": str(64 * 1024 + 1)}
    assert server.http.post("/api/seat/move", content=b" " * 65537, headers=head).status_code == 413
    assert server.http.post("/api/seat/move", content=iter([b"{}"])).status_code == 413


def test_a_seat_that_asks_too_often_is_refused_and_no_other_is(tmp_path, monkeypatch):
    monkeypatch.setattr(guards, "time", SimpleNamespace(monotonic=lambda: 0.0))
    with closing(Database(tmp_path / "db")) as database:
        lobby = Lobby(database, Timing())
        table = lobby.create(make_game("guess", players=2), [Seat("Ana"), Seat("Bo")])
        ana, bo = ({"authorization": f"Bearer {s['token']}"} for s in seats_of(database, table))
        http = TestClient(make_app(lobby))
        codes = [http.get("/api/seat/about", headers=ana).status_code for _ in range(125)]
        assert (codes[:119], codes[120:]) == ([200] * 119, [429] * 5)
        assert http.get("/api/seat/about", headers=bo).status_code == 200


def test_the_steps_of_a_replay_tell_everything_once(server):
    table = server.table("auction", [None] + ["random"] * 9, days=1)
    server.finish(ana := tokens(table)[0])
    record = server.call(server.host_token, f"host/tables/{table['id']}/record").json()
    told = [event.text for event in Record.from_dict(record).replay().history(None) if event.text]
    frames = [server.call(ana, f"seat/replay?step={step}").json() for step in range(11)]
    assert [line for frame in frames for line in frame["lines"]] == told
    assert frames[-1]["before"] + frames[-1]["lines"] == told[-len(frames[-1]["lines"]) - 4 :]


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ("mine=missing.safetensors", "missing.safetensors"),
        ("mine=no_such_module:act", "cannot import the agent"),
        ("scripted=random", "cannot reuse the name"),
    ],
)
def test_a_mistyped_agent_stops_the_server_at_once(tmp_path, capsys, agent, cause):
    assert main(["serve", "--port", "0", "--database", str(tmp_path / "db"), "--agent", agent]) == 2
    assert cause in capsys.readouterr().err


def test_there_is_no_replay_or_record_before_the_end(server):
    table = server.table("guess", [None, "random"])
    ana, record = tokens(table)[0], f"host/tables/{table['id']}/record"
    move(server, ana)
    assert server.call(ana, "seat/replay").status_code == 403
    assert server.call(server.host_token, record).status_code == 403
    server.finish(ana)
    assert server.call(ana, "seat/replay?step=4").json()["last"] == 4
    assert len(server.call(server.host_token, record).json()["actions"]) == 4
    assert flag(server, table) is None


def test_a_hung_agent_stalls_no_other_table(server):
    stuck = server.table("guess", [None, "hangs"])
    move(server, tokens(stuck)[0])
    wait_for((server.cwd / "hanging").exists)
    assert server.finish(tokens(server.table("guess", [None, "scripted"]))[0])["over"]
    assert decisions(server, stuck) == [(0, 1, "person")]


def test_a_thinking_agent_has_a_process_of_its_own_whose_death_fails_one_decision(server):
    table, note = server.table("guess", [None, "ponders"]), server.cwd / "pondering"
    move(server, tokens(table)[0])
    worker = int(wait_for(lambda: note.exists() and note.read_text()))
    assert worker != server.process.pid
    assert server.finish(tokens(server.table("guess", [None, "scripted"]))[0])["over"]
    os.kill(worker, signal.SIGKILL)
    (server.cwd / "enough").touch()
    server.finish(tokens(table)[0])
    assert [by for seat, _, by in decisions(server, table) if seat == 1] == ["stand-in", "agent"]


@pytest.mark.parametrize("name", ["山田　太郎", "می\u200cنو", "👩\u200d🚀", "A\xa0B"])
def test_a_name_may_hold_any_space_or_joiner(server, name):
    assert server.table("guess", [None, None], [name, "Bo"])["seats"][0]["name"] == name


@pytest.mark.parametrize("name", ["\u200d", "A\nB", "A\u202eB", "B\u200do", "x" * 41])
def test_a_name_that_is_unseen_or_passes_for_another_is_refused(server, name):
    assert "name" in refusal(server, "guess", [None, None], [name, "Bo"])


@pytest.mark.parametrize("agent", ["raises", "babbles"])
def test_a_failing_agent_is_replaced_and_the_game_flagged(server, agent):
    table = server.table("guess", [None, agent])
    server.finish(tokens(table)[0])
    assert [by for seat, _, by in decisions(server, table) if seat == 1] == ["stand-in"] * 2
    assert flag(server, table) == "an agent failed"


def test_no_address_is_stored(server):
    ana = tokens(server.table("guess", [None, "random"]))[0]
    headers = {"authorization": f"Bearer {ana}", "x-forwarded-for": "203.0.113.9"}
    server.http.get("/api/seat/view", headers=headers).raise_for_status()
    server.finish(ana)
    stored = b"".join(path.read_bytes() for path in server.cwd.glob("jinx.sqlite*"))
    assert ana.encode() in stored
    assert b"203.0.113.9" not in stored
    assert b"127.0.0.1" not in stored


def test_it_binds_to_loopback_by_default():
    add_arguments(parser := ArgumentParser())
    host = parser.parse_args([]).host
    assert host == "127.0.0.1"
    with listen(host, 0)[0] as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_second_server_on_the_same_database_is_refused(server):
    command = [sys.executable, "-m", "jinx_app", "serve", "--port", "0"]
    second = subprocess.run(command, cwd=server.cwd, capture_output=True, text=True, timeout=60)
    assert (second.returncode, second.stdout) == (2, "")
    assert "another server is using it" in second.stderr
    assert server.finish(tokens(server.table("guess", [None, "random"]))[0])["over"]


def test_an_absent_person_or_a_hung_agent_times_out(tmp_path):
    with start(tmp_path, "--patience", "0.4", *OFFERED) as server:
        absent, hung = (server.table("guess", [None, agent]) for agent in (None, "hangs"))
        for table in (absent, hung):
            arrive(server, table)
        wait_for(lambda: rows(server, "SELECT count(finished) FROM tables") == [(2,)])
        assert [by for seat, _, by in decisions(server, absent) if seat == 0] == ["stand-in"] * 2
        assert [by for seat, _, by in decisions(server, hung) if seat == 1] == ["stand-in"] * 2
        assert flag(server, absent) == "a player timed out"
        ana = tokens(absent)[0]
        assert server.call(ana, "seat/view").json()["away"]
        server.call(ana, "seat/back", {})
        assert not server.call(ana, "seat/view").json()["away"]


def first_to_wake(server):
    """A new town of people, and a seat that acts in the night's first step, as a Poisoner does."""
    while True:
        script = ["chef", "empath", "monk", "soldier", "poisoner", "imp"]
        table = server.table("clocktower", [None] * 5, script=script)
        for token in arrive(server, table):
            if (view := server.call(token, "seat/view").json())["seconds"]:
                return table, token, view


def test_a_restart_after_a_kill_resumes_every_game_even_at_night(tmp_path):
    with start(tmp_path, "--night-step", "600", "--timing", "stepwise", *OFFERED) as server:
        auction, lacking = (
            server.table("auction", [None] * 2),
            server.table("guess", [None, "hangs"]),
        )
        ana, bo = arrive(server, auction)
        for token in (ana, bo, ana, tokens(lacking)[0]):
            move(server, token)
        town, poisoner, view = first_to_wake(server)
        choice = move(server, poisoner, view)
        everyone = [ana, bo, *tokens(town)]
        before = [server.call(token, "seat/view").json() for token in everyone]
        host_token = server.host_token
    with start(tmp_path, "--night-step", "600") as server:  # the host forgot the agents
        assert server.host_token == host_token
        assert [server.call(token, "seat/view").json() for token in everyone] == before
        assert server.call(poisoner, "seat/move", choice).json()["turn"] == 1
        refused = server.call(tokens(lacking)[0], "seat/view")
        assert (refused.status_code, "tell the host" in refused.text) == (503, True)  # pages retry
        listed = {each["id"]: each for each in server.call(host_token, "host/tables").json()}
        assert "hangs" in listed[lacking["id"]]["stranded"]
        move(server, bo)
        assert server.turn(ana)["turn"] == 2
    with start(tmp_path, *OFFERED) as server:
        assert server.call(tokens(lacking)[0], "seat/view").json()["turn"] == 1
        wait_for(lambda: '"kind":"dawn"' in server.call(poisoner, "seat/view").text)
        assert decisions(server, town) == [
            (tokens(town).index(poisoner), choice["action"], "person")
        ]


def test_a_stateful_agent_keeps_its_state_through_a_restart(tmp_path):
    shutil.copy(stateful_examples.__file__, tmp_path)
    offer = "--agent=hasher=stateful_examples:Hasher"
    with start(tmp_path, offer) as server:
        table = server.table("guess", [None, "hasher"], rounds=3)
        for _ in range(3):
            move(server, tokens(table)[0])
    with start(tmp_path, offer) as server:
        server.finish(tokens(table)[0])
        made = decisions(server, table)
        ((seed,),) = rows(server, "SELECT seed FROM tables")
    unbroken = Table("guess", players=2, rounds=3)
    unbroken.reset(seed)
    agent = seated(stateful_examples.Hasher(), unbroken.game, 1)
    for seat, action, made_by in made:
        if seat:
            assert (action, made_by) == (choose(agent, unbroken, 1, Sampler([0])), "agent")
        unbroken.play(seat, action)
    assert unbroken.over


def test_the_load_benchmark_plays_and_counts_what_is_lost():
    result = asyncio.run(load.measure(tables=3, seconds=3, seed=0))
    assert (result["people"], result["lost"]) == (12, 0)
    assert result["moves"] > 0
    assert load.count_lost([4, 5, 6], kept=[4, 9]) == 2


def test_the_load_benchmark_sends_people_through_a_waiting_room():
    result = asyncio.run(load.measure(tables=2, seconds=4, seed=0, waiting_room=True))
    assert (result["people"], result["lost"]) == (8, 0)
    assert result["tables"] >= 2
