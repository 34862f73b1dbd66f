"""The audit's own reading of the Grimoire, which its entries share."""

from jinx_envs.engine import count_bits, has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.audit import ledger
from jinx_envs.games.clocktower.audit.ledger import Audited
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import (
    CANNOT_DIE,
    KIND,
    POISONED,
    SOURCE,
    TAINTED,
    TARGETS,
    VOID,
)
from jinx_envs.games.clocktower.model.plan import bit_of, on_script
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_GOOD,
    ANY_MINION,
    LINGERING,
    LOT,
    NONE,
    USES,
    CharacterId,
    CharacterSet,
    Seat,
    SeatSet,
    TypeSet,
    Use,
    UseSet,
)

Bounds = tuple[int, int]  # the least that something can count as, and the most


@rule
def lasts(s: Audited, use: Use) -> bool:
    """Whether a use is a lot, or has an owner that death has not stopped."""
    return use >= LOT or has(s.alive | s.undead, s.owner[use] + 0) or has(s.proxied, use)


@rule
def is_sober_use(s: Audited, use: Use) -> bool:
    immune = use >= LOT or has(s.proxied | s.borrowed, use)
    return not has(s.hollow, use) and (immune or not has(s.truly_impaired, s.owner[use] + 0))


@rule
def working(s: Audited, ability: CharacterId) -> UseSet:
    found = 0
    for use in range(USES if s.users[ability] else 0):
        if s.ability[use] == ability and lasts(s, use) and is_sober_use(s, use):
            found |= 1 << use
    return found


@rule
def owners_of(s: Audited, held: UseSet) -> SeatSet:
    seats = 0
    for use in range(USES):
        seats |= 1 << s.owner[use] if has(held, use) else 0
    return seats


@rule
def seats_holding(s: Audited, ability: CharacterId) -> SeatSet:
    """Those with a sober copy of an ability that death has not taken."""
    return owners_of(s, working(s, ability))


@rule
def sober_uses(s: Audited, seat: Seat, ability: CharacterId) -> UseSet:
    """A seat's sober copies of an ability, alive or dead, but for yesterday's lots."""
    found = 0
    for use in range(LINGERING if s.users[ability] else 0):
        if s.ability[use] == ability and s.owner[use] == seat and is_sober_use(s, use):
            found |= 1 << use
    return found & ~s.proxied


@rule
def fire(s: Audited, ability: CharacterId, seats: SeatSet) -> UseSet:
    """The working copies of an ability that some seats hold, which are counted as having fired."""
    held, found = working(s, ability) & ~s.proxied, 0
    for use in range(USES if held else 0):
        found |= held & 1 << use if has(seats, s.owner[use] + 0) else 0
    credit(s, ability, found)
    return found


@rule
def is_godless(s: Audited) -> bool:
    """Whether the game was dealt for an Atheist, so that the Storyteller may say anything."""
    return s.users[cast.ATHEIST] & s.proxied != 0


@rule
def marked_by_any(s: Audited, held: UseSet, kind: int) -> SeatSet:
    seats = 0
    for use in range(USES if held else 0):
        seats |= reminders(s, use, kind) if has(held, use) else 0
    return seats


@rule
def hands(s: Audited, voters: SeatSet) -> int:
    return count_bits(voters) + count_bits(voters & s.wailing & s.corpses)


@rule
def credit(s: Audited, ability: CharacterId, held: UseSet) -> None:
    """Count an ability as having fired, for these uses."""
    s.fired[ability, 0] += count_bits(held & (1 << LOT) - 1)
    s.fired[ability, 1] += count_bits(held >> LOT)


@rule
def credit_seats(s: Audited, ability: CharacterId, seats: SeatSet) -> None:
    for seat in range(s.players):
        if has(seats, seat):
            credit(s, ability, sober_uses(s, seat, ability))


@rule
def reminders(s: Audited, source: Use, kind: int) -> SeatSet:
    """The seats beside which a use, or NONE, has a reminder token of some kind."""
    seats = 0
    for row in range(s.effect_count):
        if s.effects[row, SOURCE] == source and s.effects[row, KIND] == kind:
            seats |= 0 if s.effects[row, VOID] else s.effects[row, TARGETS]
    return seats


