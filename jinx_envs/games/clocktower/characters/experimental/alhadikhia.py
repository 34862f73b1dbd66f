from jinx_envs.engine import has, lowest_bit, rule
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.characters.bad_moon_rising import mastermind
from jinx_envs.games.clocktower.characters.trouble_brewing import scarletwoman
from jinx_envs.games.clocktower.mechanics import deaths, effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    fails,
    living_demons,
    present,
    working_uses,
    works,
)
from jinx_envs.games.clocktower.mechanics.messages import herald
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import ALWAYS, GAINED_COPY, LOT_COPY, OWN_COPY, is_a
from jinx_envs.games.clocktower.model.effects import MARKED
from jinx_envs.games.clocktower.model.marks import jinxed
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    DEMON,
    EVIL,
    EXPERIMENTAL,
    GOOD,
    LOT,
    NONE,
    Seat,
    SeatSet,
    Use,
    UseSet,
)

AL_HADIKHIA = declare.character(
    135,
    "Al-Hadikhia",
    DEMON,
    EXPERIMENTAL,
    "From the second night it may name three seats, and everyone is told them. Each in turn "
    "chooses in secret to live or to die, and a dead one that chooses life returns. If all three "
    "then live, all three are attacked.",
)
TRIO = declare.topic(
    AL_HADIKHIA,
    "place place place",
    "I chose {0}, then {1}, then {2}",
    picks=3,
    targets=parts.OPTIONAL,
)
SUMMONS = declare.topic(
    AL_HADIKHIA,
    "place place place",
    "the Al-Hadikhia has chosen {0}, then {1}, then {2}",
    number=221,
    name="summons",
    heralded=True,
)
FATE = declare.topic(
    AL_HADIKHIA,
    "answer",
    "did I choose to live? {0}",
    number=222,
    name="fate",
    picks=1,
    told=True,
    prompt="No is death. If all three of you live, all three die.",
)
PRINCESS = declare.jinx(
    AL_HADIKHIA,
    "princess",
    "On the night that the Princess earns, the Al-Hadikhia kills nobody, whatever they choose.",
)
MASTERMIND = declare.jinx(
    AL_HADIKHIA,
    "mastermind",
    "If a Mastermind outlives the Al-Hadikhia's execution, the Al-Hadikhia names three good seats "
    "that night. Evil wins if all three choose life, and otherwise good does.",
)

declare.ruling(
    AL_HADIKHIA,
    "Nobody hears another's answer before dawn. Each death is its attack, so a seat that is safe "
    "from the Demon lives. If it is impaired, nothing is announced and nobody is asked.",
)
# Its memory holds tonight's three seats in four bits each, then how many have answered, then how
# many chose life, then this.
_ANSWERED, _LIVED, _BEGUN = 12, 14, 1 << 16
_REAL, _BOUGHT = (OWN_COPY,), (LOT_COPY,)


@rule
def _last_chance(s: State, use: Use) -> UseSet:
    """The Masterminds that keep the game going after this use's owner was executed."""
    found, rest = 0, working_uses(s, mastermind.MASTERMIND) if not living_demons(s) else 0
    while rest:
        found |= rest & -rest if has(effects.marked(s, lowest_bit(rest), MARKED), use) else 0
        rest &= rest - 1
    return found


@rule
def may_choose(s: State, use: Use) -> bool:
    return (present(s, use) and not has(s.resting, use)) or _last_chance(s, use) != 0


@rule
def open_seats(s: State, use: Use) -> SeatSet:
    return ~s.evil if _last_chance(s, use) else -1


@rule
def _decide(s: State, use: Use, team: int) -> None:
    jinxed(s, MASTERMIND)
    mastermind.decide(s, lowest_bit(_last_chance(s, use)), team)


@declare.night(
    AL_HADIKHIA,
    TRIO,
    other=50,
    when=ALWAYS,
    copies=(OWN_COPY, GAINED_COPY),
    wakes=may_choose,
    choosable=open_seats,
)
@declare.night(AL_HADIKHIA, TRIO, other=50.5, copies=_BOUGHT)
def choose(s: State, use: Use, one: Seat, two: Seat, three: Seat) -> None:
    if one != NONE and _asker(s, uses.copy_of(use)) == NONE and not fails(s, use):
        s.memory[use] = _BEGUN | three << 8 | two << 4 | one
        herald(s, SUMMONS, one, two, three)
    elif _last_chance(s, use):
        _decide(s, use, GOOD)


@rule
def _asker(s: State, copy: int) -> Use:
    """The use whose three seats are being asked. Of two real ones, the first has the night."""
    rest = s.users[AL_HADIKHIA] & (1 << LOT if copy == LOT_COPY else (1 << LOT) - 1)
    while rest and not s.memory[lowest_bit(rest)]:
        rest &= rest - 1
    return lowest_bit(rest) if rest else NONE


@rule
def next_seat(s: State, copy: int) -> UseSet:
    use = _asker(s, copy)
    return 0 if use == NONE else 1 << (s.memory[use] >> 4 * (s.memory[use] >> _ANSWERED & 3) & 15)


@rule
def _bring_back(s: State, seat: Seat) -> None:
    dead_demon = is_a(character_of(s, seat), ANY_DEMON) and not has(s.alive | s.feigning, seat)
    heirs = (
        effects.remembered(s, scarletwoman.SCARLET_WOMAN) & living_demons(s) if dead_demon else 0
    )
    deaths.revive(s, seat)
    if heirs and bit_of(s.plan, scarletwoman.SCARLET_WOMAN):
        jinxed(s, scarletwoman.AL_HADIKHIA)
        effects.forget(s, scarletwoman.SCARLET_WOMAN, heirs)
        recasting.recast(s, lowest_bit(heirs), scarletwoman.SCARLET_WOMAN)


@rule
def _answer(s: State, asker: Use, seat: Seat, lives: int) -> None:
    if asker == NONE:
        return
    memory = s.memory[asker] + (1 << _ANSWERED) + (lives << _LIVED)
    trio = 1 << (memory & 15) | 1 << (memory >> 4 & 15) | 1 << (memory >> 8 & 15)
    last = memory >> _ANSWERED & 3 == 3
    s.memory[asker] = 0 if last else memory
    if _last_chance(s, asker):
        if last:
            _decide(s, asker, EVIL if memory >> _LIVED & 3 == 3 else GOOD)
        return
    if not works(s, asker):
        return
    jinxes.applies(s, PRINCESS, s.truce == s.day and s.users[jinxes.other(PRINCESS)] != 0)
    if lives:
        _bring_back(s, seat)
    doomed = trio if last and lives and not trio & ~s.alive else 0 if lives else 1 << seat
    while doomed and s.ability[asker] == AL_HADIKHIA:
        deaths.attack(s, asker, lowest_bit(doomed))
        doomed &= doomed - 1


@declare.night(
    AL_HADIKHIA,
    FATE,
    other=(50.1, 50.2, 50.3),
    when=ALWAYS,
    silent=True,
    aside=True,
    copies=_REAL,
    actors=next_seat,
)
def answer(s: State, use: Use, lives: int) -> None:
    _answer(s, _asker(s, OWN_COPY), use, lives)


@declare.night(
    AL_HADIKHIA,
    FATE,
    other=(50.6, 50.7, 50.8),
    when=ALWAYS,
    silent=True,
    aside=True,
    copies=_BOUGHT,
    actors=next_seat,
)
def answer_a_buyer(s: State, use: Use, lives: int) -> None:
    _answer(s, _asker(s, LOT_COPY), use, lives)


meaning.true(SUMMONS)(meaning.as_told)
meaning.raises(AL_HADIKHIA)
