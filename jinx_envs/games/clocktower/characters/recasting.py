"""Changes of character in the course of play, which several abilities make in the same way."""

from jinx_envs.engine import rule, seat_after
from jinx_envs.games.clocktower.mechanics import casting, uses
from jinx_envs.games.clocktower.mechanics.grimoire import in_play
from jinx_envs.games.clocktower.mechanics.uses import become, show_tokens
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import CharacterId, Seat, SeatSet, TypeSet
from jinx_envs.games.clocktower.storyteller import choices, kinds


@rule
def recast(s: State, seat: Seat, character: CharacterId) -> None:
    """Turn a seat into a character, and tell it. It keeps its team."""
    become(s, seat, character, uses.token_for(s, character, in_play(s)))
    show_tokens(s, 1 << seat)


@rule
def recast_freely(s: State, seat: Seat, types: TypeSet) -> None:
    """The same, into any character of some types that is not in play. There may be none."""
    legal = casting.vacant(s, types)
    if legal:
        recast(s, seat, choices.choose_character(s, kinds.NEW_CHARACTER, legal, 0))


@rule
def changed_seat(s: State, legal: SeatSet, usual: SeatSet) -> Seat:
    usual = choices.prefer(legal & usual & s.alive, s.alive)
    return choices.choose_among(s, kinds.CHANGED_SEAT, legal, usual)


@rule
def beside(s: State, seat: Seat) -> SeatSet:
    """A seat's two neighbours, alive or dead."""
    return 1 << seat_after(seat, 1, s.players) | 1 << seat_after(seat, s.players - 1, s.players)
