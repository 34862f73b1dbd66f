from jinx_envs.engine import all_seats, has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import deaths, effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    fails,
    in_play,
    living,
    living_demons,
    seats_with,
    team_of,
)
from jinx_envs.games.clocktower.mechanics.uses import become, show_tokens
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.catalogue import is_a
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
VICTIMS = kinds.kind("pithag_deaths", "number zero")

for _other in ("Goon", "Politician"):
    declare.jinx(
        PIT_HAG,
        _other.lower(),
        f"An evil seat that the Pit-Hag makes the {_other} cannot turn good by that ability.",
    )


@rule
def _decide_deaths(s: State, use: Use, made: Seat) -> None:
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
        deaths.doom(s, victim, BY_ABILITY + PIT_HAG, use, deaths.UNSTOPPABLE)
    effects.place(s, NONE, CANNOT_DIE, all_seats(s.players), effects.until_dawn(s))


@declare.night(PIT_HAG, BREW, other=28)
def act(s: State, use: Use, target: Seat, character: CharacterId) -> None:
    if seats_with(s, character) or fails(s, use):
        return
    become(s, target, character, uses.token_for(s, character, in_play(s)))
    show_tokens(s, 1 << target)
    if team_of(s, target) == EVIL:
        effects.sustain(s, target, FIXED_TEAM, 1 << target)
    if is_a(character, ANY_DEMON):
        _decide_deaths(s, use, target)


meaning.renews(PIT_HAG, ANY_TYPE, needs_death=False)
meaning.loosens_setup(PIT_HAG)
