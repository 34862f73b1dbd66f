"""A game's state, with the books that the soak keeps beside it."""

from dataclasses import dataclass
from typing import Annotated

from jinx_envs.engine import SETTING, Ints, rule
from jinx_envs.games.clocktower.model.catalogue import JINXES
from jinx_envs.games.clocktower.model.state import Seats, State
from jinx_envs.games.clocktower.model.terms import (
    MAX_CHARACTERS,
    SEATS,
    USES,
    CharacterSet,
    Seat,
    SeatSet,
    Use,
    UseSet,
)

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
    "a Townsfolk's information is true under a Vortox, or false without one",
    "a death, or a return to life, had no cause or should have been prevented",
    "a seat woke, or slept, when it should not have",
    "a seat did not become the character that it should have",
    "a vote or its tally was not as the rules have it",
    "a seat is on the wrong team, or was told so",
    "an ability was suspended without cause, or not when it should have been",
    "an announcement or a message that was due was not made",
    "the Storyteller had nothing to choose from",
)
(
    SOUND, STUCK, EMPTY_MASK, OVERRUN, OVERFLOW, WRONG_GOLD, WRONG_BUYER, SECOND_VOTE,
    SECOND_EXECUTION, BAD_NOMINATION, BAD_CLUE, WRONG_END, BAD_DEAL, WRONG_POISON, WRONG_LLEECH,
    WRONG_MADNESS, WRONG_SWAP, UNEARNED, WRONG_PAY, TRUE_CLUE, WRONG_DEATH, WRONG_WAKING,
    WRONG_CHANGE, WRONG_VOTE, WRONG_TEAM, WRONG_SUSPENSION, UNTOLD, NO_CHOICE,
) = range(len(FAULTS))  # fmt: skip

NOBODY_BENDS, SPY_BENDS, BOTH_BEND = range(3)  # whose disguise a clue may rest on


