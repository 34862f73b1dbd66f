"""Keeps an agent that hangs or fails from holding up the server."""

import asyncio
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

MAX_THREADS = 64  # of one agent; so that a hung agent cannot pile them up
T = TypeVar("T")


class AgentThreads:
    """Runs each decision of an agent on a thread of its own, which can be abandoned."""

    def __init__(self) -> None:
        self._slots: dict[str, threading.Semaphore] = defaultdict(
            lambda: threading.Semaphore(MAX_THREADS)
        )

    async def run(self, agent: str, decide: Callable[[], T], seconds: float) -> T:
        loop, slots = asyncio.get_running_loop(), self._slots[agent]
        answer: asyncio.Future[T] = loop.create_future()

        def settle(how: Callable[[Any], None], what: Any) -> None:
            if not answer.done():
                how(what)

        def work() -> None:
            outcome: tuple[Any, Any]
            try:
                outcome = answer.set_result, decide()
            except BaseException as error:
                outcome = answer.set_exception, RuntimeError(repr(error))
            slots.release()
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(settle, *outcome)

        async with asyncio.timeout(seconds):
            while not slots.acquire(blocking=False):
                await asyncio.sleep(0.05)
            threading.Thread(target=work, daemon=True).start()
            return await answer
