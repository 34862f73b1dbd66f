"""How an event changes the views of those who are told it.

Nothing here can reach the truth, so an observation is a function of the seat's history alone.
Views are egocentric as stored, which leaves `observe` only the unpacking.
"""

from jinx_envs.engine import has, lowest_bit, rule, steps_to
from jinx_envs.engine.jit.intrinsics import move_up
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import Plan, Views
from jinx_envs.games.clocktower.topics import PARTS
from jinx_envs.games.clocktower.view import observation as o
from jinx_envs.games.clocktower.view.observation import place_in


@rule
def _set(p: Plan, v: Views, me: int, field: int, index: int, on: int) -> None:
    bit = p.at[field] + index
    word = me * p.words + (bit >> 5)
    v.bits[word] = v.bits[word] & ~(1 << (bit & 31)) | on << (bit & 31)


@rule
def _get(p: Plan, v: Views, me: int, field: int, index: int) -> int:
    bit = p.at[field] + index
    return v.bits[me * p.words + (bit >> 5)] >> (bit & 31) & 1


@rule
def _clear(p: Plan, v: Views, me: int, start: int, stop: int) -> None:
    while start < stop:
        count = min(stop - start, 32 - (start & 31))
        word = me * p.words + (start >> 5)
        v.bits[word] = v.bits[word] & ~(((1 << count) - 1) << (start & 31))
        start += count


@rule
def _clear_fields(p: Plan, v: Views, me: int, first: int, last: int) -> None:
    _clear(p, v, me, p.at[first], p.at[last + 1])


@rule
def number_at(p: Plan, me: int, field: int) -> int:
    """Where one of a seat's number fields starts in `Views.numbers`."""
    return me * p.number_count + p.at[field]


@rule
def is_seat(part: int) -> bool:
    return part == topics.SEAT or part == topics.PLACE


@rule
def _stored(p: Plan, me: int, part: int, value: int) -> int:
    """A part as an observation holds it: egocentric, and one higher so that 0 means none."""
    return 1 + (steps_to(me, value, p.players) if is_seat(part) else value)


@rule
def _log(
    p: Plan, v: Views, me: int, at: int, rows: int, topic: int, date: int, a: int, b: int, c: int
) -> None:
    numbers = v.numbers
    move_up(numbers, at, (rows - 1) * o.ROW, o.ROW)
    numbers[at], numbers[at + 1] = topic + 1, date
    numbers[at + 2] = _stored(p, me, PARTS[topic, 0], a)
    numbers[at + 3] = _stored(p, me, PARTS[topic, 1], b)
    numbers[at + 4] = _stored(p, me, PARTS[topic, 2], c)


@rule
def lean(topic: int, b: int, c: int) -> int:
    """1 if a clue points at the seats that it names, -1 if it speaks for them, else 0."""
    if topic == topics.SUSPECT or topic == topics.MY_DEMON or topic == topics.MY_MINION:
        return 1
    if topic == cast.INVESTIGATOR:
        return 1
    if topic == cast.FISHERMAN:
        return 1 if b == topics.EXECUTE or b == topics.DOUBT else -1
    if topic == topics.TRUST or topic == cast.WASHERWOMAN or topic == cast.LIBRARIAN:
        return -1
    if topic == cast.FORTUNE_TELLER:
        return 2 * c - 1
    if topic == cast.UNDERTAKER or topic == cast.RAVENKEEPER or topic == cast.SPY:
        return 1 if has(cast.EVIL_CHARACTERS, b) else -1
    if topic == topics.IS_EVIL or topic == topics.IS_DEMON or topic == topics.IS_MINION:
        return 2 * b - 1
    return 0


@rule
def _point(
    p: Plan, v: Views, me: int, field: int, row: int, topic: int, a: int, b: int, leaning: int
) -> None:
    """Mark a clue's seats in `field` if it leans to evil, or else in the field after."""
    for part in range(2):
        if PARTS[topic, part] == topics.SEAT:
            index = row * p.players + steps_to(me, b if part else a, p.players)
            _set(p, v, me, field, index, 1 if leaning > 0 else 0)
            _set(p, v, me, field + 1, index, 1 if leaning < 0 else 0)


