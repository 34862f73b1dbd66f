"""The Minions and Demons of no edition that came last. Many tell the almanac's examples."""

import pytest
from town import Town

from jinx_envs.games.clocktower import cast

TOWN = "chef empath monk soldier virgin slayer mayor undertaker ravenkeeper washerwoman"
PASSWORD = ("report mezepheles", "number 1", "number 2")


def tempted(seats):
    town = Town(
        {5: "imp", 6: "mezepheles", **seats}, presets={"mezepheles_password": [1, 2]}, talk_rounds=3
    )
    return town.say(6, "whisper p2", "share clue 1")


def test_hearing_the_password_and_naming_its_source_turns_nobody():
    assert tempted({}).say(2, "suspect p6").to_day(2).evil == {5, 6}


def test_only_the_first_good_seat_to_say_the_password_turns():
    town = tempted({}).say(2, "whisper p6", *PASSWORD).say(3, *PASSWORD).to_day(2)
    assert (town.evil, town.events(2, "token")[-1]["evil"]) == ({2, 5, 6}, 1)


def test_a_drunk_mezepheles_turns_nobody():
    town = tempted({0: "courtier"}).say(2, *PASSWORD).pick(0, "courtier", "name mezepheles")
    assert town.to_day(2).evil == {5, 6}


def test_a_psychopath_wastes_its_one_blow_on_a_sober_sailor():
    town = Town({0: "sailor", 5: "imp", 6: "psychopath"}, presets={"sailor_drunk": 1})
    town.declare(6, "psychopath", "choose p0")
    assert (town.dead, "declare psychopath" in town.legal(6)) == (set(), False)


def test_a_psychopath_kills_only_before_nominations():
    town = Town({5: "imp", 6: "psychopath"}).declare(6, "psychopath", "choose p1").to_day(2)
    assert town.nominate(2, 3, votes=()).declare(6, "psychopath", "choose p4").dead == {1}


@pytest.mark.parametrize(("loses", "dead"), [("yes", {6}), ("no", set())])
def test_an_executed_psychopath_throws_for_its_life(loses, dead):
    assert (
        Town({5: "imp", 6: "psychopath"}, presets={"psychopath_loses": loses}).execute(6).dead
        == dead
    )


def wish(number, **presets):
    return Town({5: "imp", 6: "wizard"}, presets=presets).pick(6, "wizard", f"number {number}")


def test_a_wizard_makes_the_good_drunk_and_all_are_told():
    town = wish(1).to_day(2)
    assert (town.impaired, town.told(0, "wizard granted")) == ({0, 1, 2, 3, 4}, [(1,)])
    assert town.to_day(3).impaired == set()


def test_a_wizard_takes_the_demons_place():
    town = wish(2, new_character="nodashii").to_day(1)
    assert (town.dead, town.character(6), town.winner) == ({5}, "nodashii", None)


def test_a_wish_to_win_names_three_seats_and_leaves_good_a_day():
    presets = {"wizard_granted": "yes", "clue_decoy": [1, 2]}
    town = wish(3, **presets).to_day(1)
    assert (town.told(0, "wizard price"), town.execute(5).winner) == ([(1, 2, 5)], "good")
    assert wish(3, **presets).execute(1).winner == "evil"


def test_a_wizard_whose_wish_is_declined_may_wish_again():
    town = wish(3).to_day(1)
    assert town.told(0, "wizard granted") == []
    assert len(town.pick(6, "wizard", "number 0").to_day(2).events(6, "grimoire")) == 7


def test_a_widows_sailor_dies_and_one_good_seat_is_warned():
    town = Town({0: "sailor", 5: "imp", 6: "widow"}, presets={"sailor_drunk": 1, "widow_warned": 3})
    town.choose(6, "widow", 0).execute(0)
    assert (town.dead, len(town.events(6, "grimoire")), town.clues(3)) == (
        {0},
        7,
        [("widow warning",)],
    )


def test_a_widows_poison_pauses_while_it_is_drunk():
    town = Town({0: "empath", 1: "innkeeper", 5: "imp", 6: "widow"}, presets={"innkeeper_drunk": 6})
    town.choose(6, "widow", 0).choose(1, "innkeeper", 6, 2).to_prompt(5, "wake", "imp")
    assert town.impaired == {6}
    assert town.choose(5, "imp", 1).to_day(2).impaired == {0}


