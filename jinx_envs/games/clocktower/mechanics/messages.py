"""The only ways for rules to reach a seat. Each logs an event and lets its audience hear it.

An event's values are named in `model.events`. A clue's three parts are NONE where it has fewer.
"""

from jinx_envs.engine import EVERYONE, NOBODY, all_seats, has, lowest_bit, rule, tell
from jinx_envs.games.clocktower.model import events, parts
from jinx_envs.games.clocktower.model.catalogue import INFORMS, PARTS
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import LOT, NONE, Parts, Seat, SeatSet, TopicId, Use
from jinx_envs.games.clocktower.view import encoder


@rule
def announce(s: State, kind: int, first: int, second: int, third: int, fourth: int) -> None:
    tell(s, EVERYONE, kind, first, second, third, fourth, 0, 0)
    if kind == events.VOTED:
        encoder.hear_vote(s.plan, s.views, first, second, third)
    else:
        encoder.hear_public(s.plan, s.views, kind, first, second, third, fourth)


@rule
def confide(
    s: State, kind: int, seat: Seat, first: int, second: int, third: int, fourth: int
) -> None:
    tell(s, 1 << seat, kind, seat, first, second, third, fourth, 0)
    encoder.hear_secret(s.plan, s.views, kind, seat, first, second, third, fourth)


@rule
def ask(
    s: State, seat: Seat, prompt: int, topic: TopicId, by_lot: int, seats: SeatSet, limit: int
) -> None:
    """Have a seat decide in the next beat. Its mask shows `seats` and `limit`, so mind secrets."""
    s.asked |= 1 << seat
    tell(s, 1 << seat, events.ASKED, seat, prompt, topic, by_lot, seats, limit)
    encoder.hear_prompt(s.plan, s.views, seat, prompt, topic, by_lot, seats, limit)


@rule
def acknowledge(s: State, seat: Seat, verb: int, value: int) -> None:
    tell(s, 1 << seat, events.CHOSE, seat, verb, value, 0, 0, 0)
    encoder.hear_choice(s.plan, s.views, seat, verb, value)


@rule
def _in_order(topic: TopicId, first: int, second: int, third: int) -> Parts:
    """Seats sorted, so that their order gives nothing away."""
    if PARTS[topic, 0] == parts.SEAT and PARTS[topic, 1] == parts.SEAT:
        first, second = min(first, second), max(first, second)
        if PARTS[topic, 2] == parts.SEAT:
            return min(first, third), max(first, min(second, third)), max(second, third)
    return first, second, third


@rule
def learn(s: State, use: Use, topic: TopicId, first: int, second: int, third: int) -> None:
    """Give a use's owner a clue, or a note of its choice. To tell any seat, give it as the use."""
    seat, kind = s.owner[use] + 0, events.LEARNT_BY_LOT if use == LOT else events.LEARNT
    clue = _in_order(topic, first, second, third)
    if has(s.proxied, use):
        tell(s, NOBODY, events.PROXIED, seat, topic, s.day, clue[0], clue[1], clue[2])
        return
    s.informed |= INFORMS[topic] << seat
    s.abnormal |= (s.bent & INFORMS[topic]) << seat
    tell(s, 1 << seat, kind, seat, topic, s.day, clue[0], clue[1], clue[2])
    encoder.hear_clue(s.plan, s.views, kind, seat, topic, s.day, clue)


@rule
def say(s: State, seat: Seat, listener: Seat, topic: TopicId, date: int, said: Parts) -> None:
    """Speak to one listener, or with NONE to everyone."""
    kind, audience = events.SAID, all_seats(s.players)
    if listener != NONE:
        announce(s, events.HUDDLED, seat, listener, 0, 0)
        kind, audience = events.WHISPERED, 1 << seat | 1 << listener
    said = _in_order(topic, said[0], said[1], said[2])
    tell(s, audience, kind, seat, topic, date, said[0], said[1], said[2])
    encoder.hear_talk(s.plan, s.views, audience, kind, seat, topic, date, said)


@rule
def proclaim(s: State, seat: Seat, topic: TopicId, said: Parts) -> None:
    """Let the town hear a seat's declaration."""
    said = _in_order(topic, said[0], said[1], said[2])
    tell(s, EVERYONE, events.DECLARED, seat, topic, s.day, said[0], said[1], said[2])
    encoder.hear_declaration(s.views, seat, topic, s.day, said)


@rule
def herald(s: State, topic: TopicId, first: int, second: int, third: int) -> None:
    """Have the Storyteller give every seat the same clue, aloud."""
    clue = _in_order(topic, first, second, third)
    tell(s, EVERYONE, events.ANNOUNCED, topic, s.day, clue[0], clue[1], clue[2], 0)
    encoder.hear_announcement(s.plan, s.views, topic, s.day, clue)


@rule
def inform_all(s: State, seats: SeatSet, topic: TopicId, first: int, second: int) -> None:
    """Give each of some seats the same clue, in private."""
    while seats:
        learn(s, lowest_bit(seats), topic, first, second, NONE)
        seats &= seats - 1


@rule
def record(s: State, use: Use, topic: TopicId, seat: Seat) -> None:
    """Show a spectator the seat that the Storyteller chose for a use. Its owner is not told."""
    tell(s, NOBODY, events.PROXIED, s.owner[use] + 0, topic, s.day, seat, NONE, NONE)


@rule
def call(s: State, seats: SeatSet, topic: TopicId) -> None:
    """Break off the day, to offer some seats one declaration. Who is called must be public."""
    s.called, s.call_topic = seats, topic


@rule
def confirm_vote(s: State, seat: Seat, yes: int) -> None:
    """Tell a secret vote to its voter alone."""
    tell(s, 1 << seat, events.VOTED, seat, s.nominee, yes, 0, 0, 0)
    encoder.hear_own_vote(s.plan, s.views, seat, s.nominee, yes)