@rule
def hear_talk(
    p: Plan, v: Views, audience: int, kind: int,
    speaker: int, topic: int, date: int, a: int, b: int, c: int,
) -> None:  # fmt: skip
    whispered, leaning = 1 if kind == events.WHISPERED else 0, lean(topic, b, c)
    while audience:
        me = lowest_bit(audience)
        audience &= audience - 1
        row = steps_to(me, speaker, p.players)
        if whispered or not topics.CLAIM <= topic <= topics.PROMISE:
            at = number_at(p, me, o.HEARD) + row * o.REPORTS * o.ROW
            _log(p, v, me, at, o.REPORTS, topic, date, a, b, c)
            v.numbers[at + 5] = whispered
        if whispered and me == speaker:
            continue  # its own row stays what it has said in public
        if topic == topics.CLAIM:
            start = p.at[o.CLAIMS] + row * p.characters
            _clear(p, v, me, start, start + p.characters)
            _set(p, v, me, o.CLAIMS, row * p.characters + place_in(p.script, a), 1)
        elif topic == topics.PROMISE:
            v.numbers[number_at(p, me, o.PROMISED) + row] = a + 1
        elif leaning:
            _point(p, v, me, o.ACCUSES, row, topic, a, b, leaning)


@rule
def hear_clue(
    p: Plan, v: Views, kind: int, me: int, topic: int, date: int, a: int, b: int, c: int
) -> None:
    at = number_at(p, me, o.OWN_CLUES)
    _log(p, v, me, at, o.CLUES, topic, date, a, b, c)
    v.numbers[at + 5] = 1 if kind == events.LEARNT_BY_LOT else 0
    if topic == topics.BLUFF:
        _set(p, v, me, o.BLUFFS, place_in(p.script, a), 1)
    elif topic == topics.MY_DEMON or topic == topics.MY_MINION:
        field = o.TOLD_DEMON if topic == topics.MY_DEMON else o.TOLD_MINION
        _set(p, v, me, field, steps_to(me, a, p.players), 1)
    if lean(topic, b, c):
        _point(p, v, me, o.SEEMS_EVIL, 0, topic, a, b, lean(topic, b, c))


@rule
def hear_prompt(
    p: Plan, v: Views, me: int, prompt: int, topic: int, by_lot: int, seats: int, limit: int
) -> None:
    asking = v.asking
    asking[me, events.PROMPT], asking[me, events.SUBJECT] = prompt, topic
    asking[me, events.BY_LOT], asking[me, events.SEATS], asking[me, events.LIMIT] = (
        by_lot,
        seats,
        limit,
    )
    if prompt <= events.TO_WAKE:
        asking[me, events.GIVEN] = 0
        at = number_at(p, me, o.DRAFT)
        for i in range(4):
            v.numbers[at + i] = 0


@rule
def hear_choice(p: Plan, v: Views, me: int, verb: int, value: int) -> None:
    prompt, at = v.asking[me, events.PROMPT], number_at(p, me, o.DRAFT)
    if verb == events.WHISPER:
        v.numbers[at + 3] = _stored(p, me, topics.SEAT, value)
    elif events.NO <= verb <= events.WORD and prompt != events.TO_VOTE and prompt != events.TO_WHEN:
        part = topics.SEAT if verb == events.CHOOSE else topics.NUMBER
        v.numbers[at + v.asking[me, events.GIVEN]] = _stored(p, me, part, value)
        v.asking[me, events.GIVEN] += 1
    v.asking[me, events.PROMPT] = events.NO_PROMPT


@rule
def hear_secret(p: Plan, v: Views, kind: int, me: int, a: int, b: int, c: int, d: int) -> None:
    if kind == events.TOKEN:
        _clear_fields(p, v, me, o.CHARACTER, o.CHARACTER)
        _set(p, v, me, o.CHARACTER, place_in(p.script, a), 1)
        _set(p, v, me, o.EVIL, 0, b)
        v.numbers[number_at(p, me, o.PURSE)] = c
    elif kind == events.SALE:
        v.numbers[number_at(p, me, o.LAST_BID)] = a
        v.numbers[number_at(p, me, o.PURSE)] = b
        _set(p, v, me, o.HOLDING, 0, c)
    elif kind == events.GRIMOIRE:
        row = steps_to(me, a, p.players)
        at = number_at(p, me, o.GRIMOIRE) + 2 * row
        v.numbers[at], v.numbers[at + 1] = b + 1, c + 1
        for mark in range(topics.MARK_COUNT):
            _set(p, v, me, o.MARKS, row * topics.MARK_COUNT + mark, d >> mark & 1)
        _set(p, v, me, o.SEEMS_EVIL, row, d >> topics.IS_EVIL_MARK & 1)
        _set(p, v, me, o.SEEMS_GOOD, row, d >> topics.IS_GOOD & 1)


