"""Set-up, nominations, votes, winning and options."""

import pytest
from town import Town

from jinx_envs import Table
from jinx_envs.games.clocktower import cast

COUNTS = ["3011", "3111", "5011", "5111", "5211", "7021", "7121", "7221", "9031", "9131", "9231"]
SEVEN = ["chef", "imp", "monk", "spy", "mayor", "virgin", "slayer"]


def table(**options):
    return Table("clocktower", compiled=False, **options)


def dealt(game):
    return [cast.CHARACTERS[each] for each in game.true_state.character[: game.game.players]]


def village(**options):
    return Town({1: "chef", 2: "chef", 5: "imp", 6: "baron"}, **options)


@pytest.mark.parametrize("players", range(5, 16))
def test_the_counts(players):
    game = table(players=players)
    for seed in range(12):
        game.reset(seed)
        ids, types = {each.id for each in dealt(game)}, [each.type for each in dealt(game)]
        shift = (-2, 2, 0, 0) if "baron" in ids else (0, 0, 0, 0)
        assert len(ids) == players
        assert (
            "".join(str(types.count(kind) - shift[kind]) for kind in range(4))
            == COUNTS[players - 5]
        )


def test_evil_meets_on_the_first_night():
    bluffs = ["monk", "chef", "saint"]
    town = Town(
        {1: "imp", 4: "baron", 8: "scarletwoman", 2: "recluse"}, 10, presets={"bluffs": bluffs}
    )
    assert town.clues(4) == [("demon", 1), ("minion", 8)]
    assert town.clues(2) == []
    assert set(town.clues(1)) == {("minion", 4), ("minion", 8), *(("bluff", b) for b in bluffs)}


@pytest.mark.parametrize("players", [5, 6])
def test_evil_stays_apart_in_a_small_town(players):
    town = Town({0: "imp", 1: "baron"}, players)
    assert town.clues(0) == town.clues(1) == []


def test_a_caller_fixes_the_seating_or_part_of_the_deal():
    game = table()
    game.reset(0, {"seating": SEVEN})
    assert [each.id for each in dealt(game)] == SEVEN
    for seed in range(5):
        game.reset(seed, {"deal": ["saint", "chef"], "seating": [None, "imp"]})
        ids = [each.id for each in dealt(game)]
        assert ids[1] == "imp"
        assert {"saint", "chef", "baron"} < set(ids)


@pytest.mark.parametrize(
    "presets",
    [
        {"seating": ["chef", "chef"]},
        {"seating": ["spy", "baron"]},
        {"seating": ["witch"]},
        {"seating": ["nobody"]},
        {"seating": [*SEVEN, "empath"]},
        {"seating": [None, *SEVEN[1:], "chef"]},
        {"deal": ["saint", "spy"]},
        {"deal": ["chef", "chef"]},
        {"free_seating": SEVEN[:6]},
        {"free_seating": [*SEVEN, "empath"]},
        {"free_seating": SEVEN, "seating": ["imp"]},
        {"free_seating": SEVEN, "deal": ["saint"]},
        {"seating": SEVEN, "bluffs": ["chef"]},
        {"deal": ["drunk", "chef"], "drunk_token": "chef"},
    ],
)
def test_a_refused_deal_changes_nothing(presets):
    game = table()
    game.reset(3)
    before = game.snapshot(), game.history(None), game.owed
    with pytest.raises(ValueError, match="preset"):
        game.reset(0, presets)
    assert (game.snapshot(), game.history(None), game.owed) == before


def test_who_may_nominate_whom():
    town = village().execute(1).to_prompt(0, "floor")
    assert {f"nominate p{seat}" for seat in range(7)} < town.legal(0)
    town.nominate(0, 2, votes={0, 3, 4})
    assert not any("nominate" in words for words in town.legal(0) | town.legal(1))
    assert "nominate p2" not in town.legal(3)
    assert "nominate p0" in town.legal(2)


def test_votes_run_clockwise_and_end_with_the_nominee():
    town = village().nominate(0, 4, votes=())
    assert [event["seat"] for event in town.events(0, "voted")] == [5, 6, 0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("tallies", "dead"),
    [
        ([3], set()),
        ([4], {0}),
        ([4, 4, 4], set()),
        ([4, 4, 5], {2}),
        ([4, 3], {0}),
        ([5, 5, 4], set()),
    ],
)
def test_the_block(tallies, dead):
    town = village()
    for seat, votes in enumerate(tallies):
        town.nominate(seat, seat, votes=range(votes))
    assert town.to_night(2).dead == dead


def test_half_of_six_is_enough_and_a_losing_dead_vote_is_spent():
    town = village().execute(1).nominate(0, 3, votes={1}).nominate(2, 4, votes={0, 1, 2, 3})
    assert town.events(0, "tallied")[-1]["votes"] == 3
    assert town.s.block == 4


def test_good_wins_when_the_demon_dies():
    assert village().execute(5).table.returns == [1, 1, 1, 1, 1, -1, -1]


def three_alive(first="chef"):
    town = Town({0: first, 1: "chef", 2: "chef", 3: "baron", 4: "imp"}, 5)
    return town.execute(1).choose(4, "imp", 2)


def test_evil_wins_at_two_alive_and_not_by_outnumbering():
    assert three_alive().winner is None
    assert three_alive().execute(3).table.returns == [-1, -1, -1, 1, 1]
    assert three_alive().choose(4, "imp", 0).winner == "evil"


def test_good_wins_when_both_teams_would():
    assert three_alive().execute(4).winner == "good"


def test_the_mayor_wins_unless_even_a_corpse_is_executed():
    assert three_alive("mayor").to_night(3).winner == "good"
    assert three_alive("mayor").execute(1).winner is None


def test_executing_the_saint_loses():
    assert Town({1: "saint", 5: "imp"}).execute(1).winner == "evil"


def test_the_last_day_truncates_unless_it_is_won():
    town = village(max_days=2).to_night(9)
    assert town.table.truncated
    assert town.s.day == 2
    assert town.table.returns == [0] * 7
    town = village(max_days=1).execute(5)
    assert town.winner == "good"
    assert not town.table.truncated


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 4}, "players"),
        ({"players": 16}, "players"),
        ({"script": "no such script"}, "script"),
        ({"script": [*SEVEN, "warlock"]}, "warlock"),
        ({"script": SEVEN[1:]}, "5 Townsfolk"),
        ({"lots": ["warlock"]}, "warlock"),
        ({"lots": []}, "lots"),
        ({"auction": "maybe"}, "auction"),
        ({"auction_timing": "noon"}, "auction_timing"),
        ({"talk_rounds": 9}, "talk_rounds"),
        ({"max_days": 0}, "max_days"),
        ({"max_days": 51}, "max_days"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(ValueError, match=cause):
        table(**options)


def test_the_default_lots_follow_the_script():
    assert len(table().game.options.lots) == 18
    assert set(table(script=SEVEN).game.options.lots) == {"chef", "monk", "virgin", "slayer"}
