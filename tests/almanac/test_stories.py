"""The worked examples that no other story tells. `index.py` says which is which."""

import pytest
from town import Town


def town_of(seats, players=7, **presets):
    """Unless the story says otherwise, seat 5 is the Imp and seat 6 the Baron."""
    return Town({5: "imp", 6: "baron", **seats}, players, presets=presets)


def truly(town, fact):
    """The seats that are "evil", "drunk" or "poisoned"."""
    truth = town.table.game.state_layout.split(town.table.state())["truth"]
    return set(truth[:, ("evil", "alive", "drunk", "poisoned").index(fact)].nonzero()[0].tolist())


def after_a_swap(seats, a, b, demon="imp", **presets):
    """The Barber in seat 1 is executed, and that night the Demon has two seats trade."""
    town = town_of({1: "barber", 5: demon.replace(" ", ""), **seats}, 8, **presets)
    return town.execute(1).choose(5, demon, 1).choose(5, "barber", a, b)


def test_an_artist_asks_after_a_minion_by_name():
    town = town_of({0: "artist", 6: "witch"}).to_prompt(0, "talk")
    town.play(0, "ask artist is character", "choose p6", "name witch")
    assert town.clues(0) == [("artist is character", 6, "witch", True)]


def test_a_balloonist_is_shown_a_minion_a_townsfolk_and_an_outsider():
    seats = {0: "balloonist", 2: "highpriestess", 3: "politician"}
    town = town_of(seats, balloonist_seat=[6, 2, 3]).to_day(3)
    assert town.clues(0) == [("balloonist", 6), ("balloonist", 2), ("balloonist", 3)]
    assert town.offered("balloonist_seat")[1:] == [{0, 1, 2, 3, 4, 5}, {3, 5, 6}]


def test_a_swap_with_the_dead_barber_moves_characters_and_not_deaths():
    town = after_a_swap({2: "snakecharmer"}, 1, 2).to_day(2)
    assert (town.character(1), town.character(2), town.dead) == ("snakecharmer", "barber", {1})


def test_a_demon_trades_with_its_witch():
    town = after_a_swap({6: "witch"}, 5, 6, demon="no dashii").to_day(2)
    assert (town.character(5), town.character(6), town.winner) == ("witch", "nodashii", None)


def test_a_demon_may_trade_with_a_corpse_while_another_demon_lives():
    town = town_of({1: "barber", 2: "sweetheart", 4: "nodashii"}, 8, barber_demon=5)
    town.preset(sweetheart_drunk=7).execute(2).to_day(2).execute(1).choose(5, "barber", 2, 5)
    assert (town.to_day(3).character(5), town.character(2)) == ("sweetheart", "imp")
    assert (truly(town, "evil"), town.winner) == ({4, 5, 6}, None)


def test_a_chambermaid_counts_waking_and_not_using_an_ability():
    town = town_of({0: "chambermaid", 1: "monk", 2: "saint", 3: "seamstress"})
    town.choose(0, "chambermaid", 1, 2).choose(5, "imp", 4).choose(0, "chambermaid", 3, 4)
    # The Seamstress woke and passed. The Soldier's ability worked while it slept.
    assert town.to_day(2).clues(0) == [("chambermaid", 1, 2, 0), ("chambermaid", 3, 4, 1)]
    assert (town.clues(3), town.dead) == ([], set())


def test_a_chef_hears_0_when_evil_sits_apart():
    assert Town({0: "chef", 2: "imp", 5: "baron"}).to_day(1).clues(0) == [("chef", 0)]


def test_three_evil_in_a_row_and_two_more_make_three_pairs():
    seats = {0: "chef", 4: "scarletwoman", 10: "witch", 11: "fearmonger"}
    assert town_of(seats, 13).to_day(1).clues(0) == [("chef", 3)]


