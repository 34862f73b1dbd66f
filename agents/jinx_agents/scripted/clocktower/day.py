"""Deeds by day: bids, questions, shots, nominations and votes."""

from jinx_agents.scripted.clocktower import declarations, experimental, heresy, mind
from jinx_agents.scripted.clocktower.mind import (
    Mind,
    claiming,
    hot,
    on_script,
    seats_in,
    whole,
)
from jinx_agents.scripted.clocktower.weights import answer, favour
from jinx_agents.scripted.clocktower.worlds import prime_suspect, weigh_worlds
from jinx_envs.engine import Floats, Mask, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o

PRIZES = cast.table_of(
    *(cast.WASHERWOMAN, cast.INVESTIGATOR, cast.CHEF, cast.EMPATH, cast.FORTUNE_TELLER),
    *(cast.UNDERTAKER, cast.SLAYER, cast.ARTIST, cast.DREAMER, cast.SPY, cast.IMP),
    *(cast.NOBLE, cast.CHAMBERMAID, cast.SEAMSTRESS, cast.FISHERMAN, cast.NO_DASHII, cast.LLEECH),
    *(cast.CLOCKMAKER, cast.FLOWERGIRL, cast.ORACLE, cast.SAVANT, cast.VIGORMORTIS),
    *(cast.PHILOSOPHER, cast.JUGGLER, cast.PO, cast.ZOMBUUL),
    *(cast.STEWARD, cast.KNIGHT, cast.SHUGENJA, cast.BOUNTY_HUNTER, cast.VILLAGE_IDIOT),
    *(cast.PREACHER, cast.PSYCHOPATH, cast.WIDOW, cast.OJO, cast.KAZALI, cast.LORD_OF_TYPHON),
)
BURDENS = cast.table_of(
    cast.BUTLER,
    cast.DRUNK,
    cast.RECLUSE,
    cast.SAINT,
    cast.BARON,
    cast.MAGICIAN,
    cast.BARBER,
    cast.POLITICIAN,
    cast.XAAN,
    cast.MUTANT,
    cast.KLUTZ,
    cast.EVIL_TWIN,
    *(cast.DAMSEL, cast.ZEALOT, cast.HERETIC, cast.HERMIT, cast.SNITCH, cast.MARIONETTE, cast.OGRE),
    *(cast.PLAGUE_DOCTOR, cast.HATTER, cast.BOOMDANDY, cast.ACROBAT),
)
BIDDERS = 2.5  # how many good seats should bid for a prize; more would mostly tie
CLOSE_ENOUGH = 0.6  # a nominee's guilt, as a share of the prime suspect's, that earns a vote
SURE_SHOT = 0.45  # the chance of a hit that is worth a first-day shot
SURE_ENOUGH = 0.6  # and an execution with four alive
LEGION_FEARED = 0.5  # the chance of Legion at which it plays for the last day


@rule
def bid(m: Mind, seen: Floats, out: Floats) -> None:
    gold = whole(seen, m.at[o.PURSE])
    keen = min(BIDDERS * (1 + 0.5 * (m.day - 1)) / m.players, 0.9)
    if not PRIZES[m.lot]:
        keen = 0.0 if BURDENS[m.lot] else 0.15 * keen
    elif m.evil:
        keen = 0.9
    favour(m, out, events.BID, 0, 1 - keen)
    for amount in range(1, gold + 1):
        # Evil leans to the top, where it either wins or ties and is refunded.
        favour(
            m, out, events.BID, amount, keen * (2 * amount / (gold + 1) if m.evil else 1.0) / gold
        )
    for seat in range(m.players if m.evil else 0):
        promised = whole(seen, m.at[o.PROMISED] + seat) - 1
        if 0 < promised <= gold and not has(m.allies, seat):
            favour(m, out, events.BID, promised, 10.0 * promised)


@rule
def holds_off(m: Mind, sure_enough: float) -> bool:
    """Whether good is better served by a day with no execution."""
    living = count_bits(m.alive)
    if m.p_legion > LEGION_FEARED:  # the nights thin it out, and one wrong execution loses
        return living > 3
    if on_script(m, cast.VORTOX):  # such a day might lose the game
        return False
    if living == 4:  # a miss would lose tonight, and waiting removes a suspect
        hunting = False  # after a quiet night, the wait might never end
        for seat in range(m.players):
            hunting |= has(m.night_dead, seat) and m.died_on[seat] == m.day
        return bool(hunting and m.p_demon[prime_suspect(m, m.alive)] < sure_enough)
    mayors = claiming(m, cast.MAYOR) & m.alive
    for seat in range(m.players if living == 3 else 0):
        if has(mayors, seat) and m.p_evil[seat] < 0.1:
            return True
    return False


@rule
def stalled(m: Mind) -> bool:
    """Nobody has died for days, as when the Demon is drunk and the town cannot agree."""
    latest = 0
    for seat in range(m.players):
        latest = max(latest, m.died_on[seat])
    return m.day - latest > 2


@rule
def bound_to(m: Mind, seen: Floats) -> int:
    """The seat to press regardless: a Fearmonger's pick, or the Harpy's where there is no talk."""
    feared = mind.last_night(m, seen, cast.FEARMONGER) if m.evil else NONE
    if feared != NONE and has(m.alive & ~m.allies, feared):
        return feared if has(m.alive, 0) else NONE
    return NONE if m.talk_rounds else mind.last_night(m, seen, topics.HARPY_MADNESS)


