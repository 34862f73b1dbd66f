"""A seat's turn by day: in a round of talk, on the floor, or for its last words.

All seats take their turn at once, in a fixed number of beats, and nothing is heard until the last.
"""

from jinx_envs.engine import all_seats, has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import madness, uses
from jinx_envs.games.clocktower.mechanics.grimoire import on_offer, uses_of
from jinx_envs.games.clocktower.mechanics.messages import ask, say
from jinx_envs.games.clocktower.mechanics.uses import EVERY_USE
from jinx_envs.games.clocktower.model import events, parts, speech
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.catalogue import (
    BY_DEAD,
    PER_DAY,
    PICKS,
    QUESTION_BEATS,
    SOURCE,
    UPON_DEATH,
)
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import GAINED, LINGERING, NONE, Seat, SeatSet, TopicId
from jinx_envs.games.clocktower.rules import drafts, hooks

SPEECH_BEATS = 3 + parts.MAX_PARTS  # the listener, the topic, its parts and its date


@rule
def _count_at(s: State, topic: TopicId) -> int:
    """Where `State.declarations` counts this topic, with the others of its ability."""
    asks = s.plan.first[events.DECLARE] - s.plan.first[events.ASK]
    place = asks
    while SOURCE[s.plan.question[place]] != SOURCE[topic]:
        place += 1
    return 3 * (place - asks)


@rule
def _questions(s: State, seat: Seat) -> int:
    """The `ask` actions that a seat may take, as bits of a prompt's limit."""
    limit, plan = 0, s.plan
    for place in range(plan.first[events.DECLARE] - plan.first[events.ASK]):
        if uses.unspent_use(s, seat, SOURCE[plan.question[place]]) != NONE:
            limit |= 1 << plan.question_bit[place]
    return limit


@rule
def _declarations(s: State, seat: Seat, last_words: bool) -> int:
    """The same for `declare`. Last words that a seat believes it owes cannot be passed over."""
    limit, plan, start = 0, s.plan, s.plan.first[events.ASK]
    for place in range(plan.first[events.DECLARE] - start, plan.first[events.DECLARE + 1] - start):
        topic = plan.question[place] + 0
        ability, bit = SOURCE[topic], 1 << plan.question_bit[place]
        if not on_offer(s, ability):
            continue
        if last_words and UPON_DEATH[topic]:
            pooled = uses_of(s, seat, ability) & uses.held_by(s, seat) & ~uses.OWN_USES
            limit |= bit | (events.MAY_NOT_PASS if s.shown[seat] == ability or pooled else 0)
        elif not last_words and s.declarations[seat] >> _count_at(s, topic) & 7 < PER_DAY[topic]:
            limit |= bit if has(s.alive, seat) or s.lot == ability or BY_DEAD[topic] else 0
    return limit


@rule
def _nominees(s: State, seat: Seat) -> SeatSet:
    """Whom a seat may nominate just now."""
    seats, may = all_seats(s.players) & ~s.nominees, s.alive & ~s.nominators
    if s.doubled:
        may |= s.doubled & ~s.alive & ~s.renominated
    if s.riot:
        seats &= s.alive
        if s.rioter:
            return seats if has(s.rioter, seat) else 0
    return seats if has(may, seat) and not hooks.on_candidacy(s, EVERY_USE, seat) else 0


@rule
def _offer(s: State, seat: Seat) -> None:
    shots = 2 if s.lot == s.plan.shooter else s.plan.shots
    limit = events.MAY_SHOOT if s.shots[seat] < shots else 0
    limit |= _questions(s, seat) if has(s.questioners, seat) else 0
    s.draft[seat, g.LISTENER] = NONE
    if s.stage == g.SPEAK:
        ask(s, seat, events.TO_TALK, NONE, 0, all_seats(s.players) & ~(1 << seat), limit)
        return
    limit |= _declarations(s, seat, False) if s.stage == g.DECLARE else 0
    nominees = _nominees(s, seat)
    limit |= events.MAY_NOT_PASS if s.riot and s.rioter and nominees else 0
    s.could_press[seat] |= nominees
    if nominees or limit:
        ask(s, seat, events.TO_FLOOR, NONE, 0, nominees, limit)


@rule
def _question_beats(s: State) -> int:
    """Time enough for all the questions that one seat might have, as far as the town knows."""
    return s.plan.question_beats + QUESTION_BEATS[s.lot]


