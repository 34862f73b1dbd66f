"""Asking a seat before the rules do, so that people need not wait for each other."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from jinx_envs.engine.events import Event
from jinx_envs.engine.view import View


class Question(NamedTuple):
    kind: str
    """Questions of one kind take a person about as long."""
    key: str
    """The same for all the steps of a move, whether it is asked ahead or in its turn."""


class Lookahead(Protocol):
    """Each `table` is a paced `Table`. A copy that this returns is bent, and only for asking."""

    def question(self, view: View) -> Question:
        """What a deciding seat is asked."""

    def alone(self, table: Any, seat: int) -> Any:
        """A copy in which a seat that owes a decision takes its steps, and nothing else happens.

        What the copy shows after the move's last step must not reach the seat.
        """

    def in_order(self, table: Any) -> bool:
        """Whether the seats are answering one question in turn, as in a vote."""

    def ahead(self, table: Any) -> dict[int, list[Any]]:
        """By seat, an `alone` copy for each question that this vote or night has left for it.

        Each is asked as if nobody acted first, so it tells nothing of what others will do.
        """

    def beats_left(self, table: Any) -> int:
        """The beats that remain of this night. It rests on public facts alone."""

    def place(self, table: Any) -> int:
        """How far through the night's order the table is."""

    def surprises(self, table: Any) -> list[int]:
        """The last `place` of each stretch of this night in which a question may come that
        `ahead` could not foresee. It rests on public facts alone."""

    def upsets(self, events: Sequence[Event]) -> bool:
        """Whether a seat that is told these after it chose should be let choose again."""
