"""The loops that run any game's rules. `Program` copies them with the hooks bound to one game."""

from collections.abc import Callable
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numba import from_dtype, types

from jinx_envs.engine.compiling import Program, announcing, rule
from jinx_envs.engine.game import Game, Rules
from jinx_envs.engine.primitives import lowest_bit, next_seed, prefetch, prefetch_at, stash, wipe
from jinx_envs.engine.sampling import draw_packed, pack_mask
from jinx_envs.engine.seats import WAIT, has, truncate
from jinx_envs.engine.state import OUTBOX_SLACK, PLAYING, Core, Floats, Mask, record_type

# A table learns all it needs after a step from one integer: `owed`, and these bits above it.
OVER, PAID, CROWDED, FAULT = 1 << 16, 1 << 17, 1 << 18, 1 << 19
ILLEGAL = -1
# Orders that a batch can give in place of an action, and a table in place of a seat.
LOOK, START, IDLE = -1, -2, -3


def _hook() -> Callable[..., Any]:
    return rule(lambda *_: None)


HOOKS = [_hook() for _ in Rules._fields]
reset, legal, apply, advance, observe, redeal, expose, blank, anticipate = HOOKS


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
def fill_mask(s: Core, seat: int, mask: Mask) -> None:
    for i in range(len(mask)):
        mask[i] = 0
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
        if not mask[action]:
            return ILLEGAL
    run(s, seat, action, paced)
    news: int = s.owed
    news |= OVER if s.status != PLAYING else 0
    news |= PAID if s.paid else 0
    news |= CROWDED if s.told > OUTBOX_SLACK else 0
    news |= FAULT if s.fault else 0
    return news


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
    statuses: Any,
    finals: Any,
) -> int:
    """Give each of `games` its order. Returns how many ended; they are stashed in `finals`.

    If `awaited` is not empty, each game then goes on at random until one of its set of seats is to
    act, or it ends.
    """
    ended = 0
    # A large observation's memory is fetched while the rules run.
    ahead = observations.shape[1] if observations.shape[1] > 256 else 0
    for row in range(len(games)):
        s = states[games[row]]
        prefetch(states[games[min(row + 2, len(games) - 1)]])
        for line in range(0, ahead, 16):
            prefetch_at(observations[row], line)
        order = orders[row]
        if order == START:
            run(s, START, s.seed, False)
        while order >= 0:
            run(s, lowest_bit(s.owed), order, False)
            order = LOOK
            if len(awaited) and s.owed and not has(awaited[games[row]], lowest_bit(s.owed)):
                fill_mask(s, lowest_bit(s.owed), masks[row])
                pack_mask(masks[row], kept_masks[games[row]])
                order = draw_packed(streams, games[row], masks.shape[1], kept_masks[games[row]])
        if s.paid and orders[row] >= 0:
            for seat in range(s.players):
                rewards[row, seat] = s.reward[seat]
                s.reward[seat] = 0.0
            s.paid = 0
        if s.status != PLAYING:
            statuses[row] = s.status
            stash(finals, ended, s)
            ended += 1
            for _ in range(1000):
                run(s, START, next_seed(s.seed), False)
                if s.status == PLAYING:
                    break
            else:
                return ILLEGAL
        anticipate(states[games[min(row + 1, len(games) - 1)]])
        seat = lowest_bit(s.owed)
        seats[row] = seat
        _fill_observation(s, seat, observations[row])
        fill_mask(s, seat, masks[row])
        pack_mask(masks[row], kept_masks[games[row]])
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
    states = types.Array(from_dtype(record), 1, "C")
    i64, i8, f32 = types.int64, types.int8, types.float32
    ints, floats, masks = i64[::1], f32[:, ::1], i8[:, ::1]
    outputs = (ints, floats, masks, floats, i8[::1], types.uint8[:, ::1])
    return {
        "play": (states, i64, i64, types.boolean, i8[::1]),
        "collect": (states, types.float64[::1]),
        "look": (states, i64, f32[::1], i8[::1]),
        "look_many": (states, ints, floats, masks),
        "expose_many": (states, i64, floats),
        "redeal_one": (states, i64, i64),
        "step_many": (states, ints, ints, types.uint32[:, ::1], ints, i64[:, ::1], *outputs),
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
    name = game.rules.advance.__module__.removesuffix(".rules").rpartition(".")[2]
    with _LOADING, announcing(f"the rules of {game.name}"):
        if key not in _LOADED:
            program = Program(name, entries, hooks, salt=str(record), inline=game.inline)
            built = program.compile(_signatures(record), _BRIEF) if compiled else program.entries
            _LOADED[key] = Kernels(**built)
    return _LOADED[key]
