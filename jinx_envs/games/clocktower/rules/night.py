"""The night: a walk through the order, in a number of beats that rests on public facts alone."""

import numpy as np

from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import deaths, effects, uses
from jinx_envs.games.clocktower.mechanics.briefing import introduce_evil
from jinx_envs.games.clocktower.mechanics.grimoire import (
    living_demons,
    owner,
    present,
    seats_of,
    sober,
)
from jinx_envs.games.clocktower.mechanics.messages import announce, ask, learn
from jinx_envs.games.clocktower.mechanics.uses import EVERY_USE, show_tokens
from jinx_envs.games.clocktower.model import catalogue, events, parts
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.catalogue import (
    BELIEVES,
    GAINED_COPY,
    LOT_COPY,
    LOT_GRANTS,
    OWN_COPY,
    PARTS,
    PICKS,
    TARGETS,
    TOLD,
    is_a,
)
from jinx_envs.games.clocktower.model.effects import ASLEEP, FOREWARNED
from jinx_envs.games.clocktower.model.plan import (
    MAX_SLOTS,
    SLOT_WORDS,
    WIDE_BITS,
    bit_of,
    on_script,
    wide_has,
)
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_TYPE,
    LOT,
    NONE,
    CharacterId,
    Parts,
    TopicId,
    Use,
    UseSet,
)
from jinx_envs.games.clocktower.rules import drafts, hooks
from jinx_envs.games.clocktower.rules import night_order as order
from jinx_envs.games.clocktower.rules.resolution import take_stock
from jinx_envs.games.clocktower.storyteller import choices, kinds

USES_OF_COPY = np.array([uses.OWN_USES, uses.GAINED_USES, 1 << LOT])


@rule
def _brief(s: State) -> None:
    introduce_evil(s)
    hooks.on_briefing(s, EVERY_USE)


@rule
def nightfall(s: State) -> None:
    s.day += 1
    s.night, s.slot, s.copy, s.resting, s.clue_seats, s.woke = 1, 0, 0, 0, 0, 0
    announce(s, events.NIGHTFALL, s.day, 0, 0, 0)
    if s.day == 1 and not s.plan.briefs_late:
        _brief(s)
    s.stage = g.WAKE


@rule
def _could_act(s: State, ability: CharacterId, copy: int) -> bool:
    """Whether, for all that the town knows, someone might have this copy of an ability."""
    if copy == LOT_COPY and s.lot == ability:
        return True
    types = ANY_TYPE if copy == OWN_COPY else s.plan.grantable
    types |= ANY_TYPE if BELIEVES[ability] else 0  # a deceived seat's real ability is gained
    types |= ANY_DEMON if s.plan.false_demons else 0  # the real Demon may wait for a false one
    types = LOT_GRANTS[s.lot] if copy == LOT_COPY else types
    return is_a(ability, types) and bit_of(s.plan, ability) != 0


@rule
def _wakes(s: State, step: int, use: Use) -> bool:
    when = order.WHEN[step]
    if when == catalogue.TRIGGERED:
        due = has(s.triggered, use)
    elif when == catalogue.ON_ARRIVAL:
        due = present(s, use) and has(s.fresh, use)
    elif when == catalogue.ALWAYS:
        due = True
    else:
        due = present(s, use) and not has(s.resting, use)
        due = due and not (when == catalogue.ONCE and not has(s.fresh, use))
        due = due and not (when == catalogue.UNTIL_USED and has(s.spent, use))
    due = due and (when == catalogue.ALWAYS or not has(s.suspended, use))
    choice = order.CHOICE[step]
    if due and choice != NONE and is_a(order.ABILITY[step], ANY_DEMON) and not TOLD[choice]:
        due = use >= LOT or not has(effects.affected(s, ASLEEP), owner(s, use))
    return due and hooks.wakes(s, step, use)


@rule
def _uses_due(s: State, step: int, copy: int) -> UseSet:
    """A Demon that knows of a false one waits for the gained copies' turn, to hear its choice.

    Every other chooses in the same beat as a false one does, so the beat gives nothing away.
    """
    ability, due = order.ABILITY[step], USES_OF_COPY[copy]
    if s.plan.false_demons and order.CHOICE[step] != NONE and is_a(ability, ANY_DEMON):
        late = effects.affected(s, FOREWARNED)
        due = due & ~late if copy == OWN_COPY else due | late if copy == GAINED_COPY else due
    return s.users[ability] & due