def test_a_marionette_takes_itself_for_an_undertaker_and_the_demon_knows_better():
    presets = {"false_token": "undertaker", "impaired_character": "imp"}
    town = Town({4: "baron", 5: "imp", 6: "marionette"}, presets=presets).execute(1).to_day(2)
    assert (town.clues(6), town.told(5, "marionette")) == ([("undertaker", 1, "imp")], [(6,)])
    assert (town.clues(4), town.events(6, "token")[0]["evil"]) == ([("demon", 5)], 0)


def test_a_marionette_loses_by_executing_its_demon():
    town = Town({5: "imp", 6: "marionette"}, presets={"false_token": "chef"}).execute(5, by=6)
    assert (town.winner, town.evil) == ("good", {5, 6})


@pytest.mark.parametrize("seed", range(4))
def test_a_marionette_is_dealt_beside_the_demon(seed):
    seats = Town.dealt(f"{TOWN} marionette imp", 7, seed).cast
    assert (seats.index("marionette") - seats.index("imp")) % 7 in (1, 6)


def test_a_wraith_wakes_with_evil_and_may_be_caught_watching():
    town = Town({0: "empath", 5: "imp", 6: "wraith"}, presets={"wraith_noticed": "yes"}).to_day(1)
    town.choose(6, "wraith", 0).choose(5, "imp", 3).to_day(2)
    assert (town.told(6, "wraith company"), town.told(6, "wraith watch")) == ([(5, 3)], [(0, True)])
    assert town.told(0, "wraith caught") == [(6,)]


def test_a_summoned_lleech_takes_a_host_and_kills_that_night():
    town = Town({1: "chef", 2: "saint", 6: "summoner"}).pick(
        6, "summoner", "choose p2", "name lleech"
    )
    town.choose(2, "lleech host", 6).choose(2, "lleech", 1).to_day(3)
    assert (town.evil, town.dead, len(town.told(6, "bluff"))) == ({2, 6}, {1}, 3)


def test_a_summoned_leviathan_is_announced():
    town = Town({6: "summoner"}, also=["leviathan"]).pick(
        6, "summoner", "choose p2", "name leviathan"
    )
    assert (town.to_day(3).told(0, "leviathan omen"), town.to_end().s.day) == ([()], 5)


def test_good_wins_if_the_summoner_dies_or_fails():
    assert Town({6: "summoner"}).execute(6).winner == "good"
    town = Town({5: "poisoner", 6: "summoner"}).to_day(2).choose(5, "poisoner", 6)
    assert town.to_day(3).winner == "good"


def test_only_a_real_goblin_wins_by_its_boast():
    towns = (Town({5: "imp", 6: "goblin"}).execute(seat, plea="declare goblin") for seat in (6, 2))
    assert [town.winner for town in towns] == ["evil", None]


def test_yesterdays_boast_does_not_save_a_goblin():
    town = Town({5: "imp", 6: "goblin"}).nominate(0, 6, votes=(), plea="declare goblin").to_day(2)
    assert (town.execute(6).dead, town.winner) == ({6}, None)


@pytest.mark.parametrize(("target", "winner"), [(5, "good"), (1, "evil")])
def test_a_boomdandy_leaves_three_and_the_town_points(target, winner):
    town = Town({5: "imp", 6: "boomdandy"}, presets={"boomdandy_survivors": [0, 1]})
    town.nominate(0, 6, votes=range(4)).declare(3, "boomdandy", f"choose p{target}")
    assert (town.dead, town.winner) == ({2, 3, 4, 6, target}, winner)


def test_a_vizier_lets_one_vote_go_and_cuts_the_next_short():
    town = Town({5: "imp", 6: "vizier"}).nominate(0, 1, votes=range(5)).nominate(1, 2, votes={3})
    assert town.declare(6, "vizier").to_night(2).dead == {2}


def test_a_vizier_needs_a_good_vote():
    town = Town({5: "imp", 6: "vizier"}).nominate(0, 1, votes={5, 6}).declare(6, "vizier")
    assert town.to_night(2).dead == set()


