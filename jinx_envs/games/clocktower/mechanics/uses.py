"""The pool of uses: giving seats abilities, characters and teams, and taking them away."""

from jinx_envs.engine import NOBODY, count_bits, has, lowest_bit, rule, tell
from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import (
    believed_team,
    character_of,
    owner,
    seats_with,
    team_of,
    uses_of,
)
from jinx_envs.games.clocktower.mechanics.messages import confide
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.catalogue import (
    ALWAYS_DRUNK,
    BELIEVES,
    GAINED_COPY,
    HEARS,
    HEARS_LAST,
    HEARS_LINGERING,
    INHERITS,
    LOT_COPY,
    OWN_COPY,
    PASSES_FOR,
    SEATLESS,
)
from jinx_envs.games.clocktower.model.effects import EXPIRY, FOR_GOOD, SOURCE
from jinx_envs.games.clocktower.model.plan import bit_of, character_at, on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    GAINED,
    LINGERING,
    LOT,
    MAX_SCRIPT,
    NONE,
    TOWNSFOLK,
    USES,
    CharacterId,
    CharacterSet,
    Seat,
    SeatSet,
    TypeSet,
    Use,
    UseSet,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

OWN_USES = (1 << GAINED) - 1
GAINED_USES = (1 << LOT) - (1 << GAINED)
EVERY_USE = (1 << USES) - 1
_RESERVE = 2


@rule
def copy_of(use: Use) -> int:
    return OWN_COPY if use < GAINED else GAINED_COPY if use < LOT else LOT_COPY


@rule
def held_by(s: State, seat: Seat) -> UseSet:
    """A seat's own use, those that it has gained, and today's lot if it won that."""
    held = 1 << seat
    for use in range(GAINED, LINGERING):
        held |= 1 << use if s.ability[use] != NONE and s.owner[use] == seat else 0
    return held & ~s.proxied


@rule
def unspent_use(s: State, seat: Seat, ability: CharacterId) -> Use:
    """The once-only use that a seat believes it can spend by day, the lot's first; or NONE."""
    pooled = uses_of(s, seat, ability) & ~s.spent
    if has(pooled, LOT):
        return LOT
    if not has(s.alive, seat):
        return NONE
    if s.shown[seat] == ability and not has(s.spent, seat):
        return seat
    return lowest_bit(pooled & GAINED_USES) if pooled & GAINED_USES else NONE


@rule
def _enrol(s: State, use: Use, seat: Seat, ability: CharacterId, occasions: int) -> None:
    s.ability[use], s.owner[use] = ability, seat
    s.users[ability] |= 1 << use
    while occasions:
        occasion = lowest_bit(occasions)
        occasions &= occasions - 1
        s.listening[occasion] |= 1 << (use + 32 * (HEARS_LAST[ability] >> occasion & 1))


@rule
def release(s: State, granter: Use) -> None:
    """End the abilities that a use has lent, as soon as the game is next settled."""
    for use in range(GAINED, LOT):
        s.orphans |= 1 << use if has(s.lent, use) and s.granter[use] == granter else 0
    s.unsettled = 1


@rule
def _disown(s: State, use: Use) -> None:
    release(s, use)
    rest = ~(1 << use)
    s.lent, s.orphans, s.proxied = s.lent & rest, s.orphans & rest, s.proxied & rest
    s.borrowed, s.suspended = s.borrowed & rest, s.suspended & rest


@rule
def drop(s: State, use: Use) -> None:
    """End a use, and with it whatever it was sustaining."""
    s.unsettled = 1
    if s.ability[use] == NONE:
        return
    rest, occasions = ~(1 << use), HEARS[s.ability[use]]
    while occasions:
        s.listening[lowest_bit(occasions)] &= rest & ~(1 << use << 32)
        occasions &= occasions - 1
    s.users[s.ability[use]] &= rest
    s.ability[use] = NONE
    s.triggered, s.arrived, s.hollow = s.triggered & rest, s.arrived & rest, s.hollow & rest
    s.disguising &= rest
    s.acting &= rest  # a choice that it made in this beat is void
    if (s.lent | s.proxied | s.suspended) >> use & 1:
        _disown(s, use)
    if use >= GAINED:  # a seat's own is renewed only when it is told, or its mask would tell it
        s.spent &= rest
    effects.lift(s, use, NONE)


@rule
def take_up(s: State, use: Use, seat: Seat, ability: CharacterId) -> None:
    """Make a use a fresh copy of an ability."""
    drop(s, use)
    _enrol(s, use, seat, ability, HEARS[ability])
    s.fresh, s.arrived = s.fresh | 1 << use, s.arrived | 1 << use
    s.resting &= ~(1 << use)
    s.disguising |= 1 << use if PASSES_FOR[ability] else 0
    s.clock += 1
    s.since[use], s.memory[use] = s.clock, 0


@rule
def _free_use(s: State, start: Use, stop: Use) -> Use:
    for use in range(start, stop):
        if s.ability[use] == NONE:
            return use
    raise RuntimeError("Clocktower's pool of uses is full: too many abilities are held at once")


