"""How an event changes the views of those who are told it.

Nothing here can reach the truth, so an observation is a function of the seat's history alone.
Views are stored as each seat sees them, counting seats from itself, so observing is quick.
"""

from jinx_envs.engine import has, lowest_bit, rule, steps_to
from jinx_envs.engine.jit.intrinsics import move_up
from jinx_envs.games.clocktower.model import events, parts, speech
from jinx_envs.games.clocktower.model.catalogue import LEANS, PARTS, is_a
from jinx_envs.games.clocktower.model.plan import Plan, script_place, wide_has, wide_place
from jinx_envs.games.clocktower.model.terms import (
    ANY_EVIL,
    NONE,
    CharacterId,
    Parts,
    Seat,
    SeatSet,
    TopicId,
)
from jinx_envs.games.clocktower.model.views import DECLARATIONS, Views
from jinx_envs.games.clocktower.view import observation as o


@rule
def _set(p: Plan, v: Views, me: Seat, field: int, index: int, on: int) -> None:
    bit = p.at[field] + index
    word = me * p.words + (bit >> 5)
    v.bits[word] = v.bits[word] & ~(1 << (bit & 31)) | on << (bit & 31)


@rule
def _get(p: Plan, v: Views, me: Seat, field: int, index: int) -> int:
    bit = p.at[field] + index
    return v.bits[me * p.words + (bit >> 5)] >> (bit & 31) & 1


@rule
def _clear(p: Plan, v: Views, me: Seat, start: int, stop: int) -> None:
    while start < stop:
        count = min(stop - start, 32 - (start & 31))
        word = me * p.words + (start >> 5)
        v.bits[word] = v.bits[word] & ~(((1 << count) - 1) << (start & 31))
        start += count


@rule
def _clear_fields(p: Plan, v: Views, me: Seat, first: int, last: int) -> None:
    _clear(p, v, me, p.at[first], p.at[last + 1])


@rule
def number_at(p: Plan, me: Seat, field: int) -> int:
    """Where one of a seat's number fields starts in `Views.numbers`."""
    return me * p.number_count + p.at[field]


@rule
def _stored(p: Plan, me: Seat, part: int, value: int) -> int:
    """A part as an observation holds it: egocentric, and one higher so that 0 means none."""
    return 1 + (steps_to(me, value, p.players) if parts.is_seat(part) else value)


@rule
def _log(
    p: Plan, v: Views, me: Seat, at: int, rows: int, topic: TopicId, date: int, values: Parts
) -> None:
    numbers = v.numbers
    move_up(numbers, at, (rows - 1) * o.ROW, o.ROW)
    numbers[at], numbers[at + 1] = topic + 1, date
    numbers[at + 2] = _stored(p, me, PARTS[topic, 0], values[0])
    numbers[at + 3] = _stored(p, me, PARTS[topic, 1], values[1])
    numbers[at + 4] = _stored(p, me, PARTS[topic, 2], values[2])


@rule
def lean(topic: TopicId, values: Parts) -> int:
    """1 if a clue points at the seats that it names, -1 if it speaks for them, else 0."""
    leans = LEANS[topic]
    if leans == parts.NEUTRAL:
        return 0
    against = leans == parts.AGAINST
    if leans == parts.AGAINST_IF_YES:
        against = (values[1] if PARTS[topic, 1] == parts.ANSWER else values[2]) == 1
    elif leans == parts.AS_CHARACTER:
        against = is_a(values[1], ANY_EVIL)
    elif leans == parts.AS_ADVICE:
        against = values[1] == parts.EXECUTE or values[1] == parts.DOUBT
    return 1 if against else -1


@rule
def _point(
    p: Plan, v: Views, me: Seat, field: int, row: int, topic: TopicId, values: Parts, leaning: int
) -> None:
    """Mark a clue's seats in `field` if it leans to evil, or else in the field after."""
    for part in range(2):
        if PARTS[topic, part] == parts.SEAT:
            index = row * p.players + steps_to(me, values[1] if part else values[0], p.players)
            _set(p, v, me, field, index, 1 if leaning > 0 else 0)
            _set(p, v, me, field + 1, index, 1 if leaning < 0 else 0)


