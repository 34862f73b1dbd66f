"""A tournament's progress on disk. The tally counts its own deals, so one file holds it all."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, NamedTuple

import numpy as np

from jinx_benchmarks.tournament.mixed.tally import MixedTally
from jinx_benchmarks.tournament.tally import MAX_AGENTS, BaseTally, Tally, TallyT
from jinx_envs import Game, make_game
from jinx_envs.engine.files import PathLike, check_stamp, read_json, stamp, write_atomically
from jinx_envs.engine.options import check_seed, check_whole
from jinx_envs.engine.runtime.records import Record

FORMAT_VERSION = 1
MAX_BYTES = 64 << 20
MAX_DEALS = 10**10
FILE = "tally.json"
_SETTINGS = ("game", "rules_version", "options", "agents", "seed")


class Saved(NamedTuple, Generic[TallyT]):
    tally: TallyT
    fingerprints: list[str | None]
    """None for an agent that failed, which may be mended before the tournament goes on."""


def settings(tally: BaseTally) -> dict[str, Any]:
    """What two runs must share to be one tournament, as JSON would give it back."""
    return json.loads(json.dumps({key: getattr(tally, key) for key in _SETTINGS}))


def save(path: PathLike, saved: Saved[Any]) -> None:
    tally = saved.tally
    content = {
        **settings(tally),
        "fingerprints": saved.fingerprints,
        "deals": tally.deals,
        **{name: getattr(tally, name).tolist() for name in tally.sums},
        "samples": [record.as_dict() for record in tally.samples],
        "sample_agents": tally.sample_agents,
    }
    write_atomically(path, json.dumps(stamp(tally.kind, FORMAT_VERSION, content)) + "\n")


def load(path: PathLike) -> Saved[Any]:
    """Read a tally of either kind, of at most 64 MiB."""
    return _read(path, None, None)


def resume(path: Path, game: Game[Any], fresh: Saved[TallyT]) -> TallyT:
    """The tally at `path` if there is one, which must be of the same tournament as `fresh`."""
    if not path.exists():
        return fresh.tally
    tally, fingerprints = _read(path, game, fresh.tally)
    for label, old, new in zip(tally.agents, fingerprints, fresh.fingerprints, strict=True):
        if tally.deals and old not in (None, new):
            raise ValueError(f"{label} has changed since {path} was saved; use another folder")
    return tally


def _read(path: PathLike, game: Game[Any] | None, expected: BaseTally | None) -> Saved[Any]:
    data = read_json(path, MAX_BYTES)
    mixed = isinstance(data, dict) and data.get("format") == f"jinx-{MixedTally.kind}"
    kind = MixedTally if mixed else Tally
    try:
        check_stamp(data, kind.kind, FORMAT_VERSION)
        if expected and not isinstance(expected, kind):
            raise ValueError(f"it is {'mixed' if mixed else 'not mixed'}; use another folder")
        for key, value in (settings(expected) if expected else {}).items():
            if data[key] != value:
                raise ValueError(f"it has {key} {data[key]}, not {value}; use another folder")
        return _decode(kind, data, game or make_game(data["game"], **data["options"]))
    except KeyError as error:
        raise ValueError(f"cannot use the tournament {path}: it lacks {error}") from error
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(f"cannot use the tournament {path}: {error}") from error


def _listed(name: str, values: Any, kind: Any, lengths: Sequence[int]) -> list[Any]:
    fits = isinstance(values, list) and len(values) in lengths
    if not (fits and all(isinstance(value, kind) for value in values)):
        raise ValueError(f"its {name!r} are damaged")
    return values


def _decode(kind: type[BaseTally], data: dict[str, Any], game: Game[Any]) -> Saved[Any]:
    agents = tuple(_listed("agents", data["agents"], str, range(2, MAX_AGENTS + 1)))
    tally = replace(
        kind.empty(game, agents, check_seed(data["seed"])),
        rules_version=check_whole("rules_version", data["rules_version"], 0, game.version),
        deals=check_whole("deals", data["deals"], 0, MAX_DEALS),
        samples=[Record.from_dict(each) for each in data["samples"]],
    )
    for name in kind.sums:
        sums, shape = np.array(data[name], np.float64), getattr(tally, name).shape
        counted = name in ("truncated", "replaced")
        most = MAX_DEALS**2 if counted else tally.deals * tally.most_a_deal
        if sums.shape != shape or not ((sums >= 0) & (sums <= most)).all():
            raise ValueError(f"its {name!r} are not sums of shape {shape} over {tally.deals} deals")
        setattr(tally, name, sums)
    for row in _listed("sample_agents", data["sample_agents"], list, [len(tally.samples)]):
        seats = _listed("sample_agents", row, int, [game.players])
        tally.sample_agents.append([check_whole("an agent", n, 0, len(agents) - 1) for n in seats])
    return Saved(tally, _listed("fingerprints", data["fingerprints"], str | None, [len(agents)]))
