"""The execution that may follow when a seat says aloud what it must not, or fails to say it."""

from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.mechanics import deaths
from jinx_envs.games.clocktower.mechanics.grimoire import fails, living, present, seats_of, team_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_DEMON, GOOD, NONE, CharacterSet, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

EXECUTED = kinds.kind(
    "madness_execution",
    "answer",
    about="Whether a Mutant, or a Cerenovus's target, is executed for a breach; yes for a living "
    "non-Demon with over four alive, unless it is evil and a seat is on the block.",
)


@rule
def voiced_today(s: State, seat: Seat) -> CharacterSet:
    return s.voiced[seat] if s.voiced_on[seat] == s.day else 0


@rule
def punish(s: State, use: Use, seat: Seat) -> None:
    """From a hook `on.close`, for a breach. A day has only one execution."""
    if s.voted_out == NONE or not present(s, use) or fails(s, use):
        return
    # By default it neither decides the game, nor lets evil save a seat on the block this way.
    harmless = has(s.alive & ~seats_of(s, ANY_DEMON), seat) and living(s) > 4
    usual = 1 if harmless and (team_of(s, seat) == GOOD or s.block == NONE) else 0
    if choices.choose_fixed(s, EXECUTED, choices.YES_OR_NO, usual):
        deaths.condemn(s, seat)
