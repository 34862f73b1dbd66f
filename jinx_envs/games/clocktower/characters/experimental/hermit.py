from jinx_envs.engine import count_bits, lowest_bit
from jinx_envs.games.clocktower.characters.trouble_brewing import drunk
from jinx_envs.games.clocktower.mechanics import casting, uses
from jinx_envs.games.clocktower.mechanics.grimoire import owner
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.plan import bit_of, character_at
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_OUTSIDER, EXPERIMENTAL, OUTSIDER, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

HERMIT = declare.character(
    109,
    "Hermit",
    OUTSIDER,
    EXPERIMENTAL,
    "It has the ability of each other Outsider on the script, so with a Drunk or a Lunatic there "
    "it is shown what they would be. One Outsider fewer may be dealt.",
    grants=ANY_OUTSIDER,
    lot_lends=ANY_OUTSIDER,
    inherits=True,
    as_lot="Until dawn the buyer has the ability of each other Outsider on the script.",
)
HABIT = kinds.kind(
    "hermit_ability",
    "character",
    about="Each of a Hermit's abilities, on a script with more than five other Outsiders; uniform.",
)
declare.ruling(
    HERMIT,
    "It has at most five abilities. With the Drunk's, the Townsfolk ability that it is shown never "
    "works, and its others do. That comes before the Lunatic's token, and the Butler's limit "
    "before the Zealot's duty.",
    "As a lot it gives those abilities until dawn, but death and poison bear on them as on the "
    "buyer's own.",
)
_MOST = 5


@declare.arrangement(HERMIT, 13)
def arrange(s: State) -> None:
    count = count_bits(casting.dealt_as(s, ANY_OUTSIDER))
    if casting.spare(s, ANY_OUTSIDER):
        casting.set_outsiders(
            s, choices.choose_among(s, kinds.SETUP_OUTSIDERS, 0b11 << count >> 1, 0)
        )


@on.arrival(HERMIT)
def on_arrival(s: State, use: Use) -> None:
    left = s.plan.of_type[OUTSIDER] & ~bit_of(s.plan, HERMIT) & ~bit_of(s.plan, drunk.DRUNK)
    crowded = count_bits(left) > _MOST
    for _ in range(min(count_bits(left), _MOST)):
        number = choices.choose_among(s, HABIT, left, 0) if crowded else lowest_bit(left)
        left &= ~(1 << number)
        uses.lend(s, use, owner(s, use), character_at(s.plan, number))


meaning.loosens_setup(HERMIT)
