from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics import effects, information, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    in_play,
    others,
    owner,
    seats_of,
    works,
)
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import could_be, disguises, registered
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.effects import FOR_GOOD, MARKED
from jinx_envs.games.clocktower.model.plan import bit_of, character_at, on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_TOWNSFOLK,
    EXPERIMENTAL,
    GAINED,
    LOT,
    NONE,
    TOWNSFOLK,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

PIXIE = declare.character(
    28,
    "Pixie",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On its first night it is shown a Townsfolk in play. If its latest public claim is that "
    "character when that seat dies, it gains the ability, and is not told.",
    lot=True,
    reminder="shown to the Pixie",
    grants=ANY_TOWNSFOLK,
    as_lot="Tonight the buyer is shown a Townsfolk in play.",
)
SIGHTING = declare.topic(PIXIE, "townsfolk", "the {0} is in play")
HOLDER = kinds.kind(
    "pixie_seat",
    "number",
    about="The Townsfolk behind a Pixie's clue; any but the Pixie.",
)
SHOWN = kinds.kind(
    "pixie_character",
    "character",
    about="The Townsfolk shown for a Spy, or to a drunk or poisoned Pixie; any for a Spy, else one "
    "not in play.",
)
declare.ruling(
    PIXIE,
    "When the seat behind its clue dies, the Pixie's last public `claim` must be the character "
    "that it was shown. With `talk_rounds=0` nobody can claim, and the test is waived.",
)


@declare.night(PIXIE, first=47, other=74.1, when=ONCE)
def act(s: State, use: Use) -> None:
    townsfolk, real = on_script(s.plan, ANY_TOWNSFOLK), seats_of(s, ANY_TOWNSFOLK)
    matches = could_be(s, townsfolk) if reliable(s, use) else 0
    if matches:
        holder = choices.choose_among(
            s, HOLDER, matches, choices.prefer(real & others(s, use), real)
        )
        shown = character_of(s, holder)
        if disguises(s, holder) & townsfolk:
            face = choices.choose_character(s, SHOWN, townsfolk, bit_of(s.plan, shown))
            shown = registered(s, face, shown)
        if use != LOT:  # a lot is gone before it could earn anything
            effects.place(s, use, MARKED, 1 << holder, FOR_GOOD)
            s.memory[use] = shown
    else:
        number = information.inform(s, use, SHOWN, townsfolk, in_play(s), ~in_play(s), 0, 0)
        shown = character_at(s.plan, number)
    learn(s, use, SIGHTING, shown, NONE, NONE)


@on.death(PIXIE)
def on_death(s: State, use: Use, victim: Seat) -> None:
    mad = s.claimed[owner(s, use)] == 1 + s.memory[use] or not s.plan.talk_rounds
    if mad and has(effects.marked(s, use, MARKED), victim) and works(s, use):
        # A Pixie's ability that was itself gained gives way to the one that it earns.
        kept = use < GAINED or has(s.borrowed, use)
        uses.gain(s, use if kept else s.granter[use] + 0, s.memory[use] + 0)


meaning.true(SIGHTING)(meaning.in_play)
