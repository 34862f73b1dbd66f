"""Whom a stranger suspects. An evil one reasons as its persona would, sparing its own team."""

from jinx_agents.scripted.clocktower import clues, evidence, madness, mind, worlds
from jinx_agents.scripted.clocktower.facts import DEMON_AMONG, DOUBT, EVIL_AMONG, add_fact
from jinx_agents.scripted.clocktower.mind import (
    MAX_EVIL,
    Mind,
    claiming,
    part,
    row_of,
    whole,
)
from jinx_agents.strangers.clocktower import listening
from jinx_agents.strangers.clocktower.memory import BUSSES, Memory, is_one_who
from jinx_envs.engine import Floats, count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE, is_a
from jinx_envs.games.clocktower.view import observation as o

NONSENSE = 12.0  # how much likelier an evil seat is to talk each kind of it
EARLY_RIVALS, LATE_RIVALS = 0.2, 0.05  # the odds that two good seats claim one character
VOTE, TRUST = 0.3, 0.5  # the weight of a vote beside a nomination, and of trust beside suspicion


@rule
def protected(m: Mind, me: Memory) -> int:
    """The seats that it will not see accused, itself included."""
    if m.evil and is_one_who(me, BUSSES, me.bussing):
        return int(1 | m.demon | m.host)
    return int(m.allies | m.host)


@rule
def _hear(m: Mind, seen: Floats, speaker: int, row: int) -> None:
    """Add a clue's facts. One that gives a seat an evil character also says if it is the Demon."""
    clues.hear(m, seen, speaker, row)
    topic = part(seen, row, mind.TOPIC)
    if topic == NONE or topics.PARTS[topic, 0] != topics.SEAT or topic == topics.IS_CHARACTER:
        return
    if topic == topics.SAVANT_CAST:  # its character is not said of its seat
        return
    seat, named = 1 << part(seen, row, mind.A), NONE
    for column in range(1, topics.MAX_PARTS):
        if topics.PARTS[topic, column] == topics.SEAT:
            return
        if topics.PARTS[topic, column] >= topics.FIRST_CHARACTER_PART:
            named = part(seen, row, mind.A + column)
    if is_a(named, cast.ANY_DEMON):
        add_fact(m, speaker, EVIL_AMONG, seat, 1.0, 0.2)
    if is_a(named, cast.ANY_EVIL):
        add_fact(m, speaker, DEMON_AMONG, seat, 1.0, 9.0 if is_a(named, cast.ANY_DEMON) else 0.15)
        m.date[m.facts - 1] = whole(seen, row + mind.DATE)


@rule
def _weigh_reports(m: Mind, me: Memory, seen: Floats) -> None:
    latest_buyers = earlier_buyers = 0
    for place in range(0 if m.evil else o.CLUES):
        row = mind.clue_at(m, place)
        _hear(m, seen, 0, row)
        if seen[row + mind.ASIDE]:
            latest_buyers |= 1 if whole(seen, row + mind.DATE) == m.day else 0
            earlier_buyers |= 1 if whole(seen, row + mind.DATE) == m.day - 1 else 0
    if me.missed:
        add_fact(m, 0, DEMON_AMONG, me.missed, 1.0, 0.1)
    for speaker in range(0 if m.evil else 1, m.players):
        first = m.facts
        for place in range(o.REPORTS):
            row, origin = (
                mind.report_at(m, speaker, place),
                listening.origin(m, me, seen, speaker, place),
            )
            if origin != listening.IGNORED:
                _hear(m, seen, speaker, row)
            if origin == listening.BOUGHT and not listening.asks_by_day(
                topics.SOURCE[part(seen, row, mind.TOPIC)]
            ):
                age = m.day - whole(seen, row + mind.DATE)
                latest_buyers |= (1 if age == 0 else 0) << speaker
                earlier_buyers |= (1 if age == 1 else 0) << speaker
        evidence.weigh_deeds(m, seen, speaker)
        faith = me.faith / (1 + count_bits(me.slips[speaker]))
        for fact in range(first, m.facts):
            for result in range(MAX_EVIL + 1):
                m.ratio[fact, result] = 1 + faith * (m.ratio[fact, result] - 1)
    for buyers in (latest_buyers, earlier_buyers):
        if count_bits(buyers) > 1:  # a lot has one buyer
            add_fact(m, NONE, EVIL_AMONG, buyers, DOUBT, 1.0)


