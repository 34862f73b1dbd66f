from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.mechanics import information, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    living,
    living_demons,
    others,
    owner,
    seats_with,
    sober,
)
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import inform_all, learn
from jinx_envs.games.clocktower.mechanics.registration import faces
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.catalogue import plain_id
from jinx_envs.games.clocktower.model.plan import bit_of, character_at
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    EXPERIMENTAL,
    NONE,
    SEATS,
    TOWNSFOLK,
    CharacterId,
    Use,
)
from jinx_envs.games.clocktower.storyteller import kinds

KING = declare.character(
    94,
    "King",
    TOWNSFOLK,
    EXPERIMENTAL,
    "The Demon is told who it is. On a night when at least half the seats are dead, it is shown "
    "the character of a living one.",
    lot=True,
)
SUBJECT = declare.topic(KING, "character", "the {0} is alive")
THRONE = declare.topic(KING, "seat", "{0} is the King", number=184, name="throne", anytime=True)
SHOWN = kinds.kind(
    "king_character",
    "character",
    about="The character shown to a King; one that it has not been shown, and not its own.",
)
LEVIATHAN, RIOT = (
    declare.jinx(
        KING, plain_id(name), f"With {name} in play, the King wakes as soon as any seat is dead."
    )
    for name in ("Leviathan", "Riot")
)


@rule
def is_unknown(s: State, use: Use) -> bool:
    """Its memory holds the Demons that were told of it and, above them, the seats that it knows."""
    return living_demons(s) & others(s, use) & ~s.memory[use] != 0 and sober(s, use)


@declare.night(KING, first=(24, 29.6), other=85.9, silent=True, wakes=is_unknown)
def unmask(s: State, use: Use) -> None:
    demons = living_demons(s) & others(s, use) & ~s.memory[use]
    s.memory[use] |= demons
    inform_all(s, demons, THRONE, owner(s, use), NONE)


@rule
def has_few_subjects(s: State) -> bool:
    if 2 * living(s) <= s.players:
        return True
    return living(s) < s.players and (jinxes.in_play(s, LEVIATHAN) or jinxes.in_play(s, RIOT))


@declare.night(KING, other=86, wakes=has_few_subjects)
def act(s: State, use: Use) -> None:
    true = seeming = usual = 0
    for seat in range(s.players):
        own = bit_of(s.plan, character_of(s, seat)) if has(s.alive, seat) else 0
        true, seeming = true | own, seeming | (faces(s, seat) if own else 0)
        usual |= own if has(others(s, use) & ~s.memory[use] >> SEATS, seat) else 0
    sure = reliable(s, use)
    number = information.inform(
        s, use, SHOWN, s.plan.script, seeming if sure else true, usual if sure else ~true, usual, 4
    )
    shown = character_at(s.plan, number)
    s.memory[use] |= seats_with(s, shown) << SEATS
    s.bent |= 1 if sure and not has(true, number) else 0
    learn(s, use, SUBJECT, shown, NONE, NONE)


@meaning.true(SUBJECT)
def lives(truth: meaning.Truth, character: CharacterId) -> bool:
    return any(truth.character(seat) == character and truth.alive(seat) for seat in truth.seats)


meaning.true(THRONE)(meaning.holds(KING))
meaning.fits(THRONE)(meaning.another_seat)
