"""Where a topic falls in the night order."""

from functools import lru_cache

from jinx_envs.games.clocktower.model.catalogue import STEPS, TOPICS, Step
from jinx_envs.games.clocktower.model.script_rules import ScriptRules
from jinx_envs.games.clocktower.model.terms import NONE, TopicId
from jinx_envs.games.clocktower.rules.night_order import steps_under


@lru_cache(maxsize=256)
def night_steps(rules: ScriptRules, night: int) -> tuple[Step, ...]:
    return tuple(STEPS[each] for each in steps_under(rules, int(night != 1)) if each >= 0)


@lru_cache(maxsize=4096)
def places_of(rules: ScriptRules, topic: TopicId, night: int) -> list[int]:
    """The steps that ask for a topic's picks, or else those of its ability."""
    asked = any(step.topic == topic for step in STEPS)
    return [
        place
        for place, step in enumerate(night_steps(rules, night))
        if (step.topic == topic if asked else step.source == TOPICS[topic].source)
    ]


def place_of(rules: ScriptRules, topic: TopicId, night: int) -> int:
    """The first of them, or NONE if that night has none."""
    return min(places_of(rules, topic, night), default=NONE)
