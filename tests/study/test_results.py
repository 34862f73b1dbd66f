"""Results of the web table. Scripts stand in for people here, and in the sample database."""

import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from studying import sheet

from jinx_app.cli import main
from jinx_app.study.results import export
from jinx_app.web.database import Database
from jinx_app.web.lobby import Lobby, Seat
from jinx_app.web.timing import Timing
from jinx_benchmarks.intervals import wilson
from jinx_benchmarks.people import Outcome, people_rate
from jinx_envs import Record, Table, make_game

SAMPLE = Path(__file__).parent.parent / "samples" / "study-v1.sqlite"


@pytest.fixture
def study(tmp_path):
    with closing(Database(shutil.copy(SAMPLE, tmp_path / "study.sqlite"))) as database:
        yield database


@pytest.fixture
def lobby(tmp_path):
    with closing(Database(tmp_path / "tables.sqlite")) as database:
        yield Lobby(database, Timing())


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def play(lobby, game, agents, seed, participant=None, stop=None):
    """Store a game of random moves, as a server would, and return its table."""
    seats = [Seat(f"Seat {seat}", agent) for seat, agent in enumerate(agents)]
    table_id = lobby.create(game, seats, participant, seed)
    table, luck = Table(game, paced=True), np.random.default_rng(seed)
    table.reset(seed)
    while not table.over and len(table.decisions) != stop:
        if not table.owed:
            table.idle()
            continue
        seat = table.seat
        action = int(luck.choice(np.flatnonzero(table.observe(seat)[1])))
        row = (table_id, len(table.decisions), seat, action, "agent" if agents[seat] else "person")
        lobby.database.run("INSERT INTO decisions VALUES (?, ?, ?, ?, ?, 1.25, NULL)", *row)
        table.play(seat, action)
    query = "UPDATE tables SET started = 1, finished = ? WHERE id = ?"
    lobby.database.run(query, 2 if table.over else None, table_id)
    return table


