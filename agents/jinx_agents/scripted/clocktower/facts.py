"""The form that all evidence takes, so that a world can be scored against it.

A fact measures something in a world, such as how many of some seats are evil. For each result it
holds a likelihood ratio: how much likelier the words are from a sound speaker than from a liar.
"""

from jinx_agents.scripted.clocktower.mind import MAX_EVIL, Mind, on_script
from jinx_envs.engine import all_seats, rule
from jinx_envs.games.clocktower import cast

# What a fact measures. EVIL_APART, plus a number of steps, counts the evil pairs that far apart.
EVIL_AMONG, EVIL_PAIRS, DEMON_AMONG, EVIL_APART = range(4)
DOUBT = 0.03  # the least chance that an honest report is wrong


@rule
def chance_of_demon(m: Mind, demon: int) -> float:
    return 1 / m.of_type[cast.DEMON] if on_script(m, demon) else 0.0


@rule
def chance_of_minion(m: Mind, minion: int) -> float:
    """How likely a Minion is to have been dealt."""
    if not on_script(m, minion):
        return 0.0
    return float(cast.USUAL_MINIONS[m.players] / m.of_type[cast.MINION])


@rule
def add_fact(m: Mind, speaker: int, measure: int, seats: int, none: float, some: float) -> None:
    """Add a fact with one ratio for a result of 0 and another for the rest."""
    fact = m.facts
    m.facts += 1
    m.speaker[fact], m.measure[fact], m.seats[fact], m.date[fact] = speaker, measure, seats, 0
    for result in range(MAX_EVIL + 1):
        m.ratio[fact, result] = some if result else none


@rule
def turned(m: Mind, team: int, measure: int) -> int:
    """A team moved round the circle by the steps that a measure of pairs spans."""
    steps = 1 if measure == EVIL_PAIRS else measure - EVIL_APART
    return (team | team << m.players) >> steps & all_seats(m.players)
