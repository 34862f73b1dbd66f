from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine import MAX_SEATS, SETTING, Core, Ints, Setting
from jinx_envs.engine.state import TABLE_ONLY
from jinx_envs.games.auction.options import MAX_DAYS, MAX_GOLD, MAX_VALUES

TEAMS = ("good", "evil")
SHOW_NONE, SHOW_WINNER, SHOW_BIDS = range(3)

CHANCES = ("evil", "lot")
EVIL_SEAT, LOT_VALUE = range(2)

TEAM, LOT, BID, RESULT, SHOWN, SOLD, OUTCOME = range(7)
EVENTS = {
    TEAM: "team seat evil",
    LOT: "lot day value",
    BID: "bid seat gold",
    RESULT: "result seat won paid left",
    SHOWN: "shown seat gold",
    SOLD: "sold winner",
    OUTCOME: "outcome lead",  # 1 if good won, -1 if evil did, 0 on a draw
}

Bytes = Annotated[Ints, MAX_SEATS, np.int8]
Daily = Annotated[Ints, MAX_DAYS, np.int32, TABLE_ONLY]
Ledger = Annotated[Ints, MAX_DAYS, MAX_SEATS, np.int8, TABLE_ONLY]
Scratch = Annotated[Ints, MAX_SEATS, np.int8, TABLE_ONLY]


@dataclass
class State(Core):
    evil: Setting
    gold: Setting
    days: Setting
    individual: Setting
    reveal: Setting
    value_count: Setting
    values: Annotated[Ints, MAX_VALUES, np.int32, SETTING]
    # An observation's unit of a day, a coin, a lot and summed value: dividing each time is slow.
    units: Annotated[NDArray[np.float64], 4, np.float64, SETTING]
    evil_seats: int
    day: int  # days finished
    lot: int  # today's value
    offered: int  # the value of all earlier lots
    last_winner: int
    purse: Bytes
    bid: Bytes
    last_bid: Bytes
    last_paid: Bytes
    all_bids: Annotated[Ints, MAX_SEATS, np.int16]  # summed, refunded ones too
    won: Annotated[Ints, MAX_SEATS, np.int32]
    tally: Annotated[Ints, MAX_GOLD + 1, np.int8]  # working space for `settle_bids`
    # The finished days, for `redeal`. They are kept only where events are.
    past_lot: Daily
    past_winner: Daily
    past_bid: Ledger
    past_paid: Ledger
    # The game that `redeal` is trying out.
    trial_winner: Daily
    trial_bids: Ledger
    trial_team: Scratch
    trial_purse: Scratch
    trial_bid: Scratch
    trial_paid: Scratch
