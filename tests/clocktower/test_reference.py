"""The character reference is what the declarations give."""

import re
import runpy

from pages import ROOT

from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import catalogue

PAGES = runpy.run_path(str(ROOT / "docs" / "character_pages.py"))["pages"]


def test_no_page_is_stale():
    pages = PAGES()
    stale = [path.name for path, content in pages.items() if path.read_text("utf-8") != content]
    assert not stale, "run python docs/character_pages.py"
    assert set((ROOT / "docs/games/characters").iterdir()) <= pages.keys()


def test_it_has_each_character_once_and_each_jinx_under_both():
    whole = "".join(PAGES().values())
    assert sorted(re.findall("^### (.*)", whole, re.M)) == sorted(c.name for c in cast.CHARACTERS)
    assert len(re.findall(r"^- \[.*\): ", whole, re.M)) == 2 * len(catalogue.JINXES)
