"""Random play to the end from copies of a game, for search agents."""

import warnings
from collections.abc import Callable
from copy import deepcopy
from functools import cache
from typing import Any

import numpy as np
from numba import from_dtype, types

from jinx_envs.engine.game import Rules
from jinx_envs.engine.jit.intrinsics import lowest_bit, random_bits
from jinx_envs.engine.jit.program import Program, announcing, rule
from jinx_envs.engine.options import check_seed, check_whole
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.kernels import HOOKS, IDLE, fill_mask, redeal, run
from jinx_envs.engine.runtime.sampling import draw_legal, pack_mask, packed_masks
from jinx_envs.engine.runtime.table import Table
from jinx_envs.engine.seats import WAIT
from jinx_envs.engine.state import PLAYING, TRUNCATED, Mask
from jinx_envs.engine.streams import ROLLOUTS
from jinx_envs.engine.worlds.result import MAX_ROLLOUTS, Rollouts
from jinx_envs.engine.worlds.sampling import worlds_at

_WORLDS = 1000  # at the most, where rollouts start from worlds
_CHUNK = 128  # copies at a time, which stay in the processor's cache


@rule
def _roll_out(
    states: Any, seeds: Any, seat: int, first: int, mask: Mask, words: Any, out: Any, cut: Any
) -> int:
    redealt = 0
    for row in range(len(states)):
        s = states[row]
        s.seed, s.rng, s.logging, s.preset_count = seeds[row], 0, 0, 0
        redealt += 1 if redeal(s, seat) else 0
        actor, action, turn = seat if first else IDLE, first, 0
        while True:
            run(s, actor, action, False)
            if s.status != PLAYING:
                break
            actor, turn = lowest_bit(s.owed), turn + 1
            fill_mask(s, actor, mask)
            pack_mask(mask, words)
            action = draw_legal(words, random_bits(seeds[row], ROLLOUTS + turn) >> 31)
        for each in range(s.players):
            out[row, each] = s.reward[each]
        cut[row] = s.status == TRUNCATED
    return redealt


@cache
def _kernel(name: str, rules: Rules, inline: bool, record: Any) -> Callable[..., Any]:
    hooks: dict[Any, Any] = dict(zip(HOOKS, rules, strict=True))
    program = Program("rollouts", {"roll": _roll_out}, hooks, salt=str(record), inline=inline)
    if record is None:
        return program.entries["roll"]
    whole, scratch = types.int64, (types.int8[::1], types.uint32[::1])
    outputs = (types.float64[:, ::1], types.boolean[::1])
    signature = (from_dtype(record)[::1], whole[::1], whole, whole, *scratch, *outputs)
    with announcing(f"rollouts of {name}"):
        return program.compile({"roll": signature})["roll"]


def rollouts(table: Table, seat: int, count: int, seed: int, action: int = WAIT) -> Rollouts:
    """Play `count` copies of a game to the end at random, leaving the table as it is.

    Each copy has new luck, and all that `seat` cannot know is drawn afresh where the game can do
    that. Where it cannot, this warns. If `action` is given, `seat` plays it first.
    """
    game, mask, seat = table.game, table.observe(seat)[1], int(seat)
    count, seed = check_whole("count", count, 1, MAX_ROLLOUTS), check_seed(seed)
    action = table.check_action(action)
    if action != WAIT and not mask[action]:
        raise table.illegal(seat, action)
    if not table.over and (found := worlds_at(table, seat, min(count, _WORLDS), seed)):
        return found.rollouts(count, seed, action)
    state = table.true_state
    record = state.dtype if isinstance(state, np.void) else None
    roll = _kernel(game.name, game.rules, game.inline, record)
    seeds, words = game_seeds(seed, count, first=1), packed_masks(1, game.actions)[0]
    rewards, truncated, redealt = np.zeros((count, game.players)), np.zeros(count, bool), 0
    for start in range(0, count, _CHUNK):
        part = slice(start, min(start + _CHUNK, count))
        size = part.stop - start
        if record is None:
            copies: Any = [deepcopy(state) for _ in range(size)]
        else:
            copies = np.tile(np.frombuffer(state.tobytes(), np.uint8), size).view(record)
        redealt += roll(
            copies, seeds[part], seat, action, mask, words, rewards[part], truncated[part]
        )
    if redealt < count:
        # Without the counts, so that Python shows it once and not at each call.
        warnings.warn(
            f"{game.name} could not redeal what the seat cannot know, so "
            f"{'some' if redealt else 'all'} of these rollouts start from the true secrets; "
            "an agent that acts on them is cheating",
            stacklevel=2,
        )
    return Rollouts(rewards, truncated, redealt == count)
