"""The kinds of choice that are left to the Storyteller, and the forms that their answers take."""

from collections.abc import Sequence
from typing import NamedTuple

# Answers that are neither a seat nor a character. Records hold these numbers.
FIRST_ADVICE = 56  # the verbs of advice are numbered from here
WHOLE_CAST = 60  # what is refused when each character is fine, but not their numbers
ZERO = 61  # "there is none"

FORMS = ("number", "character", "zero", "team", "answer", "type", "advice")


class Kind(NamedTuple):
    forms: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # of its own, numbered from 0


# These keep their numbers, which seed the public choices. Others follow as they are declared.
_CLASSIC = """
    deal seating free_seating drunk_token bluffs red_herring lot first_to_act clue_seat
    clue_character clue_decoy register_alignment register_character register_demon
    register_townsfolk dreamer_decoy impaired_clue impaired_clue_seats impaired_number
    impaired_yes_no impaired_character impaired_dream impaired_grimoire mayor_victim imp_heir
    sweetheart_drunk xaan_x balloonist_outsider puzzlemaster_drunk noble_triple pixie_seat
    pixie_character priestess_seat balloonist_seat register_type barber_demon fisherman_advice
    puzzlemaster_answer harpy_deaths
"""
KINDS = dict.fromkeys(_CLASSIC.split(), Kind())


def kind(name: str, forms: str = "", words: Sequence[str] = ()) -> int:
    """Declare a kind of choice, which callers can preset by `name`. A seat is a "number"."""
    if KINDS.get(name, Kind()) != Kind():
        raise ValueError(f"the Storyteller's choice {name!r} is declared twice")
    if not (forms or words) or not set(forms.split()) <= set(FORMS):
        raise ValueError(f"the choice {name!r} needs words, or forms from {', '.join(FORMS)}")
    KINDS[name] = Kind(tuple(forms.split()), tuple(words))
    return list(KINDS).index(name)


DEAL = kind("deal", "character")
SEATING = kind("seating", "character")
FREE_SEATING = kind("free_seating", "character")
OUTSIDER_COUNT = kind("outsider_count", "number")
EXTRA_OUTSIDER = kind("balloonist_outsider", "answer")
DRUNK_TOKEN = kind("drunk_token", "character")
FALSE_TOKEN = kind("false_token", "character")
BLUFFS = kind("bluffs", "character")
LOT = kind("lot", "character")
FIRST_TO_ACT = kind("first_to_act", "number")

REGISTER_ALIGNMENT = kind("register_alignment", "team")
REGISTER_CHARACTER = kind("register_character", "character")
REGISTER_DEMON = kind("register_demon", "answer")
REGISTER_TOWNSFOLK = kind("register_townsfolk", "answer")
REGISTER_TYPE = kind("register_type", "type")

CLUE_SEAT = kind("clue_seat", "number zero")
CLUE_CHARACTER = kind("clue_character", "character")
CLUE_DECOY = kind("clue_decoy", "number")
IMPAIRED_CLUE = kind("impaired_clue", "character zero")
IMPAIRED_CLUE_SEAT = kind("impaired_clue_seats", "number")
IMPAIRED_NUMBER = kind("impaired_number", "number")
IMPAIRED_YES_NO = kind("impaired_yes_no", "answer")
IMPAIRED_CHARACTER = kind("impaired_character", "character")
