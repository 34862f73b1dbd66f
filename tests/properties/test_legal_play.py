"""With any options, seed and legal play, each adapter shows the game that a `Table` does."""

from collections import defaultdict
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from needs import need
from numpy.testing import assert_allclose

import jinx_envs
from jinx_envs import Batch, Table
from jinx_envs.adapters.gym_env import JinxGymEnv
from jinx_envs.adapters.gym_vector import JinxVectorEnv
from properties.harness import examples
from properties.strategies import OPTIONS, SEEDS, games, play

KEYS = {
    "dict": ("observation", "action_mask"),
    "rllib": ("observations", "action_mask"),
    "tianshou": ("obs", "mask"),
}
LAYOUTS = st.sampled_from(["flat", *KEYS])
LIMITS = st.none() | st.integers(25, 90)
every_game = pytest.mark.parametrize("name", OPTIONS)


def dealt(game, seed, **settings):
    table = Table(game, **settings)
    table.reset(seed)
    return table


def pick(mask, rng):
    return rng.choice(mask.nonzero()[0].tolist())


def unpacked(seen, info, layout):
    return (seen, info["action_mask"]) if layout == "flat" else [seen[key] for key in KEYS[layout]]


def assert_shows(table, seat, observation, mask):
    expected, legal = table.observe(seat)
    assert np.array_equal(observation, expected)
    assert np.array_equal(mask, legal)


def ending(table):
    return table.over and not table.truncated, table.truncated


@every_game
@examples(8)
@given(data=st.data(), seed=SEEDS, layout=LAYOUTS, limit=LIMITS)
def test_aec(name, data, seed, layout, limit):
    game, rng = data.draw(games(name)), Random(seed)
    table = dealt(game, seed, max_cycles=limit)
    env = jinx_envs.env(game, layout=layout, max_cycles=limit, illegal="raise")
    env.reset(seed=seed)
    paid = np.zeros(game.players)
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, info = env.last()
        seat, (observation, mask) = game.agents.index(agent), unpacked(seen, info, layout)
        assert env.observation_space(agent).contains(seen)
        assert_shows(table, seat, observation, mask)
        assert (terminated, truncated) == ending(table)
        paid[seat] += reward
        action = None if table.over else pick(mask, rng)
        env.step(action)
        if action is not None:
            table.play(seat, action)
    assert table.over
    assert_allclose(paid, table.returns, atol=1e-6)


@every_game
@examples(6)
@given(data=st.data(), seed=SEEDS, layout=LAYOUTS, limit=LIMITS)
def test_parallel(name, data, seed, layout, limit):
    game, rng = data.draw(games(name)), Random(seed)
    table = dealt(game, seed, max_cycles=limit)
    env = jinx_envs.parallel_env(game, layout=layout, max_cycles=limit, illegal="raise")
    seen, infos = env.reset(seed=seed)
    paid = np.zeros(game.players)
    while env.agents:
        views = [unpacked(seen[agent], infos[agent], layout) for agent in game.agents]
        actions = [pick(mask, rng) for _, mask in views]
        owing = np.flatnonzero(actions).tolist()
        assert owing in ([], table.owing)
        for seat in owing:  # an earlier seat's choice must not change what a later one sees
            assert_shows(table, seat, *views[seat])
            table.play(seat, actions[seat])
        seen, rewards, terminated, truncated, infos = env.step(
            dict(zip(game.agents, actions, strict=True))
        )
        paid += list(rewards.values())
    for seat, agent in enumerate(game.agents):
        assert_shows(table, seat, *unpacked(seen[agent], infos[agent], layout))
        assert (terminated[agent], truncated[agent]) == ending(table)
    assert_allclose(paid, table.returns, atol=1e-6)


@every_game
@examples(6)
@given(data=st.data(), seed=SEEDS, limit=LIMITS)
def test_batch(name, data, seed, limit):
    game, rng = data.draw(games(name)), Random(seed)
    batch = Batch(game, 3, seed, max_cycles=limit)
    step = batch.reset()
    tables = [dealt(game, int(each), max_cycles=limit) for each in batch.seeds()]
    for _ in range(100):
        for row, table in enumerate(tables):
            assert step.seat[row] == table.seat
            assert_shows(table, table.seat, step.observation[row], step.action_mask[row])
        actions = [pick(mask, rng) for mask in step.action_mask]
        playing = np.array([rng.random() < 0.8 for _ in tables])
        step = batch.step(actions, where=playing)
        for row, table in enumerate(tables):
            paid = table.play(table.seat, actions[row]) if playing[row] else None
            assert np.allclose(step.rewards[row], paid or 0)
            assert (step.terminated[row], step.truncated[row]) == ending(table)
            if table.over:
                assert np.array_equal(step.final_observation[row, 0], table.observe(0)[0])
                table.reset(int(batch.seeds()[row]))


