"""Weekly puzzles 3a, 10 and 19 by u/Not_Quite_Vertical, searched over every hidden choice."""

from collections import defaultdict
from typing import NamedTuple

import pytest
from town import Town, clue

from jinx_envs.engine.events import CHANCE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.storyteller import choices


class Puzzle(NamedTuple):
    claims: str
    says: dict  # each seat's reports, a night at a time
    executed: int | None  # on day 1
    killed: int | None  # on night 2
    shot: tuple  # shooter, target, and whether the target dies


PUZZLES = {
    "3a": Puzzle(
        "slayer chef recluse investigator washerwoman librarian empath",
        {
            1: [("chef", 0)],
            3: [("investigator", 0, 1, "baron")],
            4: [("washerwoman", 1, 5, "librarian")],
            5: [("librarian zero",)],
            6: [("empath", 0)],
        },
        *(None, None, (0, 2, True)),
    ),
    "10": Puzzle(
        "slayer ravenkeeper undertaker fortuneteller chef recluse washerwoman",
        {
            1: [("ravenkeeper", 6, "imp")],
            2: [("undertaker", 6, "poisoner")],
            3: [("fortune teller", 3, 4, False), ("fortune teller", 3, 6, True)],
            4: [("chef", 0)],
            6: [("washerwoman", 2, 4, "undertaker")],
        },
        *(6, 1, (0, 5, False)),
    ),
    "19": Puzzle(
        "librarian saint recluse slayer undertaker ravenkeeper washerwoman empath",
        {
            0: [("librarian", 1, 5, "drunk")],
            4: [("undertaker", 0, "baron")],
            5: [("ravenkeeper", 1, "saint")],
            6: [("washerwoman", 1, 4, "undertaker")],
            7: [("empath", 0), ("empath", 1)],
        },
        *(0, 5, (3, 2, True)),
    ),
}
SHOWN_AS_GIVEN = ("clue_", "impaired_clue", "impaired_character")
FIXED = ("bluffs", "drunk_token")


def audit(town, puzzle):
    """Whether the good have learnt what they say, and the report due after each choice so far.

    The list stops at the first clue that differs, which no later choice can mend.
    """
    due, made, heard = [], 0, defaultdict(int)
    for _, kind, seat, topic, _, a, b, c in town.table.log():
        made += kind == CHANCE
        if kind == events.LEARNT and not town.s.evil >> seat & 1:
            report = puzzle.says[seat][heard[seat]]
            heard[seat] += 1
            due += [report] * (made - len(due))
            if clue({"topic": topic, "a": a, "b": b, "c": c}) != report:
                return False, due
    return True, due + [("",)] * (made - len(due))


def night(town, puzzle, number, poison):
    """Play a night as the puzzle tells it."""
    while town.s.night and not town.table.over:
        seat = town.table.seat
        ability = town.prompt(seat)[1]
        if ability == "fortune teller":
            town.choose(seat, ability, *puzzle.says[seat][number - 1][1:3])
        elif ability == "ravenkeeper":
            town.choose(seat, ability, puzzle.says[seat][0][1])
        else:
            town.choose(seat, ability, poison[number - 1] if ability != "imp" else puzzle.killed)


def attempt(puzzle, world, poison, answers):
    """Tell the story. Gives the town, and whether it all came out as told."""
    claims = puzzle.claims.split()
    presets = defaultdict(list)
    for kind, answer in answers:
        presets[kind].append(answer)
    presets["drunk_token"] = [claims[seat] for seat in world if world[seat] == "drunk"]
    seats = {**dict(enumerate(claims)), **world}
    town = Town(seats, len(claims), presets=presets, script="trouble_brewing", talk_rounds=0)
    night(town, puzzle, 1, poison)
    if not audit(town, puzzle)[0]:
        return town, False
    dead = {puzzle.executed, puzzle.killed} - {None}
    if dead:
        night(town.execute(puzzle.executed), puzzle, 2, poison)
        if town.table.over or town.dead != dead or not audit(town, puzzle)[0]:
            return town, False
    shooter, target, dies = puzzle.shot
    town.shoot(shooter, target)
    return town, not town.table.over and (target in town.dead) == dies


def explore(puzzle, world, poison):
    """Every way that the Storyteller could choose, cut short at the first clue that differs."""
    waiting = [[]]
    while waiting:
        fixed = waiting.pop()
        town, fits = attempt(puzzle, world, poison, fixed)
        made, due = [], audit(town, puzzle)[1]
        for (number, legal, answer), report in zip(town.table.chances(), due, strict=False):
            kind = town.table.game.chances[number]
            if kind in FIXED:
                continue
            chosen = choices.decode(kind, answer)
            useful = {choices.decode(kind, each) for each in legal}
            if kind.startswith(SHOWN_AS_GIVEN):
                useful &= {"zero"} if report[0].endswith("zero") else set(report[1:])
            if len(made) >= len(fixed):
                waiting += [[*made, (kind, other)] for other in useful - {chosen}]
            if chosen not in useful:
                break
            made.append((kind, chosen))
        yield fits, town.s.day, dict(made)


def solutions(name, world):
    """Each (poison targets, red herring) with which the world tells the puzzle's story."""
    puzzle, found = PUZZLES[name], set()
    targets = range(len(puzzle.claims.split())) if "poisoner" in world.values() else [None]
    for first in targets:
        for second in targets:
            runs = list(explore(puzzle, world, (first, second)))
            found |= {(first, second, made.get("red_herring")) for fits, _, made in runs if fits}
            if all(day == 1 for _, day, _ in runs):
                break
    return found


@pytest.mark.parametrize(
    ("name", "world", "needs"),
    [
        ("3a", {1: "baron", 4: "imp", 5: "drunk"}, (None, None, None)),
        ("10", {2: "imp", 5: "poisoner"}, (6, 1, 6)),
        ("19", {1: "spy", 4: "imp"}, (None, None, None)),
    ],
)
def test_the_true_world_tells_the_story_with_one_poisoning_and_herring(name, world, needs):
    assert solutions(name, world) == {needs}


@pytest.mark.parametrize(
    ("name", "world"),
    [
        ("3a", {1: "baron", 4: "drunk", 5: "imp"}),
        ("3a", {1: "imp", 4: "baron", 5: "drunk"}),
        ("10", {1: "baron", 2: "imp", 6: "drunk"}),
        ("10", {2: "poisoner", 5: "imp"}),
        ("19", {1: "spy", 7: "imp"}),
        ("19", {1: "poisoner", 4: "imp"}),
    ],
)
def test_no_choices_make_a_wrong_world_tell_the_story(name, world):
    assert solutions(name, world) == set()
