"""Work in other processes and threads: their answers, their failures, and their end."""

import os
import signal
import subprocess
import sys

import pytest
import torch

from jinx_training.native.parallel import CAN_FORK, Parallel, shared

forks = pytest.mark.skipif(not CAN_FORK, reason="only Linux forks")


class Cell:
    def __init__(self, number, values=None):
        self.number, self.values = number, values

    def write(self, factor):
        self.values[self.number] = factor * self.number
        return self.number

    def invert(self):
        return 1 / self.number

    def process(self):
        return os.getpid()


@pytest.mark.parametrize("fork", [False, CAN_FORK])
def test_answers_come_in_order_and_all_write_to_one_tensor(fork):
    values = shared(torch.zeros(3))
    assert Parallel([Cell(n, values) for n in range(3)], fork).call("write", 5) == [0, 1, 2]
    assert values.tolist() == [0, 5, 10]


@pytest.mark.parametrize("fork", [False, CAN_FORK])
def test_an_error_elsewhere_is_raised_here_and_stops_all(fork):
    cells = Parallel([Cell(1), Cell(0), Cell(2)], fork)
    with pytest.raises(ZeroDivisionError):
        cells.call("invert")
    with pytest.raises(RuntimeError, match="stopped by an error"):
        cells.call("process")


@forks
def test_a_killed_process_is_reported_and_the_rest_are_ended():
    cells = Parallel([Cell(n) for n in range(3)], True)
    _, victim, other = cells.call("process")
    os.kill(victim, signal.SIGKILL)
    with pytest.raises(ChildProcessError, match="has died"):
        cells.call("process")
    with pytest.raises(ProcessLookupError):
        os.kill(other, 0)


@forks
def test_no_process_outlives_a_killed_parent():
    script = (
        "import os; from jinx_training.native.parallel import Parallel; "
        "held = Parallel([0, 1, 2], True); os.kill(os.getpid(), 9)"
    )
    # The output ends only when every process that inherited it has.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=300)
    assert (done.returncode, done.stderr) == (-signal.SIGKILL, b"")