@rule
def _make_room(s: State, granter: Use) -> Use:
    """A free use for a gain. In a full pool a lent ability gives way, a dead seat's if any can."""
    loans, granters = 0, 0 if granter == NONE else 1 << granter
    for use in range(GAINED, LOT):
        if s.ability[use] == NONE:
            return use
        if s.granter[use] != NONE:
            loans, granters = loans | s.lent & 1 << use, granters | 1 << s.granter[use]
    loans, idle = loans & ~granters, 0
    for use in range(GAINED, LOT):
        idle |= 0 if has(s.alive | s.feigning, owner(s, use)) else loans & 1 << use
    if loans:
        drop(s, lowest_bit(choices.prefer(idle, loans)))
    return _free_use(s, GAINED, LOT)


@rule
def gain(s: State, granter: Use, ability: CharacterId) -> Use:
    """Give a use's owner another ability, in place of any that the use gave before.

    The lot instead turns into the new ability, and so still ends at dawn.
    """
    seat, gained = owner(s, granter), granter
    if granter != LOT:
        for use in range(GAINED, LOT):
            if s.ability[use] != NONE and s.granter[use] == granter:
                drop(s, use)
        gained = _make_room(s, granter)
        s.granter[gained] = granter
    take_up(s, gained, seat, ability)
    s.lent |= (s.lent >> granter & 1) << gained
    s.borrowed |= (s.borrowed >> granter & 1) << gained
    return gained


@rule
def room(s: State) -> int:
    """How many more abilities can be gained."""
    free = 0
    for use in range(GAINED, LOT):
        free += 1 if s.ability[use] == NONE else 0
    return free


@rule
def lend(s: State, granter: Use, seat: Seat, ability: CharacterId) -> Use:
    """Give any seat one more ability, which ends with its granter; or with NONE, does not.

    What a hollow use lends is hollow. Returns NONE if the seat has that ability already, or if
    the pool is nearly full, since `gain` and `renew` must find room.
    """
    if uses_of(s, seat, ability) & ~s.orphans & ~(1 << LOT) or room(s) <= _RESERVE:
        return NONE
    use = _free_use(s, GAINED, LOT)
    take_up(s, use, seat, ability)
    s.granter[use], s.lent = granter, s.lent | 1 << use
    if granter != NONE:
        s.lent |= 1 << granter
        s.hollow |= ((s.hollow & ~s.suspended) >> granter & 1) << use
    return use


@rule
def appropriate(s: State, seat: Seat, ability: CharacterId) -> Use:
    """Give the Storyteller an ability for good. It is kept beside a seat, which hears nothing."""
    use = _make_room(s, NONE)
    take_up(s, use, seat, ability)
    s.granter[use], s.proxied = NONE, s.proxied | 1 << use
    return use


@rule
def spoil(s: State, use: Use) -> None:
    """Make a use one that never works, though its owner goes on using it."""
    s.hollow, s.suspended = s.hollow | 1 << use, s.suspended & ~(1 << use)
    s.unsettled = 1


@rule
def _has_timed_effect(s: State, use: Use) -> bool:
    for row in range(s.effect_count):
        if s.effects[row, SOURCE] == use and s.effects[row, EXPIRY] < FOR_GOOD:
            return True
    return False


@rule
def take_back_lot(s: State) -> None:
    """End the lot. Its effects with a set end pass to a lingering use, which sees them out."""
    if _has_timed_effect(s, LOT):
        use, ability = _free_use(s, LINGERING, USES), s.ability[LOT] + 0
        _enrol(s, use, owner(s, LOT), ability, HEARS_LINGERING[ability])
        s.memory[use] = s.memory[LOT]
        for row in range(s.effect_count):
            if s.effects[row, SOURCE] == LOT and s.effects[row, EXPIRY] < FOR_GOOD:
                s.effects[row, SOURCE] = use
    drop(s, LOT)


@rule
def end_lingering(s: State) -> None:
    for use in range(LINGERING, USES):
        if s.ability[use] != NONE and not _has_timed_effect(s, use):
            drop(s, use)


@rule
def _tokens(s: State, types: TypeSet) -> CharacterSet:
    """The characters of some types that a seat which really had one would be shown."""
    tokens = rest = on_script(s.plan, types)
    while rest:
        each = character_at(s.plan, lowest_bit(rest))
        if BELIEVES[each] or SEATLESS[each] or (INHERITS[each] and s.plan.inherited):
            tokens &= ~(rest & -rest)
        rest &= rest - 1
    return tokens


