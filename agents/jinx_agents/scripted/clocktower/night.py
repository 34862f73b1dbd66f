"""Whom to choose at night, for its own ability or for a lot."""

from jinx_agents.scripted.clocktower import experimental, heresy
from jinx_agents.scripted.clocktower.mind import (
    Mind,
    claiming,
    clue_at,
    last_night,
    part,
    recall,
    survivors,
    usual_host,
)
from jinx_agents.scripted.clocktower.weights import favour, favour_character
from jinx_envs.engine import Floats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE, is_a
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o

THREATS = cast.table_of(
    cast.EMPATH,
    cast.FORTUNE_TELLER,
    cast.UNDERTAKER,
    cast.MONK,
    cast.SLAYER,
    cast.DREAMER,
    cast.SNAKE_CHARMER,
    cast.ARTIST,
    cast.BALLOONIST,
    cast.CHAMBERMAID,
    cast.TOWN_CRIER,
    cast.FLOWERGIRL,
    cast.ORACLE,
    cast.SAVANT,
    cast.GAMBLER,
    cast.EXORCIST,
    cast.INNKEEPER,
    cast.PROFESSOR,
    *(cast.VILLAGE_IDIOT, cast.PREACHER, cast.BOUNTY_HUNTER, cast.CANNIBAL, cast.LYCANTHROPE),
    cast.POPPY_GROWER,
)
BAD_PREY = cast.table_of(
    cast.SOLDIER,
    cast.RAVENKEEPER,
    cast.MAYOR,
    cast.SAILOR,
    cast.FOOL,
    cast.GOON,
    cast.SAGE,
    cast.BANSHEE,
    cast.FARMER,
    cast.KING,
)
SHARPNESS = 4  # the power that turns appeal into weight


@rule
def is_attack(topic: int) -> bool:
    if topic == topics.ASSASSIN or topic == topics.GODFATHER:
        return True
    return is_a(topics.SOURCE[topic], cast.ANY_DEMON) and topic not in (
        topics.LLEECH_HOST,
        topics.LIL_MONSTA,
        topics.KAZALI_MINION,
    )


@rule
def _threat(m: Mind, seat: int) -> float:
    """Evil fears the trusted, and those who have more to learn."""
    return float((1.1 - m.p_evil[seat]) * (2.0 if THREATS[m.claim[seat]] else 1.0))


@rule
def _appeal(m: Mind, topic: int, first: int, seat: int) -> float:
    foe = 0.0 if has(m.allies, seat) else 1.0
    if is_attack(topic) and m.evil:
        if heresy.is_reversed(m):
            return 1.0 if has(m.demon, seat) else 0.0
        if has(m.host, seat):
            return 0.0
        if seat and not foe and (count_bits(m.alive) == 3 or not m.alive & ~m.allies):
            return 4.0  # any death now brings the win, and a teammate is no Soldier
        return foe * _threat(m, seat) * (0.4 if BAD_PREY[m.claim[seat]] else 1.0)
    if topic == topics.PIT_HAG and not m.evil:  # a stray change could undo a friend
        return float(m.p_demon[seat])
    if topic == topics.EXORCIST and not m.evil:
        return float(0.01 + m.p_demon[seat])
    if topic == topics.DEVILS_ADVOCATE and m.evil:  # a teammate, and above all one in danger
        return (1.01 - foe) * float((1.0 if has(m.demon, seat) else 0.6) + m.guilt[seat])
    if topic == topics.GAMBLER:  # a claim worth testing that is probably true, or else itself
        if seat == 0 or m.evil or count_bits(m.alive) <= 4:
            return 0.3 if seat == 0 else 0.0
        return float(1.0 - m.p_evil[seat]) if is_a(m.claim[seat], cast.ANY_GOOD) else 0.0
    if topic == cast.MONK or topic == topics.INNKEEPER or topic == topics.DEVILS_ADVOCATE:
        return _threat(m, seat) * (1.0 - foe + 0.01 if m.evil else 1.0)
    if topic == cast.BUTLER:
        return float(1.1 - m.p_evil[seat])
    if topic == cast.SNAKE_CHARMER:  # a swap would throw away what its team has built
        return 1.0 if seat == 0 else 0.01
    if topic == cast.PUZZLEMASTER:  # its drunk is a Townsfolk whose clues fit badly
        return float(0.2 + m.p_evil[seat]) if is_a(m.claim[seat], cast.ANY_TOWNSFOLK) else 0.01
    if topic == cast.FEARMONGER and not m.evil:  # a wrong pick could lose the game
        return 1.0 if seat == 0 else 0.0
    if m.evil and (topic == cast.FEARMONGER or (topic == cast.HARPY and first != NONE)):
        return foe * float(0.01 + m.guilt[seat])  # whom the town is readiest to execute
    if m.evil:
        return foe * _threat(m, seat)
    return float(0.01 + m.guilt[seat])


