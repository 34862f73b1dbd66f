"""Madness, the Klutz, the twins, and the Demons of Sects & Violets that bend death, restated."""

from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import entry, facts, ledger
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model import events, speech
from jinx_envs.games.clocktower.model.catalogue import PICKS, SOURCE, TOLD, is_a
from jinx_envs.games.clocktower.model.effects import MARKED, POISONED
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_MINION,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    ATTACK,
    EVIL,
    GOOD,
    NONE,
    OUTSIDER,
    OWN_ATTACK,
    USES,
    CharacterId,
    Seat,
    SeatSet,
    TopicId,
    Use,
)

entry.deals(cast.FANG_GU, 1, 1)
entry.deals(cast.VIGORMORTIS, -1, -1)
entry.overrides(cast.FANG_GU)


@entry.watch(events.LEARNT, events.LEARNT_BY_LOT)
def note_choice(s: Audited, seat: Seat, topic: TopicId, a: int, b: int) -> None:
    if is_a(SOURCE[topic], ANY_DEMON) and PICKS[topic] and not TOLD[topic]:
        s.attacker, s.outsider_seats = 1 << s.learner, facts.of_types(s, ANY_OUTSIDER)
    elif topic == topics.BARBER or SOURCE[topic] == cast.HATTER or SOURCE[topic] == cast.ATHEIST:
        s.attacker = 0
    elif topic == topics.CERENOVUS and s.picked_sober[s.learner]:
        s.roles[a] |= bit_of(s.plan, b)
    elif topic == topics.EVIL_TWIN:
        s.twins = 1 << seat | 1 << a


@entry.watch(events.NIGHTFALL)
def forget_the_day(s: Audited) -> None:
    s.attacker = s.slain = 0
    for seat in range(s.players):
        s.roles[seat] = s.spoke_as[seat] = 0


@entry.watch(events.SAID)
def note_speech(s: Audited, seat: Seat, topic: TopicId, a: int) -> None:
    s.spoke_as[seat] |= bit_of(s.plan, a if topic == speech.CLAIM else SOURCE[topic])


@entry.clue(topics.CERENOVUS_MADNESS)
def was_maddened(s: Audited, seat: Seat, character: CharacterId) -> bool:
    return s.roles[seat] & bit_of(s.plan, character) != 0


@entry.clue(topics.EVIL_TWIN)
def opposed(s: Audited, seat: Seat, twin: Seat, character: CharacterId) -> bool:
    return has(s.evil, seat) != has(s.evil, twin) and s.character[twin] == character


@entry.clue(topics.EVIL_TWIN_SIBLING)
def was_paired(s: Audited, seat: Seat, twin: Seat) -> bool:
    return s.twins == 1 << seat | 1 << twin


@rule
def _pair(s: Audited, use: Use) -> SeatSet:
    """The twins of a working use, if they are on opposite teams."""
    if s.ability[use] != cast.EVIL_TWIN or not (facts.lasts(s, use) and facts.is_sober_use(s, use)):
        return 0
    pair = facts.reminders(s, use, MARKED) | 1 << s.owner[use]
    return pair if pair & s.evil and pair & ~s.evil else 0


@entry.prolongs(cast.EVIL_TWIN)
def both_live(s: Audited, use: Use) -> bool:
    return _pair(s, use) != 0 and not _pair(s, use) & ~(s.alive | s.feigning)


@entry.watch(events.ENDED)
def check_twins(s: Audited, winner: int) -> None:
    for use in range(USES if winner == GOOD and not s.dethroned else 0):
        require(s, not both_live(s, use), ledger.WRONG_END)


@entry.watch(events.EXECUTED)
def check_execution(s: Audited, seat: Seat) -> None:
    for use in range(USES):
        s.must_win |= 1 << EVIL if has(_pair(s, use) & ~s.evil, seat) else 0
    if s.closed or s.on_trial or has(s.decreed, seat):  # by the votes, a Virgin or a Vizier
        return
    outed = s.spoke_as[seat] & s.plan.of_type[OUTSIDER] != 0
    lived = has(s.alive | s.fell_today, seat) or has(facts.seats_holding(s, cast.MUTANT), seat)
    outed = outed and lived and facts.sober_uses(s, seat, cast.MUTANT) != 0  # a Harpy may be first
    strayed = s.spoke_as[seat] != s.roles[seat] or count_bits(s.roles[seat]) > 1
    strayed = strayed and s.roles[seat] != 0 and s.plan.talk_rounds > 0
    require(s, outed or strayed, ledger.WRONG_MADNESS)
    facts.credit_seats(s, cast.MUTANT, 1 << seat if outed else 0)


