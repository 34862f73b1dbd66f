"""The Minions and the Imp."""

import pytest
from town import Town

from jinx_envs import Table
from jinx_envs.games.clocktower import cast, topics


def view(town, spy):
    """The Spy's latest view: for each seat its character, its token and its marks."""
    return {
        event["about"]: (
            cast.CHARACTERS[event["character"]].id,
            cast.CHARACTERS[event["shown"]].id,
            {mark for bit, mark in enumerate(topics.MARKS) if event["marks"] >> bit & 1},
        )
        for event in town.events(spy, "grimoire")
    }


@pytest.mark.parametrize("target", [1, 5])
def test_a_poisoned_imp_kills_nobody(target):
    town = Town({1: "chef", 5: "imp", 6: "poisoner"}).to_day(1)
    town.choose(6, "poisoner", 5).choose(5, "imp", target).to_day(2)
    assert (town.dead, town.character(6)) == (set(), "poisoner")
    assert town.execute(5).winner == "good"


@pytest.mark.parametrize(("target", "character"), [(6, "poisoner"), (5, "imp")])
def test_poison_ends_when_the_poisoner_dies_or_inherits(target, character):
    town = Town({0: "empath", 3: "chef", 5: "imp", 6: "poisoner"}).to_day(1)
    town.choose(6, "poisoner", 0).choose(5, "imp", target).to_day(2)
    assert (town.offered("impaired_number"), town.clues(0)[-1]) == ([], ("empath", 1))
    assert ([e["seat"] for e in town.events(0, "died")], town.character(6)) == ([target], character)


def test_poison_lasts_until_dusk_even_on_the_poisoner():
    town = Town({5: "imp", 6: "poisoner"}).choose(6, "poisoner", 6).to_day(1)
    assert town.seats(town.s.poisoned) == {6}
    assert town.to_night(2).s.poisoned == 0
    assert town.seats(town.choose(6, "poisoner", 2).to_day(2).s.poisoned) == {2}


def test_a_drunk_poisoner_poisons_nobody():
    town = Town({3: "sweetheart", 5: "imp", 6: "poisoner"}).preset(sweetheart_drunk=6).to_day(1)
    town.choose(6, "poisoner", 2).choose(5, "imp", 3).to_day(2)
    assert town.s.poisoned == 0
    assert town.choose(6, "poisoner", 2).choose(5, "imp", 2).to_day(3).dead == {3}


def test_the_spy_may_die_to_the_virgin_and_be_buried_as_a_monk():
    town = Town({0: "virgin", 1: "undertaker", 5: "imp", 6: "spy"})
    town.preset(register_townsfolk="yes", register_character="monk").nominate(6, 0).to_day(2)
    assert (town.dead, town.clues(1)) == ({6}, [("undertaker", 6, "monk")])
    assert len(town.events(6, "grimoire")) == 7


def test_the_spy_sees_the_grimoire():
    seats = [
        "fortuneteller",
        "drunk",
        "monk",
        "butler",
        "slayer",
        "imp",
        "spy",
        "poisoner",
        "witch",
    ]
    presets = {"drunk_token": "mayor", "red_herring": 2}
    town = Town(dict(enumerate(seats)), 10, presets=presets, lots=["chef"]).buy(2).shoot(4, 0)
    town.choose(7, "poisoner", 0).choose(2, "monk", 3).choose(8, "witch", 4).choose(5, "imp", 1)
    assert view(town.choose(3, "butler", 9).to_day(2), 6) == {
        0: ("fortuneteller", "fortuneteller", {"good", "poisoned"}),
        1: ("drunk", "mayor", {"good", "drunk", "dead"}),
        2: ("monk", "monk", {"good", "red herring", "holder"}),
        3: ("butler", "butler", {"good", "protected"}),
        4: ("slayer", "slayer", {"good", "spent", "cursed"}),
        **{seat: (seats[seat], seats[seat], {"evil"}) for seat in (5, 6, 7, 8)},
        9: ("soldier", "soldier", {"good", "master"}),
    }


def test_the_spy_sees_tonights_clue_seats_in_a_small_game():
    town = Town(
        {0: "washerwoman", 3: "spy", 4: "imp"}, 5, presets={"clue_seat": 1, "clue_decoy": 4}
    )
    for day, marked in ((1, {1, 4}), (2, set())):
        seen = view(town.to_day(day), 3)
        assert {seat for seat in range(5) if "clue" in seen[seat][2]} == marked


def test_a_poisoned_spy_counts_as_evil_and_may_see_a_false_grimoire():
    town = Town({0: "empath", 4: "poisoner", 5: "imp", 6: "spy"})
    town.preset(impaired_grimoire=[0, 1], register_alignment="good").choose(4, "poisoner", 6)
    seen = view(town.to_day(1), 6)
    assert (seen[0][0], seen[1][0], seen[6][2]) == ("soldier", "empath", {"evil"})
    assert town.clues(0) == [("empath", 1)]


def test_the_scarlet_woman_takes_over_at_five_and_is_told_at_night():
    town = Town({0: "slayer", 3: "imp", 4: "scarletwoman"}, 5, "chef").shoot(0, 3)
    assert (town.character(4), town.winner, len(town.events(4, "token"))) == ("imp", None, 1)
    town.choose(4, "imp", 1).to_day(2)
    assert (town.dead, len(town.events(4, "token"))) == ({1, 3}, 2)


