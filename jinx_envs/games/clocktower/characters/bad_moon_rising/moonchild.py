from jinx_envs.engine import lowest_bit
from jinx_envs.games.clocktower.mechanics import deaths, effects
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import ALWAYS
from jinx_envs.games.clocktower.model.effects import MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, OUTSIDER, Seat, Use

MOONCHILD = declare.character(
    65,
    "Moonchild",
    OUTSIDER,
    BAD_MOON_RISING,
    "On hearing of its own death it must declare a living seat, which dies that night if it was "
    "good. Anyone who dies may pretend to.",
    outlives=True,
)
CHOICE = declare.topic(
    MOONCHILD, "seat", "as the Moonchild, I choose {0}", targets=parts.LIVING, upon_death=True
)
declare.ruling(
    MOONCHILD,
    "Each seat that dies is at once offered `declare moonchild`, which names a living seat. One "
    "that believes it is the Moonchild cannot pass.",
)


@declare.day(CHOICE)
def curse(s: State, use: Use, target: Seat) -> None:
    """Whether it works is settled by night, so the mark is placed even if it is impaired."""
    if not counts_evil(s, target, True):
        effects.place(s, use, MARKED, 1 << target, effects.until_dawn(s))


@declare.night(MOONCHILD, other=71, when=ALWAYS, silent=True)
def act(s: State, use: Use) -> None:
    cursed = effects.marked(s, use, MARKED)
    if cursed:
        deaths.kill(s, use, lowest_bit(cursed))


meaning.kills_by_night(MOONCHILD)
