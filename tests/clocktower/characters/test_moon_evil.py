"""The Minions and Demons of Bad Moon Rising. Seats that a story does not name are Soldiers."""

import pytest
from town import Town

from jinx_envs import Table
from jinx_envs.games.clocktower import cast

ADVOCATE = "devil's advocate"


def town_of(seats, presets=None, **options):
    return Town({5: "imp", 6: "baron", **seats}, presets=presets, **options)


def test_a_godfather_knows_the_outsiders_and_avenges_one():
    seats = {0: "lunatic", 1: "moonchild", 2: "minstrel", 3: "pacifist", 6: "godfather"}
    town = town_of(seats, {"pacifist_saves": "no"}).to_day(3)
    assert town.clues(6)[1:] == [("godfather outsider", each) for each in ("lunatic", "moonchild")]
    town.execute(0).choose(5, "imp", 2).choose(6, "godfather", 3)
    assert town.to_day(4).dead == {0, 2, 3}


def test_a_godfather_deals_one_outsider_more_or_fewer():
    table, counts = Table("clocktower", script="bad_moon_rising", players=8, compiled=False), set()
    for seed in range(10):
        table.reset(seed, {"deal": ["godfather"]})
        counts.add(sum(cast.TYPE_OF[table.true_state.character[:8]] == cast.OUTSIDER))
    assert counts == {0, 2}


def test_a_devils_advocate_survives_by_defending_itself_but_not_twice_running():
    town = town_of({6: "devilsadvocate"}).choose(6, ADVOCATE, 6).execute(6)
    assert town.dead == set()
    assert "choose p6" not in town.to_prompt(6, "wake", ADVOCATE).legal(6)
    assert town.execute(6).dead == {6}


def test_a_defended_tinker_may_die_all_the_same():
    seats = {0: "grandmother", 1: "tinker", 2: "moonchild", 6: "devilsadvocate"}
    town = town_of(seats, {"tinker_night": "no", "tinker_day": ["no", "yes"]})
    town.choose(6, ADVOCATE, 0).execute(0).choose(6, ADVOCATE, 1).execute(1)
    assert town.choose(6, ADVOCATE, 2).execute(2).dead == {1}


def test_a_devils_advocate_lot_defends_on_the_day_after():
    town = town_of({}, lots=["devilsadvocate"]).buy(0).choose(0, ADVOCATE, 5)
    assert town.execute(5).winner is None


@pytest.mark.parametrize("victim", ["fool", "sailor", "goon"])
def test_an_assassin_bides_its_time_and_nothing_stops_it(victim):
    town = town_of({0: victim, 6: "assassin"}, {"sailor_drunk": [1] * 4})
    for night in (2, 3, 4):
        town.to_night(night).choose(5, "imp", 2)
    assert town.choose(6, "assassin", 0).to_day(4).dead == {0}


def test_an_assassin_that_the_minstrel_made_drunk_kills_nobody():
    town = town_of({0: "minstrel", 1: "moonchild", 4: "mastermind", 6: "assassin"}).execute(4)
    assert town.choose(6, "assassin", 1).to_day(2).dead == {4}


def test_a_drunk_assassin_only_turns_the_goon():
    town = town_of({0: "goon", 1: "courtier", 6: "assassin"}).to_prompt(1, "wake", "courtier")
    town.play(1, "name assassin").choose(6, "assassin", 0).to_day(2)
    assert (town.dead, town.evil) == (set(), {0, 5, 6})


@pytest.mark.parametrize(("seat", "winner"), [(0, "evil"), (6, "good"), (5, "good")])
def test_the_team_executed_on_the_masterminds_day_loses(seat, winner):
    town = town_of({0: "professor", 5: "shabaloth", 6: "mastermind"}).execute(5)
    assert (town.to_day(2).winner, town.dead) == (None, {5})
    assert town.execute(seat).winner == winner


def test_the_mastermind_waits_for_the_zombuuls_real_death():
    town = town_of({5: "zombuul", 6: "mastermind"}).execute(5).execute(5)
    assert town.to_day(3).winner is None
    assert town.to_night(4).winner == "good"


def test_the_masterminds_day_is_played_with_two_alive():
    town = Town({3: "imp", 4: "mastermind"}, players=5).execute(1).execute(2).execute(3)
    assert (town.to_day(4).winner, town.dead) == (None, {1, 2, 3})
    assert town.to_night(5).winner == "good"


def test_no_day_is_added_while_the_twins_keep_the_game_going():
    town = town_of({4: "eviltwin", 6: "mastermind"}, {"eviltwin_seat": 1}).execute(5)
    assert town.execute(2).winner is None
    assert town.execute(4).winner == "good"


