import numpy as np
import pytest

from jinx_envs import Table, rollouts

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def dealt(secret, **options):
    table = Table("guess", players=2, tiers=0, **options)
    table.reset(1, {"secret": secret})
    return table


def test_rollouts_find_the_worth_of_a_guess_and_leave_the_table_alone():
    table = dealt(7)
    before = table.snapshot()
    result = rollouts(table, 0, 40_000, seed=0, action=150)
    assert result.redealt
    assert (result.rewards[:, 0] > 0).mean() == pytest.approx(0.624994, abs=0.008)
    assert table.snapshot() == before


def test_rollouts_show_a_seat_nothing_that_it_cannot_know():
    one, other = dealt(7), dealt(290)
    one.play(0, 7)
    other.play(0, 123)
    results = [rollouts(table, 1, 300, seed=5).rewards for table in (one, other)]
    assert np.array_equal(*results)
    assert not np.array_equal(results[0], rollouts(one, 1, 300, seed=6).rewards)


def test_compiled_and_plain_rollouts_agree():
    results = [rollouts(dealt(7, compiled=flag), 0, 200, 2).rewards for flag in (True, False)]
    assert np.array_equal(*results)


def test_a_game_that_cannot_redeal_says_so():
    table = Table("clocktower", players=5, talk_rounds=0, compiled=False)
    table.reset(0)
    with pytest.warns(UserWarning, match="all of these rollouts start from the true secrets"):
        result = rollouts(table, 0, 3, 0)
    assert not result.redealt
    assert set(result.rewards.ravel()) == {-1, 1}


def test_a_masked_first_action_is_refused():
    table = Table("guess")
    table.reset(0)
    with pytest.raises(ValueError, match="cannot play 'shield'"):
        rollouts(table, 0, 1, 0, action=302)
