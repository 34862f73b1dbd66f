"""A story for each jinx. Seats that a story does not name are Soldiers, whom no attack kills."""

import json

import pytest
from pages import ROOT
from town import Town

from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import catalogue

OFFICIAL = ROOT.parent / "shared" / "official" / "jinxes.json"
TOLD = set()
TOWN = "chef empath monk soldier virgin slayer mayor"


def story(firsts, seconds):
    """Tell a story for each pair of one of `firsts` and one of `seconds`, as `a` and `b`."""
    pairs = [(a, b) for a in firsts.split() for b in seconds.split()]
    TOLD.update(map(frozenset, pairs))
    return pytest.mark.parametrize(("a", "b"), pairs)


def name(character):
    return cast.CHARACTERS[cast.NUMBERS[character]].name.lower()


def brew(town, seat, character, hag=6):
    return town.pick(hag, "pit-hag", f"choose p{seat}", f"name {name(character)}")


def test_every_declared_jinx_has_a_story():
    declared = [frozenset((cast.CHARACTERS[j.character].id, j.other)) for j in catalogue.JINXES]
    assert len(declared) == 131
    assert set(declared) == TOLD


@pytest.mark.skipif(not OFFICIAL.exists(), reason="needs the official data")
def test_every_official_jinx_has_a_story():
    official = json.loads(OFFICIAL.read_text("utf-8"))
    assert {frozenset((a["id"], b["id"])) for a in official for b in a["jinx"]} == TOLD


@story("alchemist", "boffin")
def test_an_alchemist_is_not_told_what_it_gives_the_demon(a, b):
    presets = {"alchemist_ability": b, "boffin_ability": "chef"}
    town = Town({0: a, 5: "imp"}, also=[b], presets=presets).to_day(1)
    assert (town.told(0, b), town.told(5, b), town.gained(5)) == ([], [("chef",)], {"chef"})


@story("alchemist", "marionette spy widow wraith organgrinder")
def test_an_alchemist_is_shown_some_minions_only_if_they_are_in_play(a, b):
    absent = Town({0: a, 5: "imp", 6: "baron"}, also=[b])
    assert b not in absent.offered("alchemist_ability")[0]
    town = Town({0: a, 5: "imp", 6: b}, presets={"alchemist_ability": b}).to_day(1)
    assert town.told(0, a) == [(b,)]
    assert town.gained(0) == ({b} if b == "organgrinder" else set())


@story("alchemist", "mastermind")
def test_an_alchemist_with_the_masterminds_token_adds_no_day(a, b):
    assert b not in Town({0: a, 5: "imp", 6: b}).offered("alchemist_ability")[0]
    town = Town({0: a, 5: "imp"}, also=[b], presets={"alchemist_ability": b})
    assert town.execute(5).winner == "good"


@story("alchemist", "organgrinder")
def test_two_sober_organ_grinders_are_both_drunk(a, b):
    town = Town({0: a, 5: "imp", 6: b}, presets={"alchemist_ability": b}).to_day(1)
    assert town.impaired == {0, 6}
    assert town.pick(0, "organ grinder", "yes").to_day(2).impaired == {0}


@story("alchemist", "spy widow wraith")
def test_an_alchemist_that_finds_its_minion_turns_the_demon_on_it(a, b):
    town = Town({0: a, 5: "imp", 6: b}, presets={"alchemist_ability": b})
    town.declare(0, "alchemist guess", "choose p6").execute(2).choose(5, "imp", 0).to_day(2)
    assert (town.dead, town.told(5, "alchemist order")) == ({2, 6}, [(6,)])


@story("alchemist", "summoner")
def test_an_alchemist_summons_a_demon_into_a_seat_that_it_does_not_choose(a, b):
    def dealt():
        seating = [a, "chef", "empath", "monk", "soldier", "imp", "scarletwoman"]
        script = f"{TOWN} {a} {b} scarletwoman imp"
        return Town.dealt(script, seating=seating, alchemist_ability=b)

    town = dealt().to_day(1)
    assert (town.of_type(cast.DEMON), town.told(0, "bluff")) == ([], [])
    assert town.pick(0, "summoner unseen", "name imp").to_day(3).character(6) == "imp"
    assert dealt().execute(0, by=1).winner == "evil"


