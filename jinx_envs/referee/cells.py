"""Names and numbers as people type them."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

MAX_CELL = 300
MAX_LISTED = 8

_BLANKS = frozenset(
    ("", "none", "no", "n/a", "na", "nothing", "pass", "no move", "no bid", "nobody", "no one")
)
_CONTROLS = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]|"
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019\u201a\u02bc", "'"),
        **dict.fromkeys("\u201c\u201d\u201e\xab\xbb\u300c\u300d", '"'),
        **dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-"),
        **dict.fromkeys("\u3001\u060c", ","),
        "\u3002": ".",
        # Capitals lose these differences: the Turkish dotless i, and the Greek accents.
        "\u0131": "i",
        **{vowel: unicodedata.normalize("NFD", vowel)[0] for vowel in "άέήίόύώ"},
        **dict.fromkeys("\u200c\u200d\ufe0f"),
    }
)
_DECIMAL = re.compile(r"[+-]?\d+(?:[.,]\d*)?(?:e[+-]?\d{1,2})?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,]0+)?")


class Covered(str):
    """An empty place under a merged cell that starts further left."""


class Formula(str):
    """The text of a formula whose workbook was saved without results."""


def tidy(cell: object) -> str:
    """A cell as one line that is safe to print."""
    if cell is None or (isinstance(cell, float) and cell != cell):  # data frames pad with NaN
        return ""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = _CONTROLS.sub("", " ".join(str(cell).split()))
    return unicodedata.normalize("NFC", " ".join(text.split()))


def fold(cell: object) -> str:
    """A cell without the differences of case, width and punctuation that keyboards make."""
    text = tidy(cell)
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN).replace("i\u0307", "i")


def is_blank(cell: object) -> bool:
    """Whether a cell is empty, or says that it is."""
    return fold(cell).strip("-.!()' ") in _BLANKS


def quoted(cell: object) -> str:
    text = tidy(cell)
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def listed(names: Sequence[str]) -> str:
    if len(names) > MAX_LISTED:
        names = [*names[: MAX_LISTED - 1], f"{len(names) - MAX_LISTED + 1:,} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def player_key(cell: object) -> str:
    """What all spellings of one player's name have in common."""
    return fold(cell).lstrip("@ ")


def read_player(cell: object) -> tuple[str, str]:
    """The name to show, and its key."""
    name = tidy(cell)
    key = player_key(name)
    if not key:
        raise ValueError("the player has no name")
    if len(name) > MAX_CELL:
        raise ValueError(f"the name {quoted(name)} is longer than {MAX_CELL} characters")
    return name, key


def read_whole(what: str, cell: object, low: int, high: int, bounds: str = "") -> int:
    """A whole number in a range. `bounds` ends the refusal of one outside it."""
    text = fold(cell).removesuffix("gold").strip("'\"= ")
    if not text:
        raise ValueError(f"the {what} is missing")
    readings = set()
    if len(text) <= MAX_CELL:
        if _DECIMAL.fullmatch(text) and (value := Decimal(text.replace(",", "."))) == int(value):
            readings.add(int(value))
        if grouped := _GROUPED.fullmatch(text):
            readings.add(int(grouped[1].replace(grouped[2], "")))
    if not readings:
        raise ValueError(f"the {what} {quoted(cell)} is not a whole number")
    # "1.000" is a thousand only where 1 cannot be meant, and never silently 1.
    number, smaller = max(readings, key=abs), min(readings, key=abs)
    if number != smaller and low <= smaller <= high:
        raise ValueError(f"the {what} {quoted(cell)} could be {smaller} or {number}; write which")
    if not low <= number <= high:
        bounds = bounds or f"it must be from {low} to {high}"
        raise ValueError(f"the {what} {quoted(cell)} is out of range: {bounds}")
    return number
