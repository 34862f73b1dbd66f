"""Situations in which users of other environments have met faults, on each of our games.

Secrets in an idle seat's view, and copies of the PettingZoo envs, are in test_every_game.py.
"""

import pickle
import random
from copy import deepcopy
from functools import cache

import gymnasium
import numpy as np
import pytest
from needs import need

import jinx_envs
from jinx_envs.adapters.registration import gymnasium_id
from jinx_envs.engine.runtime.policy import uniform
from jinx_envs.engine.seats import WAIT
from jinx_envs.games import GAMES
from jinx_envs.testing.promises import freeze

# Short games, which pay before their end where the rules can.
SHORT = {
    "guess": {"players": 3, "rounds": 3},
    "dice": {"players": 3, "rounds_to_win": 1, "size": 4},
    "dice_choice": {"players": 3, "rounds_to_win": 1, "size": 4},
    "auction": {"players": 3, "payoff": "individual"},
    "clocktower": {"players": 5},
}
ONE_SEAT = ("gym", "vector", "sb3")
LIMIT = 3  # steps of the Parallel API: inside a round, after each seat's first turn

pytestmark = pytest.mark.parametrize("game", GAMES)


def make(api, game, copies=1, **options):
    options = SHORT.get(game, {}) | options
    name = gymnasium_id(game, GAMES[game][1])
    if api == "sb3":
        need("sb3_contrib")
        from jinx_training.vec_env import JinxVecEnv

        return JinxVecEnv(game, copies, **options)
    if api == "vector":
        return gymnasium.make_vec(name, copies, **options)
    if api == "sync":
        return gymnasium.make_vec(name, copies, "sync", **options)
    if api == "gym":
        return gymnasium.make(name, **options).unwrapped
    return (jinx_envs.env if api == "aec" else jinx_envs.parallel_env)(game, **options)


def pick(rng, mask):
    return int(rng.choice(np.flatnonzero(mask)))


class Seat:
    """The first seat to act, in any API, behind the same three calls."""

    def __init__(self, api, game, seed=0, **options):
        self.api, self.env = api, make(api, game, **options)
        if api == "sb3":
            self.env.seed(seed)
            self.env.reset()
        else:
            self.env.reset(seed=seed)

    def mask(self):
        return self.env.action_masks().reshape(-1)

    def step(self, action):
        """The observation, reward, termination, truncation and count of replaced actions."""
        env = self.env
        if self.api == "sb3":
            (seen,), (reward,), (done,), (info,) = env.step(np.array([action]))
            cut = info["TimeLimit.truncated"]
            assert ("terminal_observation" in info) == done
            seen = info.get("terminal_observation", seen)
            return seen, reward, done and not cut, cut, info["illegal_actions"]
        if self.api == "vector":
            *outcome, info = env.step([action])
            return (*(each[0] for each in outcome), info["illegal_actions"][0])
        if self.api == "gym":
            *outcome, info = env.step(action)
            return (*outcome, info["illegal_actions"])
        agent = env.possible_agents[env.table.seat]
        if self.api == "aec":
            env.step(action)
            rest = env.rewards, env.terminations, env.truncations
            seen, infos = env.observe(agent), env.infos
        else:
            others = {each: env.action_masks(each).argmax() for each in env.agents}
            views, *rest, infos = env.step(others | {agent: action})
            seen = views[agent]
        return (seen, *(each[agent] for each in rest), infos[agent]["illegal_actions"])

    def play(self, steps):
        rng, trace = np.random.default_rng(0), []
        for _ in range(steps):
            outcome = self.step(pick(rng, self.mask()))
            trace.append(freeze(outcome))
            if (outcome[2] or outcome[3]) and self.api not in ("vector", "sb3"):
                self.env.reset()
        return trace


@cache
def random_game(game, seed, limit=None):
    table, rng = jinx_envs.Table(game, max_cycles=limit, **SHORT.get(game, {})), random.Random(seed)
    table.reset(seed)
    while not table.over:
        table.play(table.seat, pick(rng, table.observe(table.seat)[1]))
    return jinx_envs.Record.of(table)


def relive(api, record, seat):
    """A seat's steps through a recorded game, with the opponents repeating their decisions."""
    theirs = [action for who, action in record.actions if who != seat]

    def opponents(observation, mask):
        return np.eye(mask.shape[1])[[theirs.pop(0)]] if theirs else uniform(observation, mask)

    options = {"opponents": opponents, "seat": seat, "max_cycles": record.max_cycles}
    learner = Seat(api, record.game, record.seed, illegal="raise", **options)
    return [learner.step(action) for who, action in record.actions if who == seat]