@pytest.mark.parametrize("decoy", ["artist", "sweetheart"])
def test_the_storyteller_may_pair_a_minion_with_its_bluff_or_not(decoy):
    town = town_of({0: "dreamer", 1: "artist"}).say(6, "claim artist").preset(dreamer_decoy=decoy)
    assert town.choose(0, "dreamer", 6).to_day(2).clues(0)[-1] == ("dreamer", 6, decoy, "baron")


def test_an_empaths_count_rises_as_its_neighbours_die():
    town = Town({0: "baron", 1: "soldier", 2: "empath", 3: "monk", 4: "librarian", 5: "imp"}, 7)
    town.execute(1).choose(3, "monk", 2).choose(5, "imp", 3).execute(4).choose(5, "imp", 4)
    assert town.execute(6, by=2).to_day(4).dead == {1, 3, 4, 6}
    assert [count for _, count in town.clues(2)] == [0, 1, 2, 2]


def test_a_fearmongers_old_pick_is_safe_to_execute():
    town = town_of({1: "empath", 6: "fearmonger"}).choose(6, "fearmonger", 1)
    town.choose(6, "fearmonger", 2).execute(1, by=6)
    assert (town.dead, town.winner) == ({1}, None)


def test_a_fearmonger_that_hangs_a_fellow_minion_loses():
    town = town_of({4: "fearmonger"}).choose(4, "fearmonger", 6)
    assert town.execute(6, by=4).winner == "good"


def test_a_drunk_fisherman_is_told_to_execute_a_townsfolk():
    town = town_of({0: "drunk"}, drunk_token="fisherman", fisherman_advice=["execute", 2])
    town.to_prompt(0, "talk").play(0, "ask fisherman")
    assert "advised to execute p2" in town.events(0, "learnt")[0].text


def test_a_fortune_teller_names_itself_and_its_red_herring():
    town = town_of({0: "fortuneteller", 2: "saint"}, red_herring=2)
    town.choose(0, "fortune teller", 0, 2)
    assert town.to_day(1).clues(0) == [("fortune teller", 0, 2, True)]


def test_a_high_priestess_is_sent_to_a_townsfolk_a_minion_and_the_drunk():
    seats = {0: "highpriestess", 1: "chef", 2: "drunk"}
    town = town_of(seats, drunk_token="empath", priestess_seat=[1, 6, 2]).to_day(3)
    assert [seat for _, seat in town.clues(0)] == [1, 6, 2]


def test_an_imp_meets_its_minions_bluffs_twice_and_is_executed():
    town = town_of({7: "witch"}, 10, bluffs=["monk", "chef", "librarian"]).say(5, "claim chef")
    bluffs = [("bluff", each) for each in ("librarian", "chef", "monk")]
    assert town.clues(5) == [("minion", 6), ("minion", 7), *bluffs]
    assert town.say(5, "claim mayor").execute(5, by=1).winner == "good"


def test_an_investigator_finds_the_baron():
    town = town_of({0: "investigator", 2: "mayor"}, clue_decoy=2).to_day(1)
    assert town.clues(0) == [("investigator", 2, 6, "baron")]


def test_a_librarian_finds_the_saint():
    town = town_of({0: "librarian", 2: "saint"}, clue_decoy=6).to_day(1)
    assert town.clues(0) == [("librarian", 2, 6, "saint")]


def test_a_drunk_lleech_outlives_its_host_and_can_be_executed():
    town = town_of({1: "chef", 2: "sweetheart", 5: "lleech"}, sweetheart_drunk=5)
    town.choose(5, "lleech host", 1).execute(2).execute(1)
    assert (town.dead, town.winner) == ({1, 2}, None)
    assert town.execute(5).winner == "good"


def test_a_monk_saves_the_fortune_teller():
    town = town_of({1: "monk", 2: "fortuneteller"}).choose(1, "monk", 2).choose(5, "imp", 2)
    assert town.to_day(2).dead == set()


def test_a_noble_is_shown_two_good_seats_and_an_evil_one():
    assert town_of({0: "noble"}, noble_triple=[1, 2, 6]).to_day(1).clues(0) == [("noble", 1, 2, 6)]


