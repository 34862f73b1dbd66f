"""Why a seating that fits all that was said at the table is no answer to a puzzle."""

import copy

from jinx_envs.games.clocktower import cast
from puzzles.driver import replay, type_of

FILLER = "has a character that only fills up a short script"
MUTANT = "has a Mutant that claims an Outsider"
BARRED = "gives a seat a character that the file bars from it"
CONSTRAINT = "breaks a constraint of the file"
FORMULA = "breaks a clue that our vocabulary cannot say"
FITS = "fits the puzzle too"
UNEXPLAINED = "UNEXPLAINED"


def _is_barred(puzzle, roles):
    return any(
        roles[claim["name"]] not in map(cast.plain_id, claim["possibleActualRoles"])
        for claim in puzzle.data["claims"]
        if "possibleActualRoles" in claim
    )


def _replays(puzzle, roles, *without):
    eased = copy.copy(puzzle)
    vars(eased).update({name: [] for name in without})
    return bool(replay(eased, {"roles": roles}))


def why_unlisted(puzzle, roles):
    """The last reasons are the driver's: it refuses the seating, but not once that is left out."""
    if not set(roles.values()) <= set(puzzle.script):
        return FILLER
    for seat, role in enumerate(roles.values()):
        if role == "mutant" and type_of(puzzle.claimed[seat]) == cast.OUTSIDER:
            return MUTANT
    if _is_barred(puzzle, roles):
        return BARRED
    if _replays(puzzle, roles):
        return FITS
    if puzzle.constraints and _replays(puzzle, roles, "constraints"):
        return CONSTRAINT
    if (puzzle.formulas or puzzle.denied) and _replays(puzzle, roles, "formulas", "denied"):
        return FORMULA
    return UNEXPLAINED
