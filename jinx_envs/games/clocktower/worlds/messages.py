"""Stand-ins that spare a hasty replay the seats' observations, which no rule reads."""

from typing import Any

from jinx_envs.engine import EVERYONE, all_seats, rule, tell
from jinx_envs.engine.worlds.trail import original
from jinx_envs.games.clocktower.mechanics import messages
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.terms import NONE, Parts, Seat, TopicId
from jinx_envs.games.clocktower.worlds.state import World

_announce, _say = original(messages.announce), original(messages.say)


@rule
def _hasty_announce(s: World, kind: int, first: int, second: int, third: int, fourth: int) -> None:
    if s.brief.hasty:
        tell(s, EVERYONE, kind, first, second, third, fourth, 0, 0)
    else:
        _announce(s, kind, first, second, third, fourth)


@rule
def _hasty_say(
    s: World, seat: Seat, listener: Seat, topic: TopicId, date: int, said: Parts
) -> None:
    in_order = seat != s.brief.seat or said[1] == NONE  # another's parts come from the history
    if s.brief.hasty and listener == NONE and in_order:
        tell(s, all_seats(s.players), events.SAID, seat, topic, date, said[0], said[1], said[2])
    else:
        _say(s, seat, listener, topic, date, said)


STAND_INS: dict[Any, Any] = {messages.announce: _hasty_announce, messages.say: _hasty_say}
