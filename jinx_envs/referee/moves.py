"""Reads a typed move. A name may hold any word or sign, so every reading of a cell is tried."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from jinx_envs.games.guess.steals import FORFEIT, MOVES, NO_MOVE, NO_SEAT, attack_tier
from jinx_envs.referee.cells import MAX_CELL, fold, is_blank, quoted

Move = tuple[int, int]  # the move and its target
NOTHING: Move = (NO_MOVE, NO_SEAT)
SEVERAL: Move = (FORFEIT, NO_SEAT)

_WORD = re.compile(
    r"""["'(\[*/!]*(?:(meta|mega|dragon)[ _-]*)?(jinx|shield)(?:e?s|ed|ing)?(?![a-z0-9])"""
)
_LEAD = re.compile(r"""(?:[ :,@<>=(\[*_'"\u2192-]|\b(?:on|at|to|against) )*""")
_CLOSE = re.compile(r"""[ .!)\]>*'"]*""")
_JOIN = re.compile(r"(?:[ +,;&/|]|\b(?:and|then|plus|also)\b)*")
_SELF = ("me", "myself", "self")


def both(first: Move, second: Move) -> Move:
    """Two moves by one player. Saying the same one again is not a second move."""
    if first == NOTHING or first == second:
        return second
    return first if second == NOTHING else SEVERAL


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _move(word: re.Match[str]) -> int:
    name = " ".join(filter(None, word.groups()))
    return MOVES.index(name) if name in MOVES else len(MOVES)


def _readings(text: str, mover: int, players: Mapping[str, int], tiers: int) -> set[Move]:
    ends = [end for end in range(len(text) + 1) if not text[end : end + 1].isalnum()]

    def targets(start: int) -> Iterator[tuple[int, int]]:
        for first in range(start, _skip(_LEAD, text, start) + 1):
            for end in ends:
                name = text[first:end]
                if name in players or name in _SELF:
                    yield players.get(name, mover), end

    @cache
    def onward(start: int, attack: int) -> frozenset[Move]:
        """What the rest can mean. More names may follow, as further targets of `attack`."""
        closed = _skip(_CLOSE, text, start)
        if closed == len(text):
            return frozenset((NOTHING,))
        joined = _skip(_JOIN, text, closed)
        found = moves(joined)
        if attack and (joined > closed or text[closed] == "@"):
            found |= aimed(joined, attack)
        return frozenset(sorted(found)[:3])  # enough to see an ambiguity, and it bounds the work

    def aimed(start: int, move: int) -> set[Move]:
        return {both((move, t), rest) for t, end in targets(start) for rest in onward(end, move)}

    def moves(start: int) -> set[Move]:
        word = _WORD.match(text, start)
        if word is None or (move := _move(word)) >= 2 * tiers:
            return set()
        if attack_tier(move):
            return aimed(word.end(), move)
        stops = [word.end(), *(end for target, end in targets(word.end()) if target == mover)]
        return {both((move, NO_SEAT), rest) for end in stops for rest in onward(end, NO_MOVE)}

    return moves(0)


def _cause(text: str, tiers: int) -> str:
    words = list(_WORD.finditer(text))
    for word in words:
        if 2 * tiers <= (move := _move(word)) < len(MOVES):
            return f"needs tiers={move // 2 + 1}, and this round has tiers={tiers}"
    if not words or words[0].start() or _move(words[0]) == len(MOVES):
        return f"is not one of: {', '.join(MOVES[: 2 * tiers] or MOVES[:1])}"
    if not any(attack_tier(_move(word)) for word in words):
        return "has more after the shield, which names nobody"
    if _skip(_LEAD, text, words[-1].end()) == len(text) and attack_tier(_move(words[-1])):
        return "needs a target"
    return "has an unknown target; write the name as it is in the player column"


def read_move(cell: object, mover: int, players: Mapping[str, int], tiers: int) -> Move:
    """The move in a cell, or `SEVERAL`. `players` maps each name's key to its place."""
    text = fold(cell)
    if is_blank(text):
        return NOTHING
    if len(text) > MAX_CELL:
        raise ValueError(f"the move {quoted(cell)} is longer than {MAX_CELL} characters")
    plain: set[Move] = set()
    word = _WORD.match(text)
    if word and (move := _move(word)) < 2 * tiers and attack_tier(move):
        rest = text[word.end() :].lstrip(" @")
        if rest[:1] == rest[-1:] == '"' and rest[1:-1] in players:
            return move, players[rest[1:-1]]
        if rest in players:
            if rest.isalnum():
                return move, players[rest]
            plain = {(move, players[rest])}
    found = _readings(text, mover, players, tiers)
    if plain:  # an exact name beats one that differs by punctuation, but not a forfeit
        found = plain | (found & {SEVERAL})
    if len(found) > 1:
        raise ValueError(
            f"the move {quoted(cell)} can be read in two ways; put one target's name in "
            "double quotation marks, or give two moves a row each"
        )
    if not found:
        raise ValueError(f"the move {quoted(cell)} {_cause(text, tiers)}")
    return found.pop()
