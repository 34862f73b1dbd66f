"""The Townsfolk who change what happens."""

import pytest
from town import Town


def poisoned(seats, victim, **presets):
    town = Town({5: "imp", 6: "poisoner", **seats}, presets=presets)
    return town.choose(6, "poisoner", victim)


@pytest.mark.parametrize("seat", [3, 5])
def test_the_monk_comes_before_the_mayor_and_the_imps_own_death(seat):
    town = Town({0: "monk", 3: "mayor", 5: "imp", 6: "baron"})
    town.choose(0, "monk", seat).choose(5, "imp", seat).to_day(2)
    assert (town.dead, town.character(6), town.offered("mayor_victim")) == (set(), "baron", [])


def test_a_poisoned_monk_guards_nobody():
    town = poisoned({0: "monk", 3: "chef"}, 6).choose(6, "poisoner", 0)
    assert town.choose(0, "monk", 3).choose(5, "imp", 3).to_day(2).dead == {3}


def test_protection_ends_at_dawn_and_does_not_stop_poison():
    town = poisoned({0: "monk", 3: "empath"}, 6).choose(6, "poisoner", 3).preset(impaired_number=2)
    town.choose(0, "monk", 3).execute(0).choose(5, "imp", 3).to_day(3)
    assert (town.dead, town.clues(3)[-1]) == ({0, 3}, ("empath", 2))


def test_the_virgin_executes_a_townsfolk_and_spares_the_block():
    town = Town({0: "virgin", 1: "chef", 2: "undertaker", 5: "imp"})
    town.nominate(3, 4, votes={0, 1, 2, 3}).nominate(1, 0)
    assert (town.dead, town.s.day, town.s.night) == ({1}, 2, 1)
    assert town.to_day(2).clues(2) == [("undertaker", 1, "chef")]


def test_the_drunk_spends_the_virgin():
    town = Town({0: "virgin", 1: "chef", 2: "drunk", 5: "imp"}, presets={"drunk_token": "monk"})
    town.nominate(2, 0, votes=()).to_day(2).nominate(1, 0, votes=())
    assert (town.dead, len(town.events(0, "tallied"))) == (set(), 2)


@pytest.mark.parametrize(("victim", "dead"), [(0, set()), (1, {1})])
def test_poison_stops_the_virgin_but_does_not_save_the_nominator(victim, dead):
    assert poisoned({0: "virgin", 1: "chef"}, victim).nominate(1, 0).dead == dead


def test_a_virgin_nominated_while_poisoned_is_spent():
    town = poisoned({0: "virgin"}, 0).nominate(1, 0).choose(6, "poisoner", 6)
    assert town.nominate(1, 0).dead == set()


def test_a_virgin_who_nominates_herself_is_executed():
    assert Town({0: "virgin", 5: "imp"}).nominate(0, 0).dead == {0}


def test_a_dead_virgin_does_nothing():
    assert Town({0: "virgin", 5: "imp"}).choose(5, "imp", 0).nominate(1, 0).dead == {0}


@pytest.mark.parametrize(("shooter", "winner"), [(0, "good"), (1, None)])
def test_only_the_slayers_shot_kills(shooter, winner):
    assert Town({0: "slayer", 5: "imp"}).shoot(shooter, 5).winner == winner


def test_a_poisoned_shot_is_spent():
    town = poisoned({0: "slayer"}, 0).shoot(0, 5).choose(6, "poisoner", 6).shoot(0, 5)
    assert town.dead == set()


def test_a_miss_is_spent_and_there_is_one_declaration_a_day():
    town = Town({0: "slayer", 5: "imp"}).shoot(0, 1).to_prompt(0, "floor")
    assert "shoot p5" not in town.legal(0)
    assert town.to_day(2).shoot(0, 5).dead == set()


def test_a_dead_slayer_misses():
    assert Town({0: "slayer", 5: "imp"}).choose(5, "imp", 0).shoot(0, 5).dead == {0}


@pytest.mark.parametrize(("demon", "dead"), [("yes", {2}), ("no", set())])
def test_the_slayer_may_kill_the_recluse(demon, dead):
    town = Town({0: "slayer", 2: "recluse", 5: "imp", 6: "scarletwoman"})
    town.preset(register_demon=demon).shoot(0, 2)
    assert (town.dead, town.character(6), town.winner) == (dead, "scarletwoman", None)
    assert (town.s.day, town.s.night) == (1, 0)


@pytest.mark.parametrize(("victim", "dead"), [(6, set()), (2, {2})])
def test_the_soldier_survives_unless_poisoned(victim, dead):
    town = poisoned({}, 6).choose(6, "poisoner", victim).choose(5, "imp", 2)
    assert town.to_day(2).dead == dead


