from jinx_envs.engine import count_bits, rule
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import living_demons
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EVIL, EXPERIMENTAL, GOOD, NONE, TOWNSFOLK, Use

GENERAL = declare.character(
    91,
    "General",
    TOWNSFOLK,
    EXPERIMENTAL,
    "Every night it hears which team the Storyteller thinks is ahead, or that neither is.",
    lot=True,
)
OUTLOOK = declare.topic(
    GENERAL,
    "number",
    "the team that is ahead: {0}",
    labels=(("good", "evil", "neither"),),
    help="Good's lead is its living seats that are sober and healthy, less two for each living "
    "evil seat, and one more if a living Demon was nominated the day before. From 2 up good is "
    "ahead, and below 0 evil is.",
)
declare.ruling(
    GENERAL,
    "The Storyteller's opinion is a score. It starts from the living good seats that are not "
    "impaired, takes two for each living evil seat, and adds one if a living Demon was nominated "
    "that day. Good is ahead from 2 up, and evil below 0.",
)
_NEITHER = 2


@rule
def leader(s: State) -> int:
    alive, evil = s.alive | s.feigning, s.evil | s.framed
    lead = count_bits(alive & ~evil & ~s.impaired) - 2 * count_bits(alive & evil)
    lead += 1 if living_demons(s) & s.nominees else 0
    return GOOD if lead >= 2 else EVIL if lead < 0 else _NEITHER


@declare.night(GENERAL, first=74, other=93)
def act(s: State, use: Use) -> None:
    s.memory[use] = leader(s)
    learn(s, use, OUTLOOK, information.number(s, use, leader(s), _NEITHER), NONE, NONE)


@meaning.answer(OUTLOOK)
def true_leader(truth: meaning.Truth) -> int:
    s = truth.before_dawn()
    return int(s.memory[truth.use()]) if truth.real and truth.use() != NONE else leader(s)
