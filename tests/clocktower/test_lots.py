"""Each ability as a lot. Seat 0 holds it, 1 and 2 can die, 5 is the Imp and 6 the Baron."""

import pytest
from town import Town

from jinx_envs.games.clocktower import cast, topics


def market(lot, seats=None, **options):
    seats = {0: "chef", 1: "slayer", 2: "slayer", 5: "imp", 6: "baron", **(seats or {})}
    return Town(seats, lots=[lot], **options)


def bought(lot, seats=None, holder=0, **options):
    return market(lot, seats, **options).buy(holder)


def test_washerwoman_counts_the_dead():
    town = bought("washerwoman").preset(clue_seat=1, clue_decoy=5).execute(1).to_day(2)
    assert town.clues(0)[-1] == ("washerwoman", 1, 5, "slayer")


def test_librarian():
    town = bought("librarian", {2: "saint"}).preset(clue_decoy=4).to_day(2)
    assert town.clues(0)[-1] == ("librarian", 2, 4, "saint")
    assert bought("librarian").to_day(2).clues(0)[-1] == ("librarian zero",)


def test_investigator_hears_zero_once_the_minion_is_the_imp():
    town = bought("investigator").preset(clue_decoy=1).to_day(2)
    assert town.clues(0)[-1] == ("investigator", 1, 6, "baron")
    town = bought("investigator").choose(5, "imp", 5).to_day(2)
    assert town.clues(0)[-1] == ("investigator zero",)


def test_chef_counts_dead_seats():
    assert bought("chef", holder=1).execute(6).to_day(2).clues(1) == [("chef", 1)]


def test_empath_reads_from_a_dead_seat():
    assert market("empath").execute(0).buy(0).to_day(3).clues(0)[-1] == ("empath", 1)


def test_fortune_teller_has_its_own_red_herring():
    town = bought("fortuneteller", {1: "fortuneteller"}, presets={"red_herring": [2, 3]})
    assert town.offered("red_herring") == [{0, 1, 2, 3, 4}] * 2
    town.choose(1, "fortune teller", 3, 4).choose(0, "fortune teller", 3, 4)
    assert (town.clues(1)[-1][-1], town.clues(0)[-1][-1]) == (False, True)


def test_undertaker():
    assert bought("undertaker").execute(6).to_day(2).clues(0)[-1] == ("undertaker", 6, "baron")
    assert bought("undertaker").to_day(2).clues(0) == [("chef", 1)]


def test_monk_protects_though_dead_and_for_one_night():
    town = bought("monk").execute(0)
    assert "choose p0" not in town.legal(0)
    assert town.choose(0, "monk", 1).choose(5, "imp", 1).dead == {0}
    assert town.choose(5, "imp", 1).dead == {0, 1}


def test_ravenkeeper_needs_a_death_tonight():
    town = bought("ravenkeeper").choose(5, "imp", 0).choose(0, "ravenkeeper", 5)
    assert town.clues(0)[-1] == ("ravenkeeper", 5, "imp")
    town = bought("ravenkeeper").execute(0).choose(5, "imp", 0).to_day(2)
    assert town.clues(0) == [("chef", 1)]


def test_virgin_is_fresh_even_for_the_dead():
    town = market("virgin").execute(0).buy(0).nominate(1, 0)
    assert town.dead == {0, 1}
    assert town.s.night


def test_slayer_has_one_shot_today():
    assert market("slayer").execute(0).buy(0).shoot(0, 5).winner == "good"
    assert not bought("slayer").shoot(0, 1).shoot(0, 5).dead
    assert not bought("slayer").to_day(2).shoot(0, 5).dead


def test_soldier_for_one_night():
    town = bought("soldier").choose(5, "imp", 0)
    assert not town.dead
    assert town.choose(5, "imp", 0).dead == {0}


@pytest.mark.parametrize(("holder", "winner"), [(0, "good"), (1, "good"), (4, "evil")])
def test_mayor_wins_for_the_holders_team(holder, winner):
    town = Town({1: "chef", 2: "chef", 4: "imp"}, players=5, lots=["mayor"])
    assert town.execute(1).choose(4, "imp", 2).buy(holder).to_night(3).winner == winner


def test_mayor_redirects():
    assert bought("mayor").preset(mayor_victim=2).choose(5, "imp", 0).dead == {2}


