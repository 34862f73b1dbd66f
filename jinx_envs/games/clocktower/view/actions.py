"""The action space: a block of actions for each verb. A mask follows from the seat's prompt."""

from collections.abc import Sequence

from jinx_envs.engine import Mask, all_seats, has, lowest_bit, nth_bit, rule, seat_after
from jinx_envs.games.clocktower.model import catalogue, events, parts
from jinx_envs.games.clocktower.model.catalogue import ALSO, MOST, PARTS
from jinx_envs.games.clocktower.model.plan import Plan, bit_of, character_at, on_script, wide_member
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import GOLD, Seat, SeatSet, TopicId, members_of, set_of
from jinx_envs.games.clocktower.model.views import Views
from jinx_envs.games.clocktower.view import encoder
from jinx_envs.games.clocktower.view import observation as o

SEAT_VERBS = set_of(
    events.CHOOSE, events.NOMINATE, events.SHOOT, events.WHISPER, events.SUSPECT, events.TRUST
)


def _names(topics: Sequence[TopicId]) -> list[str]:
    return [catalogue.TOPICS[topic].name for topic in topics]


def blocks(setup: Setup, around: Sequence[str]) -> list[list[str]]:
    """The names of each verb's actions, in the order of `events.VERBS`."""
    characters = [catalogue.CHARACTERS[number].name.lower() for number in setup.script]
    marks = parts.MARKS if setup.has_part(parts.MARK) else ()
    amounts = range(GOLD + 1 if setup.lots else 0)
    objects: dict[int, Sequence[object]] = {
        **dict.fromkeys(members_of(SEAT_VERBS), around),
        **dict.fromkeys((events.PASS, events.NO, events.YES), ("",)),
        events.NAME: characters,
        events.NUMBER: range(max(parts.MAX_NUMBER, setup.max_days) + 1),
        events.WORD: parts.WORDS if setup.has_part(parts.ADVICE) else marks,
        events.BID: amounts,
        events.SHOOT: around if setup.shooter in setup.abilities else (),
        events.CLAIM: characters,
        events.PROMISE: amounts,
        events.REPORT: _names(setup.reports),
        events.SHARE: [f"clue {place + 1}" for place in range(o.CLUES)],
        events.ASK: _names(setup.questions),
        events.DECLARE: _names(setup.declarations),
    }
    return [
        [f"{verb} {thing}".strip() for thing in objects[number]]
        for number, verb in enumerate(events.VERBS)
    ]


@rule
def read_action(p: Plan, seat: Seat, action: int) -> tuple[int, int]:
    """An action's verb and value: a real seat, a character, a topic, or a plain number."""
    verb = 0
    for later in range(1, events.DECLARE + 1):  # counting is quicker than a search, which must wait
        verb += 1 if action >= p.first[later] else 0
    value = action - p.first[verb]
    if has(SEAT_VERBS, verb):
        value = seat_after(seat, value, p.players)
    elif verb == events.NAME or verb == events.CLAIM:
        value = character_at(p, nth_bit(p.script, value))
    elif verb == events.REPORT:
        value = wide_member(p.reports, value)
    elif verb >= events.ASK:
        value = p.question[action - p.first[events.ASK]]
    elif verb == events.YES:
        value = 1
    return verb, value


@rule
def _allow(mask: Mask, start: int, stop: int) -> None:
    block = mask[start:stop]
    for i in range(len(block)):
        block[i] = 1


@rule
def _allow_seats(p: Plan, mask: Mask, verb: int, seat: Seat, seats: SeatSet) -> None:
    n = p.players
    around, block = (seats | seats << n) >> seat, mask[p.first[verb] :]
    for steps in range(n):
        block[steps] = around >> steps & 1


@rule
def _allow_characters(p: Plan, mask: Mask, topic: TopicId, part: int) -> None:
    script, fitting = p.script, on_script(p, parts.TYPES_OF_PART[part])
    fitting |= bit_of(p, ALSO[topic]) if fitting else 0
    for place in range(p.characters if fitting else 0):
        mask[p.first[events.NAME] + place] = fitting >> lowest_bit(script) & 1
        script &= script - 1


@rule
def _allow_first_pick(p: Plan, mask: Mask, topic: TopicId) -> None:
    """At night, where that is no seat."""
    part = PARTS[topic, 0]
    if part == parts.ANSWER:
        mask[p.first[events.NO]] = mask[p.first[events.YES]] = 1
    elif part == parts.NUMBER:
        _allow(mask, p.first[events.NUMBER] + 0, p.first[events.NUMBER] + MOST[topic, 0] + 1)
    else:
        _allow_characters(p, mask, topic, part)


@rule
def _allow_speech(p: Plan, v: Views, seat: Seat, mask: Mask) -> None:
    _allow(mask, p.first[events.CLAIM], p.first[events.SHARE])
    clues = encoder.number_at(p, seat, o.OWN_CLUES)
    for place in range(o.CLUES):
        mask[p.first[events.SHARE] + place] = 1 if v.numbers[clues + place * o.ROW] else 0


@rule
def fill_mask(p: Plan, v: Views, seat: Seat, mask: Mask) -> None:
    prompt, seats = v.asking[seat, events.PROMPT], v.asking[seat, events.SEATS] + 0
    limit, first = v.asking[seat, events.LIMIT] + 0, p.first
    if prompt == events.TO_TALK or prompt == events.TO_FLOOR:
        mask[first[events.PASS]] = 0 if limit & events.MAY_NOT_PASS else 1
        _allow_seats(
            p, mask, events.WHISPER if prompt == events.TO_TALK else events.NOMINATE, seat, seats
        )
        if limit & events.MAY_SHOOT:
            _allow_seats(p, mask, events.SHOOT, seat, all_seats(p.players))
        if limit & ~(events.MAY_NOT_PASS | events.MAY_SHOOT):
            for place in range(first[events.DECLARE + 1] - first[events.ASK]):
                mask[first[events.ASK] + place] = limit >> p.question_bit[place] & 1
    if prompt == events.TO_TALK or prompt == events.TO_WHISPER:
        _allow_speech(p, v, seat, mask)
    elif prompt == events.TO_VOTE or prompt == events.TO_ANSWER:
        mask[first[events.NO]], mask[first[events.YES]] = 1 - seats, limit  # the least, and most
    elif prompt == events.TO_WAKE or prompt == events.TO_SEAT:
        mask[first[events.PASS]] = limit
        _allow_seats(p, mask, events.CHOOSE, seat, seats)
        if prompt == events.TO_WAKE and not seats:
            _allow_first_pick(p, mask, v.asking[seat, events.SUBJECT] + 0)
    elif prompt == events.TO_CHARACTER:
        _allow_characters(p, mask, v.asking[seat, events.SUBJECT] + 0, limit)
    elif prompt != events.TO_FLOOR:
        # A range, from `seats` to `limit`.
        verb = events.BID if prompt == events.TO_BID else events.NUMBER
        start = first[events.WORD if prompt == events.TO_WORD else verb]
        _allow(mask, start + seats, start + limit + 1)
