"""Why a seating that fits all that was said at the table is no answer to a puzzle."""

import copy

from jinx_envs.games.clocktower import cast
from puzzles.driver import is_evil, replay
from puzzles.reading import Puzzle

FILLER = "has a character that only fills up a short script"
MUTANT = "has a lying Mutant in a seat for which the file lists none"
BARRED = "gives a seat a character that the file bars from it"
CHANGED = "has a good seat changed into, or out of, a character that it never claims"
CONSTRAINT = "breaks a constraint of the file"
FORMULA = "breaks a clue that our vocabulary cannot say"
SILENCE = "needs a good seat to keep quiet about what it was told"
FITS = "fits the puzzle too"
UNEXPLAINED = "UNEXPLAINED"
# The parts of a puzzle that no seat can say aloud, and so the sampler never hears.
_UNHEARD = {"formulas": FORMULA, "denied": SILENCE, "constraints": CONSTRAINT}


def as_staged(puzzle, view):
    """Itself or, if it has no timeline, a copy with the executions and deaths of this view."""
    if not puzzle.open:
        return puzzle
    timeline, day = [], 0
    for event in view.events:
        day = event["day"] if event.kind == "dawn" else day
        if event.kind == "died":
            phase, kind = ("night", "nightDeath") if event["at_night"] else ("day", "execution")
            name = puzzle.names[event["seat"]]
            timeline.append({"timing": f"{phase}_{day}", "type": kind, "players": [name]})
    return Puzzle({**puzzle.data, "timeline": timeline})


def _allowed(puzzle):
    """What each player may be, if the file says."""
    listing = (claim for claim in puzzle.data["claims"] if "possibleActualRoles" in claim)
    return {each["name"]: set(map(cast.plain_id, each["possibleActualRoles"])) for each in listing}


def miscast(puzzle, roles):
    """Why the file allows no such seating, whatever the clues; or None."""
    if not set(roles.values()) <= set(puzzle.script):
        return FILLER
    allowed = _allowed(puzzle)
    if any(roles[name] not in allowed[name] for name in allowed):
        return BARRED
    for name in roles.keys() - allowed.keys():
        if roles[name] == "mutant" != puzzle.claimed[puzzle.seat(name)]:
            return MUTANT
    return None


def _hides_a_change(puzzle, roles, ending):
    claims = {(each["name"], cast.plain_id(each["type"])) for each in puzzle.data["claims"]}
    changes = ({(name, roles[name]), (name, last)} for name, last in ending.items())
    return any(len(both) > 1 and not both <= claims for both in changes)


def _replays(puzzle, roles, endings, without=()):
    eased = copy.copy(puzzle)
    vars(eased).update({name: [] for name in without})
    good = [name for name in roles if not is_evil(roles[name])]
    turnings = {tuple(puzzle.seat(name) for name in good if name not in each) for each in endings}
    return bool(replay(eased, {"roles": roles}, sorted(turnings)))


def why_unlisted(puzzle, roles, endings):
    """`endings` has the good players' last characters, in each way that worlds with it ended.

    The last reasons are the driver's: it refuses the seating, but not once that is left out.
    """
    if reason := miscast(puzzle, roles):
        return reason
    if all(_hides_a_change(puzzle, roles, ending) for ending in endings):
        return CHANGED
    if _replays(puzzle, roles, endings):
        return FITS
    unheard = [part for part in _UNHEARD if getattr(puzzle, part)]
    for count, part in enumerate(unheard, 1):
        if _replays(puzzle, roles, endings, unheard[:count]):
            return _UNHEARD[part]
    return UNEXPLAINED
