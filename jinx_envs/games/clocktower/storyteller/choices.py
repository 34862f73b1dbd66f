"""The Storyteller's choices. Each goes through `choose`, so a caller can preset any of them."""

from typing import Any

import numpy as np

from jinx_envs.engine import choose, count_bits, draw, nth_bit, rule
from jinx_envs.engine.chance import UNSET
from jinx_envs.engine.jit.intrinsics import below, random_bits
from jinx_envs.engine.options import is_whole
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.model.state import State

ZERO = 61  # the answer "there is none"
WHOLE_CAST = 60  # what is refused when each character is fine, but not their numbers
FIRST_ADVICE = 56  # the Fisherman's verbs are numbered from here, clear of the seats
YES_OR_NO = 0b11

KINDS: dict[str, str] = {}  # with the forms that each one's answers take


def _kind(name: str, answers: str) -> int:
    KINDS[name] = answers
    return len(KINDS) - 1


DEAL = _kind("deal", "character")
SEATING = _kind("seating", "character")
FREE_SEATING = _kind("free_seating", "character")
DRUNK_TOKEN = _kind("drunk_token", "character")
BLUFFS = _kind("bluffs", "character")
RED_HERRING = _kind("red_herring", "number")
LOT = _kind("lot", "character")
FIRST_TO_ACT = _kind("first_to_act", "number")
CLUE_SEAT = _kind("clue_seat", "number zero")
CLUE_CHARACTER = _kind("clue_character", "character")
CLUE_DECOY = _kind("clue_decoy", "number")
REGISTER_ALIGNMENT = _kind("register_alignment", "team")
REGISTER_CHARACTER = _kind("register_character", "character")
REGISTER_DEMON = _kind("register_demon", "answer")
REGISTER_TOWNSFOLK = _kind("register_townsfolk", "answer")
DREAMER_DECOY = _kind("dreamer_decoy", "character")
IMPAIRED_CLUE = _kind("impaired_clue", "character zero")
IMPAIRED_CLUE_SEAT = _kind("impaired_clue_seats", "number")
IMPAIRED_NUMBER = _kind("impaired_number", "number")
IMPAIRED_YES_NO = _kind("impaired_yes_no", "answer")
IMPAIRED_CHARACTER = _kind("impaired_character", "character")
IMPAIRED_DREAM = _kind("impaired_dream", "character")
IMPAIRED_GRIMOIRE = _kind("impaired_grimoire", "number zero")
MAYOR_VICTIM = _kind("mayor_victim", "number")
IMP_HEIR = _kind("imp_heir", "number")
SWEETHEART_DRUNK = _kind("sweetheart_drunk", "number")
XAAN_X = _kind("xaan_x", "number")
BALLOONIST_OUTSIDER = _kind("balloonist_outsider", "answer")
PUZZLEMASTER_DRUNK = _kind("puzzlemaster_drunk", "number")
NOBLE_TRIPLE = _kind("noble_triple", "number")
PIXIE_SEAT = _kind("pixie_seat", "number")
PIXIE_CHARACTER = _kind("pixie_character", "character")
PRIESTESS_SEAT = _kind("priestess_seat", "number")
BALLOONIST_SEAT = _kind("balloonist_seat", "number")
REGISTER_TYPE = _kind("register_type", "type")
BARBER_DEMON = _kind("barber_demon", "number")
FISHERMAN_ADVICE = _kind("fisherman_advice", "advice number")
PUZZLEMASTER_ANSWER = _kind("puzzlemaster_answer", "number")
HARPY_DEATHS = _kind("harpy_deaths", "deaths")

_WORDS: dict[str, dict[Any, int]] = {
    "character": cast.NUMBERS,
    "zero": {"zero": ZERO},
    "team": {"good": 0, "evil": 1},
    "answer": {"no": 0, "yes": 1},
    "type": {name.lower(): kind for kind, name in enumerate(cast.TYPE_NAMES)},
    "advice": {verb: FIRST_ADVICE + i for i, verb in enumerate(topics.WORDS[topics.EXECUTE :])},
    "deaths": {word: i for i, word in enumerate(("nobody", "a", "b", "ab", "ba"))},
}
_ACCEPTS = {
    **{form: " or ".join(f'"{word}"' for word in words) for form, words in _WORDS.items()},
    "number": "a seat or a number",
    "character": "a character's id",
    "answer": '"yes" or "no"',
}


def encode(kind: str, answer: Any) -> int:
    """A preset answer as a number. None leaves that one choice to the Storyteller."""
    forms = KINDS[kind].split()
    if answer is None:
        return UNSET
    if "answer" in forms and isinstance(answer, bool | np.bool_):
        return int(answer)
    if "number" in forms and is_whole(answer) and 0 <= answer < FIRST_ADVICE:
        return int(answer)
    for form in forms if isinstance(answer, str) else ():
        if cast.plain_id(answer) in _WORDS.get(form, {}):
            return _WORDS[form][cast.plain_id(answer)]
    accepts = " or ".join(_ACCEPTS[form] for form in forms)
    raise ValueError(f"a preset {kind} must be {accepts}, not {answer!r}")


def decode(kind: str, answer: int) -> Any:
    if answer == WHOLE_CAST:
        return "that many of each type"
    words = (_WORDS.get(form, {}) for form in KINDS[kind].split())
    return next((word for each in words for word in each if each[word] == answer), answer)


@rule
def pick(s: State, members: int) -> int:
    """A uniform member of a bit set: the stuff of default policies."""
    return nth_bit(members, draw(s, count_bits(members)))


@rule
def prefer(first: int, second: int) -> int:
    return first if first else second


@rule
def choose_among(s: State, kind: int, legal: int, preferred: int) -> int:
    """Any legal answer; by default a uniform one of those `preferred`, if any is legal."""
    return choose(s, kind, legal, pick(s, prefer(legal & preferred, legal)))


@rule
def choose_in_public(s: State, kind: int, legal: int, occasion: int) -> int:
    """A uniform answer that depends on the seed and the occasion, and on no secret draw."""
    luck = random_bits(s.seed, -2 - (occasion * 64 + kind))
    return choose(s, kind, legal, nth_bit(legal, below(luck, count_bits(legal))))


@rule
def mislead(s: State, kind: int, legal: int, truth: int) -> int:
    """An impaired player's answer: by default false three times in four."""
    return choose_among(s, kind, legal, ~(1 << truth) if draw(s, 4) else 1 << truth)
