from town import Town


def town_of(seats=(), **options):
    return Town({0: "sage", 5: "imp", 6: "baron", **dict(seats)}, **options)


def test_it_is_shown_its_killer_or_else_a_recluse():
    town = town_of({2: "recluse"}, presets={"clue_seat": 5, "clue_decoy": 3})
    assert town.choose(5, "imp", 0).to_day(2).clues(0) == [("sage", 3, 5)]
    assert town.offered("clue_seat") == [{2, 5}]


def test_a_drunk_sage_may_be_shown_any_two_seats():
    presets = {"sweetheart_drunk": 0, "impaired_clue_seats": [2, 3]}
    town = town_of({2: "sweetheart"}, presets=presets).execute(2).choose(5, "imp", 0).to_day(2)
    assert town.clues(0) == [("sage", 2, 3)]


def test_under_a_vortox_the_sage_is_shown_no_demon():
    town = town_of({5: "vortox"}).execute(2).choose(5, "vortox", 0).to_day(2)
    assert [5 in legal for legal in town.offered("impaired_clue_seats")] == [False, False]


def test_a_sage_that_a_pit_hag_kills_learns_nothing():
    town = town_of({6: "pithag"}, presets={"pithag_deaths": [5, 0, "zero"]})
    town.choose(6, "pit-hag", 6).play(6, "name no dashii").to_day(2)
    assert (town.dead, town.clues(0)) == ({0, 5}, [])


def test_the_buyer_of_a_demons_ability_is_no_demon_to_it():
    town = town_of(lots=["imp"]).buy(2).choose(2, "imp", 0).to_day(2)
    assert (town.dead, town.clues(0)) == ({0}, [])
