"""The No Dashii and the Lleech, and poisons that meet. Seat 0 is the Demon, and 6 does nothing."""

import pytest
from town import Town


def ruled_by(demon, seats=None, **options):
    town = Town({0: demon, **(seats or {})}, filler="slayer", **options)
    town.idle = 6
    return town


def dashii(seats=None, **options):
    return ruled_by("nodashii", seats, **options)


def leech(seats=None, host=3, **options):
    return ruled_by("lleech", seats, **options).choose(0, "lleech host", host)


def poisoned(town):
    return town.seats(town.s.poisoned)


def test_no_dashii_poisons_the_nearest_townsfolk_alive_or_dead():
    town = dashii({1: "harpy", 2: "barber"}, players=8, presets={"harpy_deaths": "nobody"})
    assert poisoned(town) == {3, 7}
    assert poisoned(town.execute(7)) == {3, 7}


def test_no_dashii_skips_the_drunk_and_may_have_one_neighbour():
    assert poisoned(dashii({1: "drunk"})) == {2, 6}
    assert poisoned(dashii({1: "baron", 2: "saint", 4: "recluse"}, players=5)) == {3}


def test_no_dashii_kills_from_the_second_night():
    town = dashii().to_day(1)
    assert town.dead == set()
    assert town.choose(0, "no dashii", 3).to_day(2).dead == {3}


def test_no_dashii_has_no_heir():
    assert dashii({1: "baron"}).choose(0, "no dashii", 0).to_day(2).winner == "good"


def test_poisoned_no_dashii_neither_poisons_nor_kills():
    town = dashii({3: "poisoner"}).choose(3, "poisoner", 0).to_day(1)
    assert poisoned(town) == {0}
    assert poisoned(town.to_night(2)) == {1, 6}
    assert town.choose(3, "poisoner", 0).choose(0, "no dashii", 2).to_day(2).dead == set()


def test_soldier_is_safe_from_no_dashii_and_the_poison_goes_no_further():
    town = dashii({1: "soldier"}).choose(0, "no dashii", 1).to_day(2)
    assert (poisoned(town), town.dead) == ({6}, set())


def test_a_drunk_soldier_is_poisoned_and_killed_like_anyone():
    town = dashii({1: "soldier", 3: "puzzlemaster"}, presets={"puzzlemaster_drunk": 1})
    assert poisoned(town) == {1, 6}
    assert town.choose(0, "no dashii", 1).to_day(2).dead == {1}


def test_monk_lifts_no_dashii_poison_until_dawn():
    town = dashii({3: "monk"}).choose(3, "monk", 1).to_prompt(0, "wake", "no dashii")
    assert poisoned(town) == {6}
    town.choose(0, "no dashii", 1).to_day(2)
    assert (poisoned(town), town.dead) == ({1, 6}, set())


def test_monk_beside_no_dashii_protects_nobody():
    assert dashii({1: "monk"}).choose(1, "monk", 3).choose(0, "no dashii", 3).to_day(2).dead == {3}


@pytest.mark.parametrize(("mayor", "dead"), [(1, 1), (3, 4)])
def test_only_a_mayor_away_from_no_dashii_redirects(mayor, dead):
    town = dashii({mayor: "mayor"}, presets={"mayor_victim": 4})
    assert town.choose(0, "no dashii", mayor).to_day(2).dead == {dead}


def test_scarlet_woman_becomes_the_no_dashii_and_the_poison_moves():
    town = dashii({3: "scarletwoman"}).execute(0)
    assert (town.character(3), poisoned(town)) == ("nodashii", {2, 4})
    assert town.choose(3, "no dashii", 5).to_day(2).dead == {0, 5}


def test_snake_charmer_beside_no_dashii_swaps_only_by_the_lot():
    town = dashii({1: "snakecharmer"}, lots=["snakecharmer"]).choose(1, "snake charmer", 0).buy(1)
    town.choose(1, "snake charmer", 0).to_prompt(1, "wake", "snake charmer")
    assert town.character(0) == "nodashii"
    town.choose(1, "snake charmer", 0).to_prompt(1, "wake", "no dashii")
    assert (town.character(0), poisoned(town)) == ("snakecharmer", {0, 2})