def test_a_mastermind_that_the_vigormortis_killed_adds_its_day():
    town = town_of({5: "vigormortis", 6: "mastermind"}).choose(5, "vigormortis", 6).execute(5)
    assert (town.winner, town.impaired) == (None, set())
    assert town.execute(1).winner == "evil"


def test_that_mastermind_keeps_its_ability_under_the_next_demon_until_it_is_changed():
    def succeeded():
        seats = {3: "pithag", 4: "scarletwoman", 5: "vigormortis", 6: "mastermind"}
        return town_of(seats, players=9).choose(5, "vigormortis", 6).execute(5)

    assert succeeded().execute(4).execute(1).winner == "evil"
    town = succeeded().choose(3, "pit-hag", 6).play(3, "name witch").to_day(3)
    assert (town.character(6), town.s.undead) == ("witch", 0)


def test_a_shot_demon_gets_no_extra_day():
    assert town_of({0: "slayer", 6: "mastermind"}).shoot(0, 5).winner == "good"


def test_a_mastermind_lot_adds_the_day_too():
    assert town_of({}, lots=["mastermind"]).buy(6).execute(5).execute(1).winner == "evil"


def test_beside_a_mastermind_a_lleech_outlives_its_host_without_its_ability():
    town = town_of({0: "chef", 1: "chef", 5: "lleech", 6: "mastermind"})
    town.choose(5, "lleech host", 0).execute(0).choose(5, "lleech", 1)
    assert (town.to_day(2).dead, town.winner) == ({0}, None)


def test_a_drunk_pukka_neither_poisons_nor_kills_until_it_is_sober():
    seats = {0: "fool", 1: "gossip", 2: "chef", 5: "pukka", 6: "poisoner"}
    town = town_of(seats).choose(5, "pukka", 0).execute(0).choose(5, "pukka", 1).to_day(2)
    assert town.dead == {0}
    town.choose(6, "poisoner", 5).choose(5, "pukka", 2).to_day(3)
    assert (town.dead, town.impaired) == ({0}, {5})
    assert town.choose(5, "pukka", 2).to_day(4).dead == {0, 1}
    assert town.impaired == {2, 3}


def test_an_exorcised_pukkas_last_victim_still_dies():
    town = town_of({0: "exorcist", 1: "pacifist", 5: "pukka"}).choose(5, "pukka", 1)
    town.choose(0, "exorcist", 5).to_day(2)
    assert (town.dead, town.impaired) == ({1}, set())


def test_a_ravenkeeper_dies_still_poisoned_by_the_pukka():
    town = town_of({0: "ravenkeeper", 5: "pukka"}, {"impaired_character": "monk"})
    town.choose(5, "pukka", 0).choose(0, "ravenkeeper", 5).to_day(2)
    assert town.clues(0) == [("ravenkeeper", 5, "monk")]


def test_a_moonchild_hanged_while_poisoned_is_healed_in_time_to_kill():
    town = town_of({0: "moonchild", 1: "chef", 5: "pukka"}).choose(5, "pukka", 0)
    town.nominate(2, 0, votes=range(7)).declare(0, "moonchild", "choose p1")
    assert town.choose(5, "pukka", 6).to_day(2).dead == {0, 1}


def test_a_pukkas_victim_is_healthy_when_a_professor_raises_it():
    town = town_of({0: "professor", 1: "chef", 5: "pukka"}).choose(5, "pukka", 1).to_day(1)
    town.choose(5, "pukka", 6).choose(0, "professor", 1).to_day(2)
    assert (town.clues(1)[-1], len(town.offered("impaired_number"))) == (("chef", 1), 1)


def test_a_shabaloth_may_bring_back_one_that_was_dead_before_it_chose():
    town = town_of({0: "courtier", 1: "exorcist", 5: "shabaloth"}, {"shabaloth_returns": 1})
    assert town.execute(1).choose(5, "shabaloth", 0, 1).to_day(2).dead == {0, 1}
    assert town.choose(5, "shabaloth", 2, 3).to_day(3).dead == {0}
    assert (town.offered("shabaloth_returns"), town.clues(1)) == ([{0, 1, "zero"}], [])


@pytest.mark.parametrize(("order", "dead"), [((0, 1), {1}), ((1, 0), {0, 1})])
def test_a_shabaloths_victims_die_in_the_order_chosen(order, dead):
    town = town_of({0: "chef", 1: "tealady", 5: "shabaloth"})
    assert town.choose(5, "shabaloth", *order).to_day(2).dead == dead
