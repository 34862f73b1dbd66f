"""What the network reads: some of the observation, and what the stranger makes of it."""

import math

from jinx_agents.scripted.clocktower import mind, worlds
from jinx_agents.scripted.clocktower.mind import Mind, claiming, row_of, seats_in, whole
from jinx_agents.scripted.clocktower.night import accusers
from jinx_agents.strangers.clocktower.memory import Memory
from jinx_envs.engine import Field, Floats, Mask, count_bits, has, rule
from jinx_envs.engine.universal import PAIR, SEAT, TABLE, category
from jinx_envs.games.clocktower import Clocktower
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.terms import MAX_TOPICS
from jinx_envs.games.clocktower.view import observation as o
from jinx_envs.games.clocktower.view.actions import SEAT_VERBS

COPIED = {
    **dict.fromkeys(("prompt", "by_lot", "character", "evil", "lot", "holding"), TABLE),
    **dict.fromkeys(("dead", "vote_spent", "died_at_night", "executed", "has_shot"), SEAT),
    **dict.fromkeys(("seems_evil", "seems_good", "claims", "nominee", "has_voted"), SEAT),
    **dict.fromkeys(("voted_yes", "block", "nominators", "nominees"), SEAT),
    **dict.fromkeys(("accuses", "vouches", "nominated", "voted"), PAIR),
}
COUNTS, MOST = 6, 9  # a count above `MOST` reads as that, so large tables look like small ones
MOOD, STANDING, FIRST_VIEW, SECOND_VIEW = 6, 20, 12, 16
_SURE = 5.0  # the bound on a hunch
# The odds on two seats being teammates, where one has done this to the other. They were fitted to
# games among the practice strangers, who weigh such things too lightly, and then rounded.
ACCUSED, VOUCHED, VOTED, SPARED = 0.25, 2.0, 0.06, 0.7


def fields(game: Clocktower) -> list[Field]:
    n, ordinary = game.players, {field.name: field for field in game.layout.fields}
    return [
        *(ordinary[name]._replace(per=per) for name, per in COPIED.items()),
        category(
            "counts", (COUNTS,), "day, round, gold, alive, votes lacking and to come", MOST + 1
        ),
        # By its number, since small tables have no briefing, and so fewer topics.
        category("subject", (1,), "the topic that it is choosing for", MAX_TOPICS),
        Field("mood", (MOOD,), "the table's size, how sure the stranger is, and what it would do"),
        Field("standing", (n, STANDING), "what it makes of each seat", per=SEAT),
        category("known", (n,), "a character seen in the Grimoire", len(game.setup.script), SEAT),
        Field("spared", (n, n), "a nominee that a seat has never voted for", per=PAIR),
        Field("rivals", (n, n), "two seats that claim one character", per=PAIR),
        Field("hunch", (n, 2), "the log-odds that it is evil, and a living Demon", -_SURE, _SURE),
        Field("prior", (game.actions,), "the logarithm of each open action's chance", -math.inf, 0),
    ]


