"""Every topic, by number: what can be learnt, chosen, asked, declared and said.

A clue and a claim of one have the same form: a topic, the night or day that it dates from, and up
to three parts. Each topic is a constant here, under its name in capitals, such as `FORTUNE_TELLER`
or `ARTIST_IS_EVIL`. Only a classic character's own topic has the same number as the character.
"""

from typing import TYPE_CHECKING

from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import catalogue, parts, speech
from jinx_envs.games.clocktower.model.catalogue import INFORMS, PARTS, PICKS, SOURCE, TARGETS, Topic
from jinx_envs.games.clocktower.model.parts import MARKS, PART_NAMES, TYPES_OF_PART, WORDS
from jinx_envs.games.clocktower.model.speech import STATEMENTS
from jinx_envs.games.clocktower.model.terms import MAX_TOPICS

__all__ = [
    "INFORMS", "MARKS", "MAX_TOPICS", "PARTS", "PART_NAMES", "PICKS", "SOURCE", "STATEMENTS",
    "TARGETS", "TOPICS", "TYPES_OF_PART", "WORDS", "Topic",
]  # fmt: skip

TOPICS = dict(sorted(catalogue.TOPICS.items()))
_NUMBERS = {topic.name: number for number, topic in TOPICS.items()}
_SHORT_NAMES = {
    "NO_TOWNSFOLK": "washerwoman zero",
    "NO_OUTSIDERS": "librarian zero",
    "NO_MINIONS": "investigator zero",
    "HIDDEN_TOKEN": "spy hidden",
    **{cast.constant_name(name[7:]): name for name in _NUMBERS if name.startswith("artist ")},
}

globals().update({cast.constant_name(name): number for name, number in _NUMBERS.items()})
globals().update({short: _NUMBERS[name] for short, name in _SHORT_NAMES.items()})
for _module in (parts, speech):  # the kinds of part, the marks, the advice and the statements
    globals().update({k: v for k, v in vars(_module).items() if k.isupper() and type(v) is int})
if TYPE_CHECKING:

    def __getattr__(name: str) -> int: ...