@rule
def _wake_uses(s: State, step: int, copy: int) -> None:
    topic = order.CHOICE[step]
    if topic != NONE and not wide_has(s.plan.reports, topic):  # the script lacks what it needs
        return
    waking = hooks.actors(s, step, copy)
    if waking == NONE:
        waking = _uses_due(s, step, copy)
    s.step, s.beats_left = step, PICKS[topic]
    while waking:
        use = lowest_bit(waking)
        waking &= waking - 1
        if not _wakes(s, step, use):
            continue
        s.acting |= 1 << use
        if has(s.proxied, use):
            continue
        seat = owner(s, use)
        s.woke |= 0 if order.SILENT[step] else 1 << seat
        drafts.begin(s, seat, g.CHOOSING, topic, use)
        if topic != NONE:
            seats = drafts.within_targets(s, seat, topic) & hooks.choosable(s, step, use)
            seats = seats if parts.is_seat(PARTS[topic, 0]) else 0
            # With too few seats to choose from, a pass is all that is left.
            stuck = count_bits(seats) < drafts.seat_picks(topic) and parts.is_seat(PARTS[topic, 0])
            may_pass = 1 if stuck or TARGETS[topic] & parts.OPTIONAL else 0
            by_lot = 1 if use == LOT else 0
            ask(s, seat, events.TO_WAKE, topic, by_lot, 0 if stuck else seats, may_pass)


@rule
def _next_slot(s: State, night: int) -> int:
    """The first place in the order, from `s.slot`, that concerns the script or the lot."""
    word, bit = s.slot // WIDE_BITS, s.slot % WIDE_BITS
    while True:
        at = night * SLOT_WORDS + word
        ahead = (s.plan.slots[at] | order.SLOTS[s.lot, at]) >> bit
        if ahead:
            return word * WIDE_BITS + bit + lowest_bit(ahead)
        word, bit = word + 1, 0


@rule
def _next_own_step(s: State, night: int) -> int:
    """Move `s.slot` on in the same way through a script's own order, and return that step."""
    while True:
        slot = s.plan.own_order[night * MAX_SLOTS + s.slot] + 0
        at = night * SLOT_WORDS + slot // WIDE_BITS
        if has(s.plan.slots[at] | order.SLOTS[s.lot, at], slot % WIDE_BITS):
            return order.ORDER[night, slot]
        s.slot += 1


@rule
def wake(s: State) -> None:
    """Move to the next step that takes beats or has someone to act, or to dawn."""
    night = min(s.day - 1, 1)
    while not (s.acting or s.beats_left):
        if s.plan.reordered:
            step, copy = _next_own_step(s, night), s.copy
        else:
            s.slot = _next_slot(s, night)
            step, copy = order.ORDER[night, s.slot], s.copy
        if step == order.END:
            s.stage = g.DAWN
            return
        if step == order.BRIEFING:
            s.slot += 1
            if s.plan.briefs_late:
                _brief(s)
            continue
        if step == order.NEW_TOKENS:
            s.woke, s.slot = s.woke | s.untold, s.slot + 1
            show_tokens(s, s.untold)
            continue
        ability = order.ABILITY[step]
        # The gained copies' turn also serves a seat with a false token, and a Demon that waits.
        pooled = s.plan.grantable | LOT_GRANTS[s.lot] | BELIEVES[ability]
        alone = not (pooled or is_a(ability, ANY_DEMON))
        last = copy == LOT_COPY or (alone and s.lot != ability)
        s.slot, s.copy = (s.slot + 1, OWN_COPY) if last else (s.slot, copy + 1)
        if has(order.COPIES[step], copy) and _could_act(s, ability, copy):
            _wake_uses(s, step, copy)
    s.stage = g.ACT


@rule
def _note_choice(s: State, use: Use, topic: TopicId, picks: Parts) -> None:
    s.spent |= 1 << use if order.WHEN[s.step] == catalogue.UNTIL_USED else 0
    if PARTS[topic, PICKS[topic]] == parts.NO_PART:
        learn(s, use, topic, picks[0], picks[1], picks[2])


