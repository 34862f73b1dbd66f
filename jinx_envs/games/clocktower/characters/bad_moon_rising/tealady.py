from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import living_neighbours, others, owner
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.effects import CANNOT_DIE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, TOWNSFOLK, Use

TEA_LADY = declare.character(
    59,
    "Tea Lady",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "While its nearest living neighbours are both good, neither of them can die.",
    lot=True,
)
declare.ruling(
    TEA_LADY,
    "A Tea Lady, an Exorcist and a Godfather go by true teams and types, which no Recluse or Spy "
    "bends.",
)


@on.change(TEA_LADY)
def on_change(s: State, use: Use) -> None:
    left, right = living_neighbours(s, owner(s, use))
    guests = (1 << left | 1 << right) & others(s, use)
    effects.sustain(s, use, CANNOT_DIE, 0 if guests & s.evil else guests)
