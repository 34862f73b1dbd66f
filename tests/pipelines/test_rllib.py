"""RLlib trains on every game. Ray starts once, where loopback is all there is."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from needs import lack, need
from pipelines.test_ray_tournament import ISOLATED, QUIET, can_isolate

pytestmark = pytest.mark.rllib

GAMES = ("guess", "dice_choice", "auction", "clocktower")
TRIALS = Path(__file__).with_name("rllib_trials.py")


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    for module in ("ray", "tree", "lz4"):  # RLlib's code comes with Ray; its needs do not
        need(module)
    if not can_isolate():
        lack("a network namespace from `unshare -n`")
    folder = tmp_path_factory.mktemp("rllib")
    done = subprocess.run(
        [*ISOLATED, sys.executable, TRIALS, *GAMES],
        cwd=folder,
        env=os.environ | QUIET,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "findings.json").read_text())


def check_trained(found):
    assert "error" not in found, found["error"]
    assert found["steps"] >= 128
    assert found["games"] >= 1
    assert found["learned"]
    assert found["finite"]


@pytest.mark.parametrize("game", GAMES)
def test_the_example_trains_and_takes_no_masked_action(findings, game):
    check_trained(findings[game])
    assert findings[game]["illegal"] == "raise"


def test_a_masked_action_would_have_stopped_that_training(findings):
    assert "IllegalActionError" in findings["flat, strict"]["error"]


def test_the_default_model_refuses_a_dict_but_trains_on_the_flat_layout(findings):
    assert "No default encoder config" in findings["dict"]["error"]
    check_trained(findings["flat"])


@pytest.mark.parametrize("game", GAMES)
def test_both_wrappers_pass_rllibs_checker_and_render(findings, game):
    assert findings[f"{game}, wrapped"] == [True, True]
