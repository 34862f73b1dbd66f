"""Checks each event at the moment that it is told, and counts the abilities that fire."""

from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import fates, ledger, legality, poison
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g


@rule
def _credit(s: Audited, seats: int, ability: int) -> None:
    """Count a passive ability for those of `seats` that have it in working order."""
    for seat in range(s.players):
        if has(seats, seat):
            s.fired[ability, 0] += 1 if legality.is_sober(s, seat, ability) else 0
            s.fired[ability, 1] += 1 if legality.holds_lot(s, seat, ability) else 0


@rule
def _judge_clue(s: Audited, seat: int, use: int, topic: int, a: int, b: int, c: int) -> None:
    s.clues_checked += 1
    s.recluse_counts = 0
    if not legality.is_legal(s, seat, use, topic, a, b, c):
        s.recluse_counts = 1
        require(s, legality.is_legal(s, seat, use, topic, a, b, c), ledger.BAD_CLUE)
        _credit(s, -1, cast.RECLUSE)


@rule
def _check_clue(s: Audited, seat: int, by_lot: int, topic: int, a: int, b: int, c: int) -> None:
    source, use = topics.SOURCE[topic], g.LOT if by_lot else seat + 0
    if source == cast.NONE or topic == topics.HARPY_MADNESS or topic == cast.BARBER:
        # Not by the seat's own ability, so being impaired changes nothing.
        s.introductions -= 1 if topic == topics.MY_DEMON or topic == topics.MY_MINION else 0
        _judge_clue(s, seat, use, topic, a, b, c)
        return
    if not by_lot and has(s.untold, seat) and s.shown[seat] == source:
        return  # it became the Demon today and has not been told, so it asks with no ability
    use = use if s.ability[use] == source else g.GAINED
    require(s, s.ability[use] == source and s.owner[use] == seat, ledger.UNEARNED)
    s.woken |= s.night << seat
    if by_lot or not poison.is_impaired(s, seat):
        _judge_clue(s, seat, use, topic, a, b, c)
        s.fired[source, by_lot] += 1
        if topic == cast.HARPY:
            s.pairs[by_lot, 0], s.pairs[by_lot, 1] = a + 1, b + 1
        elif topic == cast.PIXIE and not by_lot:
            s.pixie_shown |= 1 << a
        elif topic == source and has(cast.DEMONS, source):
            _credit(s, 1 << a & s.alive, cast.SOLDIER)
            _credit(s, 1 << a & s.alive, cast.MAYOR)
    if topic == cast.BALLOONIST:
        legality.note_balloon(s, use, a)


@rule
def _bidders(s: Audited, amount: int) -> int:
    count = 0
    for seat in range(s.players):
        count += 1 if s.offers[seat] == amount else 0
    return count


@rule
def _check_sale(s: Audited, seat: int, gold: int, won: int) -> None:
    bid, best = s.offers[seat] + 0, 0
    for amount in range(1, g.GOLD + 1):
        best = amount if _bidders(s, amount) == 1 else best
    refunded = has(s.evil, seat) and _bidders(s, bid) > 1
    require(s, bid <= s.purses[seat], ledger.WRONG_GOLD)
    s.purses[seat] -= 0 if refunded else bid
    require(s, gold == s.purses[seat], ledger.WRONG_GOLD)
    require(s, (won == 1) == (0 < bid == best), ledger.WRONG_BUYER)


@rule
def _note_death(s: Audited, seat: int, cause: int) -> None:
    fates.check_death(s, seat, cause)
    _credit(s, 1 << seat, cast.SWEETHEART)
    _credit(s, 1 << seat, cast.BARBER)
    earned = 1 if legality.holds_lot(s, seat, cast.BARBER) else 0
    earned += 1 if s.character[seat] == cast.BARBER and not has(s.impaired, seat) else 0
    s.swaps += earned
    s.swap_due |= 1 if earned and not s.night else 0
    if cause == g.EXECUTION:
        s.hanged = 1 << seat
        _credit(s, 1 << seat, cast.SAINT)
    elif cause == g.SHOT:
        _credit(s, 1 << s.shooter, cast.SLAYER)
    if has(cast.DEMONS, s.character[seat]) and count_bits(s.alive) >= 4:
        _credit(s, s.alive, cast.SCARLET_WOMAN)
        s.in_line = poison.seats_holding(s, cast.SCARLET_WOMAN) & s.alive


@rule
def _demon_lives(s: Audited) -> bool:
    found = 0
    for seat in range(s.players):
        found |= s.alive >> seat & cast.DEMONS >> s.character[seat] & 1
    return found == 1


@rule
def _check_nightfall(s: Audited) -> None:
    require(s, not s.must_win, ledger.WRONG_END)
    s.woken = s.changed = s.in_line = s.pairs[0, 0] = s.pairs[0, 1] = 0
    s.pairs[1, 0] = s.pairs[1, 1] = 0
    if s.day > 1:
        return
    fates.check_deal(s)
    if s.players >= 7:
        minions, magicians = count_bits(s.evil) - 1, count_bits(legality.magicians(s))
        s.introductions = (minions + 1) * (minions + magicians)
        s.fired[cast.MAGICIAN, 0] += magicians


