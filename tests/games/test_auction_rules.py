import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import jinx_agents
import jinx_envs
from jinx_envs.engine import rule
from jinx_envs.engine.runtime.table import Table
from jinx_envs.games.auction import Auction
from jinx_envs.games.auction.bids import settle_bids
from jinx_envs.games.auction.observation import observe
from jinx_envs.testing import BrokenPromiseError, check_secrecy

FAQ_BIDS, FAQ_EVIL = [7, 7, 7, 6, 5, 5, 4], [2, 5, 6]


def deal(evil=(), lots=(), **options):
    table = Table("auction", evil=len(evil), **options)
    table.reset(0, {"evil": list(evil), "lot": list(lots)})
    return table


def day(table, bids):
    return [table.play(seat, 1 + bid) for seat, bid in enumerate(bids)][-1]


def purses(table):
    return table.true_state.purse[: table.game.players].tolist()


def everything(table, seat):
    observation, mask = table.observe(seat)
    return observation.tobytes(), mask.tobytes(), table.history(seat), table.svg(seat)


@pytest.mark.parametrize(
    ("bids", "evil", "winner", "paid"),
    [
        (FAQ_BIDS, [0, 0, 1, 0, 0, 1, 1], 3, [7, 7, 0, 6, 5, 0, 4]),
        ([6, 6], [0, 1], -1, [6, 0]),
        ([3, 3, 1], [1, 1, 0], 2, [0, 0, 1]),
        ([2, 5], [0, 1], 1, [2, 5]),
        ([4, 4, 0], [0, 0, 1], -1, [4, 4, 0]),
        ([1] * 257, [1] * 257, -1, [0] * 257),
        ([], [], -1, []),
    ],
    ids=["faq", "block", "evil-pair", "evil-wins", "lone-pass", "crowd", "nobody"],
)
def test_the_rule(bids, evil, winner, paid):
    out, tally = [9] * len(bids), np.zeros(8, np.int8)
    assert settle_bids(len(bids), bids, evil, out, tally) == winner
    assert out == paid
    assert not tally.any()


@pytest.mark.parametrize("compiled", [True, False])
def test_the_worked_example_and_the_day_after(compiled):
    table = deal(FAQ_EVIL, [8, 3], days=2, compiled=compiled)
    assert day(table, FAQ_BIDS) is None
    assert purses(table) == [0, 0, 7, 1, 2, 7, 3]
    assert table.owing == list(range(7))
    assert table.observe(4)[1].tolist() == [0, 1, 1, 1, 0, 0, 0, 0, 0]
    with pytest.raises(ValueError, match="player_4 cannot play 'bid 3'"):
        table.play(4, 4)
    assert day(table, [0, 0, 7, 1, 2, 0, 0]) == [1, 1, -1, 1, 1, -1, -1]
    assert table.over


@pytest.mark.parametrize(
    ("lots", "returns"), [([2, 9], [-1, -1, 1]), ([9, 2], [1, 1, -1]), ([5, 5], [0, 0, 0])]
)
def test_the_team_with_more_value_wins(lots, returns):
    table = deal([2], lots, players=3, days=2)
    day(table, [1, 0, 0])
    assert day(table, [0, 0, 1]) == returns


def test_the_individual_payoff_is_value_less_gold_each_day():
    table = deal([2], players=4, values=10, payoff="individual")
    assert day(table, [3, 5, 5, 1]) == [7, -5, 0, -1]
    assert day(table, [0, 0, 0, 0]) == [0, 0, 0, 0]
    assert table.game.teams == ()


def test_the_largest_game_counts_right():
    table = deal([14], players=15, gold=100, days=32, values=1_000_000, reveal="bids")
    for _ in range(32):
        day(table, [1] + [0] * 14)
    assert (table.view(0).fields["won"], purses(table)[0], table.returns[14]) == (1, 68, -1)


def test_a_good_seat_learns_only_its_own_result():
    one, other = deal([2, 5], [4, 4]), deal([1, 3], [4, 4])
    day(one, FAQ_BIDS)
    day(other, [7, 7, 0, 0, 0, 0, 0])
    assert everything(one, 0) == everything(other, 0)
    assert everything(one, 4) != everything(other, 4)


def test_evil_seats_know_each_other_and_have_ranks():
    table = deal(FAQ_EVIL)
    assert [e["seat"] for e in table.history(5) if e.kind == "team"] == FAQ_EVIL
    assert table.view(5).fields["known_evil"].tolist() == [1, 0, 0, 1, 0, 0]
    assert not table.view(4).fields["known_evil"].any()
    assert [table.view(seat).fields["rank"].argmax() for seat in range(7)] == [0, 1, 0, 3, 4, 1, 2]


@pytest.mark.parametrize(
    ("reveal", "heard", "winner", "bids"),
    [
        ("none", [], [], []),
        ("winner", ["sold"], [0, 0, 1], []),
        ("bids", ["shown", "shown", "shown", "sold"], [0, 0, 1], [0.5, 0.5, 0.25]),
    ],
)
def test_what_is_revealed(reveal, heard, winner, bids):
    table = deal([2], players=3, gold=4, reveal=reveal)
    day(table, [1, 2, 2])
    view = table.view(1)
    assert [event.kind for event in view.events] == ["team", "lot", "bid", *heard, "result", "lot"]
    assert view.fields["last_winner"].tolist() == winner
    assert view.fields["last_bids"].tolist() == view.fields["all_bids"].tolist() == bids


