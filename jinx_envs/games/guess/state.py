from dataclasses import dataclass
from typing import Annotated

import numpy as np

from jinx_envs.engine import MAX_SEATS, Core, Ints, Setting
from jinx_envs.games.guess.steals import MAX_CHAIN

NUMBER, MOVE = 0, 1  # the two decisions of an entry

CHANCES = ("secret", "order", "first_seat")
SECRET, ORDER, FIRST_SEAT = range(3)

ROUND, DRAWN, GUESSED, MOVED, REVEALED, ENTRY, HELD, RESULT = range(8)
EVENTS = {
    ROUND: "round round",
    DRAWN: "drawn secret",
    GUESSED: "guessed seat number",
    MOVED: "moved seat move target",
    REVEALED: "revealed secret",
    ENTRY: "entry seat number move target forfeit",
    HELD: "held seat win victim exact",
    RESULT: "result winner win",
}

Bytes = Annotated[Ints, MAX_SEATS, np.int8]
Shorts = Annotated[Ints, MAX_SEATS, np.int16]


@dataclass
class Entries:
    """One round. Numbers count from 0 at `low`, and targets are real seats."""

    secret: int
    numbered: int  # the seats that gave a number
    moved: int  # the seats that gave a move
    number: Shorts
    move: Bytes
    target: Bytes


@dataclass
class State(Core):
    low: Setting
    numbers: Setting
    tiers: Setting
    open: Setting
    rounds: Setting
    round: int  # rounds finished
    stage: int
    turn: int  # with open submission, the seat that is entering
    now: Entries
    order: Bytes  # each seat's place among equally close numbers
    last: Entries
    last_winner: int
    last_win: int
    won: Shorts
    # Working space for `settle_guesses`, since rules cannot allocate.
    rank: Annotated[Ints, MAX_SEATS, np.int32]
    exact: Bytes
    holders: Annotated[Ints, MAX_CHAIN, np.int8]
    wins: Annotated[Ints, MAX_CHAIN, np.int8]
