"""Checks each event at the moment that it is told, and passes it to the characters' entries."""

from jinx_envs.engine import all_seats, count_bits, has, rule
from jinx_envs.engine.events import CHANCE
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.audit import casts, clues, entry, facts, fates, ledger, poison
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model import events, speech
from jinx_envs.games.clocktower.model.catalogue import TOLD, is_a
from jinx_envs.games.clocktower.model.dispatch import each_of, switch
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_MINION,
    GAINED,
    GOLD,
    GOOD,
    LOT,
    NONE,
    SEATS,
    USES,
    CharacterId,
    Parts,
    Seat,
    Use,
)

_WATCHERS = {
    kind: each_of(f"watch_{kind}", "s " + events.EVENTS[kind].partition(" ")[2], watchers)
    for kind, watchers in entry.WATCHERS.items()
}
_watch = switch("watch", "s kind first second third fourth fifth sixth", _WATCHERS)
_demonless = switch("demonless", "s ability use", entry.demonless.rules, False)
_lends = switch("lends", "s ability use gained", entry.lends.rules, False)
_prolongs = switch("prolongs", "s ability use", entry.prolongs.rules, False)


@rule
def _bidders(s: Audited, amount: int) -> int:
    count = 0
    for seat in range(s.players):
        count += 1 if s.offers[seat] == amount else 0
    return count


@rule
def _check_sale(s: Audited, seat: Seat, gold: int, won: int) -> None:
    bid, best = s.offers[seat] + 0, 0
    for amount in range(1, GOLD + 1):
        best = amount if _bidders(s, amount) == 1 else best
    refunded = has(s.told_evil, seat) and _bidders(s, bid) > 1
    require(s, bid <= s.purses[seat], ledger.WRONG_GOLD)
    s.purses[seat] -= 0 if refunded else bid
    require(s, gold == s.purses[seat], ledger.WRONG_GOLD)
    require(s, (won == 1) == (0 < bid == best), ledger.WRONG_BUYER)


@rule
def _demon_lives(s: Audited) -> bool:
    return facts.of_types(s, ANY_DEMON) & (s.alive | s.feigning) != 0


@rule
def _needs_no_demon(s: Audited) -> bool:
    for use in range(USES):
        if s.ability[use] != NONE and _demonless(s, s.ability[use] + 0, use):
            return True
    return False


@rule
def _check_token(s: Audited, seat: Seat, evil: int) -> None:
    """A seat is told its true team, unless it is shown a character of the other kind."""
    shown_evil, is_evil = is_a(s.ability[seat] + 0, ANY_EVIL), is_a(s.character[seat] + 0, ANY_EVIL)
    due = shown_evil if shown_evil != is_evil else has(s.evil ^ s.unaware, seat)
    require(s, (evil == 1) == due, ledger.WRONG_TEAM)
    s.told_evil = s.told_evil & ~(1 << seat) | evil << seat


@rule
def _note_prolonged(s: Audited) -> None:
    s.prolonged = 0
    for use in range(USES):
        s.prolonged |= 1 if s.ability[use] != NONE and _prolongs(s, s.ability[use] + 0, use) else 0


@rule
def _check_nightfall(s: Audited) -> None:
    barred = s.prolonged == 1 and s.must_win == 1 << GOOD  # by twins whose lot has since lapsed
    _note_prolonged(s)
    require(s, not s.must_win or s.prolonged == 1 or barred, ledger.WRONG_END)
    s.must_win = s.woken = s.changed = s.in_line = s.attacked = s.fell_tonight = 0
    for seat in range(s.players):
        s.maddened[seat] = 0
    if s.day > 1:
        return
    if s.plan.arranging:
        casts.check_cast(s)
    else:
        fates.check_deal(s)
    if s.plan.arranging or s.plan.briefs_late:  # who meets whom is then checked, and not counted
        s.owed_introductions = (
            facts.of_types(s, ANY_MINION) & ~facts.holders(s, cast.MARIONETTE) | 1 << SEATS
        )
        s.first_demons = facts.of_types(s, ANY_DEMON) if s.players >= 7 else 0
    elif s.players >= 7:
        minions, magicians = (
            count_bits(facts.of_types(s, ANY_MINION)),
            count_bits(facts.magicians(s)),
        )
        s.introductions = (minions + 1) * (minions + magicians)
        s.fired[cast.MAGICIAN, 0] += magicians


