"""A seat's turn by day: in a round of talk, or when the floor is open for nominations.

All seats take their turn at once, in a fixed number of beats, and nothing is heard until the last.
"""

import numpy as np

from jinx_envs.engine import all_seats, has, lowest_bit, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters.trouble_brewing import slayer
from jinx_envs.games.clocktower.mechanics.grimoire import unspent_use
from jinx_envs.games.clocktower.mechanics.messages import ask, say
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.rules import drafts, hooks

SPEECH_BEATS = 3 + topics.MAX_PARTS  # the listener, the topic, its parts and its date

QUESTION_BEATS = np.zeros(cast.MAX_CHARACTERS, np.int64)  # the longest question of each ability
for _topic in topics.TOPICS.values():
    if _topic.by_day:
        QUESTION_BEATS[_topic.source] = max(QUESTION_BEATS[_topic.source], 1 + _topic.picks)
QUESTIONERS = cast.set_of(*np.flatnonzero(QUESTION_BEATS).tolist())


@rule
def _question_beats(s: State) -> int:
    """Time enough for all the questions that one seat might have, as far as the town knows."""
    own, abilities = 0, s.plan.script & QUESTIONERS
    while abilities:
        own = max(own, QUESTION_BEATS[lowest_bit(abilities)])
        abilities &= abilities - 1
    own *= 2 if has(s.plan.script, cast.PIXIE) else 1
    return own + (0 if s.lot == NONE else QUESTION_BEATS[s.lot])


@rule
def _offer(s: State, seat: int) -> None:
    extras = events.MAY_SHOOT if s.shots[seat] < slayer.shots_allowed(s) else 0
    plan = s.plan
    if has(s.questioners, seat):
        for place in range(plan.first[events.ASK + 1] - plan.first[events.ASK]):
            if unspent_use(s, seat, topics.SOURCE[plan.question[place]]) != NONE:
                extras |= 2 << place
    s.draft[seat, g.LISTENER] = NONE
    if s.stage == g.SPEAK:
        ask(s, seat, events.TO_TALK, NONE, 0, all_seats(s.players) & ~(1 << seat), extras)
        return
    nominees = all_seats(s.players) & ~s.nominees if has(s.alive & ~s.nominators, seat) else 0
    s.could_press[seat] |= nominees
    if nominees or extras:
        ask(s, seat, events.TO_FLOOR, NONE, 0, nominees, extras)


@rule
def open_turns(s: State, next_stage: int) -> None:
    s.stage, s.speaking, s.shooting, s.nominating = next_stage, 0, 0, 0
    s.beats_left = _question_beats(s) + (SPEECH_BEATS if next_stage == g.SPEAK else 1)
    s.questioners = 0
    if (s.plan.script | s.plan.lots) & QUESTIONERS:
        for seat in range(s.players):
            s.questioners |= (QUESTIONERS >> s.shown[seat] & 1) << seat
        for use in range(g.GAINED, g.LINGERING):
            if s.ability[use] != NONE and has(QUESTIONERS, s.ability[use]):
                s.questioners |= 1 << s.owner[use]
    for seat in range(s.players):
        _offer(s, seat)


@rule
def _go_on(s: State, seat: int) -> None:
    if drafts.ask_for_more(s, seat) or s.draft[seat, g.PURPOSE] != g.ASKING:
        return
    draft, use = s.draft, s.draft[seat, g.USE]
    s.spent |= 1 << use
    topic, a, b = draft[seat, g.TOPIC], draft[seat, g.PART], draft[seat, g.PART + 1]
    hooks.by_day(s, topic, use, a, b)
    _offer(s, seat)  # asking is private, so it does not use up the turn


@rule
def take(s: State, seat: int, prompt: int, verb: int, value: int) -> None:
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
        drafts.begin(s, seat, g.REPORTING, topics.CLAIM + verb - events.CLAIM, NONE)
        drafts.add_part(s, seat, value)
    else:
        if verb == events.REPORT:
            drafts.begin(s, seat, g.REPORTING, value, NONE)
        elif verb == events.ASK:
            drafts.begin(s, seat, g.ASKING, value, unspent_use(s, seat, topics.SOURCE[value]))
        else:
            drafts.add_part(s, seat, value)
        _go_on(s, seat)
    if events.CLAIM <= verb <= events.SHARE:
        s.speaking |= 1 << seat


@rule
def speak(s: State) -> None:
    draft = s.draft
    for seat in range(s.players):
        if has(s.speaking, seat):
            listener, topic, date = (
                draft[seat, g.LISTENER],
                draft[seat, g.TOPIC],
                draft[seat, g.DATE],
            )
            a, b, c = draft[seat, g.PART], draft[seat, g.PART + 1], draft[seat, g.PART + 2]
            say(s, seat, listener, topic, date, a, b, c)
            if listener == NONE and topic == topics.CLAIM:
                s.claimed[seat] = 1 + a
            elif listener == NONE and topic == topics.SUSPECT:
                s.pressed[seat] |= 1 << a
    s.stage = g.SHOOT