@rule
def _weigh_claims(m: Mind, me: Memory, seen: Floats) -> None:
    turn = (m.day - 1) * m.talk_rounds + (whole(seen, m.at[o.ROUND]) or m.talk_rounds + 1) - 1
    for seat in range(m.players):
        claim, odds = m.claim[seat], 1.0 + 0.5 * me.wariness * me.retractions[seat] ** 2
        for _ in range(count_bits(me.slips[seat])):
            odds *= NONSENSE
        if claim == NONE:
            odds *= 1.0 + me.wariness * max(turn - 1, 0) ** 2
        else:
            rivals = claiming(m, claim)
            if (
                count_bits(rivals) > 1
                and lowest_bit(rivals) == seat
                and not madness.may_share(claim)
            ):
                early = m.day == 1 or madness.muddles_claims(m)
                add_fact(m, NONE, EVIL_AMONG, rivals, EARLY_RIVALS if early else LATE_RIVALS, 1.0)
        m.prior[seat, seat] *= odds
    evidence.count_outsiders(m)


@rule
def _weigh_stance(m: Mind, speaker: int, seats: int, weight: float) -> None:
    """A good seat's opinion is a little better than chance, and an evil one spares its team.

    A positive `weight` is against the seats. It is shared among them, so spraying gains nothing.
    """
    seats &= ~(1 << speaker)
    odds = 1 + abs(weight) / max(count_bits(seats), 1)
    odds = odds if weight > 0 else 1 / odds
    share = (cast.USUAL_MINIONS[m.players] + 1) / (m.players - 1)
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        m.prior[seat, seat] *= odds
        m.prior[speaker, speaker] *= 1 - share + share * odds
        m.prior[speaker, seat] /= odds * max(odds, 1.0)


@rule
def _weigh_opinions(m: Mind, me: Memory, seen: Floats) -> None:
    stood = 0
    for speaker in range(m.players):
        stood |= row_of(m, seen, o.NOMINATED, speaker)
    for speaker in range(1, m.players):
        credit, own = (
            listening.credit(m, me, seen, speaker),
            ~listening.named_in_reports(m, seen, speaker),
        )
        heed, conformity = credit * me.heed, credit * me.conformity
        _weigh_stance(m, speaker, row_of(m, seen, o.ACCUSES, speaker) & own, heed)
        _weigh_stance(m, speaker, row_of(m, seen, o.VOUCHES, speaker) & own, -TRUST * heed)
        _weigh_stance(m, speaker, row_of(m, seen, o.NOMINATED, speaker), conformity)
        _weigh_stance(m, speaker, row_of(m, seen, o.VOTED, speaker), VOTE * conformity)
        if has(m.executed & ~stood, speaker):  # only a Virgin executes a seat never nominated
            m.prior[speaker, speaker] *= 0.2
            virgins = row_of(m, seen, o.NOMINATED, speaker) & claiming(m, cast.VIRGIN)
            add_fact(m, NONE, EVIL_AMONG, virgins, 1.0, 0.1)


@rule
def known_demons(m: Mind, me: Memory) -> int:
    seats = 0
    for seat in range(1, m.players):
        seats |= (1 if is_a(me.known[seat], cast.ANY_DEMON) else 0) << seat
    return seats & m.alive


@rule
def believe(m: Mind, me: Memory, seen: Floats) -> None:
    """Fill the mind's `p_evil`, `p_demon` and `guilt`."""
    claim, m.opinionated = m.claim[0], 1
    for seat in range(m.players):
        for other in range(m.players):
            m.prior[seat, other] = 1.0
    evidence.begin(m, seen)
    m.claim[0] = me.persona if m.evil else m.character
    _weigh_reports(m, me, seen)
    _weigh_claims(m, me, seen)
    _weigh_opinions(m, me, seen)
    evidence.hear_deaths(m, seen)
    worlds.weigh_facts(m, protected(m, me))
    if not m.evil and known_demons(m, me):
        for seat in range(m.players):
            m.p_evil[seat], m.p_demon[seat] = (
                me.known_evil >> seat & 1,
                known_demons(m, me) >> seat & 1,
            )
        m.p_legion = 1.0 if me.known[lowest_bit(known_demons(m, me))] == cast.LEGION else 0.0
        worlds.assign_guilt(m)
    m.claim[0] = claim
