import copy
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from zlib import crc32

import numpy as np
import pytest

from jinx_envs import Batch
from jinx_envs.engine.runtime.threads import ThreadPool


@pytest.fixture(autouse=True)
def three_cores_and_small_shares(monkeypatch):
    monkeypatch.setattr("jinx_envs.engine.runtime.threads._cores", lambda: 3)
    monkeypatch.setattr("jinx_envs.engine.runtime.stepper._SHARE", 0)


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
    monkeypatch.setattr("jinx_envs.engine.runtime.stepper._CACHED", 0)
    assert trace(Batch(game, 530, threads=threads), 12) == expected


@pytest.mark.parametrize("games", [8, 9, 13, 17])
def test_a_few_games_are_shared_out_whole(games):
    assert trace(Batch("guess", games, threads=3)) == trace(Batch("guess", games))


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_an_error_leaves_no_thread_at_work_and_the_pool_works_on(error):
    pool, begun, finished = ThreadPool(2), threading.Event(), []

    def fail():
        begun.wait()
        raise error

    def work():
        begun.set()
        threading.Event().wait(0.05)
        finished.append(True)

    with pytest.raises(error):
        pool.run([fail, work])
    assert finished
    assert pool.run([lambda: 1, lambda: 2]) == [1, 2]


def test_uncompiled_rules_on_threads_give_the_same_games():
    assert trace(Batch("guess", 400, threads=2, compiled=False), 12) == trace(
        Batch("guess", 400), 12
    )


def test_a_thread_that_gets_no_core_holds_nobody_up():
    pool, core = ThreadPool(2), threading.Event()
    pool.run([int, int])
    pool._pool.submit(core.wait)
    assert pool.run([threading.get_ident] * 2) == [threading.get_ident()] * 2
    core.set()


def test_threads_hang_neither_in_garbage_collection_nor_at_exit():
    script = """
import atexit, threading
atexit.register(lambda: print(kept.step(kept.random_actions()).seat.sum()))
from jinx_envs import Batch
kept, dropped = (Batch("guess", 4000, threads=2) for _ in range(2))
kept.reset(), dropped.reset()
with threading._active_limbo_lock:  # as when `threading.enumerate` sets off a collection
    del dropped
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.split()) == (0, [b"4000"])


@pytest.mark.parametrize("threads", [3, 256])
def test_a_batch_has_at_most_a_thread_a_core_and_they_end_with_it(threads):
    before = set(threading.enumerate())
    batch = Batch("guess", 1000, threads=threads)
    trace(batch, 5)
    started = set(threading.enumerate()) - before
    assert 1 <= len(started) <= 2
    del batch
    for thread in started:
        thread.join(30)
        assert not thread.is_alive()


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_threaded_batch_can_be_copied_and_forked():
    batch = Batch("guess", 600, threads=2)
    expected = trace(batch, 9)
    assert trace(copy.deepcopy(batch), 9) == expected
    if not (child := os.fork()):
        os._exit(trace(batch, 9) != expected)
    assert os.waitpid(child, 0)[1] == 0


def test_steps_from_two_threads_take_turns():
    def play(batch, games):
        seen = []
        for _ in range(150):
            step = batch.step_games(games, batch.random_actions(games))
            seen.append(crc32(step.observation) + crc32(step.final_observation))
        return seen

    shared, alone = Batch("guess", 4000, 0), Batch("guess", 4000, 0)
    shared.reset(), alone.reset()
    halves = np.arange(4000).reshape(2, -1)
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(partial(play, shared), halves))
    assert together == [play(alone, half) for half in halves]


@pytest.mark.parametrize(
    "call",
    [
        lambda batch: batch.step([1, 1]),
        lambda batch: batch.step([1, 1], where=[True, False]),
        lambda batch: batch.step_games([0], [1]),
        lambda batch: batch.reset(),
        lambda batch: batch.random_actions(),
        lambda batch: batch.observe(0),
        lambda batch: batch.action_masks(0),
        lambda batch: batch.state(),
        lambda batch: batch.seeds(),
        lambda batch: batch.teams(),
    ],
)
def test_no_call_enters_a_step_of_another_thread(call):
    batch = Batch("guess", 2, 0)
    batch.reset()
    loop, inside, go_on = batch._stepper._loop, threading.Event(), threading.Event()

    def slow_step(*arguments):
        batch._stepper._loop = loop
        inside.set()
        go_on.wait()
        return loop(*arguments)

    batch._stepper._loop = slow_step
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(batch.step, [1, 1])
        inside.wait()
        second = pool.submit(call, batch)
        early = wait([second], timeout=0.05).done
        go_on.set()
    assert not early
    first.result(), second.result()
