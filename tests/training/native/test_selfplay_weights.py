"""The shipped `selfplay` networks are what their configs make, and play at any table."""

import pytest

import jinx_agents
from jinx_benchmarks.matches import evaluate
from jinx_envs import make_game
from jinx_training.config_files import read_run_config
from jinx_training.exploit import exploit
from jinx_training.native.config import NativeConfig


@pytest.mark.parametrize("game", ["guess", "dice_choice", "auction", "clocktower"])
def test_each_file_records_its_config(game):
    run = read_run_config("selfplay", game)
    stored = dict(jinx_agents.load(game, "selfplay").weights.config)
    assert run.learner == "native"
    assert (stored.pop("algorithm"), stored.pop("opponents")) == ("native PPO", "self")
    assert NativeConfig(**stored) == NativeConfig(**run.native)


@pytest.mark.parametrize(
    ("game", "players"), [("guess", 2), ("guess", 16), ("auction", 3), ("auction", 15)]
)
def test_one_file_plays_every_table(game, players):
    result = evaluate(make_game(game, players=players), "selfplay", games=30 * players)
    assert result.games >= 30 * players


@pytest.mark.parametrize("players", [5, 15])
def test_one_file_plays_trouble_brewing_at_every_table(players):
    assert evaluate("clocktower", "selfplay", games=12, team="evil", players=players).win_rate > 0.5
    with pytest.raises(ValueError, match="trained with script="):
        jinx_agents.load("clocktower", "selfplay", players=players, script="bad_moon_rising")


def test_other_options_are_refused_with_the_command_that_trains_for_them():
    with pytest.raises(ValueError, match="jinx train guess --set tiers=1 --config selfplay"):
        jinx_agents.load("guess", "selfplay", tiers=1)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_best_reply_gains_little_against_it(players):
    assert exploit(make_game("guess", players=players), "selfplay").gain[0] <= 0.005


def test_a_users_config_called_selfplay_goes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "selfplay").write_text("[ppo]\nsteps = 7\n")
    assert read_run_config("selfplay", "guess").ppo == {"steps": 7}
