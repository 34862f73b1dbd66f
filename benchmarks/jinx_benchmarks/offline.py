"""Games as Minari datasets: an episode for each seat, from that seat's own view."""

import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from typing import Any

import gymnasium
import minari
import numpy as np
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_dataset import parse_dataset_id
from minari.dataset.minari_storage import MinariStorage
from minari.namespace import create_namespace, list_local_namespaces
from minari.storage import get_dataset_path

import jinx_agents
from jinx_benchmarks.matches import agent_label
from jinx_benchmarks.playing import play_games
from jinx_envs import Game, Record, make_game
from jinx_envs.adapters.layouts import Packer
from jinx_envs.adapters.registration import gymnasium_id
from jinx_envs.engine.files import stamp
from jinx_envs.engine.options import check_seed, check_whole
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.sampling import Indices

FORMAT_VERSION = 1
MAX_GAMES = 1_000_000
CHUNK = 256
_RESERVED = ("id", "seed", "options", "total_steps", "game", "seat", "team")

Notes = Mapping[str, str | int | float | bool]
Source = Record | tuple[Record, Mapping[int, Notes]]
"""A game with all its seats, or a game and the seats to keep, each with its episode's metadata."""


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
    packer = Packer(layout)
    namespace, path = _place(dataset_id)
    sources = map(_with_seats, games)
    first = next(sources, None)
    if first is None:
        raise ValueError("there are no games to record")
    model = first[0]
    game = make_game(model.game, **model.options)
    env = gymnasium.make(
        gymnasium_id(game.name, game.version),
        layout=layout,
        max_cycles=model.max_cycles,
        **game.options.as_dict(),
    )
    # Minari's own writers fill the final folder, where a failure would leave half a dataset.
    draft = get_dataset_path().absolute() / f".draft-{secrets.token_hex(8)}"
    draft.mkdir()
    try:
        storage = MinariStorage.new(
            draft / "data", env.observation_space, env.action_space, env.spec
        )
        _fill(storage, _all_episodes(chain([first], sources), game, model.max_cycles, packer))
        storage.update_metadata(
            {
                "dataset_id": dataset_id,
                "minari_version": minari.__version__,
                "algorithm_name": algorithm_name,
                "description": description or f"{game.title}, from each seat's own view.",
                "jinx": stamp("dataset", FORMAT_VERSION, {"release": version("jinx-envs")}),
            }
        )
        _place(dataset_id)  # another run may have taken the id meanwhile
        if namespace and namespace not in list_local_namespaces():
            create_namespace(namespace)
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return minari.MinariDataset(path / "data")


def record_agents(
    game: str | Game[Any],
    agents: Sequence[Any],
    dataset_id: str,
    games: int = 1000,
    seed: int = 0,
    *,
    layout: str = "dict",
    **options: Any,
) -> minari.MinariDataset:
    """Play and store games. The agents alternate round the table, and shift a seat each game."""
    rules = make_game(game, **options)
    games, seed = check_whole("games", games, 1, MAX_GAMES), check_seed(seed)
    if isinstance(agents, str) or not agents:
        raise ValueError(f"agents must be a list of at least one agent, not {agents!r}")
    players = [jinx_agents.load(rules, agent) for agent in agents]
    labels = [agent_label(agent) for agent in agents]

    def play() -> Iterator[Source]:
        for first in range(0, games, CHUNK):
            seeds = game_seeds(seed, min(CHUNK, games - first), first)
            seating = partial(_seating, first, len(players))
            played = play_games(rules, players, seeds, seating, range(len(seeds)))
            for row, numbers in enumerate(played.agents.tolist()):
                notes = {
                    seat: {"agent": labels[number], "replaced": int(played.replaced[row, seat])}
                    for seat, number in enumerate(numbers)
                }
                yield played.records[row], notes

    return write_dataset(play(), dataset_id, layout=layout, algorithm_name=", ".join(labels))


def _seating(first: int, agents: int, teams: Indices) -> Indices:
    games, players = teams.shape
    return (first + np.arange(games)[:, None] + np.arange(players)) % agents