@story("alhadikhia", "mastermind")
@pytest.mark.parametrize(("last", "winner"), [("yes", "evil"), ("no", "good")])
def test_an_executed_al_hadikhia_has_one_last_throw(a, b, last, winner):
    town = Town({5: a, 6: b}).execute(5).to_prompt(5, "wake", "al-hadikhia")
    assert "choose p6" not in town.legal(5)
    town.choose(5, "al-hadikhia", 0, 1, 2).play(0, "yes").play(1, "yes").play(2, last)
    assert town.winner == winner


@story("alhadikhia", "princess")
def test_a_princess_saves_those_who_choose_death(a, b):
    town = Town({0: b, 5: a}, filler="chef").execute(4, by=0).choose(5, "al-hadikhia", 1, 2, 3)
    assert town.play(1, "no").play(2, "no").play(3, "no").to_day(2).dead == {4}


@story("alhadikhia", "scarletwoman")
def test_a_scarlet_woman_steps_down_for_the_demon_that_she_raises(a, b):
    town = Town({5: a, 6: b}).execute(5).choose(6, "al-hadikhia", 5, 0, 1).play(5, "yes").to_day(2)
    assert (town.cast[5:], town.dead) == ([a, b], set())


@story("boffin", "cultleader goon")
def test_the_boffins_gift_cannot_turn_the_demon_good(a, b):
    seats = {0: "fortuneteller", 1: a, 5: "imp"}
    town = Town(seats, also=[b], presets={"boffin_ability": b}).choose(0, "fortune teller", 5, 2)
    assert (town.to_day(2).gained(5), town.evil) == ({b}, {1, 5})


@story("boffin", "drunk heretic ogre politician")
def test_the_boffin_never_gives_some_abilities(a, b):
    [legal] = Town({5: "imp", 6: a}, also=[b]).to_day(1).offered("boffin_ability")
    assert ("saint" in legal, b in legal) == (True, False)


@story("boffin", "villageidiot")
def test_the_boffin_needs_a_spare_village_idiot(a, b):
    two, three = (Town({**dict.fromkeys(range(n), b), 5: "imp", 6: a}).to_day(1) for n in (2, 3))
    assert [b in town.offered("boffin_ability")[0] for town in (two, three)] == [True, False]


@story("bountyhunter", "kazali")
def test_a_bounty_hunter_made_a_minion_turns_nobody(a, b):
    def evil_after(seat):
        town = Town({0: a, 5: b}, presets={"evil_townsfolk": 3} if seat else {})
        return town.pick(5, "kazali minion", f"choose p{seat}", "name baron").to_day(1).evil

    assert (evil_after(0), evil_after(1)) == ({0, 5}, {1, 3, 5})


@story("bountyhunter", "philosopher")
@pytest.mark.parametrize(("turned", "evil"), [(3, {3, 5}), ("zero", {5})])
def test_a_philosophers_bounty_may_turn_a_townsfolk(a, b, turned, evil):
    town = Town({0: b, 5: "imp"}, also=[a], presets={"evil_townsfolk": turned})
    assert town.pick(0, b, "name bounty hunter").to_day(1).evil == evil


@story("butler", "organgrinder")
@pytest.mark.parametrize(("voters", "dead"), [({0, 2, 3, 4}, set()), ({0, 1, 2, 3}, {4})])
def test_a_butlers_secret_vote_counts_only_with_its_masters(a, b, voters, dead):
    town = Town({0: a, 5: "imp", 6: b}).choose(0, a, 1).nominate(2, 4, votes=voters)
    assert town.to_night(2).dead == dead


@story("cannibal", "butler zealot")
def test_a_cannibal_is_told_of_a_duty(a, b):
    assert Town({0: a, 1: b, 5: "imp"}).execute(1).told(0, a) == [(b,)]


@story("cannibal", "juggler")
def test_a_cannibal_hears_the_score_of_the_juggler_that_it_ate(a, b):
    town = Town({0: a, 1: b, 5: "imp"}).declare(1, "juggler guess", "choose p5", "name imp")
    assert town.execute(1).to_day(2).told(0, b) == [(1,)]


@story("cannibal", "princess")
@pytest.mark.parametrize(("by", "dead"), [(0, {1}), (2, {0, 1})])
def test_a_cannibal_that_nominated_the_princess_stops_the_demon(a, b, by, dead):
    town = Town({0: a, 1: b, 5: "imp"}).execute(1, by=by).choose(5, "imp", 0)
    assert town.to_day(2).dead == dead


