"""Set-up: the cast, the seating, and what evil learns before the first night."""

from jinx_envs.engine import all_seats, count_bits, has, lowest_bit, refuse, rule, take_preset
from jinx_envs.engine.chance import UNSET
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters.experimental import balloonist, magician, xaan
from jinx_envs.games.clocktower.characters.trouble_brewing import drunk
from jinx_envs.games.clocktower.mechanics.grimoire import become, in_play, seats_with, show_tokens
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import GOLD, USES, State
from jinx_envs.games.clocktower.rules import hooks
from jinx_envs.games.clocktower.storyteller import choices as st

_TRIES = 400  # at random Minions, until they fit the characters that the caller fixed


@rule
def outsider_pool(script: int, townsfolk: int) -> int:
    """The Outsiders that can be dealt. The Drunk needs a Townsfolk to spare, for its token."""
    spare = count_bits(script & cast.ALL_TOWNSFOLK) > townsfolk
    return script & cast.OUTSIDERS & ~(0 if spare else 1 << cast.DRUNK)


@rule
def _fillable(script: int, good: int, wanted: int) -> int:
    """The numbers of Outsiders that the script can fill with all of `wanted` dealt."""
    counts = 0
    for outsiders in range(good + 1):
        pool, townsfolk = outsider_pool(script, good - outsiders), good - outsiders
        fits = count_bits(wanted & cast.OUTSIDERS) <= outsiders <= count_bits(pool)
        fits = fits and count_bits(wanted & cast.ALL_TOWNSFOLK) <= townsfolk
        fits = fits and townsfolk <= count_bits(script & cast.ALL_TOWNSFOLK)
        if fits and not wanted & cast.OUTSIDERS & ~pool:
            counts |= 1 << outsiders
    return counts


@rule
def _fill(s: State, dealt: int, pool: int, count: int) -> int:
    while count_bits(dealt & pool) < count:
        dealt |= 1 << st.choose_among(s, st.DEAL, pool & ~dealt, 0)
    return dealt


@rule
def _draw_cast(s: State, wanted: int) -> int:
    """The characters in play, `wanted` among them; 0 if no legal deal has them all."""
    script, minions = s.plan.script, cast.USUAL_MINIONS[s.players]
    good, usual, told = s.players - 1 - minions, cast.USUAL_OUTSIDERS[s.players], s.told
    if count_bits(wanted & cast.DEMONS) > 1 or count_bits(wanted & cast.MINIONS) > minions:
        return 0
    possible, fitting = _fillable(script, good, 0), _fillable(script, good, wanted)
    for _ in range(_TRIES):
        s.told = told  # a draw that is thrown away is no part of the game
        dealt = _fill(s, _fill(s, wanted, script & cast.DEMONS, 1), script & cast.MINIONS, minions)
        counts = hooks.outsider_counts(usual, possible, dealt)
        if has(dealt, cast.XAAN):
            if fitting:
                return _fill_good(s, dealt, good, xaan.outsiders(s, usual, fitting))
        elif counts & fitting or (has(wanted, cast.BALLOONIST) and counts << 1 & fitting):
            return _deal_good(s, dealt, good, lowest_bit(counts), fitting)
    return 0


@rule
def _fill_good(s: State, dealt: int, good: int, outsiders: int) -> int:
    dealt = _fill(s, dealt, outsider_pool(s.plan.script, good - outsiders), outsiders)
    return _fill(s, dealt, s.plan.script & cast.ALL_TOWNSFOLK, good - outsiders)


@rule
def _deal_good(s: State, wanted: int, good: int, outsiders: int, fitting: int) -> int:
    """Fill the good seats, with one more Outsider if a Balloonist among them brings it."""
    may_stay = has(fitting, outsiders)
    dealt = _fill_good(s, wanted, good, outsiders) if may_stay else wanted
    spare = dealt & cast.ALL_TOWNSFOLK & ~wanted & ~(1 << cast.BALLOONIST)
    may_add = has(fitting, outsiders + 1) and (spare != 0 or not may_stay)
    if not has(dealt, cast.BALLOONIST) or not balloonist.adds_outsider(s, may_stay, may_add):
        return dealt
    return _fill_good(s, dealt & ~(1 << st.pick(s, spare)) if spare else dealt, good, outsiders + 1)


