"""The board game's statistics, its scripted agent and its page."""

import re
from pathlib import Path

import numpy as np
import pytest

import jinx_agents
import jinx_envs
from jinx_envs.engine.runtime.table import Table

PAGE = Path(__file__).parents[2] / "docs" / "games" / "dice.md"


def official_matches(count, seed=0):
    """For each of `count` whole matches: its turns, its rounds, and those that the starter won."""
    batch = jinx_envs.Batch("dice", count, seed)
    starter = batch.reset().seat
    turns, rounds, kept = np.zeros((3, count), int)
    live, seat = np.arange(count), starter.copy()
    while len(live):
        step = batch.step_games(live, np.ones(len(live), int))
        won = step.ended | (step.seat == seat)  # only a round's winner moves twice running
        turns[live] += 1
        rounds[live] += won
        kept[live] += won & (seat == starter[live])
        starter[live[won]] = seat[won]
        live, seat = live[~step.ended], step.seat[~step.ended]
    return turns, rounds, kept


def test_official_matches_have_the_reference_lengths_and_starter_s_edge():
    turns, rounds, kept = official_matches(30_000)
    # Four standard errors, and the references' rounding.
    assert turns.mean() == pytest.approx(99.3, abs=1.2)
    assert turns.sum() / rounds.sum() == pytest.approx(24.2, abs=0.3)
    assert kept.sum() / rounds.sum() == pytest.approx(0.514, abs=0.007)


def test_the_opening_roll_favours_no_seat():
    starts = np.bincount(jinx_envs.Batch("dice", 12_000, 0, players=6, size=3).reset().seat)
    assert starts == pytest.approx([2000] * 6, abs=165)


@pytest.mark.parametrize(("game", "low", "high"), [("dice", 0.45, 0.55), ("dice_choice", 0.85, 1)])
def test_the_scripted_agent_beats_chance_only_where_there_are_decisions(game, low, high):
    policy, batch = jinx_agents.load(game, "scripted"), jinx_envs.Batch(game, 1500, 0)
    step, result = batch.reset(), np.zeros(1500)
    while not result.all():
        weights = policy(step.observation, step.action_mask)
        chosen = batch.sampler.weighted(weights, step.action_mask)
        step = batch.step(np.where(step.seat, batch.random_actions(), chosen), where=result == 0)
        result += step.rewards[:, 0]
    assert low < (result > 0).mean() < high


@pytest.mark.parametrize(
    ("roll", "action"), [((1, 3), "place"), ((3, 1), "swap"), ((1, 1), "reroll"), ((1, 2), "swap")]
)
def test_the_scripted_agent_completes_lines_and_avoids_a_jinx(roll, action):
    table = Table("dice_choice")
    table.reset(0, {"opening": [(6, 6), (1, 1)], "roll": [(1, 1), (6, 6), (1, 2), (6, 3), roll]})
    for _ in range(4):
        table.play(table.seat, 1)
    probabilities = jinx_agents.load("dice_choice", "scripted")(*table.observe(0))
    assert probabilities[table.game.parse_action(0, action)] == 1


@pytest.mark.parametrize("name", ["dice", "dice_choice"])
def test_the_page_states_the_game_s_sizes_fields_and_options(name):
    game, page = jinx_envs.make_game(name), PAGE.read_text("utf-8")
    assert f"`Discrete({game.actions})`" in page
    assert f"| {game.layout.size} numbers |" in page
    names = [*game.layout.slices, *game.options.specs(), *game.chances, *game.named_actions(0)]
    assert [name for name in names if f"`{name}`" not in page] == []


def test_the_first_example_prints_what_the_page_says(capsys):
    code, printed = re.findall(r"```\w+\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[:2]
    exec(code, {})
    assert capsys.readouterr().out == printed
