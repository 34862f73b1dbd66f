"""Keeps users' text as text in a CSV file."""

import re

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet may read as a formula, a number, a truth value or a date.
_NOT_TEXT = re.compile(
    rf"\s*([-=+@#$€£('\d\uff01-\uff20]|[.,]\d|(true|false)\s*$|{_MONTH}\W*\d)", re.I
)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(name: str) -> str:
    """A name with its control characters spelt out, so that it cannot drive a terminal."""
    if name.isprintable():
        return name
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in name)


def as_typed(prose: str) -> str:
    """Like `printable`, but it keeps what writing needs: lines, tabs, joiners and any space."""
    return _CONTROL.sub(lambda found: printable(found[0]), prose.replace("\r\n", "\n"))


def as_text(name: str, prose: bool = False) -> str:
    """A CSV cell that a spreadsheet shows as it is."""
    name = as_typed(name) if prose else printable(name)
    return f"'{name}" if _NOT_TEXT.match(name) else name
