from jinx_envs.engine import count_bits, has
from jinx_envs.games.clocktower.mechanics import casting, effects, information
from jinx_envs.games.clocktower.mechanics.grimoire import seats_with
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.effects import DRUNK, FOR_GOOD
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_TOWNSFOLK,
    EXPERIMENTAL,
    NONE,
    TOWNSFOLK,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

VILLAGE_IDIOT = declare.character(
    93,
    "Village Idiot",
    TOWNSFOLK,
    EXPERIMENTAL,
    "Every night it names a seat and hears its team. Up to three may be dealt, and if there are "
    "several, one of them is drunk.",
    lot=True,
    tokens=3,
    reminder="the drunk one",
    as_lot="Tonight the buyer names a seat and hears its team.",
)
CHECK = declare.topic(
    VILLAGE_IDIOT, "seat answer", "is {0} evil? {1}", picks=1, leans=parts.AGAINST_IF_YES
)
EXTRAS = kinds.kind(
    "extra_idiots", "number", about="How many more Village Idiots are dealt; uniform."
)
TIPSY = kinds.kind(
    "idiot_drunk",
    "number",
    about="The drunk one of several Village Idiots; uniform, and afresh when a Pit-Hag makes "
    "another.",
)


@declare.arrangement(VILLAGE_IDIOT, 14)
def arrange(s: State) -> None:
    most = min(count_bits(casting.spare(s, ANY_TOWNSFOLK)), 2)
    for _ in range(choices.choose_among(s, EXTRAS, (2 << most) - 1, 0)):
        s.character[casting.any_seat(s, casting.spare(s, ANY_TOWNSFOLK))] = VILLAGE_IDIOT


@on.arrival(VILLAGE_IDIOT)
def choose_drunk(s: State, use: Use) -> None:
    """The last of them to arrive chooses for all. The drink ends if its seat changes character."""
    idiots = seats_with(s, VILLAGE_IDIOT)
    if not has(idiots, use) or count_bits(idiots) < 2 or idiots & s.arrived:
        return
    drunk = choices.choose_among(s, TIPSY, idiots, 0)
    for seat in range(s.players):
        if has(idiots, seat):
            effects.lift(s, seat, DRUNK)
    effects.place(s, drunk, DRUNK, 1 << drunk, FOR_GOOD)


@declare.night(VILLAGE_IDIOT, CHECK, first=67, other=85)
def act(s: State, use: Use, target: Seat) -> None:
    evil = counts_evil(s, target, reliable(s, use))
    learn(s, use, CHECK, target, information.yes_or_no(s, use, evil), NONE)


meaning.answer(CHECK)(meaning.is_evil)
meaning.loosens_setup(VILLAGE_IDIOT)