@story("cerenovus", "goblin")
def test_a_cerenovus_may_name_the_goblin(a, b):
    town = Town({5: "imp", 6: a}, also=[b]).pick(6, a, "choose p1")
    assert {"name goblin", "name baron"} & town.legal(6) == {"name goblin"}
    assert town.play(6, "name goblin").to_day(1).told(1, "cerenovus madness") == [(b,)]


@story("heretic", "baron godfather lleech pithag spy widow")
def test_a_heretic_is_never_dealt_with_a_rival(a, b):
    evil = f"{b} poisoner" if b == "lleech" else f"imp {b}"
    script = f"{TOWN} {a} saint recluse butler {evil}"
    casts = [Town.dealt(script, 9, seed).cast for seed in range(6)]
    assert [(a in each, b in each) for each in casts] == [(False, True)] * 6
    with pytest.raises(ValueError, match="not legal"):
        Town.dealt(script, 6, deal=[a, "chef", "empath", "monk"])


@story("heretic", "pithag")
def test_a_pit_hag_cannot_make_a_heretic(a, b):
    assert brew(Town({5: "imp", 6: b}, also=[a]), 1, a).to_day(2).character(1) == "soldier"


@story("legion", "engineer")
def test_an_engineer_makes_all_evil_legion_and_cannot_unmake_it(a, b):
    town = Town({0: b, 5: "imp", 6: "baron"}, also=[a]).pick(0, b, "name legion").to_day(1)
    assert town.cast[5:] == [a, a]
    town = Town({0: b, 5: a, 6: a}).to_day(2)
    assert (town.told(0, "engineer futile"), town.woken(0)) == ([()], [])


@story("legion", "hatter")
def test_a_hatter_makes_all_evil_legion_and_cannot_unmake_it(a, b):
    town = Town({0: b, 5: "imp", 6: "baron"}, also=[a]).execute(0).pick(5, b, "name legion")
    assert town.to_day(2).cast[5:] == [a, a]
    assert Town({0: b, 5: a, 6: a}).execute(0).to_day(2).woken(5) == []


@story("legion", "summoner")
def test_summoning_legion_makes_all_evil_legion(a, b):
    town = Town({5: "baron", 6: b}, also=[a]).pick(6, b, "choose p4", "name legion").to_day(3)
    assert town.cast[3:] == ["soldier", a, a, a]


@story("legion", "minstrel")
def test_legions_execution_makes_nobody_drunk_but_may_be_told(a, b):
    town = Town({0: b, 5: a, 6: a}, presets={"legion_betrayed": "yes"}).execute(5)
    assert (town.impaired, town.told(0, a)) == (set(), [(5,)])


@story("legion", "preacher")
def test_a_preacher_may_find_legion_and_does_not_stop_it(a, b):
    town = Town({0: b, 1: "chef", 5: a}, presets={"legion_betrayed": "yes", "night_victim": 1})
    assert town.choose(0, b, 5).to_day(2).told(0, a) == [(5,)]
    assert town.dead == {1}


@story("legion", "politician zealot magician")
@pytest.mark.parametrize(("counts", "votes"), [("evil", 0), ("good", 4)])
def test_some_good_votes_may_count_as_evil_to_legion(a, b, counts, votes):
    town = Town({0: b, 4: a, 5: a, 6: a}, presets={"register_alignment": counts})
    assert town.nominate(4, 1, votes={0, 4, 5, 6}).events(1, "tallied")[0]["votes"] == votes


@story("legion", "magician")
def test_the_magician_wakes_with_legion(a, b):
    town = Town({0: b, 4: a, 5: a, 6: a}).to_day(1)
    assert (town.told(4, "demon"), town.told(4, "legion magician")) == ([(0,), (5,), (6,)], [()])
    assert town.told(0, a) == [(4,), (5,), (6,)]


@story("leviathan riot", "banshee")
def test_a_visited_banshee_dies_and_awakes(a, b):
    town = Town({0: b, 5: a}).choose(5, a, 0).to_day(2)
    assert (town.dead, town.told(1, b)) == ({0}, [(0,)])


