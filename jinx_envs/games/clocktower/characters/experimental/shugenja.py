from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import owner
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    EXPERIMENTAL,
    NONE,
    TOWNSFOLK,
    Seat,
    SeatSet,
    Use,
    set_of,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

SHUGENJA = declare.character(
    89,
    "Shugenja",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On its first night it hears which way round the nearest other evil seat lies. If both ways "
    "are as near, it may hear either.",
    lot=True,
)
BEARING = declare.topic(SHUGENJA, "answer", "is the nearest evil seat clockwise of me? {0}")
WAY = kinds.kind(
    "shugenja_clockwise",
    "answer",
    about="What a Shugenja hears when both ways are as near, or it is impaired; uniform, or false "
    "three times in four.",
)


@rule
def true_answers(players: int, seat: Seat, evil: SeatSet) -> int:
    for steps in range(1, players // 2 + 1):
        ahead, behind = evil >> (seat + steps) % players & 1, evil >> (seat - steps) % players & 1
        if ahead or behind:
            return ahead << 1 | behind
    return choices.YES_OR_NO


@declare.night(SHUGENJA, first=66, other=84.5, when=ONCE)
def act(s: State, use: Use) -> None:
    seat, evil = owner(s, use), 0
    for other in range(s.players):
        evil |= counts_evil(s, other, other != seat and reliable(s, use)) << other
    true = true_answers(s.players, seat, evil)
    way = information.inform(s, use, WAY, choices.YES_OR_NO, true, ~true, true, 4)
    s.bent = 0 if has(true_answers(s.players, seat, s.evil), way) else s.bent
    learn(s, use, BEARING, way, NONE, NONE)


@meaning.true(BEARING)
def is_that_way(truth: meaning.Truth, clockwise: int) -> bool:
    evil = set_of(*filter(truth.evil, truth.seats))
    return has(true_answers(len(truth.seats), truth.speaker, evil), clockwise)
