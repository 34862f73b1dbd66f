"""The Townsfolk of no edition that came last. Many of these tell the almanac's examples."""

import pytest
from town import Town

from jinx_envs.games.clocktower import cast

TOWN = "chef empath monk soldier virgin slayer mayor undertaker"


def test_a_steward_is_shown_another_good_seat():
    town = Town({0: "steward", 3: "undertaker", 5: "imp", 6: "baron"}, presets={"steward_seat": 3})
    assert town.to_day(1).offered("steward_seat") == [{1, 2, 3, 4}]
    assert town.clues(0) == [("steward", 3)]


def test_a_steward_lot_under_a_vortox_shows_an_evil_seat():
    town = Town({0: "saint", 5: "vortox", 6: "baron"}, lots=["steward"]).buy(0).execute(1, by=2)
    assert town.to_day(2).offered("steward_seat") == [{5, 6}]


def test_a_knight_may_be_shown_a_minion_but_never_the_demon():
    town = Town({0: "knight", 5: "imp", 6: "baron"}, presets={"knight_seats": [6, 1]}).to_day(1)
    assert town.offered("knight_seats")[0] == {1, 2, 3, 4, 6}
    assert town.clues(0) == [("knight", 1, 6)]


@pytest.mark.parametrize(("demon", "answers"), [(4, {"yes"}), (5, {"yes", "no"}), (6, {"no"})])
def test_a_shugenja_points_to_the_nearer_evil_seat(demon, answers):
    town = Town({0: "shugenja", 2: "baron", demon: "imp"}).to_day(1)
    assert town.offered("shugenja_clockwise") == [answers]


def test_a_bounty_hunter_learns_of_the_evil_townsfolk_once_its_minion_dies():
    presets = {"evil_townsfolk": 2, "bountyhunter_seat": [6, 2]}
    town = Town({0: "bountyhunter", 5: "imp", 6: "baron"}, presets=presets).to_day(3).execute(6)
    assert town.to_day(5).told(0, "bounty hunter") == [(6,), (2,)]
    assert (town.evil, town.events(2, "token")[-1]["evil"], town.told(2, "demon")) == (
        {2, 5, 6},
        1,
        [],
    )


def test_a_drunk_bounty_hunter_turns_nobody_and_is_shown_good_seats():
    presets = {"drunk_token": "bountyhunter", "bountyhunter_seat": [2, 3]}
    town = Town({0: "drunk", 5: "imp"}, also=["bountyhunter"], presets=presets).execute(2).to_day(2)
    assert (town.evil, town.told(0, "bounty hunter")) == ({5}, [(2,), (3,)])


@pytest.mark.parametrize(("players", "minions", "leader"), [(9, 3, 1), (7, 1, 2), (9, 1, 0)])
def test_a_general_hears_evil_then_neither_then_good_as_the_odds_improve(players, minions, leader):
    seats = {0: "general", 1: "imp", **dict.fromkeys(range(2, 2 + minions), "scarletwoman")}
    assert Town(seats, players).to_day(1).told(0, "general") == [(leader,)]


def test_preaching_to_a_townsfolk_does_nothing():
    town = Town({0: "preacher", 1: "empath", 5: "imp"}).choose(0, "preacher", 1).to_day(1)
    assert town.clues(1) == [("empath", 0)]


def test_a_preached_pit_hag_sleeps_until_the_preacher_is_poisoned():
    town = Town({0: "preacher", 4: "poisoner", 5: "imp", 6: "pithag"}).choose(0, "preacher", 6)
    town.to_day(2).choose(4, "poisoner", 0).to_prompt(6, "wake", "pit-hag")
    assert (town.told(6, "preacher rebuke"), town.woken(6)) == ([()], [(3, "pit-hag")])


def test_of_three_village_idiots_one_is_drunk():
    presets = {"idiot_drunk": 0, "impaired_yes_no": "no"}
    town = Town({**dict.fromkeys(range(3), "villageidiot"), 5: "imp"}, presets=presets)
    for seat in range(3):
        town.choose(seat, "village idiot", 5)
    assert [town.told(seat, "village idiot") for seat in range(3)] == [
        [(5, False)],
        [(5, True)],
        [(5, True)],
    ]