@story("leviathan riot", "farmer")
def test_a_visited_farmer_lives_and_makes_another(a, b):
    town = Town({0: b, 5: a}, presets={"changed_seat": 2}).choose(5, a, 0).to_day(2)
    assert (town.dead, town.cast[:3]) == (set(), [b, "soldier", b])


@story("leviathan riot", "ravenkeeper")
def test_a_visited_ravenkeeper_lives_and_learns_but_only_once(a, b):
    town = Town({0: b, 5: a}).choose(5, a, 0).choose(0, b, 5).to_prompt(5, "wake", a)
    assert (town.dead, town.told(0, b)) == (set(), [(5, a)])
    assert "choose p0" not in town.legal(5)


@story("leviathan riot", "sage")
def test_a_visited_sage_lives_and_is_shown_the_demon(a, b):
    town = Town({0: b, 5: a}, presets={"clue_decoy": 2}).choose(5, a, 0).to_day(2)
    assert (town.dead, town.told(0, b)) == (set(), [(2, 5)])


@story("leviathan riot", "exorcist innkeeper monk")
@pytest.mark.parametrize(("by", "winner"), [(5, "good"), (3, None)])
def test_a_demon_that_executes_a_guarded_seat_loses(a, b, by, winner):
    town = Town({0: b, 5: a}, filler="chef").choose(0, b, *((1, 2) if b == "innkeeper" else (1,)))
    assert town.to_day(2).nominate(by, 1, votes={0, 2, 3, 4}).to_night(3).winner == winner


@story("leviathan riot", "soldier")
def test_a_demon_that_executes_the_soldier_loses(a, b):
    assert [Town({5: a}).execute(1, by=by).winner for by in (5, 3)] == ["good", None]


@story("leviathan riot", "grandmother")
def test_evil_wins_by_the_grandchilds_execution(a, b):
    towns = [Town({0: b, 5: a}, presets={"grandchild": 2}).execute(seat) for seat in (2, 3)]
    assert [town.winner for town in towns] == ["evil", None]


@story("leviathan riot", "king")
def test_a_king_wakes_after_a_single_death(a, b):
    town = Town({0: b, 5: a}, presets={"king_character": a})
    assert town.execute(2).to_day(2).told(0, b) == [(a,)]


@story("leviathan", "hatter")
@pytest.mark.parametrize(("day", "demon"), [(4, "leviathan"), (5, "imp")])
def test_a_hatter_makes_no_leviathan_after_day_five(a, b, day, demon):
    town = Town({0: b, 5: "imp"}, also=[a]).to_day(day).execute(0).pick(5, b, "name leviathan")
    assert town.to_day(day + 1).character(5) == demon


@story("leviathan", "pithag")
@pytest.mark.parametrize(("day", "demon"), [(4, "leviathan"), (5, "imp")])
def test_a_pit_hag_makes_no_leviathan_after_day_five(a, b, day, demon):
    town = Town({0: "soldier", 1: "artist", 5: "imp", 6: b}, also=[a]).to_day(day)
    assert brew(town, 5, a).to_day(day + 1).character(5) == demon


@story("leviathan", "mayor")
def test_a_mayor_beats_the_leviathan_with_a_quiet_fifth_day(a, b):
    assert Town({0: b, 5: a}).to_end().winner == "good"
    assert Town({0: b, 5: a}).to_day(5).execute(2).winner == "evil"


@story("riot", "mayor")
def test_a_mayor_may_stop_a_riot(a, b):
    towns = (Town({0: b, 5: a, 6: last}).to_day(3) for last in ("soldier", "baron"))
    assert [town.declare(0, "riot curfew").winner for town in towns] == ["good", "evil"]


@story("riot", "atheist")
def test_a_riot_goes_on_until_enough_vote_against_the_storyteller(a, b):
    town = Town({5: a}, also=[b]).to_day(3).nominate(0, 1)
    town.play(2, "declare atheist").play(3, "declare atheist").play(1, "nominate p4")
    assert (town.until(lambda: 4 in town.dead).dead, town.winner) == ({1, 4}, None)
    assert town.play(0, "declare atheist").play(4, "nominate p2").to_end().dead == {1, 4}
    assert town.winner == "evil"


@story("lilmonsta", "hatter")
def test_a_demon_that_chooses_lil_monsta_chooses_its_minion(a, b):
    town = Town({0: b, 5: "imp", 6: "baron"}, also=[a]).execute(0).pick(5, b, "name lil' monsta")
    town.pick(5, "hatter sitter", "name witch").to_day(2)
    assert (town.character(5), town.seats(town.s.sitter)) == ("witch", {5})


