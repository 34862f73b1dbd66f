"""Set-up: the cast and the seating."""

from jinx_envs.engine import Ints, all_seats, count_bits, has, lowest_bit, refuse, rule, take_preset
from jinx_envs.engine.chance import UNSET
from jinx_envs.games.clocktower.mechanics import casting, effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    in_play,
    seats_of,
    seats_with,
    team_of,
)
from jinx_envs.games.clocktower.mechanics.uses import become, show_tokens
from jinx_envs.games.clocktower.model import on
from jinx_envs.games.clocktower.model.catalogue import BELIEVES, HEARS, NO_SHIFT, OUTSIDER_SHIFTS
from jinx_envs.games.clocktower.model.plan import bit_of, character_at
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_EVIL,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    DEMON,
    GOLD,
    MAX_SCRIPT,
    MINION,
    NONE,
    OUTSIDER,
    TOWNSFOLK,
    USES,
    USUAL_MINIONS,
    USUAL_OUTSIDERS,
    CharacterId,
    CharacterSet,
)
from jinx_envs.games.clocktower.rules import hooks
from jinx_envs.games.clocktower.storyteller import choices, kinds

_TRIES = 400  # at random Minions, until they fit the characters that the caller fixed
_CHOOSES_COUNT = on.outsider_count.number


@rule
def _outsider_pool(s: State, townsfolk: int) -> CharacterSet:
    """The Outsiders that can be dealt. One that is shown a Townsfolk needs one to spare."""
    pool = rest = s.plan.of_type[OUTSIDER]
    while rest and count_bits(s.plan.of_type[TOWNSFOLK]) <= townsfolk:
        if BELIEVES[character_at(s.plan, lowest_bit(rest))] == ANY_TOWNSFOLK:
            pool &= ~(1 << lowest_bit(rest))
        rest &= rest - 1
    return pool


@rule
def _fillable(s: State, good: int, wanted: CharacterSet) -> int:
    """The numbers of Outsiders that the script can fill with all of `wanted` dealt."""
    counts, all_townsfolk = 0, s.plan.of_type[TOWNSFOLK]
    wanted_outsiders = wanted & s.plan.of_type[OUTSIDER]
    for outsiders in range(good + 1):
        pool, townsfolk = _outsider_pool(s, good - outsiders), good - outsiders
        fits = count_bits(wanted_outsiders) <= outsiders <= count_bits(pool)
        fits = fits and count_bits(wanted & all_townsfolk) <= townsfolk <= count_bits(all_townsfolk)
        if fits and not wanted_outsiders & ~pool:
            counts |= 1 << outsiders
    return counts


@rule
def _outsider_counts(s: State, evil: CharacterSet, usual: int, possible: int) -> int:
    """The numbers of Outsiders that the evil characters dealt call for, as a set.

    A Sentinel adds their neighbours. If the script can fill none of them, each gives way to the
    nearest towards the usual number.
    """
    called, zero = 1 << 24, 24 - usual  # held high, so that it can fall below 0
    while evil:
        shifts, shifted = OUTSIDER_SHIFTS[character_at(s.plan, lowest_bit(evil))], 0
        evil &= evil - 1
        while shifts:
            shifted |= called << lowest_bit(shifts) >> NO_SHIFT
            shifts &= shifts - 1
        called = choices.prefer(shifted, called)
    counts = casting.with_sentinel(s, called) >> zero & possible
    rest = 0 if counts else called
    while rest:
        count = max(lowest_bit(rest) - zero, 0)
        rest &= rest - 1
        while count != usual and not has(possible, count):
            count += 1 if count < usual else -1
        counts |= 1 << count
    return counts


@rule
def _first_with(s: State, characters: CharacterSet, column: Ints, bits: int) -> CharacterSet:
    """The first of `characters` that has any of `bits` in a column of the catalogue, as a set."""
    while characters and not column[character_at(s.plan, lowest_bit(characters))] & bits:
        characters &= characters - 1
    return characters & -characters


@rule
def _fill(s: State, dealt: CharacterSet, pool: CharacterSet, count: int) -> CharacterSet:
    while count_bits(dealt & pool) < count:
        dealt |= 1 << choices.choose_among(s, kinds.DEAL, pool & ~dealt, 0)
    return dealt