def test_no_dashii_lot_kills_and_poisons_until_dawn():
    town = ruled_by("imp", lots=["nodashii"]).buy(3).choose(0, "imp", 3)
    assert poisoned(town.to_prompt(3, "wake", "no dashii")) == {2, 4}
    town.choose(3, "no dashii", 5).to_day(2)
    assert (town.dead, poisoned(town)) == ({3, 5}, set())


def test_no_dashii_lot_makes_no_demon():
    assert ruled_by("imp", lots=["nodashii"]).buy(3).execute(0).winner == "good"


def test_lleech_takes_one_other_seat_as_host_once():
    town = ruled_by("lleech")
    assert town.legal(0) == {f"choose p{seat}" for seat in range(1, 7)}
    town.choose(0, "lleech host", 3).choose(0, "lleech", 4).to_day(2)
    assert town.clues(0)[-2:] == [("lleech host", 3), ("lleech", 4)]
    assert (poisoned(town), town.dead, town.clues(3)) == ({3}, {4}, [])


def test_executed_lleech_lives_and_gives_the_undertaker_nothing():
    town = leech({2: "undertaker"}).execute(0).choose(0, "lleech", 0).to_day(2)
    assert [event["seat"] for event in town.events(2, "executed")] == [0]
    assert (town.dead, town.clues(2)) == (set(), [])


def last_three(seats=None):
    """Seats 0, 3 (the host) and 4 are alive on day 2."""
    town = leech(seats, players=5)
    town.idle = 4
    return town.execute(1).choose(0, "lleech", 2).to_day(2)


def test_good_wins_by_executing_the_host_with_three_alive():
    town = last_three().execute(3)
    assert (town.dead, town.winner) == ({0, 1, 2, 3}, "good")


def test_evil_wins_when_only_lleech_and_host_live():
    assert last_three().execute(4).winner == "evil"


def test_executing_a_protected_lleech_denies_the_mayor():
    assert last_three({4: "mayor"}).to_night(3).winner == "good"
    assert last_three({4: "mayor"}).execute(0).winner is None


def test_saint_host_dies_poisoned():
    town = leech({1: "scarletwoman", 3: "saint"}).execute(3)
    assert (town.dead, town.winner) == ({0, 3}, None)


def test_lleech_dies_of_attacking_its_host():
    town = leech().choose(0, "lleech", 3).to_day(2)
    assert (town.dead, town.winner) == ({0, 3}, "good")


def test_mayor_may_turn_the_attack_on_the_host():
    town = leech({2: "mayor"}).preset(mayor_victim=3).choose(0, "lleech", 2).to_day(2)
    assert (town.dead, town.winner) == ({0, 3}, "good")


def test_soldier_host_is_healthy_and_still_the_host():
    town = leech({3: "soldier"}).choose(0, "lleech", 3).to_day(2)
    assert (poisoned(town), town.dead) == (set(), set())
    assert town.execute(3).winner == "good"


def test_monk_keeps_the_host_healthy_and_alive_until_dawn():
    town = leech({2: "monk"}).choose(2, "monk", 3).to_prompt(0, "wake", "lleech")
    assert poisoned(town) == set()
    town.choose(0, "lleech", 3).to_day(2)
    assert (poisoned(town), town.dead) == ({3}, set())


def sick_leech():
    town = leech({1: "poisoner"}).to_day(1).choose(1, "poisoner", 0)
    return town.choose(0, "lleech", 4).to_day(2)


def test_poisoned_lleech_frees_its_host_and_can_die():
    town = sick_leech()
    assert (poisoned(town), town.dead) == ({0}, set())
    assert town.execute(0).winner == "good"


def test_poisoned_lleech_outlives_its_host_until_it_recovers():
    town = sick_leech().shoot(2, 3)
    assert (town.dead, town.winner) == ({3}, None)
    assert (town.to_night(3).dead, town.winner) == ({0, 3}, "good")


