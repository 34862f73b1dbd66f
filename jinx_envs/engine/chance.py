"""All of a game's luck. The generator lives in the state, so a copy plays on identically."""

from jinx_envs.engine.events import CHANCE, NOBODY, tell
from jinx_envs.engine.jit.intrinsics import below, count_bits, random_bits
from jinx_envs.engine.jit.program import rule
from jinx_envs.engine.state import Core

UNSET = -1
_HALF = (1 << 31) - 1


@rule
def draw(s: Core, n: int) -> int:
    """A uniform number below `n` that no caller can preset: for `redeal` and default policies."""
    s.rng += 1
    return below(random_bits(s.seed, s.rng), n)


@rule
def take_preset(s: Core, kind: int) -> int:
    """Remove and return the oldest preset answer of this kind, or UNSET."""
    for i in range(s.preset_count):
        if s.presets[i, 0] == kind:
            answer = s.presets[i, 1]
            s.preset_count -= 1
            for j in range(i, s.preset_count):
                s.presets[j, 0] = s.presets[j + 1, 0]
                s.presets[j, 1] = s.presets[j + 1, 1]
            return answer
    return UNSET


@rule
def refuse(s: Core, kind: int, answer: int) -> None:
    """Reject a preset answer. Play on with a legal one: the table undoes the step and raises."""
    if not s.fault:
        s.fault = (kind + 1) << 32 | answer


@rule
def chance(s: Core, kind: int, n: int) -> int:
    """One of `n` equally likely outcomes, unless the caller preset an answer for `kind`."""
    # Drawn even when preset, so that a preset does not shift the luck that follows it.
    answer = draw(s, n)
    if s.preset_count:
        preset = take_preset(s, kind)
        if preset >= n:
            refuse(s, kind, preset)
        elif preset != UNSET:
            answer = preset
    tell(s, NOBODY, CHANCE, kind, n, answer)
    return answer


@rule
def choose(s: Core, kind: int, legal: int, usual: int) -> int:
    """A member of the bit set `legal`, below 62: the preset answer if there is one, else `usual`.

    This is `chance` for a choice whose answers are not all legal, or not equally likely.
    """
    answer = usual
    if s.preset_count:
        preset = take_preset(s, kind)
        if preset >= 62 or (preset != UNSET and not legal >> preset & 1):
            refuse(s, kind, preset)
        elif preset != UNSET:
            answer = preset
    tell(s, NOBODY, CHANCE, kind, count_bits(legal), answer, legal & _HALF, legal >> 31, 0)
    return answer
