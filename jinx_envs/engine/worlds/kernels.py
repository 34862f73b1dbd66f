"""The loops that replay a game. They compile apart, so ordinary play pays nothing for them."""

import math
from collections.abc import Callable
from copy import deepcopy
from threading import Lock
from typing import Any

import numpy as np
from numba import from_dtype, types

from jinx_envs.engine.game import Game
from jinx_envs.engine.jit.intrinsics import lowest_bit, random_bits
from jinx_envs.engine.jit.program import Program, announcing, rule
from jinx_envs.engine.runtime import kernels
from jinx_envs.engine.runtime.kernels import HOOKS, START, fill_mask, run
from jinx_envs.engine.seats import has
from jinx_envs.engine.state import PLAYING, Floats, Mask, record_type, slots
from jinx_envs.engine.worlds.trail import (
    SLOTS,
    SPECTATOR,
    STAND_INS,
    Replay,
    decide,
    foresee,
    next_hint,
    record,
    sum_up,
)

LOST, ARRIVED = -1, -2  # in place of the seat that is to act
BEGIN = -1  # in place of an action: enter the segment
_FLOOR = -1e300  # the log of a weight of 0


@rule
def _save(s: Replay, raw: Any, bank: Any, row: int) -> None:
    kept = bank[row]
    for i in range(len(kept)):
        kept[i] = raw[i]


@rule
def _load(s: Replay, raw: Any, bank: Any, row: int) -> None:
    kept = bank[row]
    for i in range(len(kept)):
        raw[i] = kept[i]


@rule
def _save_plain(s: Replay, raw: Any, bank: Any, row: int) -> None:
    playing = (slot.name for slot in slots(type(s)) if not slot.lasting)
    bank[row, 0] = deepcopy({name: getattr(s, name) for name in playing})


@rule
def _load_plain(s: Replay, raw: Any, bank: Any, row: int) -> None:
    vars(s).update(deepcopy(bank[row, 0]))


@rule
def _looks_the_same(s: Replay, sight: Floats, seen: Floats, mask: Mask) -> bool:
    """`sight` is the seat's observation, and then its mask. `seen` is working space."""
    if (s.status != PLAYING) != (s.brief.over != 0):
        return False
    fill_mask(s, s.brief.seat, mask)
    differences = 0
    if not s.brief.hasty:
        kernels.blank(seen)
        kernels.observe(s, s.brief.seat, seen)
        for i in range(len(seen)):
            differences += 1 if seen[i] != sight[i] else 0
    for i in range(len(mask)):
        differences += 1 if mask[i] != sight[len(seen) + i] else 0
    return differences == 0


@rule
def _next_actor(s: Replay, sight: Floats, seen: Floats, mask: Mask) -> int:
    """The seat itself goes first in a beat, since it cannot know who else has decided."""
    trail, brief = s.trail, s.brief
    if trail.lost:
        return LOST
    if brief.seat == SPECTATOR:
        return lowest_bit(s.owed) if s.status == PLAYING else ARRIVED
    if trail.cursor >= brief.cuts[trail.segment] and (
        trail.segment < brief.segments - 1 or _looks_the_same(s, sight, seen, mask)
    ):
        return ARRIVED
    if s.status != PLAYING:
        return LOST
    return brief.seat if has(s.owed, brief.seat) else lowest_bit(s.owed)


@rule
def _begin(s: Replay, segment: int) -> None:
    seed = s.brief.keys[segment, SLOTS - 1]  # for rules that `draw` for themselves
    if segment == 0:
        run(s, START, seed, False)
        return
    s.trail.segment, s.seed, s.rng = segment, seed, 0
    for slot in range(SLOTS):
        s.trail.draws[slot] = 0


@rule
def _play(s: Replay, first: int, stop: int, sight: Floats, seen: Floats, mask: Mask) -> bool:
    """Replay some segments. False if they tell the seat anything but its history."""
    brief = s.brief
    for segment in range(first, stop):
        _begin(s, segment)
        trail = s.trail  # uncompiled, a new game has a new one
        while True:
            actor = _next_actor(s, sight, seen, mask)
            if actor == ARRIVED:
                break
            if actor == LOST:
                return False
            dictated = trail.steps < brief.scripted and brief.seat != SPECTATOR
            action = brief.script[trail.steps] + 0 if dictated else decide(s, actor, mask)
            if trail.lost:
                return False
            trail.steps += 1
            run(s, actor + 0, record(s, actor, action), False)
    return True