@rule
def _fill_good(s: State, dealt: CharacterSet, good: int, outsiders: int) -> CharacterSet:
    dealt = _fill(s, dealt, _outsider_pool(s, good - outsiders), outsiders)
    return _fill(s, dealt, s.plan.of_type[TOWNSFOLK], good - outsiders)


@rule
def _bringer(s: State, dealt: CharacterSet) -> CharacterSet:
    """The Townsfolk among `dealt` that may bring one more Outsider, if any."""
    return _first_with(s, dealt & s.plan.of_type[TOWNSFOLK], OUTSIDER_SHIFTS, 2 << NO_SHIFT)


@rule
def _deal_good(
    s: State, wanted: CharacterSet, good: int, outsiders: int, fitting: int
) -> CharacterSet:
    """Fill the good seats, with one more Outsider if a Townsfolk among them brings it."""
    may_stay = has(fitting, outsiders)
    dealt = _fill_good(s, wanted, good, outsiders) if may_stay else wanted
    bringer = _bringer(s, dealt)
    spare = dealt & s.plan.of_type[TOWNSFOLK] & ~wanted & ~bringer
    may_add = has(fitting, outsiders + 1) and (spare != 0 or not may_stay)
    answers = (1 if may_stay else 0) | (2 if may_add else 0)
    if not bringer or not choices.choose_among(s, kinds.EXTRA_OUTSIDER, answers, 0):
        return dealt
    kept = dealt & ~(1 << choices.pick(s, spare)) if spare else dealt
    return _fill_good(s, kept, good, outsiders + 1)


@rule
def _draw_cast(s: State, wanted: CharacterSet) -> CharacterSet:
    """The characters in play, `wanted` among them; 0 if no legal deal has them all."""
    demons, all_minions, told = s.plan.of_type[DEMON], s.plan.of_type[MINION], s.told
    minions, usual = USUAL_MINIONS[s.players], USUAL_OUTSIDERS[s.players]
    if count_bits(wanted & demons) > 1 or count_bits(wanted & all_minions) > minions:
        return 0
    good = s.players - 1 - minions
    possible, fitting = _fillable(s, good, 0), _fillable(s, good, wanted)
    for _ in range(_TRIES):
        s.told = told  # a draw that is thrown away is no part of the game
        dealt = _fill(s, _fill(s, wanted, demons, 1), all_minions, minions)
        chooser = _first_with(s, dealt, HEARS, 1 << _CHOOSES_COUNT)
        if chooser and fitting:
            ability = character_at(s.plan, lowest_bit(chooser))
            return _fill_good(s, dealt, good, hooks.outsider_count(s, ability, usual, fitting))
        counts = _outsider_counts(s, dealt & (demons | all_minions), usual, possible)
        counts &= fitting | (fitting >> 1 if _bringer(s, wanted) else 0)
        if count_bits(counts) > 1:
            counts = 1 << choices.choose_among(s, kinds.OUTSIDER_COUNT, counts, 0)
        if counts:
            return _deal_good(s, dealt, good, lowest_bit(counts), fitting)
    return 0


@rule
def _take_character(s: State, kind: int, allowed: CharacterSet) -> int:
    """The next preset character's number within the game, or UNSET."""
    number = take_preset(s, kind)
    if number != UNSET and not (number < MAX_SCRIPT and has(allowed, number + 0)):
        refuse(s, kind, number + 0)
        return UNSET
    return number + 0


@rule
def _refuse_more(s: State, kind: int) -> None:
    """Refuse the presets of a kind that no seat is left for."""
    for _ in range(s.preset_count):
        if take_preset(s, kind) != UNSET:
            refuse(s, kind, kinds.WHOLE_CAST)


@rule
def _seat_freely(s: State) -> bool:
    """Seat a caller's puzzle, which need not meet the counts. False if there is none."""
    given = 0
    for seat in range(s.players):
        s.character[seat] = _take_character(s, kinds.FREE_SEATING, s.plan.script)
        given += 0 if s.character[seat] == UNSET else 1
    if 0 < given < s.players:
        refuse(s, kinds.FREE_SEATING, kinds.WHOLE_CAST)
    _refuse_more(s, kinds.FREE_SEATING)
    if given:
        _refuse_more(s, kinds.SEATING)
        _refuse_more(s, kinds.DEAL)
    return given == s.players