def everything(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return "\n".join(f"{path.name}\n{path.read_text('utf-8')}" for path in files)


def outcomes(wins, games):
    return [
        Outcome(person, "random", float(game < won))
        for person, won in enumerate(wins)
        for game in range(games)
    ]


def test_many_games_by_few_people_give_a_wide_interval():
    few, many = (
        people_rate(outcomes([200, 500, 800], 1000)),
        people_rate(outcomes([0, 1] * 1500, 1)),
    )
    assert (few.games, few.win_rate) == (many.games, many.win_rate) == (3000, 0.5)
    assert few.high - few.low > 0.5
    assert many.high - many.low < 0.04


def test_one_person_gives_no_interval():
    rate = people_rate(outcomes([300], 1000))
    assert (rate.low, rate.high, str(rate)) == (None, None, "30.0% (no interval)")


def test_a_keen_player_counts_once():
    assert people_rate([*outcomes([99], 99), Outcome("other", "random", 0.0)]).win_rate == 0.5


@pytest.mark.parametrize("people", [3, 10, 40])
@pytest.mark.parametrize("skill", [(1, 1), (1, 4), (0.3, 0.3)])
def test_intervals_cover_clustered_data_where_those_over_games_do_not(people, skill):
    luck, truth = np.random.default_rng(0), skill[0] / sum(skill)
    over_people = over_games = 0
    for _ in range(300):
        rate = people_rate(outcomes(luck.binomial(20, luck.beta(*skill, people)).tolist(), 20))
        low, high = wilson(rate.win_rate, rate.games)
        over_people += rate.low <= truth <= rate.high
        over_games += low <= truth <= high
    assert over_people / 300 >= 0.93
    assert over_games / 300 < 0.8


def test_the_sample_opens_whole(study, out, capsys):
    assert main(["results", str(study.path), "--out", str(out), "--json"]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert shown == json.loads((out / "results.json").read_text())
    assert (shown["format"], shown["format_version"]) == ("jinx-results", 1)
    assert list(shown["games"].values()) == [14, 1, 1, 0, 0]
    rates = shown["people"][0]["against"]
    found = {name: (r["people"], r["games"], r["win_rate"]) for name, r in rates.items()}
    assert found == {"random": (4, 8, 0.75), "scripted": (4, 6, 0.375)}
    assert shown["agents"]["agents"] == ["random", "scripted"]
    page = (out / "report.html").read_text()
    assert "Left out: 1 flagged, 1 unfinished." in page
    assert "Leaderboard" in page

    decisions = sheet(out / "decisions.csv")
    columns = ("table", "decision", "seat", "action", "made_by", "seconds")
    fields = "table_id, number, seat, action, made_by, seconds"
    stored = study.rows(f"SELECT {fields} FROM decisions ORDER BY table_id, number")
    assert [[row[c] for c in columns] for row in decisions] == [list(map(str, r)) for r in stored]
    assert {row["made_by"] for row in decisions} == {"person", "agent", "stand-in"}
    assert [row["answer_confidence"] for row in sheet(out / "answers.csv")] == ["1", "2", "3", ""]
    records = [Record.load(path) for path in (out / "games").iterdir()]
    assert sorted(record.over for record in records) == [False] + [True] * 15
    assert main(["replay", str(out / "games" / "table-1.json")]) == 0


def test_a_plain_server_counts_each_seat_and_keeps_options_apart(lobby, out):
    three, four = make_game("guess", players=3), make_game("guess", players=4)
    alone = [play(lobby, three, [None, "random", "random"], seed) for seed in range(6)]
    play(lobby, three, [None, None, "scripted"], 0)
    play(lobby, four, ["scripted", None, "random", "random"], 0)
    results = export(lobby.database.path, out)
    first, second = (each.against for each in results.people)
    wins = [(t.returns[0] == max(t.returns)) / t.returns.count(max(t.returns)) for t in alone]
    assert (first["random"].people, first["random"].win_rate) == (6, pytest.approx(np.mean(wins)))
    assert first["scripted + other people"].people == 2
    assert list(second) == ["random + scripted"]
    assert results.as_dict()["unit"] == "seat"
    assert "not a study" in (out / "report.html").read_text()


def test_a_team_game_is_split_by_the_team_dealt(lobby, out):
    game = make_game("clocktower")
    table = play(lobby, game, [None] + ["random"] * (game.players - 1), 3)
    (people,) = export(lobby.database.path, out).people
    rates = {team: rate.win_rate for team, rate in people.by_team["random"].items()}
    assert rates == {game.teams[table.teams[0]]: float(table.returns[0] > 0)}
    assert people.fair_share is None
    assert people.grid().header[:2] == ("in the other seats", "the person's team")
    assert Record.load(out / "games" / "table-1.json").returns == table.returns


def test_the_hosts_own_tables_and_old_rules_are_left_out(study, out):
    study.run("UPDATE tables SET participant = NULL, purpose = NULL WHERE id = 1")
    study.run("UPDATE tables SET rules_version = 99 WHERE id = 2")
    results = export(study.path, out, agent_games=0)
    assert list(results.games().values()) == [12, 1, 1, 1, 1]
    assert "Table 2 does not replay" in results.warnings()[0]
    assert any(row["status"] == "unplayable" for row in sheet(out / "decisions.csv"))


def test_text_stays_text(study, out):
    answers = {"<i>": '=HYPERLINK("x")', "why": "<script>é</script>\n+1"}
    query = "UPDATE participants SET external_id = '007', answers = ? WHERE id = 1"
    study.run(query, json.dumps(answers))
    study.run("UPDATE participants SET external_id = '<b>' WHERE id = 2")
    study.run("UPDATE seats SET name = '@SUM(1)' WHERE table_id = 1 AND seat = 0")
    results = export(study.path, out, agent_games=0)
    page = (out / "report.html").read_text("utf-8")
    assert not any(tag in page for tag in ("<script>", "<i>", "<b>"))
    assert "&lt;script&gt;é" in page
    row = sheet(out / "answers.csv")[0]
    assert (row["participant_id"], row["answer_<i>"]) == ("'007", '\'=HYPERLINK("x")')
    assert sheet(out / "seats.csv")[0]["name"] == "'@SUM(1)"
    assert results.as_dict()["participants"][0]["answers"] == answers


def test_an_answer_is_exported_as_it_was_typed(study, out):
    typed = "two\nlines, می\u200cشود 👩\u200d🔬\u3000!"
    for number, answer in enumerate([typed, "\n=1+1", "bell\a"], 1):
        query = "UPDATE participants SET answers = ? WHERE id = ?"
        study.run(query, json.dumps({"why": answer}), number)
    export(study.path, out, agent_games=0)
    cells = [row["answer_why"] for row in sheet(out / "answers.csv")]
    assert cells == [typed, "'\n=1+1", "bell\\x07", ""]
    assert typed in (out / "report.html").read_text("utf-8")


def test_the_report_words_each_question_and_sums_it_up(study, out):
    export(study.path, out, agent_games=0)
    page = (out / "report.html").read_text("utf-8")
    for question in json.loads(study.setting("study", ""))["questions"]:
        assert f"<h2>{question['text']}</h2>" in page
    assert "<td>2</td><td>1 (33%)</td>" in page
    assert "<td>mean</td><td>2.00</td>" in page


def test_only_a_persons_own_rows_carry_their_id(study, out):
    export(study.path, out, agent_games=0)
    for name in ("seats.csv", "decisions.csv"):
        kinds = {(bool(row["participant_id"]), bool(row["agent"])) for row in sheet(out / name)}
        assert kinds == {(True, False), (False, True)}


def test_a_prolific_id_is_exported_as_it_is_unless_it_looks_like_a_number(study, out):
    ids = ["5f3a" * 6, "6" * 24, "6" * 21 + "e12", "1-2"]
    for number, name in enumerate(ids, 1):
        study.run("UPDATE participants SET external_id = ? WHERE id = ?", name, number)
    export(study.path, out, agent_games=0)
    found = [row["participant_id"] for row in sheet(out / "answers.csv")]
    assert found == [ids[0], *(f"'{name}" for name in ids[1:])]


def test_no_token_is_exported(study, out):
    export(study.path, out, agent_games=0)
    tokens = study.rows(
        "SELECT token FROM participants UNION SELECT token FROM seats WHERE token NOT NULL "
        "UNION SELECT value FROM settings WHERE key = 'host_token'"
    )
    text = everything(out)
    assert len(tokens) == 21
    assert [token for (token,) in tokens if token in text] == []


def test_a_deleted_participant_leaves_nothing_behind(study, out):
    export(study.path, out, agent_games=0)
    (out / "games" / "notes.txt").write_text("mine")
    (out / ".answers.csv.0a1b2c3d.tmp").write_text("script-1")
    traces = ("script-1", "Written by script 1", "table-1.json", "table-4.json")
    assert all(trace in everything(out) for trace in traces)
    study.run("DELETE FROM participants WHERE id = 1")
    export(study.path, out, agent_games=0)
    assert not any(trace in everything(out) for trace in traces)
    assert (out / "games" / "notes.txt").read_text() == "mine"
    study.run("DELETE FROM participants")
    assert export(study.path, out).warnings() == ["No game counts yet."]
    assert "script-" not in everything(out)


def test_it_reads_while_a_server_is_writing(study, out):
    with study.transaction():
        study.run("DELETE FROM participants")
        assert export(study.path, out, agent_games=0).games()["counted"] == 14


def test_it_needs_neither_fastapi_nor_minari():
    code = "import sys; sys.modules.update(fastapi=None, uvicorn=None, minari=None)\n"
    subprocess.run([sys.executable, "-c", code + "import jinx_app.commands.results"], check=True)


def test_other_results_are_never_written_over(study, lobby, out, tmp_path):
    export(study.path, out, agent_games=0)
    before = everything(out)
    with pytest.raises(ValueError, match="results of another database"):
        export(lobby.database.path, out)
    assert everything(out) == before
    (tmp_path / "report.html").write_text("a tournament")
    with pytest.raises(ValueError, match="not from an earlier export"):
        export(study.path, tmp_path)


@pytest.mark.parametrize("size", [None, 0, 50, 20_000])
def test_a_missing_or_cut_database_is_refused(tmp_path, out, size):
    path = tmp_path / "cut.sqlite"
    if size is not None:
        path.write_bytes(SAMPLE.read_bytes()[:size])
    with pytest.raises(ValueError, match=r"database .*cut\.sqlite"):
        export(path, out)
    assert not out.exists()
