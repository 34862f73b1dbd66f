"""A script file gives its characters however it is written, or is refused with its name."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jinx_envs import Table, make_game
from jinx_envs.games.clocktower import cast
from properties.harness import attempt, examples
from properties.strategies import JSON, SCRIPTS, damaged, edited, saved_json

pytestmark = pytest.mark.filterwarnings(
    "ignore::jinx_envs.games.clocktower.script_files.ScriptNotice"
)

NAMES = {each.id: each.name for each in cast.CHARACTERS}
RULE = "Each day an ability goes to auction. All have 7 gold, and the highest unique bid wins."
FULL = [
    {"id": "_meta", "name": "Mine", "author": "Me", "bootlegger": [RULE], "firstNight": ["imp"]},
    *("chef", "empath", "monk", "noble", "pixie", "saint", "spy", "beggar"),
    {"id": "imp", "name": "Imp", "team": "demon", "ability": "Attacks."},
    {"id": "seller", "name": "Seller", "team": "fabled", "ability": RULE},
]


@st.composite
def spelt(draw, id_):
    name = NAMES[id_]
    word = draw(st.sampled_from([id_, name, name.upper(), name.lower().replace(" ", "_")]))
    return draw(st.sampled_from([word, {"id": word}]))


@examples(40)
@given(data=st.data(), ids=SCRIPTS, title=st.text(max_size=20), auction=st.booleans())
def test_any_spelling_order_and_encoding_gives_the_same_game(path, data, ids, title, auction):
    meta = {"id": "_meta", "name": title, "bootlegger": [RULE if auction else "No whispering."]}
    spare = data.draw(st.lists(st.sampled_from([*ids, "beggar", "djinn"]), max_size=2))
    entries = data.draw(st.permutations([meta, *spare, *(data.draw(spelt(each)) for each in ids)]))
    key = data.draw(st.sampled_from([None, "characters", "script", "roles", "content"]))
    path.write_bytes(data.draw(saved_json({key: entries} if key else entries)))
    given = {"players": 5, "lots": ["chef"]}
    game = make_game("clocktower", script=path, **given)
    assert game.options == make_game("clocktower", script=ids, auction=auction, **given).options


def deals_or_is_refused(path):
    table, refusal = attempt(Table, "clocktower", script=path, players=5, compiled=False)
    if refusal is None:
        table.reset(0)
        assert table.game.how_to_play().encode()
    else:
        assert str(path) in refusal
        assert refusal.isprintable()


@examples(120)
@given(script=edited(FULL) | edited({"characters": FULL, "name": "Ours"}) | JSON)
def test_an_edited_script_deals_or_is_refused(path, script):
    path.write_text(json.dumps(script))
    deals_or_is_refused(path)


@examples(80)
@given(content=saved_json(FULL).flatmap(damaged))
def test_a_damaged_script_deals_or_is_refused(path, content):
    path.write_bytes(content)
    deals_or_is_refused(path)
