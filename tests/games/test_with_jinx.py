from functools import partial
from typing import ClassVar

import numpy as np
import pettingzoo
import pytest
from gymnasium import spaces
from pettingzoo.utils import parallel_to_aec

import jinx_envs
from jinx_envs import IllegalActionError, with_jinx
from jinx_envs.testing import BrokenPromiseError, check_env
from jinx_envs.testing.promises import freeze


class Race(pettingzoo.ParallelEnv):
    """Continuous actions. One runner leaves each step, and the first out is paid the most."""

    metadata: ClassVar = {"name": "race"}
    render_mode = None

    def __init__(self):
        self.possible_agents = list("ABCD")
        self.space = spaces.Box(1, 2, (1,))

    def observation_space(self, agent):
        return self.space

    action_space = observation_space

    def reset(self, seed=None, options=None):
        self.agents = list("ABCD")
        return {a: np.ones(1, np.float32) for a in self.agents}, {a: {} for a in self.agents}

    def step(self, actions):
        here, self.agents = self.agents, self.agents[1:]
        assert list(actions) == here
        out = {a: a == here[0] for a in here}
        seen = {a: np.ones(1, np.float32) for a in here}
        paid = {a: len(here) * out[a] for a in here}
        return seen, paid, out, dict.fromkeys(here, False), {a: {} for a in here}


def race(moves, aec=False, seed=0, **options):
    env = with_jinx(parallel_to_aec(Race()) if aec else Race(), **options)
    env.reset(seed=seed)
    actions = {a: (env.parse_action(a, moves.get(a, "no move")), np.ones(1)) for a in "ABCD"}
    while not env.outcome:
        assert env.agents == list("ABCD")
        paid = env.step(actions[env.agent_selection] if aec else actions)
    assert (env.rewards if aec else paid[1]) == env.outcome.rewards
    return env.outcome


CHAIN = {"A": "shield", "B": "meta jinx A", "C": "jinx B", "D": "meta jinx C"}


@pytest.mark.parametrize("aec", [False, True])
def test_the_longest_chain_among_agents_who_leave_early(aec):
    outcome = race(CHAIN, aec)
    assert (outcome.winner, outcome.win, outcome.holders) == ("D", "meta_jinx", list("ABCD"))
    assert outcome.base_returns == {"A": 4, "B": 3, "C": 2, "D": 1}
    assert outcome.rewards == {"A": -1 / 3, "B": -1 / 3, "C": -1 / 3, "D": 1}
    assert outcome.moves == CHAIN


def test_immunity_scores_forfeits_and_tiers():
    assert race(CHAIN, immune=lambda env, returns: ["B"]).holders == ["A", "B"]
    assert race({}, score=lambda env, returns: {a: -r for a, r in returns.items()}).winner == "D"
    assert race({"A": "jinx A"}).winner == "B"
    nobody = race({a: f"jinx {a}" for a in "ABCD"})
    assert (nobody.winner, nobody.win, set(nobody.rewards.values())) == (None, None, {0})
    assert race({}, tiers=0).winner == "A"
    house = {"B": "jinx A", "C": "meta jinx B", "D": "mega jinx C", "A": "dragon jinx D"}
    assert race(house, tiers=4)[:2] == ("A", "dragon_jinx")


def test_the_seed_breaks_ties():
    level = partial(race, {}, score=lambda env, returns: dict.fromkeys(returns, 0))
    winners = [level(seed=seed).winner for seed in range(30)]
    assert set(winners) == set("ABCD")
    assert winners == [level(seed=seed).winner for seed in range(30)]
    assert {level(seed=seed, ties="seats").winner for seed in range(9)} == {"A"}


def base(api, name):
    if name == "dice":
        return pettingzoo.make(api, "jinx/dice-v0", players=3)
    pytest.importorskip("pygame")
    return pettingzoo.make(api, f"classic/{name}")


BASES = [("aec", "dice"), ("parallel", "dice"), ("aec", "tictactoe-v3")]
BASES += [("aec", "rps-v2"), ("parallel", "rps-v2")]


