from town import Town

from jinx_envs import statements


def town_of(seats, **options):
    return Town({5: "vigormortis", **seats}, **options)


def test_a_witch_that_it_kills_goes_on_cursing():
    town = town_of({4: "chef", 6: "witch"}, presets={"vigormortis_poison": 4}).to_day(1)
    town.choose(6, "witch", 2).choose(5, "vigormortis", 6).nominate(2, 3, ())
    assert (town.dead, town.impaired) == ({2, 6}, {4})
    assert town.offered("vigormortis_poison") == [{0, 4}]
    town.choose(6, "witch", 3).say(6, "share clue 1")
    assert statements(town.table)[-1].possible


def test_an_executed_minion_keeps_nothing():
    town = town_of({6: "witch"}).execute(6).to_day(2)
    assert (town.clues(6)[-1], len(town.clues(6)), town.impaired) == (("witch", 0), 2, set())


def test_the_dead_keep_their_abilities_only_as_minions_of_a_vigormortis():
    town = town_of({0: "savant", 6: "pithag"}, players=9, also=["oracle", "vortox"])

    def brew(seat, character):
        return town.choose(6, "pit-hag", seat).play(6, f"name {character}")

    brew(1, "soldier").choose(5, "vigormortis", 6)
    brew(0, "witch").choose(5, "vigormortis", 0).choose(0, "witch", 2)
    assert town.seats(town.s.undead) == {0, 6}
    brew(0, "oracle").to_day(4)
    assert town.seats(town.s.undead) == {6}
    assert "oracle" not in [clue[0] for clue in town.clues(0)]
    brew(5, "vortox").to_day(5)
    assert (town.s.undead, town.impaired) == (0, set())


def test_a_dead_poisoner_that_poisons_its_keeper_undoes_itself_until_dusk():
    town = town_of({0: "chef", 1: "chef", 6: "poisoner"}).choose(5, "vigormortis", 6).to_day(2)
    town.choose(6, "poisoner", 5).choose(5, "vigormortis", 0).to_day(3)
    assert (town.dead, town.s.undead) == ({0, 6}, 0)
    assert town.choose(6, "poisoner", 2).to_day(4).impaired >= {2}
