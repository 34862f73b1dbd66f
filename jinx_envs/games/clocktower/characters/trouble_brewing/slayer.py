from jinx_envs.engine import has
from jinx_envs.games.clocktower.characters.experimental import lleech
from jinx_envs.games.clocktower.mechanics import deaths, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import fails, sober
from jinx_envs.games.clocktower.mechanics.registration import counts_among
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    SHOT,
    TOWNSFOLK,
    TROUBLE_BREWING,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import kinds

SLAYER = declare.character(
    10,
    "Slayer",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "It has one public shot by day, which kills a Demon. Anyone may pretend to shoot.",
    lot=True,
)
LLEECH = declare.jinx(
    SLAYER, "lleech", "A Slayer's shot also kills the Lleech's host, and so the Lleech."
)


@on.shot(SLAYER)
def on_shot(s: State, use: Use, target: Seat) -> None:
    if not has(s.alive | s.feigning, target):
        return
    hit = jinxes.applies(s, LLEECH, has(lleech.hosts(s), target))
    hit = hit or counts_among(s, target, ANY_DEMON, kinds.REGISTER_DEMON, sober(s, use)) == 1
    if hit and not fails(s, use):
        deaths.doom(s, target, SHOT, use, 0)