@rule
def _set_off(s: State, use: Use, topic: TopicId, picks: Parts) -> None:
    """Let the seats that were chosen react, before the choice takes effect."""
    for place in range(PICKS[topic]):
        if picks[place] != NONE and parts.is_seat(PARTS[topic, place]):
            hooks.on_chosen(s, EVERY_USE, use, picks[place])
    if s.unsettled:
        take_stock(s)


@rule
def _choose_for(s: State, step: int, use: Use) -> None:
    """Make the picks of an ability that the Storyteller holds."""
    seat, topic = owner(s, use), order.CHOICE[step]
    drafts.begin(s, seat, g.CHOOSING, topic, use)
    seats = drafts.within_targets(s, seat, topic) & hooks.choosable(s, step, use)
    for place in range(PICKS[topic] if count_bits(seats) >= drafts.seat_picks(topic) else 0):
        if parts.is_seat(PARTS[topic, place]):
            usual = s.alive & ~seats_of(s, ANY_DEMON)
            pick = choices.choose_among(s, kinds.PROXY_SEAT, seats, usual)
            seats &= ~(1 << pick)
        else:
            named = on_script(s.plan, parts.TYPES_OF_PART[PARTS[topic, place]])
            pick = choices.choose_character(s, kinds.PROXY_CHARACTER, named, 0)
        drafts.add_part(s, seat, pick)


@rule
def _compel(s: State, step: int, use: Use) -> None:
    """Make the seat that a Demon must choose its first pick, unless it is another."""
    seat, topic, target = owner(s, use), order.CHOICE[step], lowest_bit(s.compelled)
    attacks = order.WHEN[step] == catalogue.EACH_NIGHT and parts.is_seat(PARTS[topic, 0])
    if not (attacks and is_a(order.ABILITY[step], ANY_DEMON) and has(living_demons(s), use)):
        return
    picks = drafts.parts_of(s, seat)
    taken = picks[0] == target or picks[1] == target or picks[2] == target
    allowed = has(drafts.within_targets(s, seat, topic) & hooks.choosable(s, step, use), target)
    if allowed and not taken and (picks[0] != NONE or PICKS[topic] == 1):
        s.draft[seat, g.PART] = target


@rule
def act(s: State) -> None:
    """Run one use that woke, or one pick of it."""
    if not s.acting:
        s.stage = g.WAKE
        return
    # The Storyteller's go last, since it drafts its picks where the seat beside it drafts its own.
    step, use, pick = s.step, lowest_bit(choices.prefer(s.acting & ~s.proxied, s.acting)), s.pick
    if has(s.proxied, use):
        _choose_for(s, step, use)
    elif s.compelled and pick == 0:
        _compel(s, step, use)
    topic, picks = order.CHOICE[step], drafts.parts_of(s, owner(s, use))
    chose = picks[0] != NONE
    if not order.ASIDE[step]:
        s.fresh, s.triggered = s.fresh & ~(1 << use), s.triggered & ~(1 << use)
    s.bent, s.was_sober = 0, 1 if sober(s, use) else 0
    if chose and pick == 0:
        _note_choice(s, use, topic, picks)
    if order.ONE_BY_ONE[step]:
        picks = (picks[pick], NONE, NONE)
    more = chose and order.ONE_BY_ONE[step] and pick + 1 < PICKS[topic]
    s.pick, s.acting = (pick + 1, s.acting) if more else (0, s.acting & ~(1 << use))
    if chose and not order.SILENT[step] and not has(s.proxied, use):
        _set_off(s, use, topic, picks)
    acts_on_a_pass = TARGETS[topic] & parts.OPTIONAL and order.WHEN[step] != catalogue.UNTIL_USED
    if chose or topic == NONE or acts_on_a_pass:
        hooks.at_night(s, step, use, picks[0], picks[1], picks[2])


@rule
def dawn(s: State) -> None:
    """End the night's effects, take back the lot, and announce the dead."""
    effects.expire(s, effects.until_dawn(s))
    uses.take_back_lot(s)
    s.night, s.lot, s.abnormal, s.compelled, s.riot = 0, NONE, 0, 0, 0
    announce(s, events.DAWN, s.day, 0, 0, 0)
    deaths.announce_fates(s, 1)
    if s.feared:
        announce(s, events.FEARED, 0, 0, 0, 0)
    s.feared = 0
    hooks.on_dawn(s, EVERY_USE)
