from jinx_envs.engine import all_seats
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import others, seats_of
from jinx_envs.games.clocktower.mechanics.information import inverted, reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_as_type, possible_types
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.catalogue import TYPE_OF
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, NONE, TOWNSFOLK, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

BALLOONIST = declare.character(
    30,
    "Balloonist",
    TOWNSFOLK,
    EXPERIMENTAL,
    "Every night it is shown a seat whose type differs from that of the last one shown. One more "
    "Outsider may be dealt.",
    outsiders=[0, 1],
    as_lot="Tonight the buyer is shown a seat.",
)
SIGHTING = declare.topic(
    BALLOONIST, "seat", "I was shown {0}, whose type differs from the last seat shown, if any"
)
SIGHTED = kinds.kind(
    "balloonist_seat",
    "number",
    about="A seat of a different type from the Balloonist's last; another seat, not yet shown if "
    "possible.",
)

_TYPE_BITS = 3  # its memory holds the last type plus 1, and above that the seats shown so far


@declare.night(BALLOONIST, first=65, other=84)
def act(s: State, use: Use) -> None:
    last, seen = (s.memory[use] & 7) - 1, s.memory[use] >> _TYPE_BITS
    everyone, rest, true, types = all_seats(s.players), others(s, use), 0, 0
    for seat in range(s.players):
        own = TYPE_OF[s.character[seat]]
        possible = 1 << own if inverted(s, use) else possible_types(s, seat)
        kind = counts_as_type(s, own, possible, ~(1 << own))
        types |= kind << 2 * seat
        true |= 1 << seat if kind != last else 0
    for seat in range(0 if true else s.players):  # no disguise may leave it without a true clue
        own = TYPE_OF[s.character[seat]]
        types = types & ~(3 << 2 * seat) | own << 2 * seat
        true |= 1 << seat if own != last else 0
    if reliable(s, use) or last == NONE:
        legal = information.permitted(s, use, everyone, true)
        usual, rare, one_in = choices.prefer(legal & rest & ~seen, legal & rest), 0, 0
    else:
        same = seats_of(s, 1 << last)
        usual, rare, one_in = (
            choices.prefer(rest & same, rest),
            choices.prefer(rest & ~same, rest),
            4,
        )
    shown = information.inform(s, use, SIGHTED, everyone, true, usual, rare, one_in)
    s.memory[use] = (seen | 1 << shown) << _TYPE_BITS | 1 + (types >> 2 * shown & 3)
    learn(s, use, SIGHTING, shown, NONE, NONE)


@meaning.true(SIGHTING)
def type_differs(truth: meaning.Truth, seat: Seat) -> bool | None:
    last = truth.night_before()
    return None if last is None else truth.type(seat) != last[0].type(*last[1])