def nursery(seats, **presets):
    """Seat 5 is a Baron, and babysits unless the Minions say otherwise."""
    presets = {"new_character": "baron", "night_victim": ["zero"] * 3, **presets}
    return Town({5: "lilmonsta", **seats}, presets=presets)


@story("lilmonsta", "magician")
def test_with_a_magician_the_storyteller_picks_the_babysitter(a, b):
    town = nursery({0: b, 6: "scarletwoman"}).to_day(1)
    assert (town.woken(5), town.offered("babysitter")) == ([], [{5, 6}])


@story("lilmonsta", "poppygrower")
def test_with_a_poppy_grower_a_minion_can_only_volunteer(a, b):
    town = nursery({0: b, 6: "scarletwoman"}).to_prompt(6, "wake", "lil' monsta")
    assert town.legal(6) == {"pass", "choose p6"}
    town.play(6, "choose p6").to_day(1)
    assert (town.clues(5), town.told(6, "lil' monsta sitter")) == ([], [(6,)])


@story("lilmonsta", "psychopath vizier")
def test_a_hardy_babysitter_dies_when_executed(a, b):
    assert nursery({6: b}, babysitter=6, psychopath_loses="no").execute(6).winner == "good"
    assert nursery({6: b}, babysitter=5, psychopath_loses="no").execute(6).dead == set()


@story("lilmonsta", "scarletwoman")
def test_a_scarlet_woman_keeps_the_baby(a, b):
    town = nursery({4: "xaan", 6: b}, babysitter=5).execute(5).to_day(3)
    assert (town.seats(town.s.sitter), len(town.woken(4)), town.character(6)) == ({6}, 1, b)


@story("lleech", "mastermind")
def test_a_mastermind_keeps_the_lleech_alive_without_its_host(a, b):
    town = Town({0: "chef", 1: "chef", 5: a, 6: b}).choose(5, "lleech host", 0).execute(0)
    assert town.choose(5, a, 1).to_day(2).dead == {0}


@story("lleech", "slayer")
def test_a_slayer_kills_the_host(a, b):
    town = Town({0: b, 1: "chef", 5: a}).choose(5, "lleech host", 1).shoot(0, 1)
    assert (town.dead, town.winner) == ({1, 5}, "good")


@story("magician", "marionette")
def test_a_magician_hides_which_neighbour_is_the_marionette(a, b):
    town = Town({0: a, 5: "imp", 6: b}).to_day(1)
    assert (town.told(5, b), town.told(5, "marionette nearby")) == ([], [()])
    assert town.told(5, "minion") == [(0,)]


@story("magician", "spy widow")
def test_a_magician_hides_two_tokens_from_a_reader(a, b):
    pages = Town({0: a, 5: "imp", 6: b}).to_day(1).events(6, "grimoire")
    assert [page["about"] for page in pages if page["character"] < 0] == [0, 5]


@story("magician", "vizier")
def test_a_magician_fools_nobody_beside_a_vizier_and_is_safe_from_it(a, b):
    town = Town({0: a, 5: "imp", 6: b}).nominate(1, 0, votes={1}).declare(6, b).to_night(2)
    assert (town.told(6, "demon"), town.dead) == ([(5,)], set())


@story("magician", "wraith")
@pytest.mark.parametrize(("guess", "dead"), [(6, {2, 6}), (5, {0, 2})])
def test_a_magician_that_finds_the_wraith_turns_the_demon_on_it(a, b, guess, dead):
    town = Town({0: a, 5: "imp", 6: b}).declare(0, "wraith guess", f"choose p{guess}").execute(2)
    assert town.choose(5, "imp", 0).to_day(2).dead == dead


@story("marionette", "balloonist")
def test_a_marionette_shown_the_balloonist_may_add_an_outsider(a, b):
    seating = [*TOWN.split()[:5], "imp", a]
    town = Town.dealt(
        f"{TOWN} {b} saint imp {a}", seating=seating, false_token=b, setup_outsiders=1
    )
    assert "saint" in town.cast


