"""All that each seat has been told, summed up. Only `view.encoder` writes here."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from jinx_envs.engine import Ints
from jinx_envs.games.clocktower.model.terms import SEATS

MAX_WORDS, MAX_NUMBERS = 98, 480  # of one seat's view, for the largest game
DECLARATIONS = 5  # how many are kept of each seat's


@dataclass
class Views:
    asking: Annotated[Ints, SEATS, 7, np.int32]
    bits: Annotated[Ints, SEATS * MAX_WORDS, np.uint32]
    numbers: Annotated[Ints, SEATS * MAX_NUMBERS, np.uint8]
    declared: Annotated[Ints, SEATS * DECLARATIONS * 5, np.uint8]  # public, so stored only once
    doubled: int  # the same goes for the seats whose votes death does not spend
