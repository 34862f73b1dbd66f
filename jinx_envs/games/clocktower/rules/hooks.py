"""Where the game calls the characters. Every rule here is written from their declarations.

Each call names a use, so a lot runs the same code as the character that it copies.
"""

import numpy as np

from jinx_envs.games.clocktower import cast  # noqa: F401  (every character must have been declared)
from jinx_envs.games.clocktower.model import catalogue, on
from jinx_envs.games.clocktower.model.dispatch import round_of, switch
from jinx_envs.games.clocktower.model.terms import NONE

on_arrival = round_of(on.arrival)
on_briefing = round_of(on.briefing)
on_change = round_of(on.change)
on_chosen = round_of(on.chosen)
on_dawn = round_of(on.dawn)
on_shot = round_of(on.shot)
on_nomination = round_of(on.nomination)
on_close = round_of(on.close)
on_execution = round_of(on.execution)
on_dusk = round_of(on.dusk)
on_attack = round_of(on.attack)
on_dying = round_of(on.dying)
on_succession = round_of(on.succession)
on_own_death = round_of(on.own_death)
on_death = round_of(on.death)
on_verdict = round_of(on.verdict)
on_end = round_of(on.end)
on_settled = round_of(on.settled)
on_speech = round_of(on.speech)
on_candidacy = round_of(on.candidacy)
on_ballot = round_of(on.ballot)
on_hush = round_of(on.hush)
on_tally = round_of(on.tally)
on_vacancy = round_of(on.vacancy)
on_result = round_of(on.result)
arrange = switch("arrange", "s ability", {each.source: each.act for each in catalogue.ARRANGEMENTS})
ARRANGERS = np.array(
    [each.source for each in sorted(catalogue.ARRANGEMENTS, key=lambda each: each.rank)]
)
outsider_count = switch("outsider_count", "s ability usual legal", on.outsider_count.hooks, NONE)

by_day = switch("by_day", "s topic use first second third", catalogue.DAY_ACTS)


def _of_steps(field: str) -> dict[int, catalogue.Rule]:
    rules = (getattr(step, field) for step in catalogue.STEPS)
    return {number: each for number, each in enumerate(rules) if each}


at_night = switch("at_night", "s step use first second third", _of_steps("act"))
wakes = switch("wakes", "s step use", _of_steps("wakes"), True)
choosable = switch("choosable", "s step use", _of_steps("choosable"), -1)
actors = switch("actors", "s step copy", _of_steps("actors"), NONE)
