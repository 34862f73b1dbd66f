from jinx_envs.engine import has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import effects, information, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    living_demons,
    others,
    owner,
    sober,
    works,
)
from jinx_envs.games.clocktower.mechanics.messages import inform_all, learn
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.effects import MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    EXPERIMENTAL,
    MINION,
    NONE,
    Seat,
    SeatSet,
    TopicId,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

WRAITH = declare.character(
    122,
    "Wraith",
    MINION,
    EXPERIMENTAL,
    "It is told whom each other evil seat chooses at night. Every night it may also watch a seat, "
    "and hears whether that woke for an ability of its own; but one that did may notice, and be "
    "told who the Wraith is.",
    as_lot="Tonight the buyer is told whom each other evil seat chooses. It may also watch a "
    "seat, and hears whether that woke for an ability of its own; but one that did may notice, and "
    "be told who watched.",
)
WATCH = declare.topic(
    WRAITH,
    "seat",
    "I chose to watch {0}",
    picks=1,
    targets=parts.OTHERS | parts.OPTIONAL,
    prompt="If this seat wakes, it catches you one time in four.",
)
STIRRED = declare.topic(WRAITH, "seat answer", "did {0} wake? {1}", number=203, name="watch")
COMPANY = declare.topic(
    WRAITH,
    "place place",
    "I woke with {0}, who chose {1}",
    number=204,
    name="company",
    anytime=True,
)
CAUGHT = declare.topic(
    WRAITH,
    "seat",
    "I saw {0} awake, as the Wraith",
    number=205,
    name="caught",
    anytime=True,
    leans=parts.AGAINST,
)
GUESS = declare.topic(
    WRAITH,
    "seat",
    "as the Magician, I name {0} as the Wraith",
    number=206,
    name="guess",
    targets=parts.LIVING,
    per_day=1,
    anyone=True,
    needs="magician",
)
ORDER = declare.topic(
    WRAITH,
    "seat",
    "a Magician has found {0}, whom I must choose tonight",
    number=207,
    name="order",
    anytime=True,
    needs="magician",
)
NOTICED = kinds.kind(
    "wraith_noticed",
    "answer",
    about="Whether a seat that woke sees the Wraith watching; yes one time in four.",
)
MAGICIAN = declare.jinx(
    WRAITH,
    "magician",
    "Once a day a living Magician may declare a living seat to be the Wraith. If it is right, and "
    "the day has an execution, the Demon must choose that seat that night.",
)
declare.ruling(
    WRAITH,
    "Waking with evil means being told each seat that another evil seat picks. Opening its eyes "
    "means watching one seat for the night, at a risk of one in four if that seat wakes.",
    "A Demon that must choose a seat is told so, and its first pick is changed to that seat if it "
    "does not.",
)


@declare.night(WRAITH, WATCH, first=5, other=3)
def watch(s: State, use: Use, target: Seat) -> None:
    if target != NONE:
        effects.place(s, use, MARKED, 1 << target, effects.until_dawn(s))


@on.chosen(WRAITH)
def wake_too(s: State, use: Use, chooser: Use, seat: Seat) -> None:
    if has(s.evil & others(s, use), owner(s, chooser)) and works(s, use):
        learn(s, owner(s, use), COMPANY, owner(s, chooser), seat, NONE)


@rule
def is_watching(s: State, use: Use) -> bool:
    return effects.marked(s, use, MARKED) != 0


@declare.night(WRAITH, first=76.5, other=95.5, wakes=is_watching)
def report(s: State, use: Use) -> None:
    seat = lowest_bit(effects.marked(s, use, MARKED))
    woke = s.woke >> seat & 1
    learn(s, use, STIRRED, seat, information.yes_or_no(s, use, woke), NONE)
    if (
        woke
        and sober(s, use)
        and choices.choose_leaning(s, NOTICED, choices.YES_OR_NO, choices.NO, choices.YES, 4)
    ):
        learn(s, seat, CAUGHT, owner(s, use), NONE, NONE)


@rule
def compel(s: State, seats: SeatSet, topic: TopicId) -> None:
    """Have the Demon choose one of these seats tonight, and tell it so by `topic`."""
    seats &= s.alive
    if seats and not s.compelled:
        s.compelled = seats & -seats
        inform_all(s, living_demons(s) & ~s.untold, topic, lowest_bit(seats), NONE)


@declare.day(GUESS)
def guess(s: State, use: Use, seat: Seat) -> None:
    """A Wraith's memory holds the day on which it was found and, above that, by whom."""
    if character_of(s, seat) == WRAITH and has(jinxes.holders(s, MAGICIAN), use):
        s.memory[seat] = use << 8 | s.day


@on.execution(WRAITH)
def on_execution(s: State, use: Use, seat: Seat) -> None:
    finder = s.memory[use] >> 8
    found = s.memory[use] & 255 == s.day and seat != finder and has(s.alive, finder)
    if jinxes.applies(s, MAGICIAN, found):
        compel(s, 1 << owner(s, use) & ~(1 << seat), ORDER)


meaning.answer(STIRRED)(lambda truth, seat: truth.by_day().woke >> seat & 1)
meaning.true(COMPANY, ORDER)(meaning.as_told)
meaning.true(CAUGHT)(meaning.holds(WRAITH))