@rule
def _check_dawn(s: Audited) -> None:
    require(s, s.introductions == 0, ledger.BAD_CLUE)
    demons = facts.of_types(s, ANY_DEMON) & (s.alive | s.feigning)
    late = s.changed if s.plan.reordered else 0  # may have been made after the Barber's turn
    require(s, not s.swap_due or not demons & ~late, ledger.WRONG_SWAP)
    s.executions = s.hanged = s.accusers = s.accused = s.on_trial = s.closed = 0
    s.fell_today = s.swap_due = s.twice = 0
    for seat in range(s.players if s.day == 1 else 0):
        owed = has(s.owed_introductions & ~s.changed, seat) and not bit_of(
            s.plan, cast.POPPY_GROWER
        )
        require(s, not owed or not s.first_demons & ~s.met[seat], ledger.UNTOLD)
    for seat in range(s.players):
        require(s, not s.promised[seat], ledger.WRONG_CHANGE)
        s.urged[seat] = s.ayes[seat] = 0


@rule
def _was_lent(s: Audited, use: Use) -> bool:
    granter, ability = s.granter[use] + 0, s.ability[use] + 0
    if granter != NONE:
        return has(s.lent, use) and _lends(s, s.ability[granter] + 0, granter, use)
    if has(s.proxied, use) and (
        ability == cast.ATHEIST or ability == cast.LIL_MONSTA or ability == cast.SUMMONER
    ):
        return True
    return s.doctor_died == 1 and is_a(ability, ANY_MINION)


@rule
def _check_standing_effects(s: Audited) -> None:
    poison.check_poison(s)
    fates.check_hosts(s)
    for use in range(GAINED, LOT):
        ability, seat = s.ability[use] + 0, s.owner[use]
        if ability != NONE and not has(s.hollow, use) and ability != s.character[seat]:
            earned = s.earned[seat] & bit_of(s.plan, ability) != 0
            require(s, earned or _was_lent(s, use), ledger.UNEARNED)


@rule
def _check_phase(s: Audited, phase: int) -> None:
    if phase == events.NOMINATING:
        _check_standing_effects(s)
    _note_prolonged(s)
    playable = (_demon_lives(s) or _needs_no_demon(s)) and count_bits(s.alive | s.feigning) > 2
    require(s, playable or s.prolonged == 1, ledger.WRONG_END)
    require(s, s.corpses == all_seats(s.players) & ~s.alive, ledger.WRONG_DEATH)
    for seat in range(s.players):
        require(s, s.gold[seat] == s.purses[seat], ledger.WRONG_GOLD)
        s.offers[seat] = 0


@rule
def _check_nomination(s: Audited, seat: Seat, nominee: Seat) -> None:
    silent = (s.corpses | s.accusers) & ~(s.wailing & s.corpses & ~s.twice)
    if s.rioting and s.rioter:
        silent = ~s.rioter
    s.twice |= s.accusers & 1 << seat
    barred = has(silent, seat) or has(s.accused, nominee) or s.executions > 0
    require(s, not barred, ledger.BAD_NOMINATION)
    s.docket[min(count_bits(s.accused), SEATS - 1)], s.accuser_of[nominee] = nominee, seat
    s.urged[seat] |= 1 << nominee
    s.accusers, s.accused = s.accusers | 1 << seat, s.accused | 1 << nominee
    s.on_trial = 1 << nominee


@rule
def _check_vote(s: Audited, seat: Seat, nominee: Seat) -> None:
    require(s, not has(s.ghost_votes, seat), ledger.SECOND_VOTE)
    s.ghost_votes |= 1 << seat & s.corpses & ~s.wailing
    s.urged[seat] |= 1 << nominee
    s.ayes[nominee] |= 1 << seat


@rule
def _check_execution(s: Audited, seat: Seat) -> None:
    s.executions += 1
    require(s, s.executions == 1, ledger.SECOND_EXECUTION)
    # A Virgin's doing follows from the nomination of this seat only if it nominated itself.
    by_nomination = s.on_trial == 1 << seat or (s.closed == 1 and not s.on_trial)
    s.condemned = seat if by_nomination else NONE


@rule
def _check_end(s: Audited, winner: int, paid: int) -> None:
    """`winner` met a condition to win, and `paid` is the team that has won in the end."""
    excused = s.prolonged == 1
    _note_prolonged(s)
    excused = excused or s.prolonged == 1
    headless = _needs_no_demon(s) or s.dethroned == 1 or s.forfeit == 1
    require(s, winner == GOOD or _demon_lives(s) or excused or headless, ledger.WRONG_END)
    owed = not s.must_win or has(s.must_win, winner) or winner == GOOD
    require(s, owed or excused, ledger.WRONG_END)
    if s.arbitrary_on != s.day:
        fates.check_hosts(s)
    fates.note_winners(s, paid)


