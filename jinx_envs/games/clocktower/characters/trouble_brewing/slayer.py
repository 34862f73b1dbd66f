from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters.experimental import lleech
from jinx_envs.games.clocktower.mechanics.grimoire import doom, unspent_use, working_uses
from jinx_envs.games.clocktower.mechanics.messages import announce
from jinx_envs.games.clocktower.mechanics.registration import counts_among
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import SHOT, State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = "It has one public shot by day, which kills a Demon. Anyone may pretend to shoot."


@rule
def shots_allowed(s: State) -> int:
    """How many shots each seat may declare today. It rests on public facts, so anyone can bluff."""
    if s.lot == cast.SLAYER:
        return 2
    return 1 if has(s.plan.script, cast.SLAYER) else 0


@rule
def shoot(s: State, seat: int, target: int) -> None:
    announce(s, events.SHOT, seat, target, 0, 0)
    use = unspent_use(s, seat, cast.SLAYER)
    if use == NONE:
        return
    s.spent |= 1 << use
    if not has(working_uses(s, cast.SLAYER), use) or not has(s.alive, target):
        return
    if has(lleech.hosts(s), target) or counts_among(
        s, target, cast.DEMONS, st.REGISTER_DEMON, True
    ):
        doom(s, target, SHOT)
