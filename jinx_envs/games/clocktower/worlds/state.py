"""The state of a replay: the game's own, what has been overheard, and the guide's tables."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from jinx_envs.engine import Ints
from jinx_envs.engine.state import TABLE_ONLY
from jinx_envs.engine.worlds.trail import MAX_KINDS, Reals, Replay
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import MAX_TOPICS, SEATS, CharacterSet, Seat

DAYS = 52  # the longest game, and room at both ends
MAX_WISHES, MAX_REPORTS = 8192, 128  # in all, and from each seat
MAX_CLUES = 24  # a seat's latest, against which its reports are checked

# A wish favours some answers to the choices that it matches. These are its columns.
CHOOSER, ABILITY, CHOICE, FAVOURED, TRUST, IF_GOOD = range(6)
ANY = -2  # chooser or ability
PER_MILLE = 1000
NO_PICK = 61  # a pass, among the answers that a seat may give
# A wish's choice is a kind of the Storyteller's, or one of these forms.
(
    NO_FORM, TOLD_SEAT, TOLD_CHARACTER, TOLD_NUMBER, TOLD_ANSWER,
    PICKED_SEAT, PICKED_CHARACTER, BID_MADE, QUESTION_ASKED, SECRET_VOTE,
) = range(-1, -11, -1)  # fmt: skip
# Less the place of a part: the pick of that very part, if it is a seat, or a number or an answer.
PLACED_SEAT, PLACED_VALUE = -20, -30

# How a seat counts, to itself, and what its target is to it.
SIDES = GOOD_SIDE, MINION_SIDE, DEMON_SIDE = range(3)
SELF, DEAD, PASSED = 3, 4, 5
# How a seat speaks: as one of those sides, or as a good one whom the rules press to lie.
PRESSED, VOICES = 3, 4

# A report that is still to be heard has these columns. The first three are places in the history.
HEARD_AT, DUE_AT, SOLD_AT, SPEAKER, ENTRY, LOT_DAY = range(6)

# The table of habits has a row for each situation, and a column for each thing then done.
COLUMNS, _TOPICS = 10, MAX_TOPICS + 1
CLAIMS = 0  # by voice, and by whether its standing claim is none, its own character or another
OWN, ABSENT, TAKEN, WICKED, KEPT = range(5)
REPORTS = CLAIMS + 3 * VOICES  # by voice, and by what explains the topic: claim, lot or nothing
TRUE, ALTERED, BASELESS = range(3)
STANCES = REPORTS + 3 * VOICES  # by side, and by deed; a column for each kind of target
SUSPECTS, TRUSTS, NOMINATES, SHOOTS = range(4)
VOTES = STANCES + 12  # by side, and by kind of target
FRAMED = VOTES + 12  # whom a false report names, by which way it leans
EXECUTEE = FRAMED + 3  # by topic: whether it names the seat that was executed
COUNTED = EXECUTEE + _TOPICS  # by topic: its number or answer
NAMED = COUNTED + _TOPICS  # by topic: its character is a named seat's claim, good or evil
# From here on the rows are of hidden choices, and hold the odds of each single answer.
BIDS = NAMED + _TOPICS  # by side; a column for each amount, and one for a promised amount
PROMISED = COLUMNS - 1
QUESTIONS = BIDS + 3  # whether to ask one now
AIMS = QUESTIONS + 1  # by topic, and by whether the seat is evil; a column for each kind of target
ROWS = AIMS + 2 * _TOPICS


@dataclass
class Town:
    """What a replay has seen of its own world."""

    wanted: CharacterSet  # the cast that it is to deal
    dealt: CharacterSet
    seated: int
    arranged: int  # choices that set-up abilities have made
    tokens: int  # the seats that have been given one
    actor: Seat  # whose ability is at work, plus 1
    ability: int  # and which, plus 1
    talking: int  # whether a round of talk is open
    claiming: int  # the seats that have made a new claim in it
    deed: Annotated[Ints, SEATS, np.int32]  # the event that each seat's turn is to produce
    claim: Annotated[Ints, SEATS, np.int16]  # the standing one, plus 1
    claimed: Annotated[Ints, SEATS]  # all so far, aloud or not
    promised: Annotated[Ints, SEATS, np.int8]  # today's bid, plus 1
    stances: Annotated[Ints, SEATS, 4, np.int16]
    pressed: Annotated[Ints, SEATS, np.int16]  # what an ability has told it to be today, plus 1
    learnt: Annotated[Ints, SEATS, np.int16]  # how many clues
    clues: Annotated[Ints, SEATS, MAX_CLUES]  # a ring
    reported: Annotated[Ints, SEATS, np.int16]  # the lengths of `Notes.heard`
    buyers: Annotated[Ints, DAYS, np.int8]  # plus 1
    lots: Annotated[Ints, DAYS, np.int16]  # plus 1
    executed: Annotated[Ints, DAYS, np.int8]  # plus 1


@dataclass
class Notes:
    """What the guide has prepared."""

    deciding: int  # whether the seat owes a decision at the end of its history
    repeats: int  # whether the deal is a free seating, which may have a character twice
    secretive: CharacterSet  # good, but punished for saying what they are
    leeway: Annotated[Reals, 1, np.float64]  # how often the Storyteller picks any legal answer
    forms: Annotated[Ints, MAX_KINDS, np.int8]
    tokens: Annotated[Ints, SEATS]  # favoured for a seat that is shown a false one
    claimed_at: Annotated[Ints, SEATS]  # where in the history it last claims that token, plus 1
    first_wish: Annotated[Ints, 2 * DAYS + 1, np.int32]  # of the deal, night 1, day 1 and so on
    wishes: Annotated[Ints, MAX_WISHES, 6]
    report_count: int
    reports: Annotated[Ints, MAX_WISHES, 6]
    if_heard: Annotated[Reals, MAX_WISHES, VOICES, 3, np.float64]  # logs, by how true it is
    rates: Annotated[Reals, ROWS, COLUMNS, np.float64]
    logs: Annotated[Reals, ROWS, COLUMNS, np.float64]  # what each public deed adds to the weight's
    power: Annotated[Reals, ROWS, np.float64]  # how far the number of ways to do it counts
    # A spectator's replay of a real game counts its habits, and what blind play would give.
    counts: Annotated[Reals, ROWS, COLUMNS, np.float64]
    blind: Annotated[Reals, ROWS, COLUMNS, np.float64]
    # Working space.
    columns: Annotated[Ints, 64, np.int8]
    heard: Annotated[Ints, SEATS, MAX_REPORTS]  # each seat's reports: the same in every world


@dataclass
class World(Replay, State):
    town: Town
    notes: Annotated[Notes, TABLE_ONLY]
