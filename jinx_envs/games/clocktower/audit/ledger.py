"""A game's state, with the books that the soak keeps beside it."""

from dataclasses import dataclass
from typing import Annotated

from jinx_envs.engine import SETTING, Ints, rule
from jinx_envs.games.clocktower.cast import MAX_CHARACTERS
from jinx_envs.games.clocktower.model.state import SEATS, USES, Seats, State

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
    "the deal does not meet the counts",
    "the wrong seats are drunk or poisoned",
    "a Lleech's life did not follow its host's",
    "madness killed without a breach",
    "the Barber's swap was not due, or not offered",
    "a seat has an ability that it did not earn",
    "a seat's reward is wrong",
)
(
    SOUND, STUCK, EMPTY_MASK, OVERRUN, OVERFLOW, WRONG_GOLD, WRONG_BUYER, SECOND_VOTE,
    SECOND_EXECUTION, BAD_NOMINATION, BAD_CLUE, WRONG_END, BAD_DEAL, WRONG_POISON, WRONG_LLEECH,
    WRONG_MADNESS, WRONG_SWAP, UNEARNED, WRONG_PAY,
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
    x: int  # the number of Outsiders dealt
    changed: int  # seats whose character changed tonight or in the day after
    introductions: int  # that evil is still owed
    woken: int  # tonight, for an ability of their own
    in_line: int  # Scarlet Women who could follow the Demon that has just died
    heirs: int  # those who did, until they are told
    swaps: int  # earned by a Barber's death, and not yet offered
    swap_due: int  # 1 after such a death by day; one by night may come after the Barber's slot
    pixie_shown: int  # as a set of characters
    minion_spoke: Annotated[Ints, 2, 2]  # by `recluse_counts`: whether one must have, and may have
    last_types: Annotated[Ints, USES]  # that the seat last shown to a Balloonist could count as
    last_copy: Annotated[Ints, USES]  # which copy of the ability that was, by `since`
    pairs: Annotated[Ints, 2, 2]  # the Harpy's and the lot's, each seat plus 1
    urged: Annotated[Ints, SEATS]  # whom each seat suspected, nominated or voted for today
    docket: Seats  # today's nominees, in order
    accuser_of: Seats  # this and the next two are by nominee
    electors: Seats
    ayes: Annotated[Ints, SEATS]
    closed: int  # whether today's votes settled the day
    must_win: int  # the team that a Fearmonger has made the winner, as a set
    winners: int


@rule
def require(s: Audited, holds: bool, fault: int) -> None:
    if not holds and not s.broken:
        s.broken = fault
