"""Where a topic falls in the night order."""

from functools import cache

from jinx_envs.games.clocktower.model.catalogue import STEPS, TOPICS, Step
from jinx_envs.games.clocktower.model.terms import NONE, TopicId
from jinx_envs.games.clocktower.rules.night_order import FIRST_NIGHT, OTHER_NIGHTS


@cache
def night_steps(night: int) -> tuple[Step, ...]:
    return tuple(STEPS[each] for each in (FIRST_NIGHT if night == 1 else OTHER_NIGHTS) if each >= 0)


@cache
def places_of(topic: TopicId, night: int) -> list[int]:
    """The steps that ask for a topic's picks, or else those of its ability."""
    asked = any(step.topic == topic for step in STEPS)
    return [
        place
        for place, step in enumerate(night_steps(night))
        if (step.topic == topic if asked else step.source == TOPICS[topic].source)
    ]


def place_of(topic: TopicId, night: int) -> int:
    """The first of them, or NONE if that night has none."""
    return min(places_of(topic, night), default=NONE)
