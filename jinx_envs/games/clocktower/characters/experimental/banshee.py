from jinx_envs.games.clocktower.mechanics import deaths, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import malfunction, owner, trigger
from jinx_envs.games.clocktower.mechanics.messages import announce, herald
from jinx_envs.games.clocktower.model import declare, events, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import TRIGGERED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, NONE, TOWNSFOLK, Use

BANSHEE = declare.character(
    106,
    "Banshee",
    TOWNSFOLK,
    EXPERIMENTAL,
    "If a Demon's attack kills it, everyone is told. From then on, though dead, it may nominate "
    "twice a day, and its yes counts as two votes and is never used up.",
    lot=True,
)
WAIL = declare.topic(
    BANSHEE, "seat", "the Banshee has awoken, and is {0}", heralded=True, leans=parts.FOR
)
VORTOX = declare.jinx(
    BANSHEE, "vortox", "A Banshee that the Vortox kills is announced truly, as any other is."
)
declare.ruling(
    BANSHEE,
    "The announcement names its seat. It always raises both hands, and nothing takes the power "
    "away, since the town would see that.",
)


@on.own_death(BANSHEE)
def on_own_death(s: State, use: Use, worked: bool, cause: int, killer: Use) -> None:
    if not deaths.by_a_demon(s, cause, killer):
        return
    if worked:
        jinxes.names(s, VORTOX, s.ability[killer] + 0)
        trigger(s, use)
    else:
        malfunction(s, use)


@declare.night(BANSHEE, other=63, when=TRIGGERED, silent=True)
def act(s: State, use: Use) -> None:
    seat = owner(s, use)
    s.doubled |= 1 << seat
    herald(s, WAIL, seat, NONE, NONE)
    announce(s, events.EMPOWERED, seat, 0, 0, 0)


meaning.true(WAIL)(meaning.as_told)
