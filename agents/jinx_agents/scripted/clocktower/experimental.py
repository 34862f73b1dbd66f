"""Choices and words for the experimental characters that the general habits would misplay."""

from jinx_agents.scripted.clocktower import mind
from jinx_agents.scripted.clocktower.mind import Mind, claiming, clue_at, part, whole
from jinx_agents.scripted.clocktower.weights import answer, favour, favour_character, favour_seats
from jinx_envs.engine import Floats, Mask, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE, is_a
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o

HARMLESS_MINIONS = cast.table_of(
    cast.BARON, cast.MARIONETTE, cast.SUMMONER, cast.XAAN
)  # once dealt
_DRINK, _WIN = 1, 3  # of the Wizard's wishes


@rule
def _name_any(m: Mind, types: int, harmless: float, out: Floats) -> None:
    for place in range(m.characters):
        if is_a(m.script[place], types):
            favour(
                m, out, events.NAME, place, harmless if HARMLESS_MINIONS[m.script[place]] else 1.0
            )


@rule
def _trusted(m: Mind, out: Floats) -> None:
    for seat in range(1, m.players):
        doubt = (0.0 if has(m.allies, seat) else 1.0) if m.evil else m.p_evil[seat]
        favour(m, out, events.CHOOSE, seat, (1.05 - doubt) ** 8 if has(m.alive, seat) else 0.0)


@rule
def _least_accused(m: Mind, seen: Floats, out: Floats) -> None:
    """Of its own team, so that all of it lean the same way."""
    for seat in range(m.players):
        accusers = 0
        for speaker in range(m.players):
            accusers += 1 if seen[m.at[o.ACCUSES] + speaker * m.players + seat] else 0
        favour(
            m, out, events.CHOOSE, seat, 0.01**accusers if has(m.allies & m.alive, seat) else 0.0
        )


@rule
def _guess_ability(m: Mind, seen: Floats, first: int, out: Floats) -> None:
    """An Amnesiac keeps each half of a guess that was right, and drops each that was wrong."""
    column, bit = (mind.A, 2) if first == NONE else (mind.B, 1)
    for value in range(4):
        weight = 1.0
        for place in range(o.CLUES):
            row = clue_at(m, place)
            if (
                part(seen, row, mind.TOPIC) == topics.AMNESIAC_GUESS
                and part(seen, row, column) == value
            ):
                weight *= 100.0 if part(seen, row, mind.C) & bit else 0.01
        favour(m, out, events.NUMBER, value, weight)


@rule
def _gaze(m: Mind, out: Floats) -> None:
    """An Ojo names a trusted foe's claim. One that nobody claims would leave the choice to fate."""
    for seat in range(1, m.players):
        if has(m.alive & ~m.allies, seat) and not claiming(m, m.claim[seat]) & m.allies & ~1:
            good = is_a(m.claim[seat], cast.ANY_GOOD)
            favour_character(
                m, out, events.NAME, m.claim[seat], (1.1 - m.p_evil[seat]) ** 4 if good else 0.0
            )
    for place in range(m.characters):
        favour(m, out, events.NAME, place, 1e-6 if is_a(m.script[place], cast.ANY_GOOD) else 0.0)


@rule
def _summon(m: Mind, out: Floats) -> None:
    """Into a trusted foe, which gains the team a seat, and one with a true story."""
    for seat in range(m.players):
        trust = (1.1 - m.p_evil[seat]) ** 4 if has(m.alive & ~m.allies, seat) else 0.0
        favour(m, out, events.CHOOSE, seat, trust)


@rule
def _chooses_life(m: Mind, seen: Floats) -> bool:
    """Of an Al-Hadikhia's three, the last to be named dies, which saves the other two."""
    row = mind.find(seen, clue_at(m, 0), o.CLUES, topics.AL_HADIKHIA_SUMMONS)
    return row == NONE or part(seen, row, mind.C) != 0 or has(m.demon, 0)


@rule
def _to_spare(m: Mind, seen: Floats) -> int:
    """Whom an Al-Hadikhia names before its victim: a dead teammate, or any if foes run short."""
    first, second = part(seen, m.at[o.DRAFT], 0), part(seen, m.at[o.DRAFT], 1)
    free = -1 if first == NONE else ~(1 << first)
    short = count_bits(m.alive & ~m.allies & free) <= 1
    friends = m.allies & free & ~m.alive or (m.allies & free if short else 0)
    return (friends & ~1 or friends) if second == NONE else 0