@rule
def hear_talk(
    p: Plan, v: Views, audience: SeatSet, kind: int,
    speaker: Seat, topic: TopicId, date: int, said: Parts,
) -> None:  # fmt: skip
    whispered, leaning = 1 if kind == events.WHISPERED else 0, lean(topic, said)
    claim = script_place(p, said[0]) if topic == speech.CLAIM else 0
    while audience:
        me = lowest_bit(audience)
        audience &= audience - 1
        row = steps_to(me, speaker, p.players)
        if whispered or not speech.CLAIM <= topic <= speech.PROMISE:
            at = number_at(p, me, o.HEARD) + row * o.REPORTS * o.ROW
            _log(p, v, me, at, o.REPORTS, topic, date, said)
            v.numbers[at + 5] = whispered
        if whispered and me == speaker:
            continue  # its own row stays what it has said in public
        if topic == speech.CLAIM:
            start = p.at[o.CLAIMS] + row * p.characters
            _clear(p, v, me, start, start + p.characters)
            _set(p, v, me, o.CLAIMS, row * p.characters + claim, 1)
        elif topic == speech.PROMISE:
            v.numbers[number_at(p, me, o.PROMISED) + row] = said[0] + 1
        elif leaning:
            _point(p, v, me, o.ACCUSES, row, topic, said, leaning)


@rule
def hear_declaration(v: Views, speaker: Seat, topic: TopicId, date: int, said: Parts) -> None:
    at = speaker * DECLARATIONS * o.DECLARED_ROW
    move_up(v.declared, at, (DECLARATIONS - 1) * o.DECLARED_ROW, o.DECLARED_ROW)
    v.declared[at], v.declared[at + 1] = topic + 1, date
    for part in range(parts.MAX_PARTS):
        v.declared[at + 2 + part] = said[part] + 1


@rule
def hear_clue(
    p: Plan, v: Views, kind: int, me: Seat, topic: TopicId, date: int, clue: Parts
) -> None:
    at, leaning = number_at(p, me, o.OWN_CLUES), lean(topic, clue)
    _log(p, v, me, at, o.CLUES, topic, date, clue)
    v.numbers[at + 5] = 1 if kind == events.LEARNT_BY_LOT else 0
    if topic == speech.BLUFF:
        _set(p, v, me, o.BLUFFS, script_place(p, clue[0]), 1)
    elif topic == speech.MY_DEMON or topic == speech.MY_MINION:
        field = o.TOLD_DEMON if topic == speech.MY_DEMON else o.TOLD_MINION
        _set(p, v, me, field, steps_to(me, clue[0], p.players), 1)
    if leaning:
        _point(p, v, me, o.SEEMS_EVIL, 0, topic, clue, leaning)


@rule
def _subject_place(plan: Plan, topic: TopicId) -> int:
    """The topics that can be reported come first, and then those that can be declared."""
    if wide_has(plan.reports, topic):
        return wide_place(plan.reports, topic)
    place = asks = plan.first[events.DECLARE] - plan.first[events.ASK]
    while plan.question[place] != topic:
        place += 1
    return plan.first[events.REPORT + 1] - plan.first[events.REPORT] + place - asks


