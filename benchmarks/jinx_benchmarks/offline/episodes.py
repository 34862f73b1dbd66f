"""An episode for each seat of a recorded game, from that seat's own view."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from minari.data_collector import EpisodeBuffer

from jinx_envs import Game, Record, make_game
from jinx_envs.adapters.layouts import Packer
from jinx_envs.adapters.replay import replay_options
from jinx_envs.engine.options import check_whole

_RESERVED = ("id", "seed", "options", "total_steps", "game", "seat", "team")

Notes = Mapping[str, str | int | float | bool]
Source = Record | tuple[Record, Mapping[int, Notes]]
"""A game with all its seats, or a game and the seats to keep, each with its episode's metadata."""
Episode = tuple[EpisodeBuffer, dict[str, Any]]
"""Its steps, and its metadata."""


def with_seats(source: Source) -> tuple[Record, Mapping[int, Notes]]:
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


def all_episodes(
    sources: Iterable[tuple[Record, Mapping[int, Notes]]],
    game: Game[Any],
    max_cycles: int | None,
    packer: Packer,
) -> Iterator[Episode]:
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


def _episodes(record: Record, seats: Sequence[int], packer: Packer) -> Iterator[Episode]:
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
        yield EpisodeBuffer(seed=record.seed, options=replay_options(record, seat), **fields), facts
