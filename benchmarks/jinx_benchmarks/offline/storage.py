"""Writes a Minari dataset whole or not at all."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from typing import Any

import gymnasium
import minari
import numpy as np
from minari.dataset.minari_dataset import parse_dataset_id
from minari.dataset.minari_storage import MinariStorage
from minari.namespace import create_namespace, list_local_namespaces
from minari.storage import get_dataset_path

from jinx_benchmarks.offline.drafts import draft_in
from jinx_benchmarks.offline.episodes import Episode, Source, all_episodes, with_seats
from jinx_envs import make_game
from jinx_envs.adapters.layouts import Packer
from jinx_envs.adapters.registration import gymnasium_id
from jinx_envs.engine.files import stamp

FORMAT_VERSION = 1
CHUNK = 256
_BLOCK = 1 << 20
EPISODE_OVERHEAD = 64 << 10  # bytes; about three times what HDF5 spends on an episode's structure


def write_dataset(
    games: Iterable[Source],
    dataset_id: str,
    *,
    layout: str = "dict",
    algorithm_name: str = "recorded games",
    description: str | None = None,
) -> minari.MinariDataset:
    """Store games that share their options as a new local dataset, whole or not at all.

    A seat that decided nothing has no episode. An unfinished game's episodes end as truncated.
    """
    return store_games(games, dataset_id, layout, algorithm_name, description)


def store_games(
    games: Iterable[Source],
    dataset_id: str,
    layout: str,
    algorithm_name: str,
    description: str | None,
    metadata: Mapping[str, Any] | None = None,
    replace: bool = False,
) -> minari.MinariDataset:
    """`write_dataset`, which can add to the metadata and replace a dataset of the same id."""
    namespace, path = _place(dataset_id, replace)
    sources = map(with_seats, games)
    first = next(sources, None)
    if first is None:
        raise ValueError("there are no games to record")
    model = first[0]
    game = make_game(model.game, **model.options)
    packer = Packer(game, layout)
    env = gymnasium.make(
        gymnasium_id(game.name, game.version),
        layout=layout,
        max_cycles=model.max_cycles,
        **game.options.as_dict(),
    )
    # Minari's own writers fill the final folder, where a failure would leave half a dataset.
    with draft_in(get_dataset_path().absolute()) as draft:
        with _naming(path):
            (new := draft / "new").mkdir()
            storage = MinariStorage.new(
                new / "data", env.observation_space, env.action_space, env.spec
            )
        episodes = all_episodes(chain([first], sources), game, model.max_cycles, packer)
        while chunk := list(islice(episodes, CHUNK)):
            with _naming(path):
                _append(storage, chunk)
        if not storage.total_episodes:
            raise ValueError("there is nothing to record: the chosen seats made no decision")
        about = {
            "dataset_id": dataset_id,
            "minari_version": minari.__version__,
            "algorithm_name": algorithm_name,
            "description": description or f"{game.title}, from each seat's own view.",
            "jinx": stamp("dataset", FORMAT_VERSION, {"release": version("jinx-envs")}),
        }
        with _naming(path):
            storage.update_metadata({**about, **(metadata or {})})
            _place(dataset_id, replace)  # another run may have taken the id meanwhile
            if namespace and namespace not in list_local_namespaces():
                create_namespace(namespace)
            _move(new, path, draft / "old")
    return minari.MinariDataset(path / "data")


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:  # the user never named the draft
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def _move(new: Path, path: Path, old: Path) -> None:
    try:
        if path.exists():
            path.rename(old)
        new.rename(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)


def _place(dataset_id: str, replace: bool) -> tuple[str | None, Path]:
    """The namespace and the folder of an id that is well formed and still free."""
    try:
        namespace = parse_dataset_id(dataset_id)[0]
    except (ValueError, TypeError):  # Minari raises the second for an id with no version
        raise ValueError(
            f"a dataset id looks like jinx/guess/random-v0, not {dataset_id!r}"
        ) from None
    # Minari takes any folder that holds one called "data" for a dataset.
    if {"", "data"} & set(dataset_id.split("/")):
        raise ValueError(f"no part of a dataset id may be empty or 'data', as in {dataset_id!r}")
    path = get_dataset_path(dataset_id).absolute()
    if path.exists() and not replace:
        raise ValueError(
            f"the dataset {dataset_id} already exists in {path}; choose another id or version"
        )
    return namespace, path


def _append(storage: MinariStorage, episodes: Sequence[Episode]) -> None:
    buffers, notes = zip(*episodes, strict=True)
    (file,) = storage.data_path.glob("*.hdf5")
    if not file.stat().st_size:  # HDF5 takes only an empty file or its own, so give it its header
        _reserve(file, EPISODE_OVERHEAD)
        os.truncate(file, 0)
        storage.update_episodes([])
    first = storage.total_episodes
    # HDF5 cuts the file to what it has used whenever it closes it, so each write has its own room.
    _reserve(file, sum(EPISODE_OVERHEAD + 2 * _size(vars(buffer)) for buffer in buffers))
    storage.update_episodes(buffers)
    _reserve(file, sum(EPISODE_OVERHEAD // 8 + 2 * _size(each) for each in notes))
    storage.update_episode_metadata(notes, range(first, first + len(episodes)))


def _size(value: Any) -> int:
    if isinstance(value, Mapping):
        return sum(64 + _size(each) for each in value.values())
    return len(value.encode()) if isinstance(value, str) else np.asarray(value).nbytes


def _reserve(file: Path, size: int) -> None:
    """Lengthen the file for HDF5 to write into. A failed write of its own can crash Python."""
    with file.open("ab") as handle:
        for left in range(size, 0, -_BLOCK):
            handle.write(bytes(min(left, _BLOCK)))
