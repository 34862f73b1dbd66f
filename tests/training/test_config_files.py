import json
from pathlib import Path

import pytest

from jinx_app.cli import main
from jinx_envs import make_game
from jinx_training.config_files import read_run_config


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_file_is_read_however_it_was_saved_and_flags_win(encoding, tmp_path, capsys):
    path = tmp_path / "run.toml"
    lines = 'opponents = "self"', "[options]", "high = 9", "[ppo]", "steps = 64", "games = 4"
    path.write_bytes("\r\n".join(lines).encode(encoding))
    words = ["train", "guess", "--config", path, "--games", 8, "--out", tmp_path / "run", "--json"]
    assert main(list(map(str, words))) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["options"]["high"], result["config"]["games"]) == (9, 8)
    assert result["config"]["opponents"] == "self"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[ppo]\nstpes = 3", "ppo: there is no key 'stpes'"),
        ('game = "dice"', "it is for 'dice', not guess"),
        ("[ppo]\nentropy = -1", "entropy must be"),
        ("steps = 3", "no key 'steps'"),
        ("[ppo", "run.toml"),
        ("", "it is empty"),
        ("opponents = 3", "opponents must be text in quotes, not 3"),
        ("options = 3", "options must be a table, not 3"),
        ("\n# Zoë", "line 2 is not UTF-8 text; save the file as UTF-8"),
        pytest.param("x = " + "[" * 5000 + "]" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_config_names_its_fault(text, cause, tmp_path):
    (tmp_path / "run.toml").write_text(text, "cp1252")
    with pytest.raises(ValueError, match=cause):
        read_run_config(tmp_path / "run.toml", "guess")


@pytest.mark.parametrize(
    "line", ['game = "{}"', 'opponents = "{}.zip"', 'options.secret = "{}"', '"{}" = 1']
)
def test_an_escape_in_a_value_is_never_printed(line, tmp_path, capsys):
    (tmp_path / "run.toml").write_text(line.format(r"\u001b[2J\u202e"))
    assert main(["train", "guess", "--config", str(tmp_path / "run.toml")]) == 2
    (said,) = capsys.readouterr().err.splitlines()
    assert said.isprintable()


def test_files_are_found_in_the_working_folder_and_then_beside_the_config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := Path("configs")).mkdir()
    ids = ["chef", "empath", "monk", "soldier", "mayor", "saint", "poisoner", "imp"]
    (folder / "mine.json").write_text(json.dumps(ids))
    for path in (folder / "a.zip", folder / "b.zip", Path("b.zip")):
        path.touch()
    (folder / "run.toml").write_text(
        'opponents = "a.zip"\noptions = {script = "mine.json", players = 5}\n'
        'ppo = {sparring = ["a.zip", "b.zip", "random"], sparring_share = 0.5}'
    )
    config = read_run_config(folder / "run.toml", "clocktower")
    assert config.opponents == str(folder / "a.zip")
    assert config.ppo["sparring"] == [config.opponents, "b.zip", "random"]
    listed = make_game("clocktower", script=ids, players=5)
    assert make_game("clocktower", **config.options).script == listed.script