@rule
def _check_dawn(s: Audited) -> None:
    require(s, s.introductions == 0, ledger.BAD_CLUE)
    require(s, not s.swap_due, ledger.WRONG_SWAP)
    s.executions = s.hanged = s.accusers = s.accused = s.on_trial = s.closed = 0
    for seat in range(s.players):
        s.urged[seat] = s.ayes[seat] = 0
    for bent in range(2):
        s.minion_spoke[bent, 0] = s.minion_spoke[bent, 1] = 0


@rule
def _check_standing_effects(s: Audited) -> None:
    poison.check_poison(s)
    fates.check_hosts(s)
    if s.ability[g.GAINED] != cast.NONE:
        pixie = s.character[s.owner[g.GAINED]] == cast.PIXIE
        require(s, pixie and has(s.pixie_shown, s.ability[g.GAINED]), ledger.UNEARNED)
    for use in range(g.USES if s.day == s.x else 0):
        if s.ability[use] == cast.XAAN and s.target[use] != cast.NONE:
            holders = poison.seats_holding(s, cast.XAAN)
            s.fired[cast.XAAN, 1 if use >= g.LOT else 0] += holders >> s.owner[use] & 1


@rule
def _check_day(s: Audited, kind: int, a: int, b: int, c: int) -> None:
    if kind == events.VOTED and c:
        require(s, not has(s.ghost_votes, a), ledger.SECOND_VOTE)
        s.ghost_votes |= 1 << a & s.corpses
        s.urged[a] |= 1 << b
        s.ayes[b] |= 1 << a
    elif kind == events.NOMINATED:
        barred = has(s.corpses | s.accusers, a) or has(s.accused, b) or s.executions > 0
        require(s, not barred, ledger.BAD_NOMINATION)
        s.docket[min(count_bits(s.accused), g.SEATS - 1)], s.accuser_of[b] = b, a
        s.urged[a] |= 1 << b
        legality.note_nominator(s, a)
        s.accusers, s.accused, s.on_trial = s.accusers | 1 << a, s.accused | 1 << b, 1 << b
    elif kind == events.TALLIED:
        s.on_trial, s.electors[a] = 0, s.players - count_bits(s.corpses)
    elif kind == events.EXECUTED:
        s.executions += 1
        require(s, s.executions == 1, ledger.SECOND_EXECUTION)
        _credit(s, s.on_trial, cast.VIRGIN)
        fates.note_execution(s, a)
    elif kind == events.SHOT:
        s.shooter = a
    elif kind == events.DIED:
        s.corpses |= 1 << a
    elif kind == events.DAWN:
        _check_dawn(s)
    elif kind == events.NIGHTFALL:
        _check_nightfall(s)
    elif kind == events.PHASE:
        if a == events.NOMINATING:
            _check_standing_effects(s)
        require(s, _demon_lives(s) and count_bits(s.alive) > 2, ledger.WRONG_END)
        for seat in range(s.players):
            require(s, s.gold[seat] == s.purses[seat], ledger.WRONG_GOLD)
            s.offers[seat] = 0
    elif kind == events.ENDED:
        require(s, a == g.GOOD or _demon_lives(s), ledger.WRONG_END)
        require(s, not s.must_win or has(s.must_win, a), ledger.WRONG_END)
        fates.check_hosts(s)
        fates.note_winners(s, a)


@rule
def check_latest_event(s: Audited) -> None:
    row, box = s.told - 1, s.outbox
    # Adding 0 widens the values, so that each check compiles for one type.
    kind, a, b, c = box[row, 1] + 0, box[row, 2] + 0, box[row, 3] + 0, box[row, 4] + 0
    if kind == events.ASKED:
        if b == events.TO_WAKE and c == cast.BARBER:
            require(s, s.swaps > 0, ledger.WRONG_SWAP)
            s.swaps, s.swap_due = s.swaps - 1, 0
        elif b == events.TO_WAKE:
            s.woken |= 1 << a
        return
    d, e, f = box[row, 5] + 0, box[row, 6] + 0, box[row, 7] + 0
    if kind == events.CHOSE:
        if b == events.BID:
            s.offers[a] = c
    elif kind == events.LEARNT or kind == events.LEARNT_BY_LOT:
        _check_clue(s, a, 1 if kind == events.LEARNT_BY_LOT else 0, b, d, e, f)
    elif kind == events.SAID:
        s.urged[a] |= 1 << d if b == topics.SUSPECT else 0
    elif kind == events.TOKEN:
        s.woken |= s.heirs & s.night << a
        s.heirs &= ~(1 << a)
    elif kind == events.GRIMOIRE:
        s.woken |= 1 << a
        if s.character[a] != cast.SPY or not poison.is_impaired(s, a):
            require(s, legality.is_true_page(s, b, c, e), ledger.BAD_CLUE)
            by_lot = 1 if s.character[a] != cast.SPY else 0
            s.fired[cast.SPY, by_lot] += 1 if b == lowest_bit(s.alive) else 0
    elif kind == events.SALE:
        _check_sale(s, a, c, d)
    elif kind == events.KILLED:
        _note_death(s, a, b)
    elif kind == events.BECAME and s.day == 0:
        s.purses[a] = g.GOLD if s.plan.lots else 0
        s.fired[b, 0] += 1 if b == cast.BARON or b == cast.DRUNK else 0
    elif kind == events.BECAME:
        s.changed |= 1 << a
        s.heirs, s.in_line = s.heirs & ~(1 << a) | s.in_line & 1 << a, 0
    else:
        _check_day(s, kind, a, b, c)
