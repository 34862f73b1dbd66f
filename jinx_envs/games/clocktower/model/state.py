"""The state, in three parts: the public plan, what each seat has been told, and the truth."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine import SETTING, Core, Ints
from jinx_envs.games.clocktower.model.effects import MAX_EFFECTS
from jinx_envs.games.clocktower.model.plan import Plan
from jinx_envs.games.clocktower.model.terms import (
    GOLD,
    MAX_CHARACTERS,
    MAX_OCCASIONS,
    SEATS,
    USES,
    CharacterId,
    CharacterSet,
    Seat,
    SeatSet,
    TypeSet,
    UseSet,
)
from jinx_envs.games.clocktower.model.views import Views

# Stages of the game, in the order that they come.
(
    WELCOME, NIGHTFALL, WAKE, ACT, DAWN, TALK, SPEAK, DECLARE, SHOOT, AUCTION, SALE, FLOOR,
    NOMINATE, VOTE, CLOSE, EXECUTE, DUSK, EVENING,
) = range(18)  # fmt: skip

# A draft is what a seat is putting together, one step at a time.
TOPIC, DATE, PART, LISTENER, FILLED, PURPOSE, USE = 0, 1, 2, 5, 6, 7, 8
REPORTING, ASKING, CHOOSING, DECLARING = range(4)

MAX_DOOMED = 2 * SEATS

Seats = Annotated[Ints, SEATS, np.int8]
WideSeats = Annotated[Ints, SEATS, np.int16]
Uses = Annotated[Ints, USES, np.int16]


@dataclass
class State(Core):
    plan: Annotated[Plan, SETTING]

    stage: int
    beats_left: int  # before the stage goes on
    asked: SeatSet  # those who owe a decision in the next beat
    unsettled: int  # whether anything happened that `settle` must follow up
    day: int  # night 1 comes before day 1
    night: int  # 1 by night
    alive: SeatSet
    evil: SeatSet
    impaired: SeatSet
    lot: CharacterId  # today's, once named
    called: SeatSet  # are about to be offered `call_topic`

    # The day.
    round: int  # of talk
    floors: int  # times that the floor has opened today
    questioners: SeatSet  # those who may have a question to ask
    speaking: SeatSet
    shooting: SeatSet
    nominating: SeatSet
    declaring: SeatSet
    last_words: SeatSet  # the newly dead, who may yet declare something
    eventful: int  # whether this floor saw a shot or a declaration
    aim: Seats
    shots: Seats  # made today
    nominators: SeatSet
    nominees: SeatSet
    nominee: Seat
    voter: int  # steps clockwise of the nominee
    votes: SeatSet
    top: int
    block: Seat
    votes_spent: SeatSet
    doubled: SeatSet  # while dead, they nominate twice a day and have two votes that never run out
    hushed: int  # whether the running vote is secret
    riot: int  # whether nominees die today, without a vote
    hired: SeatSet  # have ever taken a master by a lot
    shown: WideSeats  # the character that each seat was last told that it is
    masters: WideSeats  # whom each seat believes that it must follow in voting

    draft: Annotated[Ints, SEATS, 9, np.int16]
    gold: Seats
    bid: Seats
    views: Views

    # The night.
    slot: int  # in the night order
    copy: int
    step: int
    pick: int  # which of its seats a step that takes them one by one has reached
    acting: UseSet
    resting: UseSet  # arrived too late to act tonight
    woke: SeatSet  # for an ability of their own
    clue_seats: SeatSet
    seen_alive: SeatSet  # as far as the town has been told

    # The Grimoire.
    character: WideSeats
    ability: Uses  # for a seat that was shown another character, that one's
    owner: Annotated[Ints, USES, np.int8]
    untold: SeatSet  # have changed character, and do not know it yet
    drunkards: SeatSet  # are drunk by their own character
    drunk: SeatSet
    poisoned: SeatSet
    misled: SeatSet
    undead: SeatSet  # count as dead, but keep their abilities
    feigning: SeatSet  # count as dead, but are not
    fresh: UseSet  # have yet to have their first night
    spent: UseSet
    hollow: UseSet  # their owners think that they have them, but they never work
    proxied: UseSet  # are the Storyteller's, who makes their choices; nothing stops them
    borrowed: UseSet  # work just while their granters do, however impaired their owners are
    suspended: UseSet  # are hollow for the time being, and do not wake
    lent: UseSet  # end with their granters; and those granters
    orphans: UseSet  # are about to end for that reason
    meddled: int  # whether any seat has ever been silenced, tainted or framed
    tainted: SeatSet
    framed: SeatSet
    sitter: SeatSet  # is a Demon beside its own character
    unaware: SeatSet  # have changed team, and do not know it
    triggered: UseSet
    arrived: UseSet  # the Storyteller has yet to set them up
    disguising: UseSet  # let their owners register falsely
    effect_count: int
    doomed_count: int
    verdict: int  # the teams that have met a condition to win, as a set
    winner: int
    clock: int
    listening: Annotated[Ints, MAX_OCCASIONS]  # the uses that have a hook for each occasion
    effects: Annotated[Ints, MAX_EFFECTS, 5, np.int16]
    since: Uses  # when each arrived or last took aim, by `clock`
    users: Annotated[Ints, MAX_CHARACTERS, np.int32]  # the uses of each ability
    memory: Annotated[Ints, USES, np.int32]  # each use's own
    granter: Annotated[Ints, USES, np.int8]  # the use through which each was gained
    doomed: Annotated[Ints, MAX_DOOMED, 4, np.int16]  # the queue of deaths
    bluffs: CharacterSet

    # History, kept whether or not any ability asks, since one may arrive later.
    outsiders: int  # as dealt
    informed: SeatSet  # an ability has told them something
    abnormal: SeatSet  # an ability of theirs has gone wrong since dawn
    bent: int  # whether the clue in the making rests on a false registration
    was_sober: int  # whether the acting use was, before its choice set anything off
    feared: int  # whether the Fearmonger's new pick awaits its announcement
    executed: Seat  # today
    executed_dead: Seat  # the same, if that killed it
    died_today: SeatSet
    died_today_types: TypeSet
    block_nominator: Seat
    voted_out: int  # 1 once today's votes have settled the execution; NONE if an ability did
    resume: int  # the stage that follows the declarations
    claimed: WideSeats  # the latest public claim, plus 1
    claimed_on: Seats  # and its day
    voiced: Annotated[Ints, SEATS]  # the characters that it claimed or reported as, aloud
    voiced_on: Seats  # on this day
    nominated_as: WideSeats  # today, as `registration.appearance` gives it
    voted_as: WideSeats  # the same, over all of today's yes votes
    pressed: WideSeats  # whom each seat suspected, nominated or voted for today
    could_press: WideSeats  # whom it could have nominated or voted for
    ballots: Annotated[Ints, SEATS, 3, np.int16]  # today's nominations, in order
    declarations: Annotated[Ints, SEATS]  # made today: three bits for each ability's count
    ever: CharacterSet  # all that have been in play
    innocents: int  # executions of good seats

    # For abilities that few scripts have.
    unseated: CharacterSet  # in play, though no seat's character
    barred: CharacterSet  # while the cast is being arranged: neither to be brought in nor removed
    call_topic: int
    spent_unseen: SeatSet  # the dead who have used their vote in secret
    renominated: SeatSet  # have nominated twice today
    rioter: SeatSet  # must nominate next
    truce: int  # the night on which no attack kills
    compelled: SeatSet  # the seat that a Demon must choose tonight
    decree: int  # the team that wins by the Storyteller's execution, as a set; nothing stops that
    overturned: int  # whether the team that met a condition to win has lost by it
    wishes: WideSeats  # plus 1: what each has chosen, where several choose before any takes effect

    likelihood: Annotated[NDArray[np.float64], 1, np.float64]
    """The chance that the default Storyteller would have given the preset answers taken so far."""

    # Working space, since rules cannot allocate.
    victims: Uses
    side: Seats
    paid_gold: Seats
    tally: Annotated[Ints, GOLD + 1, np.int8]
    weights: Annotated[NDArray[np.float64], 16, np.float64]