@rule
def _write_counts(m: Mind, seen: Floats, prompt: int, out: Floats) -> None:
    living = count_bits(m.alive)
    out[0], out[1] = min(m.day, 6), whole(seen, m.at[o.ROUND])
    out[2], out[3] = whole(seen, m.at[o.PURSE]), living
    if prompt == events.TO_VOTE or prompt == events.TO_FLOOR:
        cast = whole(seen, m.at[o.VOTES]) if prompt == events.TO_VOTE else 0
        needed = max((living + 1) // 2, whole(seen, m.at[o.TOP]) + 1)
        able = ~seats_in(m, seen, o.VOTE_SPENT) & (1 << m.players) - 1
        able &= ~seats_in(m, seen, o.HAS_VOTED) if prompt == events.TO_VOTE else able
        out[4], out[5] = 1 + max(needed - cast, 0), count_bits(able)
    for column in range(COUNTS):
        out[column] = min(out[column], MOST) + 1


@rule
def _write_standing(m: Mind, me: Memory, seen: Floats, prior: Floats, out: Floats) -> None:
    beside = mind.neighbours(m, 0, m.alive)
    for seat in range(m.players):
        row, claim = out[seat * STANDING :], m.claim[seat]
        row[0], row[1], row[2] = seat == 0, m.evil and has(m.allies, seat), has(m.demon, seat)
        row[3], row[4] = min(count_bits(me.slips[seat]), 2), min(me.retractions[seat], 2)
        row[5], row[6] = claim == NONE, has(beside, seat)
        row[7] = 2 * accusers(m, seen, seat) / m.players
        row[8] = whole(seen, m.at[o.PROMISED] + seat) / 4
        for place in range(o.REPORTS):
            row[9] += 0.5 if seen[mind.report_at(m, seat, place)] else 0.0
        for verb in range(events.DECLARE):
            if has(SEAT_VERBS, verb) and m.first[verb] < m.first[verb + 1]:
                row[10] += prior[m.first[verb] + seat] * (-1 if verb == events.TRUST else 1)
        row[11] = m.died_on[seat] == m.day


@rule
def _write_view(m: Mind, column: int, out: Floats) -> float:
    """The beliefs that the mind now holds. Returns the chance of the likeliest Demon."""
    prime, likeliest = worlds.prime_suspect(m, m.alive), 0.0
    for seat in range(m.players):
        row = out[seat * STANDING + column :]
        row[0], row[1] = 2 * m.p_evil[seat], 2 * m.p_demon[seat]
        row[2], row[3] = m.guilt[seat] / (m.guilt[max(prime, 0)] + 1e-9), seat == prime
        likeliest = max(likeliest, m.p_demon[seat])
    return likeliest


@rule
def _write_pairs(m: Mind, seen: Floats, out: Floats) -> None:
    """Also sharpens the mind's odds on each pair."""
    n, stood = m.players, 0
    for seat in range(n):
        stood |= row_of(m, seen, o.NOMINATED, seat)
    for seat in range(n):
        accused, vouched = row_of(m, seen, o.ACCUSES, seat), row_of(m, seen, o.VOUCHES, seat)
        voted = row_of(m, seen, o.VOTED, seat)
        rivals = 0 if m.claim[seat] == NONE else claiming(m, m.claim[seat])
        for other in range(n):
            if other == seat:
                continue
            spared = has(stood & ~voted, other)
            out[seat * n + other], out[(n + seat) * n + other] = spared, has(rivals, other)
            odds = ACCUSED if has(accused, other) else 1.0
            odds *= VOUCHED if has(vouched, other) else 1.0
            odds *= VOTED if has(voted, other) else SPARED if spared else 1.0
            m.prior[seat, other] *= odds


@rule
def _log_odds(chance: float) -> float:
    return min(
        max(math.log((max(chance, 0.0) + 1e-9) / (max(1 - chance, 0.0) + 1e-9)), -_SURE), _SURE
    )


@rule
def _write_hunch(m: Mind, out: Floats) -> None:
    briefed = m.evil and m.allies != 1
    for seat in range(m.players):
        evil, demon = m.p_evil[seat], m.p_demon[seat]
        if briefed or (m.evil and seat == 0):
            evil, demon = m.allies >> seat & 1, (m.demon & m.alive) >> seat & 1
        out[2 * seat], out[2 * seat + 1] = _log_odds(evil), _log_odds(demon)


@rule
def write(m: Mind, me: Memory, seen: Floats, prompt: int, opened: Mask, out: Floats) -> None:
    """The fields after the copied ones. The mind must hold its beliefs, and `prior` its chances."""
    n, mood = m.players, out[COUNTS + 1 :]
    standing = mood[MOOD:]
    known = standing[n * STANDING :]
    pairs = known[n:]
    hunch = pairs[2 * n * n :]
    prior = hunch[2 * n :]
    _write_counts(m, seen, prompt, out)
    subject = mind.hot(seen, m.at[o.SUBJECT], m.at[o.SUBJECT + 1] - m.at[o.SUBJECT])
    out[COUNTS] = 0 if subject == NONE else 1 + m.report[subject]
    _write_standing(m, me, seen, prior, standing)
    mood[0], mood[1] = n / 8, m.alive & 1
    mood[2], mood[3] = prior[m.first[events.PASS]], prior[m.first[events.YES]]
    mood[4] = _write_view(m, FIRST_VIEW, standing)
    _write_pairs(m, seen, pairs)
    worlds.weigh_facts(m, 0)  # sparing nobody, so that evil sees the case against its own team
    mood[5] = _write_view(m, SECOND_VIEW, standing)
    _write_hunch(m, hunch)
    for seat in range(n):
        known[seat] = 0 if me.known[seat] == NONE else 1 + m.place[me.known[seat]]
    for action in range(len(opened)):
        prior[action] = math.log(max(prior[action], 1e-9)) if opened[action] else 0.0
