"""Reading the truth: who is what, and whose abilities work."""

from jinx_envs.engine import all_seats, count_bits, has, lowest_bit, rule, seat_after
from jinx_envs.games.clocktower.model.catalogue import TYPE_OF, is_a
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    EVIL,
    GOOD,
    LOT,
    CharacterId,
    CharacterSet,
    Seat,
    SeatSet,
    TypeSet,
    Use,
    UseSet,
)


@rule
def living(s: State) -> int:
    return count_bits(s.alive)


@rule
def seats_of(s: State, types: TypeSet) -> SeatSet:
    """The seats, alive or dead, whose true character is of one of `types`. A sitter is a Demon."""
    seats = s.sitter if types & ANY_DEMON else 0
    for seat in range(s.players):
        seats |= (types >> TYPE_OF[s.character[seat]] & 1) << seat
    return seats


@rule
def seats_with(s: State, character: CharacterId) -> SeatSet:
    seats = 0
    for seat in range(s.players):
        seats |= 1 << seat if s.character[seat] == character else 0
    return seats


@rule
def living_demons(s: State) -> SeatSet:
    """Those that truly live, whether or not they seem to."""
    return seats_of(s, ANY_DEMON) & (s.alive | s.feigning)


@rule
def in_play(s: State) -> CharacterSet:
    characters = s.unseated
    for seat in range(s.players):
        characters |= bit_of(s.plan, s.character[seat] + 0)
    return characters


@rule
def on_offer(s: State, ability: CharacterId) -> bool:
    """Whether, for all that the town knows, anyone might have an ability just now."""
    return s.lot == ability or bit_of(s.plan, ability) != 0


@rule
def owner(s: State, use: Use) -> Seat:
    return s.owner[use] + 0


@rule
def character_of(s: State, seat: Seat) -> CharacterId:
    return s.character[seat] + 0


@rule
def team_of(s: State, seat: Seat) -> int:
    return s.evil >> seat & 1


@rule
def believed_team(s: State, seat: Seat) -> int:
    """A seat that is shown a character of the other team is told that it is on that team."""
    if s.ability[seat] != s.character[seat]:
        if is_a(s.ability[seat] + 0, ANY_EVIL):
            return EVIL
        if is_a(s.character[seat] + 0, ANY_EVIL):
            return GOOD
    return (s.evil ^ s.unaware) >> seat & 1


@rule
def undeceived(s: State, types: TypeSet) -> SeatSet:
    """The seats whose character is of one of `types`, and that were shown it."""
    seats = 0
    for seat in range(s.players):
        known = s.ability[seat] == s.character[seat] and is_a(s.character[seat] + 0, types)
        seats |= 1 << seat if known else 0
    return seats


@rule
def others(s: State, use: Use) -> SeatSet:
    """Every seat but a use's owner."""
    return all_seats(s.players) & ~(1 << s.owner[use])


@rule
def living_neighbours(s: State, seat: Seat) -> tuple[Seat, Seat]:
    """The nearest living seat clockwise, and the nearest the other way."""
    return nearest(s, seat, s.alive, 1), nearest(s, seat, s.alive, s.players - 1)


@rule
def nearest(s: State, seat: Seat, among: SeatSet, stride: int) -> Seat:
    """The first of `among` going round by `stride`; `seat` itself if there is no other."""
    other = seat_after(seat, stride, s.players)
    while other != seat and not has(among, other):
        other = seat_after(other, stride, s.players)
    return other


@rule
def sober(s: State, use: Use) -> bool:
    """Whether a use is real, and free of drink and poison. The Djinn keeps a lot so."""
    if has(s.hollow, use):
        return False
    return use >= LOT or not has(s.impaired, s.owner[use] + 0) or has(s.proxied | s.borrowed, use)


@rule
def present(s: State, use: Use) -> bool:
    """Whether death has not taken a use away. The dead keep a lot."""
    return use >= LOT or has(s.alive | s.undead, s.owner[use] + 0) or has(s.proxied, use)


@rule
def works(s: State, use: Use) -> bool:
    return sober(s, use) and present(s, use)


@rule
def malfunction(s: State, use: Use) -> None:
    """Note that a use went wrong because of another ability."""
    s.abnormal |= 1 << s.owner[use]


@rule
def fails(s: State, use: Use) -> bool:
    """Whether a use is impaired, at a moment when it would have done something. That is noted."""
    if sober(s, use):
        return False
    malfunction(s, use)
    return True


@rule
def uses_of(s: State, seat: Seat, ability: CharacterId) -> UseSet:
    found, uses = 0, s.users[ability] + 0
    while uses:
        use = lowest_bit(uses)
        uses &= uses - 1
        found |= 1 << use if s.owner[use] == seat else 0
    return found & ~s.proxied


@rule
def working_uses(s: State, ability: CharacterId) -> UseSet:
    found, uses = 0, s.users[ability] + 0
    while uses:
        use = lowest_bit(uses)
        uses &= uses - 1
        found |= 1 << use if works(s, use) else 0
    return found


@rule
def owners(s: State, uses: UseSet) -> SeatSet:
    seats = 0
    while uses:
        seats |= 1 << s.owner[lowest_bit(uses)]
        uses &= uses - 1
    return seats


@rule
def trigger(s: State, use: Use) -> None:
    """Have a use woken by its next step that waits to be `TRIGGERED`."""
    s.triggered |= 1 << use


@rule
def untrigger(s: State, use: Use) -> None:
    """As a hook `on.dawn`, for an ability that acts on the night of its trigger or never."""
    s.triggered &= ~(1 << use)


@rule
def speaks_for_all(s: State, use: Use) -> bool:
    """Whether a use is the first of its ability that works, for what happens only once."""
    working = working_uses(s, s.ability[use] + 0)
    return working != 0 and use == lowest_bit(working)


@rule
def first_day(s: State, use: Use) -> int:
    """From a hook `on.arrival`: the first day for the whole of which a use will be held."""
    return s.day if s.night or use == LOT else s.day + 1


@rule
def declare_winner(s: State, team: int) -> None:
    s.verdict |= 1 << team
    s.unsettled = 1
