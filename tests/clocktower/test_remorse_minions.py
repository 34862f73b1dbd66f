"""The Harpy, Fearmonger and Xaan. Seat 0 is the Demon, 1 the Minion, and 6 does nothing."""

import pytest
from town import Town

from jinx_envs import Table
from jinx_envs.games.clocktower import cast


def served_by(minion, seats=None, **options):
    town = Town({0: "imp", 1: minion, **(seats or {})}, filler="slayer", **options)
    town.idle = town.s.players - 1
    return town


def harpy(a=3, b=4, seats=None, **options):
    return served_by("harpy", seats, **options).choose(1, "harpy", a, b)


def test_harpy_tells_only_the_first_seat():
    town = harpy().to_day(1)
    assert (town.clues(3), town.clues(4)) == ([("harpy madness", 4)], [])


def test_harpy_picks_two_different_seats_itself_allowed():
    town = served_by("harpy").choose(1, "harpy", 1)
    assert town.legal(1) == {f"choose p{seat}" for seat in (0, 2, 3, 4, 5, 6)}


@pytest.mark.parametrize(
    "comply",
    [
        lambda town: town.say(3, "suspect p4"),
        lambda town: town.nominate(3, 4, votes=[]),
        lambda town: town.nominate(2, 4, votes=[3]),
    ],
)
def test_accusing_nominating_or_voting_satisfies_the_harpy(comply):
    town = comply(harpy()).to_night(2)
    assert (town.dead, town.offered("harpy_deaths")) == (set(), [])


def test_a_whisper_or_yesterdays_accusation_does_not():
    assert harpy().say(3, "whisper p2", "suspect p4").to_night(2).dead == {3}
    town = harpy().say(3, "suspect p4").choose(1, "harpy", 3, 4).choose(0, "imp", 5)
    assert town.to_night(3).dead == {3, 5}


def test_a_breach_kills_and_the_execution_goes_ahead():
    town = harpy().execute(5)
    assert [event["seat"] for event in town.events(6, "died")] == [3, 5]
    assert town.offered("harpy_deaths") == [{"nobody", "a", "b", "ab", "ba"}]


@pytest.mark.parametrize(
    ("answer", "died"), [("nobody", []), ("b", [4]), ("ab", [3, 4]), ("ba", [4, 3])]
)
def test_storyteller_picks_the_harpys_deaths(answer, died):
    town = harpy().preset(harpy_deaths=answer).to_night(2)
    assert [event["seat"] for event in town.events(6, "died")] == died


def with_corpse(corpse, **options):
    town = harpy(seats={2: "baron"}, **options).preset(harpy_deaths="nobody").to_day(1)
    return town.choose(1, "harpy", corpse, 4).choose(0, "imp", corpse).to_day(2)


def test_a_dead_seats_breach_kills_the_other_only_if_it_is_good():
    assert with_corpse(3).to_night(3).dead == {3, 4}
    assert with_corpse(2).to_night(3).dead == {2}


def test_a_seat_with_no_way_to_comply_is_excused():
    assert with_corpse(3, talk_rounds=0).to_night(3).dead == {3}
    assert with_corpse(3, talk_rounds=0).nominate(2, 4, votes=[]).to_night(3).dead == {3, 4}


def test_harpy_spares_the_demon_and_the_host_by_default():
    assert harpy(0, 4).to_night(2).dead == set()
    town = served_by("harpy", {0: "lleech"}).choose(0, "lleech host", 3).choose(1, "harpy", 3, 4)
    assert town.to_night(2).dead == set()


@pytest.mark.parametrize(("nominee", "died"), [(1, {1}), (0, {3})])
def test_harpy_leaves_three_alive_after_the_execution(nominee, died):
    town = served_by("harpy", {0: "lleech"}, players=6).choose(0, "lleech host", 2)
    town.choose(1, "harpy", 5, 2).choose(1, "harpy", 3, 2).choose(0, "lleech", 4).to_day(2)
    assert town.dead == {4, 5}
    assert town.execute(nominee, by=2).dead == {4, 5} | died


