"""The seats' decisions in a replay: what was seen is repeated, and the rest is drawn."""

from jinx_envs.engine import Mask, count_bits, has, lowest_bit, rule, seat_after, steps_to
from jinx_envs.engine.runtime.kernels import fill_mask
from jinx_envs.engine.worlds.trail import SPECTATOR, any_action, slot_of
from jinx_envs.games.clocktower.model import events, parts, speech
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.catalogue import PARTS, SOURCE
from jinx_envs.games.clocktower.model.plan import Plan, bit_of, script_place, wide_place
from jinx_envs.games.clocktower.model.terms import NONE, Seat, set_of
from jinx_envs.games.clocktower.view import observation as o
from jinx_envs.games.clocktower.view.actions import SEAT_VERBS, read_action
from jinx_envs.games.clocktower.worlds import state as w
from jinx_envs.games.clocktower.worlds.evidence import age_of_clue, packed, side_of, target_of
from jinx_envs.games.clocktower.worlds.state import World
from jinx_envs.games.clocktower.worlds.storyteller import draw_as_wished

_SILENT, _UNHEARD = -1, -2  # in place of a deed: it did nothing, or its turn is not over yet
_PASS = w.NO_PICK
_KIND, _SEAT, _TOPIC, _DATE, _PART = range(5)  # the columns of a statement in the history
_TARGET = _TOPIC
_PUBLIC = set_of(*range(events.TOKEN), events.HUSHED, events.SEALED) & ~(1 << events.DIED)


@rule
def _action(p: Plan, seat: Seat, verb: int, value: int) -> int:
    """The inverse of `read_action`."""
    if has(SEAT_VERBS, verb):
        value = steps_to(seat, value, p.players)
    elif verb == events.NAME or verb == events.CLAIM:
        value = script_place(p, value)
    elif verb == events.REPORT:
        value = wide_place(p.reports, value)
    elif verb >= events.ASK:
        for action in range(p.first[verb], p.first[verb + 1]):
            if p.question[action - p.first[events.ASK]] == value:
                return action
        return 0
    elif verb <= events.YES:
        value = 0
    return p.first[verb] + value


@rule
def _find_deed(s: World, seat: Seat) -> int:
    """The event that a seat's open turn led to. The town hears of all those turns together."""
    history, acted, shot = s.brief.history, 0, False
    for row in range(s.trail.cursor, s.brief.length):
        kind, actor = history[row, _KIND], history[row, _SEAT] + 0
        spoke = kind == events.SAID or kind == events.HUDDLED
        if spoke or kind == events.DECLARED or kind == events.SHOT or kind == events.NOMINATED:
            in_order = kind != events.DECLARED or not (shot or acted >> actor)
            if has(acted, actor) or not in_order:
                return _SILENT  # that belongs to a later turn
            if actor == seat or kind == events.NOMINATED:
                return row if actor == seat else _SILENT
            acted, shot = acted | 1 << actor, shot or kind == events.SHOT
        elif has(_PUBLIC, kind + 0) or (kind == events.ASKED and acted):
            return _SILENT
    return _SILENT if acted or s.notes.deciding else _UNHEARD


@rule
def _open_statement(s: World, seat: Seat, row: int) -> int:
    history = s.brief.history
    topic, first = history[row, _TOPIC] + 0, history[row, _PART] + 0
    if speech.CLAIM <= topic <= speech.PROMISE:
        return _action(s.plan, seat, events.CLAIM + topic - speech.CLAIM, first)
    said = (first, history[row, _PART + 1] + 0, history[row, _PART + 2] + 0)
    age = age_of_clue(s, seat, packed(topic, history[row, _DATE] + 0, said))
    if 0 <= age < o.CLUES:
        return _action(s.plan, seat, events.SHARE, age)
    return _action(s.plan, seat, events.REPORT, topic)


@rule
def _open_turn(s: World, seat: Seat, row: int) -> int:
    history = s.brief.history
    kind, target = history[row, _KIND], history[row, _TARGET] + 0
    if kind == events.SAID:
        return _open_statement(s, seat, row)
    verb = events.WHISPER if kind == events.HUDDLED else events.DECLARE
    verb = events.SHOOT if kind == events.SHOT else verb
    verb = events.NOMINATE if kind == events.NOMINATED else verb
    action = _action(s.plan, seat, verb, target)
    return action if action < s.plan.first[verb + 1] else 0


