"""The state, in three parts: the public plan, the truth, and what each seat has been told."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from jinx_envs.engine import SETTING, Core, Ints
from jinx_envs.games.clocktower.cast import MAX_CHARACTERS
from jinx_envs.games.clocktower.topics import MAX_TOPICS

SEATS = 15
GOLD = 7
GOOD, EVIL = 0, 1

# A *use* is one copy of an ability. Uses 0 to 14 are the seats' own, and these follow.
GAINED = 15  # an ability that a character has earned beside its own
LOT = 16
LINGERING = 17  # yesterday's lot, whose effect lasts until dusk
USES = 18

# Stages of the game, in the order that they come.
(
    WELCOME, NIGHTFALL, WAKE, ACT, DAWN, TALK, SPEAK, SHOOT, AUCTION, SALE, FLOOR, NOMINATE, VOTE,
    CLOSE, EXECUTE, DUSK,
) = range(16)  # fmt: skip

CAUSES = ("execution", "attack", "own attack", "shot", "curse", "madness", "host lost")
EXECUTION, ATTACK, OWN_ATTACK, SHOT, CURSE, MADNESS, HOST_LOST = range(len(CAUSES))

# A draft is what a seat is putting together, one step at a time.
TOPIC, DATE, PART, LISTENER, FILLED, PURPOSE, USE = 0, 1, 2, 5, 6, 7, 8
REPORTING, ASKING, CHOOSING = range(3)

MAX_WORDS, MAX_NUMBERS = 80, 480  # of one seat's view, for the largest game

Seats = Annotated[Ints, SEATS, np.int8]
Uses = Annotated[Ints, USES, np.int8]


@dataclass
class Plan:
    """The options, and the layouts that follow from them. All of it is public."""

    players: int
    script: int
    lots: int  # none without the auction
    late: int
    talk_rounds: int
    max_days: int
    characters: int  # on the script
    bit_count: int  # the size of the observation's two halves
    number_count: int
    words: int  # how many 32-bit words hold one seat's bits
    at: Annotated[Ints, 48, np.int16]  # where each field starts, within its half
    first: Annotated[Ints, 20, np.int16]  # each verb's first action
    report: Annotated[Ints, MAX_TOPICS, np.int8]  # the topic of each report action
    rank: Annotated[Ints, MAX_TOPICS, np.int8]  # and the reverse
    question: Annotated[Ints, 16, np.int8]  # the topic of each ask action


@dataclass
class Views:
    """All that each seat has been told, summed up. Only `hear` writes here."""

    asking: Annotated[Ints, SEATS, 6, np.int32]
    bits: Annotated[Ints, SEATS * MAX_WORDS, np.uint32]
    numbers: Annotated[Ints, SEATS * MAX_NUMBERS, np.int8]


@dataclass
class State(Core):
    """Sets of seats, characters and uses are bit sets."""

    plan: Annotated[Plan, SETTING]

    stage: int
    beats_left: int  # before the stage goes on
    asked: int  # seats that owe a decision in the next beat
    unsettled: int  # whether anything happened that `settle` must follow up
    day: int  # night 1 comes before day 1
    night: int  # 1 by night
    alive: int
    evil: int
    impaired: int
    lot: int  # today's, once named

    # The day.
    round: int  # of talk
    floors: int  # times that the floor has opened today
    questioners: int  # seats that may have a question to ask
    speaking: int
    shooting: int
    nominating: int
    eventful: int  # whether this floor saw a shot
    aim: Seats
    shots: Seats  # declared today
    nominators: int
    nominees: int
    nominee: int
    voter: int  # steps clockwise of the nominee
    votes: int
    top: int
    block: int
    votes_spent: int
    executed: int
    executed_dead: int  # the seat that today's execution killed
    shown: Seats  # what the seat was last told that it is
    masters: Annotated[Ints, SEATS, np.int16]  # by a seat's own Butler ability
    gold: Seats
    bid: Seats

    draft: Annotated[Ints, SEATS, 9, np.int8]
    views: Views

    # The night.
    slot: int
    copy: int
    step: int
    acting: int  # uses
    resting: int  # uses that arrived too late to act tonight
    died_tonight: int
    clue_seats: int
    woke: int  # seats that woke for an ability of their own

    # The Grimoire.
    character: Seats
    untold: int
    bluffs: int
    ability: Uses  # for the Drunk, the Townsfolk that it was shown
    owner: Uses
    target: Uses
    since: Annotated[Ints, USES, np.int16]  # when its effect began, by `clock`
    clock: int
    users: Annotated[Ints, MAX_CHARACTERS, np.int32]  # the uses of each ability
    fresh: int  # uses that have yet to have their first night
    spent: int
    triggered: int
    arrived: int  # uses that the Storyteller has yet to set up
    drunk: int
    poisoned: int
    drunk_for_good: int
    poisoned_for_good: int
    doomed: int
    cause: int
    verdict: int  # teams that have met a condition to win
    winner: int

    # What particular characters need to know of the past.
    memory: Annotated[Ints, USES, np.int32]  # each use's own
    outsiders: int  # as dealt
    informed: int  # seats that an ability has told something
    safe: int  # seats that a Demon's poison cannot reach
    haircut: int  # the Barber's uses whose swap is due
    feared: int  # whether the Fearmonger's new pick awaits its announcement
    next_doomed: int  # the second of two deaths, until the first is settled
    block_nominator: int
    voted_out: int  # 1 once today's votes have settled the execution; NONE if the Virgin did
    claimed: Seats  # the latest public claim, plus 1
    nominator_types: Seats
    pressed: Annotated[Ints, SEATS, np.int16]  # whom each seat suspected, nominated or voted for
    could_press: Annotated[Ints, SEATS, np.int16]  # whom it could have nominated or voted for
    ballots: Annotated[Ints, SEATS, 3, np.int16]  # today's nominations, in order

    # Working space, since rules cannot allocate.
    victims: Annotated[Ints, USES, np.int16]
    side: Seats
    paid_gold: Seats
    tally: Annotated[Ints, GOLD + 1, np.int8]
