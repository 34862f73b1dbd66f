from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics import deaths, effects, information
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, others, owner
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import disguises, possible_teams, registered
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.effects import FOR_GOOD, MARKED
from jinx_envs.games.clocktower.model.plan import on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_GOOD,
    BAD_MOON_RISING,
    GOOD,
    NONE,
    TOWNSFOLK,
    CharacterId,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

GRANDMOTHER = declare.character(
    50,
    "Grandmother",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "On its first night it is shown another good seat, its grandchild, and that seat's character. "
    "If a Demon's attack kills the grandchild, it dies as well.",
    lot=True,
    reminder="grandchild",
)
KIN = declare.topic(GRANDMOTHER, "seat character", "my grandchild {0} is the {1}", leans=parts.FOR)
GRANDCHILD = kinds.kind(
    "grandchild",
    "number",
    about="Another good seat, or any other for a drunk or poisoned Grandmother; one that is truly "
    "good.",
)
declare.ruling(
    GRANDMOTHER,
    "A Grandmother dies at the same moment as her grandchild, but has none if she was impaired "
    "when she was shown one.",
)


@declare.night(GRANDMOTHER, first=58, other=72, when=ONCE)
def act(s: State, use: Use) -> None:
    good, sure = 0, reliable(s, use)
    for seat in range(s.players):
        good |= 1 << seat if has(possible_teams(s, seat), GOOD) or not sure else 0
    legal = choices.prefer(good & others(s, use), others(s, use))
    child = choices.choose_among(s, GRANDCHILD, legal, ~s.evil)
    shown = character_of(s, child) if sure else information.character(s, use, child)
    masks = disguises(s, child) & on_script(s.plan, ANY_GOOD) if has(s.evil, child) else 0
    if sure and masks:
        shown = registered(s, choices.choose_character(s, kinds.CLUE_CHARACTER, masks, 0), shown)
    effects.aim(s, use, MARKED, 1 << child, FOR_GOOD)
    learn(s, use, KIN, child, shown, NONE)


@on.death(GRANDMOTHER)
def grieve(s: State, use: Use, victim: Seat, cause: int) -> None:
    if deaths.is_attack(cause) and has(effects.marked(s, use, MARKED), victim):
        deaths.kill(s, use, owner(s, use))


@meaning.true(KIN)
def is_good_and_that(truth: meaning.Truth, child: Seat, character: CharacterId) -> bool:
    return not truth.evil(child) and truth.character(child) == character


meaning.fits(KIN)(meaning.another_seat)
