"""The loops that run any game's rules. `Program` copies them with the hooks bound to one game."""

from collections.abc import Callable
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numba import from_dtype, types

from jinx_envs.engine.game import Game, Rules
from jinx_envs.engine.jit.intrinsics import (
    flush,
    lowest_bit,
    next_seed,
    prefetch,
    prefetch_at,
    stash,
    stream,
    wipe,
)
from jinx_envs.engine.jit.program import Program, announcing, rule
from jinx_envs.engine.runtime.sampling import draw_packed, pack_mask, short_mask
from jinx_envs.engine.seats import WAIT, has, truncate
from jinx_envs.engine.state import OUTBOX_SLACK, PLAYING, TRUNCATED, Core, Floats, Mask, record_type

# A table learns all it needs after a step from one integer: `owed`, and these bits above it.
OVER, PAID, FAULT = 1 << 16, 1 << 17, 1 << 18
MAIL_SHIFT = 19  # from here up: how many events to take from the outbox before the next step
ILLEGAL = -1
# Orders that a batch can give in place of an action, and a table in place of a seat.
LOOK, START, IDLE = -1, -2, -3
STRETCH = 4
"""Rows that are zeroed together, which is quicker. A thread's share must be a multiple."""


def _hook() -> Callable[..., Any]:
    return rule(lambda *_: None)


HOOKS = [_hook() for _ in Rules._fields]
reset, legal, apply, advance, observe, redeal, expose, blank, anticipate, observe_bytes = HOOKS


@rule
def run(s: Core, seat: int, action: int, paced: bool) -> None:
    """Take a decision, START from the seed `action`, or pass an IDLE beat; then move play on.

    The one place that changes a game, which keeps a large game from compiling several times.
    """
    if seat == START:
        wipe(s)
        s.seed = action
        reset(s)
        if paced:
            return
    elif seat != IDLE:
        s.owed &= ~(1 << seat)
        apply(s, seat, action)
    while s.owed == 0 and s.status == PLAYING:
        advance(s)
        s.beats += 1
        if s.status == PLAYING and 0 < s.max_beats <= s.beats:
            truncate(s)
        if paced:
            return


@rule
def _clear(mask: Mask) -> None:
    for i in range(len(mask)):
        mask[i] = 0


@rule
def fill_mask(s: Core, seat: int, mask: Mask) -> None:
    _clear(mask)
    if has(s.owed, seat):
        legal(s, seat, mask)
    else:
        mask[WAIT] = 1


@rule
def _fill_observation(s: Core, seat: int, out: Floats) -> int:
    blank(out)
    return int(observe(s, seat, out))


@rule
def play(states: Any, seat: int, action: int, paced: bool, mask: Mask) -> int:
    s = states[0]
    if seat >= 0:
        fill_mask(s, seat, mask)
        if not (has(s.owed, seat) and mask[action]):
            return ILLEGAL
    run(s, seat, action, paced)
    news: int = s.owed
    news |= OVER if s.status != PLAYING else 0
    news |= PAID if s.paid else 0
    news |= FAULT if s.fault else 0
    if s.told > OUTBOX_SLACK and s.status == PLAYING:
        news |= s.told << MAIL_SHIFT
        s.told = 0
    return int(news)


@rule
def collect(states: Any, rewards: Any) -> int:
    s = states[0]
    for seat in range(s.players):
        rewards[seat] = s.reward[seat]
        s.reward[seat] = 0.0
    s.paid = 0
    return int(s.status)


@rule
def look(states: Any, seat: int, observation: Floats, mask: Mask) -> int:
    fill_mask(states[0], seat, mask)
    return _fill_observation(states[0], seat, observation)


@rule
def look_many(states: Any, seats: Any, observations: Floats, masks: Mask) -> None:
    for i in range(len(states)):
        fill_mask(states[i], seats[i], masks[i])
        _fill_observation(states[i], seats[i], observations[i])


@rule
def expose_many(states: Any, size: int, out: Floats) -> None:
    for i in range(len(states)):
        row = out[i]
        at = expose(states[i], row)
        for seat in range(states[i].players):
            observe(states[i], seat, row[at : at + size])
            at += size


@rule
def redeal_one(states: Any, seat: int, seed: int) -> bool:
    s = states[0]
    s.seed = seed
    s.rng = 0
    return bool(redeal(s, seat))


@rule
def _keep_short_masks(games: Any, flags: Mask, actions: int, kept_masks: Any) -> None:
    rows = len(games)
    if games[rows - 1] - games[0] == rows - 1:  # a stretch needs no looking up
        stretch = kept_masks[games[0] :]
        for row in range(rows):
            stretch[row, 0] = short_mask(flags, row, actions)
    else:
        for row in range(rows):
            kept_masks[games[row], 0] = short_mask(flags, row, actions)


@rule
def _restart(s: Core) -> bool:
    for _ in range(1000):
        run(s, START, next_seed(s.seed), False)
        if s.status == PLAYING:
            return True
    return False


