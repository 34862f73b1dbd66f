from town import Town


def town_of(seats=(), **options):
    seats = {0: "artist", 5: "imp", 6: "eviltwin", **dict(seats)}
    return Town(seats, presets={"eviltwin_seat": 0}, **options)


def test_each_twin_is_shown_the_other_and_only_once():
    town = town_of().to_day(2)
    assert town.clues(0) == [("evil twin sibling", 6)]
    assert town.clues(6)[-1] == ("evil twin", 0, "artist")
    assert town.offered("eviltwin_seat") == [{0, 1, 2, 3, 4}]


def test_executing_the_good_twin_loses_unless_the_evil_one_is_dead():
    assert town_of().execute(0).winner == "evil"
    assert town_of().execute(6).execute(0).winner is None


def test_play_outlasts_the_demon_while_both_twins_live():
    town = town_of().execute(5).to_day(3)
    assert (town.winner, town.dead) == (None, {5})
    assert town.execute(6).winner == "good"


def test_a_good_twin_executed_for_madness_loses_the_game():
    town = town_of({0: "sage", 4: "pithag"}, also=["mutant"])
    town.choose(4, "pit-hag", 0).play(4, "name mutant").say(0, "claim mutant")
    assert town.to_night(3).winner == "evil"


def test_a_good_evil_twin_is_paired_with_an_evil_seat_and_must_not_hang():
    town = Town({0: "flowergirl", 5: "imp", 6: "pithag"}, also=["eviltwin"])
    town.choose(6, "pit-hag", 0).play(6, "name evil twin").to_day(2)
    assert town.offered("eviltwin_seat") == [{5, 6}]
    assert town.execute(0).winner == "evil"


def test_with_nobody_on_the_other_team_there_is_no_twin():
    town = Town({0: "monk", 5: "imp"}, lots=["goon", "eviltwin"], presets={"lot": "goon"})
    town.buy(5).choose(0, "monk", 5).preset(lot="eviltwin").buy(1).to_day(3)
    assert (town.evil, town.clues(1)) == (set(), [])


def test_a_lots_twins_last_for_the_next_day_alone():
    def bought():
        town = town_of({6: "baron"}, lots=["eviltwin"])
        return town.buy(6).to_day(2)

    assert bought().execute(0).winner == "evil"
    assert bought().to_day(3).execute(0).winner is None
