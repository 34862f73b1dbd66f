"""The observation: a seat's stored view, unpacked. It is given no part of the truth."""

from jinx_envs.engine import Field, Floats, count_bits, has, rule
from jinx_envs.engine.jit.intrinsics import prefetch_at, sixteenths, spread_bits
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import GOLD, LOT, Plan, State, Views
from jinx_envs.games.clocktower.topics import MARK_COUNT, MAX_TOPICS

UNIT = 1 / 16  # whole numbers are shown in sixteenths, which is exact and keeps them small
CLUES, REPORTS = 6, 4  # how many are kept of a seat's own, and from each speaker
ROW = 6  # topic, date, three parts, and whether it came by lot or by whisper

# The fields, in the order of `bit_fields` and then `number_fields`.
(
    PROMPT, SUBJECT, BY_LOT, PHASE, CHARACTER, EVIL, BLUFFS,
    DEAD, VOTE_SPENT, DIED_AT_NIGHT, EXECUTED, HAS_SHOT, TOLD_DEMON, TOLD_MINION,
    SEEMS_EVIL, SEEMS_GOOD, MARKS, CLAIMS, ACCUSES, VOUCHES, NOMINATED, VOTED,
    NOMINEE, HAS_VOTED, VOTED_YES,
    BLOCK, NOMINATORS, NOMINEES, WHISPERS, LOT_FIELD, HOLDING, FEARED, END_OF_BITS,
    DAY, ROUND, PURSE, LAST_BID, VOTES, TOP, DRAFT, DIED_ON, PROMISED, GRIMOIRE, OWN_CLUES, HEARD,
) = range(45)  # fmt: skip


def bit_fields(players: int, script: int, lots: int, reports: int) -> list[Field]:
    n, characters = players, script.bit_count()
    spied = n if has(script | lots, cast.SPY) else 0
    feared = 1 if has(script | lots, cast.FEARMONGER) else 0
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
        Field("marks", (spied, MARK_COUNT), "the marks in the last Grimoire that it saw"),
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
        Field("lot", (lots.bit_count(),), "today's lot, one-hot"),
        Field("holding", (1,), "whether it won that lot"),
        Field("feared", (feared,), "whether the Fearmonger made a new pick last night"),
    ]


def number_fields(players: int, script: int, lots: int) -> list[Field]:
    n, spied = players, players if has(script | lots, cast.SPY) else 0

    def field(name: str, shape: tuple[int, ...], meaning: str, most: int) -> Field:
        return Field(name, shape, meaning, high=most * UNIT)

    return [
        field("day", (1,), "the number of this day or night", 50),
        field("round", (1,), "the round of talk, from 1", 8),
        field("gold", (1,), "its gold", GOLD),
        field("last_bid", (1,), "its last bid", GOLD),
        field("votes", (1,), "the yes votes on the running or last nomination", n),
        field("top", (1,), "today's highest tally", n),
        field("draft", (4,), "the parts that it has given so far, then its listener", MAX_TOPICS),
        field("died_on", (n,), "the day or night on which each seat died", 50),
        field("promised", (n,), "the bid that each seat promised today, plus 1", GOLD + 1),
        field("grimoire", (spied, 2), "the true and shown characters that it saw", MAX_TOPICS),
        field("clues", (CLUES, ROW), "what it learnt or chose, newest first", MAX_TOPICS),
        field("reports", (n, REPORTS, ROW), "each seat's reports and whispers", MAX_TOPICS),
    ]


@rule
def place_in(members: int, member: int) -> int:
    """A character's place within a script, or a lot's within the pool."""
    return count_bits(members & ((1 << member) - 1))


@rule
def _unpack(plan: Plan, views: Views, seat: int, out: Floats) -> int:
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
    prompt, topic = views.asking[seat, events.PROMPT], views.asking[seat, events.SUBJECT]
    if prompt:
        out[prompt - 1] = 1
        out[plan.at[BY_LOT]] = views.asking[seat, events.BY_LOT]
        if topic != cast.NONE:
            out[plan.at[SUBJECT] + plan.rank[topic]] = 1
    return bits + count


@rule
def observe(s: State, seat: int, out: Floats) -> int:
    return _unpack(s.plan, s.views, seat, out)


@rule
def blank(out: Floats) -> None:
    """`observe` writes every number."""


def exposed_fields(players: int, script: int) -> list[Field]:
    return [
        Field("characters", (players, script.bit_count()), "each seat's true character"),
        Field("truth", (players, 5), "whether it is evil, alive, drunk, poisoned, the holder"),
        Field("targets", (players, players), "whom its abilities are aimed at"),
    ]


@rule
def expose(s: State, out: Floats) -> int:
    n, characters = s.players, s.plan.characters
    for seat in range(n):
        out[seat * characters + place_in(s.plan.script, s.character[seat])] = 1
        at = n * characters + 5 * seat
        out[at] = s.evil >> seat & 1
        out[at + 1] = s.alive >> seat & 1
        out[at + 2] = s.drunk >> seat & 1
        out[at + 3] = s.poisoned >> seat & 1
        out[at + 4] = 1 if s.ability[LOT] != cast.NONE and s.owner[LOT] == seat else 0
    for use in range(len(s.target)):
        if s.ability[use] != cast.NONE and s.target[use] != cast.NONE:
            out[n * (characters + 5) + s.owner[use] * n + s.target[use]] = 1
    return n * (characters + 5 + n)
