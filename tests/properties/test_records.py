"""Any game survives being stored, and any other file is refused with its name."""

import json
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jinx_envs import Record, Table
from properties.harness import attempt, examples
from properties.strategies import JSON, OPTIONS, SEEDS, damaged, edited, games, play, saved_json

SAMPLES = [
    (Path(__file__).parents[1] / "samples" / name).read_bytes()
    for name in ("record-v1.json", "clocktower-record-v1.json")
]


@pytest.mark.parametrize("name", OPTIONS)
@examples(8)
@given(data=st.data(), seed=SEEDS, stop=st.none() | st.integers(0, 80))
def test_a_game_stored_at_any_point_plays_on_as_the_original(path, name, data, seed, stop):
    game = data.draw(games(name))
    seats = {"min_size": game.players, "max_size": game.players}
    names = data.draw(st.lists(st.text(max_size=6), unique=True, **seats))
    table = Table(game, names=names, max_cycles=data.draw(st.none() | st.integers(1, 60)))
    table.reset(seed)
    Record.of(play(table, Random(seed), stop)).save(path)
    path.write_bytes(data.draw(saved_json(json.loads(path.read_bytes()))))

    record = Record.load(path)
    assert record == Record.of(table)
    again = play(record.replay(), Random(0))
    play(table, Random(0))
    assert (again.returns, again.history(None)) == (table.returns, table.history(None))
    assert (again.state() == table.state()).all()


def loads_or_is_refused(path):
    record, refusal = attempt(Record.load, path)
    if refusal is None:
        table = record.replay()
        assert table.decisions == [tuple(decision) for decision in record.actions]
        assert table.text(None).encode()
    else:
        assert str(path) in refusal


@examples(150)
@given(data=st.data(), sample=st.sampled_from(SAMPLES))
def test_an_edited_record_loads_or_is_refused(path, data, sample):
    values = JSON | st.integers(-2, 70) | st.sampled_from(list(OPTIONS))
    path.write_text(json.dumps(data.draw(edited(json.loads(sample), values))))
    loads_or_is_refused(path)


@examples(80)
@given(content=st.sampled_from(SAMPLES).flatmap(damaged))
def test_a_damaged_record_loads_or_is_refused(path, content):
    path.write_bytes(content)
    loads_or_is_refused(path)
