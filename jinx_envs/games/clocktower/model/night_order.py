"""The night order. A step is a topic: usually a character's own."""

import numpy as np

from jinx_envs.games.clocktower import cast as c
from jinx_envs.games.clocktower.topics import LLEECH_HOST

# A new Lleech takes a host at once, so that step follows each one that can make a Lleech.
FIRST_NIGHT = (
    *(LLEECH_HOST, c.XAAN, c.POISONER, c.SNAKE_CHARMER, LLEECH_HOST, c.WITCH, c.FEARMONGER),
    *(c.HARPY, c.PIXIE, c.WASHERWOMAN, c.LIBRARIAN, c.INVESTIGATOR, c.CHEF, c.EMPATH),
    *(c.FORTUNE_TELLER, c.BUTLER, c.DREAMER, c.SEAMSTRESS, c.NOBLE, c.BALLOONIST, c.SPY),
    *(c.HIGH_PRIESTESS, c.CHAMBERMAID),
)
OTHER_NIGHTS = (
    *(c.XAAN, c.POISONER, c.SNAKE_CHARMER, c.MONK, c.WITCH, c.FEARMONGER, c.HARPY),
    *(c.SCARLET_WOMAN, c.IMP, c.NO_DASHII, LLEECH_HOST, c.LLEECH, LLEECH_HOST, c.BARBER),
    *(LLEECH_HOST, c.RAVENKEEPER, c.PIXIE, c.WASHERWOMAN, c.LIBRARIAN, c.INVESTIGATOR, c.CHEF),
    *(c.EMPATH, c.FORTUNE_TELLER, c.UNDERTAKER, c.DREAMER, c.TOWN_CRIER, c.SEAMSTRESS, c.NOBLE),
    *(c.BALLOONIST, c.BUTLER, c.SPY, c.HIGH_PRIESTESS, c.CHAMBERMAID),
)

ORDER = np.full((2, len(OTHER_NIGHTS) + 1), c.NONE)
ORDER[0, : len(FIRST_NIGHT)], ORDER[1, : len(OTHER_NIGHTS)] = FIRST_NIGHT, OTHER_NIGHTS
