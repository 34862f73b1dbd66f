"""Speed results as tables of text, with the notes that belong under them."""

from collections.abc import Mapping
from typing import Any

from jinx_envs.engine.extras import install_line

Table = tuple[list[str], list[list[str]]]
_BUSY = 0.9  # below this share of a core, other programs have bent the wall-clock figures


def _ranged(figure: Mapping[str, float], form: str) -> str:
    middle, low, high = (format(figure[key], form) for key in ("median", "min", "max"))
    return f"{middle} ({low} to {high})"


def _rate(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.0f}"


def _throughput(rows: list[dict[str, Any]]) -> Table:
    peers = list(dict.fromkeys(label for row in rows for label in row["ratios"]))
    header = ["Library", "Game", "Interface", "Decisions a second", "Range"]
    cells = []
    for row in rows:
        rate, ratios = row["decisions_per_second"], row["ratios"]
        cells.append(
            [
                row["library"],
                row["game"] + (f", {row['players']} players" if "players" in row else ""),
                row["interface"],
                _rate(rate["median"]),
                f"{_rate(rate['min'])} to {_rate(rate['max'])}",
                *(f"{ratios[peer]['median']:,.2f}" if peer in ratios else "" for peer in peers),
            ]
        )
    return [*header, *(f"x {peer}" for peer in peers)], cells


def _memory(rows: list[dict[str, Any]]) -> Table:
    sizes = ("start_bytes", "peak_bytes", "growth_bytes")
    return ["Game", "Decisions", "At the start, MiB", "Peak, MiB", "Growth, MiB"], [
        [row["game"], f"{row['decisions']:,}", *(f"{row[key] / 2**20:.1f}" for key in sizes)]
        for row in rows
    ]


def _startup(rows: list[dict[str, Any]]) -> Table:
    return ["Game", "Interface", "Empty cache, s", "Warm cache, s"], [
        [r["game"], r["interface"], f"{r['cold_seconds']:.1f}", _ranged(r["warm_seconds"], ".2f")]
        for r in rows
    ]


def _scaling(rows: list[dict[str, Any]]) -> Table:
    header = [
        "Game",
        "Two threads, decisions a second",
        "x one thread",
        "Ten times the games, x time",
    ]
    return header, [
        [
            row["game"],
            _rate(row["two_threads"]["median"]),
            *(_ranged(row[key], ".2f") for key in ("thread_gain", "tenfold_time")),
        ]
        for row in rows
    ]


def _training(rows: list[dict[str, Any]]) -> Table:
    header = ["Game", "Hidden", "Native", "MaskablePPO", "x MaskablePPO", "Dense products alone"]
    return [
        *header,
        "Native, x on two threads",
        "MaskablePPO against random",
        "The VecEnv's share",
    ], [
        [
            row["game"],
            " x ".join(map(str, row["self_play"]["hidden"])),
            *(_rate(row["self_play"][learner]["median"]) for learner in ("native", "sb3")),
            _ranged(row["self_play"]["ratio"], ".1f"),
            _rate(row["self_play"]["products"]["median"]),
            _ranged(row["thread_gain"], ".2f"),
            _rate(row["steps_per_second"]["median"]),
            _ranged(row["env_share"], ".1%"),
        ]
        for row in rows
    ]


def _networks(rows: list[dict[str, Any]]) -> Table:
    return ["Game", "Network", "Games a second", "x dense"], [
        [
            r["game"],
            r["network"],
            _rate(r["games_per_second"]["median"]),
            _ranged(r["ratio"], ".2f"),
        ]
        for r in rows
    ]


def _convergence(rows: list[dict[str, Any]]) -> Table:
    return ["Seed", "Learner", "CPU seconds", "Decisions", "Exact gain"], [
        [
            str(row["seed"]),
            label,
            "not reached" if row[key]["seconds"] is None else f"{row[key]['seconds']:.1f}",
            f"{row[key]['steps']:,}",
            f"{row[key]['gain']:.4f}",
        ]
        for row in rows
        for key, label in (("native", "native"), ("sb3", "MaskablePPO"))
    ]


def _comparison(rows: list[dict[str, Any]]) -> Table:
    return ["Game", "Interface", "Decisions a second", "In the other checkout", "x the other"], [
        [
            row["game"],
            row["interface"],
            *(_rate(row[side]["median"]) for side in ("ours", "theirs")),
            _ranged(row["ratio"], ".2f"),
        ]
        for row in rows
    ]


def table(result: Mapping[str, Any]) -> Table:
    """The header and rows for a result of any of the measurements."""
    tables = {
        "jinx-speed": _throughput,
        "jinx-memory": _memory,
        "jinx-startup": _startup,
        "jinx-scaling": _scaling,
        "jinx-training": _training,
        "jinx-networks": _networks,
        "jinx-convergence": _convergence,
        "jinx-comparison": _comparison,
    }
    return tables[result["format"]](result["rows"])


def notes(result: Mapping[str, Any]) -> list[str]:
    machine, settings = result["machine"], dict(result["settings"])
    settings = {**settings.pop("options"), **settings}
    held = "pinned to one" if machine["pinned"] else "not pinned"
    lines = [
        f"Settings: {', '.join(f'{key}={value}' for key, value in settings.items())}.",
        f"Machine: {machine['processor']}, {machine['system']}, {machine['cores']} cores, {held}.",
        f"Versions: {', '.join(f'{name} {v}' for name, v in result['versions'].items())}.",
    ]
    share = min(row.get("core_share", 1) for row in result["rows"])
    if share < _BUSY:
        lines.append(f"The machine was busy: one contender had only {share:.0%} of its core.")
    if result.get("skipped"):
        lines.append(
            f"Skipped {', '.join(result['skipped'])}; "
            f"in your clone of Jinx, run: {install_line('peers')}"
        )
    return lines


def markdown(result: Mapping[str, Any]) -> str:
    header, rows = table(result)
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    return "\n".join([*lines, "", *notes(result)])
