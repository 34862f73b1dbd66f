"""A speed result as a bar chart, on a logarithmic scale."""

from collections.abc import Mapping
from math import ceil, floor, log10
from typing import Any

from jinx_envs.engine.picture import FAINT, GOOD, INK, RULE, WHITE, Picture

WIDTH, LEFT, RIGHT, ROW, PEER = 760, 270, 690, 24, "#9aa0a8"


def _short(rate: float) -> str:
    return f"{rate / 1e6:.3g} M" if rate >= 999_500 else f"{rate / 1e3:.3g} k"


def chart(result: Mapping[str, Any]) -> Picture:
    rows = result["rows"]
    batched = [row for row in rows if row["interface"] == "Batch" or row["library"] == "Pgx"]
    groups = {
        f"{result['settings']['games']:,} games at once": batched,
        "One game at a time": [row for row in rows if row not in batched],
    }
    low = floor(log10(min(row["decisions_per_second"]["min"] for row in rows)) - 0.1)
    high = ceil(log10(max(row["decisions_per_second"]["max"] for row in rows)))

    def x_of(rate: float) -> float:
        return LEFT + (RIGHT - LEFT) * (log10(rate) - low) / (high - low)

    bottom = 56 + ROW * (len(rows) + 3)
    picture = Picture(WIDTH, bottom + 36, "Decisions a second on one core", WHITE)
    picture.text(20, 26, "Decisions a second on one core", 18, bold=True)
    picture.text(WIDTH - 20, 26, "median and range; logarithmic scale", 12, FAINT, "end")
    for power in range(low, high + 1):
        picture.line([(x_of(10**power), 56), (x_of(10**power), bottom)], RULE)
        picture.text(x_of(10**power), bottom + 14, _short(10**power), 12, FAINT, "middle")
    y = 68.0
    for heading, group in groups.items():
        picture.text(20, y, heading, 14, bold=True)
        for row in sorted(group, key=lambda row: -row["decisions_per_second"]["median"]):
            y += ROW
            rate, own = row["decisions_per_second"], row["library"] == "Jinx"
            way = ", own choice" if "own choice" in row["interface"] else ""
            picture.text(LEFT - 12, y, f"{row['library']} {row['game']}{way}", 13, INK, "end")
            picture.rect(LEFT, y - 8, x_of(rate["median"]) - LEFT, 16, GOOD if own else PEER)
            picture.line([(x_of(rate["min"]), y), (x_of(rate["max"]), y)], INK, 1.5)
            picture.text(x_of(rate["max"]) + 8, y, _short(rate["median"]), 12)
        y += 1.5 * ROW
    return picture
