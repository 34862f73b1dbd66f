"""Secret choices: the scripted agent's, bent by style and by any Grimoire that it has seen."""

from jinx_agents.scripted.clocktower import night
from jinx_agents.scripted.clocktower.mind import Mind, among
from jinx_agents.strangers.clocktower.memory import Memory
from jinx_envs.engine import Floats, count_bits, has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import events


@rule
def pick(m: Mind, me: Memory, seen: Floats, topic: int, out: Floats) -> None:
    night.pick(m, seen, topic, out)
    weights, total = out[m.first[events.CHOOSE] : m.first[events.CHOOSE + 1]], 0.0
    attacking = m.evil and topic < len(cast.TYPE_OF) and cast.TYPE_OF[topic] == cast.DEMON
    for seat in range(m.players):
        if attacking and among(night.BAD_PREY, me.known[seat]):
            weights[seat] *= 0.01
        elif m.evil and among(night.THREATS, me.known[seat]):
            weights[seat] *= 4.0
        total += weights[seat]
    if not total or topic == cast.SNAKE_CHARMER or topic == cast.FEARMONGER:
        return
    for seat in range(m.players):
        whim = me.whim / count_bits(m.alive) if weights[seat] else 0.0
        weights[seat] = weights[seat] / total * (1 - me.whim) + whim
    heirs, hunted = m.allies & m.alive & ~m.unsure & ~1, night.accusers(m, seen, 0) > 1
    if attacking and m.character == cast.IMP and heirs and hunted and has(m.alive, 0):
        weights[0] += me.starpass / (1.001 - me.starpass)
