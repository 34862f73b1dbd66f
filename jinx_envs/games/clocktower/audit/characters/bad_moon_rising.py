"""Bad Moon Rising, restated."""

from jinx_envs.engine import all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import entry, facts, ledger
from jinx_envs.games.clocktower.audit.characters import sects_and_violets
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.catalogue import SOURCE, TOLD, TYPE_BIT, is_a
from jinx_envs.games.clocktower.model.effects import ASLEEP, CANNOT_DIE, DRUNK, MARKED, POISONED
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_MINION,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    ATTACK,
    BY_ABILITY,
    EVIL,
    EXECUTION,
    FEIGNED,
    GOOD,
    HOST_LOST,
    LINGERING,
    LOT,
    NONE,
    OWN_ATTACK,
    USES,
    CharacterId,
    Seat,
    SeatSet,
    TopicId,
    Use,
)


@entry.clue(topics.CHAMBERMAID)
def wakers(s: Audited, one: Seat, other: Seat, count: int) -> bool:
    woken = s.woken
    for use in range(USES):  # one that is still to wake counts too
        if (
            s.ability[use] in (cast.CHAMBERMAID, cast.MATHEMATICIAN)
            and facts.lasts(s, use)
            and not has(s.suspended, use)
        ):
            woken |= 1 << s.owner[use]
    return count == count_bits((1 << one | 1 << other) & woken)


@entry.watch(events.ASKED)
def check_po(s: Audited, seat: Seat, prompt: int, topic: TopicId) -> None:
    """Its book holds the copy that was last woken, by `since`."""
    if prompt == events.TO_WAKE and SOURCE[topic] == cast.PO:
        use = s.draft[seat, g.USE] + 0
        charged = s.books[use] == s.since[use] and not s.picked_on[use]
        require(s, charged == (topic == topics.PO_THREE), ledger.WRONG_WAKING)
        s.books[use], s.picked_on[use] = s.since[use], 0


@entry.clue(topics.ZOMBUUL)
def after_a_quiet_day(s: Audited) -> bool:
    return not s.fell_today


@entry.watch(events.KILLED)
def check_zombuul(s: Audited, seat: Seat, cause: int) -> None:
    """Its book holds the copy that has already feigned, by `since`."""
    held, unspent = facts.sober_uses(s, seat, cast.ZOMBUUL), NONE
    for use in range(LINGERING - 1, -1, -1):
        unspent = use if has(held, use) and s.books[use] != s.since[use] else unspent
    if cause == FEIGNED:
        require(s, unspent != NONE, ledger.WRONG_DEATH)
        s.books[unspent] = s.since[unspent]
    elif cause < HOST_LOST and not has(s.fallen, seat):
        require(s, unspent == NONE, ledger.WRONG_DEATH)


@rule
def _picked(s: Audited, use: Use, count: int) -> SeatSet:
    """A use's picks of tonight, or of the night before today."""
    seats = 0
    for place in range(count if s.picked_on[use] == s.day else 0):
        seats |= 1 << s.picks[use, place]
    return seats


@rule
def _is_up(s: Audited, use: Use, ability: CharacterId) -> bool:
    """Whether a use of this ability works, or did until the death that is being told."""
    standing = facts.lasts(s, use) or not has(s.fallen, s.owner[use] + 0)
    return s.ability[use] == ability and standing and facts.is_sober_use(s, use)


@entry.impairs(cast.SAILOR, cast.INNKEEPER, cast.COURTIER, cast.MINSTREL, cast.GOON, cast.PUKKA)
def drinkers(s: Audited, use: Use) -> SeatSet:
    """Its reminders, so far as the events bear them out. Yesterday's lot has lost its books."""
    ability, seat, due = s.ability[use], s.owner[use] + 0, -1
    if not facts.lasts(s, use) and has(s.fallen, seat):
        return 0
    if ability == cast.PUKKA:
        return facts.reminders(s, use, POISONED)
    if ability == cast.MINSTREL:
        due = ~(1 << seat) if 0 < s.minion_hanged_on >= s.day - 1 else 0
    elif ability == cast.SAILOR and use < LINGERING:
        due = _picked(s, use, 1) | 1 << seat if s.picked_on[use] == s.day else 0
    elif ability == cast.INNKEEPER and use < LINGERING:
        due = _picked(s, use, 2)
    elif ability == cast.COURTIER and use < LINGERING:
        due = -1 if s.picked_sober[use] and s.day < s.picked_on[use] + 3 else 0
    return facts.reminders(s, use, DRUNK) & due


