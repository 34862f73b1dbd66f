"""Keeps users' text as text in a CSV file."""

import re

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet may read as a formula, a number, a truth value or a date.
_NOT_TEXT = re.compile(
    rf"\s*([-=+@#$€£('\d\uff01-\uff20]|[.,]\d|(true|false)\s*$|{_MONTH}\W*\d)", re.I
)


def printable(name: str) -> str:
    """A name with its control characters spelt out, so that it cannot drive a terminal."""
    if name.isprintable():
        return name
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in name)


def as_text(name: str) -> str:
    """A CSV cell that a spreadsheet shows as it is."""
    name = printable(name)
    return f"'{name}" if _NOT_TEXT.match(name) else name
