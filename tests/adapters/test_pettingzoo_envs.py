import re

import numpy as np
import pettingzoo
import pytest

import jinx_envs

BOTH = pytest.mark.parametrize("make", [jinx_envs.env, jinx_envs.parallel_env])


def started(make, **options):
    env = make("guess", players=2, **options)
    env.reset(seed=0, options={"presets": {"secret": 137}})
    return env


def beat(env, first, second):
    """Both seats act. Returns their infos."""
    if isinstance(env, pettingzoo.ParallelEnv):
        return env.step({"player_0": first, "player_1": second})[-1]
    env.step(first)
    env.step(second)
    return env.infos


@pytest.mark.parametrize(
    ("api", "base"), [("aec", pettingzoo.AECEnv), ("parallel", pettingzoo.ParallelEnv)]
)
def test_importing_registers_the_games(api, base):
    env = pettingzoo.make(api, "jinx/guess-v0", players=3, max_cycles=5)
    assert isinstance(env, base)
    assert env.possible_agents == ["player_0", "player_1", "player_2"]
    assert env.unwrapped.max_cycles == 5


@BOTH
@pytest.mark.parametrize(
    ("layout", "keys"),
    [
        ("dict", {"observation", "action_mask"}),
        ("rllib", {"observations", "action_mask"}),
        ("tianshou", {"obs", "mask"}),
    ],
)
def test_each_layout_has_its_library_s_keys(make, layout, keys):
    env = started(make, layout=layout)
    assert set(env.observe("player_1")) == keys
    assert env.observe("player_1") in env.observation_space("player_1")


@BOTH
def test_the_flat_layout_keeps_each_seat_s_present_mask_in_its_info(make):
    env = started(make, layout="flat")
    infos = beat(env, 1, 2)
    assert env.observe("player_0") in env.observation_space("player_0")
    for agent in env.agents:
        assert np.flatnonzero(infos[agent]["action_mask"]).tolist() == list(range(301, 307))
        assert np.array_equal(infos[agent]["action_mask"], env.action_masks(agent))


@BOTH
@pytest.mark.parametrize("name", ["layout", "illegal", "render_mode", "render_view"])
def test_a_bad_setting_is_quoted(make, name):
    with pytest.raises(ValueError, match="'odd'"):
        make("guess", **{name: "odd"})


@BOTH
def test_a_masked_action_is_replaced_and_counted_until_the_next_reset(make):
    env = started(make)
    assert [info["illegal_actions"] for info in beat(env, 301, 5).values()] == [1, 0]
    assert [info["illegal_actions"] for info in beat(env, 0, 5).values()] == [2, 1]
    assert env.record().replay().over
    env.reset()
    assert [info["illegal_actions"] for info in beat(env, 1, 1).values()] == [0, 0]


@BOTH
@pytest.mark.parametrize("action", [-1, 307, 1.0, "1", None, True, [1]])
def test_an_action_outside_the_space_raises_and_changes_nothing(make, action):
    env = started(make)
    before = env.table.snapshot()
    with pytest.raises(ValueError, match="integer from 0 to 306"):
        beat(env, action, 1)
    assert env.table.snapshot() == before


@BOTH
def test_numpy_actions_are_accepted(make):
    env = started(make, illegal="raise")
    beat(env, np.int32(4), np.array(5))
    assert env.record().actions == [[0, 4], [1, 5]]


@BOTH
def test_strict_mode_names_the_masked_action(make):
    env = started(make, illegal="raise")
    with pytest.raises(jinx_envs.IllegalActionError, match="player_0 cannot play 'shield'"):
        beat(env, 302, 1)
    assert env.record().actions == []


@pytest.mark.parametrize("rest", [{}, {"player_1": 0}, {"player_1": 999}, {"player_1": 1, "x": 1}])
def test_one_bad_parallel_action_holds_back_the_good_ones(rest):
    env = started(jinx_envs.parallel_env, illegal="raise")
    with pytest.raises(ValueError, match=r"player_1|999|'x'"):
        env.step({"player_0": 1, **rest})
    assert env.record().actions == []


def test_last_and_rewards_give_each_seat_the_same_total():
    env = jinx_envs.env("guess", players=3, tiers=0, rounds=3)
    env.reset(seed=0, options={"presets": {"secret": [10, 20, 10]}})
    guesses = {"player_0": 10, "player_1": 20, "player_2": 30}
    by_last, by_rewards = dict.fromkeys(guesses, 0), dict.fromkeys(guesses, 0)
    for agent in env.agent_iter():
        _, reward, terminated, _, _ = env.last()
        by_last[agent] += reward
        env.step(None if terminated else guesses[agent])
        for each, paid in env.rewards.items():
            by_rewards[each] += paid
    assert by_last == by_rewards == {"player_0": 1.5, "player_1": 0, "player_2": -1.5}


@pytest.mark.parametrize(("limit", "cut"), [(1, True), (2, False)])
def test_max_cycles_truncates_every_seat_unless_the_game_ends_on_that_step(limit, cut):
    aec, parallel = (started(m, max_cycles=limit) for m in (jinx_envs.env, jinx_envs.parallel_env))
    for action in (1, 301)[:limit]:
        beat(aec, action, action)
        last = parallel.step(dict.fromkeys(parallel.agents, action))
    assert aec.truncations == last[3] == {"player_0": cut, "player_1": cut}
    assert aec.terminations == last[2] == {"player_0": not cut, "player_1": not cut}
    assert [seen["action_mask"].sum() for seen in last[0].values()] == [1, 1]
    with pytest.raises(RuntimeError, match="reset"):
        parallel.step({})


@BOTH
def test_a_seat_s_render_hides_what_the_spectator_s_shows(make):
    env = started(make, render_mode="ansi")
    beat(env, 111, 222)
    for mode in (None, "svg"):
        for view, shown in ((None, {"137", "111", "222"}), ("player_0", {"111"})):
            words = re.sub("<.*?>", " ", env.render(mode, view=view))
            assert set(re.findall("137|111|222", words)) == shown
    pixels = env.render("rgb_array")
    assert (pixels.dtype, pixels.shape[2]) == (np.uint8, 3)
    assert not np.array_equal(pixels, env.render("rgb_array", view="player_0"))


@BOTH
def test_human_mode_prints_as_play_goes(make, capsys):
    beat(started(make, render_mode="human", render_view="player_1"), 111, 222)
    printed = capsys.readouterr().out
    assert "player_1 guesses 222." in printed
    assert "111" not in printed


@pytest.mark.parametrize(
    ("actions", "cause"), [(None, "a dict"), ([0, 1], "a dict"), ({0: 1, 1: 1}, "no agent")]
)
def test_parallel_actions_must_be_keyed_by_agent(actions, cause):
    base = jinx_envs.parallel_env("guess", players=2)
    for env in (base, jinx_envs.with_jinx(base)):
        env.reset(seed=0)
        with pytest.raises(ValueError, match=cause):
            env.step(actions)
