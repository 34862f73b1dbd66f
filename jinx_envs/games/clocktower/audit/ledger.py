"""A game's state, with the books that the soak keeps beside it."""

from dataclasses import dataclass
from typing import Annotated

from jinx_envs.engine import SETTING, Ints, rule
from jinx_envs.games.clocktower.cast import MAX_CHARACTERS
from jinx_envs.games.clocktower.state import Seats, State

FAULTS = (
    "",
    "the game is stuck",
    "a seat's mask is empty",
    "a stage began while a seat's turn was unfinished",
    "one step told more events than `burst`",
    "gold is not what the bids leave",
    "the lot did not go to the highest unique bid",
    "a dead player voted twice",
    "a day had two executions",
    "a nomination was not allowed",
    "a sober player's information is not legal",
    "the wrong team won, or the game outlived its end",
)
(
    SOUND, STUCK, EMPTY_MASK, OVERRUN, OVERFLOW, WRONG_GOLD, WRONG_BUYER, SECOND_VOTE,
    SECOND_EXECUTION, BAD_NOMINATION, BAD_CLUE, WRONG_END,
) = range(len(FAULTS))  # fmt: skip


@dataclass
class Audited(State):
    # Totals, which outlast a game.
    fired: Annotated[Ints, MAX_CHARACTERS, 2, SETTING]  # as a character, and as a lot
    decisions: Annotated[int, SETTING]
    clues_checked: Annotated[int, SETTING]
    most_told: Annotated[int, SETTING]
    outcomes: Annotated[Ints, 3, SETTING]  # good wins, evil wins, truncations

    # Kept from events alone.
    broken: int
    purses: Seats
    offers: Seats
    corpses: int
    ghost_votes: int
    executions: int  # today
    hanged: int  # the seat that today's execution killed, as a set
    accusers: int
    accused: int
    on_trial: int  # the nominee of an unfinished vote, as a set
    shooter: int
    recluse_counts: int  # whether a clue may rest on a Recluse's disguise


@rule
def require(s: Audited, holds: bool, fault: int) -> None:
    if not holds and not s.broken:
        s.broken = fault
