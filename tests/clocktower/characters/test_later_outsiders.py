"""The Outsiders of no edition that came last. Many of these tell the almanac's examples."""

import pytest
from town import Town


def test_a_hermit_that_thinks_it_is_an_exorcist_dies_as_the_mutant_and_the_sweetheart():
    script = [
        "exorcist",
        "chef",
        "empath",
        "monk",
        "soldier",
        "virgin",
        "hermit",
        "drunk",
        "mutant",
        "sweetheart",
        "baron",
        "imp",
    ]
    presets = {"false_token": "exorcist", "sweetheart_drunk": 2}
    town = Town({0: "hermit", 1: "chef", 5: "imp"}, script=script, presets=presets)
    town.choose(0, "exorcist", 5).choose(5, "imp", 1).say(0, "claim drunk").to_night(3)
    assert (town.dead, town.impaired) == ({0, 1}, {2})


def test_a_hermit_has_at_most_five_abilities():
    town = Town({0: "hermit", 5: "imp"})
    assert len(town.gained(0) - {"hermit"}) == 5


def test_an_ogre_does_not_follow_its_friend():
    town = Town({0: "ogre", 5: "imp", 6: "mezepheles"}, presets={"mezepheles_password": [1, 2]})
    town.choose(0, "ogre", 2).say(2, "report mezepheles", "number 1", "number 2")
    assert town.to_day(2).evil == {2, 5, 6}


def test_a_poisoned_ogre_joins_evil_without_knowing_and_wins_with_it():
    town = Town({0: "ogre", 1: "saint", 5: "imp", 6: "poisoner"}).choose(6, "poisoner", 0)
    town.choose(0, "ogre", 5).execute(1)
    assert [event["evil"] for event in town.events(0, "token")] == [0]
    assert (town.winner, town.evil) == ("evil", {0, 5, 6})


@pytest.mark.parametrize(("demon", "dead"), [("yes", set()), ("no", {1})])
def test_a_golems_one_nomination_spares_only_what_counts_as_a_demon(demon, dead):
    town = Town({0: "golem", 1: "recluse", 5: "imp"}, presets={"register_demon": demon})
    town.nominate(0, 1, votes=()).to_day(2).to_prompt(0, "floor")
    assert (town.dead, [each for each in town.legal(0) if "nominate" in each]) == (dead, [])


def test_the_storyteller_poisons_each_night_after_a_plague_doctor_dies():
    presets = {"plague_ability": "poisoner", "storyteller_seat": [2, 3]}
    town = Town({0: "plaguedoctor", 5: "imp"}, presets=presets).execute(0)
    assert [town.to_day(day).impaired for day in (2, 3)] == [{2}, {3}]
    assert town.clues(0) == []


def test_the_storytellers_organ_grinder_outlasts_a_drunk_plague_doctor():
    seats = {0: "plaguedoctor", 1: "minstrel", 5: "imp", 6: "baron"}
    town = Town(seats, also=["organgrinder"], presets={"plague_ability": "organgrinder"})
    town.execute(0).execute(6).nominate(2, 3, votes=())
    assert (0 in town.impaired, len(town.events(1, "hushed"))) == (True, 2)


def test_a_vigormortis_and_its_dead_minion_may_decline_the_hatters_offer():
    town = Town({0: "hatter", 5: "vigormortis", 6: "witch"}).choose(5, "vigormortis", 6)
    town.choose(5, "vigormortis", 0).to_day(4)
    assert (3, "hatter minion") in town.woken(6)
    assert town.woken(6)[-1] == (4, "witch")


def test_two_minions_trade_characters_at_the_hatters_party():
    town = Town({0: "hatter", 4: "assassin", 5: "imp", 6: "mastermind"}).choose(4, "assassin", 2)
    town.execute(0).pick(4, "hatter minion", "name mastermind").play(6, "name assassin")
    assert town.choose(6, "assassin", 3).to_day(4).dead == {0, 2, 3}


def test_a_minion_cannot_take_a_character_that_another_keeps():
    town = Town({0: "hatter", 4: "baron", 5: "imp", 6: "xaan"}).execute(0)
    assert town.pick(4, "hatter minion", "name xaan").to_day(2).cast[4:] == ["baron", "imp", "xaan"]


def test_a_zealot_must_vote_until_it_is_dead():
    town = Town({0: "zealot", 5: "imp"}).nominate(1, 2).to_prompt(0, "vote")
    assert town.legal(0) == {"yes"}
    town.choose(5, "imp", 0).nominate(1, 2).to_prompt(0, "vote")
    assert town.legal(0) == {"yes", "no"}


def test_a_minion_wins_by_guessing_the_damsel():
    town = Town({0: "damsel", 5: "imp", 6: "witch"}).declare(5, "damsel", "choose p0")
    assert (town.told(6, "damsel rumour"), town.winner) == ([()], None)
    assert town.declare(6, "damsel", "choose p0").winner == "evil"


def test_the_minions_have_one_guess_between_them():
    town = Town({0: "damsel", 4: "baron", 5: "imp", 6: "xaan"}).declare(4, "damsel", "choose p1")
    assert town.declare(6, "damsel", "choose p0").winner is None


def test_a_snitch_gives_each_minion_three_bluffs():
    three = ["chef", "monk", "saint"]
    town = Town(
        {0: "snitch", 4: "baron", 5: "imp", 6: "xaan"},
        presets={"bluffs": three, "minion_bluffs": three * 2},
    )
    assert [town.to_day(1).told(seat, "bluff") for seat in (4, 5, 6)] == [[(c,) for c in three]] * 3


def test_a_snitch_that_a_pit_hag_makes_gives_bluffs_that_night():
    town = Town({5: "imp", 6: "pithag"}, also=["snitch"]).pick(
        6, "pit-hag", "choose p2", "name snitch"
    )
    assert len(town.to_day(2).told(6, "bluff")) == 3


def test_with_a_heretic_the_demon_wins_by_dying():
    assert Town({0: "heretic", 5: "imp"}).choose(5, "imp", 5).winner == "evil"
    assert (
        Town({0: "heretic", 5: "imp"}, 6).execute(2).execute(3).execute(4).execute(5).winner
        == "evil"
    )


def test_a_dead_heretic_turns_the_saints_execution_into_a_win():
    assert Town({0: "heretic", 1: "saint", 5: "imp"}).execute(0).execute(1).winner == "good"


def test_a_poisoned_heretic_reverses_nothing():
    town = Town({0: "heretic", 4: "poisoner", 5: "imp", 6: "assassin"}).to_day(1)
    assert town.choose(4, "poisoner", 0).choose(6, "assassin", 5).winner == "good"