def last_legal(observations, masks):
    """Opponents whose play can be foreseen."""
    return np.eye(masks.shape[1], dtype=np.float32)[masks.shape[1] - 1 - masks[:, ::-1].argmax(1)]


def catch_up(table, seat):
    while not table.over and table.seat != seat:
        table.play(table.seat, int(table.observe(table.seat)[1].nonzero()[0][-1]))


def one_seat_of(game, seed, limit):
    """A table, and a seat that gets a turn at it, to which the others have played."""
    table = dealt(game, seed, max_cycles=limit)
    trial = table.copy()
    catch_up(trial, None)
    seats = sorted({seat for seat, _ in trial.decisions})
    seat = Random(seed).choice(seats)
    catch_up(table, seat)
    return table, seat


class Single:
    """A vector env's first game, as a Gymnasium env."""

    def __init__(self, game, **settings):
        self.envs = JinxVectorEnv(game, 2, **settings)

    def _first(self, value):
        if isinstance(value, dict):
            return {key: each[0] for key, each in value.items()}
        return value[0]

    def reset(self, seed):
        return map(self._first, self.envs.reset(seed=seed))

    def step(self, action):
        return map(self._first, self.envs.step([action, self.envs.action_masks()[1].argmax()]))


@every_game
@pytest.mark.parametrize("make", [JinxGymEnv, Single], ids=["single", "vector"])
@examples(5)
@given(data=st.data(), seed=SEEDS, layout=LAYOUTS, limit=LIMITS)
def test_gymnasium(name, make, data, seed, layout, limit):
    game, rng = data.draw(games(name)), Random(seed)
    table, seat = one_seat_of(game, seed, limit)
    env = make(game, opponents=last_legal, seat=seat, layout=layout, max_cycles=limit)
    (seen, info), total = env.reset(seed=seed), 0
    while True:
        assert_shows(table, seat, *unpacked(seen, info, layout))
        if table.over:
            break
        action = pick(table.observe(seat)[1], rng)
        seen, reward, terminated, truncated, info = env.step(action)
        table.play(seat, action)
        catch_up(table, seat)
        total += reward
        assert (terminated, truncated, info["illegal_actions"]) == (*ending(table), 0)
    assert total == pytest.approx(table.returns[seat], rel=1e-5, abs=1e-5)


@every_game
@examples(3)
@given(data=st.data(), seed=SEEDS, limit=LIMITS)
def test_stable_baselines(name, data, seed, limit):
    need("stable_baselines3")
    from jinx_training.vec_env import JinxVecEnv

    game, rng = data.draw(games(name)), Random(seed)
    table, seat = one_seat_of(game, seed, limit)
    envs = JinxVecEnv(game, 1, opponents=last_legal, seat=seat, max_cycles=limit)
    envs.seed(seed)
    seen, total = envs.reset(), 0
    while not table.over:
        [mask] = envs.env_method("action_masks")
        assert_shows(table, seat, seen[0], mask)
        action = pick(mask, rng)
        seen, [reward], [done], [info] = envs.step(np.array([action]))
        table.play(seat, action)
        catch_up(table, seat)
        total += reward
        assert done == table.over
    assert np.array_equal(info["terminal_observation"], table.observe(seat)[0])
    assert info["TimeLimit.truncated"] == table.truncated
    assert total == pytest.approx(table.returns[seat], rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("name", ["guess", "auction"])
@examples(8)
@given(data=st.data(), seed=SEEDS)
def test_openspiel(name, data, seed):
    need("pyspiel")
    from jinx_envs import openspiel

    game, rng = data.draw(games(name)), Random(seed)
    spiel = openspiel.load(name, **game.options.as_dict())
    state, presets, turns = spiel.new_initial_state(), defaultdict(list), []
    while not state.is_terminal():
        action, seat = rng.choice(state.legal_actions()), state.current_player()
        if state.is_chance_node():
            kind, answer = state.action_to_string(action).split()
            presets[kind].append(int(answer))
        else:
            mask = state.legal_actions_mask()
            turns.append((seat, action, np.float32(state.observation_tensor(seat)), mask))
        state.apply_action(action)
    table = Table(game)
    table.reset(0, presets)
    for seat, action, observation, mask in turns:
        assert_shows(table, seat, observation, mask)
        table.play(seat, action)
    assert table.over
    assert state.returns() == pytest.approx(table.returns)
    assert spiel.min_utility() - 1e-6 <= min(state.returns())
    assert max(state.returns()) <= spiel.max_utility() + 1e-6


@every_game
@examples(5)
@given(data=st.data(), seed=SEEDS)
def test_compiled_and_plain_rules_agree(name, data, seed):
    game = data.draw(games(name))
    fast, plain = (play(dealt(game, seed, compiled=way), Random(seed)) for way in (True, False))
    assert (fast.history(None), fast.returns) == (plain.history(None), plain.returns)
    assert np.array_equal(fast.state(), plain.state())
