"""Real tournaments: the docs' leaderboard, and the intervals' coverage."""

import json
from pathlib import Path

from jinx_app.cli import main
from jinx_benchmarks.leaderboard import GAMES, METHOD
from jinx_benchmarks.tournament.coverage import coverage, trials
from jinx_envs import game_names


def test_the_page_holds_the_printed_figures_and_skips_a_solver_that_cannot_play(tmp_path, capsys):
    page = tmp_path / "leaderboard.md"
    small = ["--only", "auction", "--games", "40", "--workers", "1"]
    assert main(["leaderboard", *small, "--out", str(page), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)["auction"]
    assert set(result["ratings"]) - {"ppo"} == {"random", "scripted", "stranger", "selfplay"}
    text = page.read_text()
    assert f"| scripted | {round(result['ratings']['scripted']['rating']):+} (" in text
    assert f"| scripted | {result['by_team']['scripted']['good']['win_rate']:.1%} (" in text
    scored = result["benchmark"]
    assert f"`{scored['protocol']}`, 40 games a row" in text
    assert f"| ppo | {scored['score']:.1%} (" in text
    assert f"| stranger | {scored['compared']['stranger']['score']['value']:.1%} (" in text
    assert text.index("| oracle (cheats) |") < text.index(result["rewards"])


def test_a_folder_is_refused_before_any_play(tmp_path, capsys):
    assert main(["leaderboard", "--only", "dice", "--out", str(tmp_path)]) == 2
    assert "is a folder" in capsys.readouterr().err


def test_the_docs_page_is_the_commands_and_every_game_has_a_place():
    assert (Path(__file__).parents[2] / "docs" / "leaderboard.md").read_text().startswith(METHOD)
    assert {"guess", "dice", "dice_choice", "auction", "clocktower"} == set(GAMES)
    assert set(GAMES) <= set(game_names())


def test_intervals_cover_the_fair_share_on_dice_and_half_as_wide_do_not():
    results = trials(80, 60)
    whole = coverage(results)
    assert 0.9 <= whole["by seat"] < 1
    assert whole["overall"] == whole["rating"] == 1  # rotation cancels all of the luck
    assert coverage(results, width=0.5)["by seat"] < 0.8
