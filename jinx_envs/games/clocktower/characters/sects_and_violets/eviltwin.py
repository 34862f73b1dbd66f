from jinx_envs.engine import all_seats, has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    declare_winner,
    fails,
    living,
    owner,
    present,
    seats_of,
    sober,
)
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.effects import FOR_GOOD, MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_TOWNSFOLK,
    EVIL,
    GOOD,
    LOT,
    MINION,
    NONE,
    SECTS_AND_VIOLETS,
    CharacterId,
    Seat,
    SeatSet,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

EVIL_TWIN = declare.character(
    80,
    "Evil Twin",
    MINION,
    SECTS_AND_VIOLETS,
    "It has a twin on the other team, and each is shown the other. Executing the good one of them "
    "wins the game for evil, and good cannot win while both are alive.",
    reminder="twin",
    as_lot="Tonight the buyer gets a twin on the other team, and each is shown the other. Until "
    "the next dusk, executing the good one wins the game for evil, and good cannot win while both "
    "are alive.",
)
TWIN = declare.topic(EVIL_TWIN, "seat character", "my twin is {0}, who is the {1}")
SIBLING = declare.topic(
    EVIL_TWIN,
    "seat",
    "{0} is my twin, and has the Evil Twin's ability",
    number=192,
    name="sibling",
    told=True,
    notice="Evil Twin: {0} is on the other team. Evil wins if the good one of you is executed.",
)
CHOSEN = kinds.kind(
    "eviltwin_seat",
    "number",
    about="An Evil Twin's twin, on the other team; a living Townsfolk, but with four or fewer "
    "alive a dead seat or a Demon.",
)
declare.ruling(
    EVIL_TWIN,
    "An Evil Twin is given a new twin at night if the two come to share a team. They are shown "
    "each other even while it is impaired. As a lot it pairs them that night, until the next dusk.",
)


@rule
def opponents(s: State, use: Use) -> SeatSet:
    return all_seats(s.players) & (~s.evil if has(s.evil, owner(s, use)) else s.evil)


@rule
def lacks_a_twin(s: State, use: Use) -> bool:
    """One that has joined its team no longer counts."""
    return not effects.marked(s, use, MARKED) & opponents(s, use)


@rule
def can_be_paired(s: State, use: Use) -> bool:
    return lacks_a_twin(s, use) and opponents(s, use) != 0


@declare.night(EVIL_TWIN, first=40, other=(28.5, 74.3), wakes=can_be_paired)
def act(s: State, use: Use) -> None:
    seats = opponents(s, use)
    usual = choices.prefer(seats & s.alive & seats_of(s, ANY_TOWNSFOLK), s.alive)
    if living(s) <= 4:  # good has no time left for two executions
        usual = ~s.alive | seats_of(s, ANY_DEMON)
    twin = choices.choose_among(s, CHOSEN, seats, usual)
    effects.place(s, use, MARKED, 1 << twin, effects.until_dusk(s, 0) if use == LOT else FOR_GOOD)
    learn(s, use, TWIN, twin, character_of(s, twin), NONE)
    learn(s, twin, SIBLING, owner(s, use), NONE, NONE)


@on.execution(EVIL_TWIN)
def on_execution(s: State, use: Use, seat: Seat) -> None:
    pair = effects.marked(s, use, MARKED) | 1 << owner(s, use)
    fatal = has(pair & ~s.evil, seat) and not lacks_a_twin(s, use)
    if fatal and present(s, use) and not fails(s, use):
        declare_winner(s, EVIL)


@rule
def _bars_good(s: State, use: Use) -> bool:
    pair = effects.marked(s, use, MARKED) | 1 << owner(s, use)
    both_live = not pair & ~(s.alive | s.feigning) and not lacks_a_twin(s, use)
    return both_live and sober(s, use)


@rule
def any_bars_good(s: State) -> bool:
    rest = s.users[EVIL_TWIN] + 0
    while rest and not _bars_good(s, lowest_bit(rest)):
        rest &= rest - 1
    return rest != 0


@on.verdict(EVIL_TWIN, last=True, lingering=True)
def on_verdict(s: State, use: Use, teams: int) -> int:
    return teams & ~(1 << GOOD) if _bars_good(s, use) else teams


@meaning.true(TWIN)
def is_opposed(truth: meaning.Truth, seat: Seat, character: CharacterId) -> bool:
    return truth.character(seat) == character and truth.evil(seat) != truth.evil(truth.speaker)


meaning.fits(TWIN, SIBLING)(meaning.another_seat)
