from jinx_envs.engine import has
from jinx_envs.games.clocktower.characters.experimental import boffin, legion
from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    fails,
    sober,
    undeceived,
    uses_of,
)
from jinx_envs.games.clocktower.mechanics.messages import inform_all
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import SILENCED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_MINION,
    EXPERIMENTAL,
    NONE,
    TOWNSFOLK,
    Seat,
    Use,
)

PREACHER = declare.character(
    92,
    "Preacher",
    TOWNSFOLK,
    EXPERIMENTAL,
    "Every night it names a seat. A Minion so named is told, and loses its ability for as long as "
    "the Preacher keeps its own.",
    lot=True,
    reminder="preached",
    as_lot="Tonight the buyer names a seat. A Minion so named is told, and loses its ability "
    "until the next dusk.",
)
SERMON = declare.topic(PREACHER, "seat", "I preached to {0}", picks=1)
REBUKE = declare.topic(
    PREACHER, "", "the Preacher has chosen me", number=183, name="rebuke", told=True
)
declare.ruling(
    PREACHER,
    "Only a true Minion is silenced, and only in its Minion abilities. A Marionette is not told. "
    "As a lot it silences until the next dusk.",
)


@declare.night(PREACHER, SERMON, first=28, other=14)
def act(s: State, use: Use, target: Seat) -> None:
    character = character_of(s, target)
    if character == legion.LEGION and sober(s, use):
        legion.betray(s, use, target, legion.PREACHER)
    giver = has(s.borrowed, use) and uses_of(s, target, boffin.BOFFIN) != 0
    if is_a(character, ANY_MINION) and not giver and not fails(s, use):
        silenced = effects.marked(s, use, SILENCED) | 1 << target
        effects.aim(s, use, SILENCED, silenced, effects.while_held(s, use))
        inform_all(s, undeceived(s, ANY_MINION) & 1 << target, REBUKE, NONE, NONE)


meaning.true(REBUKE)(meaning.as_told)
