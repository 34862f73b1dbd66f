"""`search`: a policy that is improved, at each decision, by worlds and rollouts."""

from dataclasses import dataclass
from typing import Self

from jinx_envs.engine.options import check_whole

MAX_WORLDS, MAX_ROLLOUTS = 10_000, 100_000


@dataclass(frozen=True)
class Budget:
    """The most that one decision may use. It counts no time, so that a seed repeats."""

    worlds: int = 64
    rollouts: int = 192

    def __post_init__(self) -> None:
        check_whole("worlds", self.worlds, 0, MAX_WORLDS)
        check_whole("rollouts", self.rollouts, 0, MAX_ROLLOUTS)
        if self.rollouts and not self.worlds:
            raise ValueError("rollouts start from worlds, so worlds must be at least 1")

    @classmethod
    def read(cls, text: str) -> Self:
        """From what follows the colon of "search:WORLDS,ROLLOUTS"."""
        counts = text.split(",")
        if len(counts) != 2 or not all(each.isdecimal() and len(each) < 10 for each in counts):
            raise ValueError(f"write a budget as search:WORLDS,ROLLOUTS, not search:{text:.40}")
        return cls(*map(int, counts))
