import copy
import pickle

import numpy as np
import pytest

from jinx_envs import Batch
from jinx_envs.engine.jit.intrinsics import random_bits
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.games.auction.game import Auction

ARRAYS = ("seat", "observation", "action_mask", "rewards", "terminated", "truncated")


def started(games=4, seed=0, **options):
    batch = Batch("guess", games, seed, **options)
    batch.reset()
    return batch


def play(batch, steps=20):
    played = [batch.step(batch.random_actions()) for _ in range(steps)]
    return [[getattr(s, name).tobytes() for name in (*ARRAYS, "final_observation")] for s in played]


def test_reruns_match_and_other_seeds_differ():
    assert play(started(seed=1)) == play(started(seed=1)) != play(started(seed=2))


def test_no_two_games_share_a_deal_across_restarts_resets_or_neighbouring_seeds():
    batch = started(100)
    seeds = [batch.seeds(), started(100, seed=1).seeds()]
    play(batch, 8)
    seeds.append(batch.seeds())
    batch.reset()
    assert len(np.unique([*seeds, batch.seeds()])) == 400
    assert len(np.unique(batch.state()[:, 0])) > 70


def test_a_game_plays_the_same_whatever_is_beside_it():
    alone, among = Batch("guess", 1), Batch("guess", 3)
    alone.reset(seeds=[7])
    among.reset(seeds=[5, 6, 7])
    play(alone), play(among)
    assert alone.state()[0].tolist() == among.state()[2].tolist()


def test_where_moves_only_the_chosen_games_and_ignores_the_other_actions():
    step = started().step([5, -9, 5, 10**6], where=np.array([True, False, True, False]))
    assert step.seat.tolist() == [1, 0, 1, 0]


def test_a_game_left_out_is_not_paid_or_ended_again():
    batch = started(2, players=2, tiers=0)
    assert play(batch, 2)[-1][4] == bytes([1, 1])
    step = batch.step([1, 1], where=np.array([False, False]))
    assert not step.rewards.any()
    assert not step.ended.any()


def test_step_games_returns_just_those_games():
    batch = started()
    batch.step_games([3], [5])
    assert batch.step_games([1, 3], [5, 5]).seat.tolist() == [1, 2]
    assert batch.step_games([], []).observation.shape == (0, batch.game.layout.size)
    assert batch.step([5] * 4).seat.tolist() == [1, 2, 1, 3]


def test_a_finished_game_gives_its_last_views_and_restarts():
    batch = started(2, players=2, tiers=0, high=5)
    secret = 1 + round(4 * batch.state()[1, 0])
    batch.step_games([1], [secret % 5 + 1])
    step = batch.step([1, secret])
    assert step.terminated.tolist() == [False, True]
    assert step.rewards.tolist() == [[0, 0], [-1, 1]]
    final = batch.game.layout.split(step.final_observation)
    assert final["last_winner"].tolist() == [[[0, 0], [0, 0]], [[0, 1], [1, 0]]]
    assert step.seat[1] == 0
    assert not batch.game.layout.split(step.observation[1])["last_entered"].any()


def test_max_cycles_truncates_in_the_middle_of_a_round():
    batch = started(1, players=2, max_cycles=1)
    assert not batch.step([1]).ended[0]
    step = batch.step([300])
    assert (step.truncated[0], step.terminated[0]) == (True, False)
    assert batch.game.layout.split(step.final_observation)["number"].tolist() == [[[0], [1]]]


def test_later_steps_leave_earlier_arrays_alone():
    batch, twin = started(), started()
    kept = [batch.step(batch.random_actions()) for _ in range(20)]
    names = (*ARRAYS, "final_observation")
    assert [[getattr(step, name).tobytes() for name in names] for step in kept] == play(twin)


def test_the_caller_may_overwrite_what_it_was_given():
    batch = Batch("guess", 4, 0)
    step = batch.reset()
    for array in (*(getattr(step, name) for name in ARRAYS), batch.seeds(), batch.state()):
        array[:] = 0
    assert play(batch) == play(started())


