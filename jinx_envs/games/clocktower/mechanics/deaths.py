"""A Demon's attack."""

from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters.trouble_brewing import mayor, monk, soldier
from jinx_envs.games.clocktower.mechanics.grimoire import doom, sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import ATTACK, State


@rule
def safe_seats(s: State) -> int:
    """The seats that a Demon cannot harm."""
    return monk.protected(s) | soldier.armoured(s)


@rule
def attack(s: State, use: int, target: int, cause_if_self: int) -> None:
    learn(s, use, s.ability[use], target, NONE, NONE)
    mortal = s.alive & ~safe_seats(s)
    if not sober(s, use) or not has(mortal, target):
        return
    victim = mayor.redirect(s, target)
    if has(mortal, victim):
        doom(s, victim, cause_if_self if victim == target == s.owner[use] else ATTACK)