@story("marionette", "huntsman")
def test_a_marionette_shown_the_huntsman_adds_the_damsel(a, b):
    seating = [*TOWN.split()[:5], "imp", a]
    town = Town.dealt(f"{TOWN} {b} damsel imp {a}", seating=seating, false_token=b)
    assert ("damsel" in town.cast, b in town.cast) == (True, False)


@story("marionette", "kazali")
def test_a_kazali_makes_only_a_neighbour_its_marionette(a, b):
    near, far = (
        Town({5: b}, also=[a]).pick(5, "kazali minion", f"choose p{n}", "name marionette").to_day(1)
        for n in (4, 2)
    )
    assert (near.character(4), len(near.events(4, "token")), near.evil) == (a, 1, {4, 5})
    assert (a in far.cast, far.of_type(cast.MINION)) == (False, [2])


@story("marionette", "lilmonsta")
def test_a_marionette_comes_beside_the_first_babysitter(a, b):
    seating = [*TOWN.split()[:5], b, a]
    town = Town.dealt(f"{TOWN} {a} {b} scarletwoman", seating=seating, changed_seat=4)
    assert a not in town.cast
    assert town.to_day(1).cast[4:6] == [a, "scarletwoman"]


@story("marionette", "summoner")
def test_a_marionette_comes_beside_the_summoned_demon(a, b):
    good = f"{TOWN} undertaker ravenkeeper washerwoman"
    town = Town.dealt(
        f"{good} {a} {b} imp", 10, seating=[*TOWN.split(), "imp", a, b], changed_seat=1
    )
    assert a not in town.to_day(2).cast
    town.pick(9, b, "choose p2", "name imp").to_day(3)
    assert (town.cast[1:3], town.told(2, a)) == ([a, "imp"], [(1,)])


@story("mastermind", "vigormortis")
def test_a_dead_mastermind_outlasts_its_vigormortis(a, b):
    town = Town({5: b, 6: a}).choose(5, b, 6).execute(5)
    assert (town.winner, town.execute(1).winner) == (None, "evil")


@story("mathematician", "chambermaid")
def test_a_chambermaid_counts_the_mathematician(a, b):
    assert Town({0: a, 1: b, 5: "imp"}).choose(1, b, 0, 2).to_day(1).told(1, b) == [(0, 2, 1)]


@story("mathematician", "drunk marionette")
def test_a_mathematician_counts_a_deceived_seats_false_clue(a, b):
    presets = {"drunk_token": "chef", "false_token": "chef", "impaired_number": 1}
    assert Town({0: a, 2: b, 5: "imp"}, presets=presets).to_day(1).told(0, a) == [(1,)]


@story("mathematician", "lunatic")
@pytest.mark.parametrize(("whim", "count"), [(3, 0), (4, 1)])
def test_a_mathematician_counts_a_lunatic_that_strays(a, b, whim, count):
    town = Town({0: a, 2: b, 3: "chef", 5: "imp"}).choose(2, "imp", whim).choose(5, "imp", 3)
    assert town.to_day(2).told(0, a)[-1] == (count,)


@story("pithag", "cultleader goon ogre")
def test_a_pit_hags_evil_turncoat_stays_evil(a, b):
    town = Town({0: "fortuneteller", 2: "baron", 5: "imp", 6: a}, also=[b])
    brew(town, 2, b).choose(0, "fortune teller", 2, 3).to_day(2)
    assert (town.character(2), town.evil) == (b, {2, 5, 6})


@story("pithag", "politician")
def test_a_pit_hags_evil_politician_stays_evil(a, b):
    town = brew(Town({2: "baron", 5: "imp", 6: a}), 2, b).to_day(2)
    town.nominate(2, 5, votes={0, 1, 2, 3}).to_end()
    assert (town.winner, town.evil) == ("good", {2, 5, 6})


@story("pithag", "damsel")
def test_the_storyteller_seats_a_pit_hags_damsel(a, b):
    town = Town({5: "imp", 6: a}, also=[b], presets={"changed_seat": 3})
    assert brew(town, 1, b).to_day(2).cast[1:4] == ["soldier", "soldier", b]


@story("pithag", "villageidiot")
def test_a_pit_hag_adds_village_idiots_up_to_three(a, b):
    town = Town({0: b, 1: b, 5: "imp", 6: a}, presets={"idiot_drunk": [0, 2]})
    town.idle = 4
    assert town.to_day(1).impaired == {0}
    assert brew(town, 2, b).to_day(2).impaired == {2}
    assert brew(town, 3, b).to_day(3).cast.count(b) == 3


