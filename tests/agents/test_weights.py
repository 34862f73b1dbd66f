import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from jinx_agents import weights as stored
from jinx_agents.neural import load_policy
from jinx_agents.weights import Weights, train_command
from jinx_app.arguments import read_options
from jinx_envs import make_game

SAMPLE = Path(__file__).parents[1] / "samples" / "weights-v1.safetensors"
SMALL = {"players": 2, "high": 3, "tiers": 0}
GAME = make_game("guess", **SMALL)
FIRST_VIEW = np.eye(GAME.layout.size, dtype=np.float32)[0]


def test_the_first_format_still_opens_and_plays():
    # For the first view, the sample's logits are log 5, log 1, log 2 and log 7.
    policy = load_policy(GAME, SAMPLE)
    assert policy(FIRST_VIEW, [0, 1, 1, 1]) == pytest.approx([0, 0.1, 0.2, 0.7])
    rows = policy([FIRST_VIEW, FIRST_VIEW], [[0, 1, 1, 0], [1, 0, 0, 0]])
    assert rows == pytest.approx(np.array([[0, 1 / 3, 2 / 3, 0], [1, 0, 0, 0]]))


def test_saving_keeps_the_description(tmp_path):
    replace(Weights.load(SAMPLE), config={"note": "é"}, seed=7, commit="abc").save(tmp_path / "w")
    again = Weights.load(tmp_path / "w")
    assert (again.config, again.seed, again.commit) == ({"note": "é"}, 7, "abc")
    assert (again.game, again.rules_version, again.options["high"]) == ("guess", 0, 3)
    assert [path.name for path in tmp_path.iterdir()] == ["w"]


def test_playing_does_not_import_torch():
    script = (
        "import sys, jinx_agents\n"
        f"policy = jinx_agents.load('guess', sys.argv[1], **{SMALL})\n"
        f"policy({FIRST_VIEW.tolist()}, [0, 1, 1, 1])\n"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, SAMPLE], check=True)


def test_a_flipped_bit_or_a_cut_anywhere_is_caught(tmp_path):
    data, path = SAMPLE.read_bytes(), tmp_path / "damaged.safetensors"
    for at in range(len(data)):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(ValueError, match=r"cannot use the weights .*damaged\.safetensors"):
                Weights.load(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not safetensors"),
        (b"PK\x03\x04 a model saved by SB3", "zip archive"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (safetensors.numpy.save({"other": np.zeros(2)}), "not a Jinx weights file"),
    ],
)
def test_other_files_are_named_for_what_they_are(tmp_path, content, cause):
    (tmp_path / "w").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        load_policy(GAME, tmp_path / "w")


def test_a_newer_format_asks_for_an_upgrade(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(stored, "FORMAT_VERSION", 2)
        Weights.load(SAMPLE).save(tmp_path / "w")
    with pytest.raises(ValueError, match=r"format 2.*upgrade"):
        Weights.load(tmp_path / "w")


def test_other_options_are_refused_even_when_the_shapes_agree():
    with pytest.raises(ValueError, match="trained with rounds=1, not rounds=5") as caught:
        load_policy(make_game("guess", **SMALL, rounds=5), SAMPLE)
    assert str(caught.value).endswith(
        "jinx train guess --set players=2 --set high=3 --set tiers=0 --set rounds=5"
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"game": "dice"}, "on dice, not guess"), ({"rules_version": 9}, "version 9, not 0")],
)
def test_other_games_and_rules_are_refused(tmp_path, change, cause):
    replace(Weights.load(SAMPLE), **change).save(tmp_path / "w")
    with pytest.raises(ValueError, match=f"{cause}.*jinx train guess"):
        load_policy(GAME, tmp_path / "w")


def test_an_option_newer_than_the_file_takes_its_default():
    assert replace(Weights.load(SAMPLE), options=SMALL).misfit(GAME) == ""


def test_the_suggested_command_gives_the_same_options():
    words = shlex.split(train_command(make_game("guess", low=-5, submission="open")))
    assert read_options(words[4::2]) == {"low": -5, "submission": "open"}


def test_a_diverged_network_is_refused():
    layer = (np.full((2, 2), np.nan, np.float32), np.zeros(2, np.float32))
    with pytest.raises(ValueError, match="finite"):
        Weights((layer,), "guess", 0, {})


@pytest.mark.parametrize(("mask", "cause"), [([0, 0, 0, 0], "nothing"), ([1, 1], "masks of 4")])
def test_bad_masks_are_refused(mask, cause):
    with pytest.raises(ValueError, match=cause):
        load_policy(GAME, SAMPLE)(FIRST_VIEW, mask)