def parallel_steps(env, seed):
    rng, (views, _) = np.random.default_rng(seed), env.reset(seed=seed)
    while env.agents:
        outcome = env.step({agent: pick(rng, seen["action_mask"]) for agent, seen in views.items()})
        views = outcome[0]
        yield outcome


def maskable_ppo(env):
    contrib = need("sb3_contrib")
    sizes = {"n_steps": 8, "batch_size": 16, "n_epochs": 1, "policy_kwargs": {"net_arch": [8]}}
    return contrib.MaskablePPO("MlpPolicy", env, seed=0, device="cpu", **sizes)


@pytest.mark.parametrize("api", ["aec", "parallel", *ONE_SEAT])
class TestACheckerSendsAMaskedAction:
    def test_the_game_goes_on_and_the_count_rises_by_one(self, game, api):
        seat = Seat(api, game)
        *_, terminated, truncated, replaced = seat.step(seat.mask().argmin())
        assert (terminated, truncated, replaced) == (False, False, 1)

    def test_strict_mode_raises_and_changes_nothing(self, game, api):
        seat, twin = (Seat(api, game, illegal="raise") for _ in range(2))
        with pytest.raises(ValueError, match="mask"):
            seat.step(seat.mask().argmin())
        assert seat.play(10) == twin.play(10)


def test_maskable_ppo_is_given_an_env_that_is_already_vectorised(game):
    env = make("sb3", game, 2, illegal="raise")
    model = maskable_ppo(env)
    before = model.policy.parameters_to_vector()
    model.learn(32)
    assert model.get_env() is env
    assert not np.array_equal(model.policy.parameters_to_vector(), before)


@pytest.mark.parametrize("api", ["gym", "sb3"])
@pytest.mark.filterwarnings("ignore:.*(Monitor|same type)")
def test_the_plain_eval_callback_evaluates_without_masks(game, api):
    callbacks = need("stable_baselines3.common.callbacks")
    counts = []

    class Watching(callbacks.EvalCallback):
        def _log_success_callback(self, locals_, globals_):
            if locals_["done"]:
                counts.append(locals_["info"]["illegal_actions"])

    model = maskable_ppo(make("sb3", game, 2))
    model.policy.action_net.bias.data[WAIT] = 100  # unmasked, it always waits
    model.learn(16, Watching(make(api, game), n_eval_episodes=2, eval_freq=8, verbose=0))
    assert len(counts) == 2
    assert min(counts) > 0


@pytest.mark.parametrize("api", ["vector", "sb3"])
@pytest.mark.parametrize("limit", [None, LIMIT])
def test_a_vector_env_resets_itself(game, api, limit):
    record = random_game(game, 0, limit)
    seat = record.actions[0][0]
    *earlier, (seen, _, terminated, truncated, _) = relive(api, record, seat)
    assert np.array_equal(seen, record.replay().observe(seat)[0])
    assert (terminated, truncated) == (limit is None, limit is not None)
    assert not any(step[2] or step[3] for step in earlier)


@pytest.mark.parametrize("api", ONE_SEAT)
def test_the_reward_is_read_after_the_turn_has_passed(game, api):
    for seat in range(len(random_game(game, 0).returns)):
        records = (random_game(game, seed) for seed in range(100))
        win = next(record for record in records if record.returns[seat] > 0)
        assert sum(step[1] for step in relive(api, win, seat)) == pytest.approx(win.returns[seat])


@pytest.mark.parametrize("api", ONE_SEAT)
def test_a_seat_gains_or_loses_on_another_seat_s_turn(game, api):
    record = random_game(game, 0)
    totals = np.array([table.returns for table in record.steps()])
    actors = np.array([who for who, _ in record.actions])
    paid_out_of_turn = False
    for seat in set(actors.tolist()):
        paid = np.diff(totals[:, seat])
        paid_out_of_turn |= paid[actors != seat].any()
        rewards = [step[1] for step in relive(api, record, seat)]
        assert rewards == pytest.approx(np.add.reduceat(paid, np.flatnonzero(actors == seat)))
        assert sum(rewards) == pytest.approx(record.returns[seat], abs=1e-6)
    assert paid_out_of_turn


