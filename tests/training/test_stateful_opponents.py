import numpy as np
import pytest
from stateful_examples import Counter, Hasher

from jinx_envs import make_game
from jinx_envs.engine.runtime.sampling import PolicyError
from jinx_training.config import PPOConfig
from jinx_training.exploit import WIN_CHANCE, compare, exploit
from jinx_training.ppo import train

SMALL = {"steps": 512, "games": 16, "horizon": 4, "hidden": (8,)}


@pytest.mark.parametrize("sparring", [False, True])
def test_an_opponent_or_a_sparring_partner_keeps_its_state_for_one_game(sparring):
    name, Counter.asked = "stateful_examples:Counter", 0
    more = {"sparring": (name,), "sparring_share": 0.5, "leg": 2} if sparring else {}
    options = {"high": 9, "tiers": 0, "rounds": 3, "progress": False}
    train("guess", PPOConfig(**SMALL, **more), opponents="self" if sparring else name, **options)
    assert Counter.asked > 500


def test_an_opponents_error_is_reported_as_its_own():
    with pytest.raises(PolicyError, match="the policy raised AssertionError"):
        train("guess", PPOConfig(**SMALL), opponents=Counter(), progress=False, high=9)


def test_a_reply_to_a_stateful_policy_is_trained_even_where_others_are_exact():
    result = exploit("guess", "stranger", PPOConfig(**SMALL), games=50, high=9)
    assert not result.exact
    assert sum(result.value) == pytest.approx(1)


def test_a_seat_that_replies_with_the_policy_itself_gains_nothing():
    kept, replied = compare(make_game("auction"), Hasher(), Hasher(), 40, 0, WIN_CHANCE)
    assert np.array_equal(kept, replied)
    assert 0 < kept.mean() < 1