def test_extra_village_idiots_take_the_place_of_townsfolk():
    town = Town.dealt(f"{TOWN} villageidiot imp spy", deal="villageidiot", extra_idiots=2)
    assert (
        town.cast.count("villageidiot"),
        len(town.of_type(cast.TOWNSFOLK)),
        len(town.impaired),
    ) == (3, 5, 1)


def test_the_demon_knows_the_king_and_kills_it_safely_without_a_choirboy():
    town = Town({0: "king", 1: "butler", 5: "imp"}).choose(5, "imp", 0).to_day(2)
    assert (town.told(5, "king throne"), town.dead, town.told(1, "choirboy")) == ([(0,)], {0}, [])


def test_a_king_wakes_once_half_are_dead():
    town = Town({0: "king", 5: "imp"}, 6, presets={"king_character": "imp"}).execute(2).execute(3)
    assert town.to_day(3).told(0, "king") == []
    assert town.execute(4).to_day(4).told(0, "king") == [("imp",)]


def test_a_choirboy_learns_the_demon_only_when_the_king_dies():
    town = Town({0: "choirboy", 1: "king", 2: "monk", 3: "empath", 5: "imp"}).choose(5, "imp", 3)
    town.choose(2, "monk", 1).choose(5, "imp", 1).to_day(3)
    assert town.clues(0) == []
    assert town.choose(5, "imp", 1).to_day(4).clues(0) == [("choirboy", 5)]


@pytest.mark.parametrize(("one", "other"), [("choirboy", "king"), ("huntsman", "damsel")])
def test_some_townsfolk_bring_company(one, other):
    seating = [one, "chef", "empath", "monk", "soldier", "imp", "baron"][:6]
    assert other in Town.dealt(f"{TOWN} {one} {other} imp poisoner", seating=seating).cast


def test_a_cult_wins_once_every_good_seat_has_joined():
    town = Town({0: "cultleader", 5: "imp", 6: "baron"}, presets={"cult_team": "good"})
    for seat in range(5):
        assert town.winner is None
        town.declare(seat, "cult leader", "choose p0")
    assert town.winner == "good"


@pytest.mark.parametrize(("poisoned", "evil"), [(0, {1, 5, 6}), (3, {0, 1, 5, 6})])
def test_a_cult_leader_between_evil_seats_turns_unless_poisoned(poisoned, evil):
    town = Town({0: "cultleader", 1: "baron", 5: "imp", 6: "poisoner"})
    assert town.choose(6, "poisoner", poisoned).to_day(1).evil == evil


def test_an_acrobat_dies_for_a_drunk_sailor():
    town = Town({0: "acrobat", 1: "sailor", 5: "imp"}, presets={"sailor_drunk": [1, 1]})
    assert town.choose(0, "acrobat", 1).to_day(2).dead == {0}


@pytest.mark.parametrize(("poisoned", "dead"), [(1, {0}), (3, set())])
def test_an_acrobat_dies_if_its_pick_is_poisoned_later(poisoned, dead):
    town = Town({0: "acrobat", 1: "chef", 5: "pukka"}).choose(0, "acrobat", 1)
    assert town.choose(5, "pukka", poisoned).to_day(2).dead == dead


def test_a_lycanthropes_kill_takes_the_demons_place():
    town = Town({0: "lycanthrope", 1: "chef", 5: "imp"}, presets={"lycanthrope_taint": 4})
    assert town.choose(0, "lycanthrope", 2).choose(5, "imp", 1).to_day(2).dead == {2}


def test_a_lycanthrope_kills_neither_evil_nor_the_seat_that_seems_so():
    town = Town(
        {0: "lycanthrope", 3: "empath", 5: "imp", 6: "baron"}, presets={"lycanthrope_taint": 2}
    )
    town.choose(0, "lycanthrope", 6).choose(0, "lycanthrope", 2).choose(5, "imp", 0)
    assert (town.to_day(3).dead, town.told(3, "empath")[0]) == ({0}, (1,))


def accuse(town, demon, *minions):
    for seat in (demon, *minions):
        town.declare(0, "alsaahir", f"choose p{seat}", f"number {int(seat == demon)}")
    return town


def test_an_alsaahir_wins_by_naming_them_all():
    town = Town({0: "alsaahir", 4: "baron", 5: "imp", 6: "baron"})
    assert accuse(town, 5, 4).winner is None
    assert town.declare(0, "alsaahir", "choose p6", "number 0").winner == "good"


