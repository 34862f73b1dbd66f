from jinx_envs.engine import all_seats, has, lowest_bit, rule
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.mechanics import casting, deaths, effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    fails,
    in_play,
    living,
    living_demons,
    seats_of,
    seats_with,
    team_of,
)
from jinx_envs.games.clocktower.mechanics.uses import become, show_tokens
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.catalogue import LAST_DAY, is_a
from jinx_envs.games.clocktower.model.effects import CANNOT_DIE, FIXED_TEAM
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_TYPE,
    BY_ABILITY,
    EVIL,
    MINION,
    NONE,
    SECTS_AND_VIOLETS,
    CharacterId,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

PIT_HAG = declare.character(
    45,
    "Pit-Hag",
    MINION,
    SECTS_AND_VIOLETS,
    "From the second night it names a seat and a character. Unless that character is in play, the "
    "seat turns into it and keeps its team. If that makes a Demon, the Storyteller decides who "
    "dies that night.",
)
BREW = declare.topic(PIT_HAG, "seat character", "I chose to turn {0} into the {1}", picks=2)
VICTIMS = kinds.kind(
    "pithag_deaths",
    "number zero",
    about="Each seat that dies when a Pit-Hag makes a Demon, and then zero; the older Demon, if it "
    "is on the new one's team or at most four live.",
)
declare.ruling(
    PIT_HAG,
    "When it makes a Demon, the Storyteller at once kills whom it likes, and after that only an "
    "Assassin can kill before dawn.",
)

TURNCOATS = declare.jinxes(
    PIT_HAG,
    "Goon, Politician, Cult Leader, Ogre",
    "An evil seat that the Pit-Hag makes the {} cannot turn good by that ability.",
)
DAMSEL = declare.jinx(
    PIT_HAG, "damsel", "If the Pit-Hag names the Damsel, the Storyteller picks the seat."
)
VILLAGE_IDIOT = declare.jinx(
    PIT_HAG,
    "villageidiot",
    "The Pit-Hag may make a second or a third Village Idiot, and which is drunk may then change.",
)
LEVIATHAN = declare.jinx(PIT_HAG, "leviathan", "After day 5 the Pit-Hag cannot make a Leviathan.")


@rule
def decide_deaths(s: State, use: Use, made: Seat, cause: int) -> None:
    """By default an older Demon makes way, unless it is an enemy and there is time for both."""
    older, spared = living_demons(s) & ~(1 << made), s.alive | s.feigning
    allies = s.evil if team_of(s, made) == EVIL else ~s.evil
    usual = older & (allies if living(s) > 4 else older) if has(spared, made) else 0
    while True:
        default = lowest_bit(usual & spared) if usual & spared else kinds.ZERO
        victim = choices.choose_fixed(s, VICTIMS, spared | 1 << kinds.ZERO, default)
        if victim == kinds.ZERO:
            break
        spared &= ~(1 << victim)
        deaths.doom(s, victim, cause, use, deaths.UNSTOPPABLE)
    effects.place(s, NONE, CANNOT_DIE, all_seats(s.players), effects.until_dawn(s))


@declare.night(PIT_HAG, BREW, other=28)
def act(s: State, use: Use, target: Seat, character: CharacterId) -> None:
    if character == jinxes.other(LEVIATHAN):
        jinxes.applies(s, LEVIATHAN, s.day > LAST_DAY[character])
    spare = not seats_with(s, character) or jinxes.names(s, VILLAGE_IDIOT, character)
    if not (spare and casting.may_enter(s, character)) or fails(s, use):
        return
    if jinxes.names(s, DAMSEL, character):
        seats = all_seats(s.players) & ~seats_of(s, ANY_DEMON)
        target = recasting.changed_seat(s, choices.prefer(seats, 1 << target), ~s.evil)
    become(s, target, character, uses.token_for(s, character, in_play(s)))
    show_tokens(s, 1 << target)
    if team_of(s, target) == EVIL:
        effects.sustain(s, target, FIXED_TEAM, 1 << target)
        jinxes.any_names(s, TURNCOATS, character)
    if is_a(character, ANY_DEMON):
        decide_deaths(s, use, target, BY_ABILITY + PIT_HAG)


meaning.renews(PIT_HAG, ANY_TYPE, needs_death=False)
meaning.loosens_setup(PIT_HAG)
