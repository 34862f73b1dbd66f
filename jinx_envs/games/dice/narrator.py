"""How a match of the board game ended."""

from typing import Any

from jinx_envs.engine import has
from jinx_envs.engine.narration import Narrator, counted, listed, winner_takes_all
from jinx_envs.games.dice.board import square_at

_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def _line(pieces: int, size: int) -> str:
    for row, column in ((row, column) for row in range(size) for column in range(size)):
        for down, across in _DIRECTIONS:
            spots = [(row + step * down, column + step * across) for step in range(3)]
            inside = all(r < size and 0 <= c < size for r, c in spots)
            if inside and all(has(pieces, square_at(*spot)) for spot in spots):
                return " to ".join(f"row {r + 1}, column {c + 1}" for r, c in spots[::2])
    raise ValueError("these pieces make no line")


class DiceNarrator(Narrator):
    def outcome(self, table: Any) -> str:
        o, s = table.game.options, table.true_state
        won = s.won[: o.players].tolist()
        tally = listed([f"{name} {count}" for name, count in zip(table.names, won, strict=True)])
        if table.truncated:
            limit = counted(o.max_turns, "turn")
            return f"Nobody wins: the match reached its limit of {limit}. Rounds won: {tally}."
        seat = won.index(o.rounds_to_win)
        return (
            f"{table.names[seat]} wins the match, as the first to win "
            f"{counted(o.rounds_to_win, 'round')}, with a line from "
            f"{_line(int(s.board[seat]), o.size)}. Rounds won: {tally}."
        )

    def scoring(self, table: Any, seat: int) -> str:
        return winner_takes_all(table.game.players, "the match")
