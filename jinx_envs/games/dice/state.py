from dataclasses import dataclass
from typing import Annotated

import numpy as np

from jinx_envs.engine import Core, Ints, Setting
from jinx_envs.games.dice.options import MAX_PLAYERS

ROLL = 1  # the official game's one action
PLACE, SWAP, REROLL = 1, 2, 3  # the house variant's
NO_SEAT = -1

CHANCES = ("opening", "lot", "roll")
OPENING_DICE, LOT, DICE = range(3)
MAX_OPENING_ROLLS = 24

OPENED, ROUND, ROLLED, LANDED, WON_ROUND, WON_MATCH = range(6)
EVENTS = {
    OPENED: "opened seat white black",
    ROUND: "round round seat",
    ROLLED: "rolled seat white black again",
    LANDED: "landed seat row column swapped victim outcome",
    WON_ROUND: "won_round seat rounds",
    WON_MATCH: "won_match seat",
}


@dataclass
class State(Core):
    choice: Setting  # whether this is the house variant
    size: Setting
    pieces: Setting
    rounds_to_win: Setting
    max_turns: Setting
    turn: int  # the seat to move
    turns: int  # turns finished
    action: int  # what that seat chose, until the beat ends
    rolled: int  # the square that the dice show
    rerolls: int  # the seats that still have this round's reroll
    round: int  # rounds begun
    board: Annotated[Ints, MAX_PLAYERS]  # each seat's pieces, as in `board.py`
    won: Annotated[Ints, MAX_PLAYERS, np.int8]
