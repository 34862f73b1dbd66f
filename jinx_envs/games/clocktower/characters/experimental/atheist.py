from jinx_envs.engine import all_seats, count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import casting, deaths, effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    declare_winner,
    living,
    owner,
    seats_with,
    sober,
)
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.catalogue import OWN_COPY
from jinx_envs.games.clocktower.model.effects import FOR_GOOD, FRAMED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_GOOD,
    ANY_TOWNSFOLK,
    EVIL,
    EXPERIMENTAL,
    GOOD,
    OUTSIDER,
    TOWNSFOLK,
    USUAL_MINIONS,
    USUAL_OUTSIDERS,
    Use,
    UseSet,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

ATHEIST = declare.character(
    108,
    "Atheist",
    TOWNSFOLK,
    EXPERIMENTAL,
    "If it is dealt, no evil character is, and the Storyteller fakes them. A living seat may "
    "declare once a day that it votes to execute the Storyteller, which happens as soon as half "
    "the living have. Good then wins if an Atheist is in play, even a dead one, and otherwise "
    "loses.",
    reminder="framed as evil",
    as_lot="If half the living declare today that they vote to execute the Storyteller, good wins.",
)
PETITION = declare.topic(
    ATHEIST,
    "",
    "I vote to execute the Storyteller",
    per_day=1,
    anyone=True,
    help="In an Atheist's game some good seats may count as evil to any clue, a seat may die each "
    "night, and everyone loses when two are left.",
)
STRIKE = declare.topic(ATHEIST, "seat", "I attacked {0}", number=194, name="attack", unseen=True)
SCAPEGOAT = kinds.kind(
    "atheist_framed",
    "number",
    about="Each seat that may count as evil in an Atheist's game; uniform.",
)
RIOT = declare.jinx(
    ATHEIST,
    "riot",
    "During a riot the town may still vote to execute the Storyteller. With too few votes, the "
    "riot goes on.",
)
declare.ruling(
    ATHEIST,
    "The Storyteller breaks three rules and no more. It frames as many seats as would have been "
    "evil, each of which may then register as any evil character; it may attack a seat on each "
    "night but the first; and it may deal any number of Outsiders.",
    "The Storyteller is not nominated. Votes against it are declarations, which only the living "
    "make, and they lapse at dusk.",
    "In a game with evil in it, good wins by that execution only if some seat's Atheist ability is "
    "sober.",
)
declare.founder(ATHEIST, lambda players, counts: counts[TOWNSFOLK] + counts[OUTSIDER] >= players)


@declare.arrangement(ATHEIST, 1)
def arrange(s: State) -> None:
    casting.refill(s, all_seats(s.players) & ~casting.dealt_as(s, ANY_GOOD), ANY_TOWNSFOLK)
    casting.set_outsiders(
        s, casting.any_outsiders(s, USUAL_OUTSIDERS[s.players], all_seats(s.players))
    )


@rule
def storytellers(s: State) -> UseSet:
    """The use by which the Storyteller fakes evil, in a game that was dealt without any."""
    return s.users[ATHEIST] & s.proxied


@on.arrival(ATHEIST)
def on_arrival(s: State, use: Use) -> None:
    if has(s.proxied, use):
        framed = 0
        for _ in range(1 + USUAL_MINIONS[s.players]):
            framed |= 1 << choices.choose_among(s, SCAPEGOAT, all_seats(s.players) & ~framed, 0)
        effects.place(s, use, FRAMED, framed, FOR_GOOD)
    elif s.day == 0 and has(seats_with(s, ATHEIST), use) and not (s.evil or storytellers(s)):
        uses.appropriate(s, owner(s, use), ATHEIST)


@on.vacancy(ATHEIST)
def plays_on(s: State, use: Use) -> bool:
    return has(s.proxied, use)


@declare.night(ATHEIST, other=54.9, silent=True, copies=(OWN_COPY,), actors=storytellers)
def act(s: State, use: Use) -> None:
    deaths.storyteller_attacks(s, use, STRIKE, choices.prefer(s.alive & ~s.framed, s.alive), 0)


@declare.day(PETITION)
def sign(s: State, use: Use) -> None:
    effects.remember(s, ATHEIST, 1 << use, effects.until_dusk(s, 0))
    jinxes.applies(s, RIOT, s.riot == 1)
    if 2 * count_bits(effects.remembered(s, ATHEIST) & s.alive) < living(s):
        return
    rest = s.users[ATHEIST] + 0
    while rest and not sober(s, lowest_bit(rest)):
        rest &= rest - 1
    s.decree = 1 << (GOOD if rest else EVIL)
    declare_winner(s, GOOD if rest else EVIL)


meaning.loosens_setup(ATHEIST)
meaning.kills_by_night(ATHEIST)
