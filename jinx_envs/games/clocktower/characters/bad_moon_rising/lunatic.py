from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.characters.experimental import kazali, lordoftyphon, marionette
from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.briefing import brief_demon, choose_bluffs, introduce
from jinx_envs.games.clocktower.mechanics.grimoire import (
    in_play,
    living_demons,
    others,
    owner,
    present,
    seats_of,
    seats_with,
    uses_of,
)
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on, speech
from jinx_envs.games.clocktower.model.catalogue import ALWAYS, OWN_COPY, TOKENS, is_a
from jinx_envs.games.clocktower.model.effects import (
    ESTRANGED,
    FOR_GOOD,
    FOREWARNED,
    INTRUDING,
    MARKED,
)
from jinx_envs.games.clocktower.model.plan import bit_of, on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_GOOD,
    ANY_MINION,
    BAD_MOON_RISING,
    BRIEFED_FROM,
    NONE,
    OUTSIDER,
    USUAL_MINIONS,
    Seat,
    SeatSet,
    Use,
    UseSet,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

LUNATIC = declare.character(
    63,
    "Lunatic",
    OUTSIDER,
    BAD_MOON_RISING,
    "It is good, but is shown a Demon, told that it is evil, and given made-up Minions and "
    "bluffs. Its attacks do nothing. The real Demon is told who it is, and whom it chooses at "
    "night.",
    believes=ANY_DEMON,
    as_lot="The Demon is told that the buyer is the Lunatic, and whom the buyer chooses until "
    "dawn.",
)
UNMASKING = declare.topic(LUNATIC, "seat", "{0} is the Lunatic", told=True)
WHIM = declare.topic(LUNATIC, "seat", "the Lunatic chose {0}", number=178, name="choice", told=True)
MINIONS = kinds.kind(
    "lunatic_minions",
    "number",
    about="Each seat shown to a Lunatic as a Minion; any others, seated as its token's would be.",
)
BLUFFS = kinds.kind(
    "lunatic_bluffs",
    "character",
    about="Each of a Lunatic's three bluffs; as for the Demon's, as if no Lunatic were in play.",
)
declare.ruling(
    LUNATIC,
    "It chooses in the same beat as a Demon that knows of no Lunatic would, so the clock tells it "
    "nothing. A Demon that has been told of one chooses a beat later, having heard its choice. If "
    "it was shown a Demon that acts later than the real one, the choice is heard afterwards. The "
    "Demon is told even while the Lunatic is drunk.",
    "It is shown as many Minions as its token would have. If a Marionette is in play, one of them "
    "is a neighbour, and is called that. It is told of no King, and by no Boffin. Where the only "
    "Demon is Lil' Monsta, which no seat is shown, it is shown the Lunatic.",
    "A Lunatic lot deceives nobody, but the Demon is told its buyer, and whom that seat chooses "
    "from then until dawn.",
)
_PUPPET = 16  # its memory has its made-up Marionette from this bit up