@rule
def step_many(
    states: Any,
    games: Any,
    orders: Any,
    kept_masks: Any,
    awaited: Any,
    streams: Any,
    seats: Any,
    observations: Floats,
    masks: Mask,
    rewards: Floats,
    terminated: Any,
    truncated: Any,
    finals: Any,
    compact: Any,
    staging: Floats,
    start: int,
    stop: int,
) -> int:
    """Give `games[start:stop]` their orders, and return how many ended.

    If `awaited` is not empty, each game then goes on at random until one of its set of seats is to
    act, or it ends. Ended games are stashed in `finals`, one after another from the row `start`.
    If `staging` is not empty, each observation is made there and then streamed out. If `compact`
    has columns it gets them instead, and `observations` has none.
    """
    ended, rows, size, actions = 0, len(games), observations.shape[1], masks.shape[1]
    numbers, flags = observations.reshape(rows * size), masks.reshape(rows * actions)
    for row in range(max(start, 0), stop):  # `max` spares the checks for a negative index
        if row % STRETCH == 0:
            prefetch_at(seats, row + 32)
            prefetch_at(rewards, row * rewards.shape[1] + 64)
            _clear(flags[row * actions : (row + STRETCH) * actions])
            if not len(staging):
                blank(numbers[row * size : (row + STRETCH) * size])
        game, order, mask = games[row], orders[row], masks[row]
        s, kept = states[game], kept_masks[game]
        prefetch(states[games[min(row + 2, rows - 1)]])
        if order == START:
            run(s, START, s.seed, False)
        while order >= 0:
            run(s, lowest_bit(s.owed), order, False)
            order = LOOK
            if len(awaited) and s.owed and not has(awaited[game], lowest_bit(s.owed)):
                legal(s, lowest_bit(s.owed), mask)
                pack_mask(mask, kept)
                _clear(mask)
                order = draw_packed(streams, game, actions, kept)
        if s.paid and orders[row] >= 0:
            for seat in range(s.players):
                rewards[row, seat] = s.reward[seat]
                s.reward[seat] = 0.0
            s.paid = 0
        if s.status != PLAYING:
            terminated[row], truncated[row] = s.status != TRUNCATED, s.status == TRUNCATED
            stash(finals, start + ended, s)
            ended += 1
            if not _restart(s):
                return ILLEGAL
        anticipate(states[games[min(row + 1, rows - 1)]])
        seat = seats[row] = lowest_bit(s.owed)
        legal(s, seat, mask)
        if compact.shape[1]:
            observe_bytes(s, seat, compact[row])
        else:
            if len(staging):
                blank(staging)
            observe(s, seat, staging if len(staging) else observations[row])
            if len(staging):
                stream(observations[row], staging)
        if actions >= 32:
            prefetch_at(kept, 64)
            pack_mask(mask, kept)
    if actions < 32 and start < stop:
        _keep_short_masks(games[start:stop], flags[start * actions :], actions, kept_masks)
    flush()
    return ended


class Kernels(NamedTuple):
    play: Callable[..., int]
    collect: Callable[..., int]
    look: Callable[..., int]
    look_many: Callable[..., None]
    expose_many: Callable[..., None]
    redeal_one: Callable[..., bool]
    step_many: Callable[..., int]


def _signatures(record: np.dtype[np.void]) -> dict[str, tuple[Any, ...]]:
    states = types.Array(from_dtype(record), 1, "A")
    i64, i8, f32 = types.int64, types.int8, types.float32
    ints, floats, masks = i64[::1], f32[:, ::1], i8[:, ::1]
    shared, flags = (types.uint32[:, ::1], ints, i64[:, ::1]), types.boolean[::1]
    outputs = (ints, floats, masks, floats, flags, flags, *2 * [types.uint8[:, ::1]])
    return {
        "play": (states, i64, i64, types.boolean, i8[::1]),
        "collect": (states, types.float64[::1]),
        "look": (states, i64, f32[::1], i8[::1]),
        "look_many": (states, ints, floats, masks),
        "expose_many": (states, i64, floats),
        "redeal_one": (states, i64, i64),
        "step_many": (states, ints, ints, *shared, *outputs, f32[::1], i64, i64),
    }


_BRIEF = ("play", "collect", "look")
_LOADED: dict[tuple[Any, ...], Kernels] = {}
_LOADING = Lock()


def kernels_for(game: Game[Any], compiled: bool) -> Kernels:
    key = (game.rules, game.state_type, game.burst, compiled)
    if key in _LOADED:
        return _LOADED[key]
    record = record_type(game.state_type, game.burst)
    entries = {name: globals()[name] for name in Kernels._fields}
    hooks: dict[Any, Any] = dict(zip(HOOKS, game.rules, strict=True))
    # Named after the rules, which variants of one game share, so that they compile once.
    name = game.rules.advance.__module__.partition(".rules")[0].rpartition(".")[2]
    with _LOADING, announcing(f"the rules of {game.name}"):
        if key not in _LOADED:
            program = Program(name, entries, hooks, salt=str(record), inline=game.inline)
            built = program.compile(_signatures(record), _BRIEF) if compiled else program.entries
            _LOADED[key] = Kernels(**built)
    return _LOADED[key]