def test_a_new_noble_may_be_shown_the_demon_beside_a_spy():
    town = after_a_swap({2: "noble", 6: "spy"}, 2, 3, noble_triple=[None] * 3 + [4, 5, 6])
    assert town.to_day(2).clues(3) == [("noble", 4, 5, 6)]


def test_a_pixie_that_keeps_up_its_claim_inherits_the_washerwomans_clue():
    town = town_of({1: "pixie", 2: "washerwoman", 3: "monk"}, pixie_seat=2)
    for _ in range(3):
        town.say(1, "claim washerwoman")
    town.preset(clue_seat=3, clue_decoy=4).execute(2).to_day(4)
    assert town.clues(1) == [("pixie", "washerwoman"), ("washerwoman", 3, 4, "monk")]


@pytest.mark.parametrize("seats", [[1, 2], [1, 6]])
def test_a_poisoned_investigator_is_shown_any_seats_and_any_minion(seats):
    town = town_of({0: "investigator", 6: "poisoner"}, impaired_clue="baron")
    town.preset(impaired_clue_seats=seats).choose(6, "poisoner", 0)
    assert town.to_day(1).clues(0) == [("investigator", *seats, "baron")]


def test_poison_hides_an_executed_imp_and_then_disarms_the_saint():
    town = town_of({1: "undertaker", 2: "saint", 6: "poisoner", 7: "scarletwoman"}, 10)
    town.execute(5).preset(impaired_character="virgin").choose(6, "poisoner", 1).to_day(2)
    assert town.clues(1) == [("undertaker", 5, "virgin")]
    town.choose(6, "poisoner", 2).execute(2)
    assert (town.dead, town.winner) == ({2, 5}, None)


def test_guessing_someone_elses_drunk_names_a_false_demon():
    seats = {1: "puzzlemaster", 2: "sweetheart"}
    town = town_of(seats, 8, puzzlemaster_drunk=3, sweetheart_drunk=4, puzzlemaster_answer=7)
    town.execute(3).execute(2).to_prompt(1, "talk").play(1, "ask puzzlemaster", "choose p4")
    assert (truly(town, "drunk"), town.clues(1)) == ({3, 4}, [("puzzlemaster", 4, 7)])
    assert 5 not in town.offered("puzzlemaster_answer")[0]


def test_an_investigator_takes_the_recluse_for_the_scarlet_woman():
    seats = {0: "investigator", 1: "recluse", 2: "saint"}
    town = town_of(seats, clue_seat=1, clue_character="scarletwoman", clue_decoy=2).to_day(1)
    assert town.clues(0) == [("investigator", 1, 2, "scarletwoman")]


def test_an_undertaker_takes_the_recluse_for_the_imp():
    town = town_of({1: "undertaker", 2: "recluse"}, register_character="imp").execute(2)
    assert town.to_day(2).clues(1) == [("undertaker", 2, "imp")]


def test_a_lower_tally_does_not_save_the_saint():
    town = town_of({2: "saint"}).nominate(5, 2, votes={0, 1, 5, 6}).nominate(2, 6, votes={2, 3, 4})
    assert town.to_night(2).winner == "evil"


def test_a_scarlet_woman_reads_as_the_demon_only_once_she_is_one():
    town = town_of({1: "fortuneteller", 6: "scarletwoman"}, red_herring=3)
    town.choose(1, "fortune teller", 2, 6).execute(5).choose(1, "fortune teller", 2, 6)
    assert [answer for *_, answer in town.to_day(2).clues(1)] == [False, True]


def test_a_seamstress_matches_a_townsfolk_with_an_outsider():
    town = town_of({0: "seamstress", 1: "barber", 2: "chef"}).choose(0, "seamstress", 1, 2)
    assert town.to_day(1).clues(0) == [("seamstress", 1, 2, True)]


