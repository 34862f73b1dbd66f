"""The characters of no boxed edition, restated."""

from jinx_envs.engine import count_bits, has
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import entry, facts, ledger
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model import events, parts
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import DRUNK, MARKED, POISONED
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_TOWNSFOLK,
    ANY_TYPE,
    GAINED,
    LOT,
    MADNESS,
    SEATS,
    TOWNSFOLK,
    USES,
    CharacterId,
    Seat,
    SeatSet,
    TopicId,
    Use,
)

entry.deals(cast.BALLOONIST, 0, 1)
entry.deals(cast.XAAN, -SEATS, SEATS)


@entry.clue(topics.NOBLE)
def trio(s: Audited, first: Seat, second: Seat, third: Seat) -> bool:
    bounds = facts.evil_count(s, 1 << first | 1 << second | 1 << third)
    least, most = facts.evil_count(s, -1)
    impossible = most == 0 or s.players - least - count_bits(s.tainted & ~s.evil) < 2
    return 0 <= first < second < third and (impossible or facts.within(1, bounds))


@entry.falsehood(topics.NOBLE)
def no_such_trio(s: Audited, first: Seat, second: Seat, third: Seat) -> bool:
    return count_bits(s.evil & (1 << first | 1 << second | 1 << third)) != 1


@entry.clue(topics.PIXIE)
def townsfolk_in_play(s: Audited, shown: CharacterId) -> bool:
    seen = facts.among(s, -1, bit_of(s.plan, shown))[1] == 1
    return is_a(shown, ANY_TOWNSFOLK) and (seen or not facts.of_types(s, ANY_TOWNSFOLK))


@entry.falsehood(topics.PIXIE)
def townsfolk_out_of_play(s: Audited, shown: CharacterId) -> bool:
    all_dealt = count_bits(facts.of_types(s, ANY_TOWNSFOLK)) >= count_bits(
        s.plan.of_type[TOWNSFOLK]
    )
    return all_dealt or not facts.holders(s, shown)


@entry.clue(topics.HIGH_PRIESTESS)
@entry.falsehood(topics.HIGH_PRIESTESS)
def hint(s: Audited, seat: Seat, about: Seat) -> bool:
    return 0 <= about < s.players and about != seat


@entry.clue(topics.BALLOONIST)
def another_type(s: Audited, use: Use, about: Seat) -> bool:
    if s.books[use] != s.since[use]:
        return True
    lone = not facts.of_types(s, ANY_TYPE & ~s.last_types[use]) & ~s.sitting
    return lone or count_bits(s.last_types[use] | facts.types_of(s, about)) > 1


@entry.falsehood(topics.BALLOONIST)
def same_type(s: Audited, use: Use, about: Seat) -> bool:
    if s.books[use] != s.since[use] or count_bits(s.last_types[use]) > 1:
        return True
    alike = facts.of_types(s, s.last_types[use])
    return not alike or has(alike, about)


@entry.watch(events.LEARNT, events.LEARNT_BY_LOT)
def note_clue(s: Audited, seat: Seat, topic: TopicId, a: int, b: int) -> None:
    use = s.learner
    if topic == topics.BALLOONIST:  # its book holds the copy that was last shown a seat
        s.bending = ledger.BOTH_BEND
        s.last_types[use], s.books[use] = facts.types_of(s, a), s.since[use]
    elif topic == topics.PIXIE and facts.is_sober_use(s, use) and use != LOT:
        s.earned[seat] |= bit_of(s.plan, a)
    elif topic == topics.HARPY and facts.is_sober_use(s, use):
        s.maddened[a] |= 1 << b


@entry.clue(topics.HARPY_MADNESS)
def was_chosen(s: Audited, seat: Seat, accused: Seat) -> bool:
    return has(s.maddened[seat], accused)


@entry.watch(events.KILLED)
def check_madness(s: Audited, seat: Seat, cause: int) -> None:
    breach = cause != MADNESS
    for mad in range(s.players):
        ignored = s.maddened[mad] & ~s.urged[mad]
        breach = breach or has(ignored, seat) or (mad == seat and ignored != 0)
    require(s, breach, ledger.WRONG_MADNESS)


@entry.clue(topics.FISHERMAN)
def good_advice(s: Audited, seat: Seat, about: Seat, verb: int) -> bool:
    evil, for_evil = has(s.evil, about), has(s.evil, seat)
    if about == seat:
        return False
    if verb == parts.EXECUTE or verb == parts.SPARE:
        harmful = evil or has(facts.hosts(s), about)
        return has(s.alive, about) and (harmful != for_evil) == (verb == parts.EXECUTE)
    friend = evil if for_evil else not (evil or has(s.truly_impaired, about))
    return verb == (parts.TRUST_THEM if friend else parts.DOUBT)


@entry.clue(topics.PUZZLEMASTER)
def puzzle_answer(s: Audited, use: Use, guess: Seat, told: Seat) -> bool:
    demons = facts.of_types(s, ANY_DEMON) & (s.alive | s.feigning)
    return not demons or has(facts.reminders(s, use, DRUNK), guess) == has(demons, told)


@entry.impairs(cast.PUZZLEMASTER)
def puzzle_drunk(s: Audited, use: Use) -> SeatSet:
    return facts.reminders(s, use, DRUNK)


@entry.impairs(cast.LLEECH)
def host(s: Audited, use: Use) -> SeatSet:
    return facts.reminders(s, use, POISONED) if facts.lasts(s, use) else 0


@entry.may_impair(cast.XAAN)
def townsfolk_on_night_x(s: Audited, use: Use) -> SeatSet:
    return facts.of_types(s, ANY_TOWNSFOLK) if s.day == s.x and facts.lasts(s, use) else 0


@entry.impairs(cast.XAAN)
def unless_it_came_late(s: Audited, use: Use) -> SeatSet:
    """One that came after its place in the night, or was silenced then, has missed its night."""
    missed = use >= GAINED or has(s.changed | s.preached, use)
    return 0 if missed else townsfolk_on_night_x(s, use)


@entry.watch(events.PHASE)
def note_xaan(s: Audited, phase: int) -> None:
    for use in range(USES if phase == events.NOMINATING and s.day == s.x else 0):
        if s.ability[use] == cast.XAAN and facts.reminders(s, use, MARKED):
            facts.credit(s, cast.XAAN, facts.working(s, cast.XAAN) & 1 << use)


@entry.watch(events.EXECUTED)
def note_fear(s: Audited, seat: Seat) -> None:
    """See whether a Fearmonger has its way."""
    held = facts.working(s, cast.FEARMONGER) if s.condemned == seat else 0
    for use in range(USES):
        feared = has(held, use) and has(facts.reminders(s, use, MARKED), seat)
        if feared and s.accuser_of[seat] == s.owner[use]:
            s.must_win = 1 << (1 - (s.evil >> seat & 1))
