from jinx_envs.engine import all_seats
from jinx_envs.games.clocktower.mechanics import deaths, effects
from jinx_envs.games.clocktower.mechanics.grimoire import fails, others, sober
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.effects import FOR_GOOD, TAINTED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, TOWNSFOLK, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

LYCANTHROPE = declare.character(
    97,
    "Lycanthrope",
    TOWNSFOLK,
    EXPERIMENTAL,
    "From the second night it names a living seat. A good one dies, and then no attack kills that "
    "night. One good seat counts as evil, to it and to every clue.",
    reminder="counts as evil",
)
PREY = declare.topic(LYCANTHROPE, "seat", "I hunted {0}", picks=1, targets=parts.LIVING)
FAUX_PAW = kinds.kind(
    "lycanthrope_taint",
    "number",
    about="The good seat that a Lycanthrope makes count as evil; another seat.",
)
declare.ruling(
    LYCANTHROPE,
    "The one good seat counts as evil in team alone, and only to abilities that a Recluse could "
    "fool.",
)


@on.arrival(LYCANTHROPE)
def taint(s: State, use: Use) -> None:
    good = all_seats(s.players) & ~s.evil
    if good:
        effects.place(
            s, use, TAINTED, 1 << choices.choose_among(s, FAUX_PAW, good, others(s, use)), FOR_GOOD
        )


@declare.night(LYCANTHROPE, PREY, other=36)
def act(s: State, use: Use, target: Seat) -> None:
    if not counts_evil(s, target, sober(s, use)) and not fails(s, use):
        deaths.kill(s, use, target)
        s.truce = s.day


meaning.kills_by_night(LYCANTHROPE)
