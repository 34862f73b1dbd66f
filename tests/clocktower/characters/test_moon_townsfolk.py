"""The Townsfolk of Bad Moon Rising. Seats that a story does not name are Soldiers."""

import pytest
from town import Town

EVIL = {5: "imp", 6: "baron"}


def town_of(seats, presets=None, **options):
    return Town({**EVIL, **seats}, presets=presets, **options)


def test_a_grandmother_follows_the_grandchild_that_the_demon_kills():
    town = town_of({0: "grandmother", 1: "professor"}, {"grandchild": 1}).to_day(3)
    assert town.offered("grandchild") == [{1, 2, 3, 4}]
    assert town.clues(0) == [("grandmother", 1, "professor")]
    assert town.choose(5, "imp", 1).to_day(4).dead == {0, 1}


def test_a_drunk_grandmother_outlives_her_grandchild():
    presets = {"grandchild": 1, "sailor_drunk": [3, 0]}
    town = town_of({0: "grandmother", 1: "tinker", 2: "sailor"}, presets).to_day(1)
    assert town.choose(2, "sailor", 0).choose(5, "imp", 1).to_day(2).dead == {1}


def test_a_grandmother_outlives_an_executed_grandchild():
    assert town_of({0: "grandmother"}, {"grandchild": 2}).execute(2).to_day(2).dead == {2}


def test_a_spy_may_be_shown_to_a_grandmother_as_good():
    town = town_of({0: "grandmother", 6: "spy"}, {"grandchild": 6, "clue_character": "monk"})
    assert town.to_day(1).clues(0) == [("grandmother", 6, "monk")]


def test_a_sober_sailor_survives_the_demon_and_the_rope():
    town = town_of({0: "sailor", 1: "exorcist", 5: "shabaloth"}, {"sailor_drunk": [2, 1]}).to_day(1)
    town.choose(0, "sailor", 1).choose(5, "shabaloth", 0, 2).to_day(2)
    assert town.impaired == {1}
    assert town.execute(0).dead == set()


def test_a_sailor_that_lost_its_own_round_hangs():
    town = town_of({0: "sailor", 6: "mastermind"}, {"sailor_drunk": 0}).choose(0, "sailor", 6)
    assert town.execute(0).dead == {0}
    assert town.offered("sailor_drunk") == [{0, 6}]


def test_a_fool_that_the_innkeeper_made_drunk_hangs():
    town = town_of({0: "innkeeper", 1: "fool", 2: "chambermaid"}, {"innkeeper_drunk": 1})
    assert town.choose(0, "innkeeper", 1, 2).choose(5, "imp", 2).to_day(2).dead == set()
    assert town.execute(1).dead == {1}


def test_an_innkeeper_that_made_itself_drunk_shelters_nobody():
    town = town_of({0: "innkeeper", 1: "pacifist"}, {"innkeeper_drunk": 0})
    assert town.choose(0, "innkeeper", 0, 1).choose(5, "imp", 1).to_day(2).dead == {1}


def bet(town, seat, character):
    return town.choose(0, "gambler", seat).play(0, f"name {character}")


def test_a_right_bet_is_no_shield_against_the_demon():
    town = bet(town_of({0: "gambler", 1: "minstrel"}), 1, "minstrel").to_prompt(5, "wake", "imp")
    assert town.dead == set()
    assert town.choose(5, "imp", 0).to_day(2).dead == {0}


def test_a_wrong_bet_kills_a_gambler_unless_it_is_poisoned():
    assert bet(town_of({0: "gambler"}), 5, "monk").to_day(2).dead == {0}
    town = town_of({0: "gambler", 6: "poisoner"}).to_day(1).choose(6, "poisoner", 0)
    assert bet(town, 5, "monk").to_day(2).dead == set()


def test_an_exorcised_demon_is_told_by_whom_and_does_not_count_as_waking():
    town = town_of({0: "exorcist", 1: "chambermaid", 5: "shabaloth"}).to_day(1)
    town.choose(0, "exorcist", 5).choose(1, "chambermaid", 0, 5).to_day(2)
    assert town.clues(1)[-1] == ("chambermaid", 0, 5, 1)
    assert (town.clues(5)[-1], town.dead) == (("exorcist warning", 0), set())
    assert "choose p5" not in town.to_prompt(0, "wake", "exorcist").legal(0)