@rule
def hear_prompt(
    p: Plan,
    v: Views,
    me: Seat,
    prompt: int,
    topic: TopicId,
    by_lot: int,
    seats: SeatSet,
    limit: int,
) -> None:
    asking = v.asking
    if topic != NONE and (prompt == events.TO_WAKE or topic != asking[me, events.SUBJECT]):
        asking[me, events.SUBJECT_PLACE] = _subject_place(p, topic)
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
def hear_choice(p: Plan, v: Views, me: Seat, verb: int, value: int) -> None:
    prompt, at = v.asking[me, events.PROMPT], number_at(p, me, o.DRAFT)
    if verb == events.WHISPER:
        v.numbers[at + 3] = _stored(p, me, parts.SEAT, value)
    elif events.NO <= verb <= events.WORD and prompt != events.TO_VOTE and prompt != events.TO_WHEN:
        part = parts.SEAT if verb == events.CHOOSE else parts.NUMBER
        v.numbers[at + v.asking[me, events.GIVEN]] = _stored(p, me, part, value)
        v.asking[me, events.GIVEN] += 1
    v.asking[me, events.PROMPT] = events.NO_PROMPT


@rule
def _hear_token(p: Plan, v: Views, me: Seat, character: CharacterId, evil: int, gold: int) -> None:
    _clear_fields(p, v, me, o.CHARACTER, o.CHARACTER)
    _set(p, v, me, o.CHARACTER, script_place(p, character), 1)
    _set(p, v, me, o.EVIL, 0, evil)
    v.numbers[number_at(p, me, o.PURSE)] = gold


@rule
def _hear_sale(p: Plan, v: Views, me: Seat, bid: int, gold: int, won: int) -> None:
    v.numbers[number_at(p, me, o.LAST_BID)] = bid
    v.numbers[number_at(p, me, o.PURSE)] = gold
    _set(p, v, me, o.HOLDING, 0, won)


@rule
def _hear_grimoire(
    p: Plan, v: Views, me: Seat, about: Seat, character: CharacterId, shown: CharacterId, marks: int
) -> None:
    row = steps_to(me, about, p.players)
    at = number_at(p, me, o.GRIMOIRE) + 2 * row
    v.numbers[at], v.numbers[at + 1] = character + 1, shown + 1
    for mark in range(parts.MARK_COUNT):
        _set(p, v, me, o.MARKS, row * parts.MARK_COUNT + mark, marks >> mark & 1)
    _set(p, v, me, o.SEEMS_EVIL, row, marks >> parts.IS_EVIL_MARK & 1)
    _set(p, v, me, o.SEEMS_GOOD, row, marks >> parts.IS_GOOD & 1)


@rule
def hear_secret(
    p: Plan, v: Views, kind: int, me: Seat, first: int, second: int, third: int, fourth: int
) -> None:
    if kind == events.TOKEN:
        _hear_token(p, v, me, first, second, third)
    elif kind == events.SALE:
        _hear_sale(p, v, me, first, second, third)
    elif kind == events.GRIMOIRE:
        _hear_grimoire(p, v, me, first, second, third, fourth)


@rule
def _mark(v: Views, word: int, bit: int, on: int) -> None:
    v.bits[word + (bit >> 5)] |= on << (bit & 31)


@rule
def hear_vote(p: Plan, v: Views, seat: Seat, nominee: Seat, yes: int) -> None:
    """The commonest event, so it is heard in one pass, without a branch on the vote."""
    n, words, count, at = p.players, p.words, p.number_count, p.at
    has_voted, voted_yes, voted, votes = at[o.HAS_VOTED], at[o.VOTED_YES], at[o.VOTED], at[o.VOTES]
    for me in range(n):
        voter = steps_to(me, seat, n)
        _mark(v, me * words, has_voted + voter, 1)
        _mark(v, me * words, voted_yes + voter, yes)
        _mark(v, me * words, voted + voter * n + steps_to(me, nominee, n), yes)
        v.numbers[me * count + votes] += yes
    for me in range(n if yes & _get(p, v, seat, o.DEAD, 0) and not has(v.doubled, seat) else 0):
        _mark(v, me * words, at[o.VOTE_SPENT] + steps_to(me, seat, n), 1)


