from dataclasses import dataclass

from jinx_envs.engine import MAX_SEATS, Options, one_of, whole

MAX_NUMBERS = 10_000
LIMIT = 1_000_000_000  # events carry 32-bit values


@dataclass(frozen=True)
class GuessOptions(Options):
    players: int = whole(4, 2, MAX_SEATS, "seats at the table")
    low: int = whole(1, -LIMIT, LIMIT, "the lowest number")
    high: int = whole(300, -LIMIT, LIMIT, "the highest number; the range holds at most 10,000")
    tiers: int = whole(2, 0, 4, "0 has no moves, 2 is the real game, 3 and 4 are house rules")
    submission: str = one_of(("sealed", "open"), "whether seats see earlier entries")
    rounds: int = whole(1, 1, 1000, "rounds in a game")

    def check(self) -> None:
        if not 1 <= self.numbers <= MAX_NUMBERS:
            raise ValueError(
                f"high must be from low to low + {MAX_NUMBERS - 1:,}, "
                f"not {self.high} with low={self.low}"
            )

    @property
    def numbers(self) -> int:
        return self.high - self.low + 1