@rule
def _guarded(s: Audited, seat: Seat, use: Use, hanging: bool) -> bool:
    """Whether a use must keep a living seat from a death that can be prevented."""
    ability, holder = s.ability[use] + 0, s.owner[use] + 0
    if ability == NONE or not _is_up(s, use, ability):
        return False
    if ability == cast.SAILOR:
        return holder == seat and use < LINGERING
    if ability == cast.FOOL:
        return holder == seat and not has(s.spent, use)
    if ability == cast.INNKEEPER:
        sheltered = has(_picked(s, use, 2) & facts.reminders(s, use, CANNOT_DIE), seat)
        return s.night == 1 and sheltered
    if ability == cast.DEVILS_ADVOCATE:
        return hanging and has(facts.reminders(s, use, MARKED), seat)
    if ability == cast.TEA_LADY:
        guests = facts.flanking(s, holder, all_seats(s.players) & ~s.fallen)
        return has(guests, seat) and not guests & s.evil
    return False


@entry.watch(events.KILLED)
def check_guards(s: Audited, seat: Seat, cause: int) -> None:
    certain = cause >= BY_ABILITY and entry.OVERRIDES[cause - BY_ABILITY]
    for use in range(0 if certain or HOST_LOST <= cause < BY_ABILITY else USES):
        require(s, not _guarded(s, seat, use, cause == EXECUTION), ledger.WRONG_DEATH)
    types = TYPE_BIT[s.character[seat]]
    for use in range(LINGERING if cause == ATTACK or cause == OWN_ATTACK else 0):
        if s.ability[use] == cast.GRANDMOTHER and has(facts.reminders(s, use, MARKED), seat):
            s.bereaved |= 1 << s.owner[use]
    s.outsider_fell |= 1 if types & ANY_OUTSIDER and not s.night else 0
    s.bending = ledger.BOTH_BEND
    if cause == EXECUTION and facts.types_of(s, seat) & ANY_MINION:
        s.minion_hanged_on = s.day
        facts.credit(s, cast.MINSTREL, facts.working(s, cast.MINSTREL))
    if cause == EXECUTION and has(facts.of_types(s, ANY_DEMON), seat):
        s.extra_day = s.day + 1
    if cause == BY_ABILITY + cast.TINKER:
        facts.credit_seats(s, cast.TINKER, 1 << seat)


@entry.watch(events.EXECUTED)
def note_reprieve(s: Audited, seat: Seat) -> None:
    s.bending, s.reprieved = ledger.BOTH_BEND, facts.shielded(s)
    if facts.working(s, cast.PACIFIST) and facts.evil_count(s, 1 << seat)[0] == 0:
        s.reprieved |= 1 << seat
    for use in range(0 if has(s.fallen, seat) else USES):
        if _guarded(s, seat, use, True):
            s.reprieved |= 1 << seat
            facts.credit(s, s.ability[use] + 0, 1 << use)
        if s.ability[use] == cast.MASTERMIND and plays_on(s, use) and s.day == s.extra_day:
            # An executed Al-Hadikhia has settled the game in the night.
            settled = facts.reminders(s, use, MARKED) & facts.holders(s, cast.AL_HADIKHIA)
            s.extra_winner = 0 if settled else 1 << (GOOD if has(s.evil, seat) else EVIL)


@entry.prolongs(cast.MASTERMIND)
def plays_on(s: Audited, use: Use) -> bool:
    begun = facts.reminders(s, use, MARKED) != 0 and s.day <= s.extra_day
    return begun and _is_up(s, use, cast.MASTERMIND)


