from jinx_envs.engine import lowest_bit
from jinx_envs.games.clocktower.mechanics import effects, jinxes, madness
from jinx_envs.games.clocktower.mechanics.grimoire import fails
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.effects import MAD
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    MINION,
    NONE,
    SECTS_AND_VIOLETS,
    CharacterId,
    Seat,
    Use,
)

CERENOVUS = declare.character(
    81,
    "Cerenovus",
    MINION,
    SECTS_AND_VIOLETS,
    "Every night it names a seat and a good character. Next day that seat must speak aloud as that "
    "character and as no other, or it may be executed in place of whoever the town chose.",
    lot=True,
    reminder="mad about being the {character}",
)
SPELL = declare.topic(
    CERENOVUS, "seat good", "I chose to make {0} mad about being the {1}", picks=2, also="goblin"
)
SUMMONS = declare.topic(
    CERENOVUS,
    "good",
    "the Cerenovus has made me mad about being the {0}",
    number=193,
    name="madness",
    told=True,
    also="goblin",
    notice="Cerenovus: today, claim the {0} aloud. If you do not, or if you claim or report aloud "
    "as another character, or tell of this, you may be executed.",
)
declare.ruling(
    CERENOVUS,
    "The mad seat must speak as the named character that day, and as no other; to report the "
    "madness is to speak as the Cerenovus. A breach is judged as the Mutant's is. With "
    "`talk_rounds=0` the test is waived.",
)


GOBLIN = declare.jinx(CERENOVUS, "goblin", "The Cerenovus may also name the Goblin.")


@declare.night(CERENOVUS, SPELL, first=42, other=27)
def act(s: State, use: Use, mad: Seat, character: CharacterId) -> None:
    effects.aim(s, use, MAD, 1 << mad, effects.until_dusk(s, 0))
    s.memory[use] = character
    jinxes.names(s, GOBLIN, character)
    if not fails(s, use):
        learn(s, mad, SUMMONS, character, NONE, NONE)


@on.close(CERENOVUS)
def judge_madness(s: State, use: Use) -> bool:
    mad = effects.marked(s, use, MAD)
    if mad and s.plan.talk_rounds:
        effects.lift(s, use, MAD)
        if madness.voiced_today(s, lowest_bit(mad)) != bit_of(s.plan, s.memory[use] + 0):
            madness.punish(s, use, lowest_bit(mad))
    return False