@rule
def token_for(s: State, character: CharacterId, dealt: CharacterSet) -> CharacterId:
    """What a seat with this character is shown, given the characters in play."""
    types = s.plan.inherited if INHERITS[character] else BELIEVES[character]
    tokens = _tokens(s, types) if types else 0
    if not tokens:
        return character
    if types == ANY_DEMON:
        return choices.choose_character(s, kinds.FALSE_TOKEN, tokens, dealt)
    for seat in range(s.players):  # nor is one shown to two seats
        dealt |= bit_of(s.plan, s.ability[seat] + 0) if s.character[seat] != character else 0
    if not ALWAYS_DRUNK[character]:
        unused = choices.prefer(tokens & ~dealt, tokens)
        return choices.choose_character(s, kinds.FALSE_TOKEN, unused, s.plan.of_type[TOWNSFOLK])
    unused = legal = choices.prefer(tokens & ~dealt, tokens)
    wanted = choices.next_preset(s, kinds.DRUNK_TOKEN)
    if 0 <= wanted < MAX_SCRIPT and count_bits(seats_with(s, character_at(s.plan, wanted))) > 1:
        legal |= tokens & 1 << wanted  # a puzzle that seats a character twice may show it again
    return choices.choose_character(s, kinds.DRUNK_TOKEN, legal, unused)


@rule
def renew(s: State, seat: Seat, token: CharacterId) -> None:
    """Give a seat its character's ability afresh. It loses any that it had gained.

    A seat shown another `token` has a hollow use of that, and its real ability as a gained use.
    """
    character = character_of(s, seat)
    take_up(s, seat, seat, token)
    for use in range(GAINED, LOT):
        if s.ability[use] != NONE and s.owner[use] == seat and not has(s.proxied, use):
            drop(s, use)
    s.drunkards = s.drunkards & ~(1 << seat) | ALWAYS_DRUNK[character] << seat
    if token != character and not ALWAYS_DRUNK[character]:
        spoil(s, seat)
        real = _make_room(s, NONE)
        take_up(s, real, seat, character)
        s.granter[real] = NONE


@rule
def become(s: State, seat: Seat, character: CharacterId, token: CharacterId) -> None:
    """Change a seat's character, and not its team. It learns of that by `show_tokens`."""
    s.character[seat] = character
    renew(s, seat, token)
    s.untold, s.unaware = s.untold | 1 << seat, s.unaware & ~(1 << seat)
    s.ever |= bit_of(s.plan, character)
    tell(s, NOBODY, events.BECAME, seat, character, token, team_of(s, seat), 0, 0)


@rule
def show_team(s: State, seat: Seat) -> None:
    confide(s, events.TOKEN, seat, s.shown[seat] + 0, believed_team(s, seat), s.gold[seat] + 0, 0)


@rule
def show_tokens(s: State, seats: SeatSet) -> None:
    """Tell some seats what they now are."""
    s.untold &= ~seats
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        s.shown[seat], s.masters[seat] = s.ability[seat], 0
        s.spent &= ~(1 << seat)
        show_team(s, seat)


@rule
def set_team(s: State, seat: Seat, team: int) -> None:
    """Move a seat to a team, untold. Follow it with `become` and `show_tokens`, or use `turn`."""
    s.evil, s.unaware = s.evil & ~(1 << seat) | team << seat, s.unaware & ~(1 << seat)
    s.unsettled = 1


@rule
def turn(s: State, seat: Seat, team: int) -> None:
    """Move a seat to a team, and tell it. It keeps its character and its uses."""
    believed = believed_team(s, seat)
    set_team(s, seat, team)
    tell(s, NOBODY, events.BECAME, seat, character_of(s, seat), s.ability[seat] + 0, team, 0, 0)
    if believed_team(s, seat) != believed:  # or it would learn that it had been deceived
        show_team(s, seat)


@rule
def turn_unawares(s: State, seat: Seat, team: int) -> None:
    """Move a seat to a team, and leave it believing what it did."""
    if team != team_of(s, seat):
        s.evil, s.unaware, s.unsettled = s.evil ^ 1 << seat, s.unaware ^ 1 << seat, 1
        tell(s, NOBODY, events.BECAME, seat, character_of(s, seat), s.ability[seat] + 0, team, 0, 0)


@rule
def become_unawares(s: State, seat: Seat, character: CharacterId, team: int) -> None:
    """Change a seat's character and team, while it goes on using hollow copies of what it had."""
    s.hollow |= held_by(s, seat) & ~(1 << LOT)
    s.suspended &= ~held_by(s, seat)
    s.character[seat], s.drunkards = character, s.drunkards & ~(1 << seat)
    s.ever |= bit_of(s.plan, character)
    set_team(s, seat, team)
    real = _make_room(s, NONE)
    take_up(s, real, seat, character)
    s.granter[real] = NONE
    tell(s, NOBODY, events.BECAME, seat, character, s.ability[seat] + 0, team, 0, 0)


@rule
def note_pick(s: State, use: Use, seat: Seat) -> None:
    """Keep tonight's pick in a use's memory, for `all_but_last_pick`."""
    s.memory[use] = s.day << 4 | seat


@rule
def all_but_last_pick(s: State, use: Use) -> SeatSet:
    """The seats open to an ability that may not pick the same one on two nights running."""
    picked = s.day > 1 and s.memory[use] >> 4 == s.day - 1
    return ~(1 << (s.memory[use] & 15)) if picked else -1