@rule
def replay(
    states: Any, raw: Any, bank: Any, sight: Floats, seen: Floats, mask: Mask,
    deals: Any, keys: Any, first: int, stop: int, tries: int, seed: int, logs: Any, facts: Any,
) -> None:  # fmt: skip
    """Replay each world up to the segment `stop`, and give the log of its weight twice over.

    With `tries`, the keys from `first` on are drawn that many times, and one draw is kept, by its
    weight. The second log is then that of the mean weight.
    """
    s = states[0]
    brief = s.brief
    for world in range(len(deals)):
        logs[world, 0] = logs[world, 1] = top = _FLOOR
        for seat in range(deals.shape[1]):
            brief.deal[seat] = deals[world, seat]
        for segment in range(stop):
            for slot in range(SLOTS):
                brief.keys[segment, slot] = keys[world, segment, slot]
        if not _play(s, 0, first, sight, seen, mask):
            continue
        if tries > 1 and first:
            _save(s, raw, bank, 0)
        total, own = 0.0, random_bits(seed, world)
        for attempt in range(max(tries, 1)):
            key = random_bits(own, attempt)
            if attempt and first:
                _load(s, raw, bank, 0)
            for segment in range(first, stop if tries else first):
                for slot in range(SLOTS):
                    brief.keys[segment, slot] = random_bits(key, segment * SLOTS + slot)
            if not _play(s, first, stop, sight, seen, mask):
                continue
            log_weight = s.trail.log_weight[0] + foresee(s)
            total, top = total * math.exp(min(top - log_weight, 0.0)), max(top, log_weight)
            total += math.exp(log_weight - top)
            if (random_bits(key, -1) >> 10) / 2.0**53 * total <= math.exp(log_weight - top):
                logs[world, 0] = log_weight
                sum_up(s, facts[world])
                for segment in range(first, stop):
                    for slot in range(SLOTS):
                        keys[world, segment, slot] = brief.keys[segment, slot]
        if total:
            logs[world, 1] = top + math.log(total / max(tries, 1))


@rule
def step(
    states: Any, raw: Any, bank: Any, sight: Floats, seen: Floats, mask: Mask,
    segment: int, keys: Any, worlds: Any, actions: Any,
    actors: Any, hints: Any, observations: Floats, masks: Mask, logs: Any,
) -> None:  # fmt: skip
    """Take one decision in each of some banked worlds, for a caller that plays the seats."""
    s = states[0]
    for row in range(len(worlds)):
        for slot in range(SLOTS):
            s.brief.keys[segment, slot] = keys[worlds[row], slot]
        if segment or actions[row] != BEGIN:
            _load(s, raw, bank, worlds[row])
        s.trail.log_weight[0] = 0.0
        if actions[row] == BEGIN:
            _begin(s, segment)
        else:
            run(s, actors[row], actions[row], False)
        actor = actors[row] = _next_actor(s, sight, seen, mask)
        logs[row] = s.trail.log_weight[0]
        if actor >= 0:
            hints[row] = next_hint(s, actor)
            fill_mask(s, actor, masks[row])
            kernels.blank(observations[row])
            kernels.observe(s, actor, observations[row])
        _save(s, raw, bank, worlds[row])


def _signature(entry: str, record: np.dtype[np.void]) -> tuple[Any, ...]:
    i64, i8, f32, f64 = types.int64, types.int8, types.float32, types.float64
    state = (from_dtype(record)[::1], types.uint8[::1], types.uint8[:, ::1])
    shared, ints = (*state, f32[::1], f32[::1], i8[::1]), i64[::1]
    if entry == "step":
        outputs = (ints, ints, f32[:, ::1], i8[:, ::1], f64[::1])
        return (*shared, i64, i64[:, ::1], ints, ints, *outputs)
    found = (f64[:, ::1], types.int16[:, ::1])
    return (*shared, i64[:, ::1], i64[:, :, ::1], i64, i64, i64, i64, *found)


_LOADED: dict[tuple[Any, ...], Callable[..., None]] = {}
_LOADING = Lock()


def kernel_for(game: Game[Any], entry: str, compiled: bool) -> Callable[..., None]:
    """`replay` or `step`, over the game's rules and its guide's stand-ins."""
    guide = game.guide
    key = (game.rules, guide.state_type, entry, compiled)
    with _LOADING, announcing(f"the worlds of {game.name}"):
        if key not in _LOADED:
            record = record_type(guide.state_type, 0)
            hooks = {**dict(zip(HOOKS, game.rules, strict=True)), **STAND_INS, **guide.stand_ins}
            if not compiled:
                hooks |= {_save: _save_plain, _load: _load_plain}
            entries = {entry: globals()[entry]}
            program = Program("worlds", entries, hooks, salt=str(record), inline=False)
            signatures = {entry: _signature(entry, record)}
            _LOADED[key] = (program.compile(signatures) if compiled else program.entries)[entry]
    return _LOADED[key]
