"""Large choices, taken a part at a time: reports, questions and night picks."""

from jinx_envs.engine import all_seats, rule, seat_after
from jinx_envs.games.clocktower import topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.messages import ask
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.state import LOT, State
from jinx_envs.games.clocktower.topics import PARTS, PICKS
from jinx_envs.games.clocktower.view import observation as o
from jinx_envs.games.clocktower.view.encoder import is_seat, number_at


@rule
def begin(s: State, seat: int, purpose: int, topic: int, use: int) -> None:
    draft = s.draft
    draft[seat, g.TOPIC], draft[seat, g.DATE], draft[seat, g.FILLED] = topic, s.day, 0
    draft[seat, g.PURPOSE], draft[seat, g.USE] = purpose, use
    for part in range(topics.MAX_PARTS):
        draft[seat, g.PART + part] = NONE


@rule
def add_part(s: State, seat: int, value: int) -> None:
    s.draft[seat, g.PART + s.draft[seat, g.FILLED]] = value
    s.draft[seat, g.FILLED] += 1


@rule
def copy_clue(s: State, seat: int, place: int) -> None:
    """Draft a truthful report of one of a seat's own clues. No listener can tell it from a lie."""
    at = number_at(s.plan, seat, o.OWN_CLUES) + place * o.ROW
    numbers = s.views.numbers
    topic = numbers[at] - 1
    begin(s, seat, g.REPORTING, topic, NONE)
    s.draft[seat, g.DATE] = numbers[at + 1]
    for part in range(topics.MAX_PARTS):
        value = numbers[at + 2 + part] - 1
        add_part(
            s, seat, seat_after(seat, value, s.players) if is_seat(PARTS[topic, part]) else value
        )


@rule
def _ask_for_seat(s: State, seat: int, part: int) -> None:
    topic, filled = s.draft[seat, g.TOPIC], s.draft[seat, g.FILLED]
    choosing = s.draft[seat, g.PURPOSE] == g.CHOOSING
    seats = s.views.asking[seat, events.SEATS] if choosing else all_seats(s.players)
    for earlier in range(filled if choosing or part == topics.SEAT else 0):
        if is_seat(PARTS[topic, earlier]):
            seats &= ~(1 << s.draft[seat, g.PART + earlier])
    ask(s, seat, events.TO_SEAT, topic, 1 if s.draft[seat, g.USE] == LOT else 0, seats, 0)


@rule
def ask_for_more(s: State, seat: int) -> bool:
    """Ask for the draft's next part. False if it is complete."""
    topic, filled = s.draft[seat, g.TOPIC], s.draft[seat, g.FILLED]
    part, reporting = PARTS[topic, filled], s.draft[seat, g.PURPOSE] == g.REPORTING
    if not reporting and filled == PICKS[topic]:
        return False
    if is_seat(part):
        _ask_for_seat(s, seat, part)
        return True
    if part == topics.NO_PART:
        prompt, least, most = events.TO_WHEN, 1, s.day
    elif part == topics.ANSWER:
        prompt, least, most = events.TO_ANSWER, 0, 1
    elif part == topics.MARK:
        prompt, least, most = events.TO_WORD, 0, topics.MARK_COUNT - 1
    elif part == topics.ADVICE:
        prompt, least, most = events.TO_WORD, topics.EXECUTE, topics.DOUBT
    elif part >= topics.FIRST_CHARACTER_PART:
        prompt, least, most = events.TO_CHARACTER, 0, part
    else:
        prompt, least = events.TO_NUMBER, 0
        most = topics.MAX_COUNT if part == topics.COUNT else topics.MAX_NUMBER
    if least == most:  # on day 1 a report can only date from then
        return False
    ask(s, seat, prompt, topic, 1 if s.draft[seat, g.USE] == LOT else 0, least, most)
    return True
