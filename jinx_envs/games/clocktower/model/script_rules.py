"""The rules that a script may bring beside its characters: the Sentinel, and its night order."""

from collections.abc import Sequence
from dataclasses import dataclass

from jinx_envs.games.clocktower.model import catalogue
from jinx_envs.games.clocktower.model.terms import DEMON, CharacterId

NIGHTS = ("first", "other")  # as a step names its places
_BRIEFED = 23.5  # on the first night's sheet, by when evil has been introduced

Order = tuple[CharacterId, ...]
Place = tuple[float, int]
"""A place on the official sheet, and how many turns after it, or before it."""


@dataclass(frozen=True)
class ScriptRules:
    sentinel: bool = False
    orders: tuple[Order, ...] = ((), ())
    """For each of `NIGHTS`, the characters in the order that they wake; none for the official."""

    def __bool__(self) -> bool:
        return self.sentinel or any(self.orders)


NO_RULES = ScriptRules()


def turn_of(character: CharacterId, night: str) -> list[float]:
    """The places of the steps that make up its turn on the sheet, if it has one.

    Steps further off serve a lot, a jinx or a new holder, and are no part of it.
    """
    steps = (step for step in catalogue.STEPS if step.source == character)
    places = [place for step in steps for place in getattr(step, night)]
    listed = [place for place in places if place % 1 == 0]
    return sorted(place for place in places if listed and abs(place - listed[0]) < 1)


def is_fixed(character: CharacterId, night: str) -> bool:
    """Whether its turn is part of evil's introduction, which no script moves."""
    row = catalogue.CHARACTERS[character]
    return night == "first" and (row.briefs or row.delays_briefing)


def _unmoved(order: Order, turns: Sequence[list[float]], earliest: float) -> list[int]:
    """The most characters that are in the official order already; at a tie, the most Demons."""

    def worth(run: list[int]) -> tuple[int, int]:
        return len(run), sum(catalogue.CHARACTERS[order[at]].type == DEMON for at in run)

    runs: list[list[int]] = []
    for at, turn in enumerate(turns):
        before = [run for run in runs if turns[run[-1]] < turn]
        if turn[0] > earliest or at == 0 or any(len(run) == at for run in before):
            runs.append([*max(before, key=worth, default=[]), at])
    return max(runs, key=worth, default=[])


def moves(order: Order, night: str) -> dict[CharacterId, Place]:
    """Where turns go, so that these characters wake in this order.

    As few move as can, so that a lot, which the order does not list, keeps its neighbours.
    """
    turns = [turn_of(each, night) for each in order]
    earliest = _BRIEFED if night == "first" else 0
    unmoved, moved = _unmoved(order, turns, earliest), {}
    for at, character in enumerate(order):
        if at in unmoved:
            continue
        before = [each for each in unmoved if each < at]
        if before:
            moved[character] = (max(turns[before[-1]][-1], earliest), at - before[-1])
        else:
            moved[character] = (turns[unmoved[0]][0], at - unmoved[0])
    return moved
