"""What the other seats say and do aloud, weighed by how often a seat in their place does so."""

import math

from jinx_envs.engine import Ints, all_seats, count_bits, has, rule
from jinx_envs.engine.worlds.trail import SPECTATOR
from jinx_envs.games.clocktower.mechanics.grimoire import believed_team, in_play, living_demons
from jinx_envs.games.clocktower.model import events, parts, speech
from jinx_envs.games.clocktower.model.catalogue import PARTS, SOURCE, TOLD, is_a
from jinx_envs.games.clocktower.model.plan import bit_of, on_script
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_GOOD,
    NONE,
    CharacterId,
    Parts,
    Seat,
    SeatSet,
    TopicId,
    set_of,
)
from jinx_envs.games.clocktower.view.encoder import lean
from jinx_envs.games.clocktower.worlds import state as w
from jinx_envs.games.clocktower.worlds.state import World

DEMON_FACT = 2  # beside 1 for evil, in a seat's first fact; its second is its character
NOTED = set_of(events.LEARNT, events.LEARNT_BY_LOT, events.ANNOUNCED, events.BECAME, events.SALE)
"""The kinds of event that every replay overhears. One that weighs talk adds `WEIGHED`."""
WEIGHED = set_of(
    *(events.SAID, events.WHISPERED, events.VOTED, events.NOMINATED, events.SHOT),
    *(events.PHASE, events.DAWN, events.LOT, events.EXECUTED, events.NIGHTFALL),
)
_WRONG_TOKEN = -7.0  # roughly the log of the chance that a good seat ends on a false claim
TOPICS_TO_INVENT = 10  # roughly, for a report that neither a claim nor a lot explains


@rule
def side_of(s: World, seat: Seat) -> int:
    if not believed_team(s, seat):
        return w.GOOD_SIDE
    return w.DEMON_SIDE if is_a(s.shown[seat] + 0, ANY_DEMON) else w.MINION_SIDE


@rule
def _voice_of(s: World, seat: Seat, character: CharacterId) -> int:
    """Its side, unless it is good and has cause to pass for this character."""
    side = side_of(s, seat)
    hiding = s.notes.secretive & bit_of(s.plan, s.shown[seat] + 0) != 0
    pressed = hiding or (character != NONE and s.town.pressed[seat] == character + 1)
    return w.PRESSED if pressed and side == w.GOOD_SIDE else side


@rule
def target_of(s: World, seat: Seat, other: Seat) -> int:
    if other == seat:
        return w.SELF
    if not has(s.seen_alive, other):
        return w.DEAD
    if not has(s.evil, other):
        return w.GOOD_SIDE
    return w.DEMON_SIDE if is_a(s.character[other] + 0, ANY_DEMON) else w.MINION_SIDE


@rule
def _habit(s: World, row: int, column: int, ways: float) -> None:
    """A seat did the thing of this column, in one of so many equally likely ways."""
    notes = s.notes
    if s.brief.seat == SPECTATOR:
        notes.counts[row, column] += 1
    elif notes.rates[row, column] <= 0:
        s.trail.lost = 1
    else:
        spread = notes.power[row] * math.log(ways) if ways > 1 else 0.0
        s.trail.log_weight[0] += notes.logs[row, column] - spread


@rule
def packed(topic: TopicId, date: int, values: Parts) -> int:
    return topic | date << 8 | values[0] + 1 << 16 | values[1] + 1 << 24 | values[2] + 1 << 32


@rule
def age_of_clue(s: World, seat: Seat, entry: int) -> int:
    """How many clues a seat has learnt since this one, or NONE if it never did."""
    count = s.town.learnt[seat]
    for age in range(min(count, w.MAX_CLUES)):
        if s.town.clues[seat, (count - 1 - age) % w.MAX_CLUES] == entry:
            return age
    return NONE


@rule
def _truth_of(s: World, seat: Seat, entry: int) -> int:
    """Whether a report is of a seat's clue, in place of one, or of none."""
    truth = w.BASELESS
    for place in range(min(s.town.learnt[seat], w.MAX_CLUES)):
        clue = s.town.clues[seat, place]
        if clue == entry:
            return w.TRUE
        if not (clue ^ entry) >> 8 & 255 and SOURCE[clue & 255] == SOURCE[entry & 255]:
            truth = w.ALTERED
    return truth


@rule
def _is_news(s: World, seat: Seat, entry: int) -> bool:
    count = s.town.reported[seat]
    for place in range(count):
        if s.notes.heard[seat, place] == entry:
            return False
    if count == w.MAX_REPORTS:
        return False
    s.notes.heard[seat, count], s.town.reported[seat] = entry, count + 1
    return True