@rule
def hear_own_vote(p: Plan, v: Views, me: Seat, nominee: Seat, yes: int) -> None:
    """`hear_vote`, for the voter alone."""
    word = me * p.words
    _mark(v, word, p.at[o.HAS_VOTED] + 0, 1)
    _mark(v, word, p.at[o.VOTED_YES] + 0, yes)
    _mark(v, word, p.at[o.VOTED] + steps_to(me, nominee, p.players), yes)
    v.numbers[number_at(p, me, o.VOTES)] += yes
    if yes & _get(p, v, me, o.DEAD, 0) and not has(v.doubled, me):
        _mark(v, word, p.at[o.VOTE_SPENT] + 0, 1)


@rule
def hear_announcement(p: Plan, v: Views, topic: TopicId, date: int, clue: Parts) -> None:
    for me in range(p.players):
        hear_clue(p, v, events.LEARNT, me, topic, date, clue)


@rule
def _set_phase(p: Plan, v: Views, me: Seat, phase: int, talk_round: int) -> None:
    _clear_fields(p, v, me, o.PHASE, o.PHASE)
    _set(p, v, me, o.PHASE, phase, 1)
    v.numbers[number_at(p, me, o.ROUND)] = talk_round


@rule
def hear_public(
    p: Plan, v: Views, kind: int, first: int, second: int, third: int, fourth: int
) -> None:
    n = p.players
    for me in range(n):
        actor, target = steps_to(me, first, n), steps_to(me, second, n)  # if they are seats
        if kind == events.HUDDLED:
            _set(p, v, me, o.WHISPERS, actor * n + target, 1)
        elif kind == events.SHOT:
            _set(p, v, me, o.HAS_SHOT, actor, 1)
        elif kind == events.NOMINATED:
            _set(p, v, me, o.NOMINEE, target, 1)
            _set(p, v, me, o.NOMINATORS, actor, 1)
            _set(p, v, me, o.NOMINEES, target, 1)
            _set(p, v, me, o.NOMINATED, actor * n + target, 1)
            v.numbers[number_at(p, me, o.VOTES)] = 0
        elif kind == events.TALLIED:
            _clear_fields(p, v, me, o.NOMINEE, o.BLOCK)
            if third != NONE:
                _set(p, v, me, o.BLOCK, steps_to(me, third, n), 1)
            v.numbers[number_at(p, me, o.TOP)] = min(fourth, n)
        elif kind == events.PHASE:
            _set_phase(p, v, me, first, second)
        elif kind == events.NIGHTFALL:
            _set_phase(p, v, me, events.NIGHT, 0)
            _clear_fields(p, v, me, o.NOMINEE, o.BLOCK)
            v.numbers[number_at(p, me, o.DAY)] = first
        elif kind == events.DAWN:
            _clear_fields(p, v, me, o.NOMINEE, o.FEARED)
            v.numbers[number_at(p, me, o.VOTES)] = v.numbers[number_at(p, me, o.TOP)] = 0
            for row in range(n):
                v.numbers[number_at(p, me, o.PROMISED) + row] = 0
        elif kind == events.DIED:
            _set(p, v, me, o.DEAD, actor, 1)
            _set(p, v, me, o.DIED_AT_NIGHT, actor, second)
            v.numbers[number_at(p, me, o.DIED_ON) + actor] = v.numbers[number_at(p, me, o.DAY)]
        elif kind == events.REVIVED:
            for field in range(o.DEAD, o.DIED_AT_NIGHT + 1):
                _set(p, v, me, field, actor, 0)
            v.numbers[number_at(p, me, o.DIED_ON) + actor] = 0
        elif kind == events.FEARED:
            _set(p, v, me, o.FEARED, 0, 1)
        elif kind == events.EXECUTED:
            _set(p, v, me, o.EXECUTED, actor, 1)
        elif kind == events.LOT:
            _set(p, v, me, o.LOT_FIELD, wide_place(p.for_sale, first), 1)
        elif kind == events.SEALED:
            _clear_fields(p, v, me, o.NOMINEE, o.BLOCK)
        elif kind == events.EMPOWERED:
            v.doubled |= 1 << first
