"""How long a decision may take, and how long bots wait before they move."""

import random
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Annotated

from jinx_training.validation import Number, check_fields, within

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


class ResponseTimes:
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
