import pytest
from town import Town


def town_of(seats, players=7, **options):
    return Town({5: "imp", 6: "pithag", **seats}, players, **options)


def brew(town, seat, character, by=6):
    return town.choose(by, "pit-hag", seat).play(by, f"name {character}")


def test_a_seat_becomes_a_character_that_is_not_in_play_and_keeps_its_team():
    town = brew(town_of({1: "mayor"}), 1, "witch").to_day(2)
    assert (town.character(1), town.evil) == ("witch", {5, 6})
    assert town.events(1, "token")[-1].text == "p1 is shown the Witch: good."


def test_nothing_comes_of_a_character_that_is_in_play():
    town = brew(town_of({1: "mayor", 2: "saint"}), 1, "saint").to_day(2)
    assert town.character(1) == "mayor"
    assert len(town.events(1, "token")) == 1


def test_a_poisoned_pit_hag_changes_nobody():
    town = town_of({1: "mayor", 4: "poisoner"}).to_night(2).choose(4, "poisoner", 6)
    assert brew(town, 1, "saint").to_day(2).character(1) == "mayor"


def test_a_new_character_has_its_first_night_at_once():
    assert brew(town_of({}), 1, "chef").to_day(3).clues(1) == [("chef", 1)]


def test_a_seat_made_the_drunk_is_shown_a_townsfolk():
    town = brew(town_of({}).preset(drunk_token="monk"), 1, "drunk").to_day(2)
    assert town.events(1, "token")[-1].text == "p1 is shown the Monk: good."


def test_no_attack_kills_on_the_night_that_the_demon_changes():
    town = brew(town_of({1: "mayor", 2: "chef"}), 5, "no dashii").choose(5, "no dashii", 2)
    assert town.to_day(2).dead == set()
    assert brew(town, 3, "chef").choose(5, "no dashii", 2).to_day(3).dead == {2}


def test_by_default_the_old_demon_makes_way_for_a_new_evil_one():
    town = brew(town_of({4: "scarletwoman"}), 6, "no dashii").to_day(2)
    assert (town.dead, town.character(4), town.winner) == ({5}, "scarletwoman", None)


def test_on_the_last_night_a_new_good_demon_is_left_as_the_only_one():
    town = Town({0: "chef", 3: "imp", 4: "pithag"}, 5).execute(1)
    brew(town, 0, "no dashii", by=4).to_day(2)
    assert (town.dead, town.character(0), town.evil) == ({1, 3}, "nodashii", {3, 4})
    assert town.execute(0, by=2).winner == "good"


def test_the_storyteller_may_kill_anyone_that_night():
    town = brew(town_of({}).preset(pithag_deaths=[1, 2, "zero"]), 0, "no dashii").to_day(2)
    assert town.dead == {1, 2}  # both Soldiers, and both Demons live


def test_good_wins_if_the_last_demon_is_turned_into_something_else():
    assert brew(town_of({}), 5, "chef").winner == "good"


@pytest.mark.parametrize(("seat", "turns"), [(1, True), (4, False)])
def test_a_politician_made_from_an_evil_seat_cannot_turn(seat, turns):
    town = brew(town_of({2: "saint", 4: "baron"}), seat, "politician")
    town.nominate(seat, 2 if seat == 1 else 5, votes={0, 1, 3, 4}).to_night(3)
    assert town.table.returns[seat] == (1 if turns else -1)


def test_as_a_lot_it_changes_a_seat_for_good():
    town = Town({5: "imp", 6: "baron"}, lots=["pithag"]).buy(0)
    assert brew(town, 6, "saint", by=0).to_day(3).character(6) == "saint"
