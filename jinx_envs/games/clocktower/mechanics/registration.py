"""How a seat counts to other abilities. With `bend` false each function gives the plain truth."""

from jinx_envs.engine import has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, sober, team_of
from jinx_envs.games.clocktower.model.catalogue import PASSES_FOR, TYPE_BIT, is_a
from jinx_envs.games.clocktower.model.plan import bit_of, character_at, on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_GOOD,
    EVIL,
    GOOD,
    CharacterId,
    CharacterSet,
    Seat,
    SeatSet,
    TypeSet,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds


@rule
def disguises(s: State, seat: Seat) -> CharacterSet:
    """The characters that a seat may pass for. Death does not stop that."""
    types, rest = ANY_EVIL if has(s.framed, seat) else 0, s.disguising
    while rest:
        use = lowest_bit(rest)
        rest &= rest - 1
        if s.owner[use] == seat and sober(s, use):
            types |= PASSES_FOR[s.ability[use]]
    return on_script(s.plan, types) if types else 0


@rule
def _charge(s: State, seat: Seat) -> CharacterSet:
    """The Demon that a seat is looking after, if any."""
    return s.unseated if has(s.sitter, seat) else 0


@rule
def faces(s: State, seat: Seat) -> CharacterSet:
    """Every character that a seat may count as, its own included."""
    return bit_of(s.plan, character_of(s, seat)) | disguises(s, seat) | _charge(s, seat)


@rule
def could_be(s: State, characters: CharacterSet) -> SeatSet:
    """The seats that may count as one of `characters`."""
    seats = 0
    for seat in range(s.players):
        seats |= 1 << seat if faces(s, seat) & characters else 0
    return seats


@rule
def possible_teams(s: State, seat: Seat) -> int:
    if has(s.tainted, seat):
        return 1 << EVIL
    masks, teams = disguises(s, seat), 1 << team_of(s, seat)
    if masks:
        teams |= 1 << GOOD if masks & on_script(s.plan, ANY_GOOD) else 0
        teams |= 1 << EVIL if masks & on_script(s.plan, ANY_EVIL) else 0
    return teams


@rule
def could_be_on(s: State, team: int) -> SeatSet:
    """The seats that may count as on a team."""
    seats = 0
    for seat in range(s.players):
        seats |= (possible_teams(s, seat) >> team & 1) << seat
    return seats


@rule
def possible_types(s: State, seat: Seat) -> TypeSet:
    masks, types = disguises(s, seat), TYPE_BIT[s.character[seat]]
    for kind in range(4 if masks else 0):
        types |= 1 << kind if masks & s.plan.of_type[kind] else 0
    return types


@rule
def appearance(s: State, seat: Seat) -> int:
    """For the history: a seat's type as a set, and four bits up the types it may count as."""
    sits = ANY_DEMON | ANY_DEMON << 4 if has(s.sitter, seat) else 0
    return TYPE_BIT[s.character[seat]] | possible_types(s, seat) << 4 | sits


@rule
def registered(s: State, answer: int, truth: int) -> int:
    """Pass on what a seat counts as, noting whether that is false."""
    s.bent |= 0 if answer == truth else 1
    return answer


@rule
def counts_evil(s: State, seat: Seat, bend: bool) -> int:
    if bend and has(s.tainted, seat):
        return registered(s, EVIL, team_of(s, seat))
    if bend and possible_teams(s, seat) == choices.YES_OR_NO:
        team = choices.choose_among(s, kinds.REGISTER_ALIGNMENT, choices.YES_OR_NO, 0)
        return registered(s, team, team_of(s, seat))
    return team_of(s, seat)


@rule
def counts_as(s: State, seat: Seat, bend: bool) -> CharacterId:
    """The character that a seat registers as, this once."""
    character = character_of(s, seat)
    if bend and has(s.sitter, seat):
        return character_at(s.plan, lowest_bit(s.unseated))
    own = bit_of(s.plan, character)
    masks = disguises(s, seat) & ~own if bend else 0
    if not masks:
        return character
    number = choices.choose_leaning(s, kinds.REGISTER_CHARACTER, own | masks, own, masks, 2)
    return registered(s, character_at(s.plan, number), character)


@rule
def _is_twofold(s: State, seat: Seat) -> bool:
    """A Demon with a disguise of its own wears it as well, and never instead."""
    return is_a(character_of(s, seat), ANY_DEMON) and PASSES_FOR[character_of(s, seat)] != 0


@rule
def counts_among(s: State, seat: Seat, types: TypeSet, kind: int, bend: bool) -> int:
    """1 if a seat registers as one of `types`, this once. `kind` is the Storyteller's choice."""
    if types & ANY_DEMON and has(s.sitter, seat):
        return 1
    truth = 1 if is_a(character_of(s, seat), types) else 0
    if truth and types & ANY_DEMON and s.disguising and _is_twofold(s, seat):
        return 1
    possible = possible_types(s, seat) if bend else 0
    if possible & types and possible & ~types:
        return registered(s, choices.choose_among(s, kind, choices.YES_OR_NO, 0), truth)
    return truth


@rule
def counts_as_type(s: State, own: int, types: TypeSet, misleading: TypeSet) -> int:
    """The type that a seat registers as, among `types`: by default `misleading` half the time."""
    if types == 1 << own:
        return own
    return choices.choose_leaning(s, kinds.REGISTER_TYPE, types, 1 << own, misleading, 2)
