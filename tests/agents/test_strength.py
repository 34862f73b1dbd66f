"""Every shipped agent beats `random` by about as much as it did when it was released."""

import pytest

import jinx_agents
import jinx_envs
from jinx_benchmarks.matches import evaluate

GAMES = {"guess": 20_000, "dice": 2000, "dice_choice": 600, "auction": 4000, "clocktower": 300}

# The least win rate, as one seat or as (good, evil). Each is three or more standard errors under
# the agent's own, so that other luck would pass too.
FLOORS = {
    "guess": {"scripted": 0.33, "solver": 0.355, "ppo": 0.35, "stranger": 0.33, "selfplay": 0.35},
    "dice_choice": {
        "scripted": 0.88,
        "solver": 0.91,
        "ppo": 0.88,
        "stranger": 0.87,
        "selfplay": 0.89,
    },
    "auction": {
        "scripted": (0.91, 0.77),
        "ppo": (0.84, 0.59),
        "stranger": (0.76, 0.59),
        "selfplay": (0.545, 0.595),
    },
    "clocktower": {
        "scripted": (0.93, 0.87),
        "ppo": (0.82, 0.78),
        "stranger": (0.93, 0.86),
        "selfplay": (0.9, 0.86),
    },
}
# The auction's solver plays an equilibrium, which need not beat `random`. Its test is in
# training/test_exploit.py: nothing gains against it. `search` is slow, and has test_search.py.
TESTED_APART = {("auction", "solver"), ("dice", "scripted"), ("clocktower", "search")}


def win_rates(game, agent):
    teams = jinx_envs.make_game(game).teams or [None]
    return [evaluate(game, agent, games=GAMES[game], team=team).win_rate for team in teams]


def reaches(rates, floors):
    floors = floors if isinstance(floors, tuple) else [floors]
    return all(rate >= floor for rate, floor in zip(rates, floors, strict=True))


@pytest.mark.parametrize(("game", "agent"), [(g, agent) for g in FLOORS for agent in FLOORS[g]])
def test_an_agent_beats_random(game, agent):
    rates = win_rates(game, agent)
    assert reaches(rates, FLOORS[game][agent]), rates


@pytest.mark.parametrize("game", FLOORS)
def test_random_itself_reaches_no_floor(game):
    rates = win_rates(game, "random")
    assert not any(reaches(rates, floors) for floors in FLOORS[game].values())


def test_dice_has_no_decisions_so_its_agent_wins_a_fair_share():
    assert win_rates("dice", "scripted") == [pytest.approx(0.5, abs=0.035)]


def test_no_shipped_agent_lacks_a_strength_test():
    games = ("dice", *FLOORS)
    shipped = {(game, agent) for game in games for agent in jinx_agents.agent_names(game)}
    tested = {(game, agent) for game in games for agent in ("random", *FLOORS.get(game, ()))}
    assert shipped == tested | TESTED_APART
