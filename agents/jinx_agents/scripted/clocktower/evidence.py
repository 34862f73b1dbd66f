"""Gathers the facts: from the clues, and from what seats claimed, declared or died of."""

from jinx_agents.scripted.clocktower import clues, declarations, madness, mind
from jinx_agents.scripted.clocktower.facts import (
    DEMON_AMONG,
    DOUBT,
    EVIL_AMONG,
    add_fact,
    chance_of_demon,
    chance_of_minion,
)
from jinx_agents.scripted.clocktower.mind import (
    MAX_EVIL,
    Mind,
    claimants,
    claiming,
    died_in_night,
    on_script,
    open_outsiders,
    part,
    whole,
)
from jinx_envs.engine import Floats, all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE, is_a
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.views import DECLARATIONS
from jinx_envs.games.clocktower.view import observation as o

SILENCE = 3.0  # how much likelier an evil seat is to have made no claim


@rule
def count_outsiders(m: Mind) -> None:
    """Honest Outsiders should number what the table deals, unless a character changed the deal."""
    seats, baron = open_outsiders(m), chance_of_minion(m, cast.BARON)
    xaan = chance_of_minion(m, cast.XAAN) / 3  # for each count that it might have made
    godfather = chance_of_minion(m, cast.GODFATHER) / 2  # for each way
    one_more = godfather + (0.5 if claiming(m, cast.BALLOONIST) else 0.0)
    one_fewer = 0.4 if on_script(m, cast.DRUNK) else DOUBT + xaan
    one_fewer += godfather + (0.4 if on_script(m, cast.LUNATIC) else 0.0)
    one_fewer += 0.4 if on_script(m, cast.MUTANT) else 0.0
    one_fewer += chance_of_demon(m, cast.VIGORMORTIS)
    one_more += chance_of_demon(m, cast.FANG_GU)
    one_fewer += (
        0.4
        if on_script(m, cast.DAMSEL) or on_script(m, cast.HERETIC) or on_script(m, cast.HERMIT)
        else 0.0
    )
    loose = chance_of_demon(m, cast.KAZALI) + chance_of_demon(m, cast.LORD_OF_TYPHON)
    one_more, one_fewer = one_more + loose, one_fewer + loose
    everyone = claimants(m, cast.ANY_TYPE) == all_seats(m.players)
    add_fact(m, NONE, EVIL_AMONG, seats, 1.0, 1.0)
    for liars in range(MAX_EVIL + 1):
        extra = count_bits(seats) - liars - cast.USUAL_OUTSIDERS[m.players]
        if extra > 0:
            m.ratio[m.facts - 1, liars] = DOUBT + (baron + xaan if extra <= 2 else 0.0)
            m.ratio[m.facts - 1, liars] += one_more if extra == 1 else 0.0
        elif extra < 0 and everyone:
            m.ratio[m.facts - 1, liars] = one_fewer if extra == -1 else DOUBT


@rule
def hear_deaths(m: Mind, seen: Floats) -> None:
    """What follows from who died, or did not, after an execution or a declaration."""
    for seat in range(m.players):
        boasted = _has_declared(m, seen, seat, topics.GOBLIN, False)
        if boasted or _has_declared(m, seen, seat, topics.VIZIER, False):
            add_fact(m, NONE, EVIL_AMONG, 1 << seat, 0.05, 1.0)
    for seat in range(m.players if m.reprieves else 0):
        hardy = m.claim[seat] == cast.SAILOR or m.claim[seat] == cast.FOOL
        if has(m.executed & m.alive, seat):  # its own ability, a friend's, or a Minion's
            add_fact(m, NONE, EVIL_AMONG, 1 << seat, 1.0, 0.4 if hardy else 1.3)
    for seat in range(m.players if m.first[events.DECLARE] < m.first[events.DECLARE + 1] else 0):
        row = declarations.declared_at(m, seat, 0)
        topic, night = part(seen, row, mind.TOPIC), whole(seen, row + mind.DATE) + 1
        about, dead = 1 << max(part(seen, row, mind.A), 0), died_in_night(m, night)
        if night > m.day or (night == m.day and seen[m.at[o.PHASE] + events.NIGHT]):
            continue
        if topic == topics.MOONCHILD and not about & dead and about & m.alive:
            add_fact(m, seat, EVIL_AMONG, about, 0.3, 2.0)
        elif topic == topics.GOSSIP_IS_EVIL and part(seen, row, mind.B) == 1:
            borne_out = count_bits(dead) > 1  # one death is the Demon's
            add_fact(m, seat, EVIL_AMONG, about, 1.0, 2.0 if borne_out else 0.5)