@rule
def _make_up_minions(s: State, use: Use) -> SeatSet:
    """As many as its token would have, seated as they would be. It notes any Marionette."""
    seat, n, minions = owner(s, use), s.players, 0
    token, count = s.ability[seat] + 0, USUAL_MINIONS[n] + 0
    in_a_row, picks = token == lordoftyphon.LORD_OF_TYPHON, token == kazali.KAZALI
    count += 1 if in_a_row and count_bits(on_script(s.plan, ANY_MINION)) > count else 0
    strung = not picks and seats_with(s, marionette.MARIONETTE) != 0
    puppet = s.memory[seat] + 0 if picks else 0
    for place in range(count if n >= BRIEFED_FROM else 1 if strung else 0):
        near = 1 << (seat + 1 + place // 2) % n | 1 << (seat + n - 1 - place // 2) % n
        usual = near if in_a_row or (strung and not place) else effects.marked(s, seat, MARKED)
        minions |= 1 << choices.choose_among(s, MINIONS, others(s, use) & ~minions, usual)
        puppet = minions & near if strung and not place else puppet
    s.memory[use] |= puppet << _PUPPET
    return minions


@on.briefing(LUNATIC)
def on_briefing(s: State, use: Use) -> None:
    """By default it is drawn just as a real briefing would look, with no Lunatic in play."""
    seat, minions = owner(s, use), 0
    if not is_a(s.ability[seat] + 0, ANY_DEMON) or s.ability[seat] == s.character[seat]:
        return
    horde = seats_with(s, s.ability[seat] + 0) if TOKENS[s.ability[seat]] > 1 else 0
    horde &= horde - 1  # less the one whose place it thinks it has
    known = ~effects.affected(s, ESTRANGED)
    if not horde and has(known, seat):
        minions = _make_up_minions(s, use)
    if s.players < BRIEFED_FROM:
        return
    for _ in range(count_bits((horde | effects.affected(s, INTRUDING)) & known)):
        minions |= 1 << choices.choose_among(s, MINIONS, others(s, use) & ~minions, 0)
    introduce(s, seat, speech.MY_DEMON, minions if horde else 0)
    taken = in_play(s) & ~bit_of(s.plan, LUNATIC)
    bluffs = choose_bluffs(s, BLUFFS, on_script(s.plan, ANY_GOOD), taken)
    brief_demon(s, seat, 0 if horde else minions & ~(s.memory[use] >> _PUPPET), bluffs)


@rule
def _lunatics(s: State, copy: int) -> UseSet:
    return s.users[LUNATIC] + 0


@declare.night(
    marionette.MARIONETTE,
    first=26.1,
    when=ALWAYS,
    copies=(OWN_COPY,),
    silent=True,
    aside=True,
    actors=_lunatics,
)
def show_a_marionette(s: State, use: Use) -> None:
    if s.memory[use] >> _PUPPET:
        marionette.present_to(s, 1 << owner(s, use), lowest_bit(s.memory[use] >> _PUPPET))


@declare.night(LUNATIC, first=21, other=34, silent=True)
def unmask(s: State, use: Use) -> None:
    """Its memory holds the Demons that have been told of it."""
    demons = living_demons(s) & others(s, use) & ~s.memory[use]
    s.memory[use] |= demons
    if demons:
        effects.place(s, NONE, FOREWARNED, demons, FOR_GOOD)
    while demons:
        learn(s, lowest_bit(demons), UNMASKING, owner(s, use), NONE, NONE)
        demons &= demons - 1


@rule
def _note_attack(s: State, use: Use, chooser: Use, seat: Seat) -> None:
    """Keep its own picks and the real Demon's until dawn, for `strays`."""
    dawn = effects.until_dawn(s)
    if not has(s.hollow, chooser) and has(seats_of(s, ANY_DEMON), owner(s, chooser)):
        effects.remember(s, LUNATIC, 1 << seat, dawn)
    elif has(s.hollow, chooser) and owner(s, chooser) == owner(s, use):
        effects.place(s, use, MARKED, effects.marked(s, use, MARKED) | 1 << seat, dawn)


@rule
def strays(s: State) -> SeatSet:
    """The Lunatics that tonight chose a seat that the real Demon did not."""
    seats, rest, real = 0, s.users[LUNATIC] + 0, effects.remembered(s, LUNATIC)
    while rest:
        use = lowest_bit(rest)
        rest &= rest - 1
        seats |= 1 << owner(s, use) if effects.marked(s, use, MARKED) & ~real else 0
    return seats


@on.chosen(LUNATIC)
def on_chosen(s: State, use: Use, chooser: Use, seat: Seat) -> None:
    if is_a(s.ability[chooser] + 0, ANY_DEMON):
        _note_attack(s, use, chooser, seat)
    its_own = owner(s, chooser) == owner(s, use) and present(s, use)
    demons = living_demons(s) & s.memory[use] if its_own else 0
    while demons:
        learn(s, lowest_bit(demons), WHIM, seat, NONE, NONE)
        demons &= demons - 1


@meaning.true(UNMASKING)
def has_the_ability(truth: meaning.Truth, seat: Seat) -> bool:
    return truth.character(seat) == LUNATIC or uses_of(truth.before_dawn(), seat, LUNATIC) != 0


meaning.fits(UNMASKING)(meaning.another_seat)
