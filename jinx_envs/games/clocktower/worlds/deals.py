"""A chain of deals that favours each seat's likely characters, by swaps and replacements.

It may pass through deals with the wrong numbers of each type, which is how a Baron comes or goes,
but it stops only at those that could be right. The replay's own deal is the judge of that.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types

from jinx_envs.engine import has, rule
from jinx_envs.engine.jit.intrinsics import below, random_bits
from jinx_envs.engine.jit.program import Program
from jinx_envs.engine.worlds.guide import Wholes
from jinx_envs.engine.worlds.trail import Reals
from jinx_envs.games.clocktower.model import on
from jinx_envs.games.clocktower.model.catalogue import NO_SHIFT, OUTSIDER_SHIFTS, TYPE_OF
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import (
    DEMON,
    MINION,
    NONE,
    OUTSIDER,
    SEATS,
    TOWNSFOLK,
    USUAL_MINIONS,
    USUAL_OUTSIDERS,
    members_of,
)
from jinx_envs.games.clocktower.storyteller.presets import numbered

_FEWEST, _MOST = 4, 5  # after a column for each type: how far it can move the number of Outsiders
_PENALTY = 0.08  # for each seat of the wrong type
_DETOUR, _FIRST_DETOUR = 300, 100_000  # the most steps between two stops
_SETTLING = 400  # stops, for each seat, before the first deal is drawn
_APART, _NEARBY = 12, 2  # and between two deals that are drawn, or in a move


@rule
def _misfits(tally: Any, players: int, fillable: int) -> int:
    usual = USUAL_OUTSIDERS[players]
    fewest, most = usual + tally[_FEWEST], usual + tally[_MOST]
    if not (0 <= fewest <= most < SEATS and has(fillable, fewest) and has(fillable, most)):
        fewest, most = min(fewest, usual), max(most, usual)  # the deal gives way
    evil = abs(tally[DEMON] - 1) + abs(tally[MINION] - USUAL_MINIONS[players])
    return int(evil + max(fewest - tally[OUTSIDER], tally[OUTSIDER] - most, 0))


@rule
def _replace(tally: Any, kinds: Any, old: int, new: int) -> None:
    for column in range(len(tally)):
        tally[column] += kinds[new, column] - kinds[old, column]


@rule
def _step(
    deal: Any, tally: Any, liking: Any, summed: Any, kinds: Any, fillable: int, wrong: int, key: int
) -> int:
    """One step of Metropolis. Takes and returns the number of misfits."""
    players, new, holder = len(liking), 0, NONE
    seat, luck = below(key, players), random_bits(key, 0)
    spot, chance = (luck >> 32) / 2.0**31, (luck & 0xFFFFFFFF) / 2.0**32
    for each in range(summed.shape[1] - 1):
        new += 1 if summed[seat, each] <= spot else 0
    old = deal[seat]
    for other in range(players):
        holder = other if deal[other] == new else holder
    if holder != NONE:
        if chance * liking[holder, new] < liking[holder, old]:
            deal[holder], deal[seat] = old, new
        return wrong
    _replace(tally, kinds, old, new)
    after = _misfits(tally, players, fillable)
    for _ in range(after - wrong):
        chance /= _PENALTY
    if chance >= 1:
        _replace(tally, kinds, new, old)
        return wrong
    deal[seat] = new
    return after


@rule
def _wander(
    deals: Any, liking: Any, summed: Any, kinds: Any, tally: Any, deal: Any,
    fillable: int, stops: int, detour: int, chained: bool, seed: int,
) -> None:  # fmt: skip
    """Move each deal on by some stops. If `chained`, each starts where the one before ended."""
    players, draws = len(liking), 0
    for row in range(len(deals)):
        for seat in range(players if chained and row else 0):
            deals[row, seat] = deals[row - 1, seat]
        wrong = NONE
        for _ in range(stops):
            if wrong:  # at first, and to take back a detour that grew too long
                for column in range(len(tally)):
                    tally[column] = 0
                for seat in range(players):
                    deal[seat] = deals[row, seat]
                    for column in range(len(tally)):
                        tally[column] += kinds[deal[seat], column]
                wrong = _misfits(tally, players, fillable)
            for _ in range(detour):
                draws += 1
                key = random_bits(seed, draws)
                wrong = _step(deal, tally, liking, summed, kinds, fillable, wrong, key)
                if not wrong:
                    for seat in range(players):
                        deals[row, seat] = deal[seat]
                    break


@cache
def _kernel() -> Callable[..., None]:
    whole, reals = types.int64, types.float64[:, ::1]
    arrays = (whole[:, ::1], reals, reals, whole[:, ::1], whole[::1], whole[::1])
    signature = (*arrays, whole, whole, whole, types.boolean, whole)
    return Program("clocktower deals", {"wander": _wander}).compile({"wander": signature})["wander"]


def _kinds(setup: Setup) -> Wholes:
    kinds = np.zeros((len(setup.script), _MOST + 1), np.int64)
    for row, character in zip(kinds, setup.script, strict=True):
        shifts = [each - NO_SHIFT for each in members_of(OUTSIDER_SHIFTS[character])] or [0]
        if character in on.outsider_count.hooks:
            shifts = [-SEATS, SEATS]
        row[TYPE_OF[character]], row[_FEWEST], row[_MOST] = 1, min(shifts), max(shifts)
        row[_FEWEST] = min(row[_FEWEST], 0) if row[TOWNSFOLK] else row[_FEWEST]
    return kinds


class Deals:
    """`logs` holds the log of a liking for each segment, seat and place on the script."""

    def __init__(self, setup: Setup, logs: Reals) -> None:
        self._logs, self._kinds, self._players = logs, _kinds(setup), setup.players
        self._liking = np.exp(np.maximum(logs[-1] - logs[-1].max(1, keepdims=True), -600))
        self._summed = np.cumsum(self._liking / self._liking.sum(1, keepdims=True), 1)
        self._numbers = np.array([list(numbered(setup.script)).index(c) for c in setup.script])
        self._places = np.zeros(self._numbers.max() + 1, np.int64)
        self._places[self._numbers] = np.arange(len(self._numbers))
        good, (townsfolk, outsiders) = self._good(), self._kinds.sum(0)[: OUTSIDER + 1]
        # Only counts that leave a Townsfolk to spare are sure to be dealt as they are called for.
        self._fillable = sum(1 << n for n in range(outsiders + 1) if 0 <= good - n < townsfolk)
        self._last: Wholes | None = None

    def _good(self) -> int:
        return self._players - 1 - int(USUAL_MINIONS[self._players])

    def _wander(
        self, places: Wholes, stops: int, detour: int, chained: bool, rng: np.random.Generator
    ) -> Wholes:
        scratch = np.zeros(_MOST + 1, np.int64), np.zeros(self._players, np.int64)
        tables = (self._liking, self._summed, self._kinds, *scratch, self._fillable)
        _kernel()(
            places, *tables, stops * self._players, detour, chained, int(rng.integers(1 << 62))
        )
        return places

    def draw(self, count: int, rng: np.random.Generator) -> Wholes:
        if self._last is None:
            start = rng.permutation(len(self._numbers))[None, : self._players].copy()
            self._last = self._wander(start, _SETTLING, _FIRST_DETOUR, False, rng)
        places = self._wander(np.repeat(self._last, count, 0), _APART, _DETOUR, True, rng)
        self._last = places[-1:].copy()
        return self._numbers[places]

    def move(self, deals: Wholes, rng: np.random.Generator) -> Wholes:
        return self._numbers[self._wander(self._places[deals], _NEARBY, _DETOUR, False, rng)]

    def bias(self, deals: Wholes, segment: int) -> Reals:
        total: Reals = self._logs[segment, np.arange(self._players), self._places[deals]].sum(1)
        return total
