"""What a replay adds to a game's state, and the rules that steer its choices and weigh them.

A replay runs the game's own rules. `STAND_INS` takes the place of their luck and their events.
"""

import math
from dataclasses import dataclass
from types import FunctionType
from typing import Annotated, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine import chance, choose, tell
from jinx_envs.engine.chance import UNSET
from jinx_envs.engine.jit.intrinsics import below, lowest_bit, random_bits
from jinx_envs.engine.jit.program import rule
from jinx_envs.engine.runtime.kernels import fill_mask
from jinx_envs.engine.state import MAX_SEATS, TABLE_ONLY, Core, Ints, Mask

F = TypeVar("F")
MAX_EVENTS = 1 << 16
"""In one seat's history. It also bounds a world's decisions and calls of chance."""
MAX_SEGMENTS, MAX_KINDS, MAX_SPANS = 128, 240, 8
SLOTS = 2 * MAX_SEATS
"""Each segment has this many keys: one for each seat's choices, and the rest for chance."""
SPECTATOR = MAX_SEATS  # in no audience
FACTS = 2 * MAX_SEATS  # numbers that sum up a world
Reals = NDArray[np.float64]


@dataclass
class Trail:
    """How far a replay has got."""

    cursor: int  # events of the seat's history that have come true
    segment: int
    lost: int  # whether it has told the seat anything else
    steps: int
    taped: int
    lucky: int  # whether this segment could have gone another way
    log_weight: Annotated[Reals, 1, np.float64]
    draws: Annotated[Ints, SLOTS, np.int32]  # from each key, in this segment
    taken: Annotated[Ints, MAX_SEATS + MAX_KINDS, np.int32]  # of each stream of hints


@dataclass
class Brief:
    """What a replay is given."""

    seat: int
    length: int  # of the history
    over: int
    segments: int
    scripted: int  # the decisions that `script` dictates
    recording: int
    hasty: int  # whether stand-ins may leave observations out, which then go unchecked
    overheard: int  # the kinds of event for `overhear`, as a set
    span_count: int
    spans: Annotated[Ints, MAX_SPANS, 2]  # the bytes of a state that are kept between segments
    cuts: Annotated[Ints, MAX_SEGMENTS]  # the length of the history at each segment's end
    deal: Annotated[Ints, MAX_SEATS]
    keys: Annotated[Ints, MAX_SEGMENTS, SLOTS]
    odds: Annotated[Reals, 64, np.float64]  # working space for `draw_answer`
    widths: Annotated[Ints, 256, np.int8]  # how many values each kind of event has
    hints_from: Annotated[Ints, MAX_SEATS + MAX_KINDS + 1]  # seats' streams, then each kind's
    hints: Annotated[Ints, 2 * MAX_EVENTS, np.int32]
    history: Annotated[Ints, MAX_EVENTS + 1, 7, np.int32]  # kind and values
    script: Annotated[Ints, MAX_EVENTS, np.int32]
    tape: Annotated[Ints, MAX_EVENTS, 2, np.int32]  # stream and answer of each choice made


@dataclass
class Replay(Core):
    """List it before a game's state among the bases, so that the game's fields keep their place."""

    trail: Trail
    brief: Annotated[Brief, TABLE_ONLY]


def original(function: F) -> F:
    """A copy of a rule that no stand-in replaces, for that stand-in to call."""
    plain: Any = function
    copy = FunctionType(plain.__code__, plain.__globals__, plain.__name__, plain.__defaults__)
    return cast(F, rule(copy))


@rule
def weigh(s: Replay, factor: float) -> None:
    if factor <= 0:
        s.trail.lost = 1
    elif factor != 1:
        s.trail.log_weight[0] += math.log(factor)


@rule
def luck(s: Replay, slot: int) -> int:
    """63 random bits. A choice keeps its luck while other slots' keys, or the deal, change."""
    trail = s.trail
    trail.draws[slot] += 1
    trail.lucky = 1
    return random_bits(s.brief.keys[trail.segment, slot], trail.draws[slot] + 0)


@rule
def slot_of(kind: int) -> int:
    return MAX_SEATS + kind % MAX_SEATS


@rule
def next_hint(s: Replay, stream: int) -> int:
    place = s.brief.hints_from[stream] + s.trail.taken[stream]
    s.trail.taken[stream] += 1
    return s.brief.hints[place] + 0 if place < s.brief.hints_from[stream + 1] else UNSET


@rule
def record(s: Replay, stream: int, answer: int) -> int:
    if s.brief.recording and s.trail.taped < MAX_EVENTS:
        s.brief.tape[s.trail.taped, 0], s.brief.tape[s.trail.taped, 1] = stream, answer
        s.trail.taped += 1
    return answer