def last_three(victim):
    """Day 3, with the Mayor, the Imp and the Poisoner alive."""
    town = Town({0: "mayor", 5: "imp", 6: "poisoner"}, filler="chef")
    town.execute(1, by=0).choose(5, "imp", 2).execute(3, by=0)
    return town.choose(6, "poisoner", victim).choose(5, "imp", 4).to_day(3)


@pytest.mark.parametrize(("victim", "winner"), [(6, "good"), (0, None)])
def test_the_mayor_wins_at_dusk_unless_poisoned(victim, winner):
    assert last_three(victim).to_night(4).winner == winner


def test_a_tie_is_no_execution_but_a_corpse_is_one():
    tied = last_three(6).nominate(0, 5, votes={0, 6}).nominate(5, 6, votes={0, 5})
    assert tied.to_night(4).winner == "good"
    assert last_three(6).execute(1, by=0).winner is None


def test_a_dead_mayor_wins_nothing():
    town = Town({0: "mayor", 4: "imp"}, 5, "chef").execute(0).choose(4, "imp", 1).to_night(3)
    assert (town.dead, town.winner) == ({0, 1}, None)


@pytest.mark.parametrize(
    ("victim", "dead"), [(0, {0, 4}), (1, {1, 4}), (2, {4}), (3, {4}), (4, {4}), (5, {4, 5})]
)
def test_where_an_attack_on_the_mayor_may_fall(victim, dead):
    town = Town({0: "mayor", 1: "ravenkeeper", 3: "chef", 5: "imp", 6: "baron", 7: "monk"}, 8)
    town.execute(4).preset(mayor_victim=victim).choose(7, "monk", 3).choose(5, "imp", 0).to_day(2)
    assert (town.dead, town.winner) == (dead, "good" if victim == 5 else None)
    assert len(town.clues(1)) == (victim == 1)
    assert town.offered("mayor_victim") == [set(range(8))]


def test_a_poisoned_mayor_dies():
    town = poisoned({0: "mayor"}, 6).choose(6, "poisoner", 0).choose(5, "imp", 0).to_day(2)
    assert (town.dead, town.offered("mayor_victim")) == ({0}, [])


def test_the_snake_charmer_trades_places_with_the_demon():
    town = Town({0: "snakecharmer", 2: "empath", 5: "imp", 6: "scarletwoman"}).to_day(1)
    town.choose(0, "snake charmer", 5).choose(0, "imp", 2).choose(5, "snake charmer", 0).to_day(3)
    assert [town.character(seat) for seat in (0, 5, 6)] == ["imp", "snakecharmer", "scarletwoman"]
    assert (town.dead, town.seats(town.s.evil), town.seats(town.s.poisoned)) == ({2}, {0, 6}, {5})
    told = [[event["evil"] for event in town.events(seat, "token")] for seat in (0, 5, 6)]
    assert told == [[0, 1], [1, 0], [1]]
    assert {clue[0] for clue in town.clues(0)} == {"snake charmer", "imp"}


@pytest.mark.parametrize(("victim", "pick"), [(0, 5), (6, 2), (6, 6), (6, 0)])
def test_the_snake_charmer_misses(victim, pick):
    town = poisoned({0: "snakecharmer", 2: "recluse"}, victim).choose(0, "snake charmer", pick)
    assert town.to_day(1).character(0) == "snakecharmer"
    assert town.clues(0) == [("snake charmer", pick)]


def charmed_by(seats, holder, **presets):
    town = Town({5: "imp", **seats}, presets=presets, lots=["snakecharmer"]).buy(holder)
    return town.choose(holder, "snake charmer", 5)


def test_a_charmed_demon_gets_the_holders_character_afresh():
    town = charmed_by({1: "chef"}, 1, impaired_number=1).to_day(2)
    assert (town.character(1), town.character(5), town.seats(town.s.evil)) == ("imp", "chef", {1})
    assert town.clues(5)[-1] == ("chef", 1)


def test_a_drunk_holder_becomes_a_sober_imp():
    town = (
        charmed_by({1: "drunk", 2: "chef"}, 1, drunk_token="empath").choose(1, "imp", 2).to_day(2)
    )
    assert (town.character(5), town.clues(5)[-1][0], town.dead) == ("drunk", "empath", {2})


@pytest.mark.parametrize(("holder", "poison"), [(6, {5}), (5, set())])
def test_an_evil_holder_changes_no_team(holder, poison):
    town = charmed_by({6: "baron"}, holder).to_day(2)
    assert (town.character(holder), town.seats(town.s.evil)) == ("imp", {5, 6})
    assert town.seats(town.s.poisoned) == poison
