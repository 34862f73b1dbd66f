"""The seats' names, which reach terminals, pictures and language models' prompts."""

import re
from collections.abc import Iterable
from typing import Any

# Control characters, line and paragraph breaks, changes of direction, and halves of a character.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    r"""Text with a line break spelt out as `\n`, an escape as `\x1b`, and so on."""
    return _NOT_TEXT.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def seat_names(names: Any, players: int) -> tuple[str, ...]:
    """A different name for each seat, each one line of text."""
    given = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else []
    lines = tuple(one_line(name) for name in given if isinstance(name, str))
    if not len(given) == len(set(lines)) == players:
        raise ValueError(f"names must be {players} different names, not {names!r:.200}")
    return lines
