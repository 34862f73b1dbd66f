"""The number game's layout for any number of players."""

import numpy as np

from jinx_envs.engine import MAX_SEATS, Field
from jinx_envs.engine.universal import PAIR, SEAT, Named, Universal, category

BANDS = 30
# Shares of the range. They are finest near the middle, where most is decided.
DISTANCES = np.array([1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 100, 120]) / 300


class GuessUniversal(Universal):
    max_seats = MAX_SEATS

    def fields(self) -> list[Field]:
        entries = ("entered", "number", "move", "last_entered", "last_number", "last_move")
        return [
            *self.widened("stage", "round", "last_secret", "last_win"),
            category("band", (1,), f"which of {BANDS} equal bands holds its own number", BANDS),
            Field("off_centre", DISTANCES.shape, "whether it is so far from the middle, or more"),
            *self.widened(*entries, "last_winner", "won", per=SEAT),
            *self.widened("target", "last_target", per=PAIR),
        ]

    def fill(self, seen: Named, out: Named) -> None:
        if self.game.options.submission == "sealed":
            # Where a rival sits then means nothing. Told it, self-play agrees on whom to attack.
            out["clockwise"][:, 1:] = out["anticlockwise"][:, 1:] = 0
        band = np.minimum(np.floor(seen["number"][:, 0] * BANDS) + 1, BANDS)
        out["band"][:, 0] = band * seen["entered"][:, 0]
        far = np.abs(seen["number"][:, :1] - 0.5) >= DISTANCES
        out["off_centre"][:] = far * seen["entered"][:, :1]
