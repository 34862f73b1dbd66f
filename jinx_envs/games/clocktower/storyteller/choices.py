"""How the Storyteller chooses: from a legal set, by default weights, unless the answer is preset.

Each preset answer multiplies `s.likelihood` by the chance that the default would have given it.
"""

from jinx_envs.engine import (
    NOBODY,
    choose,
    count_bits,
    draw,
    has,
    lowest_bit,
    nth_bit,
    refuse,
    rule,
    streams,
    take_preset,
    tell,
)
from jinx_envs.engine.chance import UNSET
from jinx_envs.engine.events import CHANCE
from jinx_envs.engine.jit.intrinsics import below, random_bits
from jinx_envs.games.clocktower.model.plan import character_at, wide_member
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import CharacterId, CharacterSet, Seat, SeatSet
from jinx_envs.games.clocktower.storyteller import kinds

NO, YES, YES_OR_NO = 0b01, 0b10, 0b11  # as sets of answers


@rule
def pick(s: State, members: int) -> int:
    """A uniform member of a set. No caller can preset it, so use it only with `choose_drawn`."""
    return nth_bit(members, draw(s, count_bits(members)))


@rule
def prefer(first: int, second: int) -> int:
    """The first of two sets, unless it is empty."""
    return first if first else second


@rule
def share(members: int, member: int) -> float:
    """The chance that `pick` gives this member."""
    return 1 / count_bits(members) if has(members, member) else 0.0


@rule
def next_preset(s: State, kind: int) -> int:
    """The answer that the next choice of this kind will be given, or UNSET."""
    for place in range(s.preset_count):
        if s.presets[place, 0] == kind:
            return s.presets[place, 1] + 0
    return UNSET


@rule
def choose_leaning(s: State, kind: int, legal: int, usual: int, rare: int, one_in: int) -> int:
    """By default a uniform answer among `usual`, but one time in `one_in` among `rare`.

    Either stands for all the legal answers if it holds none. With `one_in` 0, `rare` is unused.
    """
    usual, rare = prefer(legal & usual, legal), prefer(legal & rare, legal)
    preset, odds = next_preset(s, kind) != UNSET, 1 / one_in if one_in else 0.0
    answer = choose(s, kind, legal, pick(s, rare if one_in and not draw(s, one_in) else usual))
    if preset:
        s.likelihood[0] *= (1 - odds) * share(usual, answer) + odds * share(rare, answer)
    return answer


@rule
def choose_among(s: State, kind: int, legal: int, usual: int) -> int:
    """By default a uniform answer among `usual`, or among all if none of those is legal."""
    return choose_leaning(s, kind, legal, usual, 0, 0)


@rule
def choose_character(s: State, kind: int, legal: CharacterSet, usual: CharacterSet) -> CharacterId:
    return character_at(s.plan, choose_among(s, kind, legal, usual))


@rule
def choose_fixed(s: State, kind: int, legal: int, usual: int) -> int:
    """By default the one answer `usual`, without a draw."""
    preset = next_preset(s, kind) != UNSET
    answer = choose(s, kind, legal, usual)
    s.likelihood[0] *= 0.0 if preset and answer != usual else 1.0
    return answer


@rule
def choose_drawn(s: State, kind: int, legal: int, drawn: int) -> int:
    """By default `drawn`, which the caller drew in its own way from within 16 adjacent answers.

    If `s.preset_count`, the caller must first state that draw's odds, as `s.weights[answer % 16]`.
    """
    preset = next_preset(s, kind) != UNSET
    answer = choose(s, kind, legal, drawn)
    if preset:
        total = 0.0
        while legal:
            total += s.weights[lowest_bit(legal) % 16]
            legal &= legal - 1
        s.likelihood[0] *= s.weights[answer % 16] / total if total else 0.0
    return answer


@rule
def choose_weighted(s: State, kind: int, legal: SeatSet) -> Seat:
    """By default a seat in proportion to its whole number in `s.weights`."""
    total = drawn = 0
    for seat in range(s.players):
        weight = int(s.weights[seat]) if has(legal, seat) else 0
        total += weight
        if weight and draw(s, total) < weight:
            drawn = seat
    return choose_drawn(s, kind, legal, drawn)


@rule
def _public_draw(s: State, kind: int, count: int, occasion: int) -> int:
    """A number that depends on the seed and the occasion, and on no secret draw."""
    s.likelihood[0] *= 1 / count if next_preset(s, kind) != UNSET else 1.0
    return below(random_bits(s.seed, streams.ASIDE - (occasion * 64 + kind)), count)


@rule
def choose_in_public(s: State, kind: int, legal: int, occasion: int) -> int:
    """A uniform answer, whose luck tells the town nothing of how many secret draws came before."""
    drawn = nth_bit(legal, _public_draw(s, kind, count_bits(legal), occasion))
    return choose(s, kind, legal, drawn)


@rule
def choose_lot(s: State) -> CharacterId:
    if s.plan.lots:
        return choose_in_public(s, kinds.LOT, s.plan.lots, s.day)
    count = s.plan.lot_count  # which may be more than a set can hold
    place, preset = _public_draw(s, kinds.LOT, count, s.day), take_preset(s, kinds.LOT)
    if preset >= count:
        refuse(s, kinds.LOT, preset)
    elif preset != UNSET:
        place = preset
    tell(s, NOBODY, CHANCE, kinds.LOT, count, place, 0, 0, 0)
    return wide_member(s.plan.for_sale, place)
