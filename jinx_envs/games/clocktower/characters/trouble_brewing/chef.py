from jinx_envs.engine import count_bits, seat_after
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import ONCE, PASSES_FOR
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_EVIL, NONE, TOWNSFOLK, TROUBLE_BREWING, Use

CHEF = declare.character(
    3,
    "Chef",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "On its first night it hears how many times two evil seats are side by side.",
    lot=True,
)
PAIRS = declare.topic(CHEF, "number", "pairs of evil neighbours: {0}")


@declare.night(CHEF, first=54, other=74.5, when=ONCE)
def act(s: State, use: Use) -> None:
    bend, pairs = reliable(s, use), 0
    for seat in range(s.players):
        neighbour = seat_after(seat, 1, s.players)
        pairs += counts_evil(s, seat, bend) & counts_evil(s, neighbour, bend)
    pairs, most = min(pairs, parts.MAX_NUMBER), min(count_bits(s.evil), parts.MAX_NUMBER)
    learn(s, use, PAIRS, information.number(s, use, pairs, most), NONE, NONE)


@meaning.answer(PAIRS)
def true_pairs(truth: meaning.Truth) -> int:
    pairs = sum(truth.evil(seat) and truth.evil(truth.seats[seat - 1]) for seat in truth.seats)
    return min(pairs, parts.MAX_NUMBER)


@meaning.fits(PAIRS)
def few_enough(town: meaning.Town, pairs: int) -> bool:
    """A drunk Chef may hear as many pairs as there are evil seats. A disguise adds to the row."""
    abilities = [*town.script, town.lot]
    disguised = sum(bool(PASSES_FOR[each] & ANY_EVIL) for each in abilities)
    return town.loose_setup or pairs <= town.evil_seats + max(disguised - 1, 0)
