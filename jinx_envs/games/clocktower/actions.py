"""The action space: a block of actions for each verb. A mask follows from the seat's prompt."""

from collections.abc import Sequence

from jinx_envs.engine import Mask, all_seats, has, lowest_bit, nth_bit, rule, seat_after
from jinx_envs.games.clocktower import cast, news, topics
from jinx_envs.games.clocktower import observation as o
from jinx_envs.games.clocktower.hearing import number_at
from jinx_envs.games.clocktower.state import GOLD, Plan, State, Views

SEAT_VERBS = cast.set_of(
    news.CHOOSE, news.NOMINATE, news.SHOOT, news.WHISPER, news.SUSPECT, news.TRUST
)


def blocks(
    around: Sequence[str], script: int, lots: int, max_days: int, reports: Sequence[int]
) -> list[list[str]]:
    """The names of each verb's actions, in the order of `news.VERBS`."""
    abilities = script | lots
    characters = [cast.CHARACTERS[number].name.lower() for number in cast.members_of(script)]
    marks = topics.MARKS if has(abilities, cast.SPY) else ()
    amounts = range(GOLD + 1 if lots else 0)
    rows = [topics.TOPICS[topic] for topic in reports]
    objects: dict[int, Sequence[object]] = {
        **dict.fromkeys(cast.members_of(SEAT_VERBS), around),
        **dict.fromkeys((news.PASS, news.NO, news.YES), ("",)),
        news.NAME: characters,
        news.NUMBER: range(max(topics.MAX_NUMBER, max_days) + 1),
        news.WORD: topics.WORDS if has(abilities, cast.FISHERMAN) else marks,
        news.BID: amounts,
        news.SHOOT: around if has(abilities, cast.SLAYER) else (),
        news.CLAIM: characters,
        news.PROMISE: amounts,
        news.REPORT: [row.name for row in rows],
        news.SHARE: [f"clue {place + 1}" for place in range(o.CLUES)],
        news.ASK: [row.name for row in rows if row.by_day],
    }
    return [
        [f"{verb} {thing}".strip() for thing in objects[number]]
        for number, verb in enumerate(news.VERBS)
    ]


@rule
def read_action(p: Plan, seat: int, action: int) -> tuple[int, int]:
    """An action's verb and value: a real seat, a character, a topic, or a plain number."""
    verb = 0
    for later in range(1, news.ASK + 1):  # counting is quicker than a search, which must wait
        verb += 1 if action >= p.first[later] else 0
    value = action - p.first[verb]
    if has(SEAT_VERBS, verb):
        value = seat_after(seat, value, p.players)
    elif verb == news.NAME or verb == news.CLAIM:
        value = nth_bit(p.script, value)
    elif verb == news.REPORT:
        value = p.report[value]
    elif verb == news.ASK:
        value = p.question[value]
    elif verb == news.YES:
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
    _allow(mask, p.first[news.CLAIM], p.first[news.SHARE])
    clues = number_at(p, seat, o.OWN_CLUES)
    for place in range(o.CLUES):
        mask[p.first[news.SHARE] + place] = 1 if v.numbers[clues + place * o.ROW] else 0


@rule
def _legal(p: Plan, v: Views, seat: int, mask: Mask) -> None:
    prompt, seats = v.asking[seat, news.PROMPT], v.asking[seat, news.SEATS]
    limit, first = v.asking[seat, news.LIMIT], p.first
    if prompt == news.TO_TALK or prompt == news.TO_FLOOR:
        mask[first[news.PASS]] = 1
        _allow_seats(
            p, mask, news.WHISPER if prompt == news.TO_TALK else news.NOMINATE, seat, seats
        )
        if limit & news.MAY_SHOOT:
            _allow_seats(p, mask, news.SHOOT, seat, all_seats(p.players))
        questions = limit >> 1
        while questions:
            mask[first[news.ASK] + lowest_bit(questions)] = 1
            questions &= questions - 1
    if prompt == news.TO_TALK or prompt == news.TO_WHISPER:
        _allow_speech(p, v, seat, mask)
    elif prompt == news.TO_VOTE or prompt == news.TO_ANSWER:
        mask[first[news.NO]], mask[first[news.YES]] = 1, limit
    elif prompt == news.TO_WAKE or prompt == news.TO_SEAT:
        mask[first[news.PASS]] = limit
        _allow_seats(p, mask, news.CHOOSE, seat, seats)
    elif prompt == news.TO_CHARACTER:
        script, fitting = p.script, topics.CHARACTERS_OF_PART[limit]
        for place in range(p.characters):
            mask[first[news.NAME] + place] = fitting >> lowest_bit(script) & 1
            script &= script - 1
    elif prompt != news.TO_FLOOR:
        # A range, from `seats` to `limit`.
        verb = news.BID if prompt == news.TO_BID else news.NUMBER
        start = first[news.WORD if prompt == news.TO_WORD else verb]
        _allow(mask, start + seats, start + limit + 1)


@rule
def legal(s: State, seat: int, mask: Mask) -> None:
    _legal(s.plan, s.views, seat, mask)
