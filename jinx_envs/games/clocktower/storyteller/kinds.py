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
    about: str = ""  # what is chosen, and the default, for the reference


# These keep their numbers, which seed the public choices. Others follow as they are declared.
_CLASSIC = """
    deal seating free_seating drunk_token bluffs red_herring lot first_to_act clue_seat
    clue_character clue_decoy register_alignment register_character register_demon
    register_townsfolk dreamer_decoy impaired_clue impaired_clue_seats impaired_number
    impaired_yes_no impaired_character impaired_dream impaired_grimoire mayor_victim imp_heir
    sweetheart_drunk xaan_x balloonist_outsider puzzlemaster_drunk noble_triple pixie_seat
    pixie_character priestess_seat balloonist_seat register_type barber_demon fisherman_advice
    puzzlemaster_answer harpy_deaths
    outsider_count false_token lunatic_minions lunatic_bluffs courtier_drunk godfather_outsiders
    gossip_victim grandchild innkeeper_drunk eviltwin_seat vigormortis_poison pacifist_saves
    sailor_drunk shabaloth_returns tinker_night tinker_day madness_execution pithag_deaths
    savant_seat savant_character savant_number
"""
KINDS = dict.fromkeys(_CLASSIC.split(), Kind())


def kind(name: str, forms: str = "", words: Sequence[str] = (), about: str = "") -> int:
    """Declare a kind of choice, which callers can preset by `name`. A seat is a "number"."""
    if KINDS.get(name, Kind()) != Kind():
        raise ValueError(f"the Storyteller's choice {name!r} is declared twice")
    if not (forms or words) or not set(forms.split()) <= set(FORMS):
        raise ValueError(f"the choice {name!r} needs words, or forms from {', '.join(FORMS)}")
    KINDS[name] = Kind(tuple(forms.split()), tuple(words), about)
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
FOUNDER = kind(
    "founder",
    "character",
    about="The character dealt first where a script is short of evil ones; uniform.",
)
SETUP_SEAT = kind(
    "setup_seat", "number", about="A seat that a character's set-up changes or moves; uniform."
)
SETUP_CHARACTER = kind(
    "setup_character",
    "character",
    about="The character that set-up then puts there; any not in play.",
)
SETUP_OUTSIDERS = kind(
    "setup_outsiders",
    "number",
    about="How many Outsiders there are, where set-up leaves that open; uniform, and within one of "
    "the usual count for a Kazali or a Lord of Typhon.",
)
NEW_CHARACTER = kind(
    "new_character",
    "character",
    about="What a seat turns into in play, where that is left open; any not in play.",
)
CHANGED_SEAT = kind(
    "changed_seat",
    "number",
    about="The seat that changes character or gains an ability, where that is left open; a living "
    "one.",
)
PROXY_SEAT = kind(
    "storyteller_seat",
    "number",
    about="A pick for an ability that the Storyteller holds; a living seat that is no Demon.",
)
PROXY_CHARACTER = kind(
    "storyteller_character", "character", about="The same, of a character; uniform."
)
NIGHT_VICTIM = kind(
    "night_victim",
    "number zero",
    about="Whom the Storyteller attacks for a Demon, or for the Atheist; a living seat that is no "
    "Demon, except as the Legion and Lil' Monsta's rulings say.",
)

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
