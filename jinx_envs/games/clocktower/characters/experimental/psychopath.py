from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics import deaths, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import fails, owner, present
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXECUTION, EXPERIMENTAL, MINION, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

PSYCHOPATH = declare.character(
    119,
    "Psychopath",
    MINION,
    EXPERIMENTAL,
    "Once a day, before anyone has been nominated, it may declare a seat, which dies. Anyone may "
    "pretend to. An execution kills it only one time in three.",
    lot=True,
)
BLOW = declare.topic(PSYCHOPATH, "seat", "as the Psychopath, I strike {0}", per_day=1)
LOSES = kinds.kind(
    "psychopath_loses",
    "answer",
    about="Whether an executed Psychopath loses at rock, paper, scissors; yes one time in three.",
)
LIL_MONSTA = declare.jinx(
    PSYCHOPATH,
    "lilmonsta",
    "A Psychopath that is babysitting Lil' Monsta always dies when it is executed.",
)
declare.ruling(
    PSYCHOPATH,
    "Its game of rock, paper, scissors is left to chance, since neither player can do better than "
    "a uniform throw.",
)


@declare.day(BLOW)
def strike(s: State, use: Use, target: Seat) -> None:
    if not s.nominees and present(s, use):
        deaths.kill(s, use, target)


@on.dying(PSYCHOPATH)
def on_dying(s: State, use: Use, victim: Seat, cause: int) -> bool:
    if victim != owner(s, use) or cause != EXECUTION or fails(s, use):
        return False
    if jinxes.applies(s, LIL_MONSTA, has(s.sitter, victim)):
        return False
    return not choices.choose_leaning(s, LOSES, choices.YES_OR_NO, choices.NO, choices.YES, 3)
