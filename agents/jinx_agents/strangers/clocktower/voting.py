"""Questions, shots, nominations and votes."""

from jinx_agents.scripted.clocktower import day, declarations, experimental, heresy, mind
from jinx_agents.scripted.clocktower.mind import Mind, hot, seats_in
from jinx_agents.scripted.clocktower.weights import answer, favour
from jinx_agents.scripted.clocktower.worlds import prime_suspect
from jinx_agents.strangers.clocktower.beliefs import believe, protected
from jinx_agents.strangers.clocktower.memory import Memory
from jinx_envs.engine import Floats, Mask, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o

UPSET = 1.4  # how much guiltier a nominee must be than the seat on the block


@rule
def _wants_dead(m: Mind, me: Memory, seen: Floats, seat: int) -> bool:
    block, living, spared = (
        hot(seen, m.at[o.BLOCK], m.players),
        count_bits(m.alive),
        protected(m, me),
    )
    if heresy.is_reversed(m):
        return heresy.wants_dead(m, seen, seat)
    if not has(m.alive & ~spared & ~mind.survivors(m), seat):
        return False
    if block != NONE and has(spared, block):
        return bool(m.evil or m.guilt[seat] >= me.leniency * m.guilt[prime_suspect(m, m.alive)])
    if m.evil and (living <= 4 or m.character == cast.LEGION):  # any good seat's now wins
        return block == NONE
    if day.stalled(m):
        return block == NONE
    if not m.guilt[seat] or day.holds_off(m, me.caution):
        return False
    if block != NONE:
        return bool(m.guilt[seat] > UPSET * m.guilt[block])
    # Those who have stood and been spared today cannot be had, so they set no standard.
    running = m.alive & ~spared & ~seats_in(m, seen, o.NOMINEES) | 1 << seat
    floor = 0.0 if living == 3 else 0.3 * m.guilt[prime_suspect(m, m.alive)]
    return bool(m.guilt[seat] >= max(me.leniency * m.guilt[prime_suspect(m, running)], floor))


@rule
def vote(m: Mind, me: Memory, seen: Floats, out: Floats) -> None:
    nominee = max(hot(seen, m.at[o.NOMINEE], m.players), 0)
    yes = nominee == day.bound_to(m, seen)
    if not yes and (mind.votes_freely(m, seen) or count_bits(m.alive) <= me.ghost):
        believe(m, me, seen)
        hunted = day.hidden_demon(m) != NONE and not has(m.alive, nominee)
        yes = hunted or _wants_dead(m, me, seen, nominee)
    answer(m, out, 1.0 if yes else 0.0)


@rule
def has_shot_left(m: Mind, me: Memory, seen: Floats) -> bool:
    """Whether it holds, or is meant to hold, a Slayer's ability that it has not used."""
    fresh = not has(seats_in(m, seen, o.HAS_SHOT), 0)
    if m.lot == cast.SLAYER and seen[m.at[o.HOLDING]] and me.shot_on != m.day:
        return True
    role = me.persona if m.evil else m.character
    return bool(role == cast.SLAYER and fresh and has(m.alive, 0))


@rule
def take_floor(m: Mind, me: Memory, seen: Floats, mask: Mask, out: Floats) -> None:
    if declarations.declare(m, seen, mask, me.persona, out):
        return
    if m.rank[topics.RIOT_UPROAR] != NONE and not mask[m.first[events.PASS]]:
        believe(m, me, seen)
        if experimental.riot(m, mask, out):
            return
    question, bound = day.open_question(m, seen, mask), day.bound_to(m, seen)
    if question != NONE or day.may(m, mask, events.NOMINATE, bound):
        asking = question != NONE
        favour(
            m, out, events.ASK if asking else events.NOMINATE, question if asking else bound, 1.0
        )
        return
    candidates, armed = 0, has_shot_left(m, me, seen)
    for seat in range(m.players):
        candidates |= (1 if day.may(m, mask, events.NOMINATE, seat) else 0) << seat
    passing = 1.0
    if candidates or armed:
        believe(m, me, seen)
        if heresy.is_reversed(m):
            heresy.nominate(m, seen, mask, out)
            return
        foes = m.alive & ~protected(m, me)
        target, nominee = prime_suspect(m, foes), prime_suspect(m, foes & candidates)
        if day.may(m, mask, events.NOMINATE, day.hidden_demon(m)):
            favour(m, out, events.NOMINATE, day.hidden_demon(m), 1.0)
            return
        if armed and day.may(m, mask, events.SHOOT, target):
            bought = m.lot == cast.SLAYER and seen[m.at[o.HOLDING]] != 0
            if bought or m.day > 1 or m.p_demon[target] > me.trigger:
                favour(m, out, events.SHOOT, target, 1.0)
                return
        if nominee != NONE and _wants_dead(m, me, seen, nominee):
            passing = 1 - me.initiative if count_bits(m.alive) > 4 else 0.0
            favour(m, out, events.NOMINATE, nominee, 1 - passing)
    favour(m, out, events.PASS, 0, passing)
