import csv
import json

import pytest

from jinx_app.cli import main
from jinx_envs import Record, Table, game_names, statements, write_statements

NAMES = ["=1+1", "Zoë", 'Cy, "the\nsly"', "007", "Ed", "Flo", "Gus"]
SEATING = ["empath", "imp", "baron", "drunk", "saint", "chef", "soldier"]


@pytest.fixture
def record():
    table = Table("clocktower", names=NAMES)
    table.reset(0, {"seating": SEATING})
    turns = ["share clue 1", "whisper Ed", "suspect Gus", "trust =1+1", *["pass"] * 3, "claim monk"]
    for words in turns:
        table.play(table.seat, table.game.parse_action(table.seat, words, NAMES))
    while not table.over and not statements(table):
        table.play(table.seat, int(table.observe(table.seat)[1].argmax()))
    return Record.of(table)


def test_a_record_its_file_and_its_table_give_the_same_statements(record, tmp_path):
    record.save(tmp_path / "game.json")
    found = statements(record)
    assert [said.kind for said in found] == ["report", "claim", "accusation", "trust"]
    assert found == statements(tmp_path / "game.json") == statements(record.replay())


@pytest.mark.parametrize("game", [name for name in game_names() if name != "clocktower"])
def test_a_game_without_talk_has_no_statements(game):
    table = Table(game, compiled=False)
    table.reset(0)
    assert statements(table) == []


def test_anything_else_is_refused():
    with pytest.raises(TypeError, match="needs a Record, its path or a Table, not 7"):
        statements(7)
    with pytest.raises(RuntimeError, match="call reset"):
        statements(Table("clocktower"))


def test_names_stay_text_in_the_table(record, tmp_path):
    assert write_statements([record, record], tmp_path / "said.csv") == 8
    with (tmp_path / "said.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows[:4]] == ["'=1+1", "Zoë", 'Cy, "the\\nsly"', "'007"]
    assert [row["game"] for row in rows] == ["0"] * 4 + ["1"] * 4


def test_pandas_opens_the_table_with_labels_that_average(record, tmp_path):
    pandas = pytest.importorskip("pandas")
    write_statements(record, tmp_path / "said.csv")
    for table in (pandas.read_csv(tmp_path / "said.csv"), pandas.DataFrame(statements(record))):
        assert table.groupby("team")["sincere"].mean().to_dict() == {"evil": 0.0, "good": 1.0}
        assert table["listener"].dropna().tolist() == [4]


def test_the_command_prints_and_exports(record, tmp_path, capsys):
    record.save(tmp_path / "games" / "one.json")
    record.save(tmp_path / "games" / "two.json")
    assert main(["statements", str(tmp_path / "games" / "one.json")]) == 0
    whisper = capsys.readouterr().out.splitlines()[4]
    assert " ".join(whisper.split()) == "1 Zoë evil imp Ed no no yes I am the Monk"
    assert main(["statements", str(tmp_path / "games"), "--json"]) == 0
    assert [row["game"] for row in json.loads(capsys.readouterr().out)] == [0] * 4 + [1] * 4
    assert main(["statements", str(tmp_path / "games"), "--out", str(tmp_path / "t.csv")]) == 0
    assert "Wrote 8 statements of 2 games" in capsys.readouterr().out


def test_bad_input_is_named_and_nothing_is_lost(record, tmp_path, capsys):
    good, broken, out = (tmp_path / name for name in ("game.csv", "broken.json", "t.csv"))
    record.save(good)
    broken.write_text("{")
    out.write_text("kept")
    (tmp_path / "empty").mkdir()
    for arguments, message in [
        ([good, broken, "--out", out], "broken.json is not valid JSON"),
        ([good, "--out", good], "would replace the record"),
        ([good, "--out", tmp_path / "t.xlsx"], "ends in .csv"),
        ([tmp_path / "empty"], "holds no .json records"),
    ]:
        assert main(["statements", *map(str, arguments)]) == 2
        assert message in capsys.readouterr().err
    assert (out.read_text(), Record.load(good)) == ("kept", record)
