"""The Clockmaker, the Flowergirl, the Oracle and the Mathematician."""

import pytest
from town import Town

from jinx_envs import statements


def town_of(seats, **options):
    return Town({5: "imp", 6: "baron", **seats}, **options)


@pytest.mark.parametrize(("minion", "steps"), [(6, 1), (0, 2), (1, 3), (2, 3), (4, 1)])
def test_a_clockmaker_counts_the_shorter_way_round(minion, steps):
    town = Town({3: "clockmaker", 5: "fanggu", minion: "pithag"}).to_day(1)
    assert town.clues(3) == [("clockmaker", steps)]


def test_a_clockmaker_may_take_the_recluse_for_a_minion():
    seats = {0: "clockmaker", 2: "baron", 4: "recluse", 5: "imp"}
    for face, steps in [("recluse", 3), ("witch", 1)]:
        town = Town(seats, presets={"register_character": face}).to_day(1)
        assert town.clues(0) == [("clockmaker", steps)]


def test_a_clockmaker_lot_acts_on_a_later_night():
    assert town_of({}, lots=["clockmaker"]).buy(1).to_day(2).clues(1) == [("clockmaker", 1)]


@pytest.mark.parametrize(("voter", "yes"), [(5, True), (6, False)])
def test_a_flowergirl_hears_of_a_vote_that_executed_nobody(voter, yes):
    town = town_of({0: "flowergirl"}).nominate(1, 2, {1}).nominate(2, 3, {voter}).nominate(3, 4, ())
    assert town.to_day(3).clues(0) == [("flowergirl", yes), ("flowergirl", False)]
    assert not town.dead


def test_a_flowergirl_goes_by_what_a_voter_was_as_it_voted():
    town = town_of({0: "flowergirl", 6: "scarletwoman"}).nominate(1, 5, {1, 2, 3, 6}).to_day(2)
    assert (town.character(6), town.clues(0)) == ("imp", [("flowergirl", False)])
    assert statements(town.say(0, "report flowergirl", "no", "number 2").table)[-1].true


@pytest.mark.parametrize(("executed", "count"), [(2, 0), (6, 1)])
def test_an_oracle_counts_the_evil_dead(executed, count):
    town = town_of({0: "oracle", 2: "flowergirl", 3: "juggler"}).execute(executed)
    assert town.choose(5, "imp", 3).to_day(2).clues(0) == [("oracle", count)]


@pytest.mark.parametrize(("told", "count"), [(1, 1), (0, 0)])
def test_a_mathematician_counts_a_poisoned_oracle_only_if_it_was_misled(told, count):
    town = town_of({0: "mathematician", 2: "oracle", 6: "poisoner"}).execute(3)
    town.preset(impaired_number=told).choose(6, "poisoner", 2).to_day(2)
    assert town.clues(0) == [("mathematician", 0), ("mathematician", count)]


def test_under_a_vortox_the_mathematician_miscounts_six_failures():
    seats = dict.fromkeys(range(1, 6), "oracle") | {0: "mathematician", 6: "sweetheart"}
    town = Town({**seats, 7: "witch", 8: "vortox"}, players=11, presets={"sweetheart_drunk": 7})
    town.execute(6, by=10).choose(7, "witch", 9).to_day(2).execute(10, by=9).to_day(3)
    assert town.dead == {6, 10}
    assert town.offered("impaired_number")[-1] == set(range(8)) - {6}


@pytest.mark.parametrize(("whim", "count"), [(2, 0), (3, 1)])
def test_a_mathematician_counts_a_lunatic_that_the_demon_did_not_follow(whim, count):
    town = town_of({0: "mathematician", 1: "lunatic", 2: "chef", 3: "chef"})
    town.choose(1, "imp", whim).choose(5, "imp", 2).to_day(2)
    assert town.clues(0)[-1] == ("mathematician", count)
    assert statements(town.say(0, "share clue 1").table)[-1].true
    assert town.choose(1, "imp", 2).choose(5, "imp", 2).to_day(3).clues(0)[-1][1] == 0


def test_a_mathematician_counts_the_drunk_and_wakes_for_a_chambermaid():
    presets = {"drunk_token": "chef", "impaired_number": 0}
    town = town_of({0: "mathematician", 2: "drunk", 3: "chambermaid"}, presets=presets)
    town.choose(3, "chambermaid", 0, 1).to_day(1)
    assert town.clues(0) + town.clues(3) == [("mathematician", 1), ("chambermaid", 0, 1, 1)]
