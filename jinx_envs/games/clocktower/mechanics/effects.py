"""Effects: what a use does to seats for a while, such as poison, protection or madness.

An effect holds only while its source works, so it pauses, resumes and ends without help. A use has
at most one effect of each kind, and a new one replaces the old.
"""

from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.mechanics.grimoire import malfunction, present, sober
from jinx_envs.games.clocktower.model.catalogue import OUTLIVES
from jinx_envs.games.clocktower.model.effects import (
    DRUNK,
    EXPIRY,
    FOR_GOOD,
    FRAMED,
    KIND,
    MAX_EFFECTS,
    MEMO,
    POISONED,
    SILENCED,
    SOURCE,
    STANDING,
    TARGETS,
    VOID,
)
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    LOT,
    NONE,
    CharacterId,
    Seat,
    SeatSet,
    Use,
    UseSet,
)


@rule
def until_dawn(s: State) -> int:
    return 2 * (s.day + 1 - s.night)


@rule
def until_dusk(s: State, days_after: int) -> int:
    """The coming dusk, or one so many days after it."""
    return 2 * (s.day + days_after) + 1


@rule
def while_held(s: State, use: Use) -> int:
    """For good; but a lot's effect sees the next day out."""
    return until_dusk(s, 1 - s.night) if use == LOT else FOR_GOOD


@rule
def _row_for(s: State, source: Use, kind: int, expiry: int) -> int:
    """The row to write. Effects without a source share one for each kind and expiry."""
    table = s.effects
    for row in range(s.effect_count):
        same = table[row, SOURCE] == source and table[row, KIND] == kind
        if same and (source != NONE or table[row, EXPIRY] == expiry):
            return row
    row = s.effect_count
    if row == MAX_EFFECTS:
        raise RuntimeError("Clocktower's table of effects is full; raise MAX_EFFECTS")
    s.effect_count += 1
    table[row, SOURCE], table[row, KIND], table[row, TARGETS] = source, kind, 0
    return row


@rule
def place(s: State, source: Use, kind: int, targets: SeatSet, expiry: int) -> int:
    """Start an effect, whatever the state of its source. With NONE, nothing can stop it."""
    row, table = _row_for(s, source, kind, expiry), s.effects
    table[row, TARGETS] = targets | (table[row, TARGETS] if source == NONE else 0)
    table[row, EXPIRY], table[row, VOID] = expiry, 0
    if SILENCED <= kind <= FRAMED:
        s.meddled = 1
    s.unsettled = 1
    return row


@rule
def aim(s: State, use: Use, kind: int, targets: SeatSet, expiry: int) -> None:
    """Start an effect by a choice. One made while impaired never takes effect."""
    row = place(s, use, kind, targets, expiry)
    s.clock += 1
    s.since[use] = s.clock
    if not sober(s, use):
        s.effects[row, VOID] = 1
        if kind == DRUNK or kind == POISONED:
            malfunction(s, use)


@rule
def sustain(s: State, use: Use, kind: int, targets: SeatSet) -> None:
    """From a hook `on.change`: the seats that a use bears on as things now stand."""
    place(s, use, kind, targets, STANDING)


@rule
def remove(s: State, row: int) -> None:
    """Take out a row. The last takes its place, so walk the table backwards."""
    s.effect_count -= 1
    for column in range(VOID + 1):
        s.effects[row, column] = s.effects[s.effect_count, column]
    s.unsettled = 1


@rule
def lift(s: State, use: Use, kind: int) -> None:
    """End a use's effect of one kind, or with NONE of every kind."""
    for row in range(s.effect_count - 1, -1, -1):
        if s.effects[row, SOURCE] == use and (kind == NONE or s.effects[row, KIND] == kind):
            remove(s, row)


@rule
def expire(s: State, now: int) -> None:
    for row in range(s.effect_count - 1, -1, -1):
        if s.effects[row, EXPIRY] <= now:
            remove(s, row)


@rule
def marked_by(s: State, uses: UseSet, kind: int) -> SeatSet:
    """The targets of some uses' effects, whether or not those uses work just now."""
    seats, table = 0, s.effects
    for row in range(s.effect_count):
        source = table[row, SOURCE] + 0
        if table[row, KIND] == kind and source != NONE and has(uses, source):
            seats |= 0 if table[row, VOID] else table[row, TARGETS]
    return seats


@rule
def marked(s: State, use: Use, kind: int) -> SeatSet:
    return marked_by(s, 1 << use, kind)


@rule
def lasts(s: State, source: Use) -> bool:
    """Whether death has left a use's effects standing."""
    return present(s, source) or OUTLIVES[s.ability[source]] == 1


@rule
def in_force(s: State, row: int) -> bool:
    source = s.effects[row, SOURCE] + 0
    return source == NONE or (not s.effects[row, VOID] and lasts(s, source) and sober(s, source))


@rule
def affected(s: State, kind: int) -> SeatSet:
    """The seats under an effect of this kind that is in force."""
    seats = 0
    for row in range(s.effect_count):
        if s.effects[row, KIND] == kind and in_force(s, row):
            seats |= s.effects[row, TARGETS]
    return seats


@rule
def holds(s: State, kind: int, seat: Seat) -> bool:
    """`affected` for one seat, at a moment when it matters, so that a failure is noted."""
    if has(affected(s, kind), seat):
        return True
    for row in range(s.effect_count):
        meant = s.effects[row, KIND] == kind and has(s.effects[row, TARGETS] + 0, seat)
        if meant and lasts(s, s.effects[row, SOURCE] + 0):
            malfunction(s, s.effects[row, SOURCE] + 0)
    return False


@rule
def remember(s: State, character: CharacterId, bits: int, expiry: int) -> None:
    """Keep up to 15 bits about a character, which outlast any one use of it."""
    place(s, NONE, MEMO + character, bits, expiry)


@rule
def remembered(s: State, character: CharacterId) -> int:
    return affected(s, MEMO + character)


@rule
def forget(s: State, character: CharacterId, bits: int) -> None:
    for row in range(s.effect_count):
        if s.effects[row, KIND] == MEMO + character:
            s.effects[row, TARGETS] &= ~bits
