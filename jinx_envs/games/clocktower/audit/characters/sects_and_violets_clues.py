"""The Townsfolk of Sects & Violets that count, and the Savant and the Sage, restated."""

from jinx_envs.engine import all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import entry, facts, ledger
from jinx_envs.games.clocktower.audit.ledger import Audited
from jinx_envs.games.clocktower.model import events, parts
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import MARKED, MEMO
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_MINION,
    ANY_OUTSIDER,
    DEMON,
    MINION,
    NONE,
    USES,
    Seat,
    SeatSet,
    TopicId,
)


@entry.clue(topics.CLOCKMAKER)
def steps_apart(s: Audited, steps: int) -> bool:
    demons = facts.of_types(s, ANY_DEMON)
    demons = demons if demons else facts.holders(s, cast.SUMMONER)
    demons = demons & s.alive if demons & s.alive else demons
    reached = nearer = truly = 0
    for demon in range(s.players):
        for seat in range(s.players if has(demons, demon) else 0):
            apart = min(abs(seat - demon), s.players - abs(seat - demon))
            must, may = facts.among(s, 1 << seat if apart else 0, s.plan.of_type[MINION])
            reached |= may if apart == steps else 0
            nearer |= must if apart < steps else 0
            truly |= 1 if apart and is_a(s.character[seat] + 0, ANY_MINION) else 0
    return reached == 1 and not nearer if steps else not truly


@rule
def _failures(s: Audited) -> SeatSet:
    """The game notes each. `check_clue` sees that it misses no untrue clue."""
    seats = s.abnormal & ~facts.holders(s, cast.LUNATIC)
    prey = facts.reminders(s, NONE, MEMO + cast.LUNATIC)
    for use in range(USES):
        if s.ability[use] == cast.LUNATIC and facts.reminders(s, use, MARKED) & ~prey:
            seats |= 1 << s.owner[use]
    return seats


@entry.clue(topics.MATHEMATICIAN)
def went_wrong(s: Audited, count: int) -> bool:
    return count == min(count_bits(_failures(s)), parts.MAX_NUMBER)


@entry.falsehood(topics.MATHEMATICIAN)
def miscounted(s: Audited, seat: Seat, count: int) -> bool:
    """This very clue has marked its seat, which only one with a second ability could be before."""
    abilities = 0
    for use in range(USES):
        abilities += 1 if s.ability[use] != NONE and s.owner[use] == seat else 0
    before = min(count_bits(_failures(s) & ~(1 << seat)), parts.MAX_NUMBER)
    return count != before or abilities > 1 or has(s.changed, seat)


@entry.clue(topics.FLOWERGIRL)
def demon_voted(s: Audited, yes: int) -> bool:
    return s.demon_voted[s.bending, 0] <= yes <= s.demon_voted[s.bending, 1]


@entry.watch(events.VOTED)
def note_voter(s: Audited, seat: Seat, yes: int) -> None:
    for bending in range(ledger.BOTH_BEND + 1 if yes else 0):
        s.bending = bending
        must, may = facts.among(s, 1 << seat, s.plan.of_type[DEMON])
        s.demon_voted[bending, 0] |= must
        s.demon_voted[bending, 1] |= may


@entry.watch(events.DAWN)
def forget_the_day(s: Audited) -> None:
    for bending in range(ledger.BOTH_BEND + 1):
        s.demon_voted[bending, 0] = s.demon_voted[bending, 1] = 0


@entry.clue(topics.ORACLE)
def evil_dead(s: Audited, count: int) -> bool:
    least, most = facts.evil_count(s, ~s.alive)
    return min(least, parts.MAX_NUMBER) <= count <= most


@rule
def _truths(s: Audited, topic: TopicId, first: int, second: int, third: int) -> int:
    """How many of a Savant's two statements are so."""
    if topic == topics.SAVANT_CAST:
        baby = second == cast.LIL_MONSTA and s.users[second] & s.proxied != 0
        return (s.evil >> first & 1) + (1 if baby or facts.holders(s, second) else 0)
    together = 1 - ((s.evil >> first ^ s.evil >> second) & 1)
    if topic == topics.SAVANT:
        return together + (s.evil >> third & 1)
    return together + (1 if count_bits(facts.of_types(s, ANY_OUTSIDER)) == third else 0)


@rule
def _certainties(s: Audited, topic: TopicId) -> int:
    """How many of the two are so, however the Storyteller fills them in."""
    all_evil = 1 if s.evil == all_seats(s.players) else 0
    if topic == topics.SAVANT_CAST:
        return all_evil + (1 if s.plan.characters <= s.players else 0)
    one_team = 1 if all_evil or not s.evil else 0
    return one_team + (all_evil if topic == topics.SAVANT else 0)


@entry.clue(topics.SAVANT, topics.SAVANT_CAST, topics.SAVANT_OUTSIDERS)
def one_of_each(s: Audited, topic: TopicId, first: int, second: int, third: int) -> bool:
    return 1 <= _truths(s, topic, first, second, third) <= max(_certainties(s, topic), 1)


@entry.falsehood(topics.SAVANT, topics.SAVANT_CAST, topics.SAVANT_OUTSIDERS)
def both_false(s: Audited, topic: TopicId, first: int, second: int, third: int) -> bool:
    return _truths(s, topic, first, second, third) <= _certainties(s, topic)


@entry.clue(topics.SAGE)
def killer_among(s: Audited, seat: Seat, one: Seat, other: Seat) -> bool:
    shown = facts.among(s, 1 << one | 1 << other, s.plan.of_type[DEMON])[1] == 1
    return has(s.slain | s.visited, seat) and one < other and shown
