import numpy as np

from jinx_envs.games.clocktower.characters.bad_moon_rising import fool
from jinx_envs.games.clocktower.characters.experimental import lleech
from jinx_envs.games.clocktower.characters.sects_and_violets import artist
from jinx_envs.games.clocktower.mechanics import deaths, effects
from jinx_envs.games.clocktower.mechanics.grimoire import fails, owners, seats_of, working_uses
from jinx_envs.games.clocktower.model import catalogue, declare, meaning, parts
from jinx_envs.games.clocktower.model.effects import CANNOT_DIE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    BAD_MOON_RISING,
    NONE,
    TOWNSFOLK,
    TopicId,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

GOSSIP = declare.character(
    55,
    "Gossip",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "Once a day it may declare a piece of gossip: a question about the seats, with its own "
    "answer. If that answer is right, the Storyteller kills a seat that night. Anyone may pretend "
    "to gossip.",
    lot=True,
)
VICTIM = kinds.kind(
    "gossip_victim",
    "number",
    about="The living seat that a true Gossip kills; one that will really die, and is no Demon or "
    "host.",
)
declare.ruling(
    GOSSIP,
    "A statement is a public `declare gossip`, made while nominations are open: one of five of the "
    "Artist's questions (`is character`, `is evil`, `same team`, `in play`, `demon in`), with the "
    "speaker's own yes or no. So it can be a safe bet or a long shot, and a death that night tells "
    "the town which. Every living seat may make one a day. It is judged as it is spoken, and kills "
    "if the Gossip is alive and healthy at its turn that night.",
)

_QUESTIONS = np.array(
    [artist.IS_CHARACTER, artist.IS_EVIL, artist.SAME_TEAM, artist.IN_PLAY, artist.DEMON_IN]
)
_FIRST = 173


def _rumour(number: int, question: TopicId) -> TopicId:
    """One of the Artist's questions, to which the speaker gives the answer."""
    row = catalogue.TOPICS[question]
    form = " ".join(parts.PART_NAMES[part] for part in row.parts)
    name = row.name.removeprefix("artist ")
    return declare.topic(GOSSIP, form, f"I gossip: {row.says}", number=number, name=name, per_day=1)


RUMOURS = [_rumour(number, int(each)) for number, each in enumerate(_QUESTIONS, _FIRST)]


@declare.day(*RUMOURS)
def spread(s: State, use: Use, topic: TopicId, first: int, second: int, third: int) -> None:
    """Its memory holds the night that follows its last true statement."""
    yes = second if third == NONE else third
    if artist.holds(s, _QUESTIONS[topic - _FIRST], first, second, True) == (yes == 1):
        s.memory[use] = s.day + 1


@declare.night(GOSSIP, other=57, silent=True)
def act(s: State, use: Use) -> None:
    if s.memory[use] != s.day or fails(s, use):
        return
    # By default a death that the town will see, and that does not hand good the game.
    fools = owners(s, working_uses(s, fool.FOOL) & ~s.spent)
    spared = seats_of(s, ANY_DEMON) | lleech.hosts(s) | fools | effects.affected(s, CANNOT_DIE)
    usual = choices.prefer(s.alive & ~spared, s.alive & ~seats_of(s, ANY_DEMON))
    if s.alive:
        deaths.kill(s, use, choices.choose_among(s, VICTIM, s.alive | s.feigning, usual))


meaning.kills_by_night(GOSSIP)
