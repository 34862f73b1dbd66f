"""Information. All that may be false passes through `inform`; the rest are its common forms."""

from jinx_envs.engine import all_seats, has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    in_play,
    malfunction,
    others,
    owner,
    seats_with,
    sober,
)
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import could_be, counts_as, faces, registered
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.plan import bit_of, character_at, on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_TOWNSFOLK,
    GAINED,
    NONE,
    CharacterId,
    CharacterSet,
    Seat,
    TopicId,
    TypeSet,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds


@rule
def inverted(s: State, use: Use) -> bool:
    """Whether a use's information must be false. That spares a seat that only thinks it is one."""
    real = use >= GAINED or s.ability[use] == s.character[use]
    return has(s.misled, owner(s, use)) and real and is_a(s.ability[use] + 0, ANY_TOWNSFOLK)


@rule
def reliable(s: State, use: Use) -> bool:
    """Whether a use's information must be true. Only then do seats register falsely to it."""
    # A seat that has not heard of its new character asks with an ability that it has lost.
    return sober(s, use) and not has(s.untold, use) and not inverted(s, use)


@rule
def permitted(s: State, use: Use, possible: int, true: int) -> int:
    """Which of the `possible` answers a use may be given. All of them, if none would do."""
    legal = true if reliable(s, use) else ~true if inverted(s, use) else possible
    return choices.prefer(possible & legal, possible)


@rule
def inform(
    s: State, use: Use, kind: int, possible: int, true: int, usual: int, rare: int, one_in: int
) -> int:
    """Have the Storyteller give a `permitted` answer, and note it if it is not among the `true`.

    `usual`, `rare` and `one_in` are the default, as for `choices.choose_leaning`.
    """
    legal = permitted(s, use, possible, true)
    return checked(s, use, choices.choose_leaning(s, kind, legal, usual, rare, one_in), true)


@rule
def checked(s: State, use: Use, answer: int, true: int) -> int:
    """The last half of `inform`, for an answer whose default has weights of its own."""
    if not has(true, answer):
        malfunction(s, use)
    return answer


@rule
def _one_truth(s: State, use: Use, kind: int, possible: int, truth: int) -> int:
    """By default an unreliable answer is false three times in four."""
    if reliable(s, use):
        return truth
    return inform(s, use, kind, possible, 1 << truth, ~(1 << truth), 1 << truth, 4)


@rule
def number(s: State, use: Use, truth: int, most: int) -> int:
    """The number to give, from 0 to `most`."""
    return _one_truth(s, use, kinds.IMPAIRED_NUMBER, (2 << most) - 1, truth)


@rule
def yes_or_no(s: State, use: Use, truth: int) -> int:
    return _one_truth(s, use, kinds.IMPAIRED_YES_NO, choices.YES_OR_NO, truth)


@rule
def character(s: State, use: Use, seat: Seat) -> CharacterId:
    """The character to show for a seat."""
    truth = lowest_bit(bit_of(s.plan, counts_as(s, seat, reliable(s, use))))
    return character_at(s.plan, _one_truth(s, use, kinds.IMPAIRED_CHARACTER, s.plan.script, truth))


@rule
def _true_pair(
    s: State, use: Use, characters: CharacterSet, zero: int
) -> tuple[Seat, Seat, CharacterId]:
    matches, rest = could_be(s, characters), others(s, use)
    usual = choices.prefer(matches & rest, zero)
    seat = choices.choose_among(s, kinds.CLUE_SEAT, matches | zero, usual)
    if seat == kinds.ZERO:
        s.bent |= 1 if in_play(s) & characters else 0
        return NONE, NONE, NONE
    own = bit_of(s.plan, character_of(s, seat))
    shown = choices.choose_character(s, kinds.CLUE_CHARACTER, faces(s, seat) & characters, own)
    decoy = choices.choose_among(s, kinds.CLUE_DECOY, all_seats(s.players) & ~(1 << seat), rest)
    return seat, decoy, registered(s, shown, character_of(s, seat))


@rule
def _any_pair(
    s: State, use: Use, characters: CharacterSet, zero: int
) -> tuple[Seat, Seat, CharacterId]:
    everyone, rest, kind = all_seats(s.players), others(s, use), kinds.IMPAIRED_CLUE_SEAT
    true_zero = 0 if in_play(s) & characters else zero
    legal = permitted(s, use, characters | zero, true_zero)
    number = choices.choose_among(s, kinds.IMPAIRED_CLUE, legal, characters)
    if number == kinds.ZERO:
        checked(s, use, number, true_zero)
        return NONE, NONE, NONE
    shown = character_at(s.plan, number)
    holders = seats_with(s, shown)
    seat = choices.choose_among(s, kind, permitted(s, use, everyone, holders), rest)
    true = everyone if has(holders, seat) else holders
    return seat, inform(s, use, kind, everyone & ~(1 << seat), true, rest, 0, 0), shown


@rule
def show_one_of_two(
    s: State, use: Use, topic: TopicId, types: TypeSet, zero_topic: TopicId, may_be_zero: bool
) -> None:
    """Two seats, and a character of `types` that one of them is; or else that nobody is one."""
    characters, zero = on_script(s.plan, types), 1 << kinds.ZERO if may_be_zero else 0
    if reliable(s, use):
        seat, decoy, shown = _true_pair(s, use, characters, zero)
    else:
        seat, decoy, shown = _any_pair(s, use, characters, zero)
    if seat != NONE:
        s.clue_seats |= 1 << seat | 1 << decoy
    learn(s, use, zero_topic if seat == NONE else topic, seat, decoy, shown)