@rule
def _go_on(s: World, seat: Seat, prompt: int) -> int:
    """The next step of a statement or a declaration."""
    history, row = s.brief.history, s.town.deed[seat] + 0
    if prompt == events.TO_WHISPER:
        if history[row + 1, _KIND] != events.WHISPERED:  # no rule reads it, so any will do
            return _action(s.plan, seat, events.TRUST, history[row, _TARGET] + 0)
        s.town.deed[seat] = row + 1
        return _open_statement(s, seat, row + 1)
    if prompt == events.TO_WHEN:
        return _action(s.plan, seat, events.NUMBER, history[row, _DATE] + 0)
    value, verb = history[row, _PART + s.draft[seat, g.FILLED]] + 0, events.NUMBER
    if value == NONE:
        return 0
    if prompt == events.TO_ANSWER:
        verb = events.YES if value else events.NO
    elif prompt != events.TO_NUMBER:
        verb = events.CHOOSE if prompt == events.TO_SEAT else events.NAME
        verb = events.WORD if prompt == events.TO_WORD else verb
    return _action(s.plan, seat, verb, value)


@rule
def _hidden(s: World, seat: Seat, ability: int, form: int, row: int, legal: int, made: int) -> int:
    """Draw an answer by the odds of its place in `notes.columns`. A spectator counts `made`."""
    notes, rest = s.notes, legal
    while rest:
        each = lowest_bit(rest)
        s.brief.odds[each] = notes.rates[row, notes.columns[each]]
        if s.brief.seat == SPECTATOR:
            notes.blind[row, notes.columns[each]] += 1 / count_bits(legal)
            notes.counts[row, notes.columns[each]] += 1 if each == made else 0
        rest &= rest - 1
    if s.brief.seat == SPECTATOR:
        return made
    slot = seat if ability == NONE else slot_of(ability)
    placed = w.PLACED_SEAT - s.draft[seat, g.FILLED] if form == w.PICKED_SEAT else form
    return draw_as_wished(s, seat, ability, placed, form, legal, slot)


@rule
def _evenly(s: World, seat: Seat, chooser: Seat, ability: int, form: int, legal: int) -> int:
    """Draw an answer for which a model has no habits."""
    rest = legal
    while rest:
        s.brief.odds[lowest_bit(rest)] = 1.0
        rest &= rest - 1
    return draw_as_wished(s, chooser, ability, form, form, legal, seat)


@rule
def _vote(s: World, seat: Seat) -> int:
    least, most = s.views.asking[seat, events.SEATS], s.views.asking[seat, events.LIMIT]
    yes = s.brief.history[s.trail.cursor, 3] + 0
    if s.hushed:
        yes = _evenly(s, seat, s.nominee, NONE, w.SECRET_VOTE, 1 << least | 1 << most)
    return s.plan.first[events.YES if yes else events.NO] + 0 if least <= yes <= most else 0


@rule
def _pick_value(s: World, seat: Seat, mask: Mask, topic: int) -> int:
    """A part that is a number or an answer."""
    first, place = s.plan.first, s.draft[seat, g.FILLED] + 0
    verb = events.NO if PARTS[topic, place] == parts.ANSWER else events.NUMBER
    start, stop = first[verb] + 0, first[events.CHOOSE if verb == events.NO else events.WORD]
    legal = 1 << _PASS if mask[first[events.PASS]] else 0
    for action in range(start, stop):
        legal |= 1 << action - start if mask[action] else 0
    if not legal:
        return any_action(s, seat, mask)
    value = _evenly(s, seat, seat, SOURCE[topic], w.PLACED_VALUE - place, legal)
    return first[events.PASS] + 0 if value == _PASS else start + value


@rule
def _bid(s: World, seat: Seat, made: int) -> int:
    promised = s.town.promised[seat] - 1
    most, row = s.views.asking[seat, events.LIMIT] + 0, w.BIDS + side_of(s, seat)
    for amount in range(most + 1):
        s.notes.columns[amount] = w.PROMISED if amount == promised else amount
    first = s.plan.first[events.BID] + 0
    return first + _hidden(s, seat, NONE, w.BID_MADE, row, (2 << most) - 1, made - first)


@rule
def _question(s: World, seat: Seat, made: int) -> int:
    """A private question, or 0 for none just now."""
    first = s.plan.first[events.ASK] + 0
    count = s.plan.first[events.DECLARE] - first
    limit, open_ones = s.views.asking[seat, events.LIMIT] + 0, 0
    for place in range(count if limit > events.MAY_SHOOT else 0):
        open_ones |= (limit >> s.plan.question_bit[place] & 1) << place
    if not open_ones:
        return 0
    for place in range(count):
        s.notes.columns[place] = 1
    s.notes.columns[_PASS] = 0
    made = made - first if 0 <= made - first < count else _PASS
    place = _hidden(s, seat, NONE, w.QUESTION_ASKED, w.QUESTIONS, open_ones | 1 << _PASS, made)
    return 0 if place == _PASS else first + place


