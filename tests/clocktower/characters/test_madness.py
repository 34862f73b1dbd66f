"""The Mutant and the Cerenovus."""

import pytest
from town import Town

from jinx_envs.games.clocktower.model.terms import EXECUTION
from jinx_envs.games.clocktower.soak import Soak


def town_of(seats, **options):
    return Town({5: "imp", 6: "baron", **seats}, **{"talk_rounds": 2, **options})


def maddened(**options):
    town = town_of({0: "barber", 6: "cerenovus"}, also=["savant"], **options)
    return town.choose(6, "cerenovus", 0).play(6, "name savant").to_day(1)


def test_a_mutant_that_comes_out_takes_the_days_one_execution():
    town = town_of({0: "mutant"}).say(0, "claim mutant").say(0, "claim chef").execute(2)
    assert [(e["seat"], e["cause"]) for e in town.events(None, "killed")] == [(0, EXECUTION)]


@pytest.mark.parametrize("words", [["claim chef"], ["whisper p1", "claim mutant"], ["pass"]])
def test_a_mutant_is_safe_unless_it_speaks_aloud_as_an_outsider(words):
    assert not town_of({0: "mutant"}).say(0, *words).to_night(2).dead


def test_a_drunk_mutant_comes_out_safely():
    town = town_of({0: "mutant", 2: "sweetheart"}, presets={"sweetheart_drunk": 0}).execute(2)
    assert town.say(0, "claim mutant").to_night(3).dead == {2}


def test_the_storyteller_may_overlook_a_breach():
    town = town_of({0: "mutant"}, presets={"madness_execution": "no"})
    assert town.say(0, "claim saint").execute(2).dead == {2}


def test_a_seat_that_plays_its_part_is_spared():
    town = maddened()
    assert town.clues(0) == [("cerenovus madness", "savant")]
    assert "claim the Savant aloud" in town.table.text(0)
    town.say(0, "claim savant").say(0, "report savant", "choose p1", "choose p2", "choose p3")
    assert not town.to_night(2).dead


@pytest.mark.parametrize(
    "turns",
    [[], ["claim barber"], ["claim savant", "claim barber"], ["claim savant", "share clue 1"]],
)
def test_silence_another_claim_or_telling_of_the_madness_is_a_breach(turns):
    town = maddened()
    for words in turns:
        town.say(0, words)
    assert town.to_night(2).dead == {0}


def test_with_no_talk_there_is_no_breach():
    assert not maddened(talk_rounds=0).to_night(2).dead


def test_a_lots_madness_outlasts_its_dawn():
    town = town_of({}, lots=["cerenovus"]).buy(2).choose(2, "cerenovus", 3).play(2, "name chef")
    assert town.to_night(3).dead == {3}


def test_random_games_of_the_edition_pass_the_audit():
    Soak(compiled=False).play(0, 15, script="sects_and_violets", players=7, talk_rounds=1)