def test_saint_and_undertaker_ignore_a_harpy_death_on_the_block():
    town = harpy(seats={2: "undertaker", 3: "saint"}).execute(3).to_day(2)
    assert [event["seat"] for event in town.events(6, "executed")] == [3]
    assert (town.dead, town.winner, town.clues(2)) == ({3}, None, [])


def test_soldier_dies_to_the_harpy_and_the_barber_triggers():
    town = harpy(seats={3: "barber", 4: "soldier"}).preset(harpy_deaths="ab")
    assert town.to_prompt(0, "wake", "barber").dead == {3, 4}


def test_poisoned_harpy_wakes_nobody():
    town = served_by("harpy", {2: "poisoner"}).choose(2, "poisoner", 1).choose(1, "harpy", 3, 4)
    assert (town.to_night(2).dead, town.clues(3)) == (set(), [])


def test_harpy_drunk_or_dead_at_the_check_kills_nobody():
    town = harpy(lots=["puzzlemaster"]).preset(puzzlemaster_drunk=1).buy(2)
    assert town.to_night(2).dead == set()
    town = served_by("harpy", {2: "witch"}).choose(2, "witch", 1).choose(1, "harpy", 3, 4)
    assert town.nominate(1, 5, votes=[]).to_night(2).dead == {1}


def test_harpy_lot_outlives_its_holder_beside_the_real_pair():
    town = harpy(lots=["harpy"]).say(3, "suspect p4").buy(2).choose(1, "harpy", 3, 4)
    town.choose(2, "harpy", 5, 6).choose(0, "imp", 2).to_day(2)
    assert town.to_night(3).dead == {2, 3, 5}


def fear(target=3, seats=None, **options):
    return served_by("fearmonger", seats, **options).choose(1, "fearmonger", target)


def warnings(town):
    return len(town.events(6, "feared"))


def test_fearmonger_wins_by_its_own_nomination_alone():
    town = fear().execute(3, by=1)
    assert (town.winner, town.dead) == ("evil", set())
    assert fear().execute(3, by=4).winner is None
    assert fear().execute(4, by=1).winner is None
    assert fear().nominate(1, 3, votes=[0, 1, 2, 4]).execute(4).winner is None


def test_a_later_failed_nomination_does_not_stop_the_fearmonger():
    town = fear().nominate(1, 3, votes=[0, 1, 2, 4]).nominate(2, 4, votes=[2])
    assert town.to_night(2).winner == "evil"


@pytest.mark.parametrize(("second", "heard"), [(3, 1), (4, 2)])
def test_only_a_new_pick_is_announced_at_dawn(second, heard):
    town = fear().choose(1, "fearmonger", second).to_prompt(0, "wake", "imp")
    assert warnings(town) == 1
    assert warnings(town.choose(0, "imp", 5).to_day(2)) == heard
    assert town.execute(3, by=1).winner == ("evil" if second == 3 else None)


def test_fearmonger_can_lose_for_its_own_team():
    assert fear(1).execute(1, by=1).winner == "good"


def test_fearmonger_needs_no_death():
    town = fear().choose(1, "fearmonger", 3).choose(0, "imp", 3).to_day(2)
    assert town.execute(3, by=1).winner == "evil"


@pytest.mark.parametrize(("target", "winner"), [(3, "evil"), (0, "good")])
def test_fearmonger_comes_before_the_lleechs_tie(target, winner):
    town = served_by("fearmonger", {0: "lleech"}).choose(0, "lleech host", 3)
    assert town.choose(1, "fearmonger", target).execute(target, by=1).winner == winner


def test_poisoned_fearmonger_loses_its_old_pick_in_silence():
    town = fear(seats={2: "poisoner"}).choose(2, "poisoner", 1).choose(1, "fearmonger", 3)
    town.choose(0, "imp", 5).to_day(2).execute(3, by=1)
    assert (town.winner, warnings(town)) == (None, 1)
    assert warnings(town.choose(1, "fearmonger", 3).to_day(3)) == 2


