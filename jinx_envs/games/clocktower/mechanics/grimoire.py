"""Reading and changing the truth: who is what, and whose abilities work."""

from jinx_envs.engine import NOBODY, count_bits, has, lowest_bit, rule, tell
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.messages import confide
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import GAINED, LOT, State


@rule
def living(s: State) -> int:
    return count_bits(s.alive)


@rule
def seats_with(s: State, characters: int) -> int:
    """The seats, alive or dead, whose true character is among `characters`."""
    seats = 0
    for seat in range(s.players):
        seats |= (characters >> s.character[seat] & 1) << seat
    return seats


@rule
def in_play(s: State) -> int:
    characters = 0
    for seat in range(s.players):
        characters |= 1 << s.character[seat]
    return characters


@rule
def sober(s: State, use: int) -> bool:
    """Whether a use is free of drink and poison. The Djinn keeps a lot so."""
    return use >= LOT or not has(s.impaired, s.owner[use])


@rule
def present(s: State, use: int) -> bool:
    """Whether death has not taken a use away. The dead keep a lot."""
    return use >= LOT or has(s.alive, s.owner[use])


@rule
def works(s: State, use: int) -> bool:
    return sober(s, use) and present(s, use)


@rule
def uses_of(s: State, seat: int, ability: int) -> int:
    found, uses = 0, s.users[ability]
    while uses:
        use = lowest_bit(uses)
        uses &= uses - 1
        found |= 1 << use if s.owner[use] == seat else 0
    return found


@rule
def working_uses(s: State, ability: int) -> int:
    found, uses = 0, s.users[ability]
    while uses:
        use = lowest_bit(uses)
        uses &= uses - 1
        found |= 1 << use if works(s, use) else 0
    return found


@rule
def owners(s: State, uses: int) -> int:
    seats = 0
    while uses:
        seats |= 1 << s.owner[lowest_bit(uses)]
        uses &= uses - 1
    return seats


@rule
def working_seats(s: State, ability: int) -> int:
    return owners(s, working_uses(s, ability))


@rule
def targets(s: State, uses: int) -> int:
    """The seats that some uses are aimed at."""
    seats = 0
    while uses:
        target = s.target[lowest_bit(uses)]
        uses &= uses - 1
        seats |= 0 if target == NONE else 1 << target
    return seats


@rule
def aim(s: State, use: int, target: int) -> None:
    """Start an effect on `target`. A choice made while impaired never takes effect."""
    s.target[use] = target if sober(s, use) else NONE
    s.clock += 1
    s.since[use] = s.clock
    s.unsettled = 1


@rule
def unspent_use(s: State, seat: int, ability: int) -> int:
    """The once-only use that a seat believes it can spend by day, the lot's first; or NONE."""
    if s.ability[LOT] == ability and s.owner[LOT] == seat and not has(s.spent, LOT):
        return LOT
    if not has(s.alive, seat):
        return NONE
    if s.shown[seat] == ability and not has(s.spent, seat):
        return seat
    if s.ability[GAINED] == ability and s.owner[GAINED] == seat and not has(s.spent, GAINED):
        return GAINED
    return NONE


@rule
def drop(s: State, use: int) -> None:
    """End a use, and with it whatever it was sustaining."""
    if s.ability[use] != NONE:
        s.users[s.ability[use]] &= ~(1 << use)
    s.ability[use] = s.target[use] = NONE
    s.triggered &= ~(1 << use)
    s.arrived &= ~(1 << use)
    s.unsettled = 1


@rule
def take_up(s: State, use: int, seat: int, ability: int) -> None:
    """Give a seat a fresh copy of an ability."""
    drop(s, use)
    s.ability[use], s.owner[use], s.memory[use] = ability, seat, 0
    s.users[ability] |= 1 << use
    s.fresh |= 1 << use
    s.resting &= ~(1 << use)
    s.arrived |= 1 << use
    s.clock += 1
    s.since[use] = s.clock
    if use >= GAINED:  # a seat's own is renewed only when it is told, or its mask would tell it
        s.spent &= ~(1 << use)


@rule
def become(s: State, seat: int, character: int, token: int) -> None:
    """Change a seat's character. `token` is what it will be shown, which differs for the Drunk."""
    s.character[seat] = character
    take_up(s, seat, seat, token)
    if s.owner[GAINED] == seat:
        drop(s, GAINED)
    s.untold |= 1 << seat
    tell(s, NOBODY, events.BECAME, seat, character, token, s.evil >> seat & 1, 0, 0)


@rule
def show_tokens(s: State, seats: int) -> None:
    """Tell some seats what they now are."""
    s.untold &= ~seats
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        s.shown[seat], s.masters[seat] = s.ability[seat], 0
        s.spent &= ~(1 << seat)
        confide(s, events.TOKEN, seat, s.shown[seat], s.evil >> seat & 1, s.gold[seat], 0)


@rule
def doom(s: State, seat: int, cause: int) -> None:
    """Kill a seat as soon as the present action is complete."""
    s.doomed |= 1 << seat
    s.cause = cause
    s.unsettled = 1


@rule
def declare_winner(s: State, team: int) -> None:
    s.verdict |= 1 << team
    s.unsettled = 1


@rule
def team_of(s: State, seat: int) -> int:
    return s.evil >> seat & 1
