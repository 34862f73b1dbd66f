"""The shipped `selfplay` networks are what their configs make, and improve on `ppo`."""

import pytest

import jinx_agents
from jinx_training.config_files import read_run_config
from jinx_training.exploit import exploit
from jinx_training.native.config import NativeConfig


@pytest.mark.parametrize("game", ["guess", "dice_choice", "auction"])
def test_each_file_records_its_config_and_names_it_for_other_options(game):
    run = read_run_config("selfplay", game)
    expected = {"algorithm": "native PPO", "opponents": "self"}
    assert run.learner == "native"
    assert jinx_agents.load(game, "selfplay").weights.config == (
        expected | NativeConfig(**run.native).as_dict()
    )
    with pytest.raises(ValueError, match=f"jinx train {game} --set players=5 --config selfplay"):
        jinx_agents.load(game, "selfplay", players=5)


def test_a_best_reply_gains_less_against_it_than_against_ppo():
    assert exploit("guess", "selfplay").gain[0] < 0.014 < exploit("guess", "ppo").gain[0]


def test_a_users_config_called_selfplay_goes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "selfplay").write_text("[ppo]\nsteps = 7\n")
    assert read_run_config("selfplay", "guess").ppo == {"steps": 7}