def test_a_vizier_dies_only_by_night():
    town = Town({5: "imp", 6: "vizier"}).execute(6)
    assert (town.dead, town.choose(5, "imp", 6).to_day(2).dead) == (set(), {6})


@pytest.mark.parametrize(("drunk", "seen"), [("no", 1), ("yes", 7)])
def test_an_organ_grinder_hides_the_vote_while_it_is_sober(drunk, seen):
    town = Town({5: "imp", 6: "organgrinder"}).pick(6, "organ grinder", drunk).execute(1)
    assert (len(town.events(2, "voted")), len(town.events(2, "tallied")), town.dead) == (
        seen,
        seen // 7,
        {1},
    )


def test_a_dead_vote_spent_in_secret_is_gone():
    town = Town({5: "imp", 6: "organgrinder"}).execute(1).nominate(0, 2, votes={1})
    assert town.nominate(2, 3).to_prompt(1, "vote").legal(1) == {"no"}


def test_a_demon_has_the_boffins_gift_only_while_the_boffin_is_sober():
    town = Town({0: "courtier", 5: "imp", 6: "boffin"}, presets={"boffin_ability": "chambermaid"})
    town.choose(5, "chambermaid", 0, 1).pick(0, "courtier", "name boffin").to_day(2)
    assert town.told(5, "chambermaid") == [(0, 1, 1)]
    assert (town.woken(5)[1:], town.told(6, "boffin")) == ([(2, "imp")], [("chambermaid",)])


def test_the_gift_works_for_a_poisoned_demon():
    town = Town({4: "poisoner", 5: "imp", 6: "boffin"}, presets={"boffin_ability": "empath"})
    assert town.choose(4, "poisoner", 5).to_day(1).told(5, "empath") == [(2,)]
    assert town.offered("impaired_number") == []


def test_a_dead_demon_keeps_a_banshees_voice():
    town = Town(
        {4: "scarletwoman", 5: "kazali", 6: "boffin"},
        also=["banshee"],
        presets={"boffin_ability": "banshee"},
    )
    town.choose(5, "kazali", 5).nominate(5, 1, votes={5})
    assert (town.character(4), town.events(0, "tallied")[0]["votes"]) == ("kazali", 2)


def babbler(**presets):
    presets = {"yaggababble_verb": "suspect", "yaggababble_seat": 2, **presets}
    town = Town({5: "yaggababble"}, filler="chef", presets=presets, talk_rounds=3)
    return town.say(5, "suspect p2").say(5, "whisper p0", "suspect p2").say(5, "suspect p2")


def test_a_yaggababble_kills_for_each_time_it_spoke_aloud():
    assert [len(babbler().to_day(day).dead) for day in (2, 3)] == [2, 2]


def test_a_yaggababbles_deaths_may_fall_on_nominators():
    town = babbler(yaggababble_day=["yes", "yes"]).nominate(0, 1, votes=()).nominate(3, 5, votes=())
    assert town.to_day(2).dead == {0, 3}


def test_lil_monsta_goes_to_the_minions_choice_and_dies_with_it():
    seating = [*TOWN.split()[:4], "fortuneteller", "lilmonsta", "xaan"]
    town = Town.dealt(
        f"{TOWN} fortuneteller lilmonsta xaan scarletwoman", seating=seating, red_herring=0
    )
    town.choose(5, "lil' monsta", 5).choose(6, "lil' monsta", 5).choose(4, "fortune teller", 5, 1)
    assert (town.cast[5:], town.clues(4)) == (
        ["scarletwoman", "xaan"],
        [("fortune teller", 1, 5, True)],
    )
    assert town.execute(5).winner == "good"


@pytest.mark.parametrize(("named", "dead"), [("chef", {1}), ("empath", {2}), ("soldier", set())])
def test_an_ojo_kills_by_character_or_leaves_it_to_the_storyteller(named, dead):
    town = Town(
        {1: "chef", 2: "saint", 5: "ojo"}, presets={"night_victim": 2} if named == "empath" else {}
    )
    assert town.pick(5, "ojo", f"name {named}").to_day(2).dead == dead


