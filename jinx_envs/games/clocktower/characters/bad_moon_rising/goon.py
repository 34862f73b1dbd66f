from jinx_envs.games.clocktower.mechanics import effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import fails, owner, present, team_of
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.effects import DRUNK, FIXED_TEAM
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, OUTSIDER, Seat, Use

GOON = declare.character(
    62,
    "Goon",
    OUTSIDER,
    BAD_MOON_RISING,
    "The first seat to choose it each night is at once drunk until dusk, and the Goon joins that "
    "seat's team. It is told when its team changes.",
)
declare.ruling(
    GOON,
    "A Goon lot moves its buyer to the chooser's team for good.",
)


@on.chosen(GOON)
def on_chosen(s: State, use: Use, chooser: Use, seat: Seat) -> None:
    """Its memory holds the last night on which it was chosen."""
    if seat != owner(s, use) or s.memory[use] == s.day or not present(s, use):
        return
    s.memory[use] = s.day
    if fails(s, use):
        return
    effects.aim(s, use, DRUNK, 1 << owner(s, chooser), effects.until_dusk(s, 0))
    team = team_of(s, owner(s, chooser))
    if team != team_of(s, seat) and not effects.marked(s, use, FIXED_TEAM):
        uses.turn(s, seat, team)


meaning.loosens_setup(GOON)
