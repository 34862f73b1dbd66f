"""Whom to choose at night, for its own ability or for a lot."""

from jinx_agents.scripted.clocktower.mind import Mind, among
from jinx_agents.scripted.clocktower.weights import favour
from jinx_envs.engine import Floats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, news

THREATS = cast.set_of(
    cast.EMPATH, cast.FORTUNE_TELLER, cast.UNDERTAKER, cast.MONK, cast.SLAYER, cast.DREAMER
) | cast.set_of(cast.SNAKE_CHARMER, cast.ARTIST)
BAD_PREY = cast.set_of(cast.SOLDIER, cast.RAVENKEEPER, cast.MAYOR)
SHARPNESS = 4  # the power that turns appeal into weight


@rule
def _threat(m: Mind, seat: int) -> float:
    """Evil fears the trusted, and those who have more to learn."""
    return float((1.1 - m.p_evil[seat]) * (2.0 if among(THREATS, m.claim[seat]) else 1.0))


@rule
def _appeal(m: Mind, topic: int, seat: int) -> float:
    foe = 0.0 if has(m.allies, seat) else 1.0
    if topic == cast.IMP and m.evil:
        if seat and not foe and (count_bits(m.alive) == 3 or not m.alive & ~m.allies):
            return 4.0  # any death now brings the win, and a teammate is no Soldier
        return foe * _threat(m, seat) * (0.4 if among(BAD_PREY, m.claim[seat]) else 1.0)
    if topic == cast.MONK:
        return _threat(m, seat) * (1.0 - foe + 0.01 if m.evil else 1.0)
    if topic == cast.BUTLER:
        return float(1.1 - m.p_evil[seat])
    if topic == cast.SNAKE_CHARMER:  # a swap would throw away what its team has built
        return 1.0 if seat == 0 else 0.01
    if m.evil:
        return foe * _threat(m, seat)
    return float(0.01 + m.guilt[seat])


@rule
def pick(m: Mind, topic: int, out: Floats) -> None:
    """By default good aims at its suspects, and evil at its threats."""
    for seat in range(m.players):
        if has(m.alive, seat):
            favour(m, out, news.CHOOSE, seat, _appeal(m, topic, seat) ** SHARPNESS)