@pytest.mark.parametrize("reveal", ["none", "winner", "bids"])
@pytest.mark.parametrize("players", [3, 7, 15])
def test_a_redeal_is_a_real_game_that_tells_the_seat_the_same(players, reveal):
    rng, changed = np.random.default_rng(0), 0
    table = Table("auction", players=players, reveal=reveal)
    for seed in range(12):
        table.reset(seed)
        for _ in range(1 + seed % 4):
            day(table, [int(rng.integers(purse + 1)) for purse in purses(table)])
        seat = seed % players
        twin = table.redealt(seat, 100 + seed)
        s = twin.true_state
        lots = [event["value"] for event in table.history(seat) if event.kind == "lot"]
        replay = deal(np.flatnonzero(twin.teams), lots, players=players, reveal=reveal)
        for bids in s.past_bid[: s.day, :players].tolist():
            day(replay, bids)
        assert everything(replay, seat) == everything(table, seat)
        assert purses(replay) == purses(twin)
        changed += (twin.teams, purses(twin)) != (table.teams, purses(table))
    assert changed


def test_every_pair_of_evil_seats_and_every_value_is_dealt_alike():
    table, pairs, lots = Table("auction", players=4, evil=2, values=[3, 3, 9]), Counter(), Counter()
    for seed in range(3000):
        table.reset(seed)
        pairs[tuple(table.teams)] += 1
        lots[int(table.true_state.lot)] += 1
    assert list(pairs.values()) == pytest.approx([500] * 6, abs=80)
    assert lots == pytest.approx({3: 2000, 9: 1000}, abs=100)


@pytest.mark.parametrize(
    "mix",
    [
        [0.1] * 7 + [0.3],
        [0.17405, 0.20740, 0.12334, 0.09650, 0.08208, 0.07380, 0.07948, 0.16334],
        [0.37450, 0.15816, 0.10055, 0.07635, 0.06289, 0.05542, 0.06004, 0.11210],
    ],
)
def test_every_bid_earns_nothing_against_the_known_equilibria(mix):
    players = {0.1: 2, 0.17405: 3, 0.37450: 4}[mix[0]]
    bids = np.indices([8] * players).reshape(players, -1)
    options = {"players": players, "evil": 0, "days": 1, "values": 10, "payoff": "individual"}
    batch = jinx_envs.Batch("auction", games=bids.shape[1], seed=0, **options)
    batch.reset()
    for row in bids:
        step = batch.step(1 + row)
    earned = np.bincount(bids[0], step.rewards[:, 0] * np.array(mix)[bids[1:]].prod(axis=0))
    assert earned == pytest.approx([0] * 8, abs=1e-3)


def test_default_evil():
    assert [jinx_envs.make_game("auction", players=n).options.evil for n in (2, 7, 15)] == [1, 2, 5]
    assert jinx_envs.make_game("auction", players=2, payoff="individual").options.evil == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("players", 16), ("evil", 0), ("evil", 7), ("gold", 101), ("days", 33)],
        *[("values", v) for v in ([], [1.5], [-1], "7", True, [1] * 101, range(10**30))],
        *[("payoff", "solo"), ("reveal", "all")],
    ],
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        jinx_envs.make_game("auction", **{name: value})


def test_a_preset_lot_must_be_on_the_list():
    with pytest.raises(ValueError, match="preset lot"):
        deal([0], [11])


def test_a_pass_has_two_names():
    game = jinx_envs.make_game("auction")
    assert [game.parse_action(0, text) for text in ("Pass", "bid 0", "bid 3")] == [1, 1, 4]


def win_rate(name, team):
    policy, rng = jinx_agents.load("auction", name), np.random.default_rng(0)
    batch = jinx_envs.Batch("auction", games=2000, seed=0)
    step, member = batch.reset(), np.zeros(2000, int)
    for _ in range(28):
        ours = batch.game.layout.split(step.observation)["evil"][:, 0] == team
        member = np.where(ours, step.seat, member)
        odds = policy(step.observation, step.action_mask)
        chosen = (odds / rng.exponential(size=odds.shape)).argmax(axis=1)
        step = batch.step(np.where(ours, chosen, batch.random_actions()))
    return (step.rewards[np.arange(2000), member].mean() + 1) / 2


@pytest.mark.parametrize("team", [0, 1])
def test_scripted_wins_15_points_more_than_random(team):
    assert win_rate("scripted", team) > win_rate("random", team) + 0.15


def test_scripted_mixes_as_the_equilibrium_does_for_two_individuals():
    options = {"players": 2, "values": 5, "payoff": "individual"}
    odds = jinx_agents.load("auction", "scripted", **options)(*deal(**options).observe(0))
    assert odds == pytest.approx([0, 0.2, 0.2, 0.2, 0.2, 0.2, 0, 0, 0])


def test_the_page_is_true(capsys):
    page = (Path(__file__).parents[2] / "docs" / "games" / "auction.md").read_text("utf-8")
    game = jinx_envs.make_game("auction")
    assert f"`Discrete({game.actions})`" in page
    assert f"| Observation | {game.layout.size} numbers |" in page
    names = [*game.layout.slices, *game.options.specs(), *game.chances]
    assert [name for name in names if f"`{name}`" not in page] == []
    code, printed = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:2]
    exec(code, {})
    assert capsys.readouterr().out == printed


def test_the_secrecy_check_catches_an_observation_that_shows_a_neighbour_s_team():
    @rule
    def peek(s, seat, out):
        size = observe(s, seat, out)
        out[2] = s.team[(seat + 1) % s.players]
        return size

    class Leaky(Auction):
        rules = Auction.rules._replace(observe=peek)

    with pytest.raises(BrokenPromiseError, match="observation"):
        check_secrecy(Leaky(), compiled=False)
