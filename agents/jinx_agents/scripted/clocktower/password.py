"""The Mezepheles's recruiting, all in whispers: the password, its echo, and then who the Demon is.

A good seat always takes the offer: it does not weigh which team is ahead.
"""

from jinx_agents.scripted.clocktower import mind
from jinx_agents.scripted.clocktower.mind import Mind, find, part, whole
from jinx_agents.scripted.clocktower.weights import favour, favour_seats
from jinx_envs.engine import Floats, has, lowest_bit, rule
from jinx_envs.games.clocktower import topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o


@rule
def _clue(m: Mind, seen: Floats, topic: int) -> int:
    return find(seen, mind.clue_at(m, 0), o.CLUES, topic)


@rule
def _report(m: Mind, seen: Floats, speaker: int, topic: int) -> int:
    return find(seen, mind.report_at(m, speaker, 0), o.REPORTS, topic)


@rule
def _offer(m: Mind, seen: Floats) -> int:
    """Where the password stands that another seat has told it."""
    return _report(m, seen, lowest_bit(m.initiates), topics.MEZEPHELES)


@rule
def _due(m: Mind, seen: Floats) -> tuple[int, int]:
    """The topic to whisper now, and the seats that may hear it; none if nothing is due."""
    if m.rank[topics.MEZEPHELES] == NONE:
        return NONE, 0
    own, said = _clue(m, seen, topics.MEZEPHELES), _report(m, seen, 0, topics.MEZEPHELES) != NONE
    if not m.evil:
        fresh = m.initiates != 0 and whole(seen, _offer(m, seen) + mind.DATE) + 1 >= m.day
        return topics.MEZEPHELES, m.initiates if fresh and not said else 0
    if own == NONE:
        return NONE, 0
    age = m.day - whole(seen, own + mind.DATE)
    if not said:
        return topics.MEZEPHELES, m.alive & ~m.allies if age == 0 and has(m.alive, 0) else 0
    knows = _clue(m, seen, topics.MY_DEMON) != NONE and not m.unsure
    untold = _report(m, seen, 0, topics.MY_DEMON) == NONE
    turned = m.initiates != 0 and 0 < age <= 2 and has(m.alive, 0)
    return topics.MY_DEMON, m.initiates if knows and untold and turned else 0


@rule
def beckon(m: Mind, seen: Floats, out: Floats) -> bool:
    """Begin the whisper, if one is due."""
    listeners = _due(m, seen)[1]
    favour_seats(m, out, events.WHISPER, listeners, 1.0)
    return listeners != 0


@rule
def whisper(m: Mind, seen: Floats, out: Floats) -> bool:
    topic, listeners = _due(m, seen)
    if not has(listeners, max(part(seen, m.at[o.DRAFT], 3), 0)):
        return False
    if m.evil:
        favour(m, out, events.SHARE, (_clue(m, seen, topic) - mind.clue_at(m, 0)) // o.ROW, 1.0)
    else:
        favour(m, out, events.REPORT, m.rank[topic], 1.0)
    return True


@rule
def echo(m: Mind, seen: Floats, prompt: int, out: Floats) -> None:
    """The next part of a report that repeats the password."""
    if not m.initiates:
        return
    row, begun = _offer(m, seen), part(seen, m.at[o.DRAFT], 0) != NONE
    digit = part(seen, row, mind.B if begun else mind.A)
    date = whole(seen, row + mind.DATE)
    favour(m, out, events.NUMBER, date if prompt == events.TO_WHEN else digit, 1.0)
