"""The guide's example gets every interface from the engine alone."""

import io
from importlib import import_module
from pathlib import Path

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env as check_gym

import jinx_envs
from jinx_app.cli import main
from jinx_benchmarks.matches import evaluate
from jinx_envs.engine import registry, rule
from jinx_envs.testing import BrokenPromiseError, check_env, check_parity, check_secrecy

EXAMPLES = Path(__file__).parent.parent / "examples"
PASS, BET = 1, 2


@pytest.fixture(scope="module", autouse=True)
def kuhn():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLES)
        patch.setattr(registry, "_GAMES", dict(registry._GAMES))  # other tests list the games
        module = import_module("kuhn")
        registry.add_game("kuhn", module.Kuhn)
        yield module


def always_bet(observation, mask):
    return mask * np.array([0.0, 0.0, 1.0])


def test_it_is_under_100_lines():
    assert len((EXAMPLES / "kuhn.py").read_text().splitlines()) < 100


@pytest.mark.parametrize(
    ("line", "chips"),
    [
        ("pass pass", -1),
        ("bet pass", 1),
        ("bet bet", -2),
        ("pass bet pass", -1),
        ("pass bet bet", -2),
    ],
)
def test_a_jack_against_a_king_in_both_apis(line, chips):
    deal = {"presets": {"card": [0, 1]}}
    aec, parallel = (pettingzoo.make(api, "jinx/kuhn-v0") for api in ("aec", "parallel"))
    aec.reset(seed=0, options=deal)
    parallel.reset(seed=0, options=deal)
    for word in line.split():
        agent = aec.agent_selection
        action = aec.unwrapped.parse_action(agent, word)
        aec.step(action)
        rewards = parallel.step({agent: action})[1]
    assert aec.rewards == rewards == {"player_0": chips, "player_1": -chips}


def test_batched_random_play_gives_the_first_seat_an_eighth_of_a_chip():
    batch = jinx_envs.Batch("kuhn", games=4096, seed=0)
    batch.reset()
    chips = games = 0
    for _ in range(40):
        step = batch.step(batch.random_actions())
        chips, games = chips + step.rewards[:, 0].sum(), games + step.terminated.sum()
    assert chips / games == pytest.approx(1 / 8, abs=0.02)


def test_gymnasium():
    env = gymnasium.make("jinx/Kuhn-v0", opponents=always_bet, seat=0)
    check_gym(env.unwrapped, skip_render_check=True)
    env.reset(seed=0, options={"presets": {"card": [2, 0]}})
    assert env.step(BET)[1:3] == (2, True)


def test_the_sb3_vec_env():
    pytest.importorskip("stable_baselines3")
    from jinx_training.vec_env import JinxVecEnv

    env = JinxVecEnv("kuhn", games=8, seed=0, opponents=always_bet, seat=1)
    assert env.reset().shape == (8, 9)
    _, rewards, dones, _ = env.step(np.full(8, PASS))
    assert (rewards.tolist(), dones.all()) == ([-1] * 8, True)


def test_evaluate():
    # Half the time the other seat folds, and the showdowns are even.
    result = evaluate(jinx_envs.make_game("kuhn"), always_bet, "random", 20_000, 0)
    assert result.win_rate == pytest.approx((3 / 4 + 5 / 8) / 2, abs=0.015)


def test_the_terminal(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("b\n"))
    assert main(["play", "kuhn", "--seed", "0"]) == 0
    out = capsys.readouterr().out
    assert "player_0 holds" in out
    assert "player_1 holds" not in out
    assert "Game over" in out


def test_the_checks_pass():
    check_env(lambda: jinx_envs.env("kuhn"))
    check_env(lambda: jinx_envs.parallel_env("kuhn"))
    assert check_secrecy("kuhn").twins > 0
    assert check_parity("kuhn") >= 10


@rule
def peek(s, seat, out):
    out[s.card[1 - seat]] = 1
    return 9


def test_the_secrecy_check_catches_a_peek(kuhn):
    class Peeking(kuhn.Kuhn):
        rules = kuhn.Kuhn.rules._replace(observe=peek)

    with pytest.raises(BrokenPromiseError, match="secrecy"):
        check_secrecy(Peeking())
