from jinx_envs.games.clocktower.mechanics.grimoire import works
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, EXECUTION, TOWNSFOLK, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

PACIFIST = declare.character(
    61,
    "Pacifist",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "The Storyteller may let a good seat survive its execution.",
    lot=True,
)
MERCY = kinds.kind(
    "pacifist_saves",
    "answer",
    about="Whether a Pacifist saves an executed seat; yes half the time, and after a first yes one "
    "time in six.",
)


@on.dying(PACIFIST)
def on_dying(s: State, use: Use, victim: Seat, cause: int) -> bool:
    """Its memory holds whether it has saved anyone, after which mercy is rarer."""
    if cause != EXECUTION or not works(s, use) or counts_evil(s, victim, True):
        return False
    one_in = 6 if s.memory[use] else 2
    saved = choices.choose_leaning(s, MERCY, choices.YES_OR_NO, choices.NO, choices.YES, one_in)
    s.memory[use] |= saved
    return saved == 1