@rule
def _reversals(s: Audited) -> int:
    """1 if an odd number of sober Heretics, alive or dead, reverse the result."""
    count = 0
    for seat in range(s.players):
        count += count_bits(facts.sober_uses(s, seat, cast.HERETIC))
    facts.credit_seats(s, cast.HERETIC, -1)
    return count % 2


@rule
def _note_change(s: Audited, seat: Seat, character: CharacterId) -> None:
    if s.day == 0:
        s.purses[seat] = GOLD if s.plan.lot_count else 0
        s.fired[character, 0] += 1 if character == cast.BARON or character == cast.DRUNK else 0
        return
    require(s, bit_of(s.plan, character) != 0, ledger.WRONG_CHANGE)
    require(s, s.promised[seat] == 0 or s.promised[seat] == 1 + character, ledger.WRONG_CHANGE)
    s.promised[seat] = 0
    s.changed |= 1 << seat
    s.heirs, s.in_line = s.heirs & ~(1 << seat) | s.in_line & 1 << seat, 0


@rule
def _keep_books(s: Audited, kind: int, first: int, second: int, third: int, rest: Parts) -> None:
    """`model.events` names each kind's values."""
    if kind == events.ASKED:
        s.woken |= 1 << first if second == events.TO_WAKE and not TOLD[third] else 0
    elif kind == events.CHOSE:
        s.offers[first] = third if second == events.BID else s.offers[first]
    elif kind == events.LEARNT or kind == events.LEARNT_BY_LOT or kind == events.PROXIED:
        clues.check_clue(s, first, kind, second, rest)
    elif kind == events.ANNOUNCED:
        clues.check_announcement(s, first, (third, rest[0], rest[1]))
    elif kind == events.SITS:
        s.sitting = 1 << first
    elif kind == events.SEALED:
        s.on_trial = 0
    elif kind == events.SAID:
        s.urged[first] |= 1 << rest[0] if second == speech.SUSPECT else 0
    elif kind == events.TOKEN:
        _check_token(s, first, third)
        s.woken |= s.heirs & s.night << first
        s.heirs &= ~(1 << first)
    elif kind == events.SALE:
        _check_sale(s, first, third, rest[0])
    elif kind == events.KILLED:
        fates.check_death(s, first, second)
    elif kind == events.BECAME:
        _note_change(s, first, second)
    elif kind == events.VOTED and third:
        _check_vote(s, first, second)
    elif kind == events.NOMINATED:
        _check_nomination(s, first, second)
    elif kind == events.TALLIED:
        s.on_trial, s.electors[first] = 0, s.players - count_bits(s.corpses)
        s.tallies[first] = second
    elif kind == events.EXECUTED:
        _check_execution(s, first)
    elif kind == events.SHOT:
        s.shooter = first
    elif kind == events.DIED:
        s.corpses |= 1 << first
    elif kind == events.REVIVED:
        s.corpses, s.ghost_votes = s.corpses & ~(1 << first), s.ghost_votes & ~(1 << first)
    elif kind == events.RAISED:
        require(s, has(s.may_rise, first), ledger.WRONG_DEATH)
        s.fallen, s.may_rise = s.fallen & ~(1 << first), s.may_rise & ~(1 << first)
        s.changed |= 1 << first
    elif kind == events.DAWN:
        _check_dawn(s)
    elif kind == events.NIGHTFALL:
        _check_nightfall(s)
    elif kind == events.PHASE:
        _check_phase(s, first)
    elif kind == events.ENDED:
        _check_end(s, first, second)


@rule
def check_latest_event(s: Audited) -> None:
    row, box = s.told - 1, s.outbox
    # Adding 0 widens the values, so that each check compiles for one type.
    kind, first, second, third = box[row, 1] + 0, box[row, 2] + 0, box[row, 3] + 0, box[row, 4] + 0
    rest = (box[row, 5] + 0, box[row, 6] + 0, box[row, 7] + 0)
    if kind == CHANCE:
        require(s, second > 0, ledger.NO_CHOICE)
        return
    prompt = kind == events.ASKED and second != events.TO_WAKE
    if not prompt and kind != events.CHOSE and kind != events.VOTED:
        alive = s.alive
        s.alive |= 1 << first if kind == events.KILLED else 0  # a death is judged as it fell
        poison.note_impaired(s)
        s.alive = alive
    if kind == events.ENDED:  # entries are shown the team that met its condition
        first, second = first ^ _reversals(s), first
    _keep_books(s, kind, first, second, third, rest)
    kind = events.LEARNT if kind == events.PROXIED else kind
    _watch(s, kind, first, second, third, rest[0], rest[1], rest[2])
    if kind == events.KILLED:
        s.fallen |= 1 << first
