from jinx_envs.games.clocktower.model import declare
from jinx_envs.games.clocktower.model.terms import ANY_EVIL, OUTSIDER, TROUBLE_BREWING

RECLUSE = declare.character(
    15,
    "Recluse",
    OUTSIDER,
    TROUBLE_BREWING,
    "It is good, but other abilities may take it for evil, a Minion or a Demon.",
    passes_for=ANY_EVIL,
)
