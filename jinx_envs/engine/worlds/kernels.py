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
from jinx_envs.engine.state import EVENT_WIDTH, PLAYING, Floats, Mask, record_type, slots
from jinx_envs.engine.worlds.trail import (
    POSTING,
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
NO_ROW = -1  # of the bank
# What `replay` keeps of each world's tries. KEPT is the log of the kept try's weight, and TOP of
# the greatest, in whose units TOTAL and SQUARES are. REACHED is the most events that came true.
KEPT, TOP, TOTAL, SQUARES, TRIED, COPIES, SETTLED, REACHED = SUMS = range(8)


@rule
def _copy(source: Any, target: Any) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@rule
def _save(s: Replay, raw: Any, bank: Any, row: int) -> None:
    kept, spans, at = bank[row], s.brief.spans, 0
    for span in range(s.brief.span_count):
        _copy(raw[spans[span, 0] : spans[span, 1]], kept[at:])
        at += spans[span, 1] - spans[span, 0]


@rule
def _load(s: Replay, raw: Any, bank: Any, row: int) -> None:
    kept, spans, at = bank[row], s.brief.spans, 0
    for span in range(s.brief.span_count):
        _copy(kept[at : at + spans[span, 1] - spans[span, 0]], raw[spans[span, 0] :])
        at += spans[span, 1] - spans[span, 0]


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
    s.trail.segment, s.trail.lucky, s.seed, s.rng = segment, 0, seed, 0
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
def _count_in(sums: Any, log_weight: float, luck: int) -> bool:
    """Add a try that fits. Whether it is the one to keep, which each is by its weight."""
    if log_weight > sums[TOP] or not sums[TOTAL]:
        scale = math.exp(sums[TOP] - log_weight) if sums[TOTAL] else 0.0
        sums[TOP], sums[TOTAL], sums[SQUARES] = (
            log_weight,
            sums[TOTAL] * scale,
            sums[SQUARES] * scale * scale,
        )
    weight = math.exp(log_weight - sums[TOP])
    sums[TOTAL] += weight
    sums[SQUARES] += weight * weight
    return bool((luck >> 10) / 2.0**53 * sums[TOTAL] <= weight)


@rule
def replay(
    states: Any, raw: Any, bank: Any, sight: Floats, seen: Floats, mask: Mask,
    deals: Any, keys: Any, rows: Any, first: int, stop: int, tries: int, seed: int,
    sums: Any, facts: Any,
) -> int:  # fmt: skip
    """Replay each world from the segment `first` up to `stop`. Returns the segments played.

    `rows` has each world's two in the bank: where it starts, and where to keep it. With `tries`,
    one segment's keys are drawn that many times, and one draw is kept. A world that needs no luck
    is SETTLED by one try, and stands for the next ones that start where it does.
    """
    s, twin, work = states[0], NO_ROW, 0
    brief = s.brief
    for world in range(len(deals)):
        source, own = rows[world, 0], sums[world]
        if own[SETTLED]:
            continue
        if twin != NO_ROW and source == rows[twin, 0]:
            sums[twin, COPIES] += 1
            own[SETTLED] = 1
            continue
        for seat in range(deals.shape[1]):
            brief.deal[seat] = deals[world, seat]
        for attempt in range(max(tries, 1)):
            key = random_bits(random_bits(seed, world), attempt)
            for segment in range(first, stop):
                for slot in range(SLOTS):
                    drawn = random_bits(key, slot) >> 32 if tries else keys[world, segment, slot]
                    brief.keys[segment, slot] = drawn
            if first:
                _load(s, raw, bank, source)
            fits = _play(s, first, stop, sight, seen, mask)
            work += s.trail.segment + 1 - first
            own[TRIED] += 1
            own[REACHED] = max(own[REACHED], s.trail.cursor)
            log_weight = s.trail.log_weight[0] + foresee(s) if fits else 0.0
            if fits and _count_in(own, log_weight, random_bits(key, -1)):
                own[KEPT] = log_weight
                if stop == brief.segments:
                    sum_up(s, facts[world])
                if rows[world, 1] != NO_ROW:
                    _save(s, raw, bank, rows[world, 1])
                for slot in range(SLOTS if tries else 0):
                    keys[world, first, slot] = brief.keys[first, slot]
            if tries and first and not (s.trail.lucky or s.rng):
                own[SETTLED], twin = 1, world
                break
    return work


@rule
def step(
    states: Any, raw: Any, bank: Any, sight: Floats, seen: Floats, mask: Mask,
    segment: int, keys: Any, worlds: Any, actions: Any,
    actors: Any, hints: Any, observations: Floats, masks: Mask, logs: Any,
    mail: Any, mailed: Any,
) -> None:  # fmt: skip
    """Take one decision in each of some banked worlds, for a caller that plays the seats.

    If `mail` has room, every event is added to its world's row there.
    """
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
        for event in range(s.told if mail.shape[1] else 0):
            for column in range(EVENT_WIDTH):
                mail[worlds[row], mailed[worlds[row]], column] = s.outbox[event, column]
            mailed[worlds[row]] += 1
        s.told = 0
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
    i32, table = types.int32, i64[:, ::1]
    if entry == "step":
        outputs = (ints, ints, f32[:, ::1], i8[:, ::1], f64[::1], i32[:, :, ::1], ints)
        return (*shared, i64, i32[:, ::1], ints, ints, *outputs)
    found = (f64[:, ::1], types.int16[:, ::1])
    return (*shared, table, i32[:, :, ::1], table, i64, i64, i64, i64, *found)


_LOADED: dict[tuple[Any, ...], Callable[..., Any]] = {}
_LOADING = Lock()


def kernel_for(game: Game[Any], entry: str, compiled: bool) -> Callable[..., Any]:
    """`replay` or `step`, over the game's rules and its guide's stand-ins."""
    guide = game.guide
    key = (game.rules, guide.state_type, game.burst, entry, compiled)
    if key in _LOADED:
        return _LOADED[key]
    with _LOADING, announcing(f"the worlds of {game.name}"):
        if key not in _LOADED:
            record = record_type(guide.state_type, game.burst)
            hooks = {**dict(zip(HOOKS, game.rules, strict=True)), **STAND_INS, **guide.stand_ins}
            hooks |= POSTING if entry == "step" else {}
            if not compiled:
                hooks |= {_save: _save_plain, _load: _load_plain}
            entries = {entry: globals()[entry]}
            program = Program("worlds", entries, hooks, salt=str(record), inline=False)
            signatures = {entry: _signature(entry, record)}
            _LOADED[key] = (program.compile(signatures) if compiled else program.entries)[entry]
    return _LOADED[key]
