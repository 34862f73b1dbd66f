"""The action space: a block of actions for each verb. A mask follows from the seat's prompt."""

from collections.abc import Sequence

from jinx_envs.engine import Mask, all_seats, has, lowest_bit, nth_bit, rule, seat_after
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import GOLD, Plan, State, Views
from jinx_envs.games.clocktower.view import observation as o
from jinx_envs.games.clocktower.view.encoder import number_at

SEAT_VERBS = cast.set_of(
    events.CHOOSE, events.NOMINATE, events.SHOOT, events.WHISPER, events.SUSPECT, events.TRUST
)


def blocks(
    around: Sequence[str], script: int, lots: int, max_days: int, reports: Sequence[int]
) -> list[list[str]]:
    """The names of each verb's actions, in the order of `events.VERBS`."""
    abilities = script | lots
    characters = [cast.CHARACTERS[number].name.lower() for number in cast.members_of(script)]
    marks = topics.MARKS if has(abilities, cast.SPY) else ()
    amounts = range(GOLD + 1 if lots else 0)
    rows = [topics.TOPICS[topic] for topic in reports]
    objects: dict[int, Sequence[object]] = {
        **dict.fromkeys(cast.members_of(SEAT_VERBS), around),
        **dict.fromkeys((events.PASS, events.NO, events.YES), ("",)),
        events.NAME: characters,
        events.NUMBER: range(max(topics.MAX_NUMBER, max_days) + 1),
        events.WORD: topics.WORDS if has(abilities, cast.FISHERMAN) else marks,
        events.BID: amounts,
        events.SHOOT: around if has(abilities, cast.SLAYER) else (),
        events.CLAIM: characters,
        events.PROMISE: amounts,
        events.REPORT: [row.name for row in rows],
        events.SHARE: [f"clue {place + 1}" for place in range(o.CLUES)],
        events.ASK: [row.name for row in rows if row.by_day],
    }
    return [
        [f"{verb} {thing}".strip() for thing in objects[number]]
        for number, verb in enumerate(events.VERBS)
    ]


@rule
def read_action(p: Plan, seat: int, action: int) -> tuple[int, int]:
    """An action's verb and value: a real seat, a character, a topic, or a plain number."""
    verb = 0
    for later in range(1, events.ASK + 1):  # counting is quicker than a search, which must wait
        verb += 1 if action >= p.first[later] else 0
    value = action - p.first[verb]
    if has(SEAT_VERBS, verb):
        value = seat_after(seat, value, p.players)
    elif verb == events.NAME or verb == events.CLAIM:
        value = nth_bit(p.script, value)
    elif verb == events.REPORT:
        value = p.report[value]
    elif verb == events.ASK:
        value = p.question[value]
    elif verb == events.YES:
        value = 1
    return verb, value


@rule
def _allow(mask: Mask, start: int, stop: int) -> None:
    block = mask[start:stop]
    for i in range(len(block)):
        block[i] = 1


@rule
def _allow_seats(p: Plan, mask: Mask, verb: int, seat: int, seats: int) -> None:
    n = p.players
    around, block = (seats | seats << n) >> seat, mask[p.first[verb] :]
    for steps in range(n):
        block[steps] = around >> steps & 1


@rule
def _allow_speech(p: Plan, v: Views, seat: int, mask: Mask) -> None:
    _allow(mask, p.first[events.CLAIM], p.first[events.SHARE])
    clues = number_at(p, seat, o.OWN_CLUES)
    for place in range(o.CLUES):
        mask[p.first[events.SHARE] + place] = 1 if v.numbers[clues + place * o.ROW] else 0


@rule
def _legal(p: Plan, v: Views, seat: int, mask: Mask) -> None:
    prompt, seats = v.asking[seat, events.PROMPT], v.asking[seat, events.SEATS]
    limit, first = v.asking[seat, events.LIMIT], p.first
    if prompt == events.TO_TALK or prompt == events.TO_FLOOR:
        mask[first[events.PASS]] = 1
        _allow_seats(
            p, mask, events.WHISPER if prompt == events.TO_TALK else events.NOMINATE, seat, seats
        )
        if limit & events.MAY_SHOOT:
            _allow_seats(p, mask, events.SHOOT, seat, all_seats(p.players))
        questions = limit >> 1
        while questions:
            mask[first[events.ASK] + lowest_bit(questions)] = 1
            questions &= questions - 1
    if prompt == events.TO_TALK or prompt == events.TO_WHISPER:
        _allow_speech(p, v, seat, mask)
    elif prompt == events.TO_VOTE or prompt == events.TO_ANSWER:
        mask[first[events.NO]], mask[first[events.YES]] = 1, limit
    elif prompt == events.TO_WAKE or prompt == events.TO_SEAT:
        mask[first[events.PASS]] = limit
        _allow_seats(p, mask, events.CHOOSE, seat, seats)
    elif prompt == events.TO_CHARACTER:
        script, fitting = p.script, topics.CHARACTERS_OF_PART[limit]
        for place in range(p.characters):
            mask[first[events.NAME] + place] = fitting >> lowest_bit(script) & 1
            script &= script - 1
    elif prompt != events.TO_FLOOR:
        # A range, from `seats` to `limit`.
        verb = events.BID if prompt == events.TO_BID else events.NUMBER
        start = first[events.WORD if prompt == events.TO_WORD else verb]
        _allow(mask, start + seats, start + limit + 1)


@rule
def legal(s: State, seat: int, mask: Mask) -> None:
    _legal(s.plan, s.views, seat, mask)