def test_an_exorcised_new_lleech_takes_its_host_a_night_later():
    town = town_of({0: "exorcist", 6: "pithag"}).choose(6, "pit-hag", 5).play(6, "name lleech")
    assert town.choose(0, "exorcist", 5).to_day(2).clues(5)[-1] == ("exorcist warning", 0)
    assert town.choose(5, "lleech host", 0).to_day(3).impaired == {0}


def test_an_exorcised_po_keeps_its_three_attacks():
    town = town_of({0: "exorcist", 5: "po", 6: "assassin"}, players=9, filler="chef").to_day(2)
    assert town.choose(0, "exorcist", 5).to_day(3).dead == set()
    town.choose(0, "exorcist", 6).choose(5, "po three", 1, 2, 3).choose(6, "assassin", 4)
    assert town.to_day(4).dead == {1, 2, 3, 4}


@pytest.mark.parametrize(
    ("topic", "parts", "true"),
    [
        ("is evil", ["choose p6"], True),
        ("is character", ["choose p5", "name imp"], True),
        ("same team", ["choose p1", "choose p5"], False),
        ("in play", ["name monk"], False),
        ("demon in", ["choose p4", "choose p0"], True),
    ],
)
def test_gossip_kills_just_when_it_is_true(topic, parts, true):
    for answer in ("yes", "no"):
        town = town_of({0: "gossip"}, {"gossip_victim": 2})
        town.declare(0, f"gossip {topic}", *parts, answer)
        assert not [each for each in town.legal(0) if each.startswith("declare")]
        assert town.to_day(2).dead == ({2} if true == (answer == "yes") else set())


def test_anyone_may_gossip_to_no_effect():
    town = town_of({0: "gossip"}).declare(1, "gossip is evil", "choose p5", "yes")
    assert town.to_day(2).dead == set()


def test_gossip_spoken_drunk_kills_if_the_gossip_is_sober_by_night():
    presets = {"sailor_drunk": [0, 1], "gossip_victim": 2}
    town = town_of({0: "gossip", 1: "sailor", 2: "chambermaid"}, presets).choose(1, "sailor", 0)
    town.declare(0, "gossip is evil", "choose p1", "no")
    assert town.impaired == {0}
    assert town.to_day(2).dead == {2}


def test_a_gossip_that_the_demon_kills_first_kills_nobody():
    town = town_of({0: "gossip"}).declare(0, "gossip is evil", "choose p5", "yes")
    assert town.choose(5, "imp", 0).to_day(2).dead == {0}


def toast(town, character, seat=0):
    return town.to_prompt(seat, "wake", "courtier").play(seat, f"name {character}")


def test_a_courtiers_wine_lasts_three_nights_and_days():
    town = toast(town_of({0: "courtier"}), "imp")
    assert [town.to_day(day).impaired for day in (1, 2, 3, 4)] == [{5}, {5}, {5}, set()]


def test_a_drunk_courtier_wastes_its_one_choice():
    town = toast(town_of({0: "courtier", 6: "poisoner"}).choose(6, "poisoner", 0), "imp").to_day(2)
    assert 5 not in town.impaired
    assert len([each for each in town.events(0, "asked") if each["prompt"] == 5]) == 1


def test_a_drunk_mastermind_adds_no_day():
    town = toast(town_of({0: "courtier", 5: "po", 6: "mastermind"}), "mastermind")
    assert town.execute(5).winner == "good"


def test_a_professor_raises_a_townsfolk_which_has_its_first_night_again():
    town = town_of({0: "professor", 1: "chef"}).execute(1).choose(0, "professor", 1).to_day(2)
    assert (town.dead, town.clues(1)) == (set(), [("chef", 1)] * 2)
    assert [each["seat"] for each in town.events(4, "revived")] == [1]


def test_a_professor_cannot_raise_a_lunatic():
    town = town_of({0: "professor", 1: "lunatic"}).execute(1).choose(0, "professor", 1)
    assert town.to_day(2).dead == {1}


