import pytest
from town import Town

from jinx_envs import statements


def town_of(seats=(), **options):
    return Town({0: "savant", 4: "saint", 5: "imp", 6: "baron", **dict(seats)}, **options)


@pytest.mark.parametrize(("pair", "third"), [([1, 2], {0, 1, 2, 3, 4}), ([1, 5], {5, 6})])
def test_the_second_statement_is_true_just_if_the_first_is_false(pair, third):
    town = town_of(presets={"savant_seat": pair}).play(0, "ask savant")
    assert town.offered("savant_seat")[-1] == third
    assert statements(town.say(0, "share clue 1").table)[-1].true


def test_a_savant_hears_of_two_seats_and_of_the_outsiders():
    town = town_of(presets={"savant_seat": [2, 6]}).play(0, "ask savant outsiders")
    assert town.clues(0) == [("savant outsiders", 2, 6, 1)]


def test_a_good_seat_goes_with_a_character_in_play():
    town = town_of(presets={"savant_seat": 1}).play(0, "ask savant cast")
    assert town.offered("savant_character") == [{"savant", "soldier", "saint", "imp", "baron"}]


def test_it_asks_once_a_day_and_once_more_with_the_lot():
    town = town_of(lots=["savant"]).play(0, "ask savant")
    assert "ask savant cast" not in town.legal(0)
    town.buy(0).play(0, "ask savant").to_day(2).play(0, "ask savant")
    assert len(town.clues(0)) == 3


def test_under_a_vortox_both_of_a_savants_statements_are_false():
    town = town_of({5: "vortox"}, presets={"savant_seat": 1}).play(0, "ask savant")
    assert town.offered("savant_seat")[1:] == [{5, 6}, {0, 1, 2, 3, 4}]


def test_a_poisoned_savant_may_hear_two_truths():
    town = town_of({5: "nodashii"}, presets={"savant_seat": [1, 2, 6]}).play(0, "ask savant")
    said = statements(town.say(0, "share clue 1").table)[-1]
    assert (said.sincere, said.true, said.possible) == (True, False, True)
