"""Where a topic falls in the night order."""

from jinx_envs.games.clocktower import topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model.night_order import FIRST_NIGHT, OTHER_NIGHTS


def night_steps(night: int) -> tuple[int, ...]:
    return FIRST_NIGHT if night == 1 else OTHER_NIGHTS


def step_of(topic: int, night: int) -> int:
    """The place of a topic's own step, or else of its ability's; NONE if that night has neither."""
    steps = night_steps(night)
    for step in (topic, topics.TOPICS[topic].source):
        if step in steps:
            return steps.index(step)
    return NONE