def test_an_alsaahir_that_is_impaired_or_muddled_wins_nothing():
    town = Town({0: "alsaahir", 4: "poisoner", 5: "imp", 6: "baron"}).choose(4, "poisoner", 0)
    assert accuse(accuse(town, 5, 4, 6).to_day(2), 4, 5, 6).winner is None


def test_an_engineer_changes_the_demon():
    town = Town({0: "engineer", 5: "imp"}).to_day(1).pick(0, "engineer", "name lleech").to_day(3)
    assert (town.character(5), len(town.woken(0))) == ("lleech", 2)


def test_an_engineer_changes_both_minions():
    town = Town({0: "engineer", 5: "imp", 6: "baron", 7: "xaan"}, 10, presets={"changed_seat": 6})
    town.pick(0, "engineer", "name witch").pick(0, "engineer more", "name spy").to_day(1)
    assert town.cast[6:8] == ["spy", "witch"]


def test_an_engineer_keeps_the_minions_that_it_names():
    town = Town({0: "engineer", 5: "imp", 6: "baron", 7: "xaan", 8: "witch"}, 13)
    town.pick(0, "engineer", "name baron").play(0, "name xaan", "name harpy").to_day(1)
    assert town.cast[6:9] == ["baron", "xaan", "harpy"]


def test_a_nightwatchman_shows_itself_once():
    town = Town({0: "nightwatchman", 5: "imp"}).choose(0, "nightwatchman", 2).to_day(2)
    assert (town.clues(2), len(town.woken(0))) == ([("nightwatchman lantern", 0)], 1)


def test_under_a_vortox_a_nightwatchman_shows_another_seat():
    town = Town({0: "nightwatchman", 5: "vortox"}, presets={"nightwatchman_seat": 3})
    assert town.choose(0, "nightwatchman", 2).to_day(1).clues(2) == [("nightwatchman lantern", 3)]


def test_a_rescued_damsel_acts_as_its_townsfolk_that_night():
    town = Town({0: "huntsman", 1: "damsel", 5: "imp"}, presets={"new_character": "undertaker"})
    assert town.execute(3).choose(0, "huntsman", 1).to_day(2).clues(1) == [
        ("undertaker", 3, "soldier")
    ]


def test_a_princess_stops_the_vortoxs_kill_and_not_its_lies():
    town = Town({0: "princess", 1: "chef", 2: "towncrier", 5: "vortox"}).execute(3, by=0)
    assert (town.choose(5, "vortox", 1).to_day(2).dead, town.clues(2)) == (
        {3},
        [("town crier", True)],
    )


def test_a_princess_has_only_its_first_day():
    town = Town({0: "princess", 1: "chef", 5: "imp"}).to_day(2).execute(3, by=0)
    assert town.choose(5, "imp", 1).to_day(3).dead == {1, 3}


def test_an_alchemist_with_the_barons_ability_adds_two_outsiders():
    script = f"{TOWN} alchemist saint recluse butler imp baron scarletwoman"
    town = Town.dealt(script, deal=["alchemist", "scarletwoman"], alchemist_ability="baron")
    assert len(town.of_type(cast.OUTSIDER)) == 2


@pytest.mark.parametrize("bought", [False, True])
def test_an_alchemist_poisons_and_stays_good(bought):
    presets = {"alchemist_ability": "poisoner"}
    town = Town(
        {0: "chef" if bought else "alchemist", 5: "imp"}, presets=presets, lots=["alchemist"]
    )
    town = town.buy(0) if bought else town.to_day(1)
    assert (town.choose(0, "poisoner", 5).to_day(2).impaired, town.evil) == ({5}, {5})


def test_a_cannibal_that_eats_a_minion_seems_to_have_its_bluff():
    town = Town({0: "cannibal", 5: "imp", 6: "baron"}, presets={"impaired_yes_no": "no"})
    town.say(6, "claim fortune teller").execute(6).choose(0, "fortune teller", 5, 1).to_day(2)
    assert (town.clues(0), town.impaired) == ([("fortune teller", 1, 5, False)], {0})


def test_a_cannibal_that_eats_a_mutant_sleeps_and_is_healed():
    town = Town(
        {0: "cannibal", 1: "mutant", 5: "imp", 6: "baron"}, presets={"cannibal_pretence": "saint"}
    )
    town.execute(6).execute(1).to_day(3)
    assert (town.clues(0), town.impaired, town.gained(0)) == ([], set(), {"mutant"})


