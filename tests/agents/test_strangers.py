"""The small games' strangers. Clocktower's have tests of their own."""

from importlib import import_module

import numpy as np
import pytest
from stateful_examples import moves_digest

import jinx_agents
import jinx_envs
from jinx_agents.strangers import auction, dice_choice, guess
from jinx_benchmarks.matches import evaluate
from jinx_envs.engine.policy import Actor, Decisions
from jinx_envs.games.dice.state import PLACE, REROLL, SWAP

OPTIONS = [
    ("guess", {}),
    ("guess", {"players": 2, "high": 2, "tiers": 1, "rounds": 3}),
    ("guess", {"players": 16, "low": -7, "high": 9, "tiers": 4, "submission": "open", "rounds": 2}),
    ("guess", {"tiers": 0, "high": 1, "submission": "open", "rounds": 2}),
    ("dice_choice", {}),
    ("dice_choice", {"players": 6, "size": 3, "pieces": 3}),
    ("auction", {}),
    ("auction", {"players": 15, "evil": 9, "gold": 100, "days": 9, "reveal": "bids"}),
    ("auction", {"players": 2, "gold": 1, "days": 1, "values": 0}),
    ("auction", {"payoff": "individual", "values": [0, 1, 1_000_000], "reveal": "winner"}),
]


def extremes(traits):
    """Styles at the very edges of what is allowed."""
    luck = np.random.default_rng(0)
    return {
        f"edge {n}": {name: luck.choice([t.least, t.most]) for name, t in traits.items()}
        for n in range(40)
    }


@pytest.mark.parametrize(("name", "options"), OPTIONS)
@pytest.mark.parametrize("edges", [False, True])
def test_every_style_spreads_probability_over_legal_actions_alone(name, options, edges):
    batch = jinx_envs.Batch(name, 64, 0, **options)
    module = import_module(f"jinx_agents.strangers.{name}")
    policy = module.make(batch.game, extremes(module.TRAITS) if edges else None)
    state, step, last = policy.initial_state(np.arange(64)), batch.reset(), np.full(64, -1)
    for _ in range(140):
        chances, _ = policy.step(state, Decisions(step.observation, step.action_mask, last))
        assert chances.sum(axis=1) == pytest.approx(1, abs=1e-4)
        assert chances.min() >= 0
        assert not chances[step.action_mask == 0].any()
        row = Decisions(step.observation[5:6], step.action_mask[5:6], last[5:6])
        assert policy.step(state[5:6], row)[0][0] == pytest.approx(chances[5], abs=1e-6)
        step = batch.step(batch.random_actions())


@pytest.mark.parametrize(
    ("name", "options", "digest"),
    [
        ("guess", {}, "012084f260c8"),
        ("guess", {"submission": "open", "rounds": 3, "tiers": 3}, "db927e188b90"),
        ("dice_choice", {}, "88db66beb85c"),
        ("auction", {}, "0655136366d0"),
        ("auction", {"payoff": "individual", "reveal": "bids"}, "78c16386cfbf"),
    ],
)
def test_the_practice_styles_keep_their_play(name, options, digest):
    game = jinx_envs.make_game(name, **options)
    assert moves_digest(game, jinx_agents.load(game, "stranger")) == digest


@pytest.mark.parametrize(
    ("name", "team", "least"),
    [("guess", None, 0.31), ("dice_choice", None, 0.85), ("auction", "evil", 0.6)],
)
def test_strangers_beat_random(name, team, least):
    assert evaluate(name, "stranger", "random", 2000, team=team).low > least


def test_a_style_follows_from_the_seed_alone_and_stays_in_its_ranges():
    styles = {"low": {"centre": (0.1, 0.2)}, "high": {"centre": 0.9}}
    policy = guess.make(jinx_envs.make_game("guess"), styles)
    centres = policy.initial_state(np.arange(2000))[:, 0]
    assert policy.initial_state(np.array([77]))[0, 0] == centres[77]
    low = centres[centres != np.float32(0.9)]
    assert 900 < len(low) < 1100
    assert 0.1 <= low.min() < 0.101
    assert 0.199 < low.max() <= 0.2


def chances(module, table, **traits):
    policy = module.make(table.game, {"only": traits})
    observation, mask = table.observe(table.seat)
    decisions = Decisions(observation[None], mask[None], np.array([-1]))
    return policy.step(policy.initial_state(np.array([0])), decisions)[0][0]


def best_move(module, table, **traits):
    return table.game.named_actions(table.seat)[chances(module, table, **traits).argmax()]


def table_after(name, moves, presets, **options):
    table = jinx_envs.Table(name, **options)
    table.reset(0, presets)
    for move in moves:
        table.play(table.seat, table.game.parse_action(table.seat, move))
    return table


def test_a_stranger_takes_the_open_gap_and_breaks_the_leaders_shield():
    moves = ["guess 10", "no move", "guess 30", "shield"]
    table = table_after("guess", moves, {"first_seat": 0}, players=3, high=100, submission="open")
    assert best_move(guess, table, gap=1) == "guess 31"
    table.play(2, 20)
    assert best_move(guess, table, aim=1) == "meta jinx player_1"


def test_a_stranger_never_overlooks_a_line_and_its_thrift_decides_a_reroll():
    rolls = [(1, 2), (6, 6), (1, 3), (5, 6), (4, 1)]
    presets = {"opening": [(6, 6), (1, 1)], "roll": rolls}
    table = table_after("dice_choice", ["place"] * 4, presets)
    assert chances(dice_choice, table, noise=1, inertia=1)[SWAP] == 1
    table = table_after("dice_choice", ["place"] * 4, {**presets, "roll": [*rolls[:4], (4, 4)]})
    assert chances(dice_choice, table, thrift=0)[REROLL] == 1
    assert chances(dice_choice, table, thrift=0.5)[PLACE] == 1


def test_evil_strangers_bid_clear_of_each_other_and_nobody_saves_on_the_last_day():
    table = table_after("auction", [], {"evil": [0, 1]}, days=1)
    assert best_move(auction, table, teamwork=1) == "bid 7"
    table.play(0, 8)
    assert best_move(auction, table, teamwork=1) == "bid 6"
    table.play(1, 7)
    assert chances(auction, table, eagerness=0)[1] == 0


def test_a_stranger_who_plays_alone_never_bids_what_the_lot_is_worth():
    batch = jinx_envs.Batch("auction", 500, 0, payoff="individual", values=4)
    assert set(Actor(batch, "stranger").act(batch.reset()) - 1) == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("styles", "cause"),
    [
        ({}, "one or more names"),
        ({"odd": {"center": 0.5}}, "'odd' must map some of centre, spread"),
        ({"odd": {"centre": 2}}, "centre of the style 'odd' must be a number from 0 to 1"),
        ({"odd": {"centre": (0.6, 0.4)}}, "a rising pair"),
        ({"odd": {"centre": "middle"}}, "not 'middle'"),
    ],
)
def test_a_bad_style_is_refused(styles, cause):
    with pytest.raises(ValueError, match=cause):
        guess.make(jinx_envs.make_game("guess"), styles)


def test_strangers_for_other_options_say_so():
    batch = jinx_envs.Batch("guess", 2, 0, players=3)
    with pytest.raises(ValueError, match="load them with the env's options"):
        Actor(batch, jinx_agents.load("guess", "stranger")).act(batch.reset())
