"""Weighs every world: an evil team among the other seats, and which of them began as the Demon.

Legion and the Lord of Typhon deal teams of other shapes, which have worlds of their own.
"""

from math import comb

import numpy as np

from jinx_agents.scripted.clocktower import evidence
from jinx_agents.scripted.clocktower.facts import (
    DEMON_AMONG,
    EVIL_AMONG,
    chance_of_demon,
    chance_of_minion,
    turned,
)
from jinx_agents.scripted.clocktower.mind import MAX_EVIL, Mind, on_script, survivors
from jinx_envs.engine import Floats, all_seats, count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model.terms import SEATS

STAR_PASS = 0.15  # how much less often a night's victim is the Demon than a given good seat
SLAIN_MINION = 0.04  # and a Minion
SLAIN_AMONG_LEGION = 0.03  # and a good seat, where Legion dies first
JUMPED = 0.4  # the chance that a Fang Gu has moved to a seat that claims an Outsider
MINION_WORTH = 0.25  # of executing a Minion, where the Demon is 1
CHOICES = np.array([[comb(n, k) for k in range(MAX_EVIL + 1)] for n in range(SEATS)])


@rule
def _chance_of_drunk(m: Mind) -> float:
    if not on_script(m, cast.DRUNK):
        return 0.0
    outsiders = cast.USUAL_OUTSIDERS[m.players] + 2 * chance_of_minion(m, cast.BARON)
    dealt = min(outsiders / m.of_type[cast.OUTSIDER], 1.0)
    return float(dealt / (0.6 * m.players))


@rule
def _fit_team(m: Mind, team: int) -> float:
    """Score what does not rest on who the Demon is. Each speaker's share is kept in `fit`."""
    weight = 1.0
    for seat in range(m.players):
        m.fit[seat] = 1.0
    for fact in range(m.facts):
        if m.measure[fact] == DEMON_AMONG:
            continue
        counted = m.seats[fact]
        if m.measure[fact] != EVIL_AMONG:
            counted = turned(m, team, m.measure[fact])
        ratio = m.ratio[fact, min(count_bits(team & counted), MAX_EVIL)]
        if m.speaker[fact] == NONE:
            weight *= ratio
        else:
            m.fit[m.speaker[fact]] *= ratio
    return weight


@rule
def _fit_demon(m: Mind, team: int, demon: int, stop: int, drunk: float) -> float:
    """Score the speakers. Facts come in their order, and one Drunk spoils all of its own.

    With NONE for `demon`, the whole team are Demons.
    """
    weight, fact = 1.0, 0
    for seat in range(m.players):
        fit = m.fit[seat]
        while fact < stop and m.speaker[fact] == seat:
            if m.measure[fact] == DEMON_AMONG:
                demons = team
                if demon != NONE:
                    passed = 0 < m.died_on[demon] <= m.date[fact]
                    demons = 1 << demon | (team & m.alive if passed else 0)
                fit *= m.ratio[fact, 1 if demons & m.seats[fact] else 0]
            fact += 1
        if not has(team, seat):
            weight *= drunk + (1 - drunk) * fit
    return weight


@rule
def _fit_deaths(m: Mind, team: int, demon: int, takeover: float) -> float:
    weight = 1.0
    for _ in range(count_bits(team & m.night_dead & ~(1 << demon))):
        weight *= SLAIN_MINION
    if has(m.alive, demon):
        return weight
    imp = chance_of_demon(m, cast.IMP) if has(m.night_dead, demon) else 0.0
    if has(m.night_dead, demon):  # a Fang Gu that has moved on
        takeover += STAR_PASS * chance_of_demon(m, cast.FANG_GU)
    return weight * (imp * STAR_PASS + (1 - imp) * takeover)


@rule
def _next_team(team: int) -> int:
    """The next larger bit set of the same size."""
    carried = team + (team & -team)
    return carried | (team ^ carried) >> (2 + lowest_bit(team))


@rule
def _prior(m: Mind, team: int) -> float:
    weight = 1.0
    while team:
        seat = lowest_bit(team)
        team &= team - 1
        weight *= m.prior[seat, seat]
        rest = team
        while rest:
            weight *= m.prior[seat, lowest_bit(rest)] * m.prior[lowest_bit(rest), seat]
            rest &= rest - 1
    return weight


@rule
def _weigh_team(
    m: Mind, team: int, demons: int, odds: float, stop: int, drunk: float, heir: float
) -> float:
    """Add a world for each of `demons`, with `odds` beside a usual world's."""
    shared, total, members = odds * _fit_team(m, team), 0.0, demons
    if m.opinionated:
        shared *= _prior(m, team)
    living, orphaned = team & m.alive, 0.0
    while members:
        demon = lowest_bit(members)
        members &= members - 1
        weight = shared * _fit_deaths(m, team, demon, heir)
        weight *= _fit_demon(m, team, demon, stop, drunk)
        total += weight
        if has(living, demon):
            m.p_demon[demon] += weight
        else:
            orphaned += weight
    members = team
    while members:
        seat = lowest_bit(members)
        members &= members - 1
        m.p_evil[seat] += total
        if has(living, seat):
            m.p_demon[seat] += orphaned / count_bits(living)
    return total


