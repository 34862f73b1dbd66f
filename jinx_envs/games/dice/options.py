from dataclasses import dataclass

from jinx_envs.engine import Options, whole

MAX_PLAYERS = 6


@dataclass(frozen=True)
class DiceOptions(Options):
    players: int = whole(2, 2, MAX_PLAYERS, "seats at the table")
    rounds_to_win: int = whole(3, 1, 100, "rounds that win the match")
    pieces: int = whole(9, 3, 36, "pieces that each player has")
    size: int = whole(6, 3, 6, "faces of a die, and squares along a side of the board")
    max_turns: int = whole(1_000_000, 1, 1_000_000_000, "turns after which a match is truncated")
