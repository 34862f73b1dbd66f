"""What people have chosen before the rules ask for it: a night's choice, a raised hand, or the
later steps of a statement. One that the rules never ask for is never played."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from jinx_app.web.database import Database


@dataclass
class EarlyMove:
    seat: int
    turn: int
    question: str
    action: int
    seconds: float
    number: int | None = None
    """Of the decision that it became."""


class EarlyMoves:
    """Each change is written first. After a transaction that fails, call `load`."""

    def __init__(self, database: Database, table_id: int) -> None:
        self._database, self._table_id = database, table_id
        self.load()

    def load(self) -> None:
        query = "SELECT * FROM early_moves WHERE table_id = ? ORDER BY turn"
        self._moves = [EarlyMove(*row[1:]) for row in self._database.rows(query, self._table_id)]

    def of(self, seat: int, question: str | None = None) -> list[EarlyMove]:
        return [m for m in self._moves if m.seat == seat and question in (None, m.question)]

    def waiting(self, seat: int, question: str) -> list[EarlyMove]:
        return [move for move in self.of(seat, question) if move.number is None]

    def add(
        self, seat: int, turn: int, question: str, actions: Sequence[int], seconds: float
    ) -> None:
        """The time that the whole move took goes with its first step."""
        for step, action in enumerate(actions):
            move = EarlyMove(seat, turn + step, question, action, 0.0 if step else seconds)
            query = "INSERT INTO early_moves VALUES (?, ?, ?, ?, ?, ?, ?)"
            self._database.run(query, self._table_id, *astuple(move))
            self._moves.append(move)

    def change(self, move: EarlyMove, action: int, number: int | None = None) -> None:
        self._database.run(
            "UPDATE early_moves SET action = ?, number = ? "
            "WHERE table_id = ? AND seat = ? AND turn = ?",
            *(action, number, self._table_id, move.seat, move.turn),
        )
        move.action, move.number = action, number
