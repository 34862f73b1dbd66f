"""The held-out strangers and the oracles of the small games.

Published scores rest on the pinned moves: a change to any of them needs a new protocol name.
"""

from importlib import import_module

import numpy as np
import pytest
from stateful_examples import Told, moves_digest

import jinx_envs
from jinx_agents.strangers.styles import ranges
from jinx_benchmarks.matches import evaluate
from jinx_envs.engine.policy import Actor, Decisions

GAMES = ("guess", "dice_choice", "auction")
SEEN = ("observation", "action_mask")


def part(kind, name):
    return import_module(f"jinx_benchmarks.benchmark.{kind}.{name}")


@pytest.mark.parametrize(
    ("name", "options", "held_out", "oracle"),
    [
        ("guess", {}, "1783ff534bac", "682ef19924a9"),
        ("guess", {"submission": "open", "rounds": 3}, "6b2ea2d208d0", "e34ed80ab8b6"),
        ("dice_choice", {}, "aa2e032d30f7", "c72fcbd52ca3"),
        ("auction", {}, "45d8fd8eef57", "57d6af8c38bf"),
        ("auction", {"payoff": "individual", "reveal": "bids"}, "68924b0907df", "04dc41aad411"),
    ],
)
def test_the_moves_are_pinned(name, options, held_out, oracle):
    game = jinx_envs.make_game(name, **options)
    assert moves_digest(game, part("held_out", name).make(game)) == held_out
    assert moves_digest(game, Told(part("oracles", name).make(game)), games=10) == oracle


def unseen(name, styles):
    """For each style, whether it has a trait that lies outside the span of all practice styles."""
    module = import_module(f"jinx_agents.strangers.{name}")
    practice, other = ranges(module.TRAITS, module.PRACTICE), ranges(module.TRAITS, styles)
    below, above = other[..., 1] < practice.min(axis=(0, 2)), other[..., 0] > practice.max((0, 2))
    return (below | above).any(axis=1).tolist()


@pytest.mark.parametrize("name", GAMES)
def test_each_held_out_style_has_a_habit_that_practice_never_shows(name):
    assert all(unseen(name, part("held_out", name).STYLES))
    assert unseen(name, {"usual": {}}) == [False]


@pytest.mark.parametrize(
    ("name", "least"), [("guess", 0.15), ("dice_choice", 0.05), ("auction", 0.1)]
)
def test_each_held_out_style_plays_unlike_every_practice_style(name, least):
    """A trait can be new and still change no move, so this compares the moves themselves."""
    module, batch = import_module(f"jinx_agents.strangers.{name}"), jinx_envs.Batch(name, 40, 0)
    actor, steps = Actor(batch, "stranger"), [batch.reset()]
    for _ in range(55):
        steps.append(batch.step(actor.act(steps[-1])))
    seen = [np.vstack([getattr(step, key) for step in steps[::3]]) for key in SEEN]
    rows = np.arange(len(seen[0]))
    decisions = Decisions(*seen, np.full(len(rows), -1))

    def play(traits):
        policy = module.make(batch.game, {"only": traits})
        states = (policy.initial_state(rows + draw * len(rows)) for draw in range(12))
        return np.mean([policy.step(state, decisions)[0] for state in states], axis=0)

    def distance(traits):
        """The total variation from the nearest practice style, for a mean decision."""
        return np.abs(practice - play(traits)).sum(axis=2).mean(axis=1).min() / 2

    practice = np.array([play(traits) for traits in module.PRACTICE.values()])
    assert min(map(distance, part("held_out", name).STYLES.values())) > least
    assert distance({}) == 0


@pytest.mark.parametrize(
    ("name", "team", "least"),
    [("guess", None, 0.31), ("dice_choice", None, 0.85), ("auction", "evil", 0.55)],
)
def test_held_out_strangers_beat_random(name, team, least):
    game = jinx_envs.make_game(name)
    assert evaluate(game, part("held_out", name).make(game), games=2000, team=team).low > least


def test_the_number_games_oracle_names_the_secret():
    batch = jinx_envs.Batch("guess", 50, seed=0, players=2, high=10_000)
    oracle = Told(part("oracles", "guess").make(batch.game))
    actor, rival, step = Actor(batch, oracle), Actor(batch, "scripted"), batch.reset()
    for _ in range(2):
        oracle.truth = batch.state()
        step = batch.step(rival.act(batch.step(actor.act(step))))
    assert (step.rewards[:, 0] > 0).all()


@pytest.mark.parametrize(
    ("evil", "sealed", "best"),
    [
        ([0, 2], [7, 7, 5], 6),  # the only bid that wins
        ([0, 1], [7, 2, 6], 7),  # striking out the 7 lets its teammate's 6 win
        ([0, 3], [3, 1, 2], 0),  # its teammate wins already
    ],
)
def test_the_auctions_oracle_answers_the_sealed_bids(evil, sealed, best):
    table = jinx_envs.Table("auction", players=4, evil=2, days=1)
    table.reset(0, {"evil": evil})
    for seat, gold in enumerate(sealed):
        table.play(seat, 1 + gold)
    oracle, (observation, mask) = part("oracles", "auction").make(table.game), table.observe(3)
    decisions = Decisions(observation[None], mask[None], np.array([-1]))
    chances, _ = oracle.step(oracle.initial_state(np.array([0])), decisions, table.state()[None])
    assert chances[0, 1 + best] == 1
