"""A turn of talk. The same rule serves both teams, so only the content can tell them apart."""

from jinx_agents.scripted.clocktower import experimental, lies, madness, mind, password
from jinx_agents.scripted.clocktower.mind import Mind, claiming, part, whole
from jinx_agents.scripted.clocktower.night import accusers
from jinx_agents.scripted.clocktower.weights import answer, favour, favour_character
from jinx_agents.scripted.clocktower.worlds import prime_suspect
from jinx_agents.strangers.clocktower import bidding, stories
from jinx_agents.strangers.clocktower.beliefs import believe, protected
from jinx_agents.strangers.clocktower.memory import BLUFFS, Memory, is_one_who, luck
from jinx_envs.engine import Floats, Mask, all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o

TEAM_DOUBT = 0.2  # evil talks of its teammates as of seats this likely to be evil


@rule
def _due_claim(m: Mind, me: Memory, seen: Floats, scratch: Floats) -> int:
    """The character that it wants to stand as by now, or NONE."""
    turn = (m.day - 1) * m.talk_rounds + whole(seen, m.at[o.ROUND]) - 1
    pressed = accusers(m, seen, 0) > 0 or not has(m.alive, 0)
    if m.claim[0] == NONE and turn < int(me.reserve) and not pressed:
        return NONE
    if m.claim[0] == NONE and me.bluff == NONE and is_one_who(me, BLUFFS, me.bluffing):
        me.bluff = stories.draw_cover(m, me, seen, scratch, me.persona)
    contested = me.bluff != NONE and claiming(m, me.bluff) & ~1 != 0
    if pressed or contested or turn >= int(me.reserve) + me.candour or m.claim[0] == me.persona:
        return int(me.persona)
    return int(me.persona if me.bluff == NONE else me.bluff)


@rule
def _offer_clue(m: Mind, me: Memory, seen: Floats, mask: Mask, out: Floats, weight: float) -> bool:
    """Put `weight` on telling its newest untold clue. False if it has none."""
    faking, settled = stories.is_faking(m, me), m.claim[0] == me.persona
    place = stories.real_clue(m, me, seen, settled and not faking)
    topic, date, by_lot = NONE, stories.persona_date(m, me) if faking and settled else 0, 0
    if place != NONE:
        row = mind.clue_at(m, place)
        topic, date = part(seen, row, mind.TOPIC), whole(seen, row + mind.DATE)
        by_lot = whole(seen, row + mind.ASIDE)
    elif date:
        topic = stories.persona_topic(m, me)
    else:
        return False
    me.telling = stories.clue_bit(date, by_lot)
    if faking and m.rank[topic] != NONE and topics.SOURCE[topic] != cast.SPY:
        stories.make_up(m, me, seen, topic, date, by_lot != 0 or luck(me) < me.framing)
        favour(m, out, events.REPORT, m.rank[topic], weight)
    elif mask[m.first[events.SHARE] + place]:
        favour(m, out, events.SHARE, place, weight)
    else:
        return False
    return True


@rule
def _offer_opinion(m: Mind, me: Memory, out: Floats, weight: float) -> None:
    """Name its prime suspect, or the seat that it trusts most.

    It does so however sure it is, since evil's case is weaker and waiting for one would show.
    """
    suspect, friend = prime_suspect(m, m.alive & ~protected(m, me)), NONE
    least = 1.0
    for seat in range(1, m.players):
        doubt = TEAM_DOUBT if has(m.allies, seat) else m.p_evil[seat]
        if has(m.alive, seat) and (friend == NONE or doubt < least):
            friend, least = seat, doubt
    favour(m, out, events.SUSPECT, suspect, weight * (1 - me.vouching))
    favour(m, out, events.TRUST, friend, weight * me.vouching)


