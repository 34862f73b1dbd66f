"""Which choices are left to the network.

Claims, clues and lies stay the stranger's, so that no amount of training can turn them into
passwords. The network picks an evil seat's cover, and makes every choice that is a judgement.
"""

from jinx_agents.scripted.clocktower import lies
from jinx_agents.scripted.clocktower.mind import Mind
from jinx_agents.strangers.clocktower.memory import Memory
from jinx_agents.strangers.clocktower.voting import has_shot_left
from jinx_envs.engine import Floats, Mask, has, rule
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o

DOUBT = 0.15  # the prior's share that is spread evenly over the open actions
_TAKEN = 0.002  # a cover with less weight than this is already somebody's


@rule
def _open_verb(m: Mind, mask: Mask, verb: int, out: Mask) -> None:
    for action in range(m.first[verb], m.first[verb + 1]):
        out[action] = mask[action]


@rule
def _open_at_living(m: Mind, mask: Mask, verb: int, out: Mask) -> None:
    for seat in range(1, m.first[verb + 1] - m.first[verb]):
        action = m.first[verb] + seat
        out[action] = mask[action] if has(m.alive, seat) else 0


@rule
def _open_judgements(m: Mind, me: Memory, seen: Floats, mask: Mask, prompt: int, out: Mask) -> None:
    by_night = seen[m.at[o.PHASE] + events.NIGHT] != 0
    if prompt == events.TO_TALK:
        _open_at_living(m, mask, events.SUSPECT, out)
        _open_at_living(m, mask, events.TRUST, out)
    elif prompt == events.TO_FLOOR:
        _open_at_living(m, mask, events.NOMINATE, out)
        if has_shot_left(m, me, seen):
            _open_at_living(m, mask, events.SHOOT, out)
    elif prompt == events.TO_VOTE:
        _open_verb(m, mask, events.NO, out)
        _open_verb(m, mask, events.YES, out)
    elif prompt == events.TO_BID:
        _open_verb(m, mask, events.BID, out)
    elif prompt != events.TO_WHISPER and (by_night or not me.reporting):
        _open_verb(m, mask, events.CHOOSE, out)
    _open_verb(m, mask, events.PASS, out)


@rule
def _weigh_covers(m: Mind, me: Memory, seen: Floats, weights: Floats) -> None:
    """The stranger's own odds on each cover, flattened so that others get tried."""
    lies.choose_claim(m, seen, weights)
    for place in range(m.characters):
        action, free = m.first[events.CLAIM] + place, True
        for seat in range(m.players):
            free &= me.known[seat] != m.script[place]
        weights[action] = weights[action] ** 0.5 if free and weights[action] > _TAKEN else 0.0


@rule
def widen(
    m: Mind, me: Memory, seen: Floats, mask: Mask, prompt: int, weights: Floats, out: Mask
) -> int:
    """Turn the stranger's `weights` into the prior, mark the open actions, and count them."""
    if m.evil and m.claim[0] == NONE and prompt == events.TO_TALK:
        planned = m.first[events.CLAIM] + m.place[me.persona]
        if weights[planned]:
            weights[planned] = 0.0
            _weigh_covers(m, me, seen, weights)
            weights[planned] += 1.0
    _open_judgements(m, me, seen, mask, prompt, out)
    total, count, bound = 0.0, 0, False
    for action in range(len(mask)):
        weights[action] *= mask[action]
        total += weights[action]
        bound |= weights[action] > 0 and not out[action]
        count += out[action]
    if bound or not count:  # it has something to say, ask or declare, or else no rule applies
        count = 0
        for action in range(len(mask)):
            out[action] = (1 if weights[action] > 0 else 0) if bound else mask[action]
            count += out[action]
    doubt = 0.0 if bound else DOUBT if total else 1.0
    for action in range(len(mask)):
        weights[action] = (1 - doubt) * weights[action] / max(total, 1e-30)
        weights[action] += doubt * out[action] / max(count, 1)
    return count
