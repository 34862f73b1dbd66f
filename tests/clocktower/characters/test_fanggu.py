from town import Town


def town_of(seats, **options):
    return Town({5: "fanggu", 6: "baron", **seats}, **options)


def test_the_fang_gu_moves_to_the_first_outsider_and_kills_the_second():
    town = town_of({0: "artist", 2: "sweetheart", 3: "klutz"}).choose(5, "fang gu", 0)
    town.choose(5, "fang gu", 2).to_day(3)
    assert (town.character(2), town.evil, town.dead) == ("fanggu", {2, 5, 6}, {0, 5})
    assert not town.impaired
    assert town.choose(2, "fang gu", 3).to_day(4).dead == {0, 3, 5}


def test_a_curse_stays_on_the_klutz_that_becomes_the_fang_gu():
    town = town_of({0: "klutz", 6: "witch"}).to_day(1).choose(6, "witch", 0).choose(5, "fang gu", 0)
    assert town.nominate(0, 2).winner == "good"


def test_the_move_makes_no_second_demon_and_is_no_failure():
    town = town_of({0: "saint", 2: "mathematician", 6: "scarletwoman"}).choose(5, "fang gu", 0)
    assert town.to_day(2).character(6) == "scarletwoman"
    assert town.clues(2)[-1] == ("mathematician", 0)


def test_beside_a_fang_gu_a_scarlet_woman_never_becomes_a_second_demon():
    town = town_of({0: "imp", 6: "scarletwoman"}).execute(5)
    assert (town.character(6), town.winner) == ("scarletwoman", None)
    assert town.execute(0).character(6) == "imp"


def test_as_a_lot_it_moves_only_if_the_script_has_it():
    def attacked(**options):
        town = Town({0: "saint", 1: "chef", 5: "imp", 6: "baron"}, lots=["fanggu"], **options)
        town.buy(1).choose(1, "fang gu", 0).to_day(2)
        return town.character(0), town.dead

    assert attacked(also=["fanggu"]) == ("fanggu", {1})
    assert attacked() == ("saint", {0})


def test_a_monk_stops_the_move():
    town = town_of({0: "saint", 2: "monk"}).choose(2, "monk", 0).choose(5, "fang gu", 0).to_day(2)
    assert (town.character(0), town.dead) == ("saint", set())


def test_the_town_sees_only_the_old_demons_death():
    def seen(victim, character):
        town = town_of({0: character, 6: "scarletwoman"}, also=["klutz"])
        return town.choose(5, "fang gu", victim).to_day(2).table.history(3)

    assert seen(0, "saint") == seen(5, "chef")