@entry.watch(events.ENDED)
def check_extra_day(s: Audited, winner: int) -> None:
    require(s, not s.extra_winner or has(s.extra_winner, winner), ledger.WRONG_END)


@entry.watch(events.NIGHTFALL)
def begin_night(s: Audited) -> None:
    if s.executions and not has(s.fallen, s.executed):
        require(s, has(s.reprieved, s.executed), ledger.WRONG_DEATH)
        facts.credit(s, cast.PACIFIST, facts.working(s, cast.PACIFIST))
    s.extra_winner = s.bereaved = s.eaten[s.day % 2] = 0
    s.may_rise = s.eaten[1 - s.day % 2]
    for use in range(USES):
        s.attacked |= facts.reminders(s, use, POISONED) if s.ability[use] == cast.PUKKA else 0
        if s.ability[use] == cast.MASTERMIND and plays_on(s, use):
            facts.credit(s, cast.MASTERMIND, 1 << use)


@entry.watch(events.DAWN)
def begin_day(s: Audited) -> None:
    settled = s.alive & ~s.changed & ~s.sitting
    if facts.holders(s, cast.LUNATIC) & settled:
        require(s, not facts.of_types(s, ANY_DEMON) & settled & ~s.warned, ledger.WRONG_WAKING)
    s.gossiped = s.outsider_fell = 0
    for seat in range(s.players):
        s.wished_dead[seat] = 0


@entry.watch(events.ASKED)
def check_offer(s: Audited, seat: Seat, prompt: int, topic: TopicId, seats: SeatSet) -> None:
    if prompt != events.TO_WAKE or TOLD[topic]:
        return
    use = s.draft[seat, g.USE] + 0
    if topic == topics.GODFATHER:
        require(s, s.outsider_fell == 1, ledger.WRONG_WAKING)
    elif topic == topics.EXORCIST or topic == topics.DEVILS_ADVOCATE:
        again = s.day > 1 and s.picked_on[use] == s.day - 1 and not has(s.fresh, use)
        require(s, not (again and has(seats, s.picks[use, 0])), ledger.WRONG_WAKING)
    for each in range(LINGERING if is_a(SOURCE[topic], ANY_DEMON) and use < LOT else 0):
        barred = _is_up(s, each, cast.EXORCIST) and has(facts.reminders(s, each, ASLEEP), seat)
        require(s, not barred, ledger.WRONG_WAKING)


@entry.watch(events.LEARNT, events.LEARNT_BY_LOT)
def note_choice(s: Audited, seat: Seat, topic: TopicId, a: Seat, b: Seat) -> None:
    if topic == topics.SHABALOTH:
        s.eaten[s.day % 2] |= 1 << a | 1 << b
    elif topic == topics.PROFESSOR and s.picked_sober[s.learner]:
        s.bending = ledger.BOTH_BEND
        s.may_rise |= 1 << a if facts.types_of(s, a) & ANY_TOWNSFOLK else 0
    elif topic == topics.PUKKA:  # only those that it poisoned before tonight are attacked
        s.attacked &= ~(1 << a)
        for use in range(USES):
            s.attacked |= facts.reminders(s, use, POISONED) if s.ability[use] == cast.PUKKA else 0
    elif topic == topics.LUNATIC:
        s.warned |= 1 << seat
        facts.credit_seats(s, cast.LUNATIC, 1 << a)


@entry.watch(events.BECAME)
def note_turn(s: Audited, seat: Seat) -> None:
    for use in range(LINGERING):
        if s.ability[use] == cast.GOON and s.owner[use] == seat and facts.reminders(s, use, DRUNK):
            facts.credit(s, cast.GOON, 1 << use)