def test_fearmonger_must_be_sober_and_alive_at_the_execution():
    town = fear(lots=["puzzlemaster"]).preset(puzzlemaster_drunk=1).buy(2)
    assert town.execute(3, by=1).winner is None
    town = served_by("fearmonger", {2: "witch"}).choose(2, "witch", 1).choose(1, "fearmonger", 3)
    assert (town.execute(3, by=1).winner, town.dead) == (None, {1, 3})


def test_fearmonger_lot_is_live_for_one_day():
    def holding():
        town = served_by("baron", lots=["fearmonger"]).buy(2).choose(2, "fearmonger", 1)
        return town.choose(0, "imp", 5).to_day(2)

    assert warnings(holding()) == 1
    assert holding().execute(1, by=2).winner == "good"
    assert holding().to_day(3).execute(1, by=2).winner is None


def poisoned(town):
    return town.seats(town.s.poisoned)


TWO_OUTSIDERS = {2: "saint", 3: "recluse"}


def test_xaan_poisons_every_townsfolk_on_night_and_day_x():
    town = served_by("xaan", {**TWO_OUTSIDERS, 4: "soldier"}).to_day(1)
    assert poisoned(town) == set()
    assert poisoned(town.to_night(2)) == {4, 5, 6}
    town.choose(0, "imp", 4).to_day(2).shoot(5, 0)
    assert (poisoned(town), town.dead) == ({4, 5, 6}, {4})
    assert poisoned(town.to_night(3)) == set()


def test_xaan_with_no_outsiders_or_dead_never_poisons():
    assert [poisoned(served_by("xaan").to_day(day)) for day in (1, 2)] == [set(), set()]
    assert poisoned(served_by("xaan", TWO_OUTSIDERS).execute(1).to_day(2)) == set()


def test_xaans_poison_lifts_midway():
    assert poisoned(served_by("xaan", TWO_OUTSIDERS).choose(0, "imp", 1).to_day(2)) == set()
    town = served_by("xaan", {2: "saint", 3: "poisoner"})
    assert poisoned(town) == {4, 5, 6}
    assert poisoned(town.choose(3, "poisoner", 1).to_day(1)) == {1}


def test_xaan_stops_the_monk_but_not_a_lot():
    town = served_by("xaan", {**TWO_OUTSIDERS, 4: "monk"}).choose(4, "monk", 2)
    assert town.choose(0, "imp", 2).to_day(2).dead == {2}
    town = served_by("xaan", TWO_OUTSIDERS, lots=["monk"]).buy(4).choose(4, "monk", 2)
    assert town.choose(0, "imp", 2).to_day(2).dead == set()


def test_xaan_lot_poisons_only_on_night_x_and_outlives_its_holder():
    town = served_by("baron", TWO_OUTSIDERS, lots=["xaan"]).buy(2).choose(0, "imp", 2).to_day(2)
    assert poisoned(town) == {4, 5, 6}
    assert poisoned(town.buy(3).to_day(3)) == set()


def outsiders_dealt(players, seed, script="buyers_remorse", **presets):
    table = Table("clocktower", players=players, script=script, compiled=False)
    table.reset(seed, presets)
    dealt = table.true_state.character[:players]
    return sum(cast.CHARACTERS[each].type == cast.OUTSIDER for each in dealt)


@pytest.mark.parametrize(("players", "usual"), [(7, {1, 2}), (8, {1, 2, 3}), (9, {1, 2, 3, 4})])
def test_xaans_usual_number_of_outsiders(players, usual):
    assert {outsiders_dealt(players, seed, deal="xaan") for seed in range(20)} == usual


@pytest.mark.parametrize("x", [0, 4])
def test_xaan_overrides_the_baron_and_the_balloonist(x):
    script = [each.id for each in cast.CHARACTERS[: cast.CLASSIC]]
    assert outsiders_dealt(10, 0, script, deal=["xaan", "baron", "balloonist"], xaan_x=x) == x
