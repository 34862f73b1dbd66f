"""People's seats as Minari datasets, which follow the database when a participant is deleted."""

import re
import shutil
from collections.abc import Iterator, Sequence
from typing import Any

from minari.storage import get_dataset_path

from jinx_app.study.snapshot import Played, Snapshot
from jinx_benchmarks.offline import Source
from jinx_benchmarks.offline.drafts import clear_drafts
from jinx_benchmarks.offline.storage import store_games
from jinx_envs.engine.files import read_json

_KEY = "jinx_results"
_MAX_METADATA = 64 << 20


def write_people(snapshot: Snapshot, dataset_id: str) -> list[str]:
    """A dataset for each game, set of options and condition. It replaces this database's own."""
    groups, written = snapshot.counted(), []
    for number, (game, tables) in enumerate(groups, 1):
        name = re.sub(r"(?=-v\d+$)", f"-{number}", dataset_id) if groups[1:] else dataset_id
        about = f"{game.title} at the web table, from each person's own view."
        people = {sitter.participant for table in tables for sitter in table.sitters.values()}
        held = {"tables": [table.id for table in tables], "participants": sorted(people)}
        origin = {_KEY: {"source": snapshot.source, **held}}
        ours = _origin(snapshot, name) is not None
        store_games(_sources(tables), name, "dict", "people", about, origin, replace=ours)
        written.append(name)
    return written


def drop_stale(snapshot: Snapshot, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Delete this database's datasets that hold deleted data. Returns the kept and the gone."""
    clear_drafts(get_dataset_path())  # a killed export's may hold one too
    present = {table.id for table in snapshot.tables}
    kept, gone = [], []
    for name in names:
        if (origin := _origin(snapshot, name)) is None:
            continue
        people = set(origin.get("participants", ()))
        if set(origin["tables"]) <= present and people <= snapshot.participants.keys():
            kept.append(name)
        else:
            shutil.rmtree(get_dataset_path(name))
            gone.append(name)
    return kept, gone


def _origin(snapshot: Snapshot, name: str) -> dict[str, Any] | None:
    """None unless the dataset exists and was made from this database."""
    path = get_dataset_path(name) / "data" / "metadata.json"
    origin = read_json(path, _MAX_METADATA).get(_KEY, {}) if path.is_file() else {}
    return origin if origin.get("source") == snapshot.source else None


def _sources(tables: Sequence[Played]) -> Iterator[Source]:
    for table in tables:
        notes: dict[int, dict[str, str | int]] = {
            seat: {"table": table.id, "against": table.against} for seat in table.subjects
        }
        for seat, sitter in table.sitters.items():  # the number alone, since datasets get shared
            notes[seat]["participant"] = sitter.participant
        if table.record:
            yield table.record, notes
