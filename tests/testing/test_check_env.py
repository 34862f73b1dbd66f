"""Envs broken as a user might break them, each caught under the right promise."""

import copy
from functools import partial
from typing import ClassVar

import numpy as np
import pytest
from gymnasium import spaces
from pettingzoo import ParallelEnv
from pettingzoo.utils import BaseParallelWrapper, BaseWrapper, parallel_to_aec

import jinx_envs
from jinx_envs.adapters.aec import JinxAECEnv
from jinx_envs.adapters.parallel import JinxParallelEnv
from jinx_envs.testing import BrokenPromiseError, check_env

both_apis = pytest.mark.parametrize("base", [JinxAECEnv, JinxParallelEnv])


def broken(make_env, **keywords):
    with pytest.raises(BrokenPromiseError) as caught:
        check_env(make_env, **keywords)
    return caught.value


class EditedAEC(BaseWrapper):
    def __init__(self, env, edit):
        super().__init__(env)
        self.edit, self.memory = edit, {}

    def observe(self, agent):
        return self.edit(self, agent, super().observe(agent))


class EditedParallel(BaseParallelWrapper):
    def __init__(self, env, edit):
        super().__init__(env)
        self.edit, self.memory = edit, {}

    def edited(self, observations, *rest):
        return {agent: self.edit(self, agent, seen) for agent, seen in observations.items()}, *rest

    def reset(self, seed=None, options=None):
        return self.edited(*self.env.reset(seed=seed))

    def step(self, actions):
        return self.edited(*self.env.step(actions))


def wrapped(base, edit):
    wrapper = EditedAEC if base is JinxAECEnv else EditedParallel
    return lambda: wrapper(base("guess", players=3), edit)


def unchanged(env, agent, seen):
    return seen


def show_secret(env, agent, seen):
    if agent == "player_2":
        seen["observation"][2] = env.unwrapped.state()[0]
    return seen


def show_neighbour(env, agent, seen):
    if agent == "player_1":
        seen["observation"][2] = env.unwrapped.table.true_state.now.number[0] / 300
    return seen


def reuse(env, agent, seen):
    buffer = env.memory.setdefault(agent, seen["observation"])
    buffer[:] = seen["observation"]
    return {**seen, "observation": buffer}


def overflow_when_idle(env, agent, seen):
    seen["observation"][0] += 2 * seen["action_mask"][0]
    return seen


def forbid_waiting(env, agent, seen):
    seen["action_mask"][0] = 0
    return seen


@both_apis
@pytest.mark.parametrize(
    ("edit", "promise"),
    [
        (show_secret, "secrecy"),
        (show_neighbour, "secrecy"),
        (reuse, "buffer"),
        (overflow_when_idle, "space"),
        (forbid_waiting, "mask"),
    ],
)
def test_a_wrapper_that_spoils_observations_is_caught(base, edit, promise):
    assert broken(wrapped(base, edit)).promise == promise


def show_one_team(env, agent, seen):
    if agent == "player_1":
        seen["observation"][2] = env.unwrapped.table.teams[0]
    return seen


@pytest.mark.parametrize("seed", range(4))
def test_one_seat_s_secret_in_one_other_seat_s_view_is_caught(seed):
    leaky = broken(lambda: EditedAEC(jinx_envs.env("auction"), show_one_team), seed=seed)
    assert leaky.promise == "secrecy"


@both_apis
def test_sound_wrappers_and_settings_pass(base):
    assert check_env(wrapped(base, unchanged), games=1).twins > 0
    assert check_env(partial(base, "guess", layout="flat", illegal="raise"), games=1).twins > 0


class Hinting:
    def _info(self, seat):
        return super()._info(seat) | {"hint": int(self.table.true_state.now.secret)}


class GrowingInfo:
    def _info(self, seat):
        return super()._info(seat) | ({"late": 1} if self.table.decisions else {})


class AlwaysSeven:
    def reset(self, seed=None, options=None):
        return super().reset(7, options)


class OwnGenerator:
    def reset(self, seed=None, options=None):
        self.rng = getattr(self, "rng", None) or np.random.default_rng(0)
        return super().reset(int(self.rng.integers(1000)), options)


class Unseeded:
    def reset(self, seed=None, options=None):
        return super().reset(None, options)


class ForgetsOnLoad:
    def __setstate__(self, state):
        vars(self).update(state)
        self.table.true_state.rng = 0


class ForgetsOnlyInPickle:
    def __deepcopy__(self, memo):
        twin = object.__new__(type(self))
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def __setstate__(self, state):
        vars(self).update(state)
        self.table.seed = 99


class SharesItsTable:
    def __deepcopy__(self, memo):
        return copy.copy(self)


