"""A stranger's persona, and the clues that go with it: its real ones, or ones made up to suit.

A made-up clue is drawn as the rules would give it if the stranger's scapegoats were evil. That
needs only the clue's parts and its meaning, so it serves for every character.
"""

from jinx_agents.scripted.clocktower import clues, facts, lies, madness, mind
from jinx_agents.scripted.clocktower.mind import (
    MAX_EVIL,
    Mind,
    claimants,
    claiming,
    on_script,
    part,
    whole,
)
from jinx_agents.strangers.clocktower import beliefs, listening
from jinx_agents.strangers.clocktower.memory import Memory, any_below, draw_seat, luck
from jinx_envs.engine import Floats, all_seats, count_bits, has, nth_bit, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE, is_a
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.catalogue import OWN_TOPIC
from jinx_envs.games.clocktower.view import observation as o

DRAFTS = 40  # candidates for each lie
BACKLOG = 3  # a clue more days old than this is no longer worth a turn
DATE = topics.MAX_PARTS  # its place in `Memory.lie`


@rule
def draw_cover(m: Mind, me: Memory, seen: Floats, scratch: Floats, spare: int) -> int:
    """A good character other than `spare` that, as far as it knows, nobody will contest."""
    lies.choose_claim(m, seen, scratch)
    chosen, total = spare, 0.0
    for place in range(m.characters):
        character, action = m.script[place], m.first[events.CLAIM] + place
        weight, scratch[action] = float(scratch[action]), 0.0
        # The Demon kills those who learn every night, so one that lives on would stand out.
        weight *= 0.2 if clues.EVERY_NIGHT[character] else 1.0
        weight *= 3.0 if lies.TESTABLE[character] else 1.0
        for seat in range(m.players):
            weight *= 1e-4 if me.known[seat] == character else 1.0
        if weight and character != spare:
            total += weight
            chosen = character if luck(me) * total <= weight else chosen
    return chosen


@rule
def is_faking(m: Mind, me: Memory) -> bool:
    return bool(m.evil or me.undercover or madness.hides(m))


@rule
def clue_bit(date: int, by_lot: int) -> int:
    return 1 << 2 * (date % 30) + by_lot


@rule
def real_clue(m: Mind, me: Memory, seen: Floats, own: bool) -> int:
    """The place of its newest untold clue from a lot or, with `own`, from any ability; or NONE."""
    for place in range(o.CLUES):
        row = mind.clue_at(m, place)
        topic, date = part(seen, row, mind.TOPIC), whole(seen, row + mind.DATE)
        by_lot = whole(seen, row + mind.ASIDE)
        fresh = not me.told & clue_bit(date, by_lot) and date + BACKLOG >= m.day
        if topic != NONE and clues.TELLING[topic] and fresh and (own or by_lot):
            return place
    return NONE


@rule
def persona_topic(m: Mind, me: Memory) -> int:
    """What its persona reports, or NONE."""
    topic = topics.IS_EVIL if me.persona == cast.ARTIST else OWN_TOPIC[me.persona]
    if topic == cast.LIBRARIAN and not cast.USUAL_OUTSIDERS[m.players]:
        topic = topic if claimants(m, cast.ANY_OUTSIDER) else topics.NO_OUTSIDERS
    return topic if clues.TELLING[topic] and m.rank[topic] != NONE else NONE


@rule
def persona_date(m: Mind, me: Memory) -> int:
    """The date of the newest clue that its persona would have had and has not told, or 0."""
    asks = listening.asks_by_day(me.persona)  # after the day's talk, and only once
    for date in range(m.day - (1 if asks else 0), max(m.day - BACKLOG - 1, 0), -1):
        spent = date > 1 and me.persona != cast.SAVANT and (asks or me.persona == cast.SEAMSTRESS)
        due = not spent and listening.could_learn(m, 0, me.persona, date)
        if due and not me.told & clue_bit(date, 0):
            return date if persona_topic(m, me) != NONE else 0
    return 0


