from jinx_envs.engine import lowest_bit
from jinx_envs.games.clocktower.mechanics.briefing import brief_demon, fresh_bluffs
from jinx_envs.games.clocktower.mechanics.grimoire import fails, undeceived
from jinx_envs.games.clocktower.model import declare
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_MINION, EXPERIMENTAL, OUTSIDER, Use
from jinx_envs.games.clocktower.storyteller import kinds

SNITCH = declare.character(
    116,
    "Snitch",
    OUTSIDER,
    EXPERIMENTAL,
    "On its first night every Minion is shown three good characters that are not in play, as "
    "bluffs.",
    briefs=True,
)
BLUFFS = kinds.kind(
    "minion_bluffs",
    "character",
    about="Each of the three bluffs of a Summoner, or of a Minion by a Snitch; as for `bluffs`, "
    "afresh for each seat.",
)


@declare.night(SNITCH, first=20, other=74.8, when=ONCE, silent=True)
def act(s: State, use: Use) -> None:
    minions = undeceived(s, ANY_MINION)
    minions = 0 if minions and fails(s, use) else minions
    while minions:
        brief_demon(s, lowest_bit(minions), 0, fresh_bluffs(s, BLUFFS))
        minions &= minions - 1
