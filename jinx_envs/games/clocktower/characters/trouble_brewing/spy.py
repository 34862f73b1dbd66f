from jinx_envs.engine import all_seats, has, rule
from jinx_envs.games.clocktower.characters.experimental import magician
from jinx_envs.games.clocktower.characters.sects_and_violets import witch
from jinx_envs.games.clocktower.mechanics import ballots, effects, information, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, owner, owners, sober
from jinx_envs.games.clocktower.mechanics.messages import confide
from jinx_envs.games.clocktower.mechanics.uses import EVERY_USE
from jinx_envs.games.clocktower.model import declare, events, meaning, parts
from jinx_envs.games.clocktower.model.effects import (
    CANNOT_DIE,
    EXPIRY,
    KIND,
    RED_HERRING,
    SAFE,
    SOURCE,
    STANDING,
    TARGETS,
)
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_GOOD,
    DEMON,
    LOT,
    MINION,
    NONE,
    TROUBLE_BREWING,
    Seat,
    SeatSet,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

SPY = declare.character(
    18,
    "Spy",
    MINION,
    TROUBLE_BREWING,
    "Every night it is shown the Grimoire. Other abilities may take it for good, a Townsfolk or an "
    "Outsider.",
    passes_for=ANY_GOOD,
)
ENTRY = declare.topic(
    SPY, "seat character mark", "{0} is the {1}, marked {2}", leans=parts.AS_CHARACTER
)
HIDDEN = declare.topic(
    SPY,
    "seat",
    "{0}'s token is hidden, so is the Magician or a Demon",
    number=74,
    name="hidden",
    needs="magician",
)
declare.ruling(SPY, "The `grimoire` event gives -1 for a character that a Magician hides.")
EXCHANGE = kinds.kind(
    "impaired_grimoire",
    "number zero",
    about="Two seats whose characters an impaired Spy sees exchanged; the truth.",
)

MAGICIAN = declare.jinx(
    SPY,
    "magician",
    "While the Magician is alive and healthy, the Spy finds its token and the Demon's hidden.",
    told=False,
)
POPPY_GROWER = declare.jinx(
    SPY, "poppygrower", "While the Poppy Grower has its ability, the Spy is not shown the Grimoire."
)
_IMPAIRED = 1 << parts.IS_DRUNK | 1 << parts.IS_POISONED
_NEVER_HIDDEN = 1 << parts.IS_DEAD | 1 << parts.IS_HOLDER


@rule
def _protected(s: State) -> SeatSet:
    """By someone's choice. What a character has by nature gets no reminder token."""
    seats = 0
    for row in range(s.effect_count):
        shields = s.effects[row, KIND] == SAFE or s.effects[row, KIND] == CANNOT_DIE
        placed = s.effects[row, EXPIRY] != STANDING and s.effects[row, SOURCE] != NONE
        if shields and placed and effects.in_force(s, row):
            seats |= s.effects[row, TARGETS]
    return seats


@rule
def marks(s: State, seat: Seat) -> int:
    """All that the Grimoire truly shows beside a seat."""
    holder, masters = 0 if s.ability[LOT] == NONE else 1 << s.owner[LOT], 0
    for each in range(s.players):
        masters |= ballots.masters(s, each)
    by_mark = (  # in the order of `parts.MARKS`
        ~s.evil, s.evil, ~s.alive, s.drunk, s.poisoned, _protected(s), witch.cursed(s), masters,
        effects.marked_by(s, EVERY_USE, RED_HERRING), owners(s, s.spent), s.clue_seats, holder,
    )  # fmt: skip
    found = 0
    for mark in range(parts.MARK_COUNT):
        found |= (by_mark[mark] >> seat & 1) << mark
    return found


@rule
def may_look(s: State) -> bool:
    return not jinxes.working(s, POPPY_GROWER)


@declare.night(SPY, first=71, other=91, wakes=may_look)
def act(s: State, use: Use) -> None:
    jinxes.working(s, MAGICIAN)
    show_grimoire(s, use)


@rule
def show_grimoire(s: State, use: Use) -> None:
    spy, everyone, hidden = owner(s, use), all_seats(s.players), magician.hidden_from_spy(s)
    one = other = kinds.ZERO
    if not sober(s, use):
        one = choices.choose_fixed(s, EXCHANGE, everyone | 1 << kinds.ZERO, kinds.ZERO)
    if one != kinds.ZERO:
        other = information.inform(s, use, EXCHANGE, everyone & ~(1 << one), 0, 0, 0, 0)
    s.informed |= 1 << spy
    for seat in range(s.players):
        seen = marks(s, seat) & ~(_IMPAIRED if seat == spy and use != LOT else 0)
        token = other if seat == one else one if seat == other else seat
        character, shown = character_of(s, token), s.ability[token] + 0
        if has(hidden, seat):
            character, shown, seen = NONE, NONE, seen & _NEVER_HIDDEN
        confide(s, events.GRIMOIRE, spy, seat, character, shown, seen)


@meaning.true(ENTRY)
def is_so(truth: meaning.Truth, seat: Seat, character: int, mark: int) -> bool:
    if truth.character(seat) != character:
        return False
    if mark in (parts.IS_GOOD, parts.IS_EVIL_MARK):  # these need no replay
        return truth.evil(seat) == (mark == parts.IS_EVIL_MARK)
    return has(marks(truth.before_dawn(), seat), mark)


@meaning.fits(ENTRY)
def fits_the_town(town: meaning.Town, seat: Seat, character: int, mark: int) -> bool:
    if mark == parts.IS_DEAD:
        return not town.alive(seat)
    return mark != parts.IS_HOLDER or town.lot != NONE


@meaning.true(HIDDEN)
def is_magician_or_demon(truth: meaning.Truth, seat: Seat) -> bool:
    return truth.character(seat) == magician.MAGICIAN or truth.type(seat) == DEMON
