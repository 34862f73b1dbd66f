"""Faults that other Clocktower programs have had."""

from collections import Counter

import pytest
from town import Town

from jinx_envs import Table
from jinx_envs.games.clocktower import cast


def case(seats=None, **options):
    return Town({0: "imp", 1: "scarletwoman", **(seats or {})}, **options)


@pytest.mark.parametrize(
    ("players", "deaths", "winner"), [(7, 0, None), (5, 0, None), (5, 1, "good")]
)
def test_a_shot_imp_passes_to_the_scarlet_woman_from_five_alive(players, deaths, winner):
    town = case({2: "slayer"}, players=players)
    if deaths:
        town.execute(4)
    town.shoot(2, 0)
    assert 0 in town.dead
    assert town.winner == winner
    assert town.character(1) == ("scarletwoman" if winner else "imp")


def test_an_imp_made_by_day_is_told_and_attacks_that_night():
    town = case({2: "chef"}).execute(0)
    assert len(town.events(1, "token")) == 2
    assert town.choose(1, "imp", 2).to_day(2).dead == {0, 2}


def test_an_imp_made_by_night_first_attacks_the_night_after():
    town = case({2: "chef"}).choose(0, "imp", 0).to_day(2)
    assert town.dead == {0}
    assert town.character(1) == "imp"
    assert "imp" not in [clue[0] for clue in town.clues(1)]
    assert town.choose(1, "imp", 2).s.day == 3
    assert town.dead == {0, 2}


def test_the_monk_stops_a_star_pass():
    town = case({2: "monk"}).choose(2, "monk", 0).choose(0, "imp", 0).to_day(2)
    assert not town.dead
    assert (town.character(0), town.character(1)) == ("imp", "scarletwoman")


def test_the_drunk_spends_the_virgin_unharmed():
    town = case({2: "virgin", 3: "drunk"}, players=8, presets={"drunk_token": "chef"})
    town.nominate(3, 2, votes=()).to_day(2).nominate(4, 2, votes=())
    assert not town.dead
    assert len(town.events(0, "tallied")) == 2


def test_a_protected_mayor_bounces_nothing():
    town = case({2: "monk", 3: "mayor"}).choose(2, "monk", 3).choose(0, "imp", 3).to_day(2)
    assert not town.dead
    assert town.offered("mayor_victim") == []


def test_others_see_the_drunk_and_not_its_token():
    seats = {2: "undertaker", 3: "drunk", 4: "ravenkeeper", 5: "librarian"}
    town = case(seats, players=8, presets={"drunk_token": "chef"})
    assert town.offered("clue_seat") == [{3}]
    assert town.offered("clue_character") == [{"drunk"}]
    town.execute(3).choose(0, "imp", 4).choose(4, "ravenkeeper", 3).to_day(2)
    assert town.clues(2) == [("undertaker", 3, "drunk")]
    assert town.clues(4) == [("ravenkeeper", 3, "drunk")]
    assert town.offered("register_character") == town.offered("impaired_character") == []


@pytest.mark.parametrize("victim", [4, 1, 0])
def test_poison_ends_with_the_poisoners_ability(victim):
    town = case({1: "poisoner", 2: "empath", 3: "soldier", 4: "sweetheart"}, players=8)
    town.to_night(2).preset(sweetheart_drunk=1).choose(1, "poisoner", 2).choose(0, "imp", victim)
    assert town.to_day(2).dead == {victim}
    assert town.clues(2)[-1] == ("empath", 1)
    assert town.offered("impaired_number") == []


def test_a_poisoned_monk_sees_what_a_healthy_one_does():
    views, dead = [], []
    for poisoned in (2, 5):
        town = case({1: "poisoner", 2: "monk", 3: "chef"}).to_night(2)
        town.choose(1, "poisoner", poisoned).to_prompt(2, "wake", "monk")
        offered = town.legal(2)
        town.choose(2, "monk", 3)
        views.append((offered, town.table.history(2), town.table.observe(2)[0].tolist()))
        dead.append(town.choose(0, "imp", 3).to_day(2).dead)
    assert views[0] == views[1]
    assert dead == [{3}, set()]


def test_a_poisoned_imp_still_chooses():
    town = case({1: "poisoner", 3: "chef"}).to_night(2).choose(1, "poisoner", 0)
    assert town.choose(0, "imp", 3).s.day == 2
    assert not town.to_day(2).dead


@pytest.mark.parametrize("fixed", [[], ["chef", None, "baron"]])
def test_the_demon_is_as_likely_in_every_open_seat(fixed):
    table, seats = Table("clocktower", compiled=False), Counter()
    open_seats = [seat for seat in range(7) if not [*fixed, *[None] * 7][seat]]
    for seed in range(60 * len(open_seats)):
        table.reset(seed, {"seating": fixed})
        seats[
            next(
                e["seat"]
                for e in table.history(None)
                if e.kind == "became" and e["character"] == cast.IMP
            )
        ] += 1
    assert sorted(seats) == open_seats
    assert all(35 < count < 85 for count in seats.values())


def test_minions_are_shown_in_seat_order():
    town = Town({0: "imp", 2: "baron", 5: "spy", 9: "scarletwoman"}, players=13)
    assert town.clues(0)[:3] == [("minion", 2), ("minion", 5), ("minion", 9)]


def five_alive():
    town = case({4: "chef"}).nominate(2, 3, votes={0, 1, 2, 4, 5, 6})
    return town.choose(0, "imp", 4).to_day(2)


def test_each_day_has_its_own_top_vote():
    town = five_alive().nominate(0, 5, votes={0, 1, 2})
    assert town.s.block == 5
    assert town.nominate(1, 6, votes={0, 1, 2}).to_night(3).dead == {3, 4}


def test_a_dead_vote_counts_once():
    town = five_alive().nominate(0, 6, votes={2, 3, 5})
    assert town.s.block == 6
    town.nominate(1, 5, votes={3, 4})
    assert [event["votes"] for event in town.events(0, "tallied")] == [6, 3, 1]
