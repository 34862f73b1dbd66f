"""Decisions a second, for Jinx and its peers in turn."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import jinx_envs
from jinx_benchmarks.speed.drivers import Play, play_aec, play_batch
from jinx_benchmarks.speed.isolation import isolated
from jinx_benchmarks.speed.peers import PEERS
from jinx_benchmarks.speed.results import checked_games, checked_timing, result, spread
from jinx_envs.engine.options import check_choice

CLOCKS = {"wall": "wall_seconds", "cpu": "cpu_seconds"}
Run = dict[str, float]


def timed(play: Play, seconds: float) -> Run:
    """Play for at least `seconds`, in stretches long enough that reading the clock is free."""
    decisions, turns = 0, 1
    cpu = time.process_time()
    start = now = time.perf_counter()
    while now - start < seconds:
        decisions += play(turns)
        before, now = now, time.perf_counter()
        if now - before < seconds / 50:
            turns *= 2
    used = time.process_time() - cpu
    return {"decisions": decisions, "wall_seconds": now - start, "cpu_seconds": used}


def interleaved(plays: Sequence[Play], seconds: float, repeats: int) -> list[list[Run]]:
    """Each contender's runs. All take a turn in every round, so a slow spell falls on all alike."""
    for play in plays:
        play(2)  # compiles
        timed(play, seconds / 4)
    rounds = [[timed(play, seconds) for play in plays] for _ in range(repeats)]
    return [list(runs) for runs in zip(*rounds, strict=True)]


def race(
    names: list[str],
    peers: list[str],
    options: dict[str, Any],
    games: int,
    seed: int,
    seconds: float,
    repeats: int,
) -> list[dict[str, Any]]:
    """The runs of every contender, measured in this process."""
    rows: list[dict[str, Any]] = []
    plays = []
    for name in names:
        game = jinx_envs.make_game(name, **options)
        sizes = {"players": game.players, "observation": game.layout.size, "actions": game.actions}
        for interface in ("AEC", "Batch"):
            rows.append({"library": "Jinx", "game": name, "interface": interface, **sizes})
        plays += [play_aec(jinx_envs.env(game), seed), play_batch(game, games, seed)]
        if game.compact_units is not None:
            rows.append({**rows[-1], "game": f"{name}, compact"})
            plays.append(play_batch(game, games, seed, "compact"))
    for label in peers:
        peer = PEERS[label]
        rows.append(
            {"library": peer.library, "game": peer.game, "interface": peer.interface, "peer": label}
        )
        plays.append(peer.start(games, seed))
    runs = interleaved(plays, seconds, repeats)
    return [{**row, "runs": each} for row, each in zip(rows, runs, strict=True)]


def summarise(rows: list[dict[str, Any]], clock: str) -> list[dict[str, Any]]:
    """Adds each row's rate, and Jinx's ratios to the peers, which are taken round by round."""

    def rates(row: dict[str, Any]) -> list[float]:
        # A coarse CPU clock can read zero over a short run.
        return [r["decisions"] / (r[CLOCKS[clock]] or r["wall_seconds"]) for r in row["runs"]]

    peers = {row["peer"]: rates(row) for row in rows if "peer" in row}
    summaries = []
    for row in rows:
        own = rates(row)
        ratios = {
            label: spread([ours / theirs for ours, theirs in zip(own, other, strict=True)])
            for label, other in peers.items()
            if "peer" not in row and row["interface"] in PEERS[label].beside
        }
        cpu, wall = (sum(run[CLOCKS[each]] for run in row["runs"]) for each in ("cpu", "wall"))
        summaries.append(
            {**row, "decisions_per_second": spread(own), "ratios": ratios, "core_share": cpu / wall}
        )
    return summaries


def measure_throughput(
    names: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    *,
    games: int = 1024,
    seed: int = 0,
    seconds: float = 1.0,
    repeats: int = 5,
    clock: str = "wall",
    peers: bool = True,
) -> dict[str, Any]:
    """Times the named games (default: all) and the installed peers, on one core."""
    options = dict(options or {})
    names = checked_games(names, options)
    check_choice("clock", clock, tuple(CLOCKS))
    settings = checked_timing(options, games, seed, seconds, repeats)
    wanted = PEERS if peers else {}
    present = [label for label, peer in wanted.items() if peer.installed]
    missing = {f"{peer.library} {peer.game}" for peer in wanted.values() if not peer.installed}
    rows = summarise(isolated(race, names=names, peers=present, **settings), clock)
    return result("speed", {**settings, "clock": clock}, rows=rows, skipped=sorted(missing))