@rule
def _pick(s: World, seat: Seat, mask: Mask, made: int) -> int:
    """One part of a night choice or of a private question."""
    plan, columns, topic = s.plan, s.notes.columns, s.views.asking[seat, events.SUBJECT] + 0
    seats = characters = 0
    for steps in range(s.players):
        if mask[plan.first[events.CHOOSE] + steps]:
            other = seat_after(seat, steps, s.players)
            seats, columns[other] = seats | 1 << other, target_of(s, seat, other)
    rest = 0 if seats else plan.script
    for place in range(count_bits(rest)):
        if mask[plan.first[events.NAME] + place]:
            characters, columns[lowest_bit(rest)] = characters | rest & -rest, w.GOOD_SIDE
        rest &= rest - 1
    if not seats | characters:
        return made if made else _pick_value(s, seat, mask, topic)
    columns[_PASS] = w.PASSED
    legal = seats | characters | (1 << _PASS if mask[plan.first[events.PASS]] else 0)
    verb, value = read_action(plan, seat, max(made, 1))
    value = lowest_bit(bit_of(plan, value)) if verb == events.NAME else value
    row = w.AIMS + 2 * topic + min(side_of(s, seat), 1)
    form = w.PICKED_SEAT if seats else w.PICKED_CHARACTER
    value = _PASS if verb == events.PASS else value
    value = _hidden(s, seat, SOURCE[topic], form, row, legal, value)
    if value == _PASS:
        return plan.first[events.PASS] + 0
    if seats:
        return _action(plan, seat, events.CHOOSE, value)
    return plan.first[events.NAME] + count_bits(plan.script & (1 << value) - 1)


@rule
def _if_legal(s: World, seat: Seat, mask: Mask, action: int) -> int:
    fill_mask(s, seat, mask)
    return action if 0 < action < len(mask) and mask[action] else 0


@rule
def _take_turn(s: World, seat: Seat, mask: Mask) -> int:
    """A deed that is not legal belongs to a later turn."""
    deed = s.town.deed[seat] = _find_deed(s, seat)
    if deed == _UNHEARD:
        fill_mask(s, seat, mask)
        return any_action(s, seat, mask)
    action = 0 if deed == _SILENT else _if_legal(s, seat, mask, _open_turn(s, seat, deed))
    if action or s.views.asking[seat, events.LIMIT] & events.MAY_NOT_PASS:
        return action
    return s.plan.first[events.PASS] + 0


@rule
def _as_seen(s: World, seat: Seat, mask: Mask, made: int) -> int:
    """A legal action, or 0. Masks are slow, so the commonest decisions do without."""
    history, row = s.brief.history, s.trail.cursor
    prompt = s.views.asking[seat, events.PROMPT] + 0
    if seat == s.brief.seat:
        if history[row, _KIND] != events.CHOSE:
            return 0
        own = _action(s.plan, seat, history[row, 2] + 0, history[row, 3] + 0)
        return _if_legal(s, seat, mask, own)
    if prompt == events.TO_VOTE:
        return made if made else _vote(s, seat)
    if prompt == events.TO_BID:
        return _bid(s, seat, made)
    if prompt == events.TO_TALK or prompt == events.TO_FLOOR:
        question = _question(s, seat, made)
        return question if question or made else _take_turn(s, seat, mask)
    if s.night or (prompt != events.TO_WHISPER and s.draft[seat, g.PURPOSE] == g.ASKING):
        fill_mask(s, seat, mask)
        return _pick(s, seat, mask, made)
    if made or s.town.deed[seat] == _UNHEARD:
        fill_mask(s, seat, mask)
        return any_action(s, seat, mask)
    return _if_legal(s, seat, mask, _go_on(s, seat, prompt))


@rule
def decide(s: World, seat: Seat, mask: Mask) -> int:
    """A spectator is given every decision, and only counts the hidden ones."""
    made = s.brief.script[s.trail.steps] + 0 if s.brief.seat == SPECTATOR else 0
    action = _as_seen(s, seat, mask, made)
    s.trail.lost |= 0 if made or action else 1
    return made if made else action