@rule
def accusers(m: Mind, seen: Floats, seat: int) -> int:
    count = m.players if has(survivors(m), seat) else 0
    for speaker in range(m.players):
        count += 1 if seen[m.at[o.ACCUSES] + speaker * m.players + seat] else 0
    return count


@rule
def _swap(m: Mind, seen: Floats, first: int, out: Floats) -> None:
    """Hand the Demon to a less suspected Minion, or pass: a swap would refresh good abilities."""
    heir = 0
    for seat in range(m.players):
        sure = has(m.allies & m.alive & ~m.unsure, seat)
        if sure and accusers(m, seen, seat) < accusers(m, seen, heir):
            heir = seat
    if heir:
        favour(m, out, events.CHOOSE, heir if first == NONE else 0, 1.0)
    else:
        favour(m, out, events.PASS, 0, 1.0)


@rule
def _name_character(m: Mind, topic: int, out: Floats) -> None:
    """By default an ability worth having, that nobody claims. Evil hands out an Outsider's."""
    for place in range(m.characters):
        character = m.script[place]
        harmless = is_a(character, cast.ANY_OUTSIDER) and topic == topics.PIT_HAG
        wanted = harmless if m.evil and topic == topics.PIT_HAG else THREATS[character]
        if topic == topics.COURTIER and not m.evil:
            wanted = is_a(character, cast.ANY_DEMON)
        weight = 1.0 if wanted else 1e-3 if is_a(character, cast.ANY_GOOD) else 1e-9
        if claiming(m, character):  # a Courtier needs one that is in play
            weight *= 100.0 if topic == topics.COURTIER and m.evil else 0.01
        favour(m, out, events.NAME, place, weight)


@rule
def _raise(m: Mind, out: Floats) -> None:
    """The dead seat likeliest to be a Townsfolk on its own team, or else wait."""
    favour(m, out, events.PASS, 0, 0.01)
    for seat in range(0 if m.evil else m.players):
        if is_a(m.claim[seat], cast.ANY_TOWNSFOLK):  # the mask keeps it to the dead
            favour(m, out, events.CHOOSE, seat, (1.0 - m.p_evil[seat]) ** SHARPNESS)


@rule
def pick(m: Mind, seen: Floats, topic: int, out: Floats) -> None:
    """By default good aims at its suspects, and evil at its threats."""
    first = part(seen, m.at[o.DRAFT], 0)
    if experimental.pick(m, seen, topic, out):
        return
    if topic == topics.GAMBLER and first != NONE:
        favour_character(m, out, events.NAME, m.claim[first] if first else m.character, 1.0)
        return
    if topic == topics.COURTIER and m.day == 1:  # most Demons have nothing to lose yet
        favour(m, out, events.PASS, 0, 1.0)
        return
    if topic == topics.PROFESSOR:
        _raise(m, out)
        return
    naming = topics.PARTS[topic, 0 if first == NONE else 1] >= topics.FIRST_CHARACTER_PART
    if naming and seen[m.at[o.PHASE] + events.NIGHT]:  # by day it is part of a report
        _name_character(m, topic, out)
        return
    if topic == topics.PO and m.evil and m.day % 2 == 0 and count_bits(m.alive) > 5:
        favour(m, out, events.PASS, 0, 1.0)  # three deaths in two nights, and not two
        return
    if topic == cast.BARBER:
        _swap(m, seen, first, out)
        return
    host = usual_host(m, seen) if topic == topics.LLEECH_HOST else NONE
    if host != NONE and has(m.alive, host):
        favour(m, out, events.CHOOSE, host, 1.0)
        return
    # A Demon keeps its Lunatic believing, and is quick to be rid of an Exorcist.
    whim = last_night(m, seen, topics.LUNATIC_CHOICE)
    exorcist = recall(seen, clue_at(m, 0), o.CLUES, topics.EXORCIST_WARNING, 0)
    for seat in range(m.players):
        if has(m.alive, seat):
            appeal = _appeal(m, topic, first, seat) * (2.0 if seat in (whim, exorcist) else 1.0)
            favour(m, out, events.CHOOSE, seat, appeal**SHARPNESS)
