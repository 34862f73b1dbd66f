"""A chain of deals that favours each seat's likely characters, and likely pairs of sides.

It may pass through deals with the wrong numbers of each type, which is how a Baron comes or goes,
but it stops only at those that could be right. The replay's own deal is the judge of that.
"""

import math
from collections.abc import Callable, Sequence
from copy import copy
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
from jinx_envs.games.clocktower.worlds import state as w
from jinx_envs.games.clocktower.worlds.keyed import CHARACTER

_FEWEST, _MOST = 4, 5  # after a column for each type: how far it can move the number of Outsiders
_PENALTY = 0.08  # for each seat of the wrong type
DETOUR, _FIRST_DETOUR = 300, 100_000  # the most steps between two stops
SETTLING = 200  # stops, for each seat, before the first deal is drawn
_RARE = 0.01  # a share of the deals that is too small to learn from
_DAMPING = 0.6  # of what is learnt, since several seats tell the same story
APART = 8  # and between two deals that are drawn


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
def _bond(deal: Any, pairs: Any, sides: Any, seat: int, new: int) -> float:
    """What a seat's new character adds to the log of the liking for pairs."""
    old, gain = deal[seat], 0.0
    for other in range(len(deal) if sides[old] != sides[new] else 0):
        side = sides[deal[other]]
        gain += pairs[seat, other, sides[new], side] - pairs[seat, other, sides[old], side]
    return gain


@rule
def _step(
    deal: Any, tally: Any, liking: Any, summed: Any, pairs: Any, kinds: Any, sides: Any,
    fillable: int, repeats: bool, wrong: int, key: int,
) -> int:  # fmt: skip
    """One step of Metropolis. Takes and returns the number of misfits.

    A seat draws a new character. Its old one goes to whoever held that, or else to an heir or to
    nobody. By an heir, evil moves to another seat in one step.
    """
    players, new, heir = len(liking), 0, NONE
    seat, luck = below(key, players), random_bits(key, 0)
    spot, chance = (luck >> 32) / 2.0**31, (luck & 0xFFFFFFFF) / 2.0**32
    for each in range(summed.shape[1] - 1):
        new += 1 if summed[seat, each] <= spot else 0
    old = deal[seat]
    if new == old:
        return wrong
    for other in range(0 if repeats else players):
        heir = other if deal[other] == new else heir
    leaving = new if heir != NONE else old  # what is no longer dealt, in place of `new`
    odds = 1.0 if heir == NONE else liking[heir, old] / liking[heir, new]
    if heir == NONE and key & 1:
        heir = (seat + 1 + below(random_bits(key, 1), players - 1)) % players
        leaving, odds = deal[heir], liking[heir, old] / liking[seat, old]
    _replace(tally, kinds, leaving, new)
    after = wrong if leaving == new else _misfits(tally, players, fillable)
    for _ in range(after - wrong):
        odds *= _PENALTY
    for _ in range(wrong - after):
        odds /= _PENALTY
    gain = _bond(deal, pairs, sides, seat, new)
    deal[seat] = new
    gain += 0.0 if heir == NONE else _bond(deal, pairs, sides, heir, old)
    if chance >= (odds * math.exp(gain) if gain else odds):
        deal[seat] = old
        _replace(tally, kinds, new, leaving)
        return wrong
    if heir != NONE:
        deal[heir] = old
    return after


