"""The Townsfolk who are told things at night."""

import pytest
from town import EVERYONE, Town

SEATS = set(range(7))
OUTSIDERS = {"butler", "drunk", "recluse", "saint", "sweetheart"}
OUTSIDERS |= {"barber", "politician", "puzzlemaster"}
MINIONS = {"poisoner", "spy", "scarletwoman", "baron", "witch", "harpy", "fearmonger", "xaan"}
EVIL = MINIONS | {"imp", "nodashii", "lleech"}
GOOD = set(EVERYONE) - EVIL


def first_day(seats, players=7, **presets):
    return Town({5: "imp", **seats}, players, presets=presets).to_day(1)


def test_the_washerwoman_is_shown_a_townsfolk_once():
    town = first_day({0: "washerwoman", 2: "monk"}, clue_seat=2, clue_decoy=5).to_day(3)
    assert town.clues(0) == [("washerwoman", 2, 5, "monk")]
    assert town.offered("clue_decoy") == [SEATS - {2}]


def test_the_washerwoman_can_match_the_spy_but_never_the_drunk():
    town = first_day({0: "washerwoman", 3: "drunk", 6: "spy"}, drunk_token="empath", clue_seat=6)
    assert town.offered("clue_seat") == [{0, 1, 2, 4, 6}]
    assert town.offered("clue_character") == [GOOD - OUTSIDERS]


def test_the_only_townsfolk_is_shown_herself():
    seats = {0: "washerwoman", 1: "saint", 2: "recluse", 3: "baron", 4: "imp"}
    town = Town(seats, 5, presets={"clue_decoy": 3}).to_day(1)
    assert town.clues(0) == [("washerwoman", 0, 3, "washerwoman")]


@pytest.mark.parametrize("ability", ["washerwoman", "librarian", "investigator"])
def test_a_later_clue_with_no_match_is_zero(ability):
    town = Town({5: "imp"}, filler="saint" if ability == "washerwoman" else "mayor", lots=[ability])
    town.preset(mayor_victim=0).buy(1).to_day(2)
    assert town.clues(1) == [(f"{ability} zero",)]


@pytest.mark.parametrize(
    ("token", "legal", "shown"),
    [
        ("washerwoman", GOOD - OUTSIDERS, "chef"),
        ("librarian", OUTSIDERS | {"zero"}, "saint"),
        ("investigator", MINIONS, "witch"),
    ],
)
def test_an_impaired_clue_is_any_pair_and_any_of_the_type(token, legal, shown):
    town = first_day(
        {0: "drunk"}, drunk_token=token, impaired_clue=shown, impaired_clue_seats=[4, 1]
    )
    assert town.clues(0) == [(token, 1, 4, shown)]
    assert town.offered("impaired_clue") == [legal]
    assert town.offered("impaired_clue_seats") == [SEATS, SEATS - {4}]


def test_the_librarian_sees_the_drunk_as_the_drunk():
    town = first_day({0: "librarian", 4: "drunk"}, 8, drunk_token="monk", clue_decoy=1)
    assert town.clues(0) == [("librarian", 1, 4, "drunk")]


@pytest.mark.parametrize(
    ("ability", "seats", "legal"),
    [
        ("librarian", {}, {"zero"}),
        ("librarian", {6: "spy"}, {6, "zero"}),
        ("librarian", {2: "recluse"}, {2, "zero"}),
        ("librarian", {2: "recluse", 3: "saint"}, {2, 3}),
        ("investigator", {2: "recluse", 6: "baron"}, {2, 6}),
        ("investigator", {6: "spy"}, {6}),
        ("investigator", {2: "recluse"}, {2, "zero"}),
    ],
)
def test_who_can_match(ability, seats, legal):
    assert first_day({0: ability, **seats}).offered("clue_seat") == [legal]


def test_the_investigator_may_take_the_recluse_for_a_minion_not_in_play():
    seats = {0: "investigator", 2: "recluse", 6: "baron"}
    town = first_day(seats, 8, clue_seat=2, clue_character="poisoner", clue_decoy=3)
    assert town.clues(0) == [("investigator", 2, 3, "poisoner")]
    assert town.offered("clue_character") == [MINIONS]


