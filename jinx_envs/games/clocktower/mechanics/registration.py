"""How a seat counts to other abilities. With `bend` false each function gives the plain truth."""

from jinx_envs.engine import draw, has, lowest_bit, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.characters.trouble_brewing import recluse
from jinx_envs.games.clocktower.mechanics.grimoire import sober, team_of, uses_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices as st


@rule
def _may_bend(s: State, seat: int, ability: int) -> bool:
    uses = uses_of(s, seat, ability)
    while uses:
        if sober(s, lowest_bit(uses)):  # death does not stop it
            return True
        uses &= uses - 1
    return False


@rule
def disguises(s: State, seat: int) -> int:
    """The characters that a seat may count as through a Recluse's or a Spy's ability."""
    found = recluse.PASSES_FOR if _may_bend(s, seat, cast.RECLUSE) else 0
    found |= cast.GOOD_CHARACTERS if _may_bend(s, seat, cast.SPY) else 0
    return found & s.plan.script


@rule
def possible_teams(s: State, seat: int) -> int:
    masks = disguises(s, seat)
    teams = 1 << team_of(s, seat)
    return teams | (1 if masks & cast.GOOD_CHARACTERS else 0) | (2 if masks & cast.DEMONS else 0)


@rule
def counts_evil(s: State, seat: int, bend: bool) -> int:
    if bend and possible_teams(s, seat) == st.YES_OR_NO:
        return st.choose_among(s, st.REGISTER_ALIGNMENT, st.YES_OR_NO, 0)
    return team_of(s, seat)


@rule
def counts_as(s: State, seat: int, bend: bool) -> int:
    """The character that a seat registers as, this once."""
    own = 1 << s.character[seat]
    others = disguises(s, seat) & ~own if bend else 0
    if not others:
        return lowest_bit(own)
    return st.choose_among(s, st.REGISTER_CHARACTER, own | others, own if draw(s, 2) else others)


@rule
def counts_among(s: State, seat: int, characters: int, kind: int, bend: bool) -> int:
    """1 if a seat registers as one of `characters`, this once."""
    possible = 1 << s.character[seat] | (disguises(s, seat) if bend else 0)
    if possible & characters and possible & ~characters:
        return st.choose_among(s, kind, st.YES_OR_NO, 0)
    return 1 if has(characters, s.character[seat]) else 0


@rule
def possible_types(s: State, seat: int) -> int:
    possible, types = 1 << s.character[seat] | disguises(s, seat), 0
    for kind in range(len(cast.OF_TYPE)):
        types |= 1 << kind if possible & cast.OF_TYPE[kind] else 0
    return types


@rule
def counts_as_type(s: State, own: int, types: int) -> int:
    """The type that a seat registers as, this once, given its `possible_types`."""
    if types == 1 << own:
        return own
    return st.choose_among(s, st.REGISTER_TYPE, types, 1 << own if draw(s, 2) else ~(1 << own))