def plague(ability, **presets):
    """The Plague Doctor is executed, and the night after is played."""
    presets = {"plague_ability": ability, **presets}
    town = Town({0: "plaguedoctor", 2: "xaan", 5: "imp"}, also=[ability], presets=presets)
    return town.execute(0).to_day(2)


@story("plaguedoctor", "baron")
def test_the_barons_plague_makes_outsiders(a, b):
    assert plague(b, plague_outsiders=2, changed_seat=[3, 4]).of_type(cast.OUTSIDER) == [0, 3, 4]


@story("plaguedoctor", "boomdandy eviltwin")
def test_some_plagues_change_a_seat(a, b):
    assert plague(b).character(2) == b


@story("plaguedoctor", "marionette")
def test_the_marionettes_plague_takes_a_neighbour_of_the_demon(a, b):
    town = plague(b, changed_seat=4)
    assert town.offered("changed_seat") == [{4, 6}]
    assert (town.character(4), town.evil, len(town.events(4, "token"))) == (b, {2, 4, 5}, 1)


@story("plaguedoctor", "fearmonger goblin scarletwoman spy wraith")
def test_some_plagues_go_to_a_minion(a, b):
    town = plague(b)
    assert (town.gained(2), town.told(2, "plague doctor"), town.s.proxied) == ({b}, [(b,)], 0)


@story("recluse", "ogre")
def test_an_ogre_is_told_of_turning_evil_by_the_recluse(a, b):
    town = Town({0: b, 1: a, 5: "imp"}, presets={"register_alignment": "evil"}).choose(0, b, 1)
    assert [event["evil"] for event in town.to_day(1).events(0, "token")] == [0, 1]


@story("recluse", "sage")
def test_a_sage_may_be_shown_the_recluse(a, b):
    town = Town({0: b, 1: a, 5: "imp"}, presets={"clue_seat": 1, "clue_decoy": 2})
    assert town.choose(5, "imp", 0).to_day(2).told(0, b) == [(1, 2)]


@story("scarletwoman", "fanggu")
def test_a_scarlet_woman_stays_when_the_fang_gu_jumps(a, b):
    town = Town({0: "saint", 5: b, 6: a}).choose(5, "fang gu", 0).to_day(2)
    assert (town.character(0), town.character(6), town.dead) == (b, a, {5})


@story("spy widow", "damsel")
def test_a_reader_poisons_the_damsel_even_once_dead(a, b):
    town = Town({0: b, 4: "baron", 5: "imp", 6: a}).execute(6).to_day(2)
    assert (town.impaired, town.declare(4, b, "choose p0").winner) == ({0}, None)


@story("spy", "ogre")
def test_a_spy_is_evil_to_the_ogre(a, b):
    town = Town({0: b, 5: "imp", 6: a}, presets={"register_alignment": "good"}).choose(0, b, 6)
    assert (town.to_day(1).evil, len(town.events(0, "token"))) == ({0, 5, 6}, 1)


@story("spy widow", "poppygrower")
def test_a_poppy_grower_closes_the_grimoire(a, b):
    assert Town({0: b, 5: "imp", 6: a}).to_day(1).events(6, "grimoire") == []


@story("summoner", "clockmaker")
def test_a_clockmaker_measures_from_the_summoner(a, b):
    assert Town({0: b, 3: "baron", 6: a}).to_day(1).told(0, b) == [(3,)]


@story("summoner", "courtier engineer preacher")
def test_the_storyteller_summons_for_a_summoner_that_was_stopped(a, b):
    how = {"courtier": "name summoner", "engineer": "name baron", "preacher": "choose p6"}
    presets = {
        "storyteller_character": "imp",
        "storyteller_seat": 3,
        "changed_seat": [6, 3][b != "engineer"],
    }
    town = Town({0: b, 6: a}, presets=presets).pick(0, b, how[b]).to_day(3)
    assert (town.character(3), town.evil, town.winner) == ("imp", {3, 6}, None)