def test_the_chefs_pairs_wrap_and_overlap():
    town = Town({4: "chef", 9: "baron", 0: "imp", 1: "scarletwoman"}, 10).to_day(2)
    assert town.clues(4) == [("chef", 2)]


@pytest.mark.parametrize(
    ("teams", "pairs"), [("good good", 0), ("evil good", 1), ("good evil", 1), ("evil evil", 2)]
)
def test_the_recluse_registers_for_each_of_the_chefs_pairs(teams, pairs):
    seats = {0: "chef", 2: "imp", 3: "recluse", 4: "poisoner"}
    town = Town(seats, 8, presets={"register_alignment": teams.split()}).to_day(1)
    assert town.clues(0) == [("chef", pairs)]


@pytest.mark.parametrize(("token", "legal"), [("chef", {0, 1, 2, 3}), ("empath", {0, 1, 2})])
def test_impaired_numbers(token, legal):
    seats = {0: "drunk", 3: "baron", 8: "scarletwoman"}
    town = first_day(seats, 10, drunk_token=token, impaired_number=2)
    assert town.offered("impaired_number") == [legal]
    assert town.clues(0) == [(token, 2)]


@pytest.mark.parametrize(("victim", "counts"), [(1, [0, 1]), (0, [0])])
def test_the_empath_reads_after_the_attack(victim, counts):
    town = Town({0: "empath", 1: "saint", 2: "imp"}).choose(2, "imp", victim).to_day(2)
    assert town.clues(0) == [("empath", count) for count in counts]


@pytest.mark.parametrize(
    ("pair", "yes"),
    [((3, 4), True), ((1, 5), True), ((1, 6), False), ((0, 1), False), ((1, 2), True)],
)
def test_the_fortune_teller(pair, yes):
    seats = {0: "fortuneteller", 2: "recluse", 5: "imp", 6: "baron"}
    town = Town(seats, presets={"red_herring": 3, "register_demon": "yes"})
    town.choose(0, "fortune teller", *pair).to_day(1)
    assert town.clues(0) == [("fortune teller", *pair, yes)]
    assert town.offered("red_herring") == [{0, 1, 2, 3, 4}]


def test_the_fortune_teller_names_two_different_seats():
    town = Town({0: "fortuneteller", 5: "imp"}).choose(0, "fortune teller", 2)
    assert town.legal(0) == {f"choose p{seat}" for seat in SEATS - {2}}


@pytest.mark.parametrize("demon", [5, 6])
def test_the_dead_imp_and_its_heir_both_give_a_yes(demon):
    town = Town({0: "fortuneteller", 5: "imp", 6: "baron"}, presets={"red_herring": 3})
    town.choose(5, "imp", 5).choose(0, "fortune teller", demon, 1).to_day(2)
    assert town.clues(0)[-1] == ("fortune teller", 1, demon, True)


def test_a_drunk_fortune_teller_has_no_red_herring_and_any_answer():
    presets = {"drunk_token": "fortuneteller", "impaired_yes_no": "no"}
    town = Town({0: "drunk", 5: "imp"}, presets=presets)
    town.choose(0, "fortune teller", 1, 5).to_day(1)
    assert town.clues(0) == [("fortune teller", 1, 5, False)]
    assert town.offered("red_herring") == []


@pytest.mark.parametrize(("seat", "shown"), [(2, "drunk"), (5, "imp"), (3, "witch")])
def test_the_undertaker_sees_the_executed(seat, shown):
    seats = {0: "undertaker", 2: "drunk", 3: "recluse", 5: "imp", 6: "scarletwoman"}
    town = Town(seats, presets={"drunk_token": "chef", "register_character": "witch"})
    assert town.execute(seat).to_day(3).clues(0) == [("undertaker", seat, shown)]


