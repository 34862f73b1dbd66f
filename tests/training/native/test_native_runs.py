"""Whole runs of the native learner, as a user makes them."""

import json
import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import jinx_agents
from jinx_agents.neural import NeuralPolicy, forward
from jinx_app.cli import main
from jinx_benchmarks.matches import evaluate
from jinx_envs import Batch, make_game
from jinx_training.checkpoints import Checkpoint
from jinx_training.exploit import exploit
from jinx_training.native import ppo
from jinx_training.native.config import NativeConfig
from jinx_training.native.learner import Learner
from jinx_training.native.plan import make_plan

TINY = NativeConfig(steps=3000, games=32, horizon=16, hidden=(16,), leg=2)
SMALL = replace(TINY, steps=60_000, games=256, horizon=8, learning_rate=0.01, leg=8)
train = partial(ppo.train, progress=False)


def flat(weights):
    arrays = [*weights.tensors.values(), *(array for layer in weights.layers for array in layer)]
    return np.concatenate([array.ravel() for array in arrays])


def distance(game, weights, agent):
    """The mean total variation between two policies, over the start of some random games."""
    batch, other, gaps = Batch(game, 64, 0), jinx_agents.load(game, agent), []
    step = batch.reset()
    for _ in range(12):
        view = step.observation, step.action_mask
        gaps.append(np.abs(forward(weights.layers, *view) - other(*view)).sum(axis=1).mean() / 2)
        step = batch.step(batch.random_actions())
    return np.mean(gaps)


@pytest.mark.parametrize("how", [{}, {"autograd": True}, {"threads": 2, "critic": True}])
def test_self_play_becomes_hard_to_exploit(how):
    game = make_game("guess", players=2, high=9, tiers=1)
    policy = NeuralPolicy(train(game, replace(SMALL, **how)).weights)
    assert exploit(game, "random").gain[0] > 0.2
    assert exploit(game, policy).gain[0] < 0.05


def test_one_team_learns_to_beat_an_agent():
    run = train(
        "auction", replace(SMALL, steps=120_000, team="good", whole_team=True), opponents="random"
    )
    rates = [
        evaluate("auction", agent, games=2000, team="good").win_rate
        for agent in ("random", NeuralPolicy(run.weights))
    ]
    assert rates[1] > rates[0] + 0.1
    assert run.curve[-1].mean_return > run.curve[0].mean_return + 0.1


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"threads": 3},
        {"network": "seats", "hidden": (8, 8), "memory": 4, "vary": {"players": [3, 5]}},
    ],
)
def test_a_resumed_run_ends_as_an_unbroken_one(how, tmp_path, monkeypatch):
    league = {"past_share": 0.3, "sparring": ["stranger"], "sparring_share": 0.2}
    config = replace(TINY, kl=0.1, average=0.9, critic=True, **league, **how)
    whole, save = train("auction", config), Checkpoint.save

    def killed(self, about, tensors):
        save(self, about, tensors)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save", killed)
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt):
                train("auction", config, folder=tmp_path)
    with pytest.raises(ValueError, match="other settings"):
        train("auction", replace(config, seed=1), folder=tmp_path)
    resumed = train("auction", config, folder=tmp_path)
    assert (flat(resumed.weights) == flat(whole.weights)).all()
    assert resumed.curve == whole.curve
    assert not (tmp_path / "checkpoint.safetensors").exists()
    other = train("auction", replace(config, seed=1))
    assert (flat(other.weights) != flat(whole.weights)).any()


@pytest.mark.parametrize("how", [{}, {"network": "seats", "vary": {"players": [3, 4, 5]}}])
def test_processes_and_threads_give_the_same_weights(how, monkeypatch):
    league = {"past_share": 0.3, "sparring": ["stranger"], "sparring_share": 0.2}
    config = replace(TINY, threads=2, kl=0.1, hidden=(8, 8), **league, **how)
    forked = train("auction", config)
    monkeypatch.setattr(f"{Learner.__module__}.CAN_FORK", False)
    assert (flat(train("auction", config).weights) == flat(forked.weights)).all()


def test_a_users_own_agent_is_never_forked():
    rows = []

    def counting(observation, action_mask):
        rows.append(len(action_mask))
        return action_mask

    run = train("guess", replace(TINY, threads=2), opponents=counting)
    assert sum(rows) > 2 * run.steps  # three rivals, in both halves of the games


