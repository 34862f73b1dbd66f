"""Exact win chances, from playing every combination of entries under every deal."""

from itertools import product
from math import factorial

import numpy as np
import pytest

from jinx_envs import Batch


def deals(games=20_000, **options):
    """A seed for each distinct pair of secret and tie order, and how often each was dealt."""
    batch = Batch("guess", games, seed=0, **options)
    batch.reset()
    hidden = batch.state()[:, : 1 + batch.players]
    _, first, counts = np.unique(hidden, axis=0, return_index=True, return_counts=True)
    assert len(first) == options["high"] * factorial(batch.players)
    return batch.seeds()[first], counts


def win_chances(profiles, **options):
    """Seat 0's chance of winning each profile, given as actions of shape (games, seats, stages)."""
    batch = Batch("guess", len(profiles), **options)
    wins = []
    for seed in deals(**options)[0]:
        batch.reset(seeds=np.full(len(profiles), seed))
        for stage, seat in product(range(profiles.shape[2]), range(batch.players)):
            step = batch.step(profiles[:, seat, stage])
        assert step.terminated.all()
        wins.append(step.rewards[:, 0] == 1)
    return np.mean(wins, axis=0)


@pytest.mark.parametrize(
    ("players", "high", "uniform", "best_reply"),
    [(2, 5, 0.444444, 0.78), (3, 3, 0.328125, 0.507523)],
)
def test_the_real_game_against_uniform_play(players, high, uniform, best_reply):
    moves = range(high + 1, high + 3 + 2 * players)
    entries = list(product(range(1, high + 1), moves))
    profiles = np.array(list(product(entries, repeat=players)))
    by_entry = win_chances(profiles, players=players, high=high).reshape(len(entries), -1).mean(1)
    assert by_entry.mean() == pytest.approx(uniform, abs=1e-6)
    assert by_entry.max() == pytest.approx(best_reply, abs=1e-6)


def test_the_middle_number_against_one_uniform_player_without_moves():
    profiles = np.array([[[150], [other]] for other in range(1, 301)])
    chances = win_chances(profiles, players=2, high=300, tiers=0)
    assert chances.mean() == pytest.approx(0.624994, abs=1e-6)
    assert chances.min() == 0.5  # no reply beats it: an equilibrium


def test_every_secret_and_tie_order_is_equally_likely():
    _, counts = deals(24_000, players=4, high=2)
    assert ((counts - 500) ** 2 / 500).sum() < 83  # chi-squared, 47 degrees of freedom, p = 0.001


def test_every_seat_is_equally_likely_to_open():
    seats = Batch("guess", 8000, seed=0, submission="open").reset().seat
    assert np.bincount(seats) == pytest.approx([2000] * 4, abs=150)
