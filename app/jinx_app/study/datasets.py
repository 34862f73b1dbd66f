"""People's seats as Minari datasets, which follow the database when a participant is deleted."""

import re
import secrets
import shutil
from collections.abc import Iterator, Sequence

from minari.storage import get_dataset_path

from jinx_app.study.snapshot import Played, Snapshot
from jinx_benchmarks.offline import Source, write_dataset
from jinx_envs.engine.files import read_json

_KEY = "jinx_results"
_MAX_METADATA = 64 << 20


def write_people(snapshot: Snapshot, dataset_id: str) -> list[str]:
    """A dataset for each game and set of options. It replaces one made from the same database."""
    groups, written = snapshot.counted(), []
    for number, (game, tables) in enumerate(groups, 1):
        name = re.sub(r"(?=-v\d+$)", f"-{number}", dataset_id) if groups[1:] else dataset_id
        path = get_dataset_path(name)
        old = path.with_name(f".old-{secrets.token_hex(8)}")
        if _tables_in(snapshot, name) is not None:
            path.rename(old)
        try:
            about = f"{game.title} at the web table, from each person's own view."
            made = write_dataset(_sources(tables), name, algorithm_name="people", description=about)
            origin = {"source": snapshot.source, "tables": [table.id for table in tables]}
            made.storage.update_metadata({_KEY: origin})
        finally:
            if old.exists() and not path.exists():
                old.rename(path)
            shutil.rmtree(old, ignore_errors=True)
        written.append(name)
    return written


def drop_stale(snapshot: Snapshot, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Delete this database's datasets that hold a deleted game. Returns the kept and the gone."""
    present = {table.id for table in snapshot.tables}
    kept, gone = [], []
    for name in names:
        tables = _tables_in(snapshot, name)
        if tables is not None and tables <= present:
            kept.append(name)
        elif tables is not None:
            shutil.rmtree(get_dataset_path(name))
            gone.append(name)
    return kept, gone


def _tables_in(snapshot: Snapshot, name: str) -> set[int] | None:
    """None unless the dataset exists and was made from this database."""
    path = get_dataset_path(name) / "data" / "metadata.json"
    origin = read_json(path, _MAX_METADATA).get(_KEY, {}) if path.is_file() else {}
    return set(origin["tables"]) if origin.get("source") == snapshot.source else None


def _sources(tables: Sequence[Played]) -> Iterator[Source]:
    for table in tables:
        notes: dict[str, str | int] = {"table": table.id, "against": table.against}
        if table.participant is not None:  # the number alone, since datasets get shared
            notes["participant"] = table.participant
        if table.record:
            yield table.record, dict.fromkeys(table.people, notes)
