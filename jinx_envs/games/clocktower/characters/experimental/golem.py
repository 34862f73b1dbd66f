from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics import deaths
from jinx_envs.games.clocktower.mechanics.grimoire import owner, present, sober
from jinx_envs.games.clocktower.mechanics.registration import counts_among
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_DEMON, EXPERIMENTAL, OUTSIDER, Seat, Use
from jinx_envs.games.clocktower.storyteller import kinds

GOLEM = declare.character(
    111,
    "Golem",
    OUTSIDER,
    EXPERIMENTAL,
    "It has just one nomination, which kills the nominee unless that is a Demon. The vote is held "
    "either way.",
)
declare.ruling(
    GOLEM,
    "Its mask keeps it to one nomination even when it is impaired. A riot can still make it "
    "nominate.",
)


@on.candidacy(GOLEM)
def is_spent(s: State, use: Use, seat: Seat) -> bool:
    return seat == owner(s, use) and has(s.spent & ~s.suspended, use)


@on.nomination(GOLEM)
def crush(s: State, use: Use, nominator: Seat, nominee: Seat) -> bool:
    if nominator == owner(s, use) and present(s, use) and not has(s.spent, use):
        s.spent |= 1 << use
        if not counts_among(s, nominee, ANY_DEMON, kinds.REGISTER_DEMON, sober(s, use)):
            deaths.kill(s, use, nominee)
    return False
