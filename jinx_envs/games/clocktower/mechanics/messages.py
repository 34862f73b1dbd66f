"""The only ways for rules to reach a seat. Each logs an event and lets its audience hear it."""

from jinx_envs.engine import EVERYONE, all_seats, rule, tell
from jinx_envs.games.clocktower import topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import LOT, State
from jinx_envs.games.clocktower.topics import PARTS
from jinx_envs.games.clocktower.view import encoder


@rule
def announce(s: State, kind: int, a: int, b: int, c: int, d: int) -> None:
    tell(s, EVERYONE, kind, a, b, c, d, 0, 0)
    if kind == events.VOTED:
        encoder.hear_vote(s.plan, s.views, a, b, c)
    else:
        encoder.hear_public(s.plan, s.views, kind, a, b, c, d)


@rule
def confide(s: State, kind: int, seat: int, a: int, b: int, c: int, d: int) -> None:
    tell(s, 1 << seat, kind, seat, a, b, c, d, 0)
    encoder.hear_secret(s.plan, s.views, kind, seat, a, b, c, d)


@rule
def ask(s: State, seat: int, prompt: int, topic: int, by_lot: int, seats: int, limit: int) -> None:
    """Have a seat decide in the next beat. Its mask shows `seats` and `limit`, so mind secrets."""
    s.asked |= 1 << seat
    tell(s, 1 << seat, events.ASKED, seat, prompt, topic, by_lot, seats, limit)
    encoder.hear_prompt(s.plan, s.views, seat, prompt, topic, by_lot, seats, limit)


@rule
def acknowledge(s: State, seat: int, verb: int, value: int) -> None:
    tell(s, 1 << seat, events.CHOSE, seat, verb, value, 0, 0, 0)
    encoder.hear_choice(s.plan, s.views, seat, verb, value)


@rule
def _in_order(topic: int, a: int, b: int, c: int) -> tuple[int, int, int]:
    """Seats sorted, so that their order gives nothing away."""
    if PARTS[topic, 0] == topics.SEAT and PARTS[topic, 1] == topics.SEAT:
        a, b = min(a, b), max(a, b)
        if PARTS[topic, 2] == topics.SEAT:
            a, b, c = min(a, c), max(a, min(b, c)), max(b, c)
    return a, b, c


@rule
def learn(s: State, use: int, topic: int, a: int, b: int, c: int) -> None:
    """Give the owner of a use a clue, or a note of its choice. Absent parts are NONE."""
    seat, kind = s.owner[use], events.LEARNT_BY_LOT if use == LOT else events.LEARNT
    a, b, c = _in_order(topic, a, b, c)
    s.informed |= topics.INFORMS[topic] << seat
    tell(s, 1 << seat, kind, seat, topic, s.day, a, b, c)
    encoder.hear_clue(s.plan, s.views, kind, seat, topic, s.day, a, b, c)


@rule
def say(s: State, seat: int, listener: int, topic: int, date: int, a: int, b: int, c: int) -> None:
    """Speak to one listener, or with NONE to everyone."""
    kind, audience = events.SAID, all_seats(s.players)
    if listener != NONE:
        announce(s, events.HUDDLED, seat, listener, 0, 0)
        kind, audience = events.WHISPERED, 1 << seat | 1 << listener
    a, b, c = _in_order(topic, a, b, c)
    tell(s, audience, kind, seat, topic, date, a, b, c)
    encoder.hear_talk(s.plan, s.views, audience, kind, seat, topic, date, a, b, c)