def test_host_picked_while_drunk_is_no_host_and_there_is_no_second_pick():
    town = leech({1: "poisoner", 2: "puzzlemaster"}, presets={"puzzlemaster_drunk": 0})
    town.choose(1, "poisoner", 2).execute(3)
    assert town.dead == {3}
    town.choose(1, "poisoner", 2).choose(0, "lleech", 4).to_day(2)
    assert [clue for clue in town.clues(0) if clue[0] == "lleech host"] == [("lleech host", 3)]
    assert town.execute(0).winner == "good"


@pytest.mark.parametrize(("players", "winner"), [(6, None), (5, "good")])
def test_scarlet_woman_counts_five_after_the_host_has_died(players, winner):
    assert leech({1: "scarletwoman"}, players=players).execute(3, by=2).winner == winner


def test_lleech_made_by_day_takes_a_living_host_and_then_kills():
    town = leech({1: "scarletwoman"}).execute(3)
    assert town.legal(1) == {f"choose p{seat}" for seat in (2, 4, 5, 6)}
    town.choose(1, "lleech host", 2).choose(1, "lleech", 4).to_day(2)
    assert (town.dead, poisoned(town)) == ({0, 3, 4}, {2})


def test_new_lleech_can_die_before_it_has_a_host():
    assert leech({1: "scarletwoman"}).shoot(2, 3).execute(1).winner == "good"


def test_lleech_made_by_night_takes_a_host_at_once_and_does_not_kill():
    town = leech({1: "scarletwoman"}).choose(0, "lleech", 3).choose(1, "lleech host", 2).to_day(2)
    assert (town.dead, poisoned(town), town.clues(1)[-1]) == ({0, 3}, {2}, ("lleech host", 2))


def test_snake_charmer_takes_a_new_host_and_the_old_one_recovers():
    town = leech({2: "snakecharmer"}).choose(2, "snake charmer", 0).choose(2, "lleech host", 4)
    assert poisoned(town.to_day(1)) == {0, 4}
    assert town.execute(3).dead == {3}


def test_slayer_kills_the_host_and_not_the_lleech():
    town = leech().shoot(2, 0).shoot(3, 3)
    assert town.dead == set()
    assert (town.shoot(4, 3).dead, town.winner) == ({0, 3}, "good")


def test_host_can_shoot_itself_with_the_slayer_lot():
    assert leech(lots=["slayer"]).buy(3).shoot(3, 3).dead == {0, 3}


def test_lleech_lot_ties_its_holder_to_the_host():
    town = ruled_by("imp", lots=["lleech"]).buy(2).choose(0, "imp", 5)
    town.choose(2, "lleech host", 3).choose(2, "lleech", 3).to_day(2)
    assert (town.dead, town.winner) == ({2, 3, 5}, None)


def test_lleech_lot_ends_at_dawn():
    town = ruled_by("imp", lots=["lleech"]).buy(2).choose(0, "imp", 5).choose(2, "lleech host", 3)
    assert poisoned(town.to_prompt(2, "wake", "lleech")) == {3}
    town.choose(2, "lleech", 2).to_day(2)
    assert (town.dead, poisoned(town)) == ({5}, set())
    assert town.execute(3).dead == {3, 5}


@pytest.mark.parametrize("script", [{}, {"script": "buyers_remorse"}])
def test_real_lleech_kills_before_the_lot_takes_a_host(script):
    town = Town({0: "lleech"}, filler="magician", lots=["lleech"], **script)
    town.choose(0, "lleech host", 3).buy(2).choose(0, "lleech", 4)
    assert town.choose(2, "lleech host", 0).choose(2, "lleech", 5).to_day(2).dead == {4, 5}


def test_in_a_loop_of_three_the_oldest_effect_stands():
    town = leech({1: "poisoner", 3: "puzzlemaster"}, presets={"puzzlemaster_drunk": 1})
    assert town.seats(town.s.impaired) == {3}
    town.choose(1, "poisoner", 0).to_day(1)
    assert (town.seats(town.s.drunk), poisoned(town)) == ({1}, {3})


def test_poisoner_host_cannot_poison_the_lleech_back():
    town = leech({3: "poisoner"}).choose(3, "poisoner", 0).to_day(1)
    assert (poisoned(town), town.execute(0).dead) == ({3}, set())