def test_an_anchor_and_imitation_each_bring_the_policy_to_scripted():
    def gap(config):
        return distance("auction", train("auction", config).weights, "scripted")

    free = gap(TINY)
    assert gap(replace(SMALL, kl=5, anchor="scripted", learning_rate=0.03)) < 0.7 * free
    assert gap(replace(TINY, imitation_steps=150_000, hidden=(64,))) < 0.7 * free


def test_a_still_magnet_holds_the_policy_where_it_started():
    config = replace(SMALL, steps=20_000, init="ppo", magnet_rate=0, learning_rate=0.003)
    free, held = (train("auction", replace(config, kl=kl)).weights for kl in (0, 10))
    assert held.sizes == [24, 64, 64, 9]
    assert distance("auction", held, "ppo") < 0.5 * distance("auction", free, "ppo")


def test_the_weights_are_the_mean_over_the_end_of_the_run():
    config = replace(TINY, steps=4 * TINY.rollout, average=0.5, leg=4)
    learner = Learner(make_plan(make_game("auction"), config))
    latest = Learner(make_plan(make_game("auction"), replace(config, average=0)))
    each = [flat(latest.weights()) for _ in zip(learner.leg(), latest.leg(), strict=True)]
    assert flat(learner.weights()) == pytest.approx((each[2] + each[3]) / 2, abs=1e-6)
    assert flat(learner.weights()) != pytest.approx(each[3], abs=1e-6)


def test_a_rollout_too_short_for_any_seat_to_act_twice_is_carried_over():
    run = train("auction", replace(TINY, steps=200, games=1, horizon=2, minibatches=2, leg=100))
    assert sum(point.games for point in run.curve) == 200 // 28


@pytest.mark.parametrize(
    "how", [{}, {"network": "seats", "hidden": (8, 8), "memory": 4, "leg": 30, "horizon": 8}]
)
def test_memory_stays_flat(how):
    config = replace(TINY, **{"steps": 10**9, "leg": 120} | how)
    learner = Learner(make_plan(make_game("auction"), config))
    tracemalloc.start()
    sizes = [tracemalloc.get_traced_memory()[0] for _ in learner.leg()]
    tracemalloc.stop()
    assert sizes[-1] - sizes[20] < 100_000  # one rollout's observations take 50,000


def test_the_command_trains_from_a_config_and_its_weights_start_another_run(tmp_path, capsys):
    (tmp_path / "a.toml").write_text("[native]\nsteps = 500\ngames = 16\nhidden = [8]\n")
    command = ["train", "guess", "--quiet", "--json", "--eval-games", "40", "--out"]
    assert main([*command, str(tmp_path / "a"), "--config", str(tmp_path / "a.toml")]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["steps"], result["config"]["opponents"]) == (512, "self")
    assert list((tmp_path / "a" / "tensorboard").iterdir())
    (tmp_path / "b.toml").write_text('[native]\ninit = "a/weights.safetensors"\nsteps = 1\n')
    assert main([*command, str(tmp_path / "b"), "--config", str(tmp_path / "b.toml")]) == 0
    assert json.loads(capsys.readouterr().out)["config"]["hidden"] == [8]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("guess --kl 0.1", "--kl needs --learner native"),
        ("guess --learner native --config baseline", "is for --learner sb3"),
        ("guess --learner native --device abacus", "cannot use the device 'abacus'"),
        ("guess --learner native --device cuda:99", "cannot use the device 'cuda:99'"),
        ("guess --learner native --team evil", "it has no teams"),
        ("auction --learner native --team evil", "needs somebody to play against"),
        ("guess --learner native --anchor scripted", "kl above 0"),
        ("guess --learner native --anchor stranger --kl 1", "a policy with no state"),
        ("guess --learner native --init scripted", "not a network"),
        ("guess --learner native --init missing.safetensors", "missing.safetensors"),
        ("guess --learner native --against random --past-share 0.1", "for self-play"),
        ("guess --learner native --games 2 --threads 3", "cannot share 2 games"),
        ("guess --learner native --vary players", "--vary takes KEY=VALUE"),
        ("guess --learner native --vary players=2,3", "set network to seats"),
        ("guess --learner native --network seats --vary high=5,9", "only players can vary"),
        ("guess --learner native --network seats --vary players=2,17", "players must be"),
        ("guess --learner native --network seats --hidden 8", "two hidden widths"),
        ("guess --learner native --init ppo --memory 8", "memory cannot be added"),
    ],
)
def test_bad_settings_are_named_and_leave_nothing(flags, cause, tmp_path, capsys):
    assert main(["train", *flags.split(), "--quiet", "--out", str(tmp_path / "run")]) != 0
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
