"""The chain of deals for a script whose set-up abilities change the cast that the bag gave.

A seat's claims and clues tell of what it is after those changes. So each step runs the rules' own
set-up, and is judged by the cast that comes out.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import numpy as np
from numba import from_dtype, types

from jinx_envs.engine import Game, Ints, has, lowest_bit, rule
from jinx_envs.engine.jit.intrinsics import below, random_bits
from jinx_envs.engine.jit.program import JIT, Program, announcing
from jinx_envs.engine.state import configure, new_states, record_type
from jinx_envs.engine.worlds.guide import Wholes
from jinx_envs.engine.worlds.trail import Reals
from jinx_envs.games.clocktower.model.plan import bit_of, character_at
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import NONE, SEATS, USES
from jinx_envs.games.clocktower.rules import deal as dealing
from jinx_envs.games.clocktower.storyteller import choices
from jinx_envs.games.clocktower.worlds import keyed
from jinx_envs.games.clocktower.worlds.deals import APART, DETOUR, SETTLING, Deals, score_of, wander
from jinx_envs.games.clocktower.worlds.keyed import CHARACTER, DRAWN, KEY

_LEAST = 0.003  # of a seat's greatest liking: for anything from the bag, since set-up may change it
_IDLE = 1 / 3  # of moves, which leave the deal alone so that a world's luck is moved instead


@dataclass
class Bag(State):
    """A game that gets no further than its cast."""

    trial: Annotated[Ints, SEATS]  # a deal
    draws: int
    tokens: Annotated[Ints, SEATS]
    leeway: Annotated[Reals, 1, np.float64]


@rule
def _choose(s: Bag, kind: int, legal: int, usual: int, rare: int, one_in: int) -> int:
    s.draws += 1
    return keyed.choose(
        s, s.trial, s.draws - 1, s.tokens, s.leeway[0],
        kind + 0, legal + 0, usual + 0, rare + 0, one_in + 0,
    )[0]  # fmt: skip


@rule
def _drawn(s: Bag, seat: int) -> int:
    return s.trial[seat] >> DRAWN & CHARACTER


@rule
def _is_changed(s: Bag) -> bool:
    """Whether any set-up ability acts on the trial."""
    for seat in range(s.players):
        if has(s.plan.arranging, _drawn(s, seat)):
            return True
    return s.plan.founders != 0


@rule
def _set_up(s: Bag) -> None:
    """Work out the trial's cast. One that nothing changes has no keys."""
    if not _is_changed(s):
        for seat in range(s.players):
            s.trial[seat] = _drawn(s, seat) << DRAWN | _drawn(s, seat)
        return
    s.draws = s.effect_count = s.unseated = 0
    for seat in range(s.players):
        s.character[seat] = character_at(s.plan, _drawn(s, seat))
    if s.plan.founders:
        dealing._found(s)
    else:
        dealing._arrange(s)
    for seat in range(s.players):
        number = lowest_bit(bit_of(s.plan, s.character[seat] + 0))
        s.trial[seat] = s.trial[seat] & ~CHARACTER | number


@rule
def _take(s: Bag, deal: Any) -> None:
    for seat in range(s.players):
        s.trial[seat] = deal[seat]


@rule
def _give(s: Bag, deal: Any) -> None:
    for seat in range(s.players):
        deal[seat] = s.trial[seat]


@rule
def _redraw(s: Bag, seat: int, key: int) -> None:
    s.trial[seat] = s.trial[seat] & (1 << KEY) - 1 | random_bits(key, 2 + seat) >> KEY << KEY


@rule
def _loosen(s: Bag, key: int) -> None:
    """Redraw one key, or have two seats trade what they drew. Either undoes itself as readily."""
    one, other = below(random_bits(key, 0), s.players), below(random_bits(key, 1), s.players)
    if key & 6 or s.plan.founders:
        _redraw(s, one, key)
        return
    difference = (s.trial[one] ^ s.trial[other]) & CHARACTER << DRAWN
    s.trial[one] ^= difference
    s.trial[other] ^= difference


