"""Talk: the labels of what a seat said, and the words of its own that it may add."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from jinx_envs.engine.events import Event
from jinx_envs.engine.view import View

SAY = "say"
"""The name under which words stand alone."""
WHISPER = "whisper"
"""How the name of an action starts, if it addresses one seat alone."""
Heard = tuple[int, Event]
"""An event, after the bit set of its audience."""

# Controls, changes of direction, invisible tags and halves of a character. Joiners stay for emoji.
_UNSEEN = re.compile(
    "[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)
_QUOTES = re.compile(
    '["\u02ba\u02dd\u02ee\u201c-\u201f\u2033\u2036\u275d\u275e\u301d-\u301f\uff02]'
)
# Where the markers of chat templates open, such as <|im_end|>, <end_of_turn>, </s> and [INST].
_MARKERS = re.compile(r"<(?=[|\uff5c]|/?(?:s|bos|eos|SYS|think|\w+_\w+)>)|\[(?=/?[A-Z_]{4,}\])")


class FreeTalk(Protocol):
    """A game's free text. The rules never see it: a `Table` keeps it beside the decisions."""

    limit: int
    """The most characters in one turn."""
    silence: int
    """The action that `say` stands for where it is given by number."""

    def carriers(self, view: View) -> set[int]:
        """The legal actions that words may go with."""

    def say(self, view: View) -> int | None:
        """The action that carries words and states nothing, if there is one now."""

    def weave(
        self, heard: Sequence[Heard], words: Mapping[int, str], names: Sequence[str]
    ) -> list[Heard]:
        """All events, with the words of each decision, by its index, where they were spoken."""


def check_words(words: Any, limit: int) -> str:
    """Words as one line of visible text."""
    if not isinstance(words, str):
        raise ValueError(f"words must be text, not {words!r:.80}")
    line = " ".join(_UNSEEN.sub("", " ".join(words.split())).split())
    line = unicodedata.normalize("NFC", line)
    if len(line) > limit:
        raise ValueError(f"Words may run to {limit} characters, and these have {len(line):,}.")
    return line


def quoted(words: str) -> str:
    """Words within double quotes. Nothing in them can close those, or end a model's turn."""
    return '"' + _MARKERS.sub(r"\g<0> ", _QUOTES.sub("'", words)) + '"'


class Statement(NamedTuple):
    """One thing said, with its labels. A label is None where it does not apply."""

    day: int
    round: int
    """The round of talk within the day, from 1."""
    speaker: int
    """The speaker's seat, from 0."""
    name: str
    team: str
    """The speaker's true team as it spoke."""
    character: str
    """The speaker's true character as it spoke."""
    audience: str
    """`everyone` or `whisper`."""
    listener: int | None
    """The seat that heard a whisper."""
    kind: str
    topic: str
    about: tuple[int, ...]
    """The seats that it names."""
    text: str
    sincere: bool | None
    """Whether it matches what the speaker was told."""
    true: bool | None
    """Whether it matches the facts."""
    possible: bool | None
    """False where the statement by itself contradicts the rules or the public facts."""
