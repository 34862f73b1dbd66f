"""A game's options and layouts, all public, and its own numbering of the characters.

Rules hold a character by its number in the catalogue. Only sets use the numbers within the game,
so that a set fits one word however large the catalogue grows.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from jinx_envs.engine import Ints, count_bits, has, nth_bit, rule
from jinx_envs.games.clocktower.model.terms import (
    CLASSIC,
    NONE,
    CharacterId,
    CharacterSet,
    TypeSet,
    set_of,
)

WIDE_BITS = 60  # in each word of a wide set
SLOT_WORDS = 4
MAX_SLOTS = SLOT_WORDS * WIDE_BITS  # in a night
MAX_QUESTIONS = 44  # with declarations
LIMIT_BITS = 29  # that a prompt's limit has for them


@dataclass
class Plan:
    players: int
    script: CharacterSet
    renumbered: int  # whether numbers within the game differ from the catalogue's
    lot_count: int  # 0 without the auction
    late: int
    talk_rounds: int
    max_days: int
    reordered: int  # whether the script has a night order of its own
    characters: int  # how many the script has
    false_demons: int  # whether a seat may only think that it is a Demon
    bit_count: int  # the size of the observation's two halves
    number_count: int
    words: int  # how many 32-bit words hold one seat's bits
    at: Annotated[Ints, 48, np.int16]  # where each field starts, within its half
    first: Annotated[Ints, 20, np.int16]  # each verb's first action
    occasions: int  # those that some ability in the game has a hook for
    odd_votes: int  # whether any can change who votes, what counts or who sees it
    question_beats: int  # time for all the questions that one seat's own abilities might have
    declaration_beats: int  # 0 if nothing can be declared
    last_words: int  # whether anything can be declared upon death
    shooter: CharacterId  # whose ability the `shoot` action uses
    shots: int  # that each seat may make a day, unless that ability is the lot
    grantable: TypeSet  # of the abilities that a seat might gain
    lots: int  # the answers to the choice of a lot, or 0 if they are simply places in `for_sale`
    of_type: Annotated[Ints, 4]  # the script's characters of each type
    slots: Annotated[
        Ints, 2 * SLOT_WORDS
    ]  # the script's places in each night's order, as wide sets

    # Wide sets of numbers in the catalogue.
    reports: Annotated[Ints, 5]
    for_sale: Annotated[Ints, 3]
    numbered: Annotated[Ints, 3]  # a character's place here is its number within the game

    question: Annotated[Ints, MAX_QUESTIONS, np.uint8]  # the topic of each `ask`, then `declare`
    question_bit: Annotated[Ints, MAX_QUESTIONS, np.int8]  # and its bit in a prompt's limit
    sentinel: int  # whether one Outsider more or fewer may be dealt
    plea: int  # the topic that a nominee may declare before its vote, or NONE
    arranging: CharacterSet  # those that change the cast once it is dealt
    founders: CharacterSet  # those that can be dealt first, if the script is short of evil
    briefs_late: int
    inherited: TypeSet  # what a seat that inherits the Outsiders' delusion is shown
    own_order: Annotated[Ints, 2 * MAX_SLOTS, np.uint8]  # if so, as slots of the official one


def wide(members: Iterable[int]) -> list[int]:
    """A set as a list of words."""
    whole = set_of(*members)
    return [whole >> at & (1 << WIDE_BITS) - 1 for at in range(0, whole.bit_length(), WIDE_BITS)]


@rule
def wide_has(words: Ints, member: int) -> bool:
    return has(words[member // WIDE_BITS], member % WIDE_BITS)


@rule
def wide_place(words: Ints, member: int) -> int:
    """How many members are smaller."""
    place = word = 0
    while member >= WIDE_BITS:
        place, word, member = place + count_bits(words[word]), word + 1, member - WIDE_BITS
    return place + count_bits(words[word] & ((1 << member) - 1))


@rule
def wide_member(words: Ints, place: int) -> int:
    word = 0
    while place >= count_bits(words[word]) and word < len(words) - 1:
        place, word = place - count_bits(words[word]), word + 1
    return word * WIDE_BITS + nth_bit(words[word], place)


@rule
def bit_of(p: Plan, character: CharacterId) -> CharacterSet:
    """The set that holds just this character; empty if the script lacks it."""
    if not p.renumbered:
        return 1 << character & p.script if 0 <= character < CLASSIC else 0
    if character == NONE or not wide_has(p.numbered, character):
        return 0
    return 1 << wide_place(p.numbered, character) & p.script


@rule
def character_at(p: Plan, number: int) -> CharacterId:
    """The character that has this number within the game."""
    return wide_member(p.numbered, number) if p.renumbered else number


@rule
def script_place(p: Plan, character: CharacterId) -> int:
    """A character's place in one-hot fields and in blocks of actions."""
    return count_bits(p.script & (bit_of(p, character) - 1))


@rule
def on_script(p: Plan, types: TypeSet) -> CharacterSet:
    """The script's characters of some types."""
    found = 0
    for kind in range(4):
        found |= p.of_type[kind] if has(types, kind) else 0
    return found
