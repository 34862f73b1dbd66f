from jinx_envs.engine import all_seats, has
from jinx_envs.games.clocktower.mechanics import effects, information
from jinx_envs.games.clocktower.mechanics.information import inverted, reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_among
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.effects import FOR_GOOD, RED_HERRING
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    DEMON,
    TOWNSFOLK,
    TROUBLE_BREWING,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

FORTUNE_TELLER = declare.character(
    5,
    "Fortune Teller",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "Every night it names two seats and hears whether a Demon is among them. One good seat, its "
    "red herring, also gives a yes.",
    lot=True,
    reminder="red herring",
)
READING = declare.topic(
    FORTUNE_TELLER,
    "seat seat answer",
    "is {0} or {1} a Demon? {2}",
    picks=2,
    leans=parts.AGAINST_IF_YES,
)
HERRING = kinds.kind(
    "red_herring",
    "number",
    about="A good seat that a Fortune Teller takes for a Demon; uniform.",
)


@on.arrival(FORTUNE_TELLER)
def draw_red_herring(s: State, use: Use) -> None:
    good = all_seats(s.players) & ~s.evil
    if good and not has(s.drunkards, use):
        herring = choices.choose_among(s, HERRING, good, 0)
        effects.place(s, use, RED_HERRING, 1 << herring, FOR_GOOD)


@declare.night(FORTUNE_TELLER, READING, first=56, other=76)
def act(s: State, use: Use, one: Seat, other: Seat) -> None:
    bend, herring = reliable(s, use), effects.marked(s, use, RED_HERRING)
    found = not inverted(s, use) and herring & (1 << one | 1 << other) != 0
    found = found or counts_among(s, one, ANY_DEMON, kinds.REGISTER_DEMON, bend) == 1
    found = found or counts_among(s, other, ANY_DEMON, kinds.REGISTER_DEMON, bend) == 1
    learn(s, use, READING, one, other, information.yes_or_no(s, use, 1 if found else 0))


@meaning.answer(READING)
def truly_a_demon(truth: meaning.Truth, one: Seat, other: Seat) -> bool:
    return DEMON in (truth.type(one), truth.type(other))
