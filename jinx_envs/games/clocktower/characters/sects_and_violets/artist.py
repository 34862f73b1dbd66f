from jinx_envs.engine import has, rule, steps_to
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import working_uses
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_as, counts_evil
from jinx_envs.games.clocktower.model.state import State

SUMMARY = "It may put one private yes-or-no question by day."


@rule
def _count(s: State, topic: int, a: int, b: int, bend: bool) -> int:
    """How many seats bear out a question about the whole circle."""
    found = 0
    for seat in range(s.players):
        if topic == topics.IN_PLAY:
            found += 1 if counts_as(s, seat, bend) == a else 0
        elif not has(s.alive, seat):
            continue
        elif topic != topics.DEMON_IN:
            found += counts_evil(s, seat, bend)
        elif steps_to(a, seat, s.players) <= steps_to(a, b, s.players):
            found += 1 if has(cast.DEMONS, counts_as(s, seat, bend)) else 0
    return found


@rule
def _holds(s: State, topic: int, a: int, b: int, bend: bool) -> bool:
    if topic == topics.IS_CHARACTER:
        return counts_as(s, a, bend) == b
    if topic <= topics.IS_DEMON:
        return has(cast.OF_TYPE[topic - topics.IS_TOWNSFOLK], counts_as(s, a, bend))
    if topic == topics.IS_EVIL:
        return counts_evil(s, a, bend) == 1
    if topic == topics.SAME_TEAM:
        return counts_evil(s, a, bend) == counts_evil(s, b, bend)
    return _count(s, topic, a, b, bend) > max(topic - topics.EVIL_ALIVE_1, 0)


@rule
def answer(s: State, use: int, topic: int, a: int, b: int) -> None:
    healthy = has(working_uses(s, cast.ARTIST), use)
    yes = information.yes_or_no(s, healthy, 1 if _holds(s, topic, a, b, healthy) else 0)
    given = topics.PICKS[topic]
    learn(s, use, topic, a if given else yes, yes if given == 1 else b, yes if given == 2 else NONE)