def _place(dataset_id: str) -> tuple[str | None, Path]:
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
    if path.exists():
        raise ValueError(
            f"the dataset {dataset_id} already exists in {path}; choose another id or version"
        )
    return namespace, path


def _with_seats(source: Source) -> tuple[Record, Mapping[int, Notes]]:
    match source:
        case Record():
            return source, {seat: {} for seat in range(len(source.names))}
        case (Record(), Mapping()):
            return source
    raise ValueError(f"a game must be a Record or (Record, {{seat: metadata}}), not {source!r:.60}")


def _check_notes(notes: Notes) -> None:
    if not isinstance(notes, Mapping):
        raise ValueError(f"a seat's metadata must be a dict, not {notes!r}")
    for key, value in notes.items():
        if not isinstance(key, str) or not key.isidentifier() or key in _RESERVED:
            raise ValueError(
                f"a metadata key must be an identifier other than {', '.join(_RESERVED)}, "
                f"not {key!r}"
            )
        if isinstance(value, str):
            storable = "\0" not in value
        else:
            storable = np.isscalar(value) and np.asarray(value).dtype.kind in "biuf"
        if not storable:
            raise ValueError(
                f"the metadata {key} must be a 64-bit number or text without NUL, not {value!r}"
            )


def _all_episodes(
    sources: Iterable[tuple[Record, Mapping[int, Notes]]],
    game: Game[Any],
    max_cycles: int | None,
    packer: Packer,
) -> Iterator[tuple[EpisodeBuffer, dict[str, Any]]]:
    for number, (record, seats) in enumerate(sources):
        try:
            own = make_game(record.game, **record.options)
            if (own.name, own.options, record.max_cycles) != (game.name, game.options, max_cycles):
                raise ValueError("a dataset has one game and one set of options, and these differ")
            for seat, notes in seats.items():
                check_whole("a seat", seat, 0, game.players - 1)
                _check_notes(notes)
            for episode, facts in _episodes(record, sorted(seats), packer):
                yield episode, {"game": number, **facts, **seats[facts["seat"]]}
        except ValueError as error:
            raise ValueError(f"cannot record game {number}: {error}") from error


def _episodes(
    record: Record, seats: Sequence[int], packer: Packer
) -> Iterator[tuple[EpisodeBuffer, dict[str, Any]]]:
    """Each seat's steps, as the one-seat env would have given them."""
    turns: dict[int, list[Any]] = {seat: [] for seat in seats}
    for at, table in enumerate(record.steps()):
        if at < len(record.actions):
            seat, action = record.actions[at]
            if seat in turns:
                turns[seat].append((*table.observe(seat), action, table.returns[seat]))
    for seat, steps in turns.items():
        if not steps:
            continue
        steps.append((*table.observe(seat), 0, table.returns[seat]))
        observations, masks, actions, totals = map(np.array, zip(*steps, strict=True))
        totals[0] = 0  # what was paid before the first decision counts towards it
        last = np.arange(1, len(steps)) == len(steps) - 1
        finished = table.over and not table.truncated
        # Minari annotates these fields as lists, and stores arrays as well.
        fields: dict[str, Any] = {
            "observations": packer.pack(observations, masks),
            "actions": actions[:-1],
            "rewards": np.diff(totals),
            "terminations": last & finished,
            "truncations": last & (not finished),
            "infos": {"action_mask": masks} if packer.flat else {},
        }
        facts: dict[str, Any] = {"seat": seat}
        if table.game.teams:
            facts["team"] = table.game.teams[table.teams[seat]]
        yield EpisodeBuffer(seed=record.seed, **fields), facts


def _fill(storage: MinariStorage, episodes: Iterator[tuple[EpisodeBuffer, dict[str, Any]]]) -> None:
    count = 0
    while chunk := list(islice(episodes, CHUNK)):
        buffers, notes = zip(*chunk, strict=True)
        storage.update_episodes(buffers)
        storage.update_episode_metadata(notes, range(count, count + len(chunk)))
        count += len(chunk)
    if not count:
        raise ValueError("there is nothing to record: the chosen seats made no decision")
