from jinx_envs.games.clocktower.mechanics import madness
from jinx_envs.games.clocktower.mechanics.grimoire import owner
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import OUTSIDER, SECTS_AND_VIOLETS, Use

MUTANT = declare.character(
    78,
    "Mutant",
    OUTSIDER,
    SECTS_AND_VIOLETS,
    "On a day when it speaks aloud as any Outsider, by a claim or a report, it may be executed in "
    "place of whoever the town chose.",
)
declare.ruling(
    MUTANT,
    "A seat speaks as a character when it claims it aloud, or reports aloud a clue or a choice of "
    "that ability, if the character is on the script. A Mutant that spoke as any Outsider today is "
    "in breach, even if it took that back. Once nominations close the Storyteller may execute it, "
    "in place of the seat on the block.",
)


@on.close(MUTANT)
def judge_madness(s: State, use: Use) -> bool:
    seat = owner(s, use)
    if s.memory[use] != s.day and madness.voiced_today(s, seat) & s.plan.of_type[OUTSIDER]:
        s.memory[use] = s.day
        madness.punish(s, use, seat)
    return False
