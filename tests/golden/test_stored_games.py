"""Games of Clocktower that release 5ef39b6 stored must open whole, and play on."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from serving import Server

from jinx_envs import Record

SAMPLES = Path(__file__).parents[1] / "samples"


def lines(events, *kinds):
    return [event.text for event in events if event.kind in kinds]


def test_a_record_with_its_own_script_and_presets_replays():
    record = Record.load(SAMPLES / "clocktower-record-v1.json")
    table = record.replay()
    assert table.returns == [-1, 1, 1, 1, 1, 1, -1]
    assert lines(table.history(None), "lot")[:2] == [
        "The Djinn offers the Witch's ability today.",
        "The Djinn offers the Dreamer's ability today.",
    ]
    assert lines(table.history(None), "killed", "ended") == [
        "Storyteller: Flo is killed by the Harpy, for breaking madness.",
        "Storyteller: Cy is killed by execution.",
        "Storyteller: Ed is killed by the Harpy, for breaking madness.",
        "Storyteller: Di is killed by attack.",
        "Storyteller: Ben is killed by execution.",
        "Storyteller: Ada is killed by the death of its host.",
        "Good wins.",
    ]
    again = Record.of(table)
    assert (again.actions, again.presets) == (record.actions, record.presets)


def test_a_database_that_was_stopped_in_mid_night_plays_on(tmp_path):
    """Cy, a person, is the Imp. The server was killed as it held back Cy's attack on Flo."""
    path = shutil.copy(SAMPLES / "mid-night-v1.sqlite", tmp_path)
    with closing(sqlite3.connect(path)) as stored:
        [(token,)] = stored.execute("SELECT token FROM seats WHERE name = 'Cy'")
        decisions = stored.execute("SELECT seat, action FROM decisions ORDER BY number").fetchall()

    with Server("serve", "--database", path, "--night-step", 600) as server:
        view = server.call(token, "seat/view").raise_for_status().json()
    told = [event["text"] for event in view["events"] if event["text"]]
    assert told[-3:] == ["Di is executed.", "Di dies.", "--- Night 2 ---"]
    assert (view["event_count"], view["turn"], view["legal"]) == (55, 8, [])

    with Server("serve", "--database", path, "--pace", 0, "--night-step", 0.05) as server:
        last = server.finish(token)
        record = server.call(server.host_token, "host/tables/1/record").raise_for_status().json()
    assert [event["text"] for event in last["events"][55:] if event["text"]][:3] == [
        "Cy notes in secret: I attacked Flo (Imp, night 2).",
        "--- Day 2 ---",
        "Flo died in the night.",
    ]
    table = Record.from_dict(record).replay()
    assert table.over
    assert table.decisions[: len(decisions)] == decisions
