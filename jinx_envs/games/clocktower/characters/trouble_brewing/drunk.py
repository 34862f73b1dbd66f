from jinx_envs.games.clocktower.model import declare
from jinx_envs.games.clocktower.model.terms import ANY_TOWNSFOLK, OUTSIDER, TROUBLE_BREWING

DRUNK = declare.character(
    14,
    "Drunk",
    OUTSIDER,
    TROUBLE_BREWING,
    "It is shown a Townsfolk, and acts as one, but nothing that it does works.",
    believes=ANY_TOWNSFOLK,
    always_drunk=True,
    as_lot="It does nothing, since its moment has passed.",
)
