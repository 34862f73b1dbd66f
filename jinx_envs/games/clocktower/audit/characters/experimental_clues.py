"""The later experimental characters that learn something, restated."""

from jinx_envs.engine import all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import entry, facts
from jinx_envs.games.clocktower.audit.ledger import Audited
from jinx_envs.games.clocktower.model import events, parts
from jinx_envs.games.clocktower.model.catalogue import SOURCE, is_a
from jinx_envs.games.clocktower.model.effects import DRUNK, POISONED
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_GOOD,
    ANY_MINION,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    ATTACK,
    EVIL,
    GOOD,
    NONE,
    OWN_ATTACK,
    USES,
    CharacterId,
    Seat,
    SeatSet,
    TopicId,
    Use,
)


@rule
def _surely_evil(s: Audited, seat: Seat) -> bool:
    return facts.evil_count(s, 1 << seat)[0] == 1


@rule
def _maybe_evil(s: Audited, seat: Seat) -> bool:
    return facts.evil_count(s, 1 << seat)[1] == 1


@rule
def _others(s: Audited, seat: Seat) -> SeatSet:
    return all_seats(s.players) & ~(1 << seat)


@entry.clue(topics.STEWARD)
def may_be_good(s: Audited, seat: Seat, friend: Seat) -> bool:
    lonely = facts.evil_count(s, _others(s, seat))[1] == s.players - 1
    return friend != seat and (lonely or not _surely_evil(s, friend))


@entry.falsehood(topics.STEWARD)
def is_no_friend(s: Audited, seat: Seat, friend: Seat) -> bool:
    return has(s.evil, friend) or not s.evil & _others(s, seat)


@entry.clue(topics.KNIGHT)
def neither_is_a_demon(s: Audited, one: Seat, other: Seat) -> bool:
    demons = facts.of_types(s, ANY_DEMON)
    return one < other and (
        not demons & (1 << one | 1 << other) or count_bits(demons) > s.players - 2
    )


@entry.falsehood(topics.KNIGHT)
def either_is_a_demon(s: Audited, seat: Seat, one: Seat, other: Seat) -> bool:
    demons = facts.of_types(s, ANY_DEMON)
    return demons & (1 << one | 1 << other) != 0 or not demons & _others(s, seat)