@rule
def _renumber(s: State) -> None:
    """Until now the seats' characters were numbered within the game."""
    for seat in range(s.players):
        s.character[seat] = character_at(s.plan, s.character[seat] + 0)


@rule
def _arrange(s: State) -> None:
    """Let each character that was dealt change the cast, as its set-up says."""
    for place in range(len(hooks.ARRANGERS)):
        ability = hooks.ARRANGERS[place]
        s.barred |= bit_of(s.plan, ability)  # it could not have its turn again
        if seats_with(s, ability):
            hooks.arrange(s, ability)
    s.barred = 0


@rule
def _found(s: State) -> None:
    """Deal a script that is short of evil, by one character that fills the table for itself."""
    _refuse_more(s, kinds.SEATING)
    _refuse_more(s, kinds.DEAL)
    for seat in range(s.players):
        s.character[seat] = NONE
    founder = choices.choose_character(s, kinds.FOUNDER, s.plan.founders, 0)
    s.character[casting.any_seat(s, all_seats(s.players))] = founder
    _arrange(s)


@rule
def _draw_and_seat(s: State, wanted: CharacterSet, seated: CharacterSet) -> None:
    dealt = _draw_cast(s, wanted)
    if not dealt:
        refuse(s, kinds.SEATING if seated else kinds.DEAL, kinds.WHOLE_CAST)
        dealt, seated = _draw_cast(s, 0), 0
    left = dealt & ~seated
    for seat in range(s.players):
        s.character[seat] = s.side[seat]
        if s.character[seat] == UNSET or not seated:
            s.character[seat] = choices.choose_among(s, kinds.SEATING, left, 0)
            left &= ~(1 << s.character[seat])
    _renumber(s)


@rule
def _seat(s: State) -> None:
    seated = 0
    for seat in range(s.players):
        s.side[seat] = _take_character(s, kinds.SEATING, s.plan.script & ~seated)
        seated |= 0 if s.side[seat] == UNSET else 1 << s.side[seat]
    _refuse_more(s, kinds.SEATING)
    wanted = seated
    for _ in range(s.preset_count):
        number = _take_character(s, kinds.DEAL, s.plan.script & ~(wanted & ~seated))
        wanted |= 0 if number == UNSET else 1 << number
    told = s.told
    for _ in range(_TRIES):
        _draw_and_seat(s, wanted, seated)
        if not s.plan.arranging:
            return
        _arrange(s)
        if s.fault or not wanted & ~seated & ~in_play(s):
            return
        s.told, s.effect_count, s.unseated = told, 0, 0  # set-up took out one that must be in play
    refuse(s, kinds.DEAL, kinds.WHOLE_CAST)


@rule
def _promised_token(s: State, character: CharacterId) -> CharacterId:
    """The false token that a character's arrangement chose and remembered, or NONE."""
    return (effects.remembered(s, character) & 255) - 1 if BELIEVES[character] else NONE


@rule
def deal(s: State) -> None:
    for use in range(USES):
        s.ability[use] = NONE
    if _seat_freely(s):
        _renumber(s)
    elif s.plan.founders:
        _found(s)
    else:
        _seat(s)
    s.outsiders = count_bits(seats_of(s, ANY_OUTSIDER))
    s.alive = s.seen_alive = all_seats(s.players)
    s.evil, dealt = seats_of(s, ANY_EVIL), in_play(s)
    for seat in range(s.players if s.plan.arranging else 0):
        dealt |= bit_of(s.plan, _promised_token(s, character_of(s, seat)))
    for seat in range(s.players):
        s.team[seat], s.gold[seat] = team_of(s, seat), GOLD if s.plan.lot_count else 0
        character = character_of(s, seat)
        token = _promised_token(s, character) if s.plan.arranging else NONE
        become(s, seat, character, uses.token_for(s, character, dealt) if token == NONE else token)
    if s.unseated:
        uses.appropriate(s, 0, character_at(s.plan, lowest_bit(s.unseated)))
    show_tokens(s, s.alive)