@rule
def _roam(
    states: Any, deals: Any, logs: Any, places: Any, numbers: Any, bag_logs: Any,
    liking: Any, summed: Any, pairs: Any, kinds: Any, sides: Any, tally: Any, scratch: Any,
    fillable: int, steps: int, chained: bool, seed: int,
) -> None:  # fmt: skip
    """Move each deal on by some steps of Metropolis. If `chained`, from where the last one ended.

    Half are proposed by the bag's own chain, whose likings then give way to those for the cast.
    """
    s, bag, before = states[0], scratch[:1], scratch[1]
    for use in range(USES):
        s.ability[use] = NONE
    for row in range(len(deals)):
        deal = deals[row]
        _take(s, deals[row - 1] if chained and row else deal)
        _set_up(s)
        _give(s, deal)
        worth, changed = score_of(deal, places, logs, pairs, sides), _is_changed(s)
        for step in range(steps):
            key, proposed = random_bits(random_bits(seed, row), step), 0.0
            _take(s, deal)
            if key & 1 and not s.plan.founders:
                for seat in range(s.players):
                    before[seat] = _drawn(s, seat)
                    bag[0, seat] = places[before[seat]]
                wander(
                    bag, liking, summed, pairs, kinds, sides, tally, scratch[2],
                    fillable, False, 1, DETOUR, False, key,
                )  # fmt: skip
                moved = 0
                for seat in range(s.players):
                    bag[0, seat] = numbers[bag[0, seat]]
                    moved |= bag[0, seat] ^ before[seat]
                    s.trial[seat] ^= (bag[0, seat] ^ before[seat]) << DRAWN
                if not moved:
                    continue
                for seat in range(0 if changed else s.players):
                    _redraw(s, seat, ~key)
                proposed = score_of(bag[0], places, bag_logs, pairs, sides)
                proposed -= score_of(before, places, bag_logs, pairs, sides)
            elif changed:
                _loosen(s, key)
            else:
                continue
            _set_up(s)
            new = score_of(s.trial, places, logs, pairs, sides)
            if (random_bits(key, -1) >> 10) / 2.0**53 < math.exp(min(new - worth - proposed, 0.0)):
                worth, changed = new, _is_changed(s)
                _give(s, deal)


@cache
def _kernel(burst: int) -> Callable[..., None]:
    whole, reals, record = types.int64, types.float64[:, ::1], record_type(Bag, burst)
    table, row, pairs = whole[:, ::1], whole[::1], types.float64[:, :, :, ::1]
    cast = (from_dtype(record)[::1], table, reals, row, row, reals)
    bag = (reals, reals, pairs, table, row, row, table, whole)
    hooks = {choices.choose_leaning: _choose}
    program = Program("clocktower set-up", {"roam": _roam}, hooks, str(record), inline=False)
    with announcing("the set-ups of clocktower"):
        return program.compile({"roam": (*cast, *bag, whole, types.boolean, whole)})["roam"]


class ArrangedDeals(Deals):
    """The likings are for the cast. `tokens` and `leeway` are as the replay is given them."""

    def __init__(
        self, game: Game[Any], logs: Reals, pairs: Reals, tokens: list[int], leeway: float
    ) -> None:
        super().__init__(game.options.setup, logs, pairs)
        self._founded, self._burst = bool(game.options.setup.founders), game.burst
        self._states = new_states(Bag, game.burst, 1, JIT)
        configure(self._states, {**game.settings(), "tokens": tokens, "leeway": [leeway]})

    def _set_likings(self, logs: Reals) -> None:
        first = logs[:1] - logs[:1].max(2, keepdims=True)
        super()._set_likings(np.maximum(first, math.log(_LEAST)))
        self._bag_logs, self._logs = self._logs[0], logs

    def _roam(self, deals: Wholes, steps: int, chained: bool, rng: np.random.Generator) -> Wholes:
        cast = (self._states, deals, self._logs[0], self._places, self._numbers, self._bag_logs)
        scratch, seed = np.zeros((3, self._players), np.int64), int(rng.integers(1 << 62))
        _kernel(self._burst)(*cast, *self._tables(), scratch, self._fillable, steps, chained, seed)
        return deals

    def draw(self, count: int, rng: np.random.Generator) -> Wholes:
        start = rng.integers(1 << 62 - KEY, size=(1, self._players)) << KEY
        if not self._founded:
            start |= self._numbers[self._settled(rng)] << DRAWN
        start = self._roam(start, 2 * SETTLING * self._players, False, rng)
        return self._roam(np.repeat(start, count, 0), 2 * APART * self._players, True, rng)

    def move(self, deals: Wholes, rng: np.random.Generator) -> Wholes:
        moved, rows = deals.copy(), rng.random(len(deals)) >= _IDLE
        moved[rows] = self._roam(deals[rows], 8 << int(rng.integers(4)), False, rng)
        return moved
