import numpy as np
import pytest

from jinx_envs.engine.runtime.sampling import PolicyError, Sampler

GAMES, TURNS = 500, 40


def assert_drawn_as(draws, chances):
    counts, expected = (
        np.bincount(np.ravel(draws), minlength=len(chances)),
        np.size(draws) * chances,
    )
    assert not counts[chances == 0].any()
    assert (np.abs(counts - expected) <= 4.5 * np.sqrt(expected * (1 - chances))).all()


@pytest.mark.parametrize(
    ("width", "legal"),
    [
        (1, [0]),
        (3, [0, 2]),
        (311, [0]),
        (311, [310]),
        (311, range(1, 301)),
        (311, range(301, 311)),
        (311, range(0, 311, 2)),
        (200, [0, 31, 32, 33, 64, 96, 167, 199]),
        (10_069, [1, 5000, 10_068]),
    ],
)
def test_every_legal_action_is_equally_likely(width, legal):
    mask = np.zeros(width, np.int8)
    mask[list(legal)] = 1
    sampler, masks = Sampler(range(GAMES)), np.tile(mask, (GAMES, 1))
    assert_drawn_as([sampler.uniform(masks) for _ in range(TURNS)], mask / mask.sum())


def test_weights_are_shared_out_among_the_legal_actions():
    sampler = Sampler(range(GAMES))
    weights, masks = (
        np.tile([5, 1, 0, 3, 4, 9], (GAMES, 1)),
        np.tile([0, 1, 1, 1, 1, 0], (GAMES, 1)),
    )
    draws = [sampler.weighted(weights, masks) for _ in range(TURNS)]
    assert_drawn_as(draws, np.array([0, 1, 0, 3, 4, 0]) / 8)


def test_one_draw_says_nothing_of_the_next():
    sampler, masks = Sampler(range(10_000)), np.ones((10_000, 4))
    assert_drawn_as(4 * sampler.uniform(masks) + sampler.uniform(masks), np.full(16, 1 / 16))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ([0, np.nan, 1], "NaN"),
        ([0, np.inf, 1], "infinity"),
        ([0, -1, 2], "negative"),
        ([1, 0, 0], "no probability to any legal action"),
    ],
)
def test_a_policy_that_gives_no_probabilities_is_told_where(row, cause):
    with pytest.raises(PolicyError, match=cause) as caught:
        Sampler([0, 1]).weighted([[0, 1, 1], row], [[0, 1, 1]] * 2)
    assert caught.value.row == 1


def test_a_policy_that_gives_actions_is_told_the_shape():
    with pytest.raises(PolicyError, match=r"shape \(2,\), not \(2, 3\)"):
        Sampler([0, 1]).weighted([1, 2], [[0, 1, 1]] * 2)


@pytest.mark.parametrize("width", [31, 32, 33, 64, 192])
def test_a_uniform_draw_is_legal_at_any_width(width):
    masks = np.zeros((200, width), np.int8)
    masks[:, 3:6] = 1
    sampler = Sampler(np.arange(200))
    for _ in range(20):
        np.full(width // 32 + 1, 2**32 - 1, np.uint32)  # freed at once, to dirty the next array
        assert set(sampler.uniform(masks).tolist()) == {3, 4, 5}