def test_actions_may_be_any_integer_array():
    for actions in (np.arange(1, 9)[::2], np.broadcast_to(np.uint8(3), 4), (1, 2, 3, 4)):
        assert started().step(actions).seat.tolist() == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda b: b.step([1, 1, 1, 0]), "action 0 in game 3 is masked"),
        (lambda b: b.step([1, 1, 301, 1]), "action 301 in game 2 is masked"),
        (lambda b: b.step([1, 1, 1, 311]), "outside 0 to 310"),
        (lambda b: b.step([1, 1, 1, -1]), "outside 0 to 310"),
        (lambda b: b.step([1, 1, 1, -2]), "outside 0 to 310"),
        (lambda b: b.step([1, 1, 1]), "actions must be 4 integers"),
        (lambda b: b.step([1.0] * 4), "actions must be 4 integers"),
        (lambda b: b.step([True] * 4), "actions must be 4 integers"),
        (lambda b: b.step([1] * 4, where=[0, 1, 2, 3]), "where must be 4 booleans"),
        (lambda b: b.step_games([1, 1], [1, 1]), "ascending"),
        (lambda b: b.step_games([3, 4], [1, 1]), "from 0 to 3"),
        (lambda b: b.step_games([-1], [1]), "from 0 to 3"),
        (lambda b: b.step_games([0, 2], [1, 0]), "action 0 in game 2"),
        (lambda b: b.random_actions([[1], [3]]), "flat list"),
        (lambda b: b.observe(4), "seats must be from 0 to 3"),
        (lambda b: b.observe([0, 0, 0, -1]), "seats must be from 0 to 3"),
        (lambda b: b.reset(-1), "seed must be"),
        (lambda b: b.reset(seeds=[1, 2, 3, -4]), "seeds must be"),
    ],
)
def test_a_bad_call_names_its_cause_and_changes_nothing(call, cause):
    batch = started()
    with pytest.raises(ValueError, match=cause):
        call(batch)
    assert play(batch) == play(started())


def test_a_batch_must_be_reset_first():
    with pytest.raises(RuntimeError, match="reset"):
        Batch("guess", 2).step([1, 1])


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))])
def test_a_copy_plays_on_identically_and_apart(clone, compiled):
    batch = started(compiled=compiled)
    play(batch, 3)
    assert play(clone(batch)) == play(batch)


def test_a_batch_unpickled_from_read_only_memory_leaves_it_alone():
    batch, buffers = started(), []
    data = pickle.dumps(batch, 5, buffer_callback=buffers.append)
    shared = [bytes(buffer) for buffer in buffers]
    one, other = (pickle.loads(data, buffers=shared) for _ in range(2))
    assert play(one) == play(other) == play(batch)


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_a_step_that_stops_halfway_calls_for_a_reset(error):
    class Failing:
        def __getattr__(self, name):
            raise error

    batch = started(compiled=False)
    sound, batch._states[2] = batch._states[2], Failing()
    with pytest.raises(error):
        batch.step([1] * 4)
    batch._states[2] = sound
    with pytest.raises(RuntimeError, match="reset"):
        batch.step([1] * 4)
    batch.reset(0)
    assert play(batch) == play(started())


def test_an_option_named_logging_does_not_write_over_other_games():
    class Logged(Auction):
        def settings(self):
            return {**super().settings(), "logging": 1}

    one, other = Batch(Logged(), 64, 0), Batch("auction", 64, 0)
    one.reset(), other.reset()
    assert play(one) == play(other)


@pytest.mark.parametrize("compiled", [True, False])
def test_the_state_of_some_games_is_their_rows_of_the_whole(compiled):
    batch = Batch("auction", games=6, seed=0, compiled=compiled)
    batch.reset()
    batch.step(batch.random_actions())
    assert np.array_equal(batch.state([5, 1]), batch.state()[[5, 1]])
    with pytest.raises(ValueError, match="games must be from 0 to 5"):
        batch.state([6])


def test_a_runs_seeds_are_the_same_in_any_stretch():
    seeds = game_seeds(2**63 - 1, 5).tolist()
    assert seeds[:2] == [2**63 - 1, random_bits(2**63 - 1, (3 << 40) + 1)]
    assert game_seeds(2**63 - 1, 2, first=3).tolist() == seeds[3:]


def test_a_large_batch_never_overwrites_what_the_caller_still_holds():
    batch = Batch("guess", 10_000, 0)
    batch.reset()
    held = []
    for _ in range(12):
        step = batch.step(batch.random_actions())
        part = memoryview(step.action_mask[5:][::2][7])  # all that is left of that step
        held.append((part, bytes(part), step.observation[9], step.observation[9].copy()))
    for part, was, row, copied in held:
        assert bytes(part) == was
        assert np.array_equal(row, copied)