@rule
def _claim_row(s: World, seat: Seat, character: CharacterId) -> int:
    standing = s.town.claim[seat] - 1
    kind = 0 if standing == NONE else 1 if standing == s.shown[seat] else 2
    return w.CLAIMS + 3 * _voice_of(s, seat, character) + kind


@rule
def _hear_claim(s: World, seat: Seat, character: CharacterId, aloud: bool) -> None:
    town, bit, taken = s.town, bit_of(s.plan, character), in_play(s)
    if town.claim[seat] == character + 1:
        return
    for other in range(s.players):
        taken |= bit_of(s.plan, s.shown[other] + 0)
    good, others = on_script(s.plan, ANY_GOOD), ~bit_of(s.plan, s.shown[seat] + 0)
    column, alike = w.WICKED, s.plan.script & ~good
    if not bit & others:
        column, alike = w.OWN, 0
    elif bit & good:
        column, alike = (w.TAKEN, good & taken) if bit & taken else (w.ABSENT, good & ~taken)
    repeated = town.claimed[seat] & bit
    if seat != s.brief.seat and (town.claim[seat] or not repeated):
        ways = 1.0 if repeated else count_bits(alike & others) * 1.0
        _habit(s, _claim_row(s, seat, character), column, ways)
    town.claimed[seat] |= bit
    town.claiming |= 1 << seat
    town.claim[seat] = character + 1 if aloud else town.claim[seat] + 0


@rule
def _end_round(s: World) -> None:
    for seat in range(s.players):
        if s.town.claim[seat] and not has(s.town.claiming, seat) and seat != s.brief.seat:
            _habit(s, _claim_row(s, seat, s.town.claim[seat] - 1), w.KEPT, 1.0)


@rule
def _hear_stance(s: World, seat: Seat, deed: int, target: Seat) -> None:
    """Only the first time counts, since a seat that repeats itself adds little."""
    column, ways = target_of(s, seat, target), 0
    if seat == s.brief.seat or column == w.DEAD or has(s.town.stances[seat, deed] + 0, target):
        return
    s.town.stances[seat, deed] |= 1 << target
    for other in range(s.players):
        ways += 1 if target_of(s, seat, other) == column else 0
    _habit(s, w.STANCES + 4 * side_of(s, seat) + deed, column, ways * 1.0)


@rule
def _weigh_framed(s: World, seat: Seat, row: int, other: Seat, twice: bool) -> None:
    rest = all_seats(s.players) & ~(1 << seat)
    allies: SeatSet = rest & s.evil if has(s.evil, seat) else 0
    column = 0 if other == seat else 1 if has(allies, other) else 2
    ways = 1 if other == seat else count_bits(allies if column == 1 else rest & ~allies)
    _habit(s, row, column, ways * (0.5 if twice else 1.0))


@rule
def _weigh_invention(s: World, seat: Seat, topic: TopicId, date: int, said: Parts) -> None:
    """The chance that a seat with no such clue would make up just this one."""
    town, claims = s.town, 0
    for place in range(parts.MAX_PARTS):
        part, value = PARTS[topic, place], said[place]
        if value == NONE:
            continue
        if parts.is_seat(part):
            claims |= bit_of(s.plan, town.claim[value] - 1)
            alone = place == 0 and not parts.is_seat(PARTS[topic, 1])
            executed = alone and town.executed[max(date - 1, 0)] == value + 1
            if alone:
                _habit(s, w.EXECUTEE + topic, 1 if executed else 0, 1.0)
            if not executed:
                unordered = place > 0 and part == parts.SEAT
                _weigh_framed(s, seat, w.FRAMED + 1 + lean(topic, said), value, unordered)
        elif part < parts.FIRST_CHARACTER_PART:
            _habit(s, w.COUNTED + topic, value % w.COLUMNS, 1.0)
        elif claims & bit_of(s.plan, value):
            _habit(s, w.NAMED + topic, 0, count_bits(claims) * 1.0)
        else:
            team = ANY_EVIL if is_a(value, ANY_EVIL) else ANY_GOOD
            ways = count_bits(on_script(s.plan, parts.TYPES_OF_PART[part] & team))
            _habit(s, w.NAMED + topic, 2 if team == ANY_EVIL else 1, ways * 1.0)


@rule
def _hear_report(s: World, seat: Seat, topic: TopicId, date: int, said: Parts) -> None:
    town, source, entry = s.town, SOURCE[topic], packed(topic, date, said)
    if seat == s.brief.seat or source == NONE or PARTS[topic, 2] == parts.MARK:
        return
    if not _is_news(s, seat, entry):
        return
    bought = source + 1 == town.lots[max(date - 1, 0)] or source + 1 == town.lots[date]
    basis = 0 if town.claim[seat] == source + 1 else 1 if bought else 2
    voice = _voice_of(s, seat, source if date == s.day else NONE)
    row, column = w.REPORTS + 3 * voice + basis, _truth_of(s, seat, entry)
    if column == w.TRUE:
        _habit(s, row, column, 1.0)
        return
    _habit(s, row, column, TOPICS_TO_INVENT * 1.0 if basis == 2 else 1.0)
    _weigh_invention(s, seat, topic, date, said)


