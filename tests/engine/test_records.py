import json
from pathlib import Path

import numpy as np
import pytest

from jinx_envs import Record, Table
from jinx_envs.engine.files import write_atomically

SAMPLE = Path(__file__).parents[1] / "samples" / "record-v1.json"


def test_the_first_format_still_opens_and_replays():
    table = Record.load(SAMPLE).replay()
    assert table.returns == [-1, 0.5, 0.5]
    assert [event.text for event in table.history(0) if event.kind == "result"] == [
        "Zoë wins the round with a Jinx Win.",
        "Cy wins the round with a Normal Win.",
    ]
    # The second secret was not preset, so this also pins the random stream of guess-v0.
    assert [e["secret"] for e in table.history(0) if e.kind == "revealed"] == [137, 238]


@pytest.mark.parametrize("decisions", [0, 5, 18])
@pytest.mark.parametrize("options", [{}, {"submission": "open"}, {"max_cycles": 3}], ids=str)
def test_a_record_replays_a_whole_or_unfinished_game(tmp_path, decisions, options):
    table, rng = Table("guess", players=3, rounds=3, **options), np.random.default_rng(0)
    table.reset(2**63 - 1, {"secret": 5})
    while len(table.decisions) < decisions and not table.over:
        table.play(table.seat, rng.choice(np.flatnonzero(table.observe(table.seat)[1])))
        if len(table.decisions) == 2:
            table.preset(secret=6)
    Record.of(table).save(tmp_path / "game.json")
    again = Record.load(tmp_path / "game.json").replay()
    assert again.snapshot() == table.snapshot()
    assert again.text(None) == table.text(None)
    assert Record.of(again) == Record.of(table)
    assert [path.name for path in tmp_path.iterdir()] == ["game.json"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_record_saved_again_by_an_editor_reads_the_same(tmp_path, encoding):
    text = json.dumps(json.loads(SAMPLE.read_bytes()), indent=2, ensure_ascii=False, sort_keys=True)
    (tmp_path / "game.json").write_text(text, encoding, newline="\r\n")
    assert Record.load(tmp_path / "game.json") == Record.load(SAMPLE)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"format": "jinx-weights"}, "not a Jinx record"),
        ({"format_version": 3}, "upgrade"),
        ({"format_version": "1"}, "format_version"),
        ({"game": "chess"}, "no game 'chess'"),
        ({"rules_version": 9}, "played on guess-v9"),
        ({"options": {"players": 99}}, "players must be"),
        ({"options": {"compiled": False}}, "no option 'compiled'"),
        ({"options": []}, "'options' must be"),
        ({"seed": -1}, "seed must be"),
        ({"seed": 1.5}, "'seed' must be"),
        ({"actions": [[0]]}, "'actions' must be"),
        ({"actions": [[0, 0]]}, "decision 1 does not replay"),
        ({"actions": [[0, 1], [0, 1]]}, "decision 2 does not replay"),
        ({"actions": [[-2, 1]]}, "decision 1 does not replay"),
        ({"actions": [[10**30, 1]]}, "decision 1 does not replay"),
        ({"actions": [[0, 10**30]]}, "decision 1 does not replay"),
        ({"actions": [[0, 1]]}, "stops after 1 decisions"),
        ({"returns": [2, -1, -1]}, "replays to the returns"),
        ({"over": 1}, "'over' must be"),
        ({"names": ["Ada"]}, "names must be 3"),
        ({"max_cycles": 1}, "the game is over"),
        ({"presets": [[-1, "die", 1]]}, "no chance 'die'"),
        ({"presets": [[-1, "secret", 300]]}, "not legal"),
        ({"presets": [[-1, "secret", 2**31]]}, "preset secret must be"),
        ({"presets": [[-1, "secret", 136], [13, "secret", 1]]}, "preset's place"),
        ({"presets": [[-1, "secret", 1]] * 97}, "at most 96"),
    ],
)
def test_a_damaged_record_is_refused_with_its_file_and_cause(tmp_path, damage, cause):
    (tmp_path / "bad.json").write_text(json.dumps(json.loads(SAMPLE.read_bytes()) | damage))
    with pytest.raises(ValueError, match=rf"bad\.json.*{cause}"):
        Record.load(tmp_path / "bad.json")


@pytest.mark.parametrize("key", ["game", "options", "seed", "actions", "returns", "presets"])
def test_a_missing_field_is_named(key):
    data = json.loads(SAMPLE.read_bytes())
    del data[key]
    with pytest.raises(ValueError, match=f"lacks '{key}'"):
        Record.from_dict(data)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"format": "jinx-rec', "not valid JSON"),
        (b"[]", "not a Jinx record"),
        (b'{"names": "Zo\xeb"}', "not UTF-8"),
        (b"[" * 200_000, "nested too deeply"),
        (b"9" * 5000, "number that is too long"),
    ],
    ids=["empty", "cut", "list", "latin-1", "deep", "digits"],
)
def test_a_file_that_is_no_record_is_refused(tmp_path, content, cause):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(ValueError, match=rf"bad\.json.*{cause}"):
        Record.load(tmp_path / "bad.json")


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    with pytest.raises(ValueError, match="cannot read"):
        Record.load(tmp_path / "big.json")
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(65 << 20)
    with pytest.raises(ValueError, match="limit of 64 MiB"):
        Record.load(tmp_path / "big.json")


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("no space")

    (tmp_path / "game.json").write_text("old")
    record = Record.load(SAMPLE)
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        record.save(tmp_path / "game.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_failed_save_names_the_users_own_path(tmp_path):
    with pytest.raises(IsADirectoryError) as failure:
        write_atomically(tmp_path, "text")
    assert ".tmp" not in str(failure.value)
    assert failure.value.filename == str(tmp_path)
