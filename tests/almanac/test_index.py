"""No worked example goes untold without a reason in the docs."""

import json
import re

import pytest
from pages import ROOT

from almanac.index import EXAMPLES, Awaits, Beyond
from jinx_envs.games.clocktower import cast

ALMANAC = ROOT.parent / "shared" / "official" / "almanac.json"
PAGE = ROOT / "docs" / "games" / "clocktower-examples.md"


def entries(kind):
    return {
        (character, number): entry
        for character, examples in EXAMPLES.items()
        for number, entry in enumerate(examples, 1)
        if isinstance(entry, kind)
    }


def stories_in(*files):
    texts = (file.read_text("utf-8") for file in files)
    return {name for text in texts for name in re.findall(r"^def test_(\w+)", text, re.M)}


def test_every_character_is_listed():
    assert set(EXAMPLES) == set(cast.NUMBERS)


@pytest.mark.skipif(not ALMANAC.exists(), reason="needs the almanac")
def test_every_example_is_listed():
    almanac = json.loads(ALMANAC.read_text("utf-8"))
    counts = {character: len(almanac[character]["examples"]) for character in EXAMPLES}
    assert {character: len(examples) for character, examples in EXAMPLES.items()} == counts


def test_the_index_and_the_stories_agree():
    own = stories_in(ROOT / "tests" / "almanac" / "test_stories.py")
    others = stories_in(*(ROOT / "tests" / "clocktower").rglob("test_*.py"))
    named = set(entries(str).values())
    assert named - own - others == set()
    assert own - named == set()


def test_no_example_awaits_a_character_that_has_arrived():
    assert [key for key, entry in entries(Awaits).items() if entry.character in cast.NUMBERS] == []


def test_the_docs_list_just_the_untold_examples():
    rows = re.findall(r"^\| ([A-Z][\w' -]+) (\d+) \|", PAGE.read_text("utf-8"), re.M)
    listed = {(cast.plain_id(name), int(number)) for name, number in rows}
    assert listed == set(entries((Beyond, Awaits)))
