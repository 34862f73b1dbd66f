"""What a training loop of one's own asks of `Batch`: its own buffers, and a critic's view."""

import numpy as np
import pytest

from jinx_envs import Batch

NAMES = ("seat", "observation", "action_mask", "rewards", "terminated", "truncated")


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("game", ["guess", "dice_choice", "auction"])
def test_lent_arrays_get_what_fresh_ones_would_whatever_they_held(game, compiled):
    fresh, lending = (Batch(game, 5, seed=3, compiled=compiled) for _ in range(2))
    step = fresh.reset()
    out = {name: np.ones_like(getattr(step, name)) for name in NAMES}
    lent = lending.reset(out=out)
    for turn in range(40):
        for name in NAMES:
            assert getattr(lent, name) is out[name]
            assert (out[name] == getattr(step, name)).all(), name
            out[name][:] = 1
        actions, where = fresh.random_actions(), None if turn % 4 else np.arange(5) > 1
        out["seat"][:] = actions  # even the actions may lie in a lent array
        step, lent = fresh.step(actions, where), lending.step(out["seat"], where, out=out)


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        (np.zeros(4), "a dict of arrays"),
        ({"obs": np.zeros(4)}, "no place for 'obs'"),
        ({"seat": [0] * 4}, "is a list"),
        ({"seat": np.zeros(3, np.int64)}, r"int64 of shape \(4,\), not int64 of shape \(3,\)"),
        ({"seat": np.zeros(4, ">i8")}, "not >i8"),
        ({"seat": np.zeros(8, np.int64)[::2]}, "contiguous"),
        ({"seat": read_only(np.zeros(4, np.int64))}, "writable"),
        (dict.fromkeys(["terminated", "truncated"], np.zeros(4, bool)), "overlap"),
    ],
)
def test_an_unfit_array_is_refused_before_any_game_changes(out, cause):
    batch = Batch("guess", 4, seed=0)
    batch.reset()
    before = batch.state()
    with pytest.raises(ValueError, match=cause):
        batch.step(batch.random_actions(), out=out)
    with pytest.raises(ValueError, match=cause):
        batch.reset(out=out)
    assert (batch.state() == before).all()


@pytest.mark.parametrize(
    ("game", "compiled", "size"),
    [("guess", True, 5), ("dice", True, 0), ("auction", False, 14), ("clocktower", True, 238)],
)
def test_the_hidden_state_is_the_true_state_less_the_observations(game, compiled, size):
    batch = Batch(game, 3, seed=0, compiled=compiled)
    batch.reset()
    for _ in range(20):
        batch.step(batch.random_actions())
        hidden = batch.hidden_state()
        assert hidden.shape == (3, size)
        assert (hidden == batch.state()[:, :size]).all()
        assert hidden.any() or not size
