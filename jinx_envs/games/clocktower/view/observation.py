"""The observation: a seat's stored view, unpacked. It is given no part of the truth."""

from math import prod
from typing import Any

import numpy as np

from jinx_envs.engine import Field, Floats, rule, seat_after, steps_to
from jinx_envs.engine.jit.intrinsics import prefetch_at, sixteenths, spread_bits
from jinx_envs.games.clocktower.model import events, parts
from jinx_envs.games.clocktower.model.catalogue import PARTS
from jinx_envs.games.clocktower.model.plan import Plan
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import GOLD, MAX_TOPICS, NONE, Seat
from jinx_envs.games.clocktower.model.views import DECLARATIONS, Views

UNIT = 1 / 16  # whole numbers are shown in sixteenths, which is exact and keeps them small
CLUES, REPORTS = 6, 4  # how many are kept of a seat's own, and from each speaker
ROW = 6  # topic, date, three parts, and whether it came by lot or by whisper
DECLARED_ROW = 5  # the same but for the last
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_CLASSIC_MOST = 96  # the bound on a topic or a character, in a game of the classic ones

# The fields, in the order of `bit_fields` and then `number_fields`.
(
    PROMPT, SUBJECT, BY_LOT, PHASE, CHARACTER, EVIL, BLUFFS,
    DEAD, VOTE_SPENT, DIED_AT_NIGHT, EXECUTED, HAS_SHOT, TOLD_DEMON, TOLD_MINION,
    SEEMS_EVIL, SEEMS_GOOD, MARKS, CLAIMS, ACCUSES, VOUCHES, NOMINATED, VOTED,
    NOMINEE, HAS_VOTED, VOTED_YES,
    BLOCK, NOMINATORS, NOMINEES, WHISPERS, LOT_FIELD, HOLDING, FEARED, END_OF_BITS,
    DAY, ROUND, PURSE, LAST_BID, VOTES, TOP, DRAFT, DIED_ON, PROMISED, GRIMOIRE, OWN_CLUES, HEARD,
    DECLARED,
) = range(46)  # fmt: skip


def bit_fields(setup: Setup) -> list[Field]:
    n, characters, reports = setup.players, len(setup.script), len(setup.subjects)
    spied = n if setup.has_part(parts.MARK) else 0
    feared = 1 if setup.offers("fearmonger") else 0
    return [
        Field("prompt", (len(events.PROMPTS) - 1,), "what the seat is asked for, one-hot"),
        Field("subject", (reports,), "the topic that it is choosing for, one-hot"),
        Field("by_lot", (1,), "whether the lot woke it, and not its own ability"),
        Field("phase", (len(events.PHASES),), "night, talk, auction or nominations"),
        Field("character", (characters,), "the character that it was shown, one-hot"),
        Field("evil", (1,), "whether it was told that it is evil"),
        Field("bluffs", (characters,), "the Demon's bluffs"),
        Field("dead", (n,), "who is known to be dead"),
        Field("vote_spent", (n,), "the dead who have used their vote"),
        Field("died_at_night", (n,), "who died at night"),
        Field("executed", (n,), "who was executed"),
        Field("has_shot", (n,), "who has declared a shot"),
        Field("told_demon", (n,), "who it was shown as the Demon"),
        Field("told_minion", (n,), "who it was shown as a Minion"),
        Field("seems_evil", (n,), "whom its own latest clues point at"),
        Field("seems_good", (n,), "whom they speak for"),
        Field("marks", (spied, parts.MARK_COUNT), "the marks in the last Grimoire that it saw"),
        Field("claims", (n, characters), "each seat's latest claim that it heard, one-hot"),
        Field("accuses", (n, n), "whom each seat suspects, or has reported against"),
        Field("vouches", (n, n), "whom each seat trusts, or has reported for"),
        Field("nominated", (n, n), "whom each seat has ever nominated"),
        Field("voted", (n, n), "whom each seat has ever voted to execute"),
        Field("nominee", (n,), "the nominee of the running vote"),
        Field("has_voted", (n,), "who has voted on it"),
        Field("voted_yes", (n,), "who voted yes"),
        Field("block", (n,), "who is due to be executed"),
        Field("nominators", (n,), "who has nominated today"),
        Field("nominees", (n,), "who has been nominated today"),
        Field("whispers", (n, n), "whom each seat has whispered to today"),
        Field("lot", (len(setup.lots),), "today's lot, one-hot"),
        Field("holding", (1,), "whether it won that lot"),
        Field("feared", (feared,), "whether the Fearmonger made a new pick last night"),
    ]