def test_one_library_reads_rewards_and_another_last(game):
    record, env = random_game(game, 0), make("aec", game)
    env.reset(seed=0)
    actions = (action for _, action in record.actions)
    by_last, by_rewards = dict.fromkeys(env.agents, 0.0), dict(env.rewards)
    for agent in env.agent_iter():
        by_last[agent] += env.last()[1]
        env.step(next(actions, None))
        for each, paid in env.rewards.items():
            by_rewards[each] += paid
    assert any(record.returns)
    assert list(by_last.values()) == pytest.approx(record.returns)
    assert list(by_rewards.values()) == pytest.approx(record.returns)


def test_a_player_is_idle_or_eliminated_while_a_parallel_game_continues(game):
    env, steps_with_dead = make("parallel", game, illegal="raise"), 0
    for seed in range(3):
        for outcome in parallel_steps(env, seed):
            assert [list(each) for each in outcome] == [env.possible_agents] * 5
            assert set(outcome[2].values()) == {env.table.over}
            assert env.agents == ([] if env.table.over else env.possible_agents)
            for seat, seen in enumerate(outcome[0].values()):
                waits = np.flatnonzero(seen["action_mask"]).tolist() == [WAIT]
                assert waits == (seat not in env.table.owing)
            dead = env.game.layout.split(seen["observation"]).get("dead", 0)
            steps_with_dead += np.any(dead) and not env.table.over
    assert (steps_with_dead > 0) == (game == "clocktower")


@pytest.mark.parametrize("api", ["aec", "parallel"])
def test_observe_is_called_for_idle_seats_and_before_their_first_turn(game, api):
    seat = Seat(api, game)
    env = seat.env
    for _ in range(6):
        before = env.table.snapshot()
        assert all(env.observe(agent) in env.observation_space(agent) for agent in env.agents)
        assert env.table.snapshot() == before
        seat.play(1)


def test_the_step_limit_falls_in_the_middle_of_a_round(game):
    parallel, aec = (make(api, game, max_cycles=LIMIT) for api in ("parallel", "aec"))
    steps = list(parallel_steps(parallel, 0))
    views, rewards, terminations, truncations, _ = steps[-1]
    assert len(steps) == LIMIT
    aec.reset(seed=0)
    for _, action in parallel.record().actions:
        aec.step(action)
    told = []
    for agent in aec.agent_iter():
        seen, reward, *ending, _ = aec.last()
        assert ending == [terminations[agent], truncations[agent]] == [False, True]
        assert seen in aec.observation_space(agent)
        assert freeze(seen) == freeze(views[agent])
        assert np.isfinite([reward, rewards[agent]]).all()
        told.append(agent)
        aec.step(None)
    assert told == aec.possible_agents


@pytest.mark.parametrize("api", ONE_SEAT)
@pytest.mark.parametrize("clone", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_game_is_deep_copied_or_pickled_midway(game, api, clone):
    original, untouched = Seat(api, game), Seat(api, game)
    original.play(2), untouched.play(2)
    assert clone(original).play(25) == original.play(25) == untouched.play(25)


@pytest.mark.parametrize("api", ["sync", "vector", "sb3"])
def test_several_copies_run_side_by_side_from_one_seed(game, api):
    def run(global_seed):
        """The views along the way, and the seed of each deal. The limit brings new deals soon."""
        random.seed(global_seed), np.random.seed(global_seed)
        env, views, deals = make(api, game, 3, max_cycles=LIMIT), [], []
        if api == "sb3":
            env.seed(7)
        env.reset(**({} if api == "sb3" else {"seed": 7}))
        for _ in range(8):
            seeds = [e.unwrapped.table.seed for e in env.envs] if api == "sync" else None
            deals.append(seeds or env.learner.batch.seeds().tolist())
            views.append(freeze(env.step(np.full(3, WAIT))[0]))
        assert random.random() == random.Random(global_seed).random()
        assert np.random.random() == np.random.RandomState(global_seed).random()
        return views, deals

    views, deals = run(1)
    assert run(2) == (views, deals)
    own = [set(each) for each in zip(*deals, strict=True)]
    assert min(map(len, own)) > 1
    assert len(set.union(*own)) == sum(map(len, own))


@pytest.mark.parametrize("api", ["aec", "parallel", "gym"])
@pytest.mark.parametrize("mode", [None, "ansi", "svg", "human"])
def test_a_wrapper_calls_render_with_a_positional_mode(game, api, mode, capsys):
    env = Seat(api, game, render_mode=mode).env
    capsys.readouterr()
    plain = env.render(), capsys.readouterr().out
    assert (env.render(mode), capsys.readouterr().out) == plain
    assert any(plain) == (mode is not None)
