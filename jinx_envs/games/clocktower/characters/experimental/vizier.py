from jinx_envs.engine import count_bits, has, rule
from jinx_envs.games.clocktower.mechanics import ballots, deaths, effects, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import (
    fails,
    owner,
    present,
    sober,
    working_uses,
    works,
)
from jinx_envs.games.clocktower.mechanics.messages import herald, learn
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.catalogue import ALWAYS
from jinx_envs.games.clocktower.model.effects import DRUNK, MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    EXECUTION,
    EXPERIMENTAL,
    LOT,
    MINION,
    NONE,
    Seat,
    Use,
)

VIZIER = declare.character(
    126,
    "Vizier",
    MINION,
    EXPERIMENTAL,
    "Everyone is told who it is, and nothing kills it by day. After a vote in which a good seat "
    "said yes, it may declare that the nominee is executed at once. Anyone may pretend to.",
)
DECREE = declare.topic(VIZIER, "", "as the Vizier, I have the last nominee executed now", per_day=5)
OFFICE = declare.topic(
    VIZIER,
    "seat",
    "{0} is the Vizier",
    number=211,
    name="office",
    heralded=True,
    leans=parts.AGAINST,
)
DISGRACE = declare.topic(
    VIZIER,
    "",
    "I have lost my power to execute",
    number=212,
    name="disgrace",
    anytime=True,
    needs="courtier preacher",
)
FEAR = declare.topic(
    VIZIER,
    "seat",
    "the Fearmonger chose {0}, whom I cannot execute",
    number=213,
    name="fear",
    anytime=True,
    needs="fearmonger",
)
ALSAAHIR, INVESTIGATOR = (
    declare.jinx(
        VIZIER, name.lower(), f"With the {name} on the script, the Vizier is not announced."
    )
    for name in ("Alsaahir", "Investigator")
)
COURTIER, PREACHER = (
    declare.jinx(
        VIZIER,
        name.lower(),
        f"A Vizier that the {name} stops is told so, and still cannot die by day.",
    )
    for name in ("Courtier", "Preacher")
)
POLITICIAN, ZEALOT = (
    declare.jinx(VIZIER, name.lower(), f"The {name}'s vote may count as evil to the Vizier.")
    for name in ("Politician", "Zealot")
)
FEARMONGER = declare.jinx(
    VIZIER,
    "fearmonger",
    "The Vizier is told whom the Fearmonger chooses, and cannot have that seat executed at once.",
)
MAGICIAN = declare.jinx(
    VIZIER,
    "magician",
    "With a Vizier in play the Magician does nothing, but the Vizier cannot have it executed at "
    "once.",
)
LIL_MONSTA = declare.jinx(
    VIZIER, "lilmonsta", "A Vizier that is babysitting Lil' Monsta dies when it is executed."
)
declare.ruling(
    VIZIER,
    "It decrees when the floor next opens, about the latest nomination. It is announced at the end "
    "of the first night on which it is sober, and a lot's buyer at the sale.",
)
_KNOWN, _DISGRACED = 1, 2  # its memory


@declare.night(VIZIER, first=79, other=98.5, silent=True)
def take_office(s: State, use: Use) -> None:
    if s.memory[use] & _KNOWN or not sober(s, use):
        return
    s.memory[use] |= _KNOWN
    if not jinxes.on_script(s, ALSAAHIR) | jinxes.on_script(s, INVESTIGATOR):
        herald(s, OFFICE, owner(s, use), NONE, NONE)


@on.arrival(VIZIER)
def on_arrival(s: State, use: Use) -> None:
    if use == LOT:
        take_office(s, use)


@rule
def _is_stopped(s: State, use: Use) -> bool:
    """Whether it has lost its ability in one of the two ways that leave it safe by day."""
    plied = has(effects.marked_by(s, working_uses(s, jinxes.other(COURTIER)), DRUNK), owner(s, use))
    preached = has(s.suspended & ~s.borrowed, use)
    return use != LOT and (
        jinxes.applies(s, COURTIER, plied) or jinxes.applies(s, PREACHER, preached)
    )


@declare.night(VIZIER, first=34.5, other=17.5, when=ALWAYS, silent=True)
def hear_of_disgrace(s: State, use: Use) -> None:
    stopped = present(s, use) and _is_stopped(s, use)
    if stopped and not s.memory[use] & _DISGRACED:
        learn(s, owner(s, use), DISGRACE, NONE, NONE, NONE)
    s.memory[use] = s.memory[use] & _KNOWN | (_DISGRACED if stopped else 0)


@on.chosen(VIZIER)
def on_chosen(s: State, use: Use, chooser: Use, seat: Seat) -> None:
    if works(s, use) and jinxes.names(s, FEARMONGER, s.ability[chooser] + 0):
        learn(s, owner(s, use), FEAR, seat, NONE, NONE)


@on.dying(VIZIER)
def on_dying(s: State, use: Use, victim: Seat, cause: int) -> bool:
    if s.night or victim != owner(s, use):
        return False
    if jinxes.applies(s, LIL_MONSTA, cause == EXECUTION and has(s.sitter, victim)):
        return False
    return _is_stopped(s, use) or not fails(s, use)


@declare.day(DECREE)
def decree(s: State, use: Use) -> None:
    good = s.votes & ~s.evil & ~s.tainted if s.nominees and not s.riot else 0
    if not good or s.voted_out == NONE or not present(s, use) or fails(s, use):
        return
    good &= ~jinxes.pass_for_evil(s, POLITICIAN, good) & ~jinxes.pass_for_evil(s, ZEALOT, good)
    feared = effects.marked_by(s, s.users[jinxes.other(FEARMONGER)] + 0, MARKED)
    immune = jinxes.applies(s, MAGICIAN, has(jinxes.holders(s, MAGICIAN), s.nominee))
    if good and not immune and not has(feared, s.nominee):
        deaths.condemn(s, s.nominee)
        s.block_nominator = s.ballots[count_bits(s.nominees) - 1, ballots.NOMINATOR]
        s.resume = g.CLOSE


meaning.true(OFFICE)(lambda truth, seat: truth.faithful or truth.character(seat) == VIZIER)
meaning.true(DISGRACE, FEAR)(meaning.as_told)
