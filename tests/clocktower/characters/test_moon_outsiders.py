"""The Outsiders of Bad Moon Rising. Seats that a story does not name are Soldiers."""

from town import Town


def town_of(seats, presets=None, **options):
    return Town({5: "imp", 6: "baron", **seats}, presets=presets, **options)


def test_a_courtier_that_names_the_goon_is_drunk_and_turns_it_good():
    town = town_of({0: "goon", 1: "courtier"}).choose(5, "imp", 0).to_day(2)
    assert (town.evil, town.impaired, town.dead) == ({0, 5, 6}, {5}, set())
    town.to_prompt(1, "wake", "courtier").play(1, "name goon").to_day(3)
    assert (town.evil, town.impaired) == ({5, 6}, {1})
    assert [each["evil"] for each in town.events(0, "token")] == [0, 1, 0]


def test_a_chambermaid_that_chooses_the_goon_may_be_misled():
    town = town_of({0: "goon", 1: "chambermaid", 2: "minstrel"}, {"impaired_number": 1})
    assert town.choose(1, "chambermaid", 0, 2).to_day(1).clues(1) == [("chambermaid", 0, 2, 1)]


def test_an_evil_goon_ends_the_tea_ladys_guard():
    town = town_of({0: "goon", 1: "tealady", 2: "tinker"}, {"tinker_night": "no"}).execute(2)
    assert town.choose(5, "imp", 0).to_day(2).dead == set()
    assert town.execute(2).dead == {2}


def test_only_the_first_to_choose_the_goon_is_drunk():
    town = town_of({0: "goon", 1: "butler", 6: "poisoner"}).choose(6, "poisoner", 0)
    town.choose(1, "butler", 0).to_day(1)
    assert (town.evil, town.impaired) == ({0, 5, 6}, {6})


def test_a_po_kills_no_more_once_it_has_chosen_the_goon():
    town = town_of({0: "goon", 1: "chef", 2: "chef", 5: "po"}).choose(5, "po three", 1, 0, 2)
    assert (town.to_day(3).dead, town.evil) == ({1}, {0, 5, 6})


def test_a_goon_that_the_pit_hag_made_of_a_minion_stays_evil():
    town = town_of({0: "butler", 4: "pithag"}, also=["goon"]).choose(4, "pit-hag", 6)
    town.play(4, "name goon").choose(0, "butler", 6).to_day(2)
    assert (town.evil, town.impaired) == ({4, 5, 6}, {0})


def test_a_lunatic_is_briefed_as_a_demon_and_the_demon_is_told():
    presets = {"lunatic_minions": 2, "lunatic_bluffs": ["monk", "soldier", "saint"]}
    town = town_of({0: "lunatic", 1: "chef"}, presets).choose(0, "imp", 1).to_day(2)
    assert [(each["character"], each["evil"]) for each in town.events(0, "token")] == [(21, 1)]
    assert [each[1] for each in town.clues(0)] == [2, "monk", "soldier", "saint", 1]
    assert town.clues(5)[-3:] == [("lunatic", 0), ("lunatic choice", 1), ("imp", 2)]
    assert town.dead == set()
    assert town.execute(5).winner == "good"
    assert 0 not in town.evil


def test_the_demon_is_told_of_the_lunatic_on_a_script_where_nothing_grants_an_ability():
    town = Town({0: "lunatic", 5: "po"}, filler="fool", script="bad_moon_rising")
    assert town.to_day(1).clues(5)[-1] == ("lunatic", 0)


def test_a_zombuul_can_follow_its_lunatics_choices():
    town = town_of({0: "lunatic", 1: "chef", 5: "zombuul"}).execute(3)
    town.choose(0, "zombuul", 1).to_prompt(5, "wake", "zombuul")
    assert (town.s.day, town.clues(5)[-1]) == (3, ("lunatic choice", 1))
    assert town.choose(5, "zombuul", 1).to_day(3).dead == {1, 3}


def test_a_lunatic_may_be_shown_another_demon():
    town = town_of({0: "lunatic"}, {"false_token": "pukka"}, also=["pukka"])
    assert town.choose(0, "pukka", 6).to_day(1).impaired == set()
    assert town.clues(5)[-1] == ("lunatic choice", 6)


def test_a_lunatic_lot_shows_its_buyer_and_its_choices_to_the_demon():
    town = town_of({0: "monk"}, lots=["lunatic"]).buy(0).to_day(2)
    assert ("lunatic", 0) in town.clues(5)
    town = town_of({0: "butler"}, lots=["lunatic"]).buy(0).choose(0, "butler", 3).to_day(2)
    assert town.clues(5)[-1] == ("lunatic choice", 3)


def test_a_tea_lady_keeps_the_tinker_alive():
    presets = {"tinker_day": "yes", "tinker_night": "yes"}
    assert town_of({0: "tinker", 1: "tealady"}, presets).to_day(2).dead == set()


def test_the_tinker_may_die_once_its_innkeeper_has():
    presets = {"innkeeper_drunk": 2, "tinker_night": "yes"}
    town = town_of({0: "tinker", 1: "innkeeper", 6: "assassin"}, presets)
    town.choose(1, "innkeeper", 0, 2).choose(5, "imp", 0).to_prompt(6, "wake", "assassin")
    assert town.dead == set()
    assert town.choose(6, "assassin", 1).to_day(2).dead == {0, 1}


def test_by_default_the_tinkers_death_never_ends_the_game():
    seats = {0: "tinker", 1: "chef", 2: "chef", 3: "imp", 4: "baron"}
    for seed in range(6):
        town = Town(seats, players=5, seed=seed).execute(1, by=0).choose(3, "imp", 2)
        assert town.to_day(4).winner is None


def test_a_moonchild_that_survives_its_execution_chooses_nobody():
    town = town_of({0: "moonchild", 1: "pacifist"}, {"pacifist_saves": "yes"}).execute(0)
    assert (town.to_day(2).dead, town.events(0, "declared")) == (set(), [])


def test_a_moonchild_chooses_at_each_of_its_deaths():
    seats = {0: "moonchild", 1: "gossip", 5: "shabaloth", 6: "assassin"}
    town = town_of(seats, {"shabaloth_returns": 0}).choose(5, "shabaloth", 0, 2).to_day(2)
    assert town.legal(0) == {"declare moonchild"}
    town.declare(0, "moonchild", "choose p6").choose(5, "shabaloth", 2, 3)
    assert town.to_day(3).dead == set()
    town.choose(5, "shabaloth", 0, 2).declare(0, "moonchild", "choose p1")
    town.preset(shabaloth_returns="zero")
    assert town.choose(5, "shabaloth", 2, 3).to_day(5).dead == {0, 1}


def hang_and_name(town, seat, target):
    town.nominate(town.idle, seat, votes=range(7))
    return town.declare(seat, "moonchild", f"choose p{target}")


def test_a_moonchild_kills_no_evil_seat_and_a_pretender_kills_none():
    assert hang_and_name(town_of({0: "moonchild"}), 0, 6).to_day(2).dead == {0}
    assert hang_and_name(town_of({0: "moonchild"}), 2, 3).to_day(2).dead == {2}


def test_a_moonchild_that_the_pukka_poisons_kills_nobody():
    town = hang_and_name(town_of({0: "moonchild", 1: "courtier", 5: "pukka"}), 0, 1)
    assert town.choose(5, "pukka", 0).to_day(2).dead == {0}