def number_fields(setup: Setup) -> list[Field]:
    n, spied = setup.players, setup.players if setup.has_part(parts.MARK) else 0
    most = _CLASSIC_MOST if setup.classic else MAX_TOPICS

    def field(name: str, shape: tuple[int, ...], meaning: str, most: int) -> Field:
        return Field(name, shape, meaning, high=most * UNIT)

    shape = (n, DECLARATIONS, DECLARED_ROW)
    declared = field("declared", shape, "each seat's declarations, newest first", most)
    return [
        field("day", (1,), "the number of this day or night", 50),
        field("round", (1,), "the round of talk, from 1", 8),
        field("gold", (1,), "its gold", GOLD),
        field("last_bid", (1,), "its last bid", GOLD),
        field("votes", (1,), "the yes votes on the running or last nomination", n),
        field("top", (1,), "today's highest tally", n),
        field("draft", (4,), "the parts that it has given so far, then its listener", most),
        field("died_on", (n,), "the day or night on which each seat died", 50),
        field("promised", (n,), "the bid that each seat promised today, plus 1", GOLD + 1),
        field("grimoire", (spied, 2), "the true and shown characters that it saw", most),
        field("clues", (CLUES, ROW), "what it learnt or chose, newest first", most),
        field("reports", (n, REPORTS, ROW), "each seat's reports and whispers", most),
        *([declared] if setup.declarations else []),
    ]


def units(setup: Setup) -> Floats:
    """What each byte of a compact observation counts."""
    sizes = [sum(prod(f.shape) for f in half(setup)) for half in (bit_fields, number_fields)]
    return np.repeat(np.array([1, UNIT], np.float32), sizes)


@rule
def unpack_declarations(
    plan: Plan, views: Views, seat: Seat, out: Any, at: int, unit: float
) -> int:
    """The last field, in a game that has it."""
    n, stored = plan.players, views.declared
    for speaker in range(n):
        for row in range(DECLARATIONS):
            start = (seat_after(seat, speaker, n) * DECLARATIONS + row) * DECLARED_ROW
            for column in range(DECLARED_ROW):
                value = stored[start + column] + 0
                if value and column > 1 and parts.is_seat(PARTS[stored[start] - 1, column - 2]):
                    value = 1 + steps_to(seat, value - 1, n)
                out[at + column] = value * unit
            at += DECLARED_ROW
    return at


@rule
def unpack(plan: Plan, views: Views, seat: Seat, out: Floats) -> int:
    words, bits, count = plan.words, plan.bit_count, plan.number_count
    # In a batch the next observation follows this one, and its memory is fetched meanwhile.
    following = bits + count
    for word in range(words):
        prefetch_at(out, following + 32 * word)
        prefetch_at(out, following + 32 * word + 16)
        # The last word runs over into the numbers, which are written next.
        spread_bits(out, 32 * word, views.bits[seat * words + word])
    for start in range(0, count, 16):
        start = min(start, count - 16)
        prefetch_at(out, following + bits + start)
        sixteenths(out, bits + start, views.numbers, seat * count + start)
    _show_prompt(plan, views, seat, out)
    return bits + count


@rule
def unpack_bytes(plan: Plan, views: Views, seat: Seat, out: Any) -> int:
    """`unpack`, with whole numbers in place of sixteenths."""
    words, bits, count = plan.words, plan.bit_count, plan.number_count
    for line in range(0, bits + count, 64):
        prefetch_at(out, bits + count + line)
    for word in range(words):
        flags = views.bits[max(seat * words + word, 0)]
        for quarter in range(4):
            start, byte = max(32 * word + 8 * quarter, 0), flags >> 8 * quarter & 255
            for i in range(8):
                out[start + i] = _BITS[byte, i]
    numbers, stored = out[bits:], views.numbers[seat * count :]  # type: ignore[index]
    for i in range(count):
        numbers[i] = stored[i]  # type: ignore[index]
    _show_prompt(plan, views, seat, out)
    return bits + count


@rule
def _show_prompt(plan: Plan, views: Views, seat: Seat, out: Any) -> None:
    prompt = views.asking[seat, events.PROMPT]
    if prompt:
        out[prompt - 1] = 1
        out[plan.at[BY_LOT]] = views.asking[seat, events.BY_LOT]
        if views.asking[seat, events.SUBJECT] != NONE:
            out[plan.at[SUBJECT] + views.asking[seat, events.SUBJECT_PLACE]] = 1


@rule
def blank(out: Floats) -> None:
    """`unpack` writes every number."""
