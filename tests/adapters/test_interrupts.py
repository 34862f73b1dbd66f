"""Ctrl-C at every point of a step. Afterwards play is sound, or it asks for a reset."""

import copy
import inspect
import itertools
import sys

import gymnasium
import numpy as np
import pytest

import jinx_envs
from jinx_envs.engine.runtime.policy import uniform
from jinx_envs.testing.promises import freeze

OPTIONS = {"players": 2, "high": 9, "tiers": 0}


def interrupted(call, point):
    """Whether Ctrl-C cut the call short. Python raises it as a function starts or a C call ends."""
    left = point

    def count(frame, event, called):
        nonlocal left
        # One that comes as the outermost lock is released has come after the step.
        code = frame.f_code
        ours = "jinx_envs" in code.co_filename and not code.co_flags & inspect.CO_GENERATOR
        if ours and event in ("call", "c_return") and getattr(called, "__name__", "") != "__exit__":
            left -= 1
            if left < 0:
                raise KeyboardInterrupt

    sys.setprofile(count)
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    return False


def slow_random(observation, mask):
    return uniform(observation, mask)


def aec_step(env):
    seen, _, over, *_ = last = env.last()
    env.step(None if over else int(seen["action_mask"].argmax()))
    return last, dict(env.rewards), env.agent_selection


def parallel_step(env):
    return env.step({agent: env.observe(agent)["action_mask"].argmax() for agent in env.agents})


def table_step(table):
    return table.play(table.seat, 3), table.decisions, table.owed


def batch_step(batch):
    step = batch.step([3, 4])
    return step.seat, step.observation, step.rewards


def vector_env(**options):
    return gymnasium.make_vec("jinx/Guess-v0", 2, **OPTIONS, **options)


# How to make each, how to step it, and how many steps to try.
INTERFACES = {
    "table": (lambda: jinx_envs.Table("guess", **OPTIONS), table_step, 2),
    "batch": (lambda: jinx_envs.Batch("guess", 2, **OPTIONS), batch_step, 2),
    "aec": (lambda: jinx_envs.env("guess", **OPTIONS), aec_step, 3),
    "parallel": (lambda: jinx_envs.parallel_env("guess", rounds=2, **OPTIONS), parallel_step, 1),
    "gymnasium": (
        lambda: gymnasium.make("jinx/Guess-v0", rounds=2, **OPTIONS).unwrapped,
        lambda env: env.step(3),
        1,
    ),
    "vector": (lambda: vector_env(opponents=slow_random), lambda env: env.step([3, 4]), 2),
    "with_jinx": (lambda: jinx_envs.with_jinx(jinx_envs.env("guess", **OPTIONS)), aec_step, 3),
}


@pytest.mark.parametrize(("make", "step", "steps"), INTERFACES.values(), ids=INTERFACES)
def test_after_ctrl_c_a_step_is_repeated_exactly_or_refused(make, step, steps):
    def begin(env):
        env.reset(seed=0)
        return freeze(step(env))

    sound, refusals = make(), 0
    first = begin(sound)
    sound.reset(seed=0)
    for _ in range(steps):
        before = copy.deepcopy(sound)
        expected = freeze(step(sound))
        for point in itertools.count():
            env = copy.deepcopy(before)
            if not interrupted(lambda env=env: step(env), point):
                break
            try:
                found = freeze(step(env))
            except RuntimeError as error:
                found, refusals = str(error), refusals + 1
            if isinstance(found, str):
                assert "stopped halfway" in found
                assert "call reset()" in found
                assert begin(env) == first
            else:
                assert found == expected, f"after Ctrl-C at point {point}"
    assert refusals


def test_ctrl_c_while_a_history_is_read_loses_and_repeats_no_event():
    table = jinx_envs.Table("guess", **OPTIONS)
    table.reset(0)
    table.play(0, 3)
    expected = table.copy().history(None)
    for point in itertools.count():
        twin = table.copy()
        if not interrupted(lambda twin=twin: twin.history(None), point):
            break
        assert twin.history(None) == expected


def test_a_copy_of_an_interrupted_env_asks_for_a_reset_too():
    env = jinx_envs.env("guess")
    env.reset(seed=0)
    env.table.abandon()
    for call in (copy.deepcopy(env).last, env.record, env.state, lambda: env.step(None)):
        with pytest.raises(RuntimeError, match="stopped halfway"):
            call()


@pytest.mark.parametrize("vector", [False, True])
def test_an_opponent_that_raises_is_not_taken_for_the_learners_mistake(vector):
    faults = []

    def opponent(observation, mask):
        if faults:
            raise faults.pop()
        return uniform(observation, mask)

    if vector:
        env, action = vector_env(opponents=opponent, seat=0), np.array([3, 4])
    else:
        env, action = gymnasium.make("jinx/Guess-v0", opponents=opponent, seat=0), 3
    env.reset(seed=0)
    faults.append(ValueError("no answer"))
    with pytest.raises(ValueError, match="no answer"):
        env.step(action)
    with pytest.raises(RuntimeError, match="stopped halfway"):
        env.step(action)


def test_a_refused_step_or_reset_is_no_interruption():
    env, twin = vector_env(illegal="raise"), vector_env(illegal="raise")
    env.reset(seed=0), twin.reset(seed=0)
    with pytest.raises(ValueError, match="masked"):
        env.step([3, 0])
    with pytest.raises(ValueError, match="seed must be"):
        env.reset(seed=-1)
    assert freeze(env.step([3, 4])) == freeze(twin.step([3, 4]))