@rule
def open_turns(s: State, next_stage: int) -> None:
    s.stage, s.speaking, s.shooting, s.nominating, s.questioners = next_stage, 0, 0, 0, 0
    own_turn = SPEECH_BEATS if next_stage == g.SPEAK else max(s.plan.declaration_beats, 1)
    s.beats_left = _question_beats(s) + own_turn
    if s.beats_left > own_turn:
        for seat in range(s.players):
            s.questioners |= 1 << seat if QUESTION_BEATS[s.shown[seat]] else 0
        for use in range(GAINED, LINGERING):
            s.questioners |= 1 << s.owner[use] if QUESTION_BEATS[s.ability[use]] else 0
    for seat in range(s.players):
        _offer(s, seat)


@rule
def open_last_words(s: State) -> None:
    """Break off, to let the newly dead declare what is declared upon death."""
    mourned, s.last_words = s.last_words & ~s.alive, 0
    for seat in range(s.players):
        limit = _declarations(s, seat, True) if has(mourned, seat) else 0
        if limit:
            ask(s, seat, events.TO_FLOOR, NONE, 0, 0, limit)
    if s.asked:
        s.resume, s.stage, s.beats_left = s.stage, g.DECLARE, s.plan.declaration_beats


@rule
def open_call(s: State) -> None:
    """Break off, to offer the seats that were called their one declaration."""
    place = 0
    while s.plan.question[place] != s.call_topic:
        place += 1
    while s.called:
        ask(s, lowest_bit(s.called), events.TO_FLOOR, NONE, 0, 0, 1 << s.plan.question_bit[place])
        s.called &= s.called - 1
    s.resume, s.stage, s.beats_left = s.stage, g.DECLARE, 1 + PICKS[s.call_topic]


@rule
def _go_on(s: State, seat: Seat) -> None:
    if drafts.ask_for_more(s, seat):
        return
    purpose, topic = s.draft[seat, g.PURPOSE], s.draft[seat, g.TOPIC] + 0
    if purpose == g.DECLARING:
        s.declaring |= 1 << seat
        s.declarations[seat] += 1 << _count_at(s, topic) if PER_DAY[topic] else 0
    elif purpose == g.ASKING:
        use, picks = s.draft[seat, g.USE] + 0, drafts.parts_of(s, seat)
        s.spent, s.bent = s.spent | 1 << use, 0
        hooks.by_day(s, topic, use, picks[0], picks[1], picks[2])
        _offer(s, seat)  # asking is private, so it does not use up the turn


@rule
def take(s: State, seat: Seat, prompt: int, verb: int, value: int) -> None:
    """One step of a turn, or of a night choice."""
    if verb == events.PASS:
        return
    if verb == events.NOMINATE or verb == events.SHOOT:
        s.aim[seat] = value
        s.nominating |= 1 << seat if verb == events.NOMINATE else 0
        s.shooting |= 1 << seat if verb == events.SHOOT else 0
    elif verb == events.WHISPER:
        s.draft[seat, g.LISTENER] = value
        ask(s, seat, events.TO_WHISPER, NONE, 0, 0, 0)
    elif prompt == events.TO_WHEN:
        s.draft[seat, g.DATE] = value
    elif verb == events.SHARE:
        drafts.copy_clue(s, seat, value)
    elif events.CLAIM <= verb <= events.PROMISE:
        drafts.begin(s, seat, g.REPORTING, speech.CLAIM + verb - events.CLAIM, NONE)
        drafts.add_part(s, seat, value)
    else:
        if verb == events.REPORT:
            drafts.begin(s, seat, g.REPORTING, value, NONE)
        elif verb == events.ASK:
            drafts.begin(s, seat, g.ASKING, value, uses.unspent_use(s, seat, SOURCE[value]))
        elif verb == events.DECLARE:
            drafts.begin(s, seat, g.DECLARING, value, NONE)
        else:
            drafts.add_part(s, seat, value)
        _go_on(s, seat)
    if events.CLAIM <= verb <= events.SHARE:
        s.speaking |= 1 << seat


@rule
def speak(s: State) -> None:
    for seat in range(s.players):
        if has(s.speaking, seat):
            listener, topic = s.draft[seat, g.LISTENER] + 0, s.draft[seat, g.TOPIC] + 0
            said = drafts.parts_of(s, seat)
            say(s, seat, listener, topic, s.draft[seat, g.DATE] + 0, said)
            hooks.on_speech(s, EVERY_USE, seat, listener, topic, said[0], said[1])
            if listener == NONE:
                role = bit_of(s.plan, said[0] if topic == speech.CLAIM else SOURCE[topic])
                s.voiced[seat], s.voiced_on[seat] = madness.voiced_today(s, seat) | role, s.day
            if listener == NONE and topic == speech.CLAIM:
                s.claimed[seat], s.claimed_on[seat] = 1 + said[0], s.day
            elif listener == NONE and topic == speech.SUSPECT:
                s.pressed[seat] |= 1 << said[0]
    s.stage = g.SHOOT
