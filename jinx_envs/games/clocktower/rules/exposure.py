"""The truth as numbers, for `state()` and so for critics."""

from jinx_envs.engine import Field, Floats, rule
from jinx_envs.games.clocktower.mechanics.grimoire import character_of
from jinx_envs.games.clocktower.model.effects import EXPIRY, SOURCE, STANDING, TARGETS, VOID
from jinx_envs.games.clocktower.model.plan import script_place
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import LOT, NONE


def exposed_fields(players: int, characters: int) -> list[Field]:
    return [
        Field("characters", (players, characters), "each seat's true character"),
        Field("truth", (players, 5), "whether it is evil, alive, drunk, poisoned, the holder"),
        Field("targets", (players, players), "whom its abilities are aimed at"),
    ]


@rule
def expose(s: State, out: Floats) -> int:
    n, characters = s.players, s.plan.characters
    for seat in range(n):
        out[seat * characters + script_place(s.plan, character_of(s, seat))] = 1
        at = n * characters + 5 * seat
        out[at] = s.evil >> seat & 1
        out[at + 1] = (s.alive | s.feigning) >> seat & 1
        out[at + 2] = s.drunk >> seat & 1
        out[at + 3] = s.poisoned >> seat & 1
        out[at + 4] = 1 if s.ability[LOT] != NONE and s.owner[LOT] == seat else 0
    for row in range(s.effect_count):
        source = s.effects[row, SOURCE]
        aimed = source != NONE and s.effects[row, EXPIRY] != STANDING and not s.effects[row, VOID]
        for seat in range(n if aimed else 0):
            if s.effects[row, TARGETS] >> seat & 1:
                out[n * (characters + 5) + s.owner[source] * n + seat] = 1
    return n * (characters + 5 + n)