@rule
def of_types(s: Audited, types: TypeSet) -> SeatSet:
    seats = s.sitting if types & ANY_DEMON else 0
    for seat in range(s.players):
        seats |= 1 << seat if is_a(s.character[seat] + 0, types) else 0
    return seats


@rule
def holders(s: Audited, character: CharacterId) -> SeatSet:
    seats = 0
    for seat in range(s.players):
        seats |= 1 << seat if s.character[seat] == character else 0
    return seats


@rule
def masks(s: Audited, seat: Seat) -> TypeSet:
    """The types that a seat may pass for. `s.bending` says whose disguise counts just now."""
    found = ANY_GOOD if s.bending >= ledger.SPY_BENDS and sober_uses(s, seat, cast.SPY) else 0
    if s.bending == ledger.BOTH_BEND and sober_uses(s, seat, cast.RECLUSE):
        found |= ANY_EVIL
    if s.bending >= ledger.SPY_BENDS and sober_uses(s, seat, cast.LEGION):
        found |= ANY_MINION
    if s.bending >= ledger.SPY_BENDS and is_godless(s):
        found |= ANY_EVIL
    return found


@rule
def faces(s: Audited, seat: Seat) -> CharacterSet:
    """Every character that a seat may register as."""
    charge = bit_of(s.plan, cast.LIL_MONSTA) if has(s.sitting, seat) else 0
    return bit_of(s.plan, s.character[seat] + 0) | on_script(s.plan, masks(s, seat)) | charge


@rule
def could_be(s: Audited, seat: Seat, character: CharacterId) -> bool:
    return faces(s, seat) & bit_of(s.plan, character) != 0


@rule
def types_of(s: Audited, seat: Seat) -> TypeSet:
    possible, types = faces(s, seat), 0
    for kind in range(4):
        types |= 1 << kind if possible & s.plan.of_type[kind] else 0
    return types


@rule
def evil_count(s: Audited, seats: SeatSet) -> Bounds:
    least = most = 0
    wolves = working(s, cast.LYCANTHROPE) if s.bending else 0
    tainted = marked_by_any(s, wolves, TAINTED)
    for seat in range(s.players):
        if has(seats, seat):
            disguise, evil = masks(s, seat), s.evil >> seat & 1
            least += 0 if disguise & ANY_GOOD else evil
            most += 1 if disguise & ANY_EVIL or has(tainted, seat) else evil
    return least, most


@rule
def among(s: Audited, seats: SeatSet, characters: CharacterSet) -> Bounds:
    """Whether one of `seats` must, and whether one may, register as one of `characters`."""
    must = may = 0
    for seat in range(s.players):
        if has(seats, seat):
            possible = faces(s, seat)
            must |= 0 if possible & ~characters else 1
            may |= 1 if possible & characters else 0
    return must, may


@rule
def within(value: int, bounds: Bounds) -> bool:
    return bounds[0] <= value <= bounds[1]


@rule
def teams_match(s: Audited, one: Seat, other: Seat, answer: int) -> bool:
    least, most = evil_count(s, 1 << one | 1 << other)
    return least < most or answer == (0 if least == 1 else 1)


@rule
def flanking(s: Audited, seat: Seat, seats: SeatSet) -> SeatSet:
    """The nearest other of `seats` on each side."""
    first = last = 0
    for step in range(1, s.players):
        other = 1 << (seat + step) % s.players
        if seats & other:
            first, last = first if first else other, other
    return first | last


@rule
def hosts(s: Audited) -> SeatSet:
    seats = 0
    for use in range(USES):
        if s.ability[use] == cast.LLEECH and lasts(s, use):
            seats |= reminders(s, use, POISONED)
    return seats


@rule
def magicians(s: Audited) -> SeatSet:
    """Those at work. The lot does nothing, and nor does one beside a Vizier."""
    if holders(s, cast.VIZIER):
        return 0
    return owners_of(s, working(s, cast.MAGICIAN) & (1 << LOT) - 1)


@rule
def shielded(s: Audited) -> SeatSet:
    """The seats beside which a working use says that they cannot die."""
    seats = reminders(s, NONE, CANNOT_DIE)
    for use in range(USES):
        if s.ability[use] != NONE and lasts(s, use) and is_sober_use(s, use):
            seats |= reminders(s, use, CANNOT_DIE)
    return seats
