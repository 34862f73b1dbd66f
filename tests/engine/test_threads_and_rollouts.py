import copy
import gc
import os
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from jinx_envs import Batch, Table, rollouts
from jinx_envs.adapters.single_seat import Solo
from jinx_envs.engine.jit.intrinsics import random_bits
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.threads import Crew, claim


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr("jinx_envs.engine.runtime.threads._cores", lambda: 3)


def trace(batch, steps=40):
    step, seen = batch.reset(3), []
    for turn in range(steps):
        where = np.arange(batch.games) % 5 != turn % 7
        step = batch.step(batch.random_actions(), where if turn % 2 else None)
        arrays = (step.seat, step.observation, step.action_mask, step.rewards, step.terminated)
        seen.append([array.tobytes() for array in (*arrays, step.final_observation)])
    return seen


@pytest.mark.parametrize("game", ["guess", "auction"])
@pytest.mark.parametrize("threads", [2, 3])
def test_any_number_of_threads_gives_the_same_games(game, threads):
    assert trace(Batch(game, 1000, threads=threads)) == trace(Batch(game, 1000))


@pytest.mark.parametrize("game", ["guess", "dice_choice", "clocktower"])
@pytest.mark.parametrize("threads", [1, 2])
def test_observations_streamed_past_the_cache_are_the_same(game, threads, monkeypatch):
    expected = trace(Batch(game, 530), 12)
    monkeypatch.setattr("jinx_envs.engine.runtime.batch._CACHED", 0)
    assert trace(Batch(game, 530, threads=threads), 12) == expected


def take_rows(rows, failing, board, worker):
    if worker == failing:
        raise ZeroDivisionError
    taken, stop = [], 0
    while part := range(*claim(board, worker, rows, stop)):
        taken, stop = [*taken, *part], part.stop
        time.sleep(0.001)
    return taken


def test_a_crew_takes_each_row_once_and_works_on_after_an_error():
    crew = Crew(3)
    with pytest.raises(ZeroDivisionError):
        crew.share(take_rows, (1001, 2), 1001, 8)
    parts = crew.share(take_rows, (1001, None), 1001, 8)
    assert len(parts) == 3
    assert all(parts)
    assert sorted(row for part in parts for row in part) == list(range(1001))


def test_uncompiled_rules_on_threads_give_the_same_games():
    assert trace(Batch("guess", 400, threads=2, compiled=False), 12) == trace(
        Batch("guess", 400), 12
    )


class Interrupting:
    """A helper's queue, at which Ctrl-C arrives just after the first job."""

    def __init__(self, helper):
        self.helper, self.jobs = helper, helper.jobs
        self.get = self.jobs.get

    def put(self, job):
        self.helper.jobs = self.jobs
        self.jobs.put(job)
        raise KeyboardInterrupt


def test_ctrl_c_leaves_a_whole_step_and_no_thread_at_work():
    batch, twin = Batch("guess", 5000, 0, threads=3), Batch("guess", 5000, 0)
    batch.reset(), twin.reset()
    helpers = batch._crew._helpers.copy()
    helpers[0].jobs = Interrupting(helpers[0])
    with pytest.raises(KeyboardInterrupt):
        batch.step(batch.random_actions())
    assert not any(helper.thread.is_alive() for helper in helpers)
    twin.step(twin.random_actions())
    steps = [each.step(each.random_actions()) for each in (batch, twin)]
    assert np.array_equal(steps[0].observation, steps[1].observation)


def test_a_helper_that_gets_no_core_holds_nobody_up(monkeypatch):
    core = threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr("jinx_envs.engine.runtime.threads._Helper._serve", lambda *_: core.wait())
        crew = Crew(2)
        assert crew.share(take_rows, (64, None), 64, 8) == [list(range(64)), []]
    core.set()


def test_threads_hang_neither_in_garbage_collection_nor_at_exit():
    script = """
import atexit, threading
atexit.register(lambda: print(kept.step(kept.random_actions()).seat.sum()))
from jinx_envs import Batch
kept, dropped = (Batch("guess", 1000, threads=2) for _ in range(2))
kept.reset(), dropped.reset()
with threading._active_limbo_lock:  # as when `threading.enumerate` sets off a collection
    del dropped
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.split()) == (0, [b"1000"])


@pytest.mark.parametrize("threads", [3, 256])
def test_a_batch_has_at_most_a_thread_a_core_and_they_end_with_it(threads):
    gc.collect()
    before = threading.active_count()
    batch = Batch("guess", 1000, threads=threads)
    batch.reset()
    assert threading.active_count() == before + 2
    del batch
    assert threading.active_count() == before


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_threaded_batch_can_be_copied_and_forked():
    batch = Batch("guess", 600, threads=2)
    expected = trace(batch, 9)
    assert trace(copy.deepcopy(batch), 9) == expected
    if not (child := os.fork()):
        os._exit(trace(batch, 9) != expected)
    assert os.waitpid(child, 0)[1] == 0


def test_a_runs_seeds_are_the_same_in_any_stretch():
    seeds = game_seeds(2**63 - 1, 5).tolist()
    assert seeds[:2] == [2**63 - 1, random_bits(2**63 - 1, (3 << 40) + 1)]
    assert game_seeds(2**63 - 1, 2, first=3).tolist() == seeds[3:]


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
    result = rollouts(table, 0, 3, 0)
    assert not result.redealt
    assert set(result.rewards.ravel()) == {-1, 1}


def test_a_masked_first_action_is_refused():
    table = Table("guess")
    table.reset(0)
    with pytest.raises(ValueError, match="cannot play 'shield'"):
        rollouts(table, 0, 1, 0, action=302)


@pytest.mark.parametrize(
    ("game", "options"),
    [("guess", {"rounds": 3}), ("auction", {"payoff": "individual"}), ("dice_choice", {})],
)
def test_random_opponents_play_the_same_in_compiled_code_as_turn_by_turn(game, options):
    class TurnByTurn(Solo):
        def choose(self, games, observations, masks):
            return self.batch.random_actions(games)

    quick, slow = (kind(game, 16, 0, **options) for kind in (Solo, TurnByTurn))
    quick.reset()
    slow.reset()
    for _ in range(120):
        actions = quick.action_mask.argmax(axis=1)
        for one, other in zip(quick.step(actions), slow.step(actions), strict=True):
            assert np.allclose(one, other, atol=1e-6)
        assert np.array_equal(quick.observation, slow.observation)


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
