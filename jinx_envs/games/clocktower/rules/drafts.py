"""Large choices, taken a part at a time: reports, questions, declarations and night picks."""

from jinx_envs.engine import all_seats, rule, seat_after
from jinx_envs.games.clocktower.mechanics.messages import ask
from jinx_envs.games.clocktower.model import events, parts
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.catalogue import MOST, PARTS, PICKS, TARGETS
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import LOT, NONE, Parts, Seat, SeatSet, TopicId, Use
from jinx_envs.games.clocktower.view import encoder
from jinx_envs.games.clocktower.view import observation as o


@rule
def begin(s: State, seat: Seat, purpose: int, topic: TopicId, use: Use) -> None:
    draft = s.draft
    draft[seat, g.TOPIC], draft[seat, g.DATE], draft[seat, g.FILLED] = topic, s.day, 0
    draft[seat, g.PURPOSE], draft[seat, g.USE] = purpose, use
    for part in range(parts.MAX_PARTS):
        draft[seat, g.PART + part] = NONE


@rule
def add_part(s: State, seat: Seat, value: int) -> None:
    s.draft[seat, g.PART + s.draft[seat, g.FILLED]] = value
    s.draft[seat, g.FILLED] += 1


@rule
def parts_of(s: State, seat: Seat) -> Parts:
    draft = s.draft
    return draft[seat, g.PART] + 0, draft[seat, g.PART + 1] + 0, draft[seat, g.PART + 2] + 0


@rule
def copy_clue(s: State, seat: Seat, place: int) -> None:
    """Draft a truthful report of one of a seat's own clues. No listener can tell it from a lie."""
    at = encoder.number_at(s.plan, seat, o.OWN_CLUES) + place * o.ROW
    numbers = s.views.numbers
    topic = numbers[at] - 1
    begin(s, seat, g.REPORTING, topic, NONE)
    s.draft[seat, g.DATE] = numbers[at + 1]
    for part in range(parts.MAX_PARTS):
        value = numbers[at + 2 + part] - 1
        seated = parts.is_seat(PARTS[topic, part])
        add_part(s, seat, seat_after(seat, value, s.players) if seated else value)


@rule
def within_targets(s: State, seat: Seat, topic: TopicId) -> SeatSet:
    """The seats that a topic's picks may fall on."""
    seats = all_seats(s.players) & ~(1 << seat if TARGETS[topic] & parts.OTHERS else 0)
    seats &= s.alive if TARGETS[topic] & parts.LIVING else seats
    return seats & ~s.alive if TARGETS[topic] & parts.DEAD else seats


@rule
def seat_picks(topic: TopicId) -> int:
    count = 0
    for place in range(PICKS[topic]):
        count += 1 if parts.is_seat(PARTS[topic, place]) else 0
    return count


@rule
def _open_seats(s: State, seat: Seat, topic: TopicId, filled: int) -> SeatSet:
    purpose, seats = s.draft[seat, g.PURPOSE], all_seats(s.players)
    if purpose == g.CHOOSING and parts.is_seat(PARTS[topic, filled - 1]):
        seats = s.views.asking[seat, events.SEATS] + 0
    elif purpose == g.CHOOSING or purpose == g.DECLARING:
        seats = within_targets(s, seat, topic)
    distinct = purpose == g.CHOOSING or PARTS[topic, filled] == parts.SEAT
    for earlier in range(filled if distinct else 0):
        if parts.is_seat(PARTS[topic, earlier]):
            seats &= ~(1 << s.draft[seat, g.PART + earlier])
    return seats


@rule
def ask_for_more(s: State, seat: Seat) -> bool:
    """Ask for the draft's next part. False if it is complete."""
    topic, filled = s.draft[seat, g.TOPIC] + 0, s.draft[seat, g.FILLED] + 0
    part, by_lot = PARTS[topic, filled], 1 if s.draft[seat, g.USE] == LOT else 0
    if s.draft[seat, g.PURPOSE] != g.REPORTING and filled == PICKS[topic]:
        return False
    if parts.is_seat(part):
        ask(s, seat, events.TO_SEAT, topic, by_lot, _open_seats(s, seat, topic, filled), 0)
        return True
    if part == parts.NO_PART:
        prompt, least, most = events.TO_WHEN, 1, s.day
    elif part == parts.ANSWER:
        prompt, least, most = events.TO_ANSWER, 0, 1
    elif part == parts.MARK:
        prompt, least, most = events.TO_WORD, 0, parts.MARK_COUNT - 1
    elif part == parts.ADVICE:
        prompt, least, most = events.TO_WORD, parts.EXECUTE, parts.DOUBT
    elif part >= parts.FIRST_CHARACTER_PART:
        prompt, least, most = events.TO_CHARACTER, 0, part
    else:
        prompt, least = events.TO_NUMBER, 0
        most = parts.MAX_COUNT if part == parts.COUNT else MOST[topic, filled]
    if least == most:  # on day 1 a report can only date from then
        return False
    ask(s, seat, prompt, topic, by_lot, least, most)
    return True
