"""A released id plays the same games. `-k uncompiled` picks the tests that compile no rules."""

import os
from functools import cache
from statistics import median

import pytest

import jinx_envs
from golden import firing, replay, store, transcript

GAMES, BATCHES = store.read("games"), store.read("batches")
READABLE = [name for name in GAMES if name.endswith("/0")]
SHORT = [name for name, case in GAMES.items() if len(store.unpack(case["choices"])) <= 250]
UNCOMPILED = list(GAMES) if os.environ.get("GOLDEN_UNCOMPILED") == "all" else SHORT[::2]
RELEASES = sorted({name.split("/")[0] for name in GAMES if "/clocktower/" in name})


def assert_same(name, golden, now, flags=""):
    moved = replay.moved(golden, now)
    assert not moved, (
        f"{', '.join(moved)} moved. To see where, run this here and in the release, and compare: "
        f"PYTHONPATH=tests python -m golden.transcript {name}{flags}"
    )


@pytest.mark.parametrize("name", READABLE)
def test_a_game_reads_as_it_did_uncompiled(name):
    golden = (store.RELEASES / f"{name.removesuffix('/0')}.txt").read_text("utf-8")
    assert list(transcript.game_lines(GAMES[name], compiled=False)) == golden.splitlines()


@pytest.mark.parametrize("name", GAMES)
def test_a_table_plays_as_it_did(name):
    assert_same(name, GAMES[name]["table"], replay.play(GAMES[name]))


@pytest.mark.parametrize("name", UNCOMPILED)
def test_a_table_plays_as_it_did_uncompiled(name):
    now = replay.play(GAMES[name], compiled=False)
    assert_same(name, GAMES[name]["table"], now, " --uncompiled")


@pytest.mark.parametrize("name", [name for name in GAMES if "parallel" in GAMES[name]])
def test_the_parallel_api_keeps_its_beats(name):
    assert_same(name, GAMES[name]["parallel"], replay.play_parallel(GAMES[name]))


@pytest.mark.parametrize("name", BATCHES)
def test_a_batch_plays_as_it_did(name):
    assert_same(name, BATCHES[name]["batch"], replay.play_batch(BATCHES[name]), " --batch")


@pytest.mark.parametrize("name", [name for name in BATCHES if BATCHES[name].get("uncompiled")])
def test_a_batch_plays_as_it_did_uncompiled(name):
    now = replay.play_batch(BATCHES[name], compiled=False)
    assert_same(name, BATCHES[name]["batch"], now, " --batch --uncompiled")


@pytest.mark.parametrize("name", GAMES)
def test_the_shipped_agents_play_as_they_did(name):
    golden = GAMES[name]["agents"]
    for agent, sums in replay.agent_sums(GAMES[name], golden).items():
        assert sums == pytest.approx(golden[agent], abs=replay.AGENT_TOLERANCE), agent


@cache
def finished_towns(release):
    tables = []
    for name, case in GAMES.items():
        if name.startswith(f"{release}/clocktower/"):
            tables.append(replay.deal(case))
            for _ in replay.decisions(tables[-1], case):
                pass
    return tables


@pytest.mark.parametrize("release", RELEASES)
def test_every_ability_fires_as_itself_and_as_a_lot(release):
    tables = finished_towns(release)
    shown = set().union(*map(firing.abilities, tables))
    ids = {each for table in tables for each in table.game.options.lots or ()}
    wanted = {(each, way) for each in ids for way in ("dealt", "bought", firing.OWN, firing.LOT)}
    assert len(ids) >= 44
    assert wanted - shown == {(each, firing.LOT) for each in firing.IDLE_AS_LOTS}


@pytest.mark.parametrize("release", RELEASES)
def test_the_towns_vary_and_play_long(release):
    tables = finished_towns(release)
    days = [sum(event.kind == "dawn" for event in table.history(0)) for table in tables]
    assert median(days) >= 4
    assert max(days) >= 10
    assert {table.game.players for table in tables} == set(range(5, 16))
    endings = {"cut" if t.truncated else t.history(0)[-1].values.get("winner") for t in tables}
    assert endings >= {"cut", 0, 1}
    preset = {kind for table in tables for _, kind, _ in jinx_envs.Record.of(table).presets}
    assert preset == set(store.read_surfaces("games")[release]["presets of clocktower"]["choices"])
