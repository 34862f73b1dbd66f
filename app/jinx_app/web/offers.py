"""What a seat is asked, and a trial of its answer that changes nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from jinx_envs import Table
from jinx_envs.engine.lookahead import Question


class MoveError(ValueError):
    """A move that does not fit the moment."""


class Offer(NamedTuple):
    table: Table
    """Where the seat is asked. For an early offer, a copy that is good for nothing else."""
    question: Question
    since: float
    early: bool = True
    """Whether the answer is kept until the rules ask for it."""


def question_of(table: Table, seat: int) -> Question:
    lookahead = table.game.lookahead
    return lookahead.question(table.view(seat)) if lookahead else Question("", "")


def stepped(table: Table, seat: int, actions: Sequence[int]) -> Table:
    """A copy in which a seat has taken these steps of one move, and nothing else has happened."""
    game = table.game
    if game.lookahead and actions:
        table = game.lookahead.alone(table, seat)
    for step, action in enumerate(actions):
        if step and not game.continues(table.view(seat)):
            raise MoveError("that move has fewer steps")
        if not table.observe(seat)[1][table.check_action(action)]:
            raise MoveError("that move is not allowed now")
        if game.lookahead:
            table.play(seat, action)
    return table


def rehearse(table: Table, seat: int, actions: Sequence[int]) -> Table | None:
    """Where the seat is asked for the step after these, or None if they make a whole move."""
    table = stepped(table, seat, actions)
    return table if not actions or table.game.continues(table.view(seat)) else None
