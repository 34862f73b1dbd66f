import json

import numpy as np
import pytest

import jinx_agents
from jinx_app.cli import main
from jinx_benchmarks.experiments.auction.effect import auction_effect
from jinx_benchmarks.experiments.auction.self_play import Sale, self_play
from jinx_benchmarks.intervals import paired
from jinx_benchmarks.playing import play_table
from jinx_envs import Batch, make_game
from jinx_envs.games.clocktower import cast


def told_sales(table):
    """The auctions of a game, from what its seats were told."""
    sales = {}
    for seat in range(table.game.players):
        for event in table.history(seat):
            if event.kind == "token":
                team = "evil" if event["evil"] else "good"
            elif event.kind == "dawn":
                day = event["day"]
            elif event.kind == "lot":
                lot = cast.CHARACTERS[event["ability"]].name
            elif event.kind == "sale" and event["won"]:
                sales[day] = Sale(lot, event["bid"], team)
    return [sales[day] for day in sorted(sales)]


def test_winners_and_sales_are_those_of_the_games_themselves():
    game = make_game("clocktower", script="buyers_remorse", players=8)
    agents = [jinx_agents.load(game, "scripted")] * 8
    tables = [play_table(game, agents, seed) for seed in range(25)]
    trial = self_play(game, np.arange(25))
    assert trial.good_won.tolist() == [1 - table.true_state.winner for table in tables]
    sold = [sale for sale in trial.sales if sale.team]
    assert sold == [sale for table in tables for sale in told_sales(table)]
    assert {sale.team for sale in trial.sales} == {"good", "evil", None}


def test_a_seed_deals_the_same_characters_with_and_without_the_auction():
    deals = []
    for auction in (True, False):
        batch = Batch("clocktower", 50, 0, script="buyers_remorse", auction=auction)
        batch.reset()
        deals.append(batch.game.state_layout.split(batch.state())["characters"])
    assert (deals[0] == deals[1]).all()


def test_a_lot_that_nobody_wants_changes_little_and_has_no_price():
    effect = auction_effect(players=5, games=30, lots=["magician"])
    ((lot,), (row,)) = effect.lots, effect.win_rates
    assert (lot.lot, lot.to_good, lot.to_evil, lot.mean_price) == ("Magician", 0, 0, None)
    assert lot.offered >= 30
    assert row.difference.low < 0 < row.difference.high


def test_by_default_a_small_script_is_played_at_the_sizes_that_it_seats():
    script = ["chef", "monk", "empath", "slayer", "mayor", "witch", "imp"]
    assert [row.players for row in auction_effect(games=2, script=script).win_rates] == [5, 7]


def test_the_paired_interval():
    assert paired([1] * 20 + [-1] * 10 + [0] * 68) == pytest.approx((-0.00735, 0.20735), abs=1e-5)
    assert paired([0] * 8) == pytest.approx((-0.196, 0.196), abs=1e-4)


def test_the_command_prints_and_draws(tmp_path, capsys):
    pytest.importorskip("matplotlib")
    command = ["auction-effect", "--games", "20", "--set", "players=7,5"]
    assert main([*command, "--json", "--figure", str(tmp_path / "effect.png")]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [(row["players"], row["games"]) for row in result["win_rates"]] == [(5, 20), (7, 20)]
    assert result["options"]["script"] == "buyers_remorse"
    assert (tmp_path / "effect.png").read_bytes().startswith(b"\x89PNG")
    assert main([*command, "--set", "script=trouble_brewing"]) == 0
    text = capsys.readouterr().out
    assert "not people" in text
    assert "Empath" in text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--set auction=false", "do not set auction"),
        ("--set players=7,16", "players"),
        ("--set players=[]", "at least one"),
        ("--set seed=1", "use --seed"),
        ("--set script=chef,monk,empath,witch,imp --set players=5,6", "6 players need"),
        ("--figure effect.txt", "must end in"),
    ],
)
def test_bad_input_is_refused(words, cause, capsys):
    assert main(["auction-effect", *words.split()]) == 2
    assert cause in capsys.readouterr().err
