"""Trouble Brewing, restated."""

from jinx_envs.engine import count_bits, has
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import entry, facts, ledger
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model import events, parts
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.catalogue import PARTS, PICKS, SOURCE, is_a
from jinx_envs.games.clocktower.model.effects import POISONED, RED_HERRING
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_MINION,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    BY_ABILITY,
    DEMON,
    EXECUTION,
    FEIGNED,
    MINION,
    NONE,
    OUTSIDER,
    SHOT,
    CharacterId,
    Seat,
    SeatSet,
    TopicId,
    Use,
)

entry.deals(cast.BARON, 2, 2)


@entry.clue(topics.WASHERWOMAN, topics.LIBRARIAN, topics.INVESTIGATOR)
def one_of_two(s: Audited, topic: TopicId, one: Seat, other: Seat, shown: CharacterId) -> bool:
    held = facts.could_be(s, one, shown) or facts.could_be(s, other, shown)
    return one < other and held and is_a(shown, parts.TYPES_OF_PART[PARTS[topic, 2]])


@entry.clue(topics.WASHERWOMAN_ZERO, topics.INVESTIGATOR_ZERO)
def nobody_is(s: Audited, topic: TopicId) -> bool:
    return not facts.of_types(s, ANY_TOWNSFOLK if topic == topics.WASHERWOMAN_ZERO else ANY_MINION)


@entry.falsehood(topics.INVESTIGATOR_ZERO)
def some_minion(s: Audited) -> bool:
    return facts.of_types(s, ANY_MINION) != 0 or not s.plan.of_type[MINION]


@entry.clue(topics.LIBRARIAN_ZERO)
def no_outsiders(s: Audited) -> bool:
    return not facts.among(s, -1, s.plan.of_type[OUTSIDER])[0]


@entry.falsehood(topics.LIBRARIAN_ZERO)
def some_outsider(s: Audited) -> bool:
    return facts.of_types(s, ANY_OUTSIDER) != 0 or not s.plan.of_type[OUTSIDER]


@entry.clue(topics.CHEF)
def evil_pairs(s: Audited, pairs: int) -> bool:
    least = most = 0
    for seat in range(s.players):
        must, may = facts.evil_count(s, 1 << seat | 1 << (seat + 1) % s.players)
        least, most = least + must // 2, most + may // 2
    return min(least, parts.MAX_NUMBER) <= pairs <= most


@entry.clue(topics.EMPATH)
def evil_neighbours(s: Audited, seat: Seat, count: int) -> bool:
    sides = facts.flanking(s, seat, s.alive)
    least, most = facts.evil_count(s, sides if sides else 1 << seat)
    twice = 1 if count_bits(sides) == 2 else 2  # one seat is on both sides
    return twice * least <= count <= twice * most


@entry.clue(topics.FORTUNE_TELLER)
def reading(s: Audited, use: Use, one: Seat, other: Seat, yes: int) -> bool:
    pair = 1 << one | 1 << other
    if facts.reminders(s, use, RED_HERRING) & pair:
        return yes == 1
    return facts.within(yes, facts.among(s, pair, s.plan.of_type[DEMON]))


@entry.falsehood(topics.FORTUNE_TELLER)
def false_reading(s: Audited, one: Seat, other: Seat, yes: int) -> bool:
    return (yes == 1) != (facts.of_types(s, ANY_DEMON) & (1 << one | 1 << other) != 0)


@entry.clue(topics.UNDERTAKER)
def corpse(s: Audited, about: Seat, shown: CharacterId) -> bool:
    return has(s.hanged, about) and facts.could_be(s, about, shown)


@entry.clue(topics.RAVENKEEPER)
def last_sight(s: Audited, seat: Seat, about: Seat, shown: CharacterId) -> bool:
    return has(s.fell_tonight | s.visited, seat) and facts.could_be(s, about, shown)


@entry.impairs(cast.POISONER)
def poisoned(s: Audited, use: Use) -> SeatSet:
    return facts.reminders(s, use, POISONED) if facts.lasts(s, use) else 0


@entry.watch(events.GRIMOIRE)
def check_page(s: Audited, seat: Seat, about: Seat, character: CharacterId, marks: int) -> None:
    """A Spy's view of one seat must have its character, team and life right."""
    use, hiding = s.draft[seat, g.USE] + 0, facts.magicians(s)
    s.woken |= 1 << seat
    reader = s.ability[use] + 0
    require(s, reader == cast.SPY or reader == cast.WIDOW or reader == cast.WIZARD, ledger.UNEARNED)
    require(s, reader == cast.WIZARD or not facts.working(s, cast.POPPY_GROWER), ledger.UNEARNED)
    if not facts.is_sober_use(s, use):
        return
    if hiding and has(hiding | facts.of_types(s, ANY_DEMON), about):
        true = character == NONE and not marks & ~(1 << parts.IS_DEAD | 1 << parts.IS_HOLDER)
    else:
        true = character == s.character[about]
        true = true and has(marks, parts.IS_EVIL_MARK) == has(s.evil, about)
    require(s, true and has(marks, parts.IS_DEAD) != has(s.alive, about), ledger.BAD_CLUE)
    facts.credit(s, reader, 0 if about else 1 << use)


@entry.watch(events.LEARNT, events.LEARNT_BY_LOT)
def note_attack(s: Audited, topic: TopicId, a: Seat) -> None:
    if (
        is_a(SOURCE[topic], ANY_DEMON)
        and PICKS[topic]
        and parts.is_seat(PARTS[topic, 0])
        and has(s.attacked & s.alive, a)
    ):
        facts.credit_seats(s, cast.SOLDIER, 1 << a)
        facts.credit_seats(s, cast.MAYOR, 1 << a)


@entry.watch(events.KILLED)
def note_death(s: Audited, seat: Seat, cause: int) -> None:
    if cause == EXECUTION:
        facts.credit_seats(s, cast.SAINT, 1 << seat)
    elif cause == SHOT:
        facts.credit_seats(s, cast.SLAYER, 1 << s.shooter)
    five_lived = count_bits(s.alive | s.feigning) >= 4 and cause != FEIGNED
    demons, jinxed = facts.of_types(s, ANY_DEMON), bit_of(s.plan, cast.FANG_GU) != 0
    needless = demons & (s.alive | s.feigning) != 0 and (jinxed or cause >= BY_ABILITY)
    if has(demons & ~s.sitting, seat) and five_lived and not needless:
        facts.credit_seats(s, cast.SCARLET_WOMAN, s.alive)
        s.in_line = facts.seats_holding(s, cast.SCARLET_WOMAN) & s.alive


@entry.watch(events.EXECUTED)
def note_virgin(s: Audited) -> None:
    facts.credit_seats(s, cast.VIRGIN, s.on_trial)
