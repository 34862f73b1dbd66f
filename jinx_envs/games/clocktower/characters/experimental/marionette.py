from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.characters.experimental import damsel
from jinx_envs.games.clocktower.mechanics import casting, effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    in_play,
    living_demons,
    others,
    owner,
    seats_of,
    seats_with,
)
from jinx_envs.games.clocktower.mechanics.messages import inform_all
from jinx_envs.games.clocktower.model import declare, meaning, parts, speech
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import ESTRANGED, FOR_GOOD
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_GOOD,
    ANY_MINION,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    EVIL,
    EXPERIMENTAL,
    LOT,
    MINION,
    NONE,
    Seat,
    SeatSet,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

MARIONETTE = declare.character(
    86,
    "Marionette",
    MINION,
    EXPERIMENTAL,
    "It is evil, but is shown a good character and told that it is good, and nothing that it does "
    "works. It sits beside the Demon, which is told of it. The other Minions are not.",
    believes=ANY_GOOD,
    briefs=True,
    as_lot="The Demon is told that the buyer is the Marionette.",
)
STRINGS = declare.topic(
    MARIONETTE, "seat", "{0} is the Marionette", anytime=True, leans=parts.AGAINST
)
NEARBY = declare.topic(
    MARIONETTE,
    "",
    "one of my neighbours is the Marionette",
    number=182,
    name="nearby",
    anytime=True,
    needs="magician",
)
MAGICIAN = declare.jinx(
    MARIONETTE,
    "magician",
    "While a Magician lives, the Demon hears only that one of its neighbours is the Marionette.",
)
BALLOONIST = declare.jinx(
    MARIONETTE,
    "balloonist",
    "A Marionette that is shown the Balloonist may bring one more Outsider.",
)
HUNTSMAN = declare.jinx(
    MARIONETTE, "huntsman", "A Marionette that is shown the Huntsman brings the Damsel into play."
)
KAZALI = declare.jinx(
    MARIONETTE,
    "kazali",
    "The Kazali can make only a neighbour the Marionette, and that seat is not told.",
)
LIL_MONSTA = declare.jinx(
    MARIONETTE,
    "lilmonsta",
    "With Lil' Monsta, a Marionette is made only on the first night, of a neighbour of the first "
    "babysitter.",
)
SUMMONER = declare.jinx(
    MARIONETTE,
    "summoner",
    "With a Summoner, a Marionette is made only once the Demon is, of one of its neighbours.",
)
declare.ruling(
    MARIONETTE,
    "It bids as good, and so gets no matched bid back. Nothing that is told to Minions is told to "
    "it, and a Poppy Grower keeps it from the Demon too.",
    "As a lot it deceives only the Demon, which is told that the buyer is the Marionette.",
)
_OWED = 1 << 8  # in what the Storyteller remembers, above the token plus 1


@rule
def _choose_token(s: State) -> None:
    """Now, and not with the other tokens, since what it is shown may change the cast."""
    token = uses.token_for(s, MARIONETTE, in_play(s))
    effects.remember(s, MARIONETTE, 1 + token, 1)
    s.barred |= bit_of(s.plan, token)
    if jinxes.names(s, HUNTSMAN, token):
        casting.bring_in(s, damsel.DAMSEL, 0)
    elif token == jinxes.other(BALLOONIST):
        count = count_bits(casting.dealt_as(s, ANY_OUTSIDER))
        wanted = choices.choose_among(s, kinds.SETUP_OUTSIDERS, 0b11 << count, 0)
        if jinxes.applies(s, BALLOONIST, wanted > count):
            casting.set_outsiders(s, wanted)


@declare.arrangement(MARIONETTE, 10)
def arrange(s: State) -> None:
    seat, demons = lowest_bit(seats_with(s, MARIONETTE)), casting.dealt_as(s, ANY_DEMON)
    if not demons and casting.dealt_as(s, ANY_MINION) != 1 << seat:
        casting.refill(s, 1 << seat, ANY_TOWNSFOLK)
        effects.remember(s, MARIONETTE, _OWED, FOR_GOOD)
        return
    near = recasting.beside(s, lowest_bit(demons)) if demons else 0
    if near and not has(near, seat):
        casting.exchange(s, seat, casting.any_seat(s, near))
    _choose_token(s)


@rule
def string_up(s: State, seats: SeatSet) -> bool:
    """Make one of some seats the Marionette, without a word to it. False if none is good."""
    seats &= seats_of(s, ANY_GOOD) & ~s.evil & ~s.sitter
    for seat in range(s.players):
        seats &= -1 if is_a(s.ability[seat] + 0, ANY_GOOD) else ~(1 << seat)
    if seats:
        uses.become_unawares(s, recasting.changed_seat(s, seats, -1), MARIONETTE, EVIL)
    return seats != 0


@rule
def follow(s: State, demon: Seat, jinx: int) -> None:
    """A Demon has come, so a Marionette that was waiting for one may."""
    if effects.remembered(s, MARIONETTE) & _OWED:
        effects.forget(s, MARIONETTE, _OWED)
        jinxes.applies(s, jinx, string_up(s, recasting.beside(s, demon)))


@rule
def present_to(s: State, demons: SeatSet, seat: Seat) -> None:
    if demons and jinxes.working(s, MAGICIAN):
        inform_all(s, demons, NEARBY, NONE, NONE)
    else:
        inform_all(s, demons, STRINGS, seat, NONE)
        inform_all(s, demons, speech.MY_MINION, seat, NONE)


@declare.night(MARIONETTE, first=(26, 29.5), other=(33.6, 74.9), silent=True)
def reveal(s: State, use: Use) -> None:
    """Its memory holds the Demons that have had their turn to be told of it."""
    demons = living_demons(s) & others(s, use) & ~s.memory[use]
    s.memory[use] |= demons
    demons &= ~effects.affected(s, ESTRANGED)
    if use == LOT:
        inform_all(s, demons, STRINGS, owner(s, use), NONE)
    else:
        present_to(s, demons, owner(s, use))


@rule
def reveal_again(s: State) -> None:
    """Evil is being introduced afresh."""
    rest = s.users[MARIONETTE] + 0
    while rest:
        s.memory[lowest_bit(rest)] = 0
        rest &= rest - 1


meaning.true(STRINGS)(meaning.holds(MARIONETTE))
meaning.fits(STRINGS)(meaning.another_seat)
meaning.loosens_setup(MARIONETTE)


@meaning.true(NEARBY)
def is_next_door(truth: meaning.Truth) -> bool:
    sides = (truth.seats[truth.speaker - 1], (truth.speaker + 1) % len(truth.seats))
    return MARIONETTE in map(truth.character, sides)
