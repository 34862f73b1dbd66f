from jinx_envs.engine import draw, has, rule
from jinx_envs.games.clocktower.characters.experimental import lleech
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import others, owner, team_of
from jinx_envs.games.clocktower.mechanics.information import inverted, reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    EVIL,
    EXPERIMENTAL,
    NONE,
    TOWNSFOLK,
    Seat,
    SeatSet,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

FISHERMAN = declare.character(
    34,
    "Fisherman",
    TOWNSFOLK,
    EXPERIMENTAL,
    "It may ask once, in private by day, for advice: a seat to execute, spare, trust or doubt.",
    lot=True,
)
ADVICE = declare.topic(
    FISHERMAN,
    "seat advice",
    "I was advised to {1} {0}",
    by_day=True,
    leans=parts.AS_ADVICE,
    help="Execute names a living seat whose death would help your team, and spare any other. "
    "Trust names an ally and doubt an enemy, but good is also told to doubt the drunk and the "
    "poisoned.",
)
WORDS = kinds.kind(
    "fisherman_advice",
    "advice number",
    about="A Fisherman's verb, then its seat; uniform among sound advice, but false three times in "
    "four if it is drunk or poisoned.",
)
declare.ruling(
    FISHERMAN,
    "Advice is a verb and another seat. For a good asker, `execute` names a living seat that is "
    "evil or the Lleech's host, and `spare` any other living seat; `trust` names a healthy good "
    "seat, and `doubt` any other. For an evil asker `execute` and `spare` trade places, `trust` "
    "names evil and `doubt` good.",
)

_SHIFT = kinds.FIRST_ADVICE - parts.EXECUTE  # from a verb to the Storyteller's answer


@rule
def _fitting(s: State, use: Use, verb: int, sound: bool) -> SeatSet:
    """The other seats of which this verb would help the asker's team, or else would not."""
    for_evil, harmful = team_of(s, owner(s, use)) == EVIL, s.evil | lleech.hosts(s)
    if verb == parts.EXECUTE or verb == parts.SPARE:
        for_good = harmful if verb == parts.EXECUTE else ~harmful
        seats = s.alive & (~for_good if for_evil else for_good)
    else:
        trusted = s.evil if for_evil else ~(s.evil | s.impaired)
        seats = trusted if verb == parts.TRUST_THEM else ~trusted
    return others(s, use) & (seats if sound else ~seats)


@rule
def _verbs(s: State, use: Use, sound: bool) -> int:
    """Those that fit some seat, as the Storyteller's answers."""
    verbs = 0
    for verb in range(parts.EXECUTE, parts.DOUBT + 1):
        verbs |= 1 << verb + _SHIFT if _fitting(s, use, verb, sound) else 0
    return verbs


@rule
def _weigh(s: State, use: Use, soundness: float, verb: int) -> None:
    """The odds of each verb or, once that is chosen, of each seat. One draw sets both."""
    for place in range(16):
        s.weights[place] = 0.0
    for sound in (True, False):
        odds, verbs = soundness if sound else 1 - soundness, _verbs(s, use, sound)
        for each in range(parts.EXECUTE, parts.DOUBT + 1):
            weight = odds * choices.share(verbs, each + _SHIFT)
            s.weights[(each + _SHIFT) % 16] += weight if verb == NONE else 0.0
            for seat in range(s.players if each == verb else 0):
                s.weights[seat] += weight * choices.share(_fitting(s, use, verb, sound), seat)


@declare.day(ADVICE)
def answer(s: State, use: Use) -> None:
    true, false = reliable(s, use), inverted(s, use)
    soundness = 1.0 if true else 0.0 if false else 0.25
    sound = true or not (false or draw(s, 4))
    usual = _verbs(s, use, sound)
    if s.preset_count:
        _weigh(s, use, soundness, NONE)
    legal = usual if true or false else 0b1111 << kinds.FIRST_ADVICE
    verb = choices.choose_drawn(s, WORDS, legal, choices.pick(s, usual)) - _SHIFT
    if s.preset_count:
        _weigh(s, use, soundness, verb)
    right = _fitting(s, use, verb, True)
    legal = information.permitted(s, use, others(s, use), right)
    drawn = choices.pick(s, choices.prefer(_fitting(s, use, verb, sound), legal))
    about = information.checked(s, use, choices.choose_drawn(s, WORDS, legal, drawn), right)
    learn(s, use, ADVICE, about, verb, NONE)


@meaning.true(ADVICE)
def is_sound(truth: meaning.Truth, seat: Seat, verb: int) -> bool:
    return has(_fitting(truth.by_day(), truth.speaker, verb, True), seat)


meaning.fits(ADVICE)(meaning.another_seat)
