import json
from pathlib import Path

import numpy as np
import pytest

import jinx_agents
from jinx_benchmarks.intervals import wilson
from jinx_benchmarks.matches import evaluate
from jinx_benchmarks.playing import play_games, play_table
from jinx_envs import make_game
from jinx_envs.engine.runtime.batch import game_seeds


def always(*actions):
    def policy(observation, mask):
        return np.tile(np.isin(np.arange(mask.shape[1]), actions), (len(mask), 1))

    return policy


def test_wilson_matches_the_textbook_value():
    assert wilson(0.5, 100) == pytest.approx((0.40383, 0.59617), abs=1e-5)
    assert wilson(0, 10) == pytest.approx((0, 0.27753), abs=1e-5)


def test_the_only_player_who_does_not_forfeit_wins_from_every_seat():
    # Action 1 guesses 1, action 6 makes no move, and action 8 jinxes oneself.
    result = evaluate("guess", always(1, 6), always(1, 8), games=30, players=3, high=5)
    assert (result.win_rate, result.mean_return, result.decisions_per_game) == (1, 1, 6)


def test_a_game_that_nobody_wins_is_an_even_share():
    assert evaluate("guess", always(1, 8), always(1, 8), games=8, high=5).win_rate == 0.25


def test_the_most_rounds_won_wins_a_game_of_several():
    game = make_game("guess", players=3, rounds=5)
    wins = np.array([[3, 1, 1], [2, 2, 1]])
    shares = game.win_shares(wins - (5 - wins) / 2, np.array([False, False]))
    assert shares.tolist() == [[1, 0, 0], [0.5, 0.5, 0]]


def test_a_game_plays_the_same_in_a_batch_and_at_a_table():
    game = make_game("guess", rounds=3)
    agents = [jinx_agents.load(game, name) for name in ("scripted", "random")]
    seeds = game_seeds(5, 20)
    played = play_games(game, agents, seeds, lambda teams: np.tile([0, 1, 1, 0], (len(teams), 1)))
    for row, seed in enumerate(seeds.tolist()):
        table = play_table(game, [agents[i] for i in (0, 1, 1, 0)], seed)
        assert played.returns[row] == pytest.approx(table.returns, abs=1e-6)


def test_an_agent_with_memory_is_reset_for_each_game_and_sees_its_own_history():
    calls = []

    class Diarist:
        def reset(self, game, seat):
            self.seat = seat

        def decide(self, view):
            calls.append((self.seat, [event.kind for event in view.events]))
            return view.action_mask

    evaluate("guess", Diarist(), games=2)
    assert calls == [(seat, told) for seat in (0, 1) for told in (["round"], ["round", "guessed"])]


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (lambda observation, mask: mask * np.nan, "NaN"),
        (lambda observation, mask: mask[:, :5], "shape"),
        (lambda observation, mask: 1 - mask, "no probability to any legal action"),
    ],
)
def test_a_broken_policy_is_refused(policy, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate("guess", policy, games=4)


def test_a_stored_evaluation_still_reproduces():
    stored = json.loads((Path(__file__).parents[1] / "samples/evaluation-v1.json").read_text())
    again = evaluate("guess", "random", games=stored["games"], seed=stored["seed"]).as_dict()
    assert {key: again[key] for key in stored} == stored


def test_an_evaluation_prints_as_one_line():
    result = evaluate("auction", "scripted", games=10, team="evil")
    figures = f"{result.win_rate:.3f} ({result.low:.3f} to {result.high:.3f})"
    assert str(result) == f"win rate {figures} as evil in 10 games against random"
