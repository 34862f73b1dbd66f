"""Clocktower's held-out strangers and its oracle.

Published scores rest on the pinned moves: a change to any of them needs a new protocol name.
"""

import numpy as np
import pytest
from stateful_examples import Told, moves_digest

import jinx_envs
from jinx_agents.strangers.clocktower import PRACTICE, TRAITS
from jinx_agents.strangers.styles import ranges
from jinx_benchmarks.benchmark.held_out import clocktower as held_out
from jinx_benchmarks.benchmark.oracles import clocktower as oracle
from jinx_envs.engine.policy import Decisions


@pytest.mark.parametrize(
    ("options", "strangers", "told"),
    [
        ({}, "8fb0888f9deb", "d32c2178a822"),
        ({"script": "buyers_remorse", "players": 8}, "4ffc76e7d640", "a2514d523526"),
    ],
)
def test_the_moves_are_pinned(options, strangers, told):
    game = jinx_envs.make_game("clocktower", **options)
    assert moves_digest(game, held_out.make(game), games=200, steps=300) == strangers
    assert moves_digest(game, Told(oracle.make(game)), games=40, steps=300) == told


def test_the_pins_notice_one_trait_of_one_style(monkeypatch):
    game = jinx_envs.make_game("clocktower")
    before = moves_digest(game, held_out.make(game), games=200, steps=300)
    monkeypatch.setitem(held_out.STYLES["juror"], "heed", (3.2, 4.5))
    assert moves_digest(game, held_out.make(game), games=200, steps=300) != before


def test_each_held_out_style_has_a_habit_that_practice_never_shows():
    practice = ranges(TRAITS, PRACTICE)
    other = ranges(TRAITS, {**held_out.STYLES, "usual": {}})
    below, above = other[..., 1] < practice.min(axis=(0, 2)), other[..., 0] > practice.max((0, 2))
    assert (below | above).any(axis=1).tolist() == [True] * len(held_out.STYLES) + [False]


@pytest.mark.parametrize("demon", [1, 3, 5])
def test_the_oracle_nominates_the_demon_without_a_clue(demon):
    seating = ["soldier", "monk", "virgin", "slayer", "mayor", "ravenkeeper", "baron"]
    seating[demon] = "imp"
    table = jinx_envs.Table("clocktower", talk_rounds=0, auction=False)
    table.reset(0, {"free_seating": seating})
    player, (observation, mask) = oracle.make(table.game), table.observe(4)
    decisions = Decisions(observation[None], mask[None], np.array([-1]))
    chances, _ = player.step(player.initial_state(np.array([0])), decisions, table.state()[None])
    assert chances[0, table.game.parse_action(4, f"nominate player_{demon}")] == 1