def test_the_loser_of_tictactoe_steals_the_win():
    env = with_jinx(base("aec", "tictactoe-v3"))
    env.reset(seed=0)
    for move in ("no move", "jinx player_1"):
        env.step(env.parse_action(env.agent_selection, move))
    for square in (0, 3, 1, 4, 2):
        env.step(square)
    assert env.outcome.base_returns == {"player_1": 1, "player_2": -1}
    assert env.rewards == {"player_1": -1, "player_2": 1}


@pytest.mark.parametrize(("api", "name"), BASES)
def test_it_keeps_the_promises_that_the_base_game_keeps(api, name):
    # PettingZoo's own games restart when copied. Their secrecy has a test of its own, below.
    how = {} if name == "dice" else {"skip": ["copy", "secrecy"]}
    check_env(lambda: with_jinx(base(api, name)), **how)


def test_a_leaked_move_would_be_caught(monkeypatch):
    monkeypatch.setattr(
        "jinx_envs.games.guess.wrapper.envs._Jinxed._info",
        lambda self, agent, info: {"moves": sum(self._moves.chosen.values())},
    )
    with pytest.raises(BrokenPromiseError, match="secrecy"):
        check_env(lambda: with_jinx(base("aec", "dice")))


def seen_by_the_others(api, name, move):
    """Every step's view of all but the first agent, who makes `move`, up to the payout."""
    env, frames = with_jinx(base(api, name)), []
    shown = env.reset(seed=3)
    first, *others = env.possible_agents

    def action(agent):
        seen = env.observe(agent)
        if agent == first and seen["observation"][0]:
            return env.parse_action(agent, move)
        return int(seen["action_mask"].argmax())

    while not env.outcome:
        infos = env.infos if api == "aec" else shown[-1]
        frames.append([freeze((env.observe(agent), infos[agent])) for agent in others])
        aec = api == "aec"
        shown = env.step(action(env.agent_selection) if aec else {a: action(a) for a in env.agents})
    return frames, freeze(env.observe(first))


@pytest.mark.parametrize(("api", "name"), BASES)
def test_a_move_is_seen_by_its_maker_alone(api, name):
    one, other = (seen_by_the_others(api, name, move) for move in ("shield", "jinx player_1"))
    assert one[0] == other[0]
    assert one[1] != other[1]


def test_the_base_game_is_hidden_until_the_moves_are_in():
    env = with_jinx(jinx_envs.env("guess", players=2))
    env.reset(seed=0)
    assert env.observe("player_0")["observation"].nonzero()[0].tolist() == [0]
    assert env.infos["player_0"] == {"illegal_actions": 0, "base": {}}


def test_masked_actions_are_replaced_or_refused():
    env = with_jinx(jinx_envs.env("guess"))
    env.reset(seed=0)
    with pytest.raises(ValueError, match="an action must be"):
        env.step(9999)
    env.step(1)
    assert (env.infos["player_0"]["illegal_actions"], env.agent_selection) == (1, "player_1")
    env = with_jinx(jinx_envs.env("guess"), illegal="raise")
    env.reset(seed=0)
    with pytest.raises(IllegalActionError, match="guess 1"):
        env.step(1)
    assert env.agent_selection == "player_0"


@pytest.mark.parametrize(
    "options",
    [
        {"tiers": 5},
        {"ties": "coin"},
        {"score": 3},
        {"score": lambda env, returns: {"A": 1}},
        {"immune": lambda env, returns: ["Zed"]},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        race({}, **options)


def test_render_takes_a_positional_mode_as_rllib_passes_it():
    env = with_jinx(jinx_envs.env("auction", render_mode="ansi"))
    env.reset(seed=0)
    assert env.render("ansi") == env.render() == env.base.render()
    assert env.render(view="player_1") == env.base.render(view="player_1") != env.render()


def test_misuse_names_its_cause():
    env = with_jinx(jinx_envs.env("dice"))
    with pytest.raises(RuntimeError, match="call reset"):
        env.last()
    with pytest.raises(ValueError, match="no agent 'Ada'; the agents are player_0, player_1"):
        env.parse_action("Ada", "shield")
