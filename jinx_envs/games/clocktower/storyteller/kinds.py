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
    about: str = ""  # for the reference: "What is chosen; the default."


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


DEAL = kind(
    "deal",
    "character",
    about="Characters that must be in play; the rest, and the seats, are drawn.",
)
SEATING = kind(
    "seating",
    "character",
    about="Each seat's character before any set-up ability changes the cast, within the legal "
    "counts; drawn.",
)
FREE_SEATING = kind(
    "free_seating",
    "character",
    about="Every seat's character, whatever the counts, for puzzles; not used.",
)
OUTSIDER_COUNT = kind(
    "outsider_count",
    "number",
    about="How many Outsiders are dealt, where evil characters or the Sentinel leave a "
    "choice; uniform.",
)
EXTRA_OUTSIDER = kind(
    "balloonist_outsider",
    "answer",
    about="Whether a Balloonist brings one more Outsider; yes half the time, if one is left.",
)
DRUNK_TOKEN = kind(
    "drunk_token",
    "character",
    about="The Townsfolk that the Drunk is shown; any not in play.",
)
FALSE_TOKEN = kind(
    "false_token",
    "character",
    about="The character shown to a deceived seat other than the Drunk; a Demon in play, "
    "or a Townsfolk that is not.",
)
BLUFFS = kind(
    "bluffs",
    "character",
    about="Each of the Demon's three bluffs; two Townsfolk and an Outsider, if it can.",
)
LOT = kind(
    "lot",
    "character",
    about="The day's ability; uniform, and may repeat.",
)
FIRST_TO_ACT = kind(
    "first_to_act",
    "number",
    about="One of the seats that nominated or shot together; uniform.",
)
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
    about="The character that set-up puts in a seat that it changes; any not in play.",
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
    "storyteller_character",
    "character",
    about="A character named for an ability that the Storyteller holds; uniform.",
)
NIGHT_VICTIM = kind(
    "night_victim",
    "number zero",
    about="Whom the Storyteller attacks for a Demon, or for the Atheist; a living seat that is no "
    "Demon, except as the Legion and Lil' Monsta's rulings say.",
)

REGISTER_ALIGNMENT = kind(
    "register_alignment",
    "team",
    about="The team that a disguised seat counts as; false half the time.",
)
REGISTER_CHARACTER = kind(
    "register_character",
    "character",
    about="The character that a disguised seat passes for; false half the time.",
)
REGISTER_DEMON = kind(
    "register_demon",
    "answer",
    about="Whether a disguised seat counts as a Demon; yes half the time.",
)
REGISTER_TOWNSFOLK = kind(
    "register_townsfolk",
    "answer",
    about="Whether a disguised seat counts as a Townsfolk; yes half the time.",
)
REGISTER_TYPE = kind(
    "register_type",
    "type",
    about="The type that a disguised seat counts as; false half the time.",
)

CLUE_SEAT = kind(
    "clue_seat",
    "number zero",
    about="The true seat of a one-of-two clue; another seat that fits.",
)
CLUE_CHARACTER = kind(
    "clue_character",
    "character",
    about="The character shown in a one-of-two clue; the seat's own, if that fits.",
)
CLUE_DECOY = kind(
    "clue_decoy",
    "number",
    about="The other seat of a one-of-two clue; any but the learner's.",
)
IMPAIRED_CLUE = kind(
    "impaired_clue",
    "character zero",
    about="The character in a drunk or poisoned one-of-two clue; any.",
)
IMPAIRED_CLUE_SEAT = kind(
    "impaired_clue_seats",
    "number",
    about="Each seat of a drunk or poisoned one-of-two clue; two others.",
)
IMPAIRED_NUMBER = kind(
    "impaired_number",
    "number",
    about="The number told to a seat that is drunk, poisoned or under a Vortox; false three times "
    "in four, and a Mathematician's is then one out.",
)
IMPAIRED_YES_NO = kind(
    "impaired_yes_no",
    "answer",
    about="The answer told to a seat that is drunk, poisoned or under a Vortox; false three times "
    "in four.",
)
IMPAIRED_CHARACTER = kind(
    "impaired_character",
    "character",
    about="The character shown to a seat that is drunk, poisoned or under a Vortox; false three "
    "times in four.",
)