@story("summoner", "hatter kazali pithag")
def test_a_second_summoned_demon_makes_the_deaths_arbitrary(a, b):
    if b == "hatter":
        town = Town({0: b, 5: "imp", 6: "baron"}, also=[a]).execute(0)
        town.pick(6, "hatter minion", "name summoner")
    elif b == "kazali":
        town = Town({5: b}, also=[a]).pick(5, "kazali minion", "choose p6", "name summoner")
    else:
        town = brew(Town({5: "imp", 6: b}, also=[a]), 6, a)
    town.preset(pithag_deaths=[2, 3, "zero"]).pick(6, a, "choose p4", "name lleech").to_day(3)
    assert town.dead - {0} == {2, 3}


@story("summoner", "lordoftyphon")
def test_a_summoned_typhon_sits_between_two_minions(a, b):
    town = Town({6: a}, also=[b], presets={"changed_seat": 5, "new_character": "baron"})
    town.pick(6, a, "choose p2", "name lord of typhon").to_day(3)
    assert (town.cast[4:], town.evil) == (["baron", b, a], {4, 5, 6})


@story("summoner", "poppygrower")
def test_a_poppy_grower_keeps_the_summoner_from_choosing_a_seat(a, b):
    town = Town({0: b, 6: a}, presets={"changed_seat": 3}).pick(6, "summoner unseen", "name imp")
    assert (town.to_day(3).character(3), town.woken(6)) == ("imp", [(3, "summoner unseen")])


@story("summoner", "pukka")
def test_a_pukka_may_be_summoned_a_night_early(a, b):
    town = Town({6: a}, also=[b]).choose(6, "summoner pukka", 3).to_day(3)
    assert (town.woken(3), town.woken(6)) == ([(2, b), (3, b)], [(2, "summoner pukka")])


@story("summoner", "zombuul")
def test_a_zombuul_summoned_into_a_corpse_has_one_life_left(a, b):
    town = (
        Town({6: a}, also=[b])
        .execute(3)
        .pick(6, a, "choose p3", "name zombuul")
        .choose(3, b, 1)
        .to_day(3)
    )
    assert (town.winner, town.dead, town.execute(3).winner) == (None, {3}, "good")


@story("vizier", "alsaahir investigator")
def test_a_vizier_is_not_announced_on_some_scripts(a, b):
    plain, jinxed = (Town.dealt(f"{TOWN} imp {a} {more}").to_day(1) for more in ("", b))
    assert (plain.told(0, "vizier office"), jinxed.told(0, "vizier office")) == (
        [(plain.cast.index(a),)],
        [],
    )


@story("vizier", "courtier preacher")
def test_a_stopped_vizier_is_told_and_still_outlives_the_day(a, b):
    town = Town({0: b, 5: "imp", 6: a}).pick(
        0, b, "name vizier" if b == "courtier" else "choose p6"
    )
    town.nominate(1, 2, votes={1}).declare(6, a).execute(6, by=3)
    assert (town.told(6, "vizier disgrace"), town.dead) == ([()], set())


@story("vizier", "fearmonger")
def test_a_vizier_knows_the_fearmongers_prey_and_cannot_hurry_it(a, b):
    town = Town({4: b, 5: "imp", 6: a}).choose(4, b, 1).nominate(4, 1, votes={2}).declare(6, a)
    assert (town.to_night(2).told(6, "vizier fear"), town.dead) == ([(1,)], set())


@story("vizier", "politician zealot")
@pytest.mark.parametrize(("counts", "dead"), [("evil", set()), ("good", {2})])
def test_some_good_votes_may_count_as_evil_to_the_vizier(a, b, counts, dead):
    town = Town({0: b, 5: "imp", 6: a}, presets={"register_alignment": counts})
    assert town.nominate(1, 2, votes={0}).declare(6, a).to_night(2).dead == dead


@story("vortox", "banshee")
def test_a_vortox_cannot_falsify_the_banshees_wail(a, b):
    town = Town({0: b, 5: a}).execute(2).choose(5, a, 0).to_day(2)
    assert town.told(1, b) == [(0,)]


@story("yaggababble", "exorcist")
@pytest.mark.parametrize(("target", "dead"), [(5, set()), (4, {1})])
def test_an_exorcised_yaggababble_kills_nobody(a, b, target, dead):
    presets = {"yaggababble_verb": "trust", "yaggababble_seat": 2, "night_victim": 1}
    town = Town({0: b, 1: "chef", 5: a}, presets=presets).say(5, "trust p2").choose(0, b, target)
    assert town.to_day(2).dead == dead
