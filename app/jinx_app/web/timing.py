"""How long a decision may take, and how long bots wait before they move."""

import asyncio
import random
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, get_args

from jinx_training.validation import Number, check_fields, within

Mode = Literal["brisk", "stepwise"]
MODES = BRISK, STEPWISE = get_args(Mode)
LONGEST_WAIT = {BRISK: 8.0, STEPWISE: 30.0}  # seconds; bots copy no slower response
OWN_SHARE = 0.9  # of a step of night is a person's; the rest is for a stand-in
LAST_MOMENT = 0.02  # of a step, before its end, is when an agent must have answered
_ENOUGH = 20  # response times, before bots copy them
_SPREAD = 0.15


class Span(NamedTuple):
    start: float
    end: float


def now() -> float:
    return asyncio.get_running_loop().time()


@dataclass(frozen=True)
class Timing:
    """In seconds, but for `pace`."""

    patience: Annotated[Number, within(0.05, 86400)] = 120.0
    """How long a person or an agent may take before a stand-in moves."""
    night_step: Annotated[Number, within(0.01, 600)] = 12.0
    """The fixed length of a step in which it is a secret who acts."""
    pace: Annotated[Number, within(0, 10)] = 1.0
    """Scales the bots' waits. At 0 they move at once, which gives them away."""
    mode: Mode = "brisk"
    """For new tables. `brisk` asks for a night's choices, or a vote's, all at once."""

    def __post_init__(self) -> None:
        check_fields(self, Timing)


class ResponseTimes:
    """Bots wait as long as people lately took at the same game, or at the same kind of question."""

    def __init__(self, luck: random.Random | None = None) -> None:
        self._times: dict[tuple[str, ...], deque[float]] = defaultdict(lambda: deque(maxlen=500))
        self._luck = luck or random.SystemRandom()

    def note(self, mode: str, game: str, kind: str, seconds: float) -> None:
        # Left out, not cut short, or a wait of just the limit would mark a bot.
        if seconds * (1 + _SPREAD) <= LONGEST_WAIT[mode]:
            self._times[_pool(mode, game, kind)].append(seconds)

    def wait(self, mode: str, game: str, kind: str) -> float:
        times = self._times[_pool(mode, game, kind)]
        if len(times) < _ENOUGH:
            return min(self._luck.lognormvariate(0.7, 0.5), LONGEST_WAIT[mode])
        return self._luck.choice(times) * self._luck.uniform(1 - _SPREAD, 1 + _SPREAD)


def _pool(mode: str, game: str, kind: str) -> tuple[str, ...]:
    return (mode, game, kind) if mode == BRISK else (mode, game)
