from jinx_envs.engine import lowest_bit
from jinx_envs.games.clocktower.mechanics import effects, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    declare_winner,
    fails,
    owner,
    present,
    team_of,
    undeceived,
)
from jinx_envs.games.clocktower.mechanics.messages import inform_all
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.catalogue import GAINED_COPY, ONCE, OWN_COPY, is_a
from jinx_envs.games.clocktower.model.effects import POISONED
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_MINION,
    EXPERIMENTAL,
    LOT,
    NONE,
    OUTSIDER,
    Seat,
    Use,
)

DAMSEL = declare.character(
    115,
    "Damsel",
    OUTSIDER,
    EXPERIMENTAL,
    "The Minions are told that it is in play. Any seat may declare a guess at who it is, but only "
    "the first guess by a Minion counts: if that is right, the Damsel's team loses.",
    reminder="poisoned by a jinx",
    as_lot="The Minions are told that a Damsel is in play. If the first guess that one of them "
    "declares today names the buyer, the buyer's team loses.",
)
GUESS = declare.topic(
    DAMSEL,
    "seat",
    "as a Minion, I guess that {0} is the Damsel",
    per_day=1,
    by_dead=True,
    anyone=True,
)
RUMOUR = declare.topic(DAMSEL, "", "a Damsel is in play", number=197, name="rumour", anytime=True)
WATCHERS = declare.jinxes(
    DAMSEL, "Spy, Widow", "The Damsel is poisoned once a {} has been in play."
)
declare.ruling(
    DAMSEL,
    "A dead Minion may guess, and so may a Marionette. The Minions are told only while the Damsel "
    "is sober and healthy. As a lot it is announced to them at the sale.",
)


@on.change(DAMSEL)
def on_change(s: State, use: Use) -> None:
    for place in range(len(WATCHERS)):
        if jinxes.applies(
            s, WATCHERS[place], s.ever & bit_of(s.plan, jinxes.other(WATCHERS[place])) != 0
        ):
            effects.sustain(s, use, POISONED, 0 if use == LOT else 1 << owner(s, use))


@declare.night(DAMSEL, first=49, other=67, when=ONCE, silent=True, copies=(OWN_COPY, GAINED_COPY))
def tell_minions(s: State, use: Use) -> None:
    if not fails(s, use):
        inform_all(s, undeceived(s, ANY_MINION), RUMOUR, NONE, NONE)


@on.arrival(DAMSEL)
def on_arrival(s: State, use: Use) -> None:
    if use == LOT:
        tell_minions(s, use)


@declare.day(GUESS)
def guess(s: State, use: Use, seat: Seat) -> None:
    """A Damsel's memory holds whether the Minions have had their guess."""
    rest = s.users[DAMSEL] + 0 if is_a(character_of(s, use), ANY_MINION) else 0
    while rest:
        damsel = lowest_bit(rest)
        rest &= rest - 1
        found, s.memory[damsel] = not s.memory[damsel] and owner(s, damsel) == seat, 1
        if found and present(s, damsel) and not fails(s, damsel):
            declare_winner(s, 1 - team_of(s, seat))


meaning.true(RUMOUR)(lambda truth: truth.faithful or meaning.in_play(truth, DAMSEL))