def test_artist_has_one_question_and_loses_it_at_dusk():
    town = bought("artist").play(0, "ask artist is demon", "choose p5")
    assert town.clues(0)[-1] == ("artist is demon", 5, True)
    assert "ask artist is demon" not in town.legal(0)
    assert "ask artist is demon" not in bought("artist").to_prompt(0, "talk").legal(0)


def test_snake_charmer_gives_the_demon_the_holders_character():
    town = bought("snakecharmer").choose(0, "snake charmer", 5).choose(0, "imp", 1).to_day(3)
    assert (town.character(0), town.character(5), town.dead) == ("imp", "chef", {1})
    assert town.seats(town.s.evil) == {0, 6}
    assert town.seats(town.s.poisoned) == {5}
    assert len(town.offered("impaired_number")) == 1


def test_a_dead_snake_charmer_who_hits_ends_the_game_and_loses():
    town = bought("snakecharmer").execute(0).choose(0, "snake charmer", 5)
    assert town.table.returns == [-1, 1, 1, 1, 1, 1, -1]


def test_dreamer():
    town = bought("dreamer").preset(dreamer_decoy="monk").choose(0, "dreamer", 5)
    assert town.clues(0)[-1] == ("dreamer", 5, "monk", "imp")


def test_butler_binds_tomorrow_only():
    town = bought("butler").choose(0, "butler", 4).nominate(1, 2).to_prompt(0, "vote")
    assert town.legal(0) == {"no"}
    assert town.to_day(3).nominate(1, 2).to_prompt(0, "vote").legal(0) == {"no", "yes"}


@pytest.mark.parametrize("lot", ["drunk", "baron"])
def test_set_up_abilities_do_nothing(lot):
    town = bought(lot, {0: "empath"}).to_day(2)
    assert town.clues(0) == [("empath", 1)] * 2
    assert not town.s.impaired


def test_recluse_may_seem_evil_until_dawn():
    town = bought("recluse", {2: "empath"}, holder=1).preset(register_alignment="evil").to_day(3)
    assert town.clues(2) == [("empath", 0), ("empath", 1), ("empath", 0)]


@pytest.mark.parametrize(("holder", "winner"), [(0, "evil"), (6, "good")])
def test_saint_loses_for_the_holders_team(holder, winner):
    assert bought("saint", holder=holder).execute(holder).winner == winner
    assert bought("saint", holder=holder).to_day(2).execute(holder).winner is None


def test_sweetheart_leaves_someone_drunk_for_good():
    town = bought("sweetheart").preset(sweetheart_drunk=1).choose(5, "imp", 0).to_day(4)
    assert town.seats(town.s.drunk) == {1}
    assert not bought("sweetheart").to_day(2).execute(0).s.drunk


def test_poisoner_outlasts_the_holder_until_dusk():
    town = bought("poisoner").choose(0, "poisoner", 1).choose(5, "imp", 0).shoot(1, 5)
    assert town.dead == {0}
    assert town.seats(town.s.poisoned) == {1}
    assert not town.to_night(3).s.poisoned


def test_spy_sees_one_grimoire_and_may_seem_good():
    town = bought("spy", {0: "empath"}, holder=6).preset(register_alignment="good").to_day(3)
    assert town.clues(0) == [("empath", 1), ("empath", 0), ("empath", 1)]
    seen = town.events(6, "grimoire")
    assert len(seen) == 7
    assert seen[5]["character"] == cast.IMP
    assert [event["about"] for event in seen if event["marks"] >> topics.IS_HOLDER & 1] == [6]


def test_scarlet_woman_makes_a_good_imp_unless_a_real_one_takes_over():
    town = bought("scarletwoman").execute(5).choose(0, "imp", 1)
    assert town.dead == {1, 5}
    assert town.seats(town.s.evil) == {5, 6}
    town = bought("scarletwoman", {6: "scarletwoman"}).execute(5)
    assert (town.character(0), town.character(6)) == ("chef", "imp")


def test_witch_curse_outlasts_the_holder_for_one_day():
    town = bought("witch").choose(0, "witch", 1).choose(5, "imp", 0)
    assert town.nominate(1, 2).dead == {0, 1}
    assert not bought("witch").choose(0, "witch", 1).to_day(3).nominate(1, 2).dead


def test_imp_attacks_without_making_a_demon():
    assert not bought("imp").choose(0, "imp", 4).dead
    town = bought("imp").choose(0, "imp", 0)
    assert town.dead == {0}
    assert town.character(6) == "baron"
    assert bought("imp").choose(0, "imp", 5).winner == "good"