@rule
def _may_point(s: Audited, seat: Seat, way: int) -> bool:
    """Whether no evil seat need be nearer the other way round. `way` is 1 for clockwise."""
    stride = 1 if way else -1
    for steps in range(1, s.players // 2 + 1):
        if _maybe_evil(s, (seat + stride * steps) % s.players):
            return True
        if _surely_evil(s, (seat - stride * steps) % s.players):
            return False
    return True


@entry.clue(topics.SHUGENJA)
def bearing(s: Audited, seat: Seat, clockwise: int) -> bool:
    return _may_point(s, seat, clockwise)


@entry.falsehood(topics.SHUGENJA)
def false_bearing(s: Audited, seat: Seat, clockwise: int) -> bool:
    return _may_point(s, seat, 1 - clockwise)


@entry.clue(topics.BOUNTY_HUNTER)
def quarry(s: Audited, seat: Seat, about: Seat) -> bool:
    return about != seat and (_maybe_evil(s, about) or not s.evil & _others(s, seat))


@entry.falsehood(topics.BOUNTY_HUNTER)
def false_quarry(s: Audited, use: Use, seat: Seat, about: Seat) -> bool:
    """It is not shown a seat twice, so it may have run out of good ones."""
    return not has(s.evil, about) or not _others(s, seat) & ~s.evil & ~s.memory[use]


@entry.clue(topics.GENERAL)
def outlook(s: Audited, team: int) -> bool:
    lead = 1 if facts.of_types(s, ANY_DEMON) & (s.alive | s.feigning) & s.nominees else 0
    for seat in range(s.players):
        if has(s.alive | s.feigning, seat):
            lead += -2 if has(s.evil, seat) else 0 if has(s.truly_impaired, seat) else 1
    return team == (GOOD if lead > 1 else EVIL if lead < 0 else 2)


@entry.clue(topics.VILLAGE_IDIOT)
def team_of_one(s: Audited, about: Seat, yes: int) -> bool:
    return facts.within(yes, facts.evil_count(s, 1 << about))


@entry.may_impair(cast.VILLAGE_IDIOT, cast.CANNIBAL, cast.ORGAN_GRINDER)
def itself(s: Audited, use: Use) -> SeatSet:
    return (facts.reminders(s, use, DRUNK) | facts.reminders(s, use, POISONED)) & 1 << s.owner[use]


@entry.clue(topics.KING)
def living_character(s: Audited, character: CharacterId) -> bool:
    early = facts.holders(s, cast.LEVIATHAN) | facts.holders(s, cast.RIOT) != 0
    dead = s.players - count_bits(s.alive)
    due = dead >= count_bits(s.alive) or (early and dead > 0)
    return due and facts.among(s, s.alive, bit_of(s.plan, character))[1] == 1


@entry.falsehood(topics.KING)
def absent_character(s: Audited, character: CharacterId) -> bool:
    return not facts.holders(s, character) & s.alive or s.plan.characters <= count_bits(s.alive)


@entry.clue(topics.CHOIRBOY)
def regicide(s: Audited, about: Seat) -> bool:
    return has(facts.of_types(s, ANY_DEMON), about) and s.regicide_on == s.day


@entry.clue(topics.AMNESIAC)
def forgotten_count(s: Audited, seat: Seat, use: Use, one: Seat, other: Seat, count: int) -> bool:
    """The Grimoire holds which ability it has."""
    thing, place = s.memory[use] % 4, s.memory[use] // 4 % 4
    where = (
        1 << one | 1 << other,
        facts.flanking(s, seat, s.alive),
        all_seats(s.players) & ~s.alive,
    )
    what = (
        s.evil,
        facts.of_types(s, ANY_TOWNSFOLK),
        facts.of_types(s, ANY_OUTSIDER),
        s.truly_impaired,
    )
    return count == min(count_bits(where[place] & what[thing]), parts.MAX_NUMBER)


@entry.clue(topics.AMNESIAC_GUESS)
def warmth(s: Audited, use: Use, thing: int, place: int, answer: int) -> bool:
    hot, warm = thing == s.memory[use] % 4, place == s.memory[use] // 4 % 4
    return (answer >= 2) == hot and (answer % 2 == 1) == warm


@entry.clue(topics.ALCHEMIST)
@entry.falsehood(topics.ALCHEMIST)
def is_a_minion(s: Audited, ability: CharacterId) -> bool:
    return is_a(ability, ANY_MINION) and bit_of(s.plan, ability) != 0


@entry.clue(topics.WRAITH_WATCH)
def stirred(s: Audited, use: Use, about: Seat, woke: int) -> bool:
    return has(s.woken, about) == (woke == 1) and s.picks[use, 0] == about


@entry.clue(topics.MEZEPHELES, topics.YAGGABABBLE)
def secret_words(s: Audited, topic: TopicId, first: int, second: int) -> bool:
    return (
        (first < 8 and second < 8)
        if topic == topics.MEZEPHELES
        else (first < 2 and second < s.players)
    )


# What is told to one seat by another's ability, or to all of them.


@rule
def _credit_all(s: Audited, ability: CharacterId, holds: bool) -> bool:
    facts.credit(s, ability, s.users[ability] + 0 if holds else 0)
    return holds


@rule
def _holding(s: Audited, ability: CharacterId) -> SeatSet:
    return facts.owners_of(s, s.users[ability] + 0)


@entry.clue(topics.MARIONETTE, topics.MARIONETTE_NEARBY, topics.KING_THRONE)
def told_to_a_demon(s: Audited, topic: TopicId, seat: Seat, about: Seat) -> bool:
    held = _holding(s, SOURCE[topic])
    right = (
        facts.working(s, cast.MAGICIAN) != 0
        if topic == topics.MARIONETTE_NEARBY
        else has(held, about)
    )
    return _credit_all(s, SOURCE[topic], right and has(facts.of_types(s, ANY_DEMON), seat))


@entry.clue(topics.NIGHTWATCHMAN_LANTERN)
def lantern(s: Audited, seat: Seat, about: Seat) -> bool:
    held, found = facts.working(s, cast.NIGHTWATCHMAN), False
    for use in range(USES):
        if has(held, use) and s.picked_on[use] == s.day and s.picks[use, 0] == seat:
            found = found or (about == s.owner[use]) != has(s.misled, s.owner[use] + 0)
    return found


@entry.clue(topics.PREACHER_REBUKE)
def rebuked(s: Audited, seat: Seat) -> bool:
    return has(s.preached, seat) and s.ability[seat] == s.character[seat]


@entry.clue(topics.DAMSEL_RUMOUR)
def rumour(s: Audited, seat: Seat) -> bool:
    knowing = has(facts.of_types(s, ANY_MINION), seat) and s.ability[seat] == s.character[seat]
    return _credit_all(s, cast.DAMSEL, knowing and facts.working(s, cast.DAMSEL) != 0)


@entry.clue(topics.WIDOW_WARNING)
def warning(s: Audited, seat: Seat) -> bool:
    return not has(s.evil, seat) and s.users[cast.WIDOW] != 0


@entry.clue(topics.CANNIBAL)
def duty(s: Audited, seat: Seat, ability: CharacterId) -> bool:
    return (ability == cast.BUTLER or ability == cast.ZEALOT) and has(_holding(s, ability), seat)


@entry.clue(topics.ENGINEER_FUTILE)
def futile(s: Audited, seat: Seat) -> bool:
    return facts.holders(s, cast.LEGION) != 0 and has(_holding(s, cast.ENGINEER), seat)


@entry.clue(topics.LEGION, topics.LEGION_MAGICIAN)
def glimpse(s: Audited, topic: TopicId, about: Seat) -> bool:
    return s.character[about] == cast.LEGION if topic == topics.LEGION else facts.magicians(s) != 0


@entry.clue(topics.PLAGUE_DOCTOR)
def legacy(s: Audited, seat: Seat, ability: CharacterId) -> bool:
    return s.doctor_died == 1 and has(_holding(s, ability) & facts.of_types(s, ANY_MINION), seat)


@entry.clue(topics.BOFFIN)
def gift(s: Audited, seat: Seat, ability: CharacterId) -> bool:
    banned = (
        ability == cast.DRUNK
        or ability == cast.HERETIC
        or ability == cast.OGRE
        or ability == cast.POLITICIAN
    )
    party = has(facts.of_types(s, ANY_DEMON) | _holding(s, cast.BOFFIN), seat)
    return _credit_all(s, cast.BOFFIN, party and is_a(ability, ANY_GOOD) and not banned)


@entry.clue(topics.WRAITH_COMPANY, topics.WRAITH_CAUGHT)
def by_a_wraith(s: Audited, topic: TopicId, seat: Seat, about: Seat) -> bool:
    wraiths = facts.seats_holding(s, cast.WRAITH)
    if topic == topics.WRAITH_CAUGHT:
        return has(wraiths, about) and has(s.woken, seat)
    return _credit_all(s, cast.WRAITH, has(wraiths, seat) and has(s.evil | s.changed, about))


@entry.clue(topics.WRAITH_ORDER, topics.ALCHEMIST_ORDER)
def order(s: Audited, seat: Seat, about: Seat) -> bool:
    found = s.character[about]
    watcher = found == cast.SPY or found == cast.WIDOW or found == cast.WRAITH
    return watcher and s.executions == 1 and has(facts.of_types(s, ANY_DEMON), seat)


@entry.clue(topics.LIL_MONSTA_SITTER)
def sitter(s: Audited, seat: Seat, about: Seat) -> bool:
    return s.sitting == 1 << about and has(facts.of_types(s, ANY_EVIL), seat)


@entry.clue(topics.VIZIER_OFFICE, topics.VIZIER_DISGRACE, topics.VIZIER_FEAR)
def of_a_vizier(s: Audited, topic: TopicId, seat: Seat, about: Seat) -> bool:
    if topic == topics.VIZIER_OFFICE:
        hidden = bit_of(s.plan, cast.ALSAAHIR) | bit_of(s.plan, cast.INVESTIGATOR)
        return not hidden and has(facts.seats_holding(s, cast.VIZIER), about)
    cause = (
        s.users[cast.FEARMONGER]
        if topic == topics.VIZIER_FEAR
        else s.users[cast.COURTIER] | s.users[cast.PREACHER]
    )
    return cause != 0 and has(_holding(s, cast.VIZIER), seat)


@entry.clue(topics.WIZARD_GRANTED, topics.WIZARD_PRICE)
def of_a_wish(s: Audited, topic: TopicId, first: int, second: Seat, third: Seat) -> bool:
    if topic == topics.WIZARD_PRICE:
        demons = facts.of_types(s, ANY_DEMON) & (s.alive | s.feigning)
        return first < second < third and demons & (1 << first | 1 << second | 1 << third) != 0
    use = s.learner
    return (
        use != NONE
        and s.ability[use] == cast.WIZARD
        and s.picks[use, 0] == first
        and s.picked_sober[use] == 1
    )


@entry.clue(topics.LEVIATHAN_OMEN)
def omen(s: Audited) -> bool:
    return s.users[cast.LEVIATHAN] & ~s.hollow != 0


@entry.watch(events.KILLED)
def note_regicide(s: Audited, seat: Seat, cause: int) -> None:
    if s.character[seat] == cast.KING and (cause == ATTACK or cause == OWN_ATTACK):
        s.regicide_on = s.day