def test_the_undertaker_ignores_a_shot_and_an_executed_corpse():
    seats = {0: "undertaker", 2: "slayer", 5: "imp", 6: "scarletwoman"}
    town = Town(seats).shoot(2, 5).execute(5).to_day(2)
    assert (town.dead, town.clues(0)) == ({5}, [])


def test_an_impaired_undertaker_wakes_on_the_same_nights():
    presets = {"drunk_token": "undertaker", "impaired_character": "imp"}
    town = Town({0: "drunk", 5: "imp"}, presets=presets).to_day(2).execute(2).to_day(4)
    assert town.clues(0) == [("undertaker", 2, "imp")]
    assert town.offered("impaired_character") == [set(EVERYONE)]


def test_the_ravenkeeper_wakes_once():
    town = Town({1: "ravenkeeper", 5: "imp", 6: "poisoner"})
    town.choose(5, "imp", 1).choose(1, "ravenkeeper", 6).choose(5, "imp", 1).to_day(3)
    assert town.clues(1) == [("ravenkeeper", 6, "poisoner")]


def test_an_executed_ravenkeeper_never_wakes():
    town = Town({1: "ravenkeeper", 5: "imp"}).execute(1).choose(5, "imp", 1).to_day(3)
    assert town.clues(1) == []


def test_an_impaired_ravenkeeper_still_wakes():
    presets = {"drunk_token": "ravenkeeper", "impaired_character": "saint"}
    town = Town({1: "drunk", 5: "imp"}, presets=presets)
    town.choose(5, "imp", 1).choose(1, "ravenkeeper", 5).to_day(2)
    assert town.clues(1) == [("ravenkeeper", 5, "saint")]


@pytest.mark.parametrize(
    ("seat", "pair", "decoys"),
    [(5, ("monk", "imp"), GOOD), (2, ("drunk", "baron"), EVIL), (3, ("monk", "witch"), GOOD)],
)
def test_the_dreamer_is_shown_good_then_evil(seat, pair, decoys):
    presets = {"drunk_token": "mayor", "register_character": "witch"}
    town = Town({0: "dreamer", 2: "drunk", 3: "recluse", 5: "imp"}, presets=presets)
    town.preset(dreamer_decoy=pair[decoys == EVIL]).choose(0, "dreamer", seat).to_day(1)
    assert town.clues(0) == [("dreamer", seat, *pair)]
    assert town.offered("dreamer_decoy") == [decoys]


def test_the_dreamer_never_sees_a_lot():
    town = Town({0: "dreamer", 1: "chef", 5: "imp"}, lots=["snakecharmer"]).buy(1)
    town.preset(dreamer_decoy="baron").choose(0, "dreamer", 1).to_day(2)
    assert town.clues(0)[-1] == ("dreamer", 1, "chef", "baron")


def test_an_impaired_dreamer_is_shown_any_pair():
    presets = {"drunk_token": "dreamer", "impaired_dream": ["saint", "spy"]}
    town = Town({0: "drunk", 5: "imp"}, presets=presets).choose(0, "dreamer", 5).to_day(1)
    assert town.clues(0) == [("dreamer", 5, "saint", "spy")]
    assert town.offered("impaired_dream") == [GOOD, EVIL]


@pytest.mark.parametrize(
    "ability",
    ["empath", "fortuneteller", "undertaker", "monk", "snakecharmer", "dreamer", "butler"],
)
def test_the_dead_do_not_wake(ability):
    town = Town({0: ability, 5: "imp"}).to_day(1)
    before = town.clues(0)
    assert town.execute(0).to_day(3).clues(0) == before


@pytest.mark.parametrize(
    ("ability", "barred"),
    [("monk", {0}), ("dreamer", {0}), ("butler", {0}), ("snakecharmer", {2}), ("witch", set())],
)
def test_whom_a_night_choice_may_name(ability, barred):
    town = Town({0: ability, 5: "imp"}).execute(2, by=3)
    town.until(lambda: town.prompt(0))
    assert town.legal(0) == {f"choose p{seat}" for seat in SEATS - barred}
