"""Stand-ins for the Storyteller's choices: the same odds, drawn towards what the guide wishes."""

from typing import Any

from jinx_envs.engine import MAX_SEATS, count_bits, has, lowest_bit, rule, take_preset
from jinx_envs.engine.chance import UNSET
from jinx_envs.engine.worlds.trail import (
    SPECTATOR,
    draw_answer,
    original,
    record,
    slot_of,
    weigh,
)
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.plan import wide_member, wide_place
from jinx_envs.games.clocktower.model.terms import (
    CLASSIC,
    NONE,
    OUTSIDER,
    TOWNSFOLK,
    Seat,
    Use,
    UseSet,
)
from jinx_envs.games.clocktower.rules import hooks
from jinx_envs.games.clocktower.storyteller import choices, kinds
from jinx_envs.games.clocktower.worlds import keyed
from jinx_envs.games.clocktower.worlds import state as w
from jinx_envs.games.clocktower.worlds.state import World

# A spectator replays a real game from its seed, so it leaves the Storyteller alone.
_pick = original(choices.pick)
_real_leaning = original(choices.choose_leaning)
_real_public = original(choices.choose_in_public)
_real_lot = original(choices.choose_lot)
_at_night = original(hooks.at_night)
_by_day = original(hooks.by_day)
_on_arrival = original(hooks.on_arrival)


@rule
def draw_as_wished(
    s: World, chooser: int, ability: int, kind: int, form: int, legal: int, slot: int
) -> int:
    """`draw_answer`, by the first wish of this night or day that matches the choice."""
    notes, moment = s.notes, 2 * s.day - s.night
    wishes = notes.wishes
    for row in range(notes.first_wish[moment], notes.first_wish[moment + 1]):
        fits = wishes[row, w.CHOICE] == kind or wishes[row, w.CHOICE] == form
        fits = fits and wishes[row, w.FAVOURED] & legal != 0
        fits = fits and (wishes[row, w.CHOOSER] == w.ANY or wishes[row, w.CHOOSER] == chooser)
        fits = fits and (wishes[row, w.ABILITY] == w.ANY or wishes[row, w.ABILITY] == ability)
        if fits and not (wishes[row, w.IF_GOOD] and has(s.evil, chooser)):
            trust = wishes[row, w.TRUST] / w.PER_MILLE
            return draw_answer(s, slot, legal, wishes[row, w.FAVOURED], trust)
    return draw_answer(s, slot, legal, 0, 0.0)


@rule
def _drawn(s: World, seat: Seat) -> int:
    """What a seat is to draw from the bag."""
    return s.brief.deal[seat] >> (keyed.DRAWN if s.plan.arranging else 0) & keyed.CHARACTER


@rule
def _deal(s: World, legal: int) -> int:
    """The next of the wanted cast. Any order gives the same cast, so one stands for them all."""
    town = s.town
    for seat in range(0 if town.wanted else s.players):
        town.wanted |= 1 << _drawn(s, seat)
    wanted, townsfolk = legal & town.wanted, s.plan.of_type[TOWNSFOLK]
    if wanted:
        weigh(s, count_bits(wanted) / count_bits(legal))
    else:  # a Townsfolk that will make way for an Outsider, and could have come at any point
        weigh(s, count_bits(town.wanted & townsfolk) + 1.0 if legal & townsfolk else 0.0)
    answer = lowest_bit(choices.prefer(wanted, legal))
    town.dealt |= 1 << answer
    return answer


@rule
def _seat(s: World, legal: int) -> int:
    wanted = legal & 1 << _drawn(s, s.town.seated)
    s.town.seated += 1
    s.trail.lost |= 0 if wanted else 1
    return lowest_bit(choices.prefer(wanted, legal))


@rule
def _take_preset(s: World, kind: int) -> int:
    """A deal with repeats is seated as a puzzle's is. A replay has no other presets to take."""
    if not s.notes.repeats or kind != kinds.FREE_SEATING or s.town.seated == s.players:
        return UNSET
    s.town.seated += 1
    return record(s, MAX_SEATS + kind, s.brief.deal[s.town.seated - 1] + 0)


@rule
def _next_preset(s: World, kind: int) -> int:
    """Only a preset can show a puzzle's Drunk a character that is in play."""
    if not s.notes.repeats or kind != kinds.DRUNK_TOKEN or s.town.tokens >= s.players:
        return UNSET
    likely = s.notes.tokens[s.town.tokens]
    return lowest_bit(likely) if likely else UNSET


@rule
def _arrange(s: World, kind: int, legal: int, usual: int, rare: int, one_in: int) -> int:
    notes, number = s.notes, s.town.arranged
    answer, factor = keyed.choose(
        s, s.brief.deal, number, notes.tokens, notes.leeway[0], kind, legal, usual, rare, one_in
    )
    s.town.arranged += 1
    weigh(s, factor)
    return answer


@rule
def _pick_spare(s: World, members: int) -> int:
    if s.town.seated or s.plan.founders or s.brief.seat == SPECTATOR:
        return _pick(s, members)
    weigh(s, 1 / count_bits(members))
    return lowest_bit(choices.prefer(members & ~s.town.wanted, members))


