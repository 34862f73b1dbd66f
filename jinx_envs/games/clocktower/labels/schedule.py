"""Where a topic falls in the night order."""

from jinx_envs.games.clocktower import topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model.catalogue import OWN_TOPIC, STEPS
from jinx_envs.games.clocktower.rules import night_order


def _topics(order: list[int]) -> tuple[int, ...]:
    steps = (STEPS[step] for step in order if step != night_order.NEW_TOKENS)
    return tuple(int(OWN_TOPIC[s.source]) if s.topic == NONE else s.topic for s in steps)


FIRST_NIGHT, OTHER_NIGHTS = map(_topics, (night_order.FIRST_NIGHT, night_order.OTHER_NIGHTS))


def night_steps(night: int) -> tuple[int, ...]:
    return FIRST_NIGHT if night == 1 else OTHER_NIGHTS


def step_of(topic: int, night: int) -> int:
    """The place of a topic's own step, or else of its ability's; NONE if that night has neither."""
    steps = night_steps(night)
    for step in (topic, OWN_TOPIC[topics.TOPICS[topic].source]):
        if step != NONE and step in steps:
            return steps.index(step)
    return NONE
