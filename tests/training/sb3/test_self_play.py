import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import jinx_agents
from jinx_agents.neural import NeuralPolicy
from jinx_agents.weights import Weights
from jinx_app.cli import main
from jinx_benchmarks.matches import evaluate
from jinx_envs import make_game
from jinx_envs.adapters.single_seat import SingleSeatBatch
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_training.config import PPOConfig
from jinx_training.config_files import BASELINES, read_run_config
from jinx_training.league import League
from jinx_training.ppo import train

SMALL = PPOConfig(steps=768, games=16, horizon=4, leg=2, pool=2, hidden=(8,), entropy_decay=0.5)
SAMPLE = Path(__file__).parents[2] / "samples/checkpoint-v1.safetensors"


def same(one, other):
    pairs = zip(one.layers, other.layers, strict=True)
    return all(np.array_equal(a, b) for pair in pairs for a, b in zip(*pair, strict=True))


def play(config=SMALL, **more):
    return train("guess", config, opponents="self", progress=False, high=9, **more)


def test_the_same_seed_gives_the_same_run():
    first = play()
    assert same(first.weights, play().weights)
    assert not same(first.weights, play(replace(SMALL, seed=1)).weights)


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(tmp_path):
    flags = "train guess --set high=9 --against self --steps 2560 --games 16 --horizon 4 --leg 2"
    words = [*flags.split(), "--hidden", "8", "--quiet", "--out"]
    killed, whole = tmp_path / "killed", tmp_path / "whole"
    with subprocess.Popen([sys.executable, "-m", "jinx_app", *words, killed]) as process:
        while not (killed / "checkpoint.safetensors").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert not (killed / "weights.safetensors").exists()
    assert main([*words, str(killed)]) == main([*words, str(whole)]) == 0
    assert same(*(Weights.load(each / "weights.safetensors") for each in (killed, whole)))
    assert (killed / "curve.json").read_text() == (whole / "curve.json").read_text()
    assert not (killed / "checkpoint.safetensors").exists()


def test_a_stored_checkpoint_still_resumes(tmp_path):
    shutil.copy(SAMPLE, tmp_path / "checkpoint.safetensors")
    run = play(folder=tmp_path)
    assert [point.steps for point in run.curve] == list(range(64, 769, 64))
    assert run.seconds > 1000  # as the sample says, so it was not started afresh


@pytest.mark.parametrize(("cut", "cause"), [(0, "other settings"), (9, "damaged")])
def test_a_checkpoint_that_does_not_fit_is_refused_and_kept(cut, cause, tmp_path):
    path, data = tmp_path / "checkpoint.safetensors", SAMPLE.read_bytes()[: -cut or None]
    path.write_bytes(data)
    with pytest.raises(ValueError, match=cause):
        play(replace(SMALL, seed=5), folder=tmp_path)
    assert path.read_bytes() == data


def test_the_league_deals_out_its_rivals_in_their_shares():
    config = PPOConfig(sparring=("random",), sparring_share=0.3, past_share=0.2, pool=2)
    league = League(make_game("guess"), config)
    for network in ("oldest", "older", "newest"):
        league.remember(network)
    assert league.past == ["older", "newest"]
    shares = np.bincount(league.draw(game_seeds(0, 20_000))) / 20_000
    assert shares == pytest.approx([0.3, 0.1, 0.1, 0.5], abs=0.015)


def test_a_learner_with_a_whole_team_makes_all_its_decisions_and_gets_its_reward():
    learner = SingleSeatBatch("auction", 1, 3, whole_team=True, players=5, evil=2, days=1)
    learner.reset()
    for _ in range(10):
        size, steps = learner.held.sum(), 0
        while True:
            assert learner.batch.teams()[0, learner.held[0]].std() == 0
            outcome, steps = learner.step(learner.batch.random_actions()), steps + 1
            if outcome.terminated[0]:
                break
        assert steps == size in (2, 3)
        assert outcome.reward[0] in (-1, 0, 1)


def test_imitation_alone_learns_what_scripted_does():
    config = PPOConfig(steps=1, games=2, horizon=2, minibatches=1, imitation_steps=60_000)
    pupil = NeuralPolicy(train("dice_choice", config, progress=False).weights)
    assert evaluate("dice_choice", pupil, games=300).low > 0.7


@pytest.mark.parametrize("path", sorted(BASELINES.glob("*.toml")), ids=lambda path: path.stem)
def test_shipped_weights_are_small_and_record_their_config(path):
    run, weights = (
        read_run_config("baseline", path.stem),
        jinx_agents.load(path.stem, "ppo").weights,
    )
    expected = {"algorithm": "MaskablePPO", "opponents": run.opponents}
    assert weights.config == expected | PPOConfig(**run.ppo).as_dict()
    assert (weights.seed, len(weights.commit)) == (0, 40)
    assert 4 * sum(array.size for layer in weights.layers for array in layer) < 1_990_000
    with pytest.raises(ValueError, match=f"jinx train {path.stem} --set players=5"):
        jinx_agents.load(path.stem, "ppo", players=5)
