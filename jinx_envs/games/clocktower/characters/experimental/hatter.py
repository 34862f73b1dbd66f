from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.characters.experimental import legion, lilmonsta
from jinx_envs.games.clocktower.mechanics import casting, effects, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    malfunction,
    seats_with,
    undeceived,
)
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import ALWAYS, LAST_DAY, LOT_COPY, OWN_COPY
from jinx_envs.games.clocktower.model.effects import FOR_GOOD
from jinx_envs.games.clocktower.model.marks import jinxed
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_MINION,
    EXPERIMENTAL,
    LOT,
    NONE,
    OUTSIDER,
    CharacterId,
    Seat,
    TypeSet,
    Use,
    UseSet,
)

HATTER = declare.character(
    113,
    "Hatter",
    OUTSIDER,
    EXPERIMENTAL,
    "After it dies, each Minion and Demon may that night turn into another character of its own "
    "type.",
)
_PROMPT = "The Hatter has died, so you may turn into another character, unless some seat keeps it."
NEW_DEMON = declare.topic(
    HATTER,
    "demon",
    "I chose to become the {0}",
    picks=1,
    targets=parts.OPTIONAL,
    told=True,
    prompt=_PROMPT,
)
NEW_MINION = declare.topic(
    HATTER,
    "minion",
    "I chose to become the {0}",
    number=195,
    name="minion",
    picks=1,
    targets=parts.OPTIONAL,
    told=True,
    prompt=_PROMPT,
)
SITTER = declare.topic(
    HATTER,
    "minion",
    "as Lil' Monsta's babysitter, I chose to become the {0}",
    number=196,
    name="sitter",
    picks=1,
    told=True,
    needs="lilmonsta",
)
LEGION = declare.jinx(
    HATTER,
    "legion",
    "If the Hatter's death makes Legion, every evil seat becomes Legion. If Legion is in play, "
    "that death does nothing.",
)
LIL_MONSTA = declare.jinx(
    HATTER,
    "lilmonsta",
    "A Demon that chooses Lil' Monsta at the Hatter's death also chooses a Minion to be.",
)
LEVIATHAN = declare.jinx(
    HATTER, "leviathan", "After day 5 the Hatter's death cannot make a Leviathan."
)
declare.ruling(
    HATTER,
    "They choose at once, and so may trade characters. Nobody chooses again: a seat stays as it is "
    "if it names a character that another keeps, or that an earlier seat also names.",
)
_COPIES = (OWN_COPY, LOT_COPY)


@on.own_death(HATTER)
def on_own_death(s: State, use: Use, worked: bool) -> None:
    if not worked:
        malfunction(s, use)
    elif not jinxes.in_play(s, LEGION):
        effects.remember(s, HATTER, 1 << (LOT_COPY if use == LOT else OWN_COPY), FOR_GOOD)


@rule
def _guests(s: State, copy: int, types: TypeSet) -> UseSet:
    """If both copies are due, there is still one party."""
    due = effects.remembered(s, HATTER)
    return undeceived(s, types) & (s.alive | s.undead) if due & -due == 1 << copy else 0


@rule
def demons(s: State, copy: int) -> UseSet:
    return _guests(s, copy, ANY_DEMON)


@rule
def minions(s: State, copy: int) -> UseSet:
    return _guests(s, copy, ANY_MINION)


@rule
def sitters(s: State, copy: int) -> UseSet:
    found = demons(s, copy)
    for seat in range(s.players):
        found &= -1 if s.wishes[seat] == 1 + lilmonsta.LIL_MONSTA else ~(1 << seat)
    return found


@rule
def host(s: State, copy: int) -> UseSet:
    """Any one guest, for whom the changes are made."""
    guests = _guests(s, copy, ANY_EVIL)
    if not guests and has(effects.remembered(s, HATTER), copy):
        effects.forget(s, HATTER, 1 << copy)
    return guests & -guests


@declare.night(
    HATTER, NEW_DEMON, other=58, when=ALWAYS, silent=True, aside=True, copies=_COPIES, actors=demons
)
@declare.night(
    HATTER,
    NEW_MINION,
    other=58.1,
    when=ALWAYS,
    silent=True,
    aside=True,
    copies=_COPIES,
    actors=minions,
)
def wish(s: State, use: Use, character: CharacterId) -> None:
    s.wishes[use] = 0 if character == character_of(s, use) else 1 + character


@declare.night(
    HATTER, SITTER, other=58.2, when=ALWAYS, silent=True, aside=True, copies=_COPIES, actors=sitters
)
def wish_to_sit(s: State, use: Use, minion: CharacterId) -> None:
    s.wishes[use] = -1 - minion  # below 0, which tells it from a Minion's own wish


@rule
def _refused(s: State, seat: Seat) -> bool:
    """Whether another seat stands in the way of this one's wish."""
    wanted = abs(s.wishes[seat]) - 1
    for other in range(s.players):
        kept = character_of(s, other) == wanted and not s.wishes[other]
        if kept or (other < seat and abs(s.wishes[other]) == 1 + wanted):
            return True
    if wanted == jinxes.other(LEVIATHAN):
        jinxes.applies(s, LEVIATHAN, s.day > LAST_DAY[wanted])
    return not seats_with(s, wanted) and not casting.may_enter(s, wanted)


@declare.night(
    HATTER, other=58.3, when=ALWAYS, silent=True, aside=True, copies=_COPIES, actors=host
)
def change(s: State) -> None:
    effects.forget(s, HATTER, 1 << OWN_COPY | 1 << LOT_COPY)
    for _ in range(s.players):  # one refusal may cause another
        for seat in range(s.players):
            s.wishes[seat] = 0 if s.wishes[seat] and _refused(s, seat) else s.wishes[seat]
    made = NONE
    for seat in range(s.players):
        wanted, s.wishes[seat] = s.wishes[seat] + 0, 0
        if wanted < 0 and not s.unseated:
            jinxed(s, LIL_MONSTA)
            lilmonsta.hatch(s, seat, -1 - wanted)
        elif wanted > 0:
            recasting.recast(s, seat, wanted - 1)
            made = wanted - 1 if wanted - 1 == legion.LEGION else made
    legion.spread(s, made, LEGION)


meaning.fits(NEW_DEMON, NEW_MINION, SITTER)(lambda town, character: town.recent_death())
meaning.renews(HATTER, ANY_EVIL, needs_death=True)
meaning.loosens_setup(HATTER)