@rule
def _choose_scapegoats(m: Mind, me: Memory) -> None:
    """Keep the old ones while their Demon lives, so that its lies agree with each other."""
    if not m.evil and beliefs.known_demons(m, me):
        me.scapegoats, me.scapegoat_demon = me.known_evil, beliefs.known_demons(m, me)
    if me.scapegoat_demon & m.alive:
        return
    others = all_seats(m.players) & ~m.allies
    demon = draw_seat(me, m.players, m.p_demon, others & m.alive)
    me.scapegoats = me.scapegoat_demon = 0 if demon == NONE else 1 << demon
    for _ in range(cast.USUAL_MINIONS[m.players]):
        minion = draw_seat(me, m.players, m.p_evil, others & ~me.scapegoats)
        me.scapegoats |= 0 if minion == NONE else 1 << minion


@rule
def _draft_part(m: Mind, me: Memory, kind: int, taken: int, first: int) -> int:
    if kind == topics.SEAT or kind == topics.PLACE:
        free = all_seats(m.players) & ~taken
        return nth_bit(free, any_below(me, count_bits(free)))
    if kind >= topics.FIRST_CHARACTER_PART:
        fitting = 0  # as places in the script
        for place in range(m.characters):
            fitting |= 1 << place if is_a(m.script[place], topics.TYPES_OF_PART[kind]) else 0
        said = m.claim[first if first != NONE else any_below(me, m.players)]
        if first != NONE and me.known[first] != NONE and (said == NONE or not m.evil):
            said = me.known[first]
        if on_script(m, said) and has(fitting, m.place[said]) and luck(me) < 0.6:
            return int(said)
        return m.script[nth_bit(fitting, any_below(me, count_bits(fitting)))]
    if kind == topics.ADVICE:
        return topics.EXECUTE + any_below(me, topics.DOUBT - topics.EXECUTE + 1)
    if kind == topics.NO_PART:
        return NONE
    return any_below(me, 2 if kind == topics.ANSWER else topics.MAX_COUNT + 1)


@rule
def _fit(m: Mind, me: Memory, seen: Floats, topic: int, date: int, a: int, b: int, c: int) -> float:
    """How likely the rules are to give this clue, if its scapegoats are evil."""
    m.facts, team = 0, me.scapegoats
    clues.interpret(m, seen, 0, topic, date, a, b, c)
    if not m.facts:
        return 0.3
    counted = m.seats[0]
    if m.measure[0] == facts.DEMON_AMONG:
        team = me.scapegoat_demon
    elif m.measure[0] != facts.EVIL_AMONG:
        counted = facts.turned(m, team, m.measure[0])
    fit = float(m.ratio[0, min(count_bits(team & counted), MAX_EVIL)])
    for column in range(1, topics.MAX_PARTS):
        named = c if column == 2 else b
        if topics.PARTS[topic, column] < topics.FIRST_CHARACTER_PART or topic == cast.DREAMER:
            continue
        if is_a(named, cast.ANY_EVIL):
            fit *= 0.0 if counted & m.allies else 3.0
        elif not claiming(m, named) & counted and named != me.known[a]:
            fit *= 0.01  # a guess at a seat's character, which its claim would soon expose
    return fit


@rule
def make_up(m: Mind, me: Memory, seen: Floats, topic: int, date: int, sharp: bool) -> None:
    """Put a clue in `lie`, once the mind holds its beliefs. A `sharp` one is more damning."""
    _choose_scapegoats(m, me)
    total, kinds = 0.0, topics.PARTS[topic]
    me.lie[DATE] = date
    for _ in range(DRAFTS):
        a = _draft_part(m, me, kinds[0], 1, NONE)
        if topic == topics.CLOCKMAKER:
            a = 1 + any_below(me, m.players // 2)
        if topic == cast.UNDERTAKER:
            a = max(listening.executed_on(m, date - 1), 0)
        first = a if kinds[0] == topics.SEAT or kinds[0] == topics.PLACE else NONE
        taken = 1 | 1 << max(first, 0)
        b = _draft_part(m, me, kinds[1], taken, first)
        c = _draft_part(
            m, me, kinds[2], taken | 1 << b if kinds[1] == topics.SEAT else taken, first
        )
        fit = _fit(m, me, seen, topic, date, a, b, c)
        weight = 1e-12 + (fit * fit * fit * fit if sharp else fit)
        total += weight
        if luck(me) * total <= weight:
            me.lie[0], me.lie[1], me.lie[2] = a, b, c
