from jinx_envs.games.clocktower.model import declare
from jinx_envs.games.clocktower.model.terms import MINION, TROUBLE_BREWING

BARON = declare.character(
    20,
    "Baron",
    MINION,
    TROUBLE_BREWING,
    "With it in play, two more Outsiders are dealt in place of Townsfolk.",
    outsiders=[2],
    as_lot="It does nothing, since its moment has passed.",
)