def test_a_good_witch_is_on_the_town_criers_team():
    town = after_a_swap({2: "seamstress", 3: "towncrier", 6: "witch"}, 4, 6)
    town.choose(2, "seamstress", 3, 4).to_day(2)
    assert (town.character(4), town.clues(2)) == ("witch", [("seamstress", 3, 4, True)])


def test_an_imps_pretended_shot_does_nothing():
    town = town_of({6: "scarletwoman"}).shoot(5, 6)
    assert (len(town.events(0, "shot")), town.dead) == (1, set())


def test_an_evil_snake_charmer_and_its_demon_both_stay_evil():
    town = after_a_swap({2: "snakecharmer"}, 2, 6).choose(6, "snake charmer", 5).to_day(3)
    assert (town.character(5), town.character(6)) == ("snakecharmer", "imp")
    assert (truly(town, "evil"), truly(town, "poisoned")) == ({5, 6}, {5})


@pytest.mark.parametrize("other", ["monk", "scarletwoman"])
def test_a_washerwoman_takes_the_spy_for_the_ravenkeeper(other):
    seats = {0: "washerwoman", 2: other, 6: "spy"}
    town = town_of(seats, clue_seat=6, clue_character="ravenkeeper", clue_decoy=2).to_day(1)
    assert town.clues(0) == [("washerwoman", 2, 6, "ravenkeeper")]


def test_a_spy_dies_to_the_virgin_and_is_buried_as_the_drunk():
    seats = {1: "virgin", 2: "undertaker", 6: "spy"}
    town = town_of(seats, register_townsfolk="yes", register_character="drunk").nominate(6, 1)
    assert (town.to_day(2).dead, town.clues(2)) == ({6}, [("undertaker", 6, "drunk")])


def test_an_undertaker_is_shown_the_mayor():
    town = town_of({1: "undertaker", 2: "mayor"}).execute(2).to_day(2)
    assert town.clues(1) == [("undertaker", 2, "mayor")]


def test_an_undertaker_takes_the_spy_for_the_butler():
    town = town_of({1: "undertaker", 6: "spy"}, register_character="butler").execute(6)
    assert town.to_day(2).clues(1) == [("undertaker", 6, "butler")]


def test_an_undertaker_sleeps_after_a_day_without_an_execution():
    town = town_of({1: "undertaker", 2: "chambermaid"}).to_day(1).choose(2, "chambermaid", 1, 3)
    assert (town.to_day(2).clues(1), town.clues(2)[-1]) == ([], ("chambermaid", 1, 3, 0))


def test_the_dead_cannot_spend_the_virgin():
    town = town_of({1: "virgin", 2: "chef"}).execute(2).to_prompt(2, "floor")
    assert "nominate p1" not in town.legal(2)
    assert town.nominate(3, 1).dead == {2, 3}


def test_a_curse_and_an_execution_kill_two_in_a_day():
    town = town_of({1: "chef", 2: "dreamer", 6: "witch"}).choose(6, "witch", 1).nominate(1, 2)
    assert town.dead == {1}
    for seat in (3, 4, 5):
        town.play(seat, "yes")
    assert town.to_night(2).dead == {1, 2}


def test_with_three_outsiders_the_third_night_goes_wrong():
    outsiders = dict.fromkeys((7, 8, 9), "saint")
    town = town_of({1: "monk", 2: "chef", 3: "seamstress", 6: "xaan", **outsiders}, 10).to_day(2)
    assert truly(town, "poisoned") == set()
    town.preset(impaired_yes_no="yes").choose(1, "monk", 2).choose(5, "imp", 2)
    town.choose(3, "seamstress", 4, 5).to_day(3)
    assert (town.dead, town.clues(3)) == ({2}, [("seamstress", 4, 5, True)])


def test_a_dreamer_sees_a_philosopher_and_not_what_it_took_up():
    town = town_of({0: "dreamer", 1: "philosopher"}, dreamer_decoy="nodashii")
    town.play(1, "name town crier").choose(0, "dreamer", 1).to_day(1)
    assert town.clues(0) == [("dreamer", 1, "philosopher", "nodashii")]
