"""The Djinn's auction: its FAQ and our rulings."""

import pytest
from town import Town

from jinx_envs.games.clocktower import cast


def market(lot="chef", seats=None, **options):
    return Town({5: "imp", 6: "baron", **(seats or {})}, lots=[lot], **options)


def auction(town, bids):
    """Hold the next auction. Gives the seats told that they won, and everyone's gold."""
    town.to_prompt(min(bids), "bid")
    for seat in town.table.owing:
        town.play(seat, f"bid {bids.get(seat, 0)}")
    sales = [town.events(seat, "sale")[-1] for seat in range(town.s.players)]
    return [sale["seat"] for sale in sales if sale["won"]], [sale["gold"] for sale in sales]


def test_the_worked_example():
    town = market(seats={2: "poisoner"}, players=10)
    bids = dict(enumerate([7, 7, 7, 6, 5, 5, 4]))
    assert auction(town, bids) == ([3], [0, 0, 7, 1, 2, 7, 3, 7, 7, 7])


@pytest.mark.parametrize(
    ("seats", "bids", "winners", "gold"),
    [
        ({}, {0: 0}, [], [7] * 7),
        ({}, {0: 3, 1: 3}, [], [4, 4, 7, 7, 7, 7, 7]),
        ({}, {5: 3, 6: 3, 0: 1}, [0], [6, 7, 7, 7, 7, 7, 7]),
        ({}, {5: 4, 6: 2}, [5], [7, 7, 7, 7, 7, 3, 5]),
        ({1: "recluse"}, {1: 3, 2: 3}, [], [7, 4, 4, 7, 7, 7, 7]),
        ({6: "spy"}, {6: 3, 2: 3}, [], [7, 7, 4, 7, 7, 7, 7]),
    ],
)
def test_who_wins_and_who_pays(seats, bids, winners, gold):
    assert auction(market(seats=seats), bids) == (winners, gold)


def test_the_dead_bid_and_are_refunded():
    town = market().execute(6)
    assert auction(town, {6: 2, 0: 2}) == ([], [5, 7, 7, 7, 7, 7, 7])
    assert auction(town, {6: 2}) == ([6], [5, 7, 7, 7, 7, 7, 5])


def test_refunds_follow_a_change_of_team_and_gold_stays_with_the_seat():
    town = market("snakecharmer", {1: "chef"}).buy(1, 2).choose(1, "snake charmer", 5)
    assert auction(town, {1: 3, 5: 3}) == ([], [7, 5, 7, 7, 7, 4, 7])


def test_bids_are_whole_and_gold_never_returns():
    town = market().buy(0, 5).to_day(2).to_prompt(0, "bid")
    assert town.legal(0) == {"bid 0", "bid 1", "bid 2"}


@pytest.mark.parametrize(
    ("timing", "order"),
    [("early", ["lot", 1, 2, "sale", 3]), ("late", [1, "lot", 2, "sale", 3])],
)
def test_each_day_has_one_auction_between_talk_and_nominations(timing, order):
    town = market(auction_timing=timing).to_night(3)
    day = [
        e["phase"] if e.kind == "phase" else e.kind for e in town.events(0, "lot", "phase", "sale")
    ]
    assert day == order * 2


@pytest.mark.parametrize(("timing", "known"), [("early", 1), ("late", 0)])
def test_only_an_early_lot_is_known_during_talk(timing, known):
    town = market(auction_timing=timing).to_prompt(0, "talk")
    assert town.table.view(0).fields["lot"].sum() == known


def test_without_the_auction_nothing_is_sold():
    assert market(auction=False).to_night(3).events(0, "lot", "sale") == []


def test_a_loser_cannot_tell_a_tie_from_a_higher_bid_nor_who_won():
    towns = [market(), market(), market()]
    for town, rival in zip(towns, ({1: 3}, {1: 4}, {6: 7}), strict=True):
        auction(town, {0: 3, **rival})
    assert towns[0].table.history(0) == towns[1].table.history(0) == towns[2].table.history(0)
    assert len({town.table.observe(0)[0].tobytes() for town in towns}) == 1


@pytest.mark.parametrize("fate", ["drunk", "poisoned", "executed", "killed"])
def test_a_lot_works_whatever_befalls_the_holder(fate):
    seats = {4: "drunk" if fate == "drunk" else "slayer", 6: "poisoner"}
    town = market("empath", seats, presets={"drunk_token": "mayor"}).buy(4)
    town.execute(4) if fate == "executed" else town.to_night(2)
    town.choose(6, "poisoner", 4 if fate == "poisoned" else 1)
    town.choose(5, "imp", 4 if fate == "killed" else 0).to_day(2)
    assert town.clues(4) == [("empath", 1)]
    assert town.offered("impaired_number") == []


def test_a_lot_may_be_off_the_script_and_ends_at_dawn():
    town = market("dreamer", script="trouble_brewing").buy(0).to_day(2)
    assert town.table.view(0).fields["holding"].sum() == 0
    assert [clue[0] for clue in town.to_day(3).clues(0)] == ["dreamer"]


def test_the_token_is_unchanged():
    town = market("snakecharmer", {1: "chef", 2: "dreamer"}).buy(1).preset(dreamer_decoy="baron")
    town.choose(1, "snake charmer", 0).choose(2, "dreamer", 1)
    assert town.clues(2)[-1] == ("dreamer", 1, "chef", "baron")
    assert [event["character"] for event in town.events(1, "token")] == [cast.CHEF]


def test_the_real_character_acts_first_and_both_take_effect():
    town = market("imp", {1: "chef", 2: "chef"}).buy(0).to_night(2)
    assert town.table.owing == [5]
    assert town.choose(5, "imp", 1).choose(0, "imp", 2).dead == {1, 2}


def test_one_seat_with_both_acts_twice_and_knows_which_is_which():
    town = market("monk", {0: "monk"}).buy(0).to_night(2)
    by_lot = []
    for target in (1, 2):
        by_lot.append(town.table.view(0).fields["by_lot"].sum())
        town.choose(0, "monk", target)
    assert by_lot == [0, 1]
    assert town.clues(0) == [("monk", 1), ("monk", 2)]


def test_by_day_the_lot_is_spent_before_the_seats_own_ability():
    town = market("slayer", {0: "slayer"}).buy(0).shoot(0, 1)
    assert town.to_day(2).shoot(0, 5).winner == "good"


def test_the_holder_does_not_spend_the_real_characters_shot():
    assert market("slayer", {1: "slayer"}).buy(0).shoot(0, 2).shoot(1, 5).winner == "good"


def test_registration_can_mislead_a_lot():
    town = market("empath", {2: "recluse"}).buy(1).preset(register_alignment="evil").to_day(2)
    assert town.clues(1) == [("empath", 1)]
