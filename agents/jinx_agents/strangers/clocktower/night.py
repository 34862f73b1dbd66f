"""Secret choices: the scripted agent's, bent by style and by any Grimoire that it has seen."""

from jinx_agents.scripted.clocktower import clues, night
from jinx_agents.scripted.clocktower.mind import Mind, part
from jinx_agents.scripted.clocktower.weights import favour
from jinx_agents.scripted.clocktower.worlds import prime_suspect
from jinx_agents.strangers.clocktower.memory import Memory
from jinx_envs.engine import Floats, all_seats, count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o

SURE_ENOUGH = 0.6  # the chance that a seat is evil at which the town would curse it


@rule
def _for_the_town(m: Mind, topic: int, first: int) -> int:
    """A good seat's choice where aiming at a suspect would be a mistake, or NONE."""
    suspect, harmless = prime_suspect(m, m.alive & ~1), all_seats(m.players) & ~m.alive & ~1
    if suspect == NONE or not harmless:
        return NONE
    if topic == cast.WITCH and m.p_evil[suspect] < SURE_ENOUGH:
        return lowest_bit(harmless)
    # A yes about two suspects would not say which of them is the Demon.
    if topic == cast.FORTUNE_TELLER and first != NONE and m.p_demon[first] > 0.25:
        return lowest_bit(harmless)
    return NONE


@rule
def hunted_demon(m: Mind, seen: Floats) -> int:
    """For a living Minion, its Demon if more seats accuse that than accuse itself; else NONE."""
    demons = m.demon & m.alive & ~m.unsure
    if count_bits(demons) != 1 or not has(m.alive & ~demons, 0):
        return NONE
    demon = lowest_bit(demons)
    return demon if night.accusers(m, seen, demon) > night.accusers(m, seen, 0) else NONE


@rule
def _is_threat(m: Mind, character: int) -> bool:
    if m.day == 1:
        return clues.wakes_on(character, 1) and cast.is_a(character, cast.ANY_TOWNSFOLK)
    return bool(night.THREATS[character])


@rule
def pick(m: Mind, me: Memory, seen: Floats, topic: int, out: Floats) -> None:
    choice = NONE if m.evil else _for_the_town(m, topic, part(seen, m.at[o.DRAFT], 0))
    if topic == cast.SNAKE_CHARMER and m.evil:
        choice = hunted_demon(m, seen)
    if choice != NONE:
        favour(m, out, events.CHOOSE, choice, 1.0)
        return
    night.pick(m, seen, topic, out)
    weights, total = out[m.first[events.CHOOSE] : m.first[events.CHOOSE + 1]], 0.0
    attacking = m.evil and night.is_attack(topic)
    for seat in range(m.players):
        if attacking and night.BAD_PREY[me.known[seat]]:
            weights[seat] *= 0.01
        elif m.evil and _is_threat(m, me.known[seat]):
            weights[seat] *= 30.0
        elif m.evil and me.known[seat] == cast.DRUNK:  # its clues do evil's work
            weights[seat] *= 0.01
        total += weights[seat]
    if not total or topic == cast.SNAKE_CHARMER or topic == cast.FEARMONGER:
        return
    for seat in range(m.players):
        whim = me.whim / count_bits(m.alive) if weights[seat] else 0.0
        weights[seat] = weights[seat] / total * (1 - me.whim) + whim
    heirs, hunted = m.allies & m.alive & ~m.unsure & ~1, night.accusers(m, seen, 0) > 1
    if attacking and m.character == cast.IMP and heirs and hunted and has(m.alive, 0):
        weights[0] += me.starpass / (1.001 - me.starpass)