@rule
def pick(m: Mind, seen: Floats, topic: int, out: Floats) -> bool:
    """False if the general habits will do."""
    first, source = part(seen, m.at[o.DRAFT], 0), topics.SOURCE[topic]
    if topic == topics.ORGAN_GRINDER:
        answer(m, out, 0.1 if m.evil else 1.0)
    elif topic == topics.AL_HADIKHIA_FATE:
        answer(m, out, 1.0 if _chooses_life(m, seen) else 0.0)
    elif topic == topics.AL_HADIKHIA and m.evil and _to_spare(m, seen):
        favour_seats(m, out, events.CHOOSE, _to_spare(m, seen), 1.0)
    elif topic == topics.WRAITH:  # it has no use for the answer, and might be caught
        favour(m, out, events.PASS, 0, 1.0)
    elif topic == topics.SUMMONER and first == NONE and m.evil:
        _summon(m, out)
    elif topic == topics.AMNESIAC_GUESS:
        _guess_ability(m, seen, first, out)
    elif topic == topics.OJO and m.evil:
        _gaze(m, out)
    elif topic == topics.LIL_MONSTA or (topic == topics.SUMMONER and first == NONE):
        _least_accused(m, seen, out)
    elif topic == topics.SUMMONER_PUKKA:
        favour(m, out, events.PASS, 0, 1.0)
    elif source == cast.SUMMONER:
        _name_any(m, cast.ANY_DEMON, 1.0, out)
    elif topic == topics.KAZALI_MINION and first != NONE:
        _name_any(m, cast.ANY_MINION, 0.001, out)
    elif source == cast.HATTER:  # only a Minion with nothing left to do has much to gain
        favour(
            m,
            out,
            events.PASS,
            0,
            0.0 if HARMLESS_MINIONS[m.character] and m.character != cast.SUMMONER else 100.0,
        )
        _name_any(m, cast.ANY_MINION, 0.001, out)
    elif source == cast.ENGINEER:  # to know the Minions is worth most, and harmless ones more
        _name_any(m, cast.ANY_MINION, 0.001 if m.evil else 10.0, out)
    elif topic == topics.WIZARD:
        late = count_bits(m.alive) <= 5
        favour(
            m,
            out,
            events.NUMBER if late or m.day > 1 else events.PASS,
            _WIN if late else _DRINK if m.day > 1 else 0,
            1.0,
        )
    elif topic == topics.HUNTSMAN:  # a Damsel hides, so it waits for the town to thin
        favour_seats(m, out, events.CHOOSE, claiming(m, cast.DAMSEL) & m.alive & ~1, 100.0)
        favour(m, out, events.PASS, 0, 10.0 if m.day < 3 and not seen[m.at[o.BY_LOT]] else 0.0)
        _trusted(m, out)
    elif topic == topics.NIGHTWATCHMAN or topic == topics.OGRE:
        _trusted(m, out)
    elif topic == topics.LYCANTHROPE and m.evil:
        favour_seats(
            m, out, events.CHOOSE, m.alive & m.allies, 1.0
        )  # which spares the Demon's kill
    else:
        return False
    return True


@rule
def babble(m: Mind, seen: Floats, out: Floats) -> bool:
    """A Yaggababble says its phrase in the last round and, once it has a claim, the one before."""
    late = whole(seen, m.at[o.ROUND]) + (0 if m.claim[0] == NONE else 1) >= m.talk_rounds
    due = m.character == cast.YAGGABABBLE and has(m.alive, 0) and late
    for place in range(o.CLUES if due else 0):
        row = clue_at(m, place)
        if part(seen, row, mind.TOPIC) == topics.YAGGABABBLE:
            favour(m, out, events.SUSPECT + part(seen, row, mind.A), part(seen, row, mind.B), 1.0)
            return True
    return False


@rule
def riot(m: Mind, mask: Mask, out: Floats) -> bool:
    """A seat that may not pass, and may nominate, must name the next to die. It needs beliefs."""
    best = NONE
    for seat in range(m.players):
        guilt = -1.0 if has(m.allies, seat) else m.guilt[seat]
        if mask[m.first[events.NOMINATE] + seat] and (
            best == NONE or guilt > (-1.0 if has(m.allies, best) else m.guilt[best])
        ):
            best = seat
    favour(m, out, events.NOMINATE, best, 1.0)
    return best != NONE
