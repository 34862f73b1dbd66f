import pytest
from town import Town


def town_of(seats, also=(), **options):
    return Town({0: "philosopher", 5: "imp", 6: "baron", **seats}, also=also, **options)


def study(town, seat, character):
    return town.to_prompt(seat, "wake", "philosopher").play(seat, f"name {character}")


def test_a_philosopher_dreams_from_the_night_that_it_takes_up_the_dreamer():
    town = study(town_of({}), 0, "dreamer").choose(0, "dreamer", 5)
    town.choose(0, "dreamer", 6)
    assert [(clue[0], clue[-1]) for clue in town.clues(0)] == [
        ("philosopher", "dreamer"),
        ("dreamer", "imp"),
        ("dreamer", "baron"),
    ]
    assert town.character(0) == "philosopher"


def test_the_real_artist_is_drunk_until_the_philosopher_dies():
    town = study(town_of({1: "artist"}), 0, "artist").to_prompt(0, "talk")
    assert town.impaired == {1}
    town.play(0, "ask artist is evil", "choose p5")
    assert town.clues(0)[-1] == ("artist is evil", 5, True)
    assert town.execute(0).impaired == set()


def test_the_real_artist_is_sober_while_the_philosopher_is_poisoned():
    town = study(town_of({1: "artist", 6: "poisoner"}), 0, "artist").choose(6, "poisoner", 0)
    assert town.to_day(1).impaired == {0}
    assert town.choose(6, "poisoner", 2).to_day(2).impaired == {1, 2}


def test_it_may_name_only_good_characters_and_may_wait():
    town = town_of({}).to_prompt(0, "wake", "philosopher")
    assert {"pass", "name chef", "name saint"} <= town.legal(0)
    assert not {"name imp", "name baron", "choose p1"} & town.legal(0)
    study(town.play(0, "pass"), 0, "chef").to_day(3)
    assert town.clues(0) == [("philosopher", "chef"), ("chef", 1)]
    assert [event["date"] for event in town.events(0, "learnt")] == [2, 2]


def test_an_ability_taken_up_while_drunk_never_works_but_still_wakes_it():
    town = town_of({1: "sweetheart", 2: "philosopher", 3: "monk"})
    town.preset(sweetheart_drunk=0).play(0, "pass")
    study(town, 2, "sweetheart")  # which keeps the real one drunk, and so harmless
    study(town.execute(2), 0, "monk").choose(0, "monk", 2).choose(3, "monk", 4)
    assert town.impaired == {0}
    assert town.clues(0)[-1] == ("monk", 2)


def test_a_philosopher_that_takes_up_the_saint_loses_by_execution():
    assert study(town_of({}), 0, "saint").execute(0).winner == "evil"


def test_a_philosopher_may_hold_a_pixie_what_that_earns_and_a_lot():
    town = town_of({1: "empath"}, lots=["chef"], presets={"pixie_seat": 1}, talk_rounds=0)
    study(town, 0, "pixie").buy(0).execute(1).to_day(2)
    assert town.clues(0)[1:] == [("pixie", "empath"), ("chef", 1), ("empath", 1)]


@pytest.mark.parametrize("ability", ["chef", "empath"])
def test_as_a_lot_it_gives_the_ability_for_one_night(ability):
    town = Town({1: ability, 5: "imp", 6: "baron"}, lots=["philosopher"]).buy(0)
    study(town, 0, ability).to_prompt(5, "wake", "imp")
    assert town.impaired == {1}
    assert town.to_day(3).clues(0) == [("philosopher", ability), (ability, 1)]
    assert town.impaired == set()
