from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import aim, doom, living, targets, working_uses
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import CURSE, State

SUMMARY = (
    "While four or more are alive it curses a seat each night, which dies if it nominates next day."
)


@rule
def in_force(s: State) -> bool:
    return living(s) >= 4


@rule
def act(s: State, use: int, target: int) -> None:
    aim(s, use, target)
    learn(s, use, cast.WITCH, target, NONE, NONE)


@rule
def cursed(s: State) -> int:
    return targets(s, working_uses(s, cast.WITCH)) if in_force(s) else 0


@rule
def on_nomination(s: State, nominator: int) -> None:
    if has(cursed(s), nominator):
        doom(s, nominator, CURSE)
