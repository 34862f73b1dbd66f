"""What a participant's place in the order of joining decides."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple


class Sitting(NamedTuple):
    opponent: str
    seat: int


def condition_for(slot: int, conditions: int, together: int, seed: str) -> tuple[int, int]:
    """The condition of the participant in this slot, and their slot within it.

    A table's worth of people in a row get the same one, so that they need not wait for long. Each
    block of such runs has every condition once, in random order.
    """
    run, place = divmod(slot, together)
    block, turn = divmod(run, conditions)
    order = random.Random(f"{seed}/conditions/{block}").sample(range(conditions), conditions)
    return order[turn], block * together + place


def plan_for(
    slot: int, opponents: Sequence[str], seats: int, games: int, seed: str
) -> list[Sitting]:
    """The games of the participant in this slot, counted from 0, alone with one opponent.

    Slots come in blocks of `len(opponents) * seats`. A block draws one balanced list of games in
    random order, and each of its people plays that list with the opponents and the seats rotated
    by a different pair of steps. So at each place in the order, a block has every pairing once.
    """
    kinds = len(opponents)
    block, place = divmod(slot, kinds * seats)
    luck = random.Random(f"{seed}/{block}")
    names, chairs = luck.sample(opponents, kinds), luck.sample(range(seats), seats)

    def pairing(number: int) -> tuple[int, int]:
        # Both advance together. The seat skips one whenever the pairs would start to repeat.
        return number, number + number // math.lcm(kinds, seats)

    name_step, chair_step = pairing(place)
    return [
        Sitting(names[(name + name_step) % kinds], chairs[(chair + chair_step) % seats])
        for name, chair in map(pairing, luck.sample(range(games), games))
    ]