@dataclass
class Audited(State):
    # Totals, which outlast a game.
    fired: Annotated[Ints, MAX_CHARACTERS, 2, SETTING]  # as a character, and as a lot
    jinxed: Annotated[Ints, len(JINXES), SETTING]
    decisions: Annotated[int, SETTING]
    clues_checked: Annotated[int, SETTING]
    most_told: Annotated[int, SETTING]
    outcomes: Annotated[Ints, 3, SETTING]  # good wins, evil wins, truncations

    broken: int
    truly_impaired: SeatSet  # those that the game calls so, and that have a cause
    bending: int
    prolonged: int  # whether an ability lets play go on past its usual end

    # Kept from events alone. "Today" and "tonight" last until the next dawn and nightfall.
    purses: Seats
    offers: Seats
    x: int  # the number of Outsiders dealt
    introductions: int  # that evil is still owed
    corpses: SeatSet  # as the town was told
    fallen: SeatSet  # truly or seemingly dead; an entry that watches a death sees it as before
    fell_today: SeatSet
    fell_tonight: SeatSet
    attacked: SeatSet  # tonight, by a sober Demon's ability; an entry may add to it
    may_rise: SeatSet  # an entry adds a seat that its ability may bring back
    ghost_votes: SeatSet
    executions: int  # today
    condemned: Seat  # today's executed seat, if its own nomination led to that
    hanged: SeatSet  # the seat that today's execution killed
    accusers: SeatSet
    accused: SeatSet
    on_trial: SeatSet  # the nominee of an unfinished vote
    shooter: Seat
    changed: SeatSet  # have been given an ability afresh, tonight or in the day after
    promised: Annotated[Ints, SEATS]  # the character that each must have become by dawn, plus 1
    earned: Annotated[Ints, SEATS]  # the characters whose abilities each may have gained
    woken: SeatSet  # tonight, for an ability of their own
    urged: Annotated[Ints, SEATS]  # whom each seat suspected, nominated or voted for today
    docket: Seats  # today's nominees, in order
    accuser_of: Seats  # this and the next three are by nominee
    electors: Seats
    tallies: Seats
    ayes: Annotated[Ints, SEATS]
    closed: int  # whether today's votes settled the day
    must_win: int  # the team that an ability has made the winner, as a set
    winners: SeatSet

    # By use. A slot is used again, so compare with `since` or a date to tell whose a note is.
    learner: Use  # of the latest clue, or NONE if that came from another seat's ability
    picks: Annotated[Ints, USES, 3]  # its latest choice
    picked_on: Annotated[Ints, USES]
    picked_sober: Annotated[Ints, USES]
    books: Annotated[Ints, USES]  # for its own entry to keep

    # For the entries of particular characters.
    in_line: SeatSet  # Scarlet Women who could follow the Demon that has just died
    heirs: SeatSet  # those who did, until they are told
    last_types: Annotated[Ints, USES]  # that the seat last shown to a Balloonist could count as
    maddened: Annotated[Ints, SEATS]  # whom a Harpy has each seat accuse

    swaps: int  # earned by a Barber's death, and not yet offered
    swap_due: int  # 1 after such a death by day; one by night may come after the Barber's step
    minion_spoke: Annotated[Ints, 3, 2]  # by `bending`: whether one must have, and may have
    juggled: Annotated[Ints, SEATS, 3, 2]  # by `bending`: the fewest right guesses, and the most
    arbitrary_on: int  # the last night on which a Pit-Hag made a Demon
    vortox_ruled: UseSet
    demon_voted: Annotated[Ints, 3, 2]  # as `minion_spoke`
    attacker: UseSet  # the Demon's ability that chose last tonight
    slain: SeatSet  # tonight, by an attack
    roles: Annotated[Ints, SEATS]  # the characters that a Cerenovus has each seat play today
    spoke_as: Annotated[Ints, SEATS]  # and those that it has spoken as
    twins: SeatSet  # the latest pair
    outsider_seats: SeatSet  # as of the latest attack
    jumped: SeatSet  # the attacker that a Fang Gu left, once one has
    kept: Annotated[Ints, USES]  # the Minions that each Vigormortis killed
    ever_kept: SeatSet
    vigormortis_fell: int

    reprieved: SeatSet  # today's executed seat, if it may live through that
    warned: SeatSet  # have been told of a Lunatic
    bereaved: SeatSet  # whose grandchild was killed tonight by an attack
    gossiped: SeatSet  # said what may be true, on the day before
    wished_dead: Annotated[Ints, SEATS]  # the good seat that each chose as a Moonchild
    outsider_fell: int  # on the day before
    minion_hanged_on: int
    extra_day: int  # the one that a Mastermind may add
    extra_winner: int  # as a set
    eaten: Annotated[Ints, 2]  # a Shabaloth's picks, on even nights and on odd

    told_evil: SeatSet
    met: Annotated[Ints, SEATS]  # whom each seat has been shown as a Demon or a Minion
    owed_introductions: SeatSet  # the Minions that must be shown `first_demons` on night 1
    first_demons: SeatSet
    sitting: SeatSet  # Lil' Monsta's babysitter
    wailing: SeatSet  # Banshees that have awoken
    wail_due: SeatSet
    twice: SeatSet  # have nominated twice today
    rioting: int
    blind: int  # whether the running vote is secret
    decreed: SeatSet  # the nominee that a Vizier may have had executed
    last_nominee: SeatSet
    forfeit: int  # whether an Alchemist has died before it could summon
    dethroned: int  # whether the Storyteller has been executed
    signatures: SeatSet  # today's votes for that
    good_executions: int
    spared_on: int  # the night on which no attack may kill
    visited: SeatSet  # tonight, by a sober Leviathan or Riot
    preached: SeatSet
    watched: int  # whether a Spy or a Widow has been in play
    meals: CharacterSet  # those that executions have killed in a Cannibal's time
    known_as: Annotated[Ints, SEATS]  # each seat's character, plus 1, as of its last change
    known_evil: SeatSet
    regicide_on: int  # the night on which an attack last killed a King
    may_wail: SeatSet
    leviathan_ruled: UseSet
    hands_raised: SeatSet  # in the latest vote, whether or not they counted
    crowned: SeatSet  # nominated today's executed seat
    princesses: UseSet  # have earned tonight
    falling: SeatSet  # must be dead by dawn
    rescued: SeatSet  # a Damsel that a Huntsman has just found
    impaired_tonight: SeatSet
    gazed_at: int  # the character that an Ojo last named
    wished_on: int
    last_password: int  # the latest lot's
    doctor_died: int
    hatter_died: int

    exploded_on: int
    boasted: SeatSet  # today, as the Goblin
    struck: SeatSet  # may be killed by the declaration or nomination just heard
    alsaahir: Annotated[Ints, SEATS]  # the seats that each named rightly today, or -1 after a miss
    cults: Annotated[Ints, SEATS]  # who has joined each seat's today
    password: Annotated[Ints, USES]  # plus 1; and a Yaggababble's phrase
    repeated: Annotated[Ints, USES]  # times that it has said that, since dawn
    converts: SeatSet  # may turn evil, for having said a password
    summoned: SeatSet  # chosen tonight by an Al-Hadikhia


@rule
def require(s: Audited, holds: bool, fault: int) -> None:
    if not holds and not s.broken:
        s.broken = fault