@entry.watch(events.DECLARED)
def note_declaration(s: Audited, seat: Seat, topic: TopicId, a: int, b: int, c: int) -> None:
    s.bending = ledger.BOTH_BEND
    if topic == topics.MOONCHILD:
        s.wished_dead[seat] = 1 << a if facts.evil_count(s, 1 << a)[0] == 0 else 0
    elif SOURCE[topic] == cast.GOSSIP:
        if topic == topics.GOSSIP_IS_CHARACTER:
            right = sects_and_violets.is_character(s, a, b, c)
        elif topic == topics.GOSSIP_IS_EVIL:
            right = sects_and_violets.is_evil(s, a, b)
        elif topic == topics.GOSSIP_SAME_TEAM:
            right = facts.teams_match(s, a, b, c)
        elif topic == topics.GOSSIP_IN_PLAY:
            right = sects_and_violets.is_in_play(s, a, b)
        else:
            right = sects_and_violets.demon_in(s, a, b, c)
        s.gossiped |= 1 << seat if right else 0


@entry.kills(cast.GOSSIP)
def gossip_was_true(s: Audited) -> bool:
    found = 0
    for use in range(LINGERING):
        found |= 1 << use if _is_up(s, use, cast.GOSSIP) and has(s.gossiped, s.owner[use]) else 0
    facts.credit(s, cast.GOSSIP, found)
    return s.night == 1 and found != 0


@entry.kills(
    *(cast.GRANDMOTHER, cast.GAMBLER, cast.TINKER, cast.MOONCHILD, cast.GODFATHER, cast.ASSASSIN)
)
def had_cause(s: Audited, ability: CharacterId, victim: Seat) -> bool:
    s.bending = ledger.BOTH_BEND
    for use in range(LINGERING):
        if s.ability[use] != ability:
            continue
        its_own, aimed = s.owner[use] == victim, s.picked_on[use] == s.day and s.picked_sober[use]
        if ability == cast.GRANDMOTHER:
            due = its_own and has(s.bereaved, victim)
        elif ability == cast.GAMBLER:
            sure = facts.among(s, 1 << s.picks[use, 0], bit_of(s.plan, s.picks[use, 1]))[0]
            due = its_own and bool(aimed) and not sure
        elif ability == cast.TINKER:
            due = its_own and facts.is_sober_use(s, use)
        elif ability == cast.MOONCHILD:
            due = has(s.wished_dead[s.owner[use]], victim) and facts.is_sober_use(s, use)
            facts.credit(s, ability, 1 << use if due else 0)
        else:
            due = bool(aimed) and s.picks[use, 0] == victim
        if due:
            return True
    return False


entry.overrides(cast.ASSASSIN)
entry.deals(cast.GODFATHER, -1, 1)


@entry.clue(topics.GRANDMOTHER)
def grandchild(s: Audited, seat: Seat, child: Seat, character: CharacterId) -> bool:
    lonely = facts.evil_count(s, ~(1 << seat))[0] == s.players - 1
    good = lonely or facts.evil_count(s, 1 << child)[0] == 0
    return child != seat and good and facts.could_be(s, child, character)


@entry.clue(topics.GODFATHER_OUTSIDER, topics.GODFATHER_ZERO)
def outsider_in_play(s: Audited, topic: TopicId, character: CharacterId) -> bool:
    if topic == topics.GODFATHER_ZERO:
        return not facts.of_types(s, ANY_OUTSIDER)
    return is_a(character, ANY_OUTSIDER) and facts.holders(s, character) != 0


@entry.clue(topics.EXORCIST_WARNING, topics.LUNATIC, topics.LUNATIC_CHOICE)
def told_to_a_demon(s: Audited, topic: TopicId, seat: Seat, about: Seat) -> bool:
    found = False
    for use in range(LINGERING):
        if s.ability[use] != SOURCE[topic] or not facts.lasts(s, use):
            continue
        if topic == topics.EXORCIST_WARNING:
            found = found or (s.owner[use] == about and has(_picked(s, use, 1), seat))
        elif topic == topics.LUNATIC:
            found = found or s.owner[use] == about
        else:  # its draft holds the choice that is being made
            for place in range(3):
                found = found or s.draft[s.owner[use], g.PART + place] == about
    return found and has(facts.of_types(s, ANY_DEMON), seat)