@rule
def _note_clue(s: World, seat: Seat, entry: int) -> None:
    s.town.clues[seat, s.town.learnt[seat] % w.MAX_CLUES] = entry
    s.town.learnt[seat] += 1


@rule
def overhear(s: World, kind: int, a: int, b: int, c: int, d: int, e: int, f: int) -> None:
    town, history = s.town, s.brief.history
    if kind == events.LEARNT or kind == events.LEARNT_BY_LOT:
        _note_clue(s, a, packed(b, c, (d, e, f)))
        if TOLD[b] and PARTS[b, 0] >= parts.FIRST_CHARACTER_PART:
            town.pressed[a] = d + 1
    elif kind == events.ANNOUNCED:
        for seat in range(s.players):
            _note_clue(s, seat, packed(a, b, (c, d, e)))
    elif kind == events.SALE:
        town.buyers[s.day] = a + 1 if d else town.buyers[s.day] + 0
    elif kind == events.BECAME:
        town.tokens += 1
    elif kind == events.SAID and b == speech.PROMISE:
        town.promised[a] = d + 1
    elif kind == events.VOTED:
        column = target_of(s, a, b)
        if a != s.brief.seat and has(s.seen_alive, a) and column != w.DEAD and not s.hushed:
            _habit(s, w.VOTES + 4 * side_of(s, a) + column, c, 1.0)
    elif kind == events.SAID or kind == events.WHISPERED:
        last = max(s.trail.cursor - 1, 0)
        if kind == events.WHISPERED and (history[last, 0] != kind or history[last, 1] != a):
            return  # it was not meant for this seat
        if b == speech.CLAIM:
            _hear_claim(s, a, d, kind == events.SAID)
        elif b == speech.SUSPECT or b == speech.TRUST:
            _hear_stance(s, a, w.SUSPECTS if b == speech.SUSPECT else w.TRUSTS, d)
        else:
            _hear_report(s, a, b, c, (d, e, f))
    elif kind == events.NOMINATED or kind == events.SHOT:
        _hear_stance(s, a, w.NOMINATES if kind == events.NOMINATED else w.SHOOTS, b)
    elif kind == events.PHASE:
        if town.talking:
            _end_round(s)
        town.talking, town.claiming = 1 if a == events.TALKING else 0, 0
    elif kind == events.DAWN:
        for seat in range(s.players):
            town.promised[seat] = 0
    elif kind == events.NIGHTFALL:
        for seat in range(s.players):
            town.pressed[seat] = 0
    elif kind == events.LOT:
        town.lots[s.day] = a + 1
    elif kind == events.EXECUTED:
        town.executed[s.day] = a + 1


@rule
def _is_outbid(s: World, row: int) -> bool:
    """Whether a report needs a lot that its speaker has missed, or has no gold left for."""
    reports = s.notes.reports
    seat, day = reports[row, w.SPEAKER], reports[row, w.LOT_DAY]
    if not day or s.shown[seat] == SOURCE[reports[row, w.ENTRY] & 255]:
        return False
    if s.trail.cursor > reports[row, w.SOLD_AT]:
        return bool(s.town.buyers[day] != seat + 1)
    return bool(s.gold[seat] == 0)


@rule
def foresee(s: World) -> float:
    """A clue may be reported days later. Unless that counts now, worlds that have it die out."""
    reports, cursor, total = s.notes.reports, s.trail.cursor, 0.0
    for row in range(s.notes.report_count):
        if reports[row, w.HEARD_AT] < cursor:
            continue
        seat, entry = reports[row, w.SPEAKER], reports[row, w.ENTRY]
        truth = _truth_of(s, seat, entry)
        if truth == w.TRUE or reports[row, w.DUE_AT] < cursor or _is_outbid(s, row):
            total += s.notes.if_heard[row, _voice_of(s, seat, SOURCE[entry & 255]), truth]
    for seat in range(s.players):
        if cursor < s.notes.claimed_at[seat] and s.shown[seat] != s.character[seat]:
            mistaken = not bit_of(s.plan, s.shown[seat] + 0) & s.notes.tokens[seat]
            total += _WRONG_TOKEN if mistaken and not believed_team(s, seat) else 0.0
    return total


@rule
def sum_up(s: World, facts: Ints) -> None:
    demons = living_demons(s)
    for seat in range(s.players):
        facts[seat] = (s.evil >> seat & 1) | DEMON_FACT * (demons >> seat & 1)
        facts[s.players + seat] = s.character[seat]
