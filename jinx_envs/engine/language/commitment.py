"""Tells prose that makes a move from prose that only speaks of one.

There is no end to the ways of not choosing, so this lists the ways of choosing. A move that is put
in any other way costs one more call, where a wrong guess would cost the game.
"""

import re
from collections.abc import Collection, Iterator

from jinx_envs.engine.game import plain_words

_CLAUSE = re.compile(r"([^.!?;:,()\n\u2013\u2014]+)(\??)")
_LONGEST_LEAD = 200  # characters; it bounds the work on a reply that is one long clause
_SELF = "i|we|let|my|our"
_FRESH_START = re.compile(f"^(?:.* (?:so|but|and|then|therefore)(?= (?:{_SELF}) )|but(?= ))")
_LEADING = re.compile(
    f"{_SELF}|me|us|ll|d|m|s|ve|am|will|would|shall|should|must|going|want|like|think|believe|to"
    "|so|then|and|now|ok|okay|thus|hence|therefore|finally|instead|just|simply|also"
    "|choose|chose|chosen|choosing|pick|picked|picking|select|selected|decide|decided|opt"
    "|play|playing|use|using|go|with|for|make|take|try|stick|place|put|cast|submit|say|vote|voting"
    "|guess|guessing|bid|bidding|action|move|choice|decision|answer|number|final|best|legal|boxed"
    "|is|be|it|a|an|the|of|in|this|time|today|tonight"
)
_HAS_CHOSEN = re.compile(r"\bhave (?=decided|chosen|picked)")
_DATE = re.compile(r"\b(?:round|day|night|turn)(?: \d+)?\b")
_SPARING = (
    "avoid",
    "spare",
    "skip",
    "except",
    "exclude",
    "ignore",
    "leave",
    "trust",
    "than",
    "but",
)
_FOLLOWING = re.compile(
    "$|(?:(?:action|answer)$|because|since|as|so|to|for|on|in|with|which|who|now|then|here|today|tonight|this|again"
    "|instead|rather|unlike|please|gold|coins?|it is|is (?:my|our) (?:final )?"
    r"(?:guess|bid|action|move|choice|decision|answer|pick|vote|target)|and (?:hope|keep|see))\b"
)


def clauses(text: str) -> Iterator[str]:
    """In plain words. A question chooses nothing, so it is left out."""
    return (plain_words(clause) for clause, asks in _CLAUSE.findall(text) if not asks)


def leads_to_a_move(lead: str, deed: Collection[str] | None = None) -> bool:
    """Whether the start of a clause announces the speaker's own move, as "so I will go with" does.

    Where a seat only points, `deed` has the words of its request, and one more verb may be any.
    """
    lead = _DATE.sub("", _HAS_CHOSEN.sub("", _FRESH_START.sub("", f"{lead[-_LONGEST_LEAD:]} ")))
    words = lead.split()
    strange = [word for word in words if not (_LEADING.fullmatch(word) or word in (deed or ()))]
    verb = deed is not None and strange == words[-1:] and not set(strange) & set(_SPARING)
    return not strange or verb


def ends_a_move(tail: str) -> bool:
    """Whether the rest of the clause leaves the move standing, as "because it is cheap" does."""
    return bool(_FOLLOWING.match(tail.strip()))