@rule
def _offer_whispers(m: Mind, me: Memory, out: Floats, weight: float) -> None:
    listeners, total = all_seats(m.players) & ~1 & ~me.confided, 0.0
    for scale in range(2):
        for seat in range(m.players):
            pull = 1.05 - (TEAM_DOUBT if has(m.allies, seat) else m.p_evil[seat])
            if has(listeners, seat) and scale:
                favour(m, out, events.WHISPER, seat, weight * pull / total)
            elif has(listeners, seat):
                total += pull


@rule
def _forced(m: Mind, seen: Floats, out: Floats) -> bool:
    """Do as a Harpy demands, in the day's last round."""
    accused = mind.last_night(m, seen, topics.HARPY_MADNESS)
    if accused == NONE or whole(seen, m.at[o.ROUND]) < m.talk_rounds:
        return False
    favour(m, out, events.SUSPECT, accused, 1.0)
    return True


@rule
def speak(m: Mind, me: Memory, seen: Floats, mask: Mask, out: Floats) -> None:
    if madness.obey(m, seen, out) or _forced(m, seen, out) or experimental.babble(m, seen, out):
        return
    if password.beckon(m, seen, out):
        return
    claim = _due_claim(m, me, seen, out)
    believe(m, me, seen)
    left = 1.0 - me.whispering / m.day  # the time for confidences is early
    _offer_whispers(m, me, out, 1.0 - left)
    if claim != NONE and claim != m.claim[0]:
        favour_character(m, out, events.CLAIM, claim, left)
        return
    if m.pose != NONE:
        favour_character(m, out, events.CLAIM, m.pose, left)
        return
    twin = madness.twin_to_name(m, seen)
    if twin != NONE:
        me.telling, me.lie[0], me.lie[stories.DATE] = 0, twin, 1
        favour(m, out, events.REPORT, m.rank[topics.EVIL_TWIN_SIBLING], left)
        return
    reticence = me.reticence if count_bits(m.alive) > 4 else 0.0
    if _offer_clue(m, me, seen, mask, out, left * (1 - reticence)):
        left *= reticence
    favour(m, out, events.PASS, 0, left * (1 - me.chatter))
    left *= me.chatter
    bid = 0 if seen[m.at[o.PROMISED]] else bidding.bid_to_announce(m, me, seen)
    if bid:
        favour(m, out, events.PROMISE, bid, left * me.promising)
        left *= 1 - me.promising
    _offer_opinion(m, me, out, left)


@rule
def whisper(m: Mind, me: Memory, seen: Floats, out: Floats) -> None:
    """Confide its persona, even while it bluffs aloud. The Demon hands a Minion a bluff."""
    listener = max(part(seen, m.at[o.DRAFT], 3), 0)
    me.telling = 0
    if password.whisper(m, seen, out):
        return
    me.confided |= 1 << listener
    favour_character(m, out, events.CLAIM, me.persona, 1e-6)
    if not has(m.allies & ~m.unsure, listener):
        return
    lies.pass_on_bluff(m, seen, out)
    for place in range(o.CLUES):
        row = mind.clue_at(m, place)
        if part(seen, row, mind.TOPIC) == topics.BLUFF and part(seen, row, mind.A) == me.persona:
            out[m.first[events.SHARE] + place] = 0.0


@rule
def go_on_reporting(m: Mind, me: Memory, seen: Floats, prompt: int, out: Floats) -> None:
    given = 0
    while given < stories.DATE and seen[m.at[o.DRAFT] + given]:
        given += 1
    value = me.lie[stories.DATE if prompt == events.TO_WHEN else given]
    if prompt == events.TO_SEAT:
        favour(m, out, events.CHOOSE, value, 1.0)
    elif prompt == events.TO_CHARACTER:
        favour_character(m, out, events.NAME, value, 1.0)
    elif prompt == events.TO_ANSWER:
        answer(m, out, 1.0 if value else 0.0)
    else:
        favour(m, out, events.WORD if prompt == events.TO_WORD else events.NUMBER, value, 1.0)