@entry.watch(events.DECLARED)
def check_klutz(s: Audited, seat: Seat, topic: TopicId, a: Seat) -> None:
    if topic != topics.KLUTZ:
        return
    require(s, has(s.corpses, seat) and not has(s.corpses, a), ledger.BAD_CLUE)
    facts.credit_seats(s, cast.KLUTZ, 1 << seat)
    s.bending = ledger.BOTH_BEND
    stumbled = facts.sober_uses(s, seat, cast.KLUTZ) != 0 and facts.evil_count(s, 1 << a)[0] == 1
    if stumbled and not (has(s.evil, seat) and s.prolonged):
        s.must_win |= 1 << (GOOD if has(s.evil, seat) else EVIL)


@entry.watch(events.BECAME)
def note_jump(s: Audited, seat: Seat, character: CharacterId, evil: int) -> None:
    by_fang_gu = s.attacker & facts.working(s, cast.FANG_GU) & ~(1 << seat)
    if character == cast.FANG_GU and by_fang_gu and has(s.outsider_seats, seat):
        require(s, evil == 1 and not s.jumped, ledger.WRONG_CHANGE)
        s.jumped = facts.owners_of(s, by_fang_gu)
    minion = is_a(character, ANY_MINION) or character == cast.LIL_MONSTA  # which hatches as one
    for use in range(0 if minion else USES):
        s.kept[use] &= ~(1 << seat)


@entry.kills(cast.FANG_GU)
def has_jumped(s: Audited, victim: Seat) -> bool:
    return s.night == 1 and has(s.jumped, victim)


@entry.watch(events.KILLED)
def check_attack(s: Audited, seat: Seat, cause: int) -> None:
    """A Vigormortis's book holds the copy that `kept` is about, by `since`."""
    s.vigormortis_fell |= 1 if s.character[seat] == cast.VIGORMORTIS else 0
    for each in range(USES):  # whatever was kept of an earlier life
        s.kept[each] &= ~(1 << seat)
    if (cause != ATTACK and cause != OWN_ATTACK) or not s.night:
        return
    s.slain |= 1 << seat
    use = lowest_bit(s.attacker) if s.attacker else NONE
    if use != NONE and s.ability[use] == cast.FANG_GU and s.owner[use] != seat:
        spared = has(facts.of_types(s, ANY_OUTSIDER) & ~s.fallen, seat) and not s.jumped
        require(s, not (spared and bit_of(s.plan, cast.FANG_GU)), ledger.WRONG_DEATH)
    elif use != NONE and s.ability[use] == cast.VIGORMORTIS:
        earlier = s.kept[use] if s.books[use] == s.since[use] else 0
        minion = 1 << seat & facts.of_types(s, ANY_MINION)
        s.kept[use], s.books[use] = earlier | minion, s.since[use]
        s.ever_kept |= minion


@rule
def _kept(s: Audited, use: Use) -> SeatSet:
    return s.kept[use] & ~s.alive if s.books[use] == s.since[use] and facts.lasts(s, use) else 0


@entry.impairs(cast.VIGORMORTIS)
def beside_the_kept(s: Audited, use: Use) -> SeatSet:
    sides = 0
    for seat in range(s.players):
        if has(_kept(s, use), seat):
            sides |= facts.flanking(s, seat, facts.of_types(s, ANY_TOWNSFOLK))
    return sides & facts.reminders(s, use, POISONED)


@entry.watch(events.PHASE)
def check_undead(s: Audited) -> None:
    held, kept = facts.working(s, cast.VIGORMORTIS), 0
    for use in range(USES if held else 0):
        for seat in range(s.players if has(held, use) else 0):
            if has(_kept(s, use), seat):
                kept |= 1 << seat
                sides = facts.flanking(s, seat, facts.of_types(s, ANY_TOWNSFOLK))
                require(s, not sides or sides & beside_the_kept(s, use) != 0, ledger.WRONG_POISON)
    lost = kept & ~s.undead
    # One whose poison leads back to the Demon that keeps it has undone them all.
    for poisoner in (cast.POISONER, cast.XAAN, cast.WIDOW, cast.WIZARD):
        lost = 0 if lost & facts.holders(s, poisoner) else lost
    if s.vigormortis_fell:  # by their jinx
        kept |= facts.holders(s, cast.MASTERMIND) & s.ever_kept
    require(s, not lost and not s.undead & ~s.feigning & ~kept, ledger.WRONG_DEATH)
