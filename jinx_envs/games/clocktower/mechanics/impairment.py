"""Who is drunk, poisoned or misled, worked out afresh from the table of effects."""

from jinx_envs.engine import has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import seats_of, sober, works
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import (
    DRUNK,
    FRAMED,
    KIND,
    MISLED,
    POISONED,
    SAFE,
    SILENCED,
    SOURCE,
    TAINTED,
    TARGETS,
    UNDEAD,
    VOID,
)
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_MINION,
    LOT,
    NONE,
    SeatSet,
    Use,
    UseSet,
)


@rule
def _reach(s: State, row: int, safe: SeatSet) -> SeatSet:
    """The seats that a row impairs if its source is sober."""
    kind, source = s.effects[row, KIND], s.effects[row, SOURCE] + 0
    if (kind != DRUNK and kind != POISONED) or s.effects[row, VOID]:
        return 0
    if source == NONE:
        return s.effects[row, TARGETS] + 0
    spared = safe if is_a(s.ability[source] + 0, ANY_DEMON) else 0
    spared |= 1 << s.owner[source] if has(s.borrowed, source) else 0  # it suspends itself instead
    return s.effects[row, TARGETS] & ~spared if effects.lasts(s, source) else 0


@rule
def _take_effect(s: State, source: Use, safe: SeatSet) -> None:
    for row in range(s.effect_count):
        if s.effects[row, SOURCE] == source:
            if s.effects[row, KIND] == DRUNK:
                s.drunk |= _reach(s, row, safe)
            else:
                s.poisoned |= _reach(s, row, safe)
    s.impaired = s.drunk | s.poisoned


@rule
def _next_source(s: State, undecided: UseSet) -> Use:
    """One whose owner no other undecided source can impair; in a loop, the oldest."""
    oldest, rest = NONE, undecided
    while rest:
        use = lowest_bit(rest)
        rest &= rest - 1
        threats, rivals = 0, undecided & ~(1 << use)
        while rivals:
            threats |= s.victims[lowest_bit(rivals)]
            rivals &= rivals - 1
        if use >= LOT or not has(threats & ~s.impaired, s.owner[use] + 0):
            return use
        if oldest == NONE or s.since[use] < s.since[oldest]:
            oldest = use
    return oldest


@rule
def _start_afresh(s: State) -> None:
    s.drunk, s.poisoned = s.drunkards, 0
    _take_effect(s, NONE, 0)


@rule
def _apply_sources(s: State, safe: SeatSet) -> None:
    undecided = 0
    for row in range(s.effect_count):
        source, seats = s.effects[row, SOURCE] + 0, _reach(s, row, safe)
        if seats and source != NONE:
            s.victims[source] = seats | (s.victims[source] if has(undecided, source) else 0)
            undecided |= 1 << source
    while undecided:
        source = _next_source(s, undecided)
        undecided &= ~(1 << source)
        if sober(s, source):
            _take_effect(s, source, safe)


@rule
def _work_out(s: State) -> None:
    """Protection and undeath are first assumed to work, and dropped if their source is impaired."""
    _start_afresh(s)
    s.undead = s.feigning
    s.undead |= effects.affected(s, UNDEAD)
    safe = effects.affected(s, SAFE)
    _apply_sources(s, safe)
    still_safe, undead = effects.affected(s, SAFE), s.feigning | effects.affected(s, UNDEAD)
    if safe != still_safe or undead != s.undead:
        s.undead = undead
        _start_afresh(s)
        _apply_sources(s, still_safe)
    s.misled = effects.affected(s, MISLED) & ~still_safe


@rule
def _suspend(s: State) -> bool:
    """Work out which uses are suspended, as things stand. True if that has changed."""
    before, silenced = s.suspended, effects.affected(s, SILENCED) & seats_of(s, ANY_MINION)
    s.hollow, s.suspended = s.hollow & ~before, 0
    for _ in range(3):  # a borrowed ability may have granted another
        for use in range(LOT):
            if s.ability[use] == NONE or has(s.hollow | s.proxied, use):
                continue
            seat = s.owner[use] + 0
            stopped = has(silenced, seat) and is_a(s.ability[use] + 0, ANY_MINION)
            if has(s.borrowed, use):
                own = effects.marked(s, use, DRUNK) | effects.marked(s, use, POISONED)
                stopped = has(own, seat) or not works(s, s.granter[use] + 0)
            if stopped:
                s.hollow, s.suspended = s.hollow | 1 << use, s.suspended | 1 << use
    return s.suspended != before


@rule
def work_out(s: State) -> None:
    """A suspension too is first assumed to work, so that it wins against its own victim."""
    if not (s.meddled or s.borrowed):
        _work_out(s)
        return
    always = -1  # the uses that are suspended whichever way a loop falls
    for attempt in range(4):
        if attempt == 0 or attempt == 3:  # a loop that never settles ends as it began
            _start_afresh(s)
            _suspend(s)
        if attempt == 3:
            s.hollow, s.suspended = s.hollow | always, s.suspended | always
        _work_out(s)
        if attempt == 3 or not _suspend(s):
            break
        always &= s.suspended
    s.tainted, s.framed = effects.affected(s, TAINTED), effects.affected(s, FRAMED)
