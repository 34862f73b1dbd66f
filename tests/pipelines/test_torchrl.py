"""TorchRL: PPO on the vector env, and its PettingZoo wrapper on both APIs."""

import pytest
from needs import need
from training_examples import GAMES, check_learning, check_training

import jinx_envs
from jinx_envs.adapters.gym_vector import JinxVectorEnv

torch = need("torch")
envs = need("torchrl.envs")

pytestmark = pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested")
both_apis = pytest.mark.parametrize(
    "make", [jinx_envs.env, jinx_envs.parallel_env], ids=["aec", "parallel"]
)


def wrap(env):
    torch.manual_seed(0)
    return envs.PettingZooWrapper(env, use_mask=True, categorical_actions=True, seed=0)


@pytest.mark.parametrize("game", GAMES)
def test_the_example_trains_with_no_masked_action(game):
    check_training("torchrl_ppo.py", game, 2048)


def test_the_example_learns_to_beat_random(monkeypatch, capsys):
    check_learning("torchrl_ppo.py", 40_960, monkeypatch, capsys)


@both_apis
@pytest.mark.parametrize("game", GAMES)
def test_the_specs_hold_and_a_rollout_takes_no_masked_action(game, make):
    env = wrap(make(game, illegal="raise"))
    envs.check_env_specs(env)
    ends = env.rollout(16, break_when_any_done=False)["next", "done"].sum()
    if game == "guess":  # 8 decisions, or 2 steps of all four seats
        assert ends == (8 if env.parallel else 2)


@both_apis
def test_a_rollout_outlasts_the_dead_and_reaches_the_end_of_clocktower(make):
    town = make("clocktower", players=5, illegal="raise")
    env = wrap(town)
    after = env.rollout(2000, break_when_any_done=False, break_when_all_done=True)["next"]
    assert after["done"].flatten().tolist() == [False] * (len(after) - 1) + [True]
    assert after["terminated"][-1].all()
    group = next(iter(env.group_map))
    seen = after[group, "observation", "observation"][-2, 0].numpy()
    assert town.game.layout.split(seen)["dead"].any()
    paid = torch.cat([after[group, "reward"].sum(dim=0) for group in env.group_map])
    assert paid.flatten().tolist() == pytest.approx(town.table.returns)
    assert paid.min() < 0 < paid.max()


def test_a_vector_rollout_keeps_each_last_view_and_starts_the_next_game():
    games = JinxVectorEnv("dice_choice", 8, layout="dict", autoreset_mode="Disabled")
    env = envs.GymWrapper(games, categorical_action_encoding=True)
    env.set_seed(0)
    torch.manual_seed(0)
    envs.check_env_specs(env)
    rollout = env.rollout(100, break_when_any_done=False)
    done = rollout["next", "done"][..., 0]
    assert (done.any(dim=0) & ~done.all(dim=0)).any()
    assert torch.equal(rollout["next", "action_mask"][..., 0] == 1, done)  # only `wait` is left
    assert not rollout["action_mask"][..., 0].any()
