import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from disks import files_limited_to
from matplotlib.figure import Figure

from jinx_agents.weights import Weights
from jinx_app.cli import main
from jinx_app.commands import solve as solve_command
from jinx_benchmarks.demo import habits
from jinx_benchmarks.matches import evaluate
from jinx_benchmarks.page import Page
from jinx_envs import make_game
from jinx_envs.engine.runtime.policy import uniform
from jinx_training.runs import claim_folder, fresh_folder

TRAIN = ["train", "guess", "--steps", "100", "--games", "16", "--horizon", "4", "--json"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_one_run_can_train_against_another(capsys):
    assert main([*TRAIN, "--set", "players=3"]) == 0
    out, err = capsys.readouterr()
    first = json.loads(out)
    assert first["steps"] == 128
    assert "training guess: 100%" in err

    assert main([*TRAIN, "--set", "players=3", "--against", first["weights"]]) == 0
    second = Weights.load("runs/guess-2/weights.safetensors")
    assert (second.options["players"], second.config["opponents"]) == (3, first["weights"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["train", "chess"], "no game 'chess'"),
        ([*TRAIN, "--set", "players=1"], "players must be"),
        ([*TRAIN, "--gamma", "2"], "gamma must be"),
        ([*TRAIN, "--against", "nobody"], "nobody"),
        ([*TRAIN, "--out", "notes/run"], "cannot write to notes"),
        (["exploit", "guess", "operator:matmul"], "the policy raised ValueError"),
        (["demo", "--out", "notes"], "cannot write to notes"),
        (["demo", "--games", "1"], "--games must be"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(capsys, words, cause):
    Path("notes").write_text("mine")
    assert main(words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert list(Path().iterdir()) == [Path("notes")]


@pytest.mark.parametrize(
    "words",
    [["--against"], ["--against", "self", "--sparring-share", "0.5", "--sparring"]],
    ids=["opponent", "sparring partner"],
)
def test_a_policy_that_raises_stops_training_with_one_line(capsys, words):
    assert main([*TRAIN, "--quiet", *words, "operator:call"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "the policy raised TypeError" in line


def test_runs_that_start_together_never_share_a_folder(capsys):
    first, second = fresh_folder("guess"), fresh_folder("guess")
    assert (first.name, second.name) == ("guess-1", "guess-2")
    with claim_folder(first, overwrite=False):
        assert main([*TRAIN, "--out", str(first), "--overwrite"]) == 2
    assert "another run is training" in capsys.readouterr().err
    assert main([*TRAIN, "--whole-team"]) == 2
    assert sorted(Path("runs").rglob("*")) == [first, second]
    assert main([*TRAIN, "--out", str(first)]) == 0


def test_a_solution_saved_meanwhile_is_not_replaced(monkeypatch, capsys):
    solve, taken = solve_command.solve, Path("guess-solution-1.safetensors")
    monkeypatch.setattr(
        solve_command, "solve", lambda *a, **k: taken.write_text("other") and solve(*a, **k)
    )
    assert main(["solve", "guess", "--set", "players=2", "--set", "high=3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["solution"] == "guess-solution-2.safetensors"
    assert taken.read_text() == "other"


def test_the_demo_prints_its_table_and_writes_the_same_in_a_page(capsys):
    assert main(["demo", "--steps", "1", "--games", "400"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[2:5]]
    assert {row[0] for row in rows} == {"trained", "scripted", "random"}
    page = Path("runs/demo/report.html").read_text()
    for agent, rating, *_ in rows:
        assert f"<td>{agent}</td><td>{rating} " in page
    for section in ("Pairings", "Exploitability", "Learning curve", "Sample games"):
        assert f"<h2>{section}</h2>" in page
    assert page.count("src=") == page.count('src="data:image/png') == 2


def test_the_pictured_habits_of_random_are_uniform():
    taken = habits(make_game("guess"), uniform, games=8)
    np.testing.assert_allclose(taken, [0] + [1 / 300] * 300 + [1 / 10] * 10, rtol=1e-5)


def test_a_page_keeps_text_as_text():
    text = '"><b>&'
    page = Page(text)
    page.heading(text)
    page.paragraph(text)
    page.table([text], [[text]])
    page.figure(Figure(figsize=(1, 1)), text, text)
    assert "<b>" not in page.html()
    assert page.html().count("&quot;&gt;&lt;b&gt;&amp;") == 8


def test_a_run_ends_with_what_evaluation_finds(capsys):
    assert main([*TRAIN, "--against", "scripted"]) == 0
    result = json.loads(capsys.readouterr().out)
    again = evaluate("guess", result["weights"], "scripted", 400, result["evaluation"]["seed"])
    assert (result["evaluation"], result["mean_return"]) == (again.as_dict(), again.mean_return)
    assert main([*TRAIN[:-1], "--against", "self", "--eval-games", "50"]) == 0
    last = capsys.readouterr().out.splitlines()[-1]
    assert re.fullmatch(r"win rate \S+ \(\S+ to \S+\) in 50 games against random", last)
    assert main([*TRAIN, "--eval-games", "0"]) == 0
    assert json.loads(capsys.readouterr().out)["evaluation"] is None


@pytest.mark.parametrize(("room", "file"), [(100, "tensorboard/events"), (20_000, "checkpoint")])
@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_full_disk_stops_training_with_one_line_that_names_the_file(capsys, room, file):
    words = [*TRAIN, "--quiet", "--out", "run"]
    assert main([*words[:-1], "warm"]) == 0  # so that nothing is left to compile and cache
    with files_limited_to(room):
        status = main(words)
    (line,) = capsys.readouterr().err.splitlines()
    assert status == 2
    assert f"File too large: 'run/{file}" in line
    assert main(words) == 0


def test_a_run_too_large_for_the_memory_is_refused_before_torch_is_imported():
    code = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
sys.modules["torch"] = None
from jinx_app.cli import main
sys.exit(main(["train", "clocktower", "--games", "65536"]))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    needed = re.search(r"65,536 games .* needs about (\S+) GB", line)[1]
    assert done.returncode == 2
    assert 12 < float(needed) < 18  # 4,096 games take a little under 1 GB
    assert list(Path().iterdir()) == []
