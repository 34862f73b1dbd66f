from jinx_envs.engine import all_seats, has
from jinx_envs.games.clocktower.mechanics import deaths, effects, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import fails, others, owner, works
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on, speech
from jinx_envs.games.clocktower.model.catalogue import GAINED_COPY, ONCE, OWN_COPY
from jinx_envs.games.clocktower.model.effects import ASLEEP
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    DEMON,
    EXPERIMENTAL,
    LOT,
    NONE,
    Seat,
    TopicId,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

YAGGABABBLE = declare.character(
    129,
    "Yaggababble",
    DEMON,
    EXPERIMENTAL,
    "On its first night it is given a phrase: to suspect, or to trust, a certain seat. For each "
    "time that it says so aloud by day, the Storyteller may attack a seat that night.",
    as_lot="Tonight the Storyteller may attack a seat.",
)
PHRASE = declare.topic(
    YAGGABABBLE,
    "number seat",
    "my phrase is to {0} {1}",
    labels=(("suspect", "trust"),),
    help="Say it aloud, with that very action, for each death that you want.",
)
STRIKE = declare.topic(
    YAGGABABBLE, "seat", "I attacked {0}", number=214, name="attack", unseen=True
)
VERB = kinds.kind(
    "yaggababble_verb",
    words=("suspect", "trust"),
    about="The verb of a Yaggababble's phrase; uniform.",
)
OBJECT = kinds.kind(
    "yaggababble_seat", "number", about="The seat in a Yaggababble's phrase; any other."
)
BY_DAY = kinds.kind(
    "yaggababble_day",
    "answer",
    about="Whether a Yaggababble's attack falls on a nominator by day; never.",
)
EXORCIST = declare.jinx(
    YAGGABABBLE, "exorcist", "A Yaggababble that the Exorcist chooses kills nobody that night."
)
declare.ruling(
    YAGGABABBLE,
    "The phrase is an ordinary statement, so the town can catch it by its repetition. As a lot, or "
    "with `talk_rounds=0`, nobody can speak in time, and it counts as said once.",
)
_KNOWN, _SAID = 1 << 5, 6  # its memory: the seat, the verb, this, and from this bit the times said


@declare.night(YAGGABABBLE, first=16, other=74.86, when=ONCE, copies=(OWN_COPY, GAINED_COPY))
def give_phrase(s: State, use: Use) -> None:
    verb = choices.choose_among(s, VERB, 0b11, 0)
    seat = choices.choose_among(s, OBJECT, all_seats(s.players), others(s, use))
    s.memory[use] = _KNOWN | verb << 4 | seat
    learn(s, use, PHRASE, verb, seat, NONE)


@on.speech(YAGGABABBLE)
def overhear(s: State, use: Use, speaker: Seat, listener: Seat, topic: TopicId, one: int) -> None:
    memory = s.memory[use]
    phrase = memory & _KNOWN and topic == speech.SUSPECT + (memory >> 4 & 1) and one == memory & 15
    if phrase and speaker == owner(s, use) and listener == NONE:
        s.memory[use] += 1 << _SAID


@on.nomination(YAGGABABBLE, last=True)
def strike_by_day(s: State, use: Use, nominator: Seat) -> bool:
    if (
        s.memory[use] >> _SAID
        and works(s, use)
        and choices.choose_fixed(s, BY_DAY, choices.YES_OR_NO, 0)
    ):
        s.memory[use] -= 1 << _SAID
        deaths.kill(s, use, nominator)
    return False


@declare.night(YAGGABABBLE, other=53, silent=True, aside=True)
def act(s: State, use: Use) -> None:
    times = s.memory[use] >> _SAID if s.plan.talk_rounds and use != LOT else 1
    barred = use != LOT and has(effects.affected(s, ASLEEP), owner(s, use))
    if not times or jinxes.applies(s, EXORCIST, barred) or fails(s, use):
        return
    taken = 0
    for _ in range(times):
        victim = deaths.storyteller_attacks(
            s, use, STRIKE, s.alive & ~s.evil & others(s, use), taken
        )
        taken |= 0 if victim == NONE else 1 << victim


@on.dawn(YAGGABABBLE)
def on_dawn(s: State, use: Use) -> None:
    s.memory[use] &= (1 << _SAID) - 1


meaning.true(PHRASE)(meaning.as_told)
