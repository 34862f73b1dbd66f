import re
from pathlib import Path

import jinx_envs

PAGE = (Path(__file__).parents[2] / "docs" / "games" / "guess.md").read_text("utf-8")


def test_the_page_states_the_game_s_sizes_fields_and_options():
    game = jinx_envs.make_game("guess")
    assert f"`Discrete({game.actions})`" in PAGE
    assert f"| Observation | {game.layout.size} numbers |" in PAGE
    names = [*game.layout.slices, *game.options.specs(), *game.chances]
    assert [name for name in names if f"`{name}`" not in PAGE] == []


def test_the_first_example_prints_what_the_page_says(capsys):
    code, printed = re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL)[:2]
    exec(code, {})
    assert capsys.readouterr().out == printed