@rule
def _answer(s: World, kind: int, legal: int) -> int:
    """One of `legal`, whose default chances are in `brief.odds`."""
    town, slot, rest, leeway = s.town, slot_of(kind), legal, s.notes.leeway[0]
    while rest and leeway:
        odds, each = s.brief.odds, lowest_bit(rest)
        odds[each] = (1 - leeway) * odds[each] + leeway / count_bits(legal)
        rest &= rest - 1
    outsiders = town.wanted & s.plan.of_type[OUTSIDER]
    if kind == kinds.EXTRA_OUTSIDER:
        return draw_answer(s, slot, legal, 2 if outsiders & ~town.dealt else 1, 1.0)
    if not (town.seated or s.plan.founders):
        return draw_answer(s, slot, legal, 1 << count_bits(outsiders), keyed.SURE)
    if town.tokens < s.players and (kind == kinds.DRUNK_TOKEN or kind == kinds.FALSE_TOKEN):
        return draw_answer(s, slot, legal, s.notes.tokens[town.tokens], keyed.SURE)
    slot = slot_of(town.ability - 1) if town.ability else slot
    form = s.notes.forms[kind] + 0
    return draw_as_wished(s, town.actor - 1, town.ability - 1, kind, form, legal, slot)


@rule
def _lean(s: World, kind: int, legal: int, usual: int, rare: int, one_in: int) -> int:
    if kind == kinds.DEAL:
        return _deal(s, legal)
    if kind == kinds.SEATING:
        return record(s, MAX_SEATS + kind, _seat(s, legal))
    if not (s.day or s.alive) and (s.town.seated or s.plan.founders):
        return record(s, MAX_SEATS + kind, _arrange(s, kind, legal, usual, rare, one_in))
    usual, rare = choices.prefer(legal & usual, legal), choices.prefer(legal & rare, legal)
    rest, seldom = legal, 1 / one_in if one_in else 0.0
    common, uncommon = (1 - seldom) / count_bits(usual), seldom / count_bits(rare)
    while rest:
        each = lowest_bit(rest)
        s.brief.odds[each] = common * (usual >> each & 1) + uncommon * (rare >> each & 1)
        rest &= rest - 1
    return record(s, MAX_SEATS + kind, _answer(s, kind, legal))


@rule
def _choose_leaning(s: World, kind: int, legal: int, usual: int, rare: int, one_in: int) -> int:
    if s.brief.seat == SPECTATOR:
        return _real_leaning(s, kind + 0, legal + 0, usual + 0, rare + 0, one_in + 0)
    return _lean(s, kind + 0, legal + 0, usual + 0, rare + 0, one_in + 0)


@rule
def _choose_fixed(s: World, kind: int, legal: int, usual: int) -> int:
    if s.brief.seat == SPECTATOR:
        return usual + 0
    return _lean(s, kind + 0, legal | 1 << usual, 1 << usual, 0, 0)


@rule
def _choose_drawn(s: World, kind: int, legal: int, drawn: int) -> int:
    if s.brief.seat == SPECTATOR:
        return drawn + 0
    rest, total = legal, 0.0
    while rest:
        total += s.weights[lowest_bit(rest) % 16]
        rest &= rest - 1
    rest = legal
    while rest:
        each = lowest_bit(rest)
        s.brief.odds[each] = s.weights[each % 16] / total if total else 1 / count_bits(legal)
        rest &= rest - 1
    return record(s, MAX_SEATS + kind, _answer(s, kind + 0, legal + 0))


@rule
def _next_heard(s: World) -> int:
    """The first value of the next event. A public choice is announced as soon as it is made."""
    return s.brief.history[s.trail.cursor, 1] + 0


@rule
def _choose_in_public(s: World, kind: int, legal: int, occasion: int) -> int:
    if s.brief.seat == SPECTATOR:
        return _real_public(s, kind + 0, legal + 0, occasion + 0)
    heard = _next_heard(s)
    fits = 0 <= heard < s.players and has(legal, heard)
    return record(s, MAX_SEATS + kind, heard if fits else lowest_bit(legal))


@rule
def _choose_lot(s: World) -> int:
    plan, stream = s.plan, MAX_SEATS + kinds.LOT
    if s.brief.seat == SPECTATOR:
        return _real_lot(s)
    if s.brief.history[s.trail.cursor, 0] != events.LOT:
        s.trail.lost = 1
        return wide_member(plan.for_sale, 0)
    lot = _next_heard(s)
    record(s, stream, lot if plan.lots and lot < CLASSIC else wide_place(plan.for_sale, lot))
    return lot


@rule
def _note_use(s: World, use: Use) -> None:
    s.town.actor = 0 if use == NONE else s.owner[use] + 1
    s.town.ability = 0 if use == NONE else s.ability[use] + 1


@rule
def _act_at_night(s: World, step: int, use: Use, first: int, second: int, third: int) -> None:
    _note_use(s, use)
    _at_night(s, step, use, first, second, third)
    _note_use(s, NONE)


@rule
def _act_by_day(s: World, topic: int, use: Use, first: int, second: int, third: int) -> None:
    _note_use(s, use)
    _by_day(s, topic, use, first, second, third)
    _note_use(s, NONE)


@rule
def _arrive(s: World, among: UseSet) -> None:
    _note_use(s, lowest_bit(among))
    _on_arrival(s, among)
    _note_use(s, NONE)


STAND_INS: dict[Any, Any] = {
    take_preset: _take_preset,
    choices.next_preset: _next_preset,
    choices.pick: _pick_spare,
    choices.choose_leaning: _choose_leaning,
    choices.choose_fixed: _choose_fixed,
    choices.choose_drawn: _choose_drawn,
    choices.choose_in_public: _choose_in_public,
    choices.choose_lot: _choose_lot,
    hooks.at_night: _act_at_night,
    hooks.by_day: _act_by_day,
    hooks.on_arrival: _arrive,
}
