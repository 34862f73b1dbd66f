from jinx_envs.engine import lowest_bit, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.deaths import attack
from jinx_envs.games.clocktower.mechanics.grimoire import aim, present, targets, working_uses
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import ATTACK, State

SUMMARY = (
    "It first takes a host, which is poisoned, and from the second night attacks a seat. It "
    "cannot die while the host lives, and dies when the host does."
)


@rule
def take_host(s: State, use: int, host: int) -> None:
    aim(s, use, host)
    learn(s, use, topics.LLEECH_HOST, host, NONE, NONE)


@rule
def act(s: State, use: int, target: int) -> None:
    attack(s, use, target, ATTACK)


@rule
def victims(s: State, use: int) -> int:
    return targets(s, 1 << use) & ~s.safe


@rule
def hosts(s: State) -> int:
    """The hosts of living Lleeches, working or not."""
    seats, uses = 0, s.users[cast.LLEECH]
    while uses:
        use = lowest_bit(uses)
        uses &= uses - 1
        seats |= targets(s, 1 << use) if present(s, use) else 0
    return seats


@rule
def tied_to(s: State, hosts: int) -> int:
    """The seats whose life hangs on one of `hosts`."""
    seats, uses = 0, working_uses(s, cast.LLEECH)
    while uses:
        use = lowest_bit(uses)
        uses &= uses - 1
        seats |= 1 << s.owner[use] if targets(s, 1 << use) & hosts else 0
    return seats
