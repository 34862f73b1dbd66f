from jinx_envs.engine import has, lowest_bit, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import working_uses
from jinx_envs.games.clocktower.model.state import State

SUMMARY = "It takes the Demon's place if the Demon dies while at least five are alive."


@rule
def successor(s: State, alive_before: int) -> int:
    """The seat that takes over from a dead Demon, or NONE."""
    # The dying Demon counts among the five.
    uses = working_uses(s, cast.SCARLET_WOMAN) if alive_before >= 5 else 0
    while uses:  # a real one comes before the lot
        seat = s.owner[lowest_bit(uses)]
        if has(s.alive, seat):
            s.woke |= s.night << seat
            return seat
        uses &= uses - 1
    return NONE
