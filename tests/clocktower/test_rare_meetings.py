"""Stories of abilities that meet in only a few games of a million."""

from town import Town

from jinx_envs.games.clocktower.model.terms import OUTSIDER


def test_a_seat_that_is_changed_loses_the_choice_that_it_made_in_the_same_beat():
    town = Town({0: "chef", 3: "pithag", 5: "imp", 6: "pithag"}).to_night(2)
    town.choose(3, "pit-hag", 6).choose(6, "pit-hag", 0)
    town.play(3, "name saint").play(6, "name recluse").to_day(2)
    assert (town.character(6), town.character(0)) == ("saint", "chef")


def test_the_storyteller_does_not_overwrite_the_choice_of_the_seat_that_it_sits_beside():
    seats = {0: "plaguedoctor", 1: "engineer", 2: "chef", 6: "summoner"}
    town = Town(seats, presets={"plague_ability": "summoner"})
    town.pick(1, "engineer", "name baron").execute(0)
    town.pick(6, "summoner", "choose p2", "name imp").to_day(3)
    assert town.told(6, "summoner") == [(2, "imp")]


def test_a_sage_does_not_wake_for_the_visit_of_a_lots_buyer():
    town = Town({0: "sage", 6: "summoner"}, lots=["riot"]).buy(1)
    assert town.choose(1, "riot", 0).to_day(2).told(0, "sage") == []


def test_a_ravenkeeper_whose_turn_has_passed_does_not_wake_on_a_later_night():
    presets = {"boffin_ability": "ravenkeeper", "new_character": "nodashii"}
    town = Town({4: "boffin", 5: "imp", 6: "wizard"}, presets=presets)
    town.pick(6, "wizard", "number 2").to_day(2)
    assert 5 in town.dead
    assert town.woken(5) == []


def test_a_ravenkeeper_that_a_script_wakes_early_still_wakes_for_a_later_death_by_a_lot():
    rules = {"otherNight": ["ravenkeeper", "poisoner", "monk", "witch"]}
    town = Town({0: "ravenkeeper", 5: "imp"}, lots=["gambler"], script_rules=rules).buy(0)
    town.pick(0, "gambler", "choose p5", "name chef").choose(0, "ravenkeeper", 5)
    assert (town.s.day, town.told(0, "ravenkeeper")) == (2, [(5, "imp")])


def test_a_masterminds_day_is_decided_before_a_boomdandy_can_kill_it():
    town = Town({5: "imp", 6: "mastermind"}, lots=["boomdandy"])
    town.execute(5).buy(1).execute(1)
    assert 6 in town.dead
    assert town.winner == "evil"


def test_a_masterminds_day_ends_when_a_riot_leaves_nobody():
    seats = {0: "plaguedoctor", 4: "imp"}
    town = Town(
        seats, 5, presets={"plague_ability": "mastermind"}, also=["mastermind"], lots=["riot"]
    )
    town.execute(0).execute(4, by=1).buy(1)
    town.nominate(1, 2).nominate(2, 3).nominate(3, 1)
    assert (len(town.dead), town.winner) == (5, "good")


def test_the_leviathan_wins_if_twins_deny_the_mayor():
    town = Town({0: "mayor", 5: "leviathan", 6: "eviltwin"}).to_end()
    assert (town.s.day, town.winner) == (5, "evil")


def test_a_demon_with_the_lunatics_ability_is_briefed_only_once():
    presets = {"boffin_ability": "philosopher"}
    town = Town(
        {5: "imp", 6: "boffin"}, also=["philosopher", "lunatic", "poppygrower"], presets=presets
    )
    town.pick(5, "philosopher", "name lunatic").to_day(1)
    assert town.gained(5) == {"philosopher", "lunatic"}
    assert len(town.told(5, "bluff")) == 3


def test_no_disguise_leaves_a_balloonist_without_another_type():
    presets = {"balloonist_seat": 1, "register_type": ["townsfolk"] * 4}
    town = Town({0: "balloonist", 6: "summoner"}, lots=["spy"], presets=presets)
    town.preset(register_type="townsfolk").buy(6).to_day(2)
    assert town.told(0, "balloonist") == [(1,), (6,)]


def test_a_magician_does_nothing_beside_a_vizier_that_has_been_silenced():
    town = Town({0: "magician", 1: "preacher", 4: "spy", 5: "imp", 6: "vizier"})
    town.choose(1, "preacher", 6).to_day(2)
    pages = [page for page in town.events(4, "grimoire") if page["about"] == 0]
    assert [page["character"] >= 0 for page in pages] == [True, True]


def test_a_choirboy_never_takes_an_outsiders_seat_for_its_king():
    script = "choirboy king balloonist chef saint recluse butler poisoner fanggu"
    towns = [Town.dealt(script, 5, seed) for seed in range(40)]
    assert any("choirboy" in town.cast for town in towns)
    assert all(town.of_type(OUTSIDER) for town in towns)
