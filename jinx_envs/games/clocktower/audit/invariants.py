"""Checks each event at the moment that it is told, and counts the abilities that fire."""

from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower import cast, news, topics
from jinx_envs.games.clocktower import state as g
from jinx_envs.games.clocktower.audit import ledger, legality
from jinx_envs.games.clocktower.audit.ledger import Audited, require


@rule
def _credit(s: Audited, seats: int, ability: int) -> None:
    """Count a passive ability for those of `seats` that have it in working order."""
    for seat in range(s.players):
        if has(seats, seat):
            s.fired[ability, 0] += 1 if legality.is_sober(s, seat, ability) else 0
            s.fired[ability, 1] += 1 if legality.holds_lot(s, seat, ability) else 0


@rule
def _check_clue(s: Audited, seat: int, by_lot: int, topic: int, a: int, b: int, c: int) -> None:
    source, use = topics.SOURCE[topic], g.LOT if by_lot else seat + 0
    if source != cast.NONE and not by_lot and legality.is_impaired(s, seat):
        return
    s.clues_checked += 1
    s.recluse_counts = 0
    if not legality.is_legal(s, seat, use, topic, a, b, c):
        s.recluse_counts = 1
        require(s, legality.is_legal(s, seat, use, topic, a, b, c), ledger.BAD_CLUE)
        _credit(s, -1, cast.RECLUSE)
    if source != cast.NONE:
        s.fired[source, by_lot] += 1
    if source == cast.IMP:
        _credit(s, 1 << a & s.alive, cast.SOLDIER)
        _credit(s, 1 << a & s.alive, cast.MAYOR)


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
    _credit(s, 1 << seat, cast.SWEETHEART)
    if cause == g.EXECUTION:
        s.hanged = 1 << seat
        _credit(s, 1 << seat, cast.SAINT)
    elif cause == g.SHOT:
        _credit(s, 1 << s.shooter, cast.SLAYER)
    if has(cast.DEMONS, s.character[seat]) and count_bits(s.alive) >= 4:
        _credit(s, s.alive, cast.SCARLET_WOMAN)


@rule
def _demon_lives(s: Audited) -> bool:
    found = 0
    for seat in range(s.players):
        found |= s.alive >> seat & cast.DEMONS >> s.character[seat] & 1
    return found == 1


@rule
def _check_day(s: Audited, kind: int, a: int, b: int, c: int) -> None:
    if kind == news.VOTED and c and has(s.corpses, a):
        require(s, not has(s.ghost_votes, a), ledger.SECOND_VOTE)
        s.ghost_votes |= 1 << a
    elif kind == news.NOMINATED:
        barred = has(s.corpses | s.accusers, a) or has(s.accused, b) or s.executions > 0
        require(s, not barred, ledger.BAD_NOMINATION)
        s.accusers, s.accused, s.on_trial = s.accusers | 1 << a, s.accused | 1 << b, 1 << b
    elif kind == news.TALLIED:
        s.on_trial = 0
    elif kind == news.EXECUTED:
        s.executions += 1
        require(s, s.executions == 1, ledger.SECOND_EXECUTION)
        _credit(s, s.on_trial, cast.VIRGIN)
    elif kind == news.SHOT:
        s.shooter = a
    elif kind == news.DIED:
        s.corpses |= 1 << a
    elif kind == news.DAWN:
        s.executions = s.hanged = s.accusers = s.accused = s.on_trial = 0
    elif kind == news.PHASE:
        require(s, _demon_lives(s) and count_bits(s.alive) > 2, ledger.WRONG_END)
        for seat in range(s.players):
            require(s, s.gold[seat] == s.purses[seat], ledger.WRONG_GOLD)
            s.offers[seat] = 0
    elif kind == news.ENDED:
        require(s, a == g.GOOD or _demon_lives(s), ledger.WRONG_END)


@rule
def check_latest_event(s: Audited) -> None:
    row, box = s.told - 1, s.outbox
    # Adding 0 widens the values, so that each check compiles for one type.
    kind, a, b, c = box[row, 1] + 0, box[row, 2] + 0, box[row, 3] + 0, box[row, 4] + 0
    if kind == news.ASKED:
        return
    d, e, f = box[row, 5] + 0, box[row, 6] + 0, box[row, 7] + 0
    if kind == news.CHOSE:
        if b == news.BID:
            s.offers[a] = c
    elif kind == news.LEARNT or kind == news.LEARNT_BY_LOT:
        _check_clue(s, a, 1 if kind == news.LEARNT_BY_LOT else 0, b, d, e, f)
    elif kind == news.GRIMOIRE:
        if s.character[a] != cast.SPY or not legality.is_impaired(s, a):
            require(s, legality.is_true_page(s, b, c, e), ledger.BAD_CLUE)
            by_lot = 1 if s.character[a] != cast.SPY else 0
            s.fired[cast.SPY, by_lot] += 1 if b == lowest_bit(s.alive) else 0
    elif kind == news.SALE:
        _check_sale(s, a, c, d)
    elif kind == news.KILLED:
        _note_death(s, a, b)
    elif kind == news.BECAME and s.day == 0:
        s.purses[a] = g.GOLD if s.plan.lots else 0
        s.fired[b, 0] += 1 if b == cast.BARON or b == cast.DRUNK else 0
    else:
        _check_day(s, kind, a, b, c)
