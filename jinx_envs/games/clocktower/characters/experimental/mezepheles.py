from jinx_envs.engine import has, lowest_bit
from jinx_envs.games.clocktower.mechanics import effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import fails
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.effects import MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    EVIL,
    EXPERIMENTAL,
    LINGERING,
    LOT,
    MINION,
    NONE,
    USES,
    Seat,
    TopicId,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

MEZEPHELES = declare.character(
    118,
    "Mezepheles",
    MINION,
    EXPERIMENTAL,
    "On its first night it is given a password of two numbers. The first good seat to repeat that "
    "in a report, aloud or in a whisper, turns evil that night.",
    reminder="said the password",
    as_lot="Tonight the buyer is given a password of two numbers. The first good seat to repeat "
    "that in a report next day, aloud or in a whisper, turns evil at dusk.",
)
PASSWORD = declare.topic(
    MEZEPHELES,
    "number number",
    "the password is {0}, {1}",
    help="A good seat that reports the true password turns evil, and is told so that night.",
)
DIGIT = kinds.kind(
    "mezepheles_password",
    "number",
    about="Each number of a Mezepheles's password; uniform from 0 to 7.",
)
declare.ruling(
    MEZEPHELES,
    "The word is one of 64 reports, so nobody says it by accident: a seat has to be told it, and "
    "choose to change sides. With `talk_rounds=0` nobody can.",
    "As a lot it gives the password that night, and a seat that says it next day turns at dusk.",
)
_KNOWN, _SAID = 1 << 6, 1 << 7  # in its memory, above the two numbers


@declare.night(MEZEPHELES, first=45, other=74.85, when=ONCE)
def give_password(s: State, use: Use) -> None:
    one, other = choices.choose_among(s, DIGIT, 255, 0), choices.choose_among(s, DIGIT, 255, 0)
    s.memory[use] = _KNOWN | one << 3 | other
    if use == LOT:  # an effect is what keeps a lot past dawn
        effects.place(s, use, MARKED, 0, effects.until_dusk(s, 0))
    learn(s, use, PASSWORD, one, other, NONE)


@on.speech(MEZEPHELES)
def overhear(s: State, use: Use, speaker: Seat, topic: TopicId, one: int, other: int) -> None:
    if (
        topic == PASSWORD
        and s.memory[use] == _KNOWN | one << 3 | other
        and not has(s.evil, speaker)
    ):
        s.memory[use] |= _SAID
        expiry = effects.until_dusk(s, 0) if use >= LOT else effects.until_dawn(s)
        effects.place(s, use, MARKED, 1 << speaker, expiry)


@declare.night(MEZEPHELES, other=31, silent=True, aside=True)
def convert(s: State, use: Use) -> None:
    speakers = effects.marked(s, use, MARKED) & ~s.evil
    if speakers and not fails(s, use):
        uses.turn(s, lowest_bit(speakers), EVIL)


@on.dusk(MEZEPHELES, lingering=True)
def on_dusk(s: State, use: Use) -> None:
    if use >= LINGERING:
        convert(s, use)


meaning.true(PASSWORD)(
    lambda truth, one, other: any(
        s.ability[use] == MEZEPHELES and s.memory[use] & ~_SAID == _KNOWN | one << 3 | other
        for s in [truth.before_dawn()]
        for use in range(USES)
    )
)
meaning.loosens_setup(MEZEPHELES)