@rule
def _weigh_rows(m: Mind, odds: float, stop: int, drunk: float, heir: float) -> float:
    """The Lord of Typhon's worlds: a row with one more Minion, and the Demon in its middle."""
    size, total = cast.USUAL_MINIONS[m.players] + 2, 0.0
    middle = 1 << size // 2 | 1 << (size - 1) // 2
    each = odds / ((m.players - size) * count_bits(middle))
    for start in range(1, m.players - size + 1):
        team = ((1 << size) - 1) << start
        if team & m.alive:
            total += _weigh_team(m, team, middle << start, each, stop, drunk, heir)
    return total


@rule
def _weigh_legions(m: Mind, odds: float, stop: int, drunk: float) -> float:
    """Legion's worlds: all the seats but itself and as many as would have been Minions."""
    friends = (1 << cast.USUAL_MINIONS[m.players]) - 1
    each, total = odds / CHOICES[m.players - 1, count_bits(friends)], 0.0
    while friends < 1 << (m.players - 1):
        team = all_seats(m.players) & ~(friends << 1 | 1)
        friends = _next_team(friends)
        weight = each * _fit_team(m, team) * _fit_demon(m, team, NONE, stop, drunk)
        weight *= _prior(m, team) if m.opinionated else 1.0
        weight *= SLAIN_AMONG_LEGION ** count_bits(m.night_dead & ~team) if team & m.alive else 0.0
        total += weight
        for seat in range(m.players):
            m.p_evil[seat] += weight if has(team, seat) else 0.0
            m.p_demon[seat] += weight if has(team & m.alive, seat) else 0.0
    return total


@rule
def _weigh_odd_teams(m: Mind, stop: int, drunk: float, heir: float) -> float:
    """Also leaves Legion's weight in `p_legion`."""
    size, total = cast.USUAL_MINIONS[m.players] + 1, 0.0
    typhon, legion = chance_of_demon(m, cast.LORD_OF_TYPHON), chance_of_demon(m, cast.LEGION)
    usual = size * CHOICES[m.players - 1, size] / max(1 - typhon - legion, 0.01)
    if typhon:
        total += _weigh_rows(m, usual * typhon, stop, drunk, heir)
    if legion:
        good = size / (m.players - size)  # how much rarer it is to be good in such a game
        m.p_legion = _weigh_legions(m, usual * legion * good, stop, drunk)
    return total + m.p_legion


@rule
def weigh_facts(m: Mind, innocent: int) -> None:
    """Fill `p_evil`, `p_demon` and `guilt` from the facts, with no `innocent` seat in any team."""
    stop = 0  # the facts before this one are walked again for each Demon
    for fact in range(m.facts):
        stop = fact + 1 if m.measure[fact] == DEMON_AMONG else stop
    for seat in range(m.players):
        m.p_evil[seat] = m.p_demon[seat] = 0.0
    drunk, heir = _chance_of_drunk(m), 0.001 + chance_of_minion(m, cast.SCARLET_WOMAN)
    heir += chance_of_minion(m, cast.EVIL_TWIN)  # with which play outlasts the Demon
    others, total = (2 << cast.USUAL_MINIONS[m.players]) - 1, 1e-300
    while others < 1 << (m.players - 1):
        if others << 1 & m.alive and not others << 1 & innocent:  # with none alive it is over
            total += _weigh_team(m, others << 1, others << 1, 1.0, stop, drunk, heir)
        others = _next_team(others)
    m.p_legion = 0.0
    if not m.evil:  # evil's case against good seats needs only the usual teams
        total += _weigh_odd_teams(m, stop, drunk, heir)
    m.p_legion /= total
    for seat in range(m.players):
        m.p_evil[seat] /= total
        m.p_demon[seat] /= total
        m.p_evil[seat] += m.faith * (m.given[0, seat] - m.p_evil[seat])
        m.p_demon[seat] += m.faith * (m.given[1, seat] - m.p_demon[seat])
    assign_guilt(m)


@rule
def assign_guilt(m: Mind) -> None:
    lleech = survivors(m)
    for seat in range(m.players):
        guilt = m.p_demon[seat]
        if count_bits(m.alive) > 3:
            guilt += MINION_WORTH * (m.p_evil[seat] - guilt)
            guilt *= m.p_evil[seat] if m.claim[seat] == cast.SAINT else 1.0
        if m.night_dead and cast.is_a(m.claim[seat], cast.ANY_OUTSIDER) and seat:
            guilt += JUMPED * chance_of_demon(m, cast.FANG_GU)
        if has(m.boasters, seat):  # to execute a Goblin is to lose
            guilt = m.p_demon[seat] ** 2 / max(m.p_evil[seat], 1e-9) * 0.5
        if m.heresy and not m.evil:  # its team wins if the Demon survives
            guilt = 0.5 * (1.0 - m.p_evil[seat]) / m.players
        if lleech:  # only its host's death will do: a good seat, whose poisoned clues fit badly
            guilt = (0.1 + m.p_evil[seat]) * (1 - m.p_evil[seat])
        m.guilt[seat] = guilt if has(m.alive & ~lleech & ~m.vizier, seat) else 0.0


@rule
def weigh_worlds(m: Mind, seen: Floats) -> None:
    evidence.gather(m, seen)
    weigh_facts(m, 0)


@rule
def prime_suspect(m: Mind, seats: int) -> int:
    """The guiltiest of `seats`, or NONE."""
    best = NONE
    for seat in range(m.players):
        if has(seats, seat) and (best == NONE or m.guilt[seat] > m.guilt[best]):
            best = seat
    return best
