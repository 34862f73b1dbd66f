"""Who sits where, and what each seat's decisions are credited with."""

from types import SimpleNamespace

import numpy as np
import pytest

from jinx_envs import make_game
from jinx_training.native.config import NativeConfig
from jinx_training.native.experience import Experience
from jinx_training.native.plan import make_plan
from jinx_training.native.seating import LEARNER, draw_seats

GAME = make_game("dice_choice")


def decide(seen, tally, seat, value, paid=(0, 0), ended=False):
    step = SimpleNamespace(
        seat=np.array([seat]),
        observation=np.full((1, GAME.layout.size), value, np.float32),
        action_mask=np.ones((1, GAME.actions), np.int8),
        rewards=np.array([paid], np.float32),
        terminated=np.array([ended]),
        truncated=np.array([False]),
    )
    seen.values[seen.add(step, np.array([0]))] = value
    seen.pay(step, tally)


def test_a_seat_is_credited_along_its_own_decisions_even_across_rollouts():
    seen, tally = Experience(GAME, NativeConfig(), games=1), np.zeros(3)
    decide(seen, tally, seat=0, value=1)
    decide(seen, tally, seat=1, value=2, paid=(10, 0))  # seat 0 is paid on seat 1's turn
    decide(seen, tally, seat=0, value=4)
    assert seen.estimate(gamma=0.5, gae_lambda=0.5).tolist() == [0]
    assert (seen.returns[0], seen.advantages[0]) == (10 + 0.5 * 4, 11)

    seen.keep_open()
    assert seen.observations[: seen.count, 0].tolist() == [4, 2]
    decide(seen, tally, seat=1, value=8, paid=(-1, 1), ended=True)
    decide(seen, tally, seat=0, value=16)  # a new game, which must not reach back
    assert seen.estimate(gamma=0.5, gae_lambda=0.5).tolist() == [0, 1, 2]
    assert seen.returns[:3].tolist() == [-1, 0.5 * (8 + 0.5 * (1 - 8)), 1]
    assert tally.tolist() == [1, 2, 10]


def seats(opponents="self", snapshots=0, **settings):
    plan = make_plan(make_game("auction"), NativeConfig(**settings), opponents)
    rng = np.random.default_rng(0)
    teams = rng.permuted(np.tile([0, 0, 0, 0, 0, 1, 1], (20_000, 1)), axis=1)
    return draw_seats(plan, snapshots, teams, rng), teams


def test_each_seat_is_drawn_by_itself():
    holders, _ = seats(snapshots=2, past_share=0.2, sparring=["random"], sparring_share=0.3)
    shares = np.bincount(holders.ravel() - LEARNER) / holders.size
    assert shares == pytest.approx(np.array([1 + 6 * 0.5, 6 * 0.3, 0.6, 0.6]) / 7, abs=0.005)
    assert (holders == LEARNER).any(axis=1).all()
    assert (holders == LEARNER).all(axis=1).mean() == pytest.approx(0.5**6, abs=0.004)


def test_against_an_agent_the_learner_has_one_seat_of_any_team():
    holders, teams = seats("scripted")
    assert ((holders == LEARNER).sum(axis=1) == 1).all()
    assert teams[holders == LEARNER].mean() == pytest.approx(2 / 7, abs=0.01)


def test_one_team_learns_alone():
    holders, teams = seats("scripted", team="evil", whole_team=True)
    assert ((holders == LEARNER) == (teams == 1)).all()
    holders, teams = seats(
        snapshots=1, team="evil", past_share=0.5, sparring=["random"], sparring_share=0.1
    )
    assert (holders[teams == 0] == 0).all()
    assert set(holders[teams == 1]) == {LEARNER, 0, 1}
