"""Calls one method on several objects at once: the first here, and each other on a core of its own.

The passes return to Python every few microseconds, so threads mostly wait for the interpreter's
lock. Forked processes do not, and they start at once, with the games and agents already loaded.
"""

import mmap
import os
import pickle
import select
import signal
import sys
import time
import traceback
import warnings
import weakref
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import Pipe
from typing import Any

import torch

CAN_FORK = sys.platform == "linux"  # macOS has fork, but its BLAS does not survive one
_EAGER = 0.001  # seconds of polling before a sleep; most waits are over before a core could wake


def shared(values: torch.Tensor) -> torch.Tensor:
    """A copy that forked processes read and write too. It has no file, so a kill leaves nothing."""
    if values.device.type != "cpu":
        return values.clone()
    return torch.frombuffer(mmap.mmap(-1, values.nbytes), dtype=values.dtype).copy_(values)


class Parallel:
    """With `fork`, the caller's copies of all objects but the first go stale from here on."""

    def __init__(self, objects: Sequence[Any], fork: bool) -> None:
        self._first, *rest = objects
        self._others: list[_Process | _Thread] = []
        self.close = weakref.finalize(self, _stop, self._others, os.getpid())
        for each in rest:
            self._others.append(_Process(each) if fork else _Thread(each))

    def call(self, method: str, *arguments: Any) -> list[Any]:
        """Each object's answer. If any fails, all are stopped."""
        if not self.close.alive:
            raise RuntimeError("this learner has been closed, or stopped by an error")
        try:
            for other in self._others:
                other.begin(method, arguments)
            first = getattr(self._first, method)(*arguments)
            return [first, *(other.answer() for other in self._others)]
        except BaseException:
            self.close()
            raise


def _stop(others: list["_Process | _Thread"], owner: int) -> None:
    if os.getpid() == owner:  # a fork's garbage includes the learners of its parent
        for other in others:
            other.stop()


class _Thread:
    def __init__(self, served: Any) -> None:
        self._served, self._pool = served, ThreadPoolExecutor(1, "jinx")

    def begin(self, method: str, arguments: tuple[Any, ...]) -> None:
        self._future = self._pool.submit(getattr(self._served, method), *arguments)

    def answer(self) -> Any:
        return self._future.result()

    def stop(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


class _Process:
    """It has `_Thread`'s methods. If its parent is killed, the pipe closes and it ends too."""

    def __init__(self, served: Any) -> None:
        self._pipe, theirs = Pipe()
        # Ctrl-C is the parent's to handle, so the child keeps it blocked from its first moment.
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            with warnings.catch_warnings(action="ignore"):  # of threads, which it never needs
                self._pid = os.fork()
            if not self._pid:
                try:
                    self._pipe.close()
                    _serve(served, theirs)
                finally:
                    os._exit(0)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        theirs.close()

    def begin(self, method: str, arguments: tuple[Any, ...]) -> None:
        with suppress(ConnectionError):  # `answer` reports it
            self._pipe.send_bytes(pickle.dumps((method, arguments)))

    def answer(self) -> Any:
        try:
            answer = _receive(self._pipe)
        except (EOFError, ConnectionError):
            raise ChildProcessError(
                "a worker process has died, perhaps for want of memory; "
                "the same command resumes from the last checkpoint"
            ) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        with suppress(ProcessLookupError, ChildProcessError):  # if the program ignores SIGCHLD
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)
        self._pipe.close()


def _serve(served: Any, pipe: Any) -> None:
    while True:
        method, arguments = _receive(pipe)
        try:
            answer = getattr(served, method)(*arguments)
        except Exception as error:
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            answer = error
        pipe.send_bytes(pickle.dumps(answer))


def _receive(pipe: Any) -> Any:
    waiting, until = select.poll(), time.perf_counter() + _EAGER
    waiting.register(pipe, select.POLLIN)
    while not waiting.poll(0) and time.perf_counter() < until:
        pass
    return pickle.loads(pipe.recv_bytes())