@rule
def draw_answer(s: Replay, slot: int, legal: int, favoured: int, trust: float) -> int:
    """One of the set `legal`, whose true odds are in `brief.odds`.

    With the chance `trust` it is drawn among the `favoured`, and the weight makes up for that.
    """
    odds, rest, total, liked = s.brief.odds, legal, 0.0, 0.0
    if legal and not legal & (legal - 1):
        s.trail.draws[slot] += 1  # so that later choices keep their luck
        return lowest_bit(legal)
    while rest:
        total += odds[lowest_bit(rest)]
        liked += odds[lowest_bit(rest)] if favoured & rest & -rest else 0.0
        rest &= rest - 1
    trust = trust if 0 < liked < total else 0.0
    usual, boost = 1 - trust, trust * total / liked if trust else 0.0
    left, answer, factor = (luck(s, slot) >> 10) / 2.0**53 * total, lowest_bit(legal), 0.0
    while legal and left >= 0:
        each, scale = lowest_bit(legal), usual + (boost if favoured & legal & -legal else 0.0)
        if odds[each] * scale > 0:
            answer, factor, left = each, 1 / scale, left - odds[each] * scale
        legal &= legal - 1
    weigh(s, factor)
    return answer


@rule
def any_action(s: Replay, seat: int, mask: Mask) -> int:
    """A uniform one of those that are marked."""
    count = 0
    for action in range(len(mask)):
        count += int(mask[action])
    place = below(luck(s, seat), count) if count > 1 else 0
    for action in range(len(mask)):
        place -= int(mask[action])
        if place < 0:
            return action
    return 0


@rule
def decide(s: Replay, seat: int, mask: Mask) -> int:
    """A seat's legal action. By default all are equally likely. A guide may stand in for this."""
    fill_mask(s, seat, mask)
    hint, count = next_hint(s, seat), 0
    if hint == UNSET:
        return any_action(s, seat, mask)
    for action in range(len(mask)):
        count += int(mask[action])
    weigh(s, 1 / count if hint < len(mask) and mask[hint] else 0.0)
    return hint


@rule
def overhear(s: Replay, kind: int, a: int, b: int, c: int, d: int, e: int, f: int) -> None:
    """Called on some events, whoever is told them. A guide may stand in for this."""


@rule
def foresee(s: Replay) -> float:
    """The log of a guess at the weight still to come: 0 at the end. A guide may stand in."""
    return 0.0


@rule
def sum_up(s: Replay, facts: Ints) -> None:
    """Write what beliefs are about. A guide may stand in for this."""
    for seat in range(s.players):
        facts[seat] = s.team[seat]


@rule
def _check(s: Replay, audience: int, kind: int, values: tuple[int, ...]) -> None:
    brief, trail = s.brief, s.trail
    if trail.lost:
        return
    if audience >> brief.seat & 1:
        row = trail.cursor
        same = row < brief.length and brief.history[row, 0] == kind
        for place in range(brief.widths[kind]):
            same = same and brief.history[row, 1 + place] == values[place]
        if not same:
            trail.lost = 1
            return
        trail.cursor = row + 1
    if brief.overheard >> (kind & 63) & 1:
        overhear(s, kind, values[0], values[1], values[2], values[3], values[4], values[5])


@rule
def _tell(
    s: Replay, audience: int, kind: int,
    a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0, f: int = 0,
) -> None:  # fmt: skip
    if (audience >> s.brief.seat | s.brief.overheard >> (kind & 63)) & 1:
        _check(s, audience + 0, kind + 0, (a + 0, b + 0, c + 0, d + 0, e + 0, f + 0))


@rule
def _chance(s: Replay, kind: int, n: int) -> int:
    answer = next_hint(s, MAX_SEATS + kind)
    if answer == UNSET:
        return record(s, MAX_SEATS + kind, below(luck(s, slot_of(kind)), n + 0))
    weigh(s, 1 / n if answer < n else 0.0)
    return record(s, MAX_SEATS + kind, min(answer, n - 1))


@rule
def _choose(s: Replay, kind: int, legal: int, usual: int) -> int:
    """Its odds are not stated, so it takes no hints. The rules have just drawn `usual` by them."""
    return record(s, MAX_SEATS + kind, usual + 0)


_post = original(tell)


@rule
def _tell_and_post(
    s: Replay, audience: int, kind: int,
    a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0, f: int = 0,
) -> None:  # fmt: skip
    _tell(s, audience, kind, a, b, c, d, e, f)
    _post(s, audience, kind, a, b, c, d, e, f)


STAND_INS: dict[Any, Any] = {tell: _tell, chance: _chance, choose: _choose}
POSTING: dict[Any, Any] = {tell: _tell_and_post}
"""For a caller that plays the other seats, and so needs their events."""