def test_a_cannibal_lot_has_its_meal_for_one_night():
    town = Town({1: "empath", 5: "imp", 6: "baron"}, lots=["cannibal"]).buy(0).execute(1, by=2)
    assert town.to_day(3).clues(0) == [("empath", 1)]


def test_an_amnesiac_counts_its_townsfolk_neighbours_and_guesses_as_much():
    presets = {"amnesiac_counts": "townsfolk", "amnesiac_place": "neighbours"}
    town = Town({0: "amnesiac", 5: "imp", 6: "baron"}, presets=presets).choose(0, "amnesiac", 2, 3)
    for day, (thing, place) in enumerate([(0, 0), (0, 1), (1, 2), (1, 1)], 1):
        town.to_day(day).play(0, "ask amnesiac guess", f"number {thing}", f"number {place}")
    assert town.clues(0)[0] == ("amnesiac", 2, 3, 1)
    assert [answer for *_, answer in town.told(0, "amnesiac guess")] == [0, 1, 2, 3]
    assert "do I count Townsfolk among my living neighbours? bingo" in town.table.text(0)


def test_a_farmer_passes_to_a_living_good_seat():
    town = Town({0: "farmer", 5: "imp", 6: "baron"}, presets={"changed_seat": 3}).choose(
        5, "imp", 0
    )
    assert (town.to_day(2).offered("changed_seat"), town.character(3)) == ([{1, 2, 3, 4}], "farmer")


def test_a_banshee_nominates_twice_and_votes_double_for_ever():
    town = Town({0: "banshee", 5: "imp"}).choose(5, "imp", 0).nominate(0, 1, votes={0})
    town.nominate(0, 2, votes={0, 3})
    assert [event["votes"] for event in town.events(4, "tallied")] == [2, 3]
    assert town.prompt(0) is None or not any("nominate" in each for each in town.legal(0))
    assert town.to_night(3).dead == {0, 2}


def test_a_poisoned_banshee_dies_unheard():
    town = Town({0: "banshee", 5: "ojo", 6: "poisoner"}).to_day(1).choose(6, "poisoner", 0)
    town.pick(5, "ojo", "name banshee").nominate(1, 2, votes={0})
    assert (town.told(1, "banshee"), town.seats(town.s.votes_spent)) == ([], {0})


def test_a_banshee_that_a_lycanthrope_kills_does_not_awake():
    town = Town({0: "banshee", 1: "lycanthrope", 5: "imp"}, presets={"lycanthrope_taint": 4})
    assert (town.choose(1, "lycanthrope", 0).to_day(2).dead, town.told(2, "banshee")) == ({0}, [])


def test_a_poppy_grower_keeps_evil_apart_until_it_dies():
    town = Town({0: "poppygrower", 4: "baron", 5: "imp", 6: "xaan"}).to_day(1)
    assert ([topic for topic, _ in town.clues(5)], town.clues(4)) == (["bluff"] * 3, [])
    assert town.execute(0).to_day(2).clues(4) == [("demon", 5), ("minion", 6)]


def test_a_drunk_poppy_grower_hides_nothing_and_reveals_nothing():
    town = Town(
        {0: "drunk", 5: "imp", 6: "baron"},
        also=["poppygrower"],
        presets={"drunk_token": "poppygrower"},
    )
    assert town.choose(5, "imp", 0).to_day(3).clues(6) == [("demon", 5)]


def petition(town):
    for seat in range(4):
        town.declare(seat, "atheist")
    return town


def test_an_atheists_town_wins_by_executing_the_storyteller():
    script = f"{TOWN} atheist saint recluse butler klutz imp poisoner"
    town = Town.dealt(script, 7, deal="atheist", setup_outsiders=3)
    assert (town.evil, len(town.of_type(cast.OUTSIDER))) == (set(), 3)
    assert petition(town).winner == "good"


def test_without_an_atheist_executing_the_storyteller_loses():
    assert petition(Town({5: "imp"}, also=["atheist"])).winner == "evil"


def test_the_storyteller_fakes_a_demon_until_everyone_loses():
    town = Town({0: "atheist"}, filler="chef").to_end()
    assert (len(town.dead), town.winner, town.evil) == (5, "evil", set())