def test_a_drunk_professor_is_offered_only_the_dead_and_raises_none():
    seats = {0: "professor", 1: "minstrel", 2: "chef", 5: "shabaloth", 6: "poisoner"}
    town = town_of(seats, {"shabaloth_returns": 1}).choose(5, "shabaloth", 1, 2).to_day(2)
    town.choose(6, "poisoner", 0).choose(5, "shabaloth", 3, 4).to_prompt(0, "wake", "professor")
    assert town.legal(0) == {"pass", "choose p2"}
    assert town.play(0, "choose p2").to_day(3).dead == {2}
    assert town.s.spent & 1


def test_each_executed_minion_makes_the_town_drunk_for_a_night_and_a_day():
    seats = {0: "minstrel", 1: "chef", 2: "chef", 4: "devilsadvocate", 6: "godfather"}
    town = town_of(seats, players=9).execute(1)
    assert town.to_day(2).impaired == set()
    town.execute(6).choose(4, "devil's advocate", 4).choose(5, "imp", 2).to_day(3)
    assert (town.dead, town.impaired) == ({1, 6}, set(range(1, 9)))
    assert town.execute(4).to_day(4).impaired == set(range(1, 9))
    assert (town.to_day(5).impaired, town.dead) == (set(), {1, 4, 6})


def test_a_zombuul_that_the_minstrel_made_drunk_dies_at_once():
    town = town_of({0: "minstrel", 5: "zombuul", 6: "assassin"}).execute(6)
    assert town.execute(5).winner == "good"


def test_a_tea_lady_guards_her_neighbours_while_both_are_good():
    seats = {0: "goon", 1: "tealady", 2: "mastermind", 3: "courtier"}
    town = town_of(seats).execute(2).choose(5, "imp", 3)
    assert town.to_day(2).dead == {2}
    assert town.choose(5, "imp", 0).choose(5, "imp", 3).to_day(4).dead == {2, 3}


def test_a_fool_survives_its_first_execution_only():
    town = town_of({0: "fool"}).execute(0)
    assert town.to_day(4).dead == set()
    assert town.execute(0).dead == {0}


def test_a_fool_keeps_its_ability_while_others_protect_it():
    town = town_of(
        {0: "fool", 1: "tealady", 2: "chef", 3: "innkeeper"}, {"innkeeper_drunk": [2] * 2}
    )
    town.choose(3, "innkeeper", 2, 4).choose(5, "imp", 0).execute(1)
    town.choose(3, "innkeeper", 0, 2).choose(5, "imp", 0).execute(3)
    assert town.choose(5, "imp", 0).to_day(4).dead == {1, 3}
    assert town.choose(5, "imp", 0).to_day(5).dead == {0, 1, 3}


def test_a_pacifist_need_never_save_anyone():
    town = town_of({0: "pacifist"}, {"pacifist_saves": ["no"] * 5}, players=10)
    for seat in (2, 3, 4, 7, 8):
        town.execute(seat)
    assert town.dead == {2, 3, 4, 7, 8}


def test_a_sober_pacifist_may_save_any_good_seat_and_no_evil_one():
    seats = {0: "pacifist", 1: "lunatic", 2: "professor", 6: "poisoner"}
    town = town_of(seats, {"pacifist_saves": ["yes"] * 3}).execute(1)
    town.choose(6, "poisoner", 0).execute(2).execute(0).execute(6)
    assert town.dead == {2, 6}


@pytest.mark.parametrize("lot", ["sailor", "fool", "pacifist"])
def test_a_lot_may_save_its_buyer_on_the_day_of_the_sale_only(lot):
    town = town_of({}, {"pacifist_saves": "yes"}, lots=[lot]).buy(1).execute(1)
    assert town.dead == set()
    assert town.execute(1).dead == {1}


def test_a_courtier_lot_runs_its_three_days():
    town = toast(town_of({}, lots=["courtier"]).buy(0), "imp")
    assert [town.to_day(day).impaired for day in (2, 4, 5)] == [{5}, {5}, set()]


def test_a_gossip_lot_speaks_on_the_day_of_the_sale():
    town = town_of({}, {"gossip_victim": 2}, lots=["gossip"]).buy(1)
    assert town.declare(1, "gossip is evil", "choose p6", "yes").to_day(2).dead == {2}
