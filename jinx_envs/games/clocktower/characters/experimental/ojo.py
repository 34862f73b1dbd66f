from jinx_envs.games.clocktower.mechanics import deaths
from jinx_envs.games.clocktower.mechanics.grimoire import fails, others, seats_with
from jinx_envs.games.clocktower.mechanics.messages import record
from jinx_envs.games.clocktower.model import declare
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import DEMON, EXPERIMENTAL, CharacterId, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

OJO = declare.character(
    131,
    "Ojo",
    DEMON,
    EXPERIMENTAL,
    "From the second night it names a character, and attacks a seat that has it. If none has, the "
    "Storyteller picks the seat.",
)
GAZE = declare.topic(OJO, "character", "I attacked the {0}", picks=1)
STRIKE = declare.topic(OJO, "seat", "I attacked {0}", number=217, name="attack", unseen=True)
declare.ruling(
    OJO,
    "It goes by true characters. One that is in play but dead wastes the night, and a miss kills "
    "at most one seat.",
)


@declare.night(OJO, GAZE, other=49)
def act(s: State, use: Use, character: CharacterId) -> None:
    holders = seats_with(s, character) | (s.sitter if s.unseated & bit_of(s.plan, character) else 0)
    living_ones = holders & (s.alive | s.feigning)
    if (holders and not living_ones) or fails(s, use):
        return
    if not holders:
        deaths.storyteller_attacks(s, use, STRIKE, s.alive & ~s.evil & others(s, use), 0)
        return
    victim = choices.choose_among(s, kinds.NIGHT_VICTIM, living_ones, others(s, use))
    record(s, use, STRIKE, victim)
    deaths.attack(s, use, victim)
