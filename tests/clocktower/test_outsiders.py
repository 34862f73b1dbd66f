"""The Butler, Drunk, Recluse, Saint and Sweetheart."""

import pytest
from town import Town


def ballot(town, masters_vote, nominee=0):
    """What the Butler in seat 3 may do, where seat 2 is its master."""
    town.nominate(4, nominee)
    if nominee == 0:
        town.to_prompt(2, "vote").play(2, masters_vote)
    return town.to_prompt(3, "vote").legal(3)


@pytest.mark.parametrize("poisoned", [3, 6])
@pytest.mark.parametrize(("vote", "legal"), [("no", {"no"}), ("yes", {"no", "yes"})])
def test_the_butler_follows_its_master_even_when_poisoned(vote, legal, poisoned):
    town = Town({3: "butler", 5: "imp", 6: "poisoner"}).choose(6, "poisoner", poisoned)
    assert ballot(town.choose(3, "butler", 2), vote) == legal


def test_a_butler_who_votes_before_its_master_cannot_vote_yes():
    town = Town({3: "butler", 5: "imp"}).choose(3, "butler", 2)
    assert ballot(town, "yes", nominee=2) == {"no"}


def test_a_butler_killed_today_votes_freely():
    town = Town({1: "witch", 3: "butler", 5: "imp"}).choose(1, "witch", 3).choose(3, "butler", 2)
    assert ballot(town.nominate(3, 6, votes=()), "no") == {"no", "yes"}


def test_a_drunk_soldier_dies():
    town = Town({2: "drunk", 5: "imp"}, filler="chef", presets={"drunk_token": "soldier"})
    assert town.choose(5, "imp", 2).to_day(2).dead == {2}


def test_a_drunk_slayer_misses_but_its_lot_works():
    town = Town({2: "drunk", 5: "imp"}, presets={"drunk_token": "slayer"}, lots=["slayer"])
    assert town.shoot(2, 5).dead == set()
    assert town.buy(2).shoot(2, 5).dead == {5}


def test_the_drunks_token_is_a_townsfolk_not_in_play():
    (legal,) = Town({0: "chef", 2: "drunk", 5: "imp"}).offered("drunk_token")
    assert len(legal) == 23  # of the 25 Townsfolk
    assert not legal & {"chef", "soldier", "saint", "drunk"}


def test_the_recluse_registers_afresh_each_night_unless_poisoned():
    seats = {0: "empath", 1: "recluse", 3: "poisoner", 4: "imp", 6: "monk"}
    town = Town(seats, presets={"register_alignment": ["evil", "good", "evil"]})
    for victim in (3, 3, 1):
        town.choose(3, "poisoner", victim)
    assert town.to_day(3).clues(0) == [("empath", 1), ("empath", 0), ("empath", 0)]


@pytest.mark.parametrize(("character", "gold"), [("recluse", 4), ("spy", 7)])
def test_a_refund_follows_the_true_team(character, gold):
    town = Town({1: character, 2: "chef", 5: "imp"}, lots=["monk"])
    town.to_prompt(1, "bid").play(1, "bid 3").buy(2, 3)
    assert (town.s.gold[1], town.s.gold[2]) == (gold, 4)


def test_the_recluse_meets_no_evil_and_inherits_nothing():
    town = Town({1: "recluse", 5: "imp"}).choose(5, "imp", 5).to_day(2)
    assert (town.winner, town.clues(1)) == ("good", [])


@pytest.mark.parametrize(("victim", "winner"), [(6, "evil"), (3, None)])
def test_executing_the_saint_loses_unless_it_is_poisoned(victim, winner):
    town = Town({3: "saint", 5: "imp", 6: "poisoner"}).choose(6, "poisoner", victim).execute(3)
    assert (town.dead, town.winner) == ({3}, winner)


def test_the_saints_other_deaths_are_harmless():
    attacked = Town({3: "saint", 5: "imp"}).choose(5, "imp", 3).execute(3)
    cursed = Town({3: "saint", 5: "imp", 6: "witch"}).choose(6, "witch", 3).nominate(3, 1)
    assert [(town.dead, town.winner) for town in (attacked, cursed)] == [({3}, None)] * 2


def test_the_sweethearts_drunk_starts_at_once_and_lasts():
    town = Town({0: "empath", 3: "sweetheart", 5: "imp"})
    town.preset(sweetheart_drunk=0, impaired_number=[2, 1]).choose(5, "imp", 3).to_day(3)
    assert town.clues(0) == [("empath", 0), ("empath", 2), ("empath", 1)]
    assert town.offered("sweetheart_drunk") == [set(range(7))]


def test_a_poisoned_sweetheart_makes_nobody_drunk():
    town = Town({3: "sweetheart", 5: "imp", 6: "poisoner"}).choose(6, "poisoner", 3).execute(3)
    assert town.to_day(3).offered("sweetheart_drunk") == []


def test_the_sweetheart_works_by_day():
    town = Town({0: "slayer", 3: "sweetheart", 5: "imp", 6: "witch"}).preset(sweetheart_drunk=0)
    assert town.choose(6, "witch", 3).nominate(3, 1).shoot(0, 5).dead == {3}


def test_a_drunk_demon_cannot_kill_though_the_dead_sweetheart_is_poisoned():
    town = Town({0: "chef", 3: "sweetheart", 5: "imp", 6: "poisoner"}).preset(sweetheart_drunk=5)
    town.execute(3).choose(6, "poisoner", 3).choose(5, "imp", 0)
    assert town.to_day(2).dead == {3}
