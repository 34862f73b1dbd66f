from jinx_envs.engine import all_seats, count_bits, has
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import others, seats_of
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    DEMON,
    EXPERIMENTAL,
    NONE,
    TOWNSFOLK,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

KNIGHT = declare.character(
    88,
    "Knight",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On its first night it is shown two other seats, of which neither is a Demon.",
    lot=True,
)
PAIR = declare.topic(KNIGHT, "seat seat", "neither {0} nor {1} is a Demon")
SHOWN = kinds.kind(
    "knight_seats",
    "number",
    about="Each of a Knight's two seats; uniform, but if it is impaired the second is a Demon "
    "three times in four.",
)
declare.ruling(
    KNIGHT, "Where fewer than two other seats are no Demon, as among Legion, it is shown itself."
)


@declare.night(KNIGHT, first=63, other=82.3, when=ONCE)
def act(s: State, use: Use) -> None:
    demons, seats, sure = seats_of(s, ANY_DEMON), others(s, use), reliable(s, use)
    seats = seats if count_bits(seats & ~demons) > 1 else all_seats(s.players)
    one = choices.choose_among(
        s, SHOWN, choices.prefer(seats & ~demons, seats) if sure else seats, ~demons
    )
    true = 0 if has(demons, one) else ~demons
    other = information.inform(s, use, SHOWN, seats & ~(1 << one), true, demons, ~demons, 4)
    learn(s, use, PAIR, one, other, NONE)


meaning.true(PAIR)(lambda truth, one, other: DEMON not in (truth.type(one), truth.type(other)))
