from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics import effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, owner, team_of
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.effects import FIXED_TEAM
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EVIL, EXPERIMENTAL, OUTSIDER, Seat, Use

OGRE = declare.character(
    110,
    "Ogre",
    OUTSIDER,
    EXPERIMENTAL,
    "On its first night it names another seat and joins that seat's team, however drunk or "
    "poisoned it is. It is not told which team that is.",
)
FRIEND = declare.topic(OGRE, "seat", "I joined the team of {0}", picks=1, targets=parts.OTHERS)
SPY = declare.jinx(OGRE, "spy", "The Spy always counts as evil to the Ogre.")
RECLUSE = declare.jinx(OGRE, "recluse", "An Ogre that turns evil through the Recluse is told so.")
declare.ruling(
    OGRE,
    "It bids as the team that it believes it is on. It does not follow its friend's later changes "
    "of team.",
)


@declare.night(OGRE, FRIEND, first=72, other=91.5, when=ONCE)
def act(s: State, use: Use, friend: Seat) -> None:
    seat, character = owner(s, use), character_of(s, friend)
    if has(s.hollow, use) or effects.marked(s, use, FIXED_TEAM):
        return
    team = EVIL if jinxes.names(s, SPY, character) else counts_evil(s, friend, True)
    if (
        team > team_of(s, friend)
        and team > team_of(s, seat)
        and jinxes.names(s, RECLUSE, character)
    ):
        uses.turn(s, seat, team)
    else:
        uses.turn_unawares(s, seat, team)


meaning.loosens_setup(OGRE)