@pytest.mark.parametrize(("first", "winner"), [(None, None), (1, "good"), (4, "good")])
def test_the_scarlet_woman_needs_five_alive(first, winner):
    town = Town({3: "imp", 4: "scarletwoman"}, 5)
    assert (town if first is None else town.execute(first)).execute(3).winner == winner


def test_a_poisoned_or_dead_scarlet_woman_does_not_take_over():
    seats = {4: "poisoner", 5: "imp", 6: "scarletwoman"}
    assert Town(seats).choose(4, "poisoner", 6).execute(5).winner == "good"
    assert Town(seats).execute(6).execute(5).winner == "good"


@pytest.mark.parametrize(("victim", "offered"), [(4, []), (6, [{4, 6}])])
def test_a_working_scarlet_woman_must_be_the_heir(victim, offered):
    town = Town({4: "poisoner", 5: "imp", 6: "scarletwoman"}).preset(imp_heir=6).to_day(1)
    town.choose(4, "poisoner", victim).choose(5, "imp", 5).to_day(2)
    assert (town.character(6), town.offered("imp_heir")) == ("imp", offered)
    assert town.seats(town.s.poisoned) == {victim}
    assert len(town.events(6, "token")) == 2
    assert "imp" not in {clue[0] for clue in town.clues(6)}


@pytest.mark.parametrize(
    ("players", "absent", "counts"),
    [
        (5, (), [1, 2, 1, 1]),
        (7, (), [3, 2, 1, 1]),
        (15, (), [7, 4, 3, 1]),
        (9, ("saint",), [4, 3, 1, 1]),
    ],
)
def test_the_baron_adds_outsiders(players, absent, counts):
    script = [each.id for each in cast.CHARACTERS[:22] if each.id not in absent]
    table = Table("clocktower", players=players, script=script, compiled=False)
    table.reset(0, {"deal": "baron"})
    types = [cast.CHARACTERS[each].type for each in table.true_state.character[:players]]
    assert [types.count(kind) for kind in range(4)] == counts


@pytest.mark.parametrize("votes", [{0, 2, 3}, {0, 1, 2}])
def test_a_cursed_nominator_dies_and_the_vote_goes_on(votes):
    town = Town({5: "imp", 6: "witch"}).choose(6, "witch", 1).nominate(1, 4, votes=votes)
    assert (town.dead, town.s.block) == ({1}, 4)
    assert town.seats(town.s.votes_spent) == votes & {1}


def test_the_witch_stops_at_three_alive():
    town = Town({3: "witch", 4: "imp"}, 5, "chef").execute(0, by=1)
    town.choose(3, "witch", 1).choose(4, "imp", 2).nominate(1, 3, votes=())
    assert town.dead == {0, 2}
    assert town.to_day(3).clues(3) == [("witch", 0), ("witch", 1)]


def test_a_lots_curse_outlives_its_holder():
    town = Town({0: "chef", 5: "imp"}, lots=["witch"]).buy(0)
    assert town.choose(0, "witch", 1).choose(5, "imp", 0).nominate(1, 2).dead == {0, 1}


@pytest.mark.parametrize(
    ("poisoned", "attacked", "dead"), [(4, 0, {1}), (6, 0, set()), (4, 6, {6})]
)
def test_a_curse_needs_a_working_witch_and_ignores_the_monk(poisoned, attacked, dead):
    town = Town({2: "monk", 4: "poisoner", 5: "imp", 6: "witch"}).to_day(1)
    town.choose(4, "poisoner", poisoned).choose(2, "monk", 1).choose(6, "witch", 1)
    assert town.choose(5, "imp", attacked).nominate(1, 3).dead == dead


def test_a_curse_can_kill_the_demon():
    assert Town({5: "imp", 6: "witch"}).choose(6, "witch", 5).nominate(5, 1).winner == "good"


@pytest.mark.parametrize(("nominee", "clues"), [(0, [("undertaker", 1, "soldier")]), (3, [])])
def test_a_cursed_seat_is_executed_only_by_the_virgin(nominee, clues):
    town = Town({0: "virgin", 2: "undertaker", 5: "imp", 6: "witch"}).choose(6, "witch", 1)
    assert (town.nominate(1, nominee).to_day(2).dead, town.clues(2)) == ({1}, clues)


def test_the_imp_first_attacks_on_the_second_night():
    town = Town({5: "imp"}, filler="chef")
    assert (town.to_day(1).dead, town.to_day(2).dead) == (set(), {0})


def test_an_imp_that_kills_itself_needs_a_living_minion():
    town = Town({5: "imp", 6: "baron"}).execute(6).choose(5, "imp", 5)
    assert town.to_day(2).winner == "good"


def test_an_heir_with_two_alive_wins():
    town = Town({3: "spy", 4: "imp"}, 5).execute(1).to_day(2).execute(2).choose(4, "imp", 4)
    assert (town.to_day(3).winner, town.character(3), town.character(4)) == ("evil", "imp", "imp")
