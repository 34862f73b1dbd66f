"""A puzzle as one seat's view: its solution is played again, with all the claims made aloud.

`PYTHONPATH=tests python -m puzzles.testimony [NAME...]` prints what `worlds` makes of each, and
why each seating that it finds beside the published ones is not among them.
"""

import sys
import time
import warnings
from collections import Counter, defaultdict, deque

import numpy as np

from jinx_envs import FewWorldsWarning, Table, worlds
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.model import events, parts
from jinx_envs.games.clocktower.worlds.keyed import CHARACTER
from puzzles import conventions, reading
from puzzles.driver import replay

SAMPLES = 10_000
REPLAYS = 6  # for each
DEALING = ("deal", "seating", "free_seating")


def _word(part, value, names):
    """The action that gives this value for this part of a report, or None if it cannot."""
    if parts.is_seat(part):
        return f"choose {value}" if value in names else None
    if part == parts.ANSWER:
        return value if value in ("yes", "no") else None
    if part >= parts.FIRST_CHARACTER_PART:
        known = cast.NUMBERS.get(value, cast.NONE)
        fits = cast.is_a(known, parts.TYPES_OF_PART[part])
        return f"name {cast.CHARACTERS[known].name}" if fits else None
    return f"number {value}" if value.isdigit() else None


def _is_told(puzzle, report):
    """Whether it is of what another seat's ability told this one."""
    source = cast.NUMBERS[report.ability]
    tells = any(topic.told for topic in topics.TOPICS.values() if topic.source == source)
    return tells and report.ability != puzzle.claimed[report.seat]


def _report(game, puzzle, report, today):
    names, told = puzzle.names, _is_told(puzzle, report)
    for topic in map(topics.TOPICS.get, game.reports):
        asked = not report.question or report.question[0].lower() == f"ask {topic.name}"
        if topic.source != cast.NUMBERS[report.ability] or not asked or topic.told != told:
            continue
        values, words = list(report.values), [f"report {topic.name}"]
        for part in topic.parts:
            fitting = [each for each in values if _word(part, each, names)][:1]
            words += [_word(part, values.pop(values.index(each)), names) for each in fitting]
        if not values and len(words) == 1 + len(topic.parts):
            return words + [f"number {report.time.number}"] * (today > 1)
    raise NotImplementedError(f"a report of {report.ability}: {report.values}")


def _claim(character):
    return [f"claim {cast.CHARACTERS[cast.NUMBERS[character]].name}"]


def _speeches(game, puzzle):
    """By day and seat, the steps of each statement.

    Seats speak on the last day, when any that has turned evil is free to lie. One that has been
    two characters speaks day by day, and so as what it then is.
    """
    speeches, last = defaultdict(deque), puzzle.last_day
    for seat, claimed in puzzle.claimed.items():
        reports = sorted((r for r in puzzle.reports if r.seat == seat), key=lambda r: r.time)
        others = {r.ability for r in reports if not _is_told(puzzle, r)} - {claimed}
        daily = bool(others) and claimed != "philosopher"
        speeches[1 if daily else last, seat].append(_claim(claimed))
        for report in reports:
            day = report.time.number if daily else last
            if daily and report.ability != claimed and not _is_told(puzzle, report):
                speeches[day, seat].append(_claim(claimed := report.ability))
            speeches[day, seat].append(_report(game, puzzle, report, day))
    return speeches


def view_of(puzzle, solution):
    """The game, and what "You" has seen when the puzzle's story ends."""
    silent = replay(puzzle, solution)
    game, names = silent.game, puzzle.names
    speeches, moves = _speeches(game, puzzle), defaultdict(deque)
    rounds = max(map(len, speeches.values()))
    table = Table(game.name, names=names, **game.options.as_dict() | {"talk_rounds": rounds})
    for seat, action in silent.decisions:
        moves[seat].append(action)
    dealing = set(map(game.chances.index, (*DEALING, *game.guide.implied)))
    presets = [(k, answer) for at, k, answer in silent.presets if at < 0 and k in dealing]
    presets += [(k, answer) for k, _, answer in silent.chances() if k not in dealing]
    # Nobody in a puzzle is executed for what it says.
    table.deal(0, presets + [(game.chances.index("madness_execution"), 0)] * puzzle.last_day)
    asks, steps = range(*game.first_actions[events.ASK :][:2]), defaultdict(deque)
    while any(moves.values()) or any(speeches.values()) or _talking(table):
        seat = table.seat
        due = speeches[int(table.true_state.day), seat]
        if steps[seat]:
            table.play(seat, game.parse_action(seat, steps[seat].popleft(), names))
        elif not (_talking(table) or moves[seat]):  # last words that the story leaves out
            steps[seat].append("pass")
        elif (
            not _talking(table)
            or game.continues(table.view(seat))
            or (moves[seat] and moves[seat][0] in asks)
        ):
            table.play(seat, moves[seat].popleft())
        else:
            steps[seat] += due.popleft() if due else ["pass"]
    return table.game, table.view(puzzle.seat("You"))


def _talking(table):
    phase = table.game.layout.split(table.observe(0)[0])["phase"]
    return bool(phase[events.TALKING])


def _seating(table):
    """Each player's character as dealt, or as a Kazali chose it, in the form of `published`."""
    roles = {}
    for event in table.history(None):
        if event.kind == "learnt" and topics.TOPICS[event["topic"]].name == "kazali minion":
            del roles[event["a"]]
        elif event.kind == "became":
            roles.setdefault(event["seat"], cast.CHARACTERS[event["character"]].id)
    return {name: roles[seat] for seat, name in enumerate(table.names)}


def _ending(table):
    """What each player that ends the story good then is."""
    state = table.true_state
    good = (seat for seat in range(table.game.players) if not state.evil >> seat & 1)
    return {table.names[seat]: cast.CHARACTERS[state.character[seat]].id for seat in good}


def seatings(found):
    """Each distinct one among some worlds, with its endings. One world of each pair is played."""
    ends, endings = np.hstack([found.particles.deals & CHARACTER, found.particles.facts]), {}
    for table in map(found.table, np.unique(ends, axis=0, return_index=True)[1].tolist()):
        endings.setdefault(tuple(_seating(table).items()), []).append(_ending(table))
    return [(dict(roles), each) for roles, each in endings.items()]


def published(solutions):
    return [{name: cast.plain_id(role) for name, role in s["roles"].items()} for s in solutions]


def solve(puzzle, solutions, count=SAMPLES):
    """The published seatings that are found, and for each other one why it is not published.

    The view is of the last solution, which always replays.
    """
    game, view = view_of(puzzle, solutions[-1])
    model = "truthful" if puzzle.unique else "truthful_with_repeats"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FewWorldsWarning)
        found = seatings(worlds(game, view, count, model=model, replays=REPLAYS * count))
    listed, staged = published(solutions), conventions.as_staged(puzzle, view)
    others = [conventions.why_unlisted(staged, *each) for each in found if each[0] not in listed]
    return [roles for roles, _ in found if roles in listed], Counter(others)


def main(names):
    for path in reading.published():
        name, puzzle = path.name.split("-")[1], reading.Puzzle.load(path)
        if puzzle.missing or (names and name not in names):
            continue
        solutions, start = reading.solutions(path), time.process_time()
        found, others = solve(puzzle, solutions)
        print(
            f"{name}: {len(found)} of {len(solutions)} published, and {others.total()} others, "
            f"in {time.process_time() - start:.1f} s",
            *(f"    {count}: {why}" for why, count in others.items()),
            sep="\n",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
