from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import character_of
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_as
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.plan import bit_of, character_at, on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_EVIL,
    ANY_GOOD,
    SECTS_AND_VIOLETS,
    TOWNSFOLK,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

DREAMER = declare.character(
    24,
    "Dreamer",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "Every night it names another seat, and is shown a good and an evil character, of which that "
    "seat holds one.",
    lot=True,
)
DREAM = declare.topic(
    DREAMER, "seat good evil", "{0} is the {1} or the {2}", picks=1, targets=parts.OTHERS
)
DECOY = kinds.kind(
    "dreamer_decoy",
    "character",
    about="The Dreamer's wrong character; a bluff for an evil seat, else uniform.",
)
FALSE_DREAM = kinds.kind(
    "impaired_dream",
    "character",
    about="An impaired Dreamer's good character, then its evil one; uniform.",
)


@declare.night(DREAMER, DREAM, first=60, other=78)
def act(s: State, use: Use, target: Seat) -> None:
    goods, evils = on_script(s.plan, ANY_GOOD), on_script(s.plan, ANY_EVIL)
    if reliable(s, use):
        good = evil = counts_as(s, target, True)
        if is_a(evil, ANY_EVIL):
            good = choices.choose_character(s, DECOY, goods, s.bluffs)
        else:
            evil = choices.choose_character(s, DECOY, evils, 0)
    else:
        own = bit_of(s.plan, character_of(s, target))
        good = choices.choose_character(
            s, FALSE_DREAM, information.permitted(s, use, goods, own), 0
        )
        true = evils if good == character_of(s, target) else own
        evil = character_at(s.plan, information.inform(s, use, FALSE_DREAM, evils, true, 0, 0, 0))
    learn(s, use, DREAM, target, good, evil)


@meaning.true(DREAM)
def is_either(truth: meaning.Truth, seat: Seat, good: int, evil: int) -> bool:
    return truth.character(seat) in (good, evil)