class SpendsLuckOnState:
    def state(self):
        self.table.true_state.rng += 1
        return super().state()


@both_apis
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (Hinting, "secrecy: the info.hint of player_"),
        (GrowingInfo, "info: the info of player_0 gained or lost ['late']"),
        (AlwaysSeven, "seed: the seed is ignored"),
        (OwnGenerator, "seed: an env given the seed 0 again"),
        (Unseeded, "seed: two envs"),
        (ForgetsOnLoad, "copy: a deep copy"),
        (ForgetsOnlyInPickle, "copy: a pickle"),
        (SharesItsTable, "copy: a deep copy"),
        (SpendsLuckOnState, "observe: observing every seat changes"),
    ],
)
def test_a_faulty_subclass_is_caught(base, fault, words):
    faulty = type("Faulty", (fault, base), {})
    assert str(broken(partial(faulty, "guess", players=3, layout="flat"), games=1)).startswith(
        words
    )


def test_last_must_pay_what_rewards_paid():
    class Stingy(JinxAECEnv):
        def last(self, observe=True):
            seen, _, *rest = super().last(observe)
            return seen, 0.0, *rest

    assert broken(partial(Stingy, "guess")).promise == "reward"


@both_apis
def test_pettingzoos_own_tests_run(base):
    class NewSpaces(base):
        def action_space(self, agent):
            return spaces.Discrete(self.game.actions)

    assert broken(partial(NewSpaces, "guess"), games=1).promise == "api"


class Cards(ParallelEnv):
    """A game that is not ours: each of two players holds a card, for three steps."""

    metadata: ClassVar = {"name": "cards", "is_parallelizable": True}
    render_mode = None

    def __init__(self, peek=False, constant=False):
        self.peek, self.constant = peek, constant
        self.possible_agents = ["player_0", "player_1"]
        self.seen, self.moves = spaces.Box(0, 2, (2,), np.int64), spaces.Discrete(2)
        self.rng = np.random.default_rng()

    def observation_space(self, agent):
        return self.seen

    def action_space(self, agent):
        return self.moves

    def show(self):
        other = self.cards["player_0"] if self.peek else 0
        return {agent: np.array([card, other]) for agent, card in self.cards.items()}

    def reset(self, seed=None, options=None):
        if seed is not None:
            self.rng = np.random.default_rng(0 if self.constant else seed)
        self.agents, self.left = self.possible_agents[:], 3
        self.cards = {agent: int(self.rng.integers(3)) for agent in self.agents}
        return self.show(), {agent: {} for agent in self.agents}

    def step(self, actions):
        self.left -= 1
        each = partial(dict.fromkeys, self.agents)
        self.agents = self.agents if self.left else []
        return self.show(), each(0.0), each(not self.left), each(False), each({})


def own_card(env, agent):
    return env.unwrapped.cards[agent]


@pytest.mark.parametrize("api", [lambda env: env, parallel_to_aec], ids=["parallel", "aec"])
def test_a_foreign_env_is_checked_through_knows(api):
    assert check_env(lambda: api(Cards()), knows=own_card).twins > 0
    assert broken(lambda: api(Cards(peek=True)), knows=own_card).promise == "secrecy"
    assert broken(lambda: api(Cards(constant=True)), knows=own_card).promise == "seed"
    with pytest.warns(UserWarning, match="a leaked secret can pass"):
        assert check_env(lambda: api(Cards(peek=True))).twins == 0


def test_a_hook_that_never_matches_fails():
    assert "nothing was compared" in str(broken(Cards, knows=lambda env, agent: id(env)))


def test_a_foreign_aec_env_may_not_show_a_simultaneous_move_early():
    class Early(BaseWrapper):
        def reset(self, seed=None, options=None):
            self.played = 0
            super().reset(seed, options)

        def step(self, action):
            self.played = action or 0
            super().step(action)

        def observe(self, agent):
            return np.array([super().observe(agent)[0], self.played + 1])

    error = broken(lambda: Early(parallel_to_aec(Cards())), seed=1)
    assert "is_parallelizable" in str(error)


def test_a_skipped_promise_is_left_out():
    check_env(wrapped(JinxParallelEnv, reuse), skip=["buffer"], games=1)


@pytest.mark.parametrize(
    ("make_env", "keywords", "words"),
    [
        (jinx_envs.env("guess"), {}, "must be a function"),
        (dict, {}, "must return a PettingZoo"),
        (Cards, {"skip": ["speed"]}, "skip must be one of"),
        (Cards, {"games": 0}, "games must be"),
    ],
)
def test_bad_arguments_are_named(make_env, keywords, words):
    with pytest.raises(ValueError, match=words):
        check_env(make_env, **keywords)
