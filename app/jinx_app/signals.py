"""Lets a command finish its files when it is told to stop, or its terminal closes."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Terminated(KeyboardInterrupt):
    """SIGTERM, raised as Ctrl-C is, so that nothing takes it for an agent's failure."""


def _terminate(*_: Any) -> None:
    raise Terminated


def _hang_up(*_: Any) -> None:
    signal.raise_signal(signal.SIGTERM)  # a server has its own handler for that one


@contextmanager
def clean_stop() -> Iterator[None]:
    """SIGTERM and SIGHUP unwind the block before they end the process."""
    handlers = {signal.SIGTERM: _terminate}
    if hasattr(signal, "SIGHUP"):
        handlers[signal.SIGHUP] = _hang_up
    in_main = threading.current_thread() is threading.main_thread()
    # One that is ignored, as under nohup, or handled by a caller, stays so.
    taken = [each for each in handlers if in_main and signal.getsignal(each) == signal.SIG_DFL]
    for each in taken:
        signal.signal(each, handlers[each])
    try:
        try:
            yield
        finally:
            for each in taken:
                signal.signal(each, signal.SIG_DFL)
    except Terminated:
        signal.raise_signal(signal.SIGTERM)  # so that a service manager sees a requested stop
        raise