@rule
def wander(
    deals: Any, liking: Any, summed: Any, pairs: Any, kinds: Any, sides: Any, tally: Any,
    deal: Any, fillable: int, repeats: bool, stops: int, detour: int, chained: bool, seed: int,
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
                wrong = _step(
                    deal, tally, liking, summed, pairs, kinds, sides, fillable, repeats, wrong, key
                )
                if not wrong:
                    for seat in range(players):
                        deals[row, seat] = deal[seat]
                    break


@rule
def score_of(deal: Any, places: Any, logs: Any, pairs: Any, sides: Any) -> float:
    """The log of the liking for one deal."""
    total = 0.0
    for seat in range(len(logs)):
        place = places[deal[seat] & CHARACTER]
        total += logs[seat, place]
        for other in range(seat):
            total += pairs[seat, other, sides[place], sides[places[deal[other] & CHARACTER]]]
    return total


@rule
def _score(deals: Any, places: Any, logs: Any, pairs: Any, sides: Any, out: Any) -> None:
    for row in range(len(deals)):
        out[row] = score_of(deals[row], places, logs, pairs, sides)


@cache
def _kernels() -> dict[str, Callable[..., None]]:
    whole, reals, pairs = types.int64, types.float64[:, ::1], types.float64[:, :, :, ::1]
    table, row = whole[:, ::1], whole[::1]
    arrays = (table, reals, reals, pairs, table, row, row, row)
    signatures = {
        "wander": (*arrays, whole, types.boolean, whole, whole, types.boolean, whole),
        "score": (table, row, reals, pairs, row, types.float64[::1]),
    }
    return Program("clocktower deals", {"wander": wander, "score": _score}).compile(signatures)


def sides_of(script: Any) -> Wholes:
    """The side that each character is dealt to."""
    return np.array([w.GOOD_SIDE, w.GOOD_SIDE, w.MINION_SIDE, w.DEMON_SIDE])[TYPE_OF[script]]


@cache
def _kinds(setup: Setup) -> Wholes:
    kinds = np.zeros((len(setup.script), _MOST + 1), np.int64)
    for row, character in zip(kinds, setup.script, strict=True):
        shifts = [each - NO_SHIFT for each in members_of(OUTSIDER_SHIFTS[character])] or [0]
        if character in on.outsider_count.hooks:
            shifts = [-SEATS, SEATS]
        row[TYPE_OF[character]], row[_FEWEST], row[_MOST] = 1, min(shifts), max(shifts)
        row[_FEWEST] = min(row[_FEWEST], 0) if row[TOWNSFOLK] else row[_FEWEST]
        if setup.rules.sentinel and row[DEMON]:  # every deal has one, so it carries the Sentinel
            row[_FEWEST], row[_MOST] = row[_FEWEST] - 1, row[_MOST] + 1
    return kinds


class Deals:
    """Both tables hold logs of likings, for what each segment tells.

    `logs` is by seat and place on the script. `pairs` is by two seats, and then by their sides.
    With `repeats`, several seats may have one character.
    """

    def __init__(self, setup: Setup, logs: Reals, pairs: Reals, repeats: bool = False) -> None:
        self._kinds, self._players, self._repeats = _kinds(setup), setup.players, repeats
        self._sides = sides_of(np.array(setup.script))
        pairs = pairs + pairs.transpose(0, 2, 1, 4, 3)
        self._logs, self._pairs = (np.cumsum(x[::-1], 0)[::-1].copy() for x in (logs, pairs))
        self._set_likings(self._logs)
        self._numbers = np.searchsorted(numbered(setup.script), setup.script)
        self._places = np.zeros(self._numbers.max() + 1, np.int64)
        self._places[self._numbers] = np.arange(len(self._numbers))
        good, (townsfolk, outsiders) = self._good(), self._kinds.sum(0)[: OUTSIDER + 1]
        # Only counts that leave a Townsfolk to spare are sure to be dealt as they are called for.
        self._fillable = sum(1 << n for n in range(outsiders + 1) if 0 <= good - n < townsfolk)

    def _set_likings(self, logs: Reals) -> None:
        liking = np.exp(np.maximum(logs[0] - logs[0].max(1, keepdims=True), -200))
        self._logs, self._liking = logs, liking / liking.sum(1, keepdims=True)
        self._summed = np.cumsum(self._liking, 1)

    def taught(self, course: Sequence[tuple[Wholes, Reals]], trust: float) -> "Deals":
        """Each seat's characters are liked by how their shares went on to change."""
        shape, seats = self._liking.shape, np.arange(self._players)
        shares = np.zeros((len(course), *shape))
        for share, (deals, weights) in zip(shares, course, strict=True):
            cells = (seats * shape[1] + self._places[deals & CHARACTER]).ravel()
            share.flat = np.bincount(cells, np.repeat(weights, len(seats)), share.size)
        growth = (shares[-1] + _RARE) / (shares[:-1] + _RARE)
        other = copy(self)
        other._set_likings(self._logs + _DAMPING * np.log(1 - trust + trust * growth))
        return other

    def _good(self) -> int:
        return self._players - 1 - int(USUAL_MINIONS[self._players])

    def _tables(self) -> tuple[Any, ...]:
        tally = np.zeros(_MOST + 1, np.int64)
        return self._liking, self._summed, self._pairs[0], self._kinds, self._sides, tally

    def _wander(
        self, places: Wholes, stops: int, detour: int, chained: bool, rng: np.random.Generator
    ) -> Wholes:
        given = (*self._tables(), np.zeros(self._players, np.int64), self._fillable, self._repeats)
        _kernels()["wander"](places, *given, stops, detour, chained, int(rng.integers(1 << 62)))
        return places

    def _settled(self, rng: np.random.Generator) -> Wholes:
        start = rng.permutation(len(self._numbers))[None, : self._players].copy()
        return self._wander(start, SETTLING * self._players, _FIRST_DETOUR, False, rng)

    def draw(self, count: int, rng: np.random.Generator) -> Wholes:
        places = np.repeat(self._settled(rng), count, 0)
        return self._numbers[self._wander(places, APART * self._players, DETOUR, True, rng)]

    def move(self, deals: Wholes, rng: np.random.Generator) -> Wholes:
        places = self._places[deals]
        # Where seats are free, a few steps change much. Where they have claimed, most do nothing.
        stops = 4 << int(rng.integers(4))
        return self._numbers[self._wander(places, stops, DETOUR, False, rng)]

    def ahead(self, deals: Wholes, segment: int) -> Reals:
        total = np.zeros(len(deals))
        if segment < len(self._logs):
            tables = (self._logs[segment], self._pairs[segment], self._sides)
            _kernels()["score"](deals, self._places, *tables, total)
        return total
