from town import Town


def town_of(seats=(), **options):
    return Town({7: "po", 8: "baron", **dict(seats)}, 9, filler="chef", **options)


def rest(town):
    return town.to_prompt(7, "wake", "po").play(7, "pass")


def test_one_attack_then_none_then_three():
    town = town_of().choose(7, "po", 0).to_day(2)
    assert rest(town).to_day(3).dead == {0}
    town.to_prompt(7, "wake", "po three")
    assert "pass" not in town.legal(7)
    assert town.choose(7, "po three", 3, 1, 2).to_day(4).dead == {0, 1, 2, 3}
    assert town.clues(7)[-1] == ("po three", 3, 1, 2)
    assert town.choose(7, "po", 4).to_day(5).dead == {0, 1, 2, 3, 4}


def test_its_three_attacks_are_settled_in_turn():
    town = rest(town_of({1: "sweetheart"})).preset(sweetheart_drunk=7)
    assert town.choose(7, "po three", 0, 1, 2).to_day(3).dead == {0, 1}


def test_a_monk_that_falls_first_guards_nobody():
    for order, dead in (((1, 2, 3), {1, 2, 3}), ((2, 1, 3), {1, 3})):
        town = rest(town_of({1: "monk"})).choose(1, "monk", 2)
        assert town.choose(7, "po three", *order).to_day(3).dead == dead


def test_a_pass_counts_even_if_it_was_poisoned():
    town = rest(town_of({8: "poisoner"}).to_night(2).choose(8, "poisoner", 7))
    assert town.choose(7, "po three", 1, 2, 3).to_day(3).dead == {1, 2, 3}


def test_a_po_that_kills_itself_first_kills_nobody_else():
    town = rest(town_of({8: "scarletwoman"})).choose(7, "po three", 7, 1, 2).to_day(3)
    assert (town.dead, town.character(8)) == ({7}, "po")


def test_as_a_lot_it_has_one_attack_and_a_pass_saves_nothing_up():
    town = Town({1: "chef", 5: "imp", 6: "baron"}, lots=["po"]).buy(0)
    town.to_prompt(0, "wake", "po").play(0, "pass").buy(0)
    assert town.choose(0, "po", 1).to_day(3).dead == {1}
