from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.mechanics import effects, information, jinxes, registration, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    others,
    seats_of,
    seats_with,
    team_of,
)
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import registered
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.effects import FOR_GOOD, MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_TOWNSFOLK,
    EVIL,
    EXPERIMENTAL,
    GAINED,
    NONE,
    SEATS,
    TOWNSFOLK,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

BOUNTY_HUNTER = declare.character(
    90,
    "Bounty Hunter",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On its first night it is shown an evil seat, and after that seat dies, another. If it is "
    "dealt, one Townsfolk is on the evil team, and is told so.",
    lot=True,
    reminder="known to the Bounty Hunter",
    as_lot="Tonight the buyer is shown an evil seat.",
)
QUARRY = declare.topic(BOUNTY_HUNTER, "seat", "{0} is evil", leans=parts.AGAINST)
SHOWN = kinds.kind(
    "bountyhunter_seat",
    "number",
    about="The seat shown to a Bounty Hunter; a living evil one that it has not been shown.",
)
TURNED = kinds.kind(
    "evil_townsfolk",
    "number zero",
    about="The Townsfolk that a Bounty Hunter makes evil; another seat, and for a Philosopher "
    "nobody half the time.",
)
KAZALI = declare.jinx(
    BOUNTY_HUNTER,
    "kazali",
    "A Bounty Hunter that the Kazali makes a Minion leaves every Townsfolk good.",
)
PHILOSOPHER = declare.jinx(
    BOUNTY_HUNTER,
    "philosopher",
    "When a Philosopher takes up the Bounty Hunter's ability, a Townsfolk may turn evil.",
)
declare.ruling(
    BOUNTY_HUNTER,
    "The evil Townsfolk is not introduced to the rest of evil. No other way of coming by the "
    "ability makes one. When no other seat is evil, it is shown a good one.",
)
_CONTENT = 1 << SEATS  # in its memory, above the seats shown: the last of them has not since died


@rule
def _turn_townsfolk(s: State, use: Use, nobody: int) -> bool:
    seats = seats_of(s, ANY_TOWNSFOLK) & ~s.evil
    if not seats or not s.evil:  # an Atheist's game has no evil at all
        return False
    seat = choices.choose_leaning(
        s, TURNED, seats | nobody, others(s, use), nobody, 2 if nobody else 0
    )
    if seat != kinds.ZERO:
        uses.turn(s, seat, EVIL)
    return seat != kinds.ZERO


@rule
def _is_dealt(s: State, use: Use) -> bool:
    return use < GAINED and character_of(s, use) == BOUNTY_HUNTER


@on.arrival(BOUNTY_HUNTER)
def on_arrival(s: State, use: Use) -> None:
    if s.day == 0 and _is_dealt(s, use) and not seats_with(s, jinxes.other(KAZALI)):
        _turn_townsfolk(s, use, 0)
        for seat in range(s.players):
            s.team[seat] = team_of(s, seat)
    elif not has(s.hollow, use) and jinxes.granted(s, PHILOSOPHER, use):
        _turn_townsfolk(s, use, 1 << kinds.ZERO)


@rule
def waited_for_a_kazali(s: State, use: Use) -> bool:
    return _is_dealt(s, use) and seats_with(s, jinxes.other(KAZALI)) != 0


@declare.night(BOUNTY_HUNTER, first=7.9, silent=True, aside=True, wakes=waited_for_a_kazali)
def turn_late(s: State, use: Use) -> None:
    _turn_townsfolk(s, use, 0)


@on.death(BOUNTY_HUNTER)
def on_death(s: State, use: Use, victim: Seat) -> None:
    if has(effects.marked(s, use, MARKED), victim):
        s.memory[use] &= ~_CONTENT


@rule
def lacks_a_quarry(s: State, use: Use) -> bool:
    return not s.memory[use] & _CONTENT


@declare.night(BOUNTY_HUNTER, first=68, other=87, wakes=lacks_a_quarry)
def act(s: State, use: Use) -> None:
    sure, new = reliable(s, use), ~s.memory[use]
    evil = registration.could_be_on(s, EVIL) if sure else s.evil
    seats = others(s, use) & new if others(s, use) & new & evil else others(s, use)
    usual = s.alive & (s.evil | s.framed if sure else ~s.evil)
    seat = information.inform(s, use, SHOWN, seats, evil, usual, s.alive & evil, 4)
    s.memory[use] |= _CONTENT | 1 << seat
    effects.place(s, use, MARKED, 1 << seat, FOR_GOOD)
    registered(s, team_of(s, seat), EVIL if sure else team_of(s, seat))
    learn(s, use, QUARRY, seat, NONE, NONE)


meaning.true(QUARRY)(meaning.is_evil)
meaning.fits(QUARRY)(meaning.another_seat)
meaning.loosens_setup(BOUNTY_HUNTER)