@rule
def hidden_demon(m: Mind) -> int:
    """With two alive and the game going on, the likeliest corpse to be a Zombuul; else NONE."""
    best = NONE
    for seat in range(1, m.players if count_bits(m.alive) <= 2 and not m.evil else 0):
        if has(m.executed & ~m.alive, seat) and (best == NONE or m.p_evil[seat] > m.p_evil[best]):
            best = seat
    return best if on_script(m, cast.ZOMBUUL) else NONE


@rule
def _wants_dead(m: Mind, seen: Floats, seat: int) -> bool:
    block, living = hot(seen, m.at[o.BLOCK], m.players), count_bits(m.alive)
    if heresy.is_reversed(m):
        return heresy.wants_dead(m, seen, seat)
    if hidden_demon(m) != NONE:
        return not has(m.alive, seat)
    if seat == 0 or not has(m.alive, seat) or has(m.demon | m.host, seat):
        return False
    if not m.evil and has(mind.survivors(m), seat):
        return False
    if m.evil:
        if has(m.allies, seat):
            return False
        if block != NONE:
            return has(m.allies | m.host, block)
        if living <= 4 or m.character == cast.LEGION:
            return True
    elif stalled(m):
        return block == NONE
    elif holds_off(m, SURE_ENOUGH):
        return False
    elif block != NONE:
        return bool(m.guilt[seat] > 1.5 * m.guilt[block])
    running = m.alive & ~m.allies
    if living == 3:  # the last day: anyone is better than those who were already spared
        running = running & ~seats_in(m, seen, o.NOMINEES) | 1 << seat
    return bool(m.guilt[seat] >= CLOSE_ENOUGH * m.guilt[prime_suspect(m, running)])


@rule
def vote(m: Mind, seen: Floats, out: Floats) -> None:
    nominee = max(hot(seen, m.at[o.NOMINEE], m.players), 0)
    if nominee == bound_to(m, seen):
        answer(m, out, 1.0)
        return
    if not mind.votes_freely(m, seen) and count_bits(m.alive) > 4:  # it keeps its vote for the end
        answer(m, out, 0.0)
        return
    weigh_worlds(m, seen)
    answer(m, out, 1.0 if _wants_dead(m, seen, nominee) else 0.0)


@rule
def may(m: Mind, mask: Mask, verb: int, place: int) -> bool:
    action = m.first[verb] + place
    return bool(place != NONE and action < m.first[verb + 1] and mask[action] != 0)


@rule
def _shoots(m: Mind, seen: Floats, target: int) -> bool:
    fresh = not has(seats_in(m, seen, o.HAS_SHOT), 0)
    if m.lot == cast.SLAYER and seen[m.at[o.HOLDING]] and not m.evil:
        return fresh or not seats_in(m, seen, o.NOMINATORS)
    role = m.claim[0] if m.evil else m.character
    ripe = m.day > 1 or m.p_demon[target] > SURE_SHOT or count_bits(m.alive) <= 5
    return bool(role == cast.SLAYER and fresh and has(m.alive, 0) and ripe)


@rule
def open_question(m: Mind, seen: Floats, mask: Mask) -> int:
    """The place of the question to ask now, or NONE."""
    for topic in (
        topics.IS_EVIL,
        cast.FISHERMAN,
        cast.PUZZLEMASTER,
        topics.SAVANT,
        topics.AMNESIAC_GUESS,
    ):
        # A Puzzlemaster waits a day for reports that give its drunk away, but a lot cannot.
        early = topic == cast.PUZZLEMASTER and m.day == 1 and not seen[m.at[o.HOLDING]]
        if not early and may(m, mask, events.ASK, m.question[topic]):
            return int(m.question[topic])
    return NONE


@rule
def take_floor(m: Mind, seen: Floats, mask: Mask, out: Floats) -> None:
    if declarations.declare(m, seen, mask, m.claim[0] if m.evil else m.character, out):
        return
    if m.rank[topics.RIOT_UPROAR] != NONE and not mask[m.first[events.PASS]]:
        weigh_worlds(m, seen)
        if experimental.riot(m, mask, out):
            return
    question, bound = NONE if m.evil else open_question(m, seen, mask), bound_to(m, seen)
    if question != NONE:
        favour(m, out, events.ASK, question, 1.0)
        return
    if may(m, mask, events.NOMINATE, bound):
        favour(m, out, events.NOMINATE, bound, 1.0)
        return
    nominees = 0
    for seat in range(m.players):
        nominees |= (1 if may(m, mask, events.NOMINATE, seat) else 0) << seat
    if nominees or seen[m.at[o.HOLDING]] or m.character == cast.SLAYER:
        weigh_worlds(m, seen)
        if heresy.is_reversed(m):
            heresy.nominate(m, seen, mask, out)
            return
        target = prime_suspect(m, m.alive & ~m.allies)
        if may(m, mask, events.SHOOT, target) and _shoots(m, seen, target):
            favour(m, out, events.SHOOT, target, 1.0)
            return
        target = prime_suspect(m, nominees & m.alive & ~m.allies & ~m.host)
        target = hidden_demon(m) if may(m, mask, events.NOMINATE, hidden_demon(m)) else target
        if target != NONE and _wants_dead(m, seen, target):
            favour(m, out, events.NOMINATE, target, 1.0)
            return
    favour(m, out, events.PASS, 0, 1.0)