@rule
def _mark_for_all(p: Plan, v: Views, field: int, seat: int) -> None:
    n, words, start = p.players, p.words, p.at[field]
    for me in range(n):
        bit = start + steps_to(me, seat, n)
        v.bits[me * words + (bit >> 5)] |= 1 << (bit & 31)


@rule
def hear_vote(p: Plan, v: Views, seat: int, nominee: int, yes: int) -> None:
    n = p.players
    _mark_for_all(p, v, o.HAS_VOTED, seat)
    if not yes:
        return
    _mark_for_all(p, v, o.VOTED_YES, seat)
    if _get(p, v, seat, o.DEAD, 0):
        _mark_for_all(p, v, o.VOTE_SPENT, seat)
    words, voted, count, votes = p.words, p.at[o.VOTED], p.number_count, p.at[o.VOTES]
    for me in range(n):
        bit = voted + steps_to(me, seat, n) * n + steps_to(me, nominee, n)
        v.bits[me * words + (bit >> 5)] |= 1 << (bit & 31)
        v.numbers[me * count + votes] += 1


@rule
def _set_phase(p: Plan, v: Views, me: int, phase: int, talk_round: int) -> None:
    _clear_fields(p, v, me, o.PHASE, o.PHASE)
    _set(p, v, me, o.PHASE, phase, 1)
    v.numbers[number_at(p, me, o.ROUND)] = talk_round


@rule
def hear_public(p: Plan, v: Views, kind: int, a: int, b: int, c: int, d: int) -> None:
    n = p.players
    for me in range(n):
        first, second = steps_to(me, a, n), steps_to(me, b, n)  # where `a` and `b` are seats
        if kind == events.HUDDLED:
            _set(p, v, me, o.WHISPERS, first * n + second, 1)
        elif kind == events.SHOT:
            _set(p, v, me, o.HAS_SHOT, first, 1)
        elif kind == events.NOMINATED:
            _set(p, v, me, o.NOMINEE, second, 1)
            _set(p, v, me, o.NOMINATORS, first, 1)
            _set(p, v, me, o.NOMINEES, second, 1)
            _set(p, v, me, o.NOMINATED, first * n + second, 1)
            v.numbers[number_at(p, me, o.VOTES)] = 0
        elif kind == events.TALLIED:
            _clear_fields(p, v, me, o.NOMINEE, o.BLOCK)
            if c != NONE:
                _set(p, v, me, o.BLOCK, steps_to(me, c, n), 1)
            v.numbers[number_at(p, me, o.TOP)] = d
        elif kind == events.PHASE:
            _set_phase(p, v, me, a, b)
        elif kind == events.NIGHTFALL:
            _set_phase(p, v, me, events.NIGHT, 0)
            _clear_fields(p, v, me, o.NOMINEE, o.BLOCK)
            v.numbers[number_at(p, me, o.DAY)] = a
        elif kind == events.DAWN:
            _clear_fields(p, v, me, o.NOMINEE, o.FEARED)
            v.numbers[number_at(p, me, o.VOTES)] = v.numbers[number_at(p, me, o.TOP)] = 0
            for row in range(n):
                v.numbers[number_at(p, me, o.PROMISED) + row] = 0
        elif kind == events.DIED:
            _set(p, v, me, o.DEAD, first, 1)
            _set(p, v, me, o.DIED_AT_NIGHT, first, b)
            v.numbers[number_at(p, me, o.DIED_ON) + first] = v.numbers[number_at(p, me, o.DAY)]
        elif kind == events.FEARED:
            _set(p, v, me, o.FEARED, 0, 1)
        elif kind == events.EXECUTED:
            _set(p, v, me, o.EXECUTED, first, 1)
        elif kind == events.LOT:
            _set(p, v, me, o.LOT_FIELD, place_in(p.lots, a), 1)