@rule
def _judge_claims(m: Mind) -> None:
    spoken = count_bits(claimants(m, cast.ANY_TYPE)) * 2 > m.players
    for seat in range(m.players):
        claim = m.claim[seat]
        if claim == NONE:
            if spoken:
                add_fact(m, NONE, EVIL_AMONG, 1 << seat, 1.0, SILENCE)
        elif claim == cast.DRUNK or not is_a(claim, cast.ANY_GOOD):
            add_fact(m, NONE, EVIL_AMONG, 1 << seat, 0.1, 1.0)
        else:
            rivals = claiming(m, claim)
            if (
                count_bits(rivals) > 1
                and not madness.may_share(claim)
                and not rivals & ((1 << seat) - 1)
            ):
                add_fact(
                    m, NONE, EVIL_AMONG, rivals, 0.25 if madness.muddles_claims(m) else DOUBT, 1.0
                )
    count_outsiders(m)


@rule
def _weigh_golem(m: Mind, seen: Floats, who: int) -> None:
    """A real Golem's one nomination spares only a Demon, and no bluff can kill."""
    nominee = mind.row_of(m, seen, o.NOMINATED, who)
    if nominee & ~(m.alive | m.night_dead | m.executed):
        add_fact(m, who, EVIL_AMONG, 0, 8.0, 8.0)
    elif nominee & (m.alive | m.night_dead):
        add_fact(m, who, DEMON_AMONG, nominee, 0.1, 1.0)


@rule
def weigh_deeds(m: Mind, seen: Floats, who: int) -> None:
    """What follows from a seat's public acts, if it is what it claims."""
    seats = declarations.named_in(m, seen, who, topics.KLUTZ, m.died_on[who])
    if seats:  # the game went on, so it pointed at a good seat
        add_fact(m, who, EVIL_AMONG, seats, 1.0, DOUBT)
    if m.claim[who] == cast.GOLEM:
        _weigh_golem(m, seen, who)


@rule
def _has_declared(m: Mind, seen: Floats, seat: int, topic: int, fatally: bool) -> bool:
    """With `fatally`, the seat that it named must have died on the spot."""
    for place in range(0 if m.declaration[topic] == NONE else DECLARATIONS):
        row = declarations.declared_at(m, seat, place)
        if part(seen, row, mind.TOPIC) != topic:
            continue
        victim, day = max(part(seen, row, mind.A), 0), whole(seen, row + mind.DATE)
        struck = m.died_on[victim] == day and not has(m.night_dead | m.executed, victim)
        if not fatally or (struck and (day < m.day or m.lot != topics.SOURCE[topic])):
            return True
    return False


@rule
def begin(m: Mind, seen: Floats) -> None:
    """Start with what is plain to see, as its own word: a fact about the Demon needs a speaker."""
    m.facts, lleech = 0, mind.survivors(m) & ~1
    if lleech:
        add_fact(m, 0, DEMON_AMONG, lleech, 1e-4, 1.0)
    if m.vizier:
        add_fact(m, 0, DEMON_AMONG, m.vizier, 1.0, 0.01)
    if m.character == cast.GOLEM and not m.evil:
        _weigh_golem(m, seen, 0)
    for seat in range(1, m.players if on_script(m, cast.PSYCHOPATH) else 0):
        if _has_declared(m, seen, seat, topics.PSYCHOPATH, True):  # or else a lot's buyer
            add_fact(m, 0, EVIL_AMONG, 1 << seat, 0.1, 1.0)
            add_fact(m, 0, DEMON_AMONG, 1 << seat, 1.0, 0.1)


@rule
def gather(m: Mind, seen: Floats) -> None:
    """An evil player reasons from its own lies, and so sees the game as the town would have it."""
    begin(m, seen)
    claim = m.claim[0]
    if not m.evil:
        m.claim[0] = m.character
        for place in range(o.CLUES):
            clues.hear(m, seen, 0, mind.clue_at(m, place))
    for speaker in range(0 if m.evil else 1, m.players):
        for place in range(o.REPORTS):
            clues.hear(m, seen, speaker, mind.report_at(m, speaker, place))
        weigh_deeds(m, seen, speaker)
    _judge_claims(m)
    hear_deaths(m, seen)
    m.claim[0] = claim
