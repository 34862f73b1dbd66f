import json

import pytest

from jinx_app.cli import main
from jinx_benchmarks.speed import tables

# A checkout that always reports two decisions a second, whatever the machine does.
STAND_IN = {
    "jinx_envs/__init__.py": """
from unittest.mock import MagicMock
make_game = env = Batch = MagicMock()
""",
    "benchmarks/jinx_benchmarks/__init__.py": "",
    "benchmarks/jinx_benchmarks/speed/drivers.py": "play_aec = play_batch = lambda *_: int",
    "benchmarks/jinx_benchmarks/speed/throughput.py": """
timed = lambda *_: {"decisions": 2, "wall_seconds": 1, "cpu_seconds": 1}
""",
}
WORDS = ["speed", "guess", "--games", "8", "--seconds", "0.002", "--against"]


@pytest.fixture
def checkout(tmp_path):
    for name, text in STAND_IN.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_each_side_is_timed_in_its_own_checkout(checkout, capsys):
    assert main([*WORDS, str(checkout), "--repeats", "2", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [row["interface"] for row in result["rows"]] == ["AEC", "Batch", "Batch, 2 threads"]
    for row in result["rows"]:
        assert row["theirs"] == {"median": 2, "min": 2, "max": 2}
        assert row["ours"]["min"] != 2
        assert row["ratio"] == pytest.approx({key: rate / 2 for key, rate in row["ours"].items()})
    assert "| guess | AEC |" in tables.markdown(result)


def test_a_folder_that_is_no_checkout_is_refused(tmp_path, capsys):
    assert main([*WORDS, str(tmp_path)]) == 2
    assert "is not a checkout of Jinx" in capsys.readouterr().err


def test_a_checkout_that_cannot_play_is_named(checkout, capsys):
    (checkout / "jinx_envs/__init__.py").write_text("raise SystemExit")
    assert main([*WORDS, str(checkout), "--repeats", "1"]) == 2
    assert f"the checkout in {checkout} could not play guess" in capsys.readouterr().err
