"""The host's agents at the table: when they move, and what happens if they do not."""

import asyncio
import random
import threading
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from jinx_training.validation import Number, check_fields, within

MAX_THINKING = 64  # threads of one agent; so that a hung agent cannot pile them up
_ENOUGH = 20  # response times, before bots copy them


@dataclass(frozen=True)
class Timing:
    """In seconds, but for `pace`."""

    patience: Annotated[Number, within(0.05, 86400)] = 120.0
    """How long a person or an agent may take before a stand-in moves."""
    night_step: Annotated[Number, within(0.01, 600)] = 12.0
    """The fixed length of a beat in which it is a secret who acts."""
    pace: Annotated[Number, within(0, 10)] = 1.0
    """Scales the bots' waits. At 0 they move at once, which gives them away."""

    def __post_init__(self) -> None:
        check_fields(self, Timing)


class Habits:
    """Bots wait as long as people lately took at the same game."""

    def __init__(self) -> None:
        self._times: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=500))
        self._luck = random.SystemRandom()

    def note(self, game: str, seconds: float) -> None:
        self._times[game].append(seconds)

    def wait(self, game: str) -> float:
        times = self._times[game]
        if len(times) < _ENOUGH:
            return self._luck.lognormvariate(0.7, 0.5)
        return self._luck.choice(times) * self._luck.uniform(0.85, 1.15)


class Thinkers:
    """Runs each decision of an agent on a thread of its own, which can be abandoned."""

    def __init__(self) -> None:
        self._room: dict[str, threading.Semaphore] = defaultdict(
            lambda: threading.Semaphore(MAX_THINKING)
        )

    async def think(self, agent: str, decide: Callable[[], int], seconds: float) -> int:
        loop, room = asyncio.get_running_loop(), self._room[agent]
        answer: asyncio.Future[int] = loop.create_future()

        def settle(how: Callable[[Any], None], what: Any) -> None:
            if not answer.done():
                how(what)

        def work() -> None:
            outcome: tuple[Any, Any]
            try:
                outcome = answer.set_result, decide()
            except BaseException as error:
                outcome = answer.set_exception, RuntimeError(repr(error))
            room.release()
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(settle, *outcome)

        async with asyncio.timeout(seconds):
            while not room.acquire(blocking=False):
                await asyncio.sleep(0.05)
            threading.Thread(target=work, daemon=True).start()
            return await answer
