import pytest
from town import Town


def town_of(seats, **options):
    return Town({5: "vortox", 6: "baron", **seats}, **options)


@pytest.mark.parametrize(
    ("character", "kind", "legal"),
    [
        ("chef", "impaired_number", {0, 2}),
        ("empath", "impaired_number", {0, 2}),
        ("washerwoman", "impaired_clue_seats", {0, 5, 6}),
    ],
)
def test_the_storyteller_may_give_any_answer_but_the_true_one(character, kind, legal):
    town = town_of({0: character}, presets={"impaired_clue": "soldier"}).to_day(1)
    assert town.offered(kind)[0] == legal


def test_a_true_answer_cannot_be_preset():
    with pytest.raises(ValueError, match="1 is not legal for this impaired_number"):
        town_of({0: "empath"}, presets={"impaired_number": 1})


def test_neither_a_red_herring_nor_a_recluse_can_make_the_truth_pass_for_a_lie():
    town = town_of({0: "fortuneteller", 2: "recluse"}, presets={"red_herring": 1})
    assert town.choose(0, "fortune teller", 1, 2).to_day(1).clues(0) == [
        ("fortune teller", 1, 2, True)
    ]


def test_a_ravenkeeper_that_it_kills_is_shown_the_wrong_character():
    town = town_of({0: "ravenkeeper"}).execute(1).choose(5, "vortox", 0).choose(0, "ravenkeeper", 5)
    assert "vortox" not in town.to_day(2).offered("impaired_character")[0]


def test_under_a_vortox_neither_of_the_dreamers_characters_is_right():
    town = town_of({0: "dreamer"}, presets={"impaired_dream": ["empath", "nodashii"]})
    assert town.choose(0, "dreamer", 5).to_day(1).clues(0) == [("dreamer", 5, "empath", "nodashii")]
    assert "vortox" not in town.offered("impaired_dream")[1]


def test_a_poisoned_townsfolk_must_hear_a_lie_but_the_drunk_need_not():
    town = town_of({0: "empath", 2: "drunk", 6: "poisoner"}, presets={"drunk_token": "chef"})
    assert town.choose(6, "poisoner", 0).to_day(1).offered("impaired_number") == [{0, 1, 2}, {0, 2}]


def test_what_another_ability_tells_a_townsfolk_stays_true():
    town = town_of({0: "juggler", 6: "pithag"}).execute(1).choose(6, "pit-hag", 0)
    town.play(6, "name witch")
    assert town.events(0, "token")[-1].text == "p0 is shown the Witch: good."


def test_evil_wins_a_day_with_a_death_and_nominations_but_no_execution():
    town = town_of({6: "witch"}).choose(6, "witch", 1).nominate(1, 2).nominate(2, 3).to_night(2)
    assert (town.dead, town.winner) == ({1}, "evil")


def test_executing_a_corpse_is_enough():
    town = town_of({}).execute(1).execute(1)
    assert (town.s.day, town.winner) == (3, None)


def test_a_poisoned_vortox_neither_misleads_nor_wins():
    town = town_of({0: "empath", 6: "poisoner"}).choose(6, "poisoner", 5).to_night(2)
    assert (town.clues(0), town.winner) == ([("empath", 1)], None)


def test_a_townsfolks_lot_is_false_too_unless_its_holder_is_safe_from_the_demon():
    for buyer, true in ((0, False), (1, True)):
        town = town_of({0: "saint"}, lots=["chef"]).buy(buyer).execute(2, by=1).to_day(2)
        assert (town.clues(buyer) == [("chef", 1)]) == true


def test_as_a_lot_it_rules_from_the_sale_until_dawn():
    town = Town({0: "empath", 5: "imp", 6: "baron"}, lots=["vortox"])
    assert town.buy(6).execute(2).to_day(3).clues(0)[1] != ("empath", 1)
    assert town.clues(0)[2] == ("empath", 1)
    assert town.buy(6).to_night(4).winner == "evil"