@rule
def _take_character(s: State, kind: int, allowed: int) -> int:
    character = take_preset(s, kind)
    if character != UNSET and not (character < cast.MAX_CHARACTERS and has(allowed, character)):
        refuse(s, kind, character)
        return UNSET
    return character


@rule
def _refuse_more(s: State, kind: int) -> None:
    """Refuse the presets of a kind that no seat is left for."""
    for _ in range(s.preset_count):
        if take_preset(s, kind) != UNSET:
            refuse(s, kind, st.WHOLE_CAST)


@rule
def _seat_freely(s: State) -> bool:
    """Seat a caller's puzzle, which need not meet the counts. False if there is none."""
    given = 0
    for seat in range(s.players):
        s.character[seat] = _take_character(s, st.FREE_SEATING, s.plan.script)
        given += 0 if s.character[seat] == UNSET else 1
    if 0 < given < s.players:
        refuse(s, st.FREE_SEATING, st.WHOLE_CAST)
    _refuse_more(s, st.FREE_SEATING)
    if given:
        _refuse_more(s, st.SEATING)
        _refuse_more(s, st.DEAL)
    return given == s.players


@rule
def _seat(s: State) -> None:
    seated = 0
    for seat in range(s.players):
        s.character[seat] = _take_character(s, st.SEATING, s.plan.script & ~seated)
        seated |= 0 if s.character[seat] == UNSET else 1 << s.character[seat]
    _refuse_more(s, st.SEATING)
    wanted = seated
    for _ in range(s.preset_count):
        character = _take_character(s, st.DEAL, s.plan.script & ~(wanted & ~seated))
        wanted |= 0 if character == UNSET else 1 << character
    dealt = _draw_cast(s, wanted)
    if not dealt:
        refuse(s, st.SEATING if seated else st.DEAL, st.WHOLE_CAST)
        dealt, seated = _draw_cast(s, 0), 0
    left = dealt & ~seated
    for seat in range(s.players):
        if s.character[seat] == UNSET or not seated:
            s.character[seat] = st.choose_among(s, st.SEATING, left, 0)
            left &= ~(1 << s.character[seat])


@rule
def deal(s: State) -> None:
    if not _seat_freely(s):
        _seat(s)
    s.outsiders = count_bits(seats_with(s, cast.OUTSIDERS))
    for use in range(USES):
        s.ability[use] = s.target[use] = NONE
    s.alive, s.evil, dealt = all_seats(s.players), seats_with(s, cast.EVIL_CHARACTERS), in_play(s)
    for seat in range(s.players):
        s.team[seat], s.gold[seat] = s.evil >> seat & 1, GOLD if s.plan.lots else 0
        become(s, seat, s.character[seat], drunk.token_for(s, s.character[seat], dealt))
    show_tokens(s, s.alive)


@rule
def _introduce(s: State, seat: int, topic: int, seats: int) -> None:
    seats &= ~(1 << seat)
    while seats:
        learn(s, seat, topic, lowest_bit(seats), NONE, NONE)
        seats &= seats - 1


@rule
def _choose_bluffs(s: State) -> None:
    unused = s.plan.script & cast.GOOD_CHARACTERS & ~in_play(s)
    tokens = 1 << cast.DRUNK  # which nobody can usefully claim
    for seat in range(s.players):
        tokens |= 1 << s.shown[seat]
    for bluff in range(min(3, count_bits(unused))):
        legal = unused & ~s.bluffs
        usual = legal & ~tokens & (cast.OUTSIDERS if bluff == 2 else cast.ALL_TOWNSFOLK)
        s.bluffs |= 1 << st.choose_among(s, st.BLUFFS, legal, st.prefer(usual, ~tokens))


@rule
def introduce_evil(s: State) -> None:
    if s.players < 7:
        return
    _choose_bluffs(s)
    demons, minions = seats_with(s, cast.DEMONS), seats_with(s, cast.MINIONS)
    magicians = magician.seats(s)
    for seat in range(s.players):
        if has(minions, seat):
            _introduce(s, seat, topics.MY_DEMON, demons | magicians)
            _introduce(s, seat, topics.MY_MINION, minions)
        elif has(demons, seat):
            _introduce(s, seat, topics.MY_MINION, minions | magicians)
            bluffs = s.bluffs
            while bluffs:
                learn(s, seat, topics.BLUFF, lowest_bit(bluffs), NONE, NONE)
                bluffs &= bluffs - 1
