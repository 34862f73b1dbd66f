"""The Gymnasium env, the Gymnasium VectorEnv and the Stable-Baselines3 VecEnv."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import jinx_envs
from jinx_envs.adapters.single_seat import SingleSeatBatch

ID = "jinx/Guess-v0"
SMALL = {"players": 3, "high": 5}
NO_MOVE, JINX_SELF = 6, 8  # with five numbers


def forfeiting(observation, mask):
    return np.eye(mask.shape[1])[np.where(mask[:, JINX_SELF], JINX_SELF, 1)]


def vec_env(games, **options):
    pytest.importorskip("stable_baselines3")
    from jinx_training.vec_env import JinxVecEnv

    return JinxVecEnv("guess", games, seed=0, **options)


# Each driver yields a learner's finished games, as lists of (observation, reward) for each step.
def gym_games(policy, **options):
    env = gymnasium.make(ID, illegal="raise", **options)
    for seed in range(12):
        _, info = env.reset(seed=seed)
        steps, ended = [], False
        while not ended:
            observation, reward, ended, _, info = env.step(policy(info["action_mask"]))
            steps.append((observation, reward))
        assert sum(r for _, r in steps) == env.unwrapped.table.returns[info["seat"]]
        yield steps


def vector_games(policy, **options):
    env = gymnasium.make_vec(ID, 4, illegal="raise", **options)
    _, info = env.reset(seed=0)
    games, was_over = [[] for _ in range(4)], np.zeros(4, bool)
    for _ in range(21):
        observations, rewards, ended, _, info = env.step(list(map(policy, info["action_mask"])))
        assert not rewards[was_over].any()
        for i in np.flatnonzero(~was_over):
            games[i].append((observations[i], rewards[i]))
            if ended[i]:
                yield games[i]
                games[i] = []
        was_over = ended


def sb3_games(policy, **options):
    env = vec_env(4, illegal="raise", **options)
    env.reset()
    games = [[] for _ in range(4)]
    for _ in range(18):
        actions = np.array(list(map(policy, env.env_method("action_masks"))))
        observations, rewards, ended, infos = env.step(actions)
        for i in range(4):
            games[i].append((infos[i].get("terminal_observation", observations[i]), rewards[i]))
            if ended[i]:
                assert infos[i]["TimeLimit.truncated"] is False
                yield games[i]
                games[i] = []


@pytest.mark.parametrize("seat", [0, 1, 2, None])
@pytest.mark.parametrize("submission", ["sealed", "open"])
@pytest.mark.parametrize("games", [gym_games, vector_games, sb3_games])
class TestTheLearnerIsPaidItsOwnSeatsReward:
    def test_when_all_the_others_forfeit(self, games, submission, seat):
        def plain(mask):
            return NO_MOVE if mask[NO_MOVE] else int(mask.argmax())

        played = games(
            plain, opponents=forfeiting, seat=seat, submission=submission, rounds=3, **SMALL
        )
        assert [[reward for _, reward in steps] for steps in played] == [[0, 1, 0, 1, 0, 1]] * 12

    def test_when_anyone_may_win(self, games, submission, seat):
        rng, paid = np.random.default_rng(0), set()
        layout = jinx_envs.make_game("guess", submission=submission, **SMALL).layout
        options = {"seat": seat, "submission": submission, "rounds": 3, **SMALL}
        for steps in games(lambda mask: rng.choice(np.flatnonzero(mask)), **options):
            for observation, reward in steps[1::2]:
                assert reward == layout.split(observation)["last_winner"] @ [1, -0.5, -0.5]
                paid.add(reward)
        assert {1, -0.5} <= paid


@pytest.mark.parametrize("layout", ["flat", "dict"])
def test_gymnasium_s_checker_passes(layout):
    check_env(gymnasium.make(ID, layout=layout, rounds=2, render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("layout", ["flat", "dict"])
def test_stable_baselines_checker_passes(layout):
    checker = pytest.importorskip("stable_baselines3.common.env_checker")
    checker.check_env(gymnasium.make(ID, layout=layout, rounds=2))


def test_the_learner_gets_every_seat_and_renders_only_its_own_view():
    env, seats = gymnasium.make(ID, render_mode="ansi"), set()
    for seed in range(20):
        seat = env.reset(seed=seed)[1]["seat"]
        env.step(7)
        assert env.render() == f"Round 1.\nplayer_{seat} guesses 7.\nChoose your move."
        seats.add(seat)
    assert seats == {0, 1, 2, 3}


def test_the_gymnasium_env_counts_masked_actions_and_truncates():
    env = gymnasium.make(ID, max_cycles=1)
    env.reset(seed=0)
    _, reward, terminated, truncated, info = env.step(0)
    assert (reward, terminated, truncated, info["illegal_actions"]) == (0, False, True, 1)


def test_a_limit_that_never_lets_the_learner_act_is_an_error():
    env = gymnasium.make(ID, max_cycles=1, submission="open", seat=0)
    with pytest.raises(ValueError, match="before the learner's first decision"):
        env.reset(seed=0, options={"presets": {"first_seat": 1}})


@pytest.mark.parametrize("layout", ["flat", "dict", "rllib", "tianshou"])
def test_the_vector_env_shows_the_end_then_ignores_one_action(layout):
    env = gymnasium.make_vec(ID, 2, layout=layout, tiers=0, **SMALL)
    assert env.metadata["autoreset_mode"] is gymnasium.vector.AutoresetMode.NEXT_STEP
    assert env.reset(seed=0)[0] in env.observation_space
    observation, _, terminated, _, info = env.step([0, 1])
    assert observation in env.observation_space
    assert (terminated.tolist(), info["illegal_actions"].tolist()) == ([True, True], [1, 0])
    assert info["seat"].tolist() == [0, 1]
    _, reward, terminated, _, info = env.step([0, 0])
    assert not np.any([reward, terminated, info["illegal_actions"]])
    assert info["seat"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("illegal", "actions"), [("raise", [1, 0]), ("replace", [0, 311]), ("replace", [0.0, 1.0])]
)
def test_a_refused_vector_step_changes_nothing(illegal, actions):
    env, twin = (gymnasium.make_vec(ID, 2, illegal=illegal) for _ in range(2))
    env.reset(seed=0), twin.reset(seed=0)
    with pytest.raises(ValueError, match="action"):
        env.step(actions)
    for action in (5, 301):
        ours, theirs = env.step([action] * 2), twin.step([action] * 2)
        np.testing.assert_equal(ours, theirs)


def test_at_the_step_limit_sb3_gets_the_old_game_s_last_view_and_a_new_game():
    env = vec_env(3, max_cycles=1, **SMALL)
    first = env.reset()
    observations, _, dones, infos = env.step(np.array([1, 3, 5]))
    assert dones.all()
    assert [info["TimeLimit.truncated"] for info in infos] == [True] * 3
    last = env.game.layout.split(np.array([info["terminal_observation"] for info in infos]))
    assert last["number"].tolist() == [[0], [0.5], [1]]
    assert np.array_equal(observations, first)


def test_sb3_s_seed_fixes_the_games():
    def finals(seed):
        env = vec_env(8, tiers=0)
        env.seed(seed)
        env.reset()
        return [info["terminal_observation"].tobytes() for info in env.step(np.full(8, 9))[3]]

    assert finals(1) == finals(1) != finals(2)
    assert len(set(finals(1))) == 8


def test_maskable_ppo_learns_not_to_forfeit_in_strict_mode():
    contrib = pytest.importorskip("sb3_contrib")
    from sb3_contrib.common.maskable.evaluation import evaluate_policy
    from stable_baselines3.common.vec_env import VecMonitor

    # Against these opponents the learner wins unless it forfeits, as uniform play does 1 time in 4.
    env = VecMonitor(vec_env(64, opponents=forfeiting, illegal="raise", **SMALL))
    model = contrib.MaskablePPO(
        "MlpPolicy", env, learning_rate=3e-3, n_steps=8, batch_size=256, seed=0, device="cpu"
    )
    before, _ = evaluate_policy(model, env, 640, deterministic=False)
    after, _ = evaluate_policy(model.learn(4096), env, 640, deterministic=False)
    assert before == pytest.approx(0.75, abs=0.06)
    assert after > 0.93


@pytest.mark.parametrize("seed", [np.int64(3), 2**63 + 3])
def test_the_vector_env_takes_the_seeds_that_the_single_one_does(seed):
    envs = gymnasium.make_vec("jinx/Auction-v0", num_envs=8)
    assert np.array_equal(envs.reset(seed=seed)[0], envs.reset(seed=3)[0])


@pytest.mark.parametrize(
    ("game", "options"),
    [("guess", {"rounds": 3}), ("auction", {"payoff": "individual"}), ("dice_choice", {})],
)
def test_random_opponents_play_the_same_in_compiled_code_as_turn_by_turn(game, options):
    class TurnByTurn(SingleSeatBatch):
        def choose(self, games, seats, observations, masks):
            return self.batch.random_actions(games)

    quick, slow = (kind(game, 16, 0, **options) for kind in (SingleSeatBatch, TurnByTurn))
    quick.reset()
    slow.reset()
    for _ in range(120):
        actions = quick.action_mask.argmax(axis=1)
        for one, other in zip(quick.step(actions), slow.step(actions), strict=True):
            assert np.allclose(one, other, atol=1e-6)
        assert np.array_equal(quick.observation, slow.observation)


def test_max_episode_steps_is_pointed_to_ways_that_work():
    with pytest.raises(ValueError, match=r'set max_cycles.*vectorization_mode="sync"'):
        gymnasium.make_vec("jinx/Guess-v0", 2, max_episode_steps=1)
    gymnasium.make_vec("jinx/Guess-v0", 2, max_episode_steps=None)
    for way in ({"max_cycles": 1}, {"max_episode_steps": 1, "vectorization_mode": "sync"}):
        envs = gymnasium.make_vec("jinx/Guess-v0", 2, **way)
        envs.reset(seed=0)
        assert envs.step([1, 1])[3].tolist() == [True, True]
