"""Puzzles by u/Not_Quite_Vertical, as encoded in jthemphill/botc-solvers. They are not shipped."""

import json
import os
from itertools import permutations, product

import pytest

from jinx_envs.games.clocktower import cast
from puzzles import formulas, reading
from puzzles.driver import replay, type_of

if not reading.published():
    pytest.skip("needs the published puzzles", allow_module_level=True)

PUZZLES = {path.name.split("-")[1]: path for path in reading.published()}
PLAYABLE = [name for name, path in PUZZLES.items() if not reading.Puzzle.load(path).missing]
ONE_ANSWER = ["03a", "03b", "10", "19", "29", "31", "33", "43", "47", "63", "77"]
UNSOUND = {"55": 0}  # listed solutions that break the rules, by their place in the file
VIOLETS = ["11", "13", "15", "39", "53", "55", "57", "61", "65", "69", "75", "79", "83"]


def opened(name):
    return reading.Puzzle.load(PUZZLES[name]), reading.solutions(PUZZLES[name])


def ids(solution):
    return {player: cast.plain_id(role) for player, role in solution["roles"].items()}


def test_no_puzzle_drops_out_unnoticed():
    assert {*ONE_ANSWER, *VIOLETS, "17"} <= set(PLAYABLE)
    assert len(PLAYABLE) == 43


@pytest.mark.parametrize("name", PLAYABLE)
def test_each_published_solution_replays(name):
    puzzle, solutions = opened(name)
    for place, solution in enumerate(solutions):
        if UNSOUND.get(name) == place:
            continue
        table = replay(puzzle, solution)
        assert table, solution
        dead = {event["seat"] for event in table.history(None) if event.kind == "died"}
        assert puzzle.open or dead == set().union(*puzzle.deaths.values())


def test_the_one_unsound_solution_fails_only_by_a_dead_witchs_curse():
    puzzle, solutions = opened("55")
    solution = solutions[UNSOUND["55"]]
    [victim] = puzzle.deaths[reading.Time(2, False)]
    assert ids(solution)[puzzle.names[victim]] == "witch"
    assert not replay(puzzle, solution)
    uncursed = [event for event in puzzle.data["timeline"] if event["type"] != "witchCurse"]
    assert replay(reading.Puzzle({**puzzle.data, "timeline": uncursed}), solution)


def worlds(puzzle):
    """Every deal of one Demon, one Minion and perhaps the Drunk among what is claimed."""
    claimed = {puzzle.names[seat]: role for seat, role in puzzle.claimed.items()}
    demons, minions = (
        [c for c in puzzle.script if type_of(c) == t] for t in (cast.DEMON, cast.MINION)
    )
    drunks = [{each: "drunk"} for each in claimed if "drunk" in puzzle.script]
    for demon, minion in permutations([each for each in claimed if each != "You"], 2):
        for drunk in [{}, *(each for each in drunks if not each.keys() & {demon, minion})]:
            for leader, helper in product(demons, minions):
                yield {**claimed, **drunk, demon: leader, minion: helper}


@pytest.mark.parametrize("name", ONE_ANSWER if os.environ.get("JINX_PUZZLES") else ["03a", "10"])
def test_of_all_deals_only_the_published_one_replays(name):
    puzzle, [solution] = opened(name)
    found = [roles for roles in worlds(puzzle) if replay(puzzle, {"roles": roles})]
    assert found == [ids(solution)]


def test_a_wrong_poisoning_or_a_wrong_drunk_does_not_replay():
    puzzle, [solution] = opened("10")
    assert not replay(puzzle, {**solution, "poisoned": {"night_1": ["Sula"]}})
    puzzle, solutions = opened("17")
    assert not replay(puzzle, {**solutions[0], "drunk": ["Sarah"]})


def test_the_replay_finds_the_red_herring_that_the_solution_leaves_out():
    puzzle, [solution] = opened("10")
    table = replay(puzzle, solution)
    kind = table.game.chances.index("red_herring")
    assert [answer for each, _, answer in table.chances() if each == kind] == [puzzle.seat("Josh")]


def official_grimoire(puzzle, solution):
    """The deal, from the official types, which cover characters that do not exist here."""
    official = json.loads((reading.FOLDER.parent / "official" / "roles.json").read_text("utf-8"))
    types = {each["id"]: each["team"] for each in official if each["id"] in puzzle.script}
    roles = {player: ids(solution)[player] for player in puzzle.names}
    evil = {player for player, role in roles.items() if types[role] in ("minion", "demon")}
    return formulas.Grimoire(roles, evil, types)


@pytest.mark.parametrize("name", ["53", "55", "57", "61", "65", "69"])
def test_a_solution_meets_its_puzzles_formulas_for_the_set_up(name):
    puzzle, solutions = opened(name)
    for solution in solutions:
        grimoire = official_grimoire(puzzle, solution)
        assert {formulas.holds(each, grimoire) for each in puzzle.constraints} == {True}


@pytest.mark.parametrize(("name", "true"), [("01", 1), ("15", 0), ("79", 0)])
def test_a_savant_hears_one_truth_or_under_the_vortox_none(name, true):
    puzzle, [solution] = opened(name)
    grimoire = official_grimoire(puzzle, solution)
    pairs = [told.options for told in puzzle.formulas if len(told.options) == 2]
    assert {sum(formulas.holds(each, grimoire) for each in pair) for pair in pairs} == {true}