def test_a_kazali_makes_its_minions_before_evil_is_introduced():
    town = Town.dealt(f"{TOWN} saint kazali baron spy", 10, seating=["kazali"])
    assert town.of_type(cast.MINION) == []
    town.pick(0, "kazali minion", "choose p3", "name spy").pick(
        0, "kazali minion", "choose p4", "name spy"
    )
    assert (town.to_day(1).cast[3:5], town.told(3, "minion"), town.told(3, "demon")) == (
        ["spy", "baron"],
        [(4,)],
        [(0,)],
    )


def test_legions_own_votes_count_for_nothing():

    town = Town(
        {**dict.fromkeys(range(2, 5), "legion")}, 5, presets={"night_victim": ["zero"] * 2}
    ).execute(1)
    town.nominate(2, 3, votes={2, 3, 4}).nominate(3, 0, votes={0, 2}).until(lambda: 0 in town.dead)
    assert ([e["votes"] for e in town.events(0, "tallied")][1:], town.dead) == ([0, 2], {0, 1})


@pytest.mark.parametrize(("players", "legion"), [(5, 3), (7, 5), (10, 7), (15, 11)])
def test_legion_needs_no_minion_on_the_script(players, legion):
    assert (
        Town.dealt("chef empath monk soldier saint legion", players).cast.count("legion") == legion
    )


def test_riot_and_the_atheist_also_seat_a_script_that_is_short_of_evil():
    assert Town.dealt(f"{TOWN} riot", 10).cast.count("riot") == 3
    town = Town.dealt(f"{TOWN} atheist", 10).to_day(1)
    assert ("atheist" in town.cast, town.evil, town.winner) == (True, set(), None)
    with pytest.raises(ValueError, match="10 players need 2 Minions"):
        Town.dealt(f"{TOWN} baron imp", 10)


@pytest.mark.parametrize(("players", "outsiders"), [(7, 0), (15, 0)])
def test_a_lord_of_typhon_sits_in_the_middle_of_its_minions(players, outsiders):
    script = f"{TOWN} librarian investigator saint recluse lordoftyphon poisoner spy witch harpy"
    town = Town.dealt(script, players, setup_outsiders=outsiders)
    lord, half = town.cast.index("lordoftyphon"), 1 + players // 13
    assert town.evil == {(lord + step) % players for step in range(-half, half + 1)}
    assert len(town.of_type(cast.OUTSIDER)) == outsiders


@pytest.mark.parametrize(("answers", "dead"), [("yes yes yes", {0, 1, 2}), ("no yes yes", {0})])
def test_three_who_all_choose_life_all_die_even_if_one_was_dead(answers, dead):
    town = Town({5: "alhadikhia"}, filler="chef").execute(2).choose(5, "al-hadikhia", 0, 1, 2)
    for seat, answer in enumerate(answers.split()):
        town.play(seat, answer)
    assert (town.to_day(2).dead, town.told(4, "al-hadikhia summons")) == (dead, [(0, 1, 2)])


def test_a_riot_runs_until_every_riot_is_dead():
    town = Town({5: "riot", 6: "baron"}, filler="chef").to_day(3).nominate(0, 1).nominate(1, 6)
    assert (town.character(6), "pass" in town.legal(6)) == ("riot", False)
    town.nominate(6, 2).nominate(2, 5)
    assert (town.dead, town.winner) == ({1, 2, 5, 6}, "good")


def test_the_storyteller_starts_a_riot_that_nobody_will():
    town = Town({5: "riot"}, filler="chef", presets={"riot_start": 3}).to_day(3)
    assert town.until(lambda: town.dead).table.owing.count(3) == 1
    assert (town.dead, "pass" in town.legal(3)) == ({3}, False)


def test_a_leviathan_wins_on_day_five_whatever_minions_die():
    town = Town({4: "scarletwoman", 5: "leviathan", 6: "baron"}).to_day(2).execute(4).execute(6)
    assert (town.to_day(5).winner, town.execute(1).winner) == (None, "evil")


def test_a_leviathan_wins_at_the_second_good_execution():
    town = Town({5: "leviathan"}).execute(1)
    assert (town.winner, town.execute(2).winner) == (None, "evil")
