"""Draws the auction's effect. It needs matplotlib."""

from collections.abc import Sequence
from io import BytesIO
from textwrap import shorten

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jinx_benchmarks.experiments.auction.effect import CAVEAT, AuctionEffect, Estimate, LotSales

GOOD, EVIL, AUCTION, PLAIN = "#2b6cb0", "#c8553d", "#b7791f", "#4a5568"


def _points(axes: Axes, at: Sequence[float], found: Sequence[Estimate], **style: str) -> None:
    below = [100 * max(each.value - each.low, 0) for each in found]
    above = [100 * max(each.high - each.value, 0) for each in found]
    values = [100 * each.value for each in found]
    axes.errorbar(at, values, [below, above], linestyle="", markersize=5)[0].update(style)
    axes.collections[-1].set_color(style["color"])


def _lots(shares: Axes, prices: Axes, lots: Sequence[LotSales]) -> None:
    lots = sorted(lots, key=lambda lot: (lot.to_good + lot.to_evil) / lot.offered)
    names, good = [lot.lot for lot in lots], [100 * lot.to_good / lot.offered for lot in lots]
    evil = [100 * lot.to_evil / lot.offered for lot in lots]
    shares.barh(names, good, color=GOOD, label="to good")
    shares.barh(names, evil, left=good, color=EVIL, label="to evil")
    shares.set(title="How often each lot sells", xlabel="% of its auctions", xlim=(0, 100))
    shares.legend(frameon=False, loc="lower right")
    prices.barh(names, [lot.mean_price or 0 for lot in lots], color=AUCTION)
    prices.set(title="Mean winning bid", xlabel="gold")


def draw(effect: AuctionEffect, kind: str) -> bytes:
    """The figure as a file of this kind: "png", "svg" or "pdf"."""
    heights = (3.2, max(1 + 0.2 * len(effect.lots), 2))
    figure = Figure(figsize=(10, sum(heights) + 0.6), layout="constrained")
    figure.suptitle(f"{shorten(effect.title, 50)}. {CAVEAT}", parse_math=False)
    grid = figure.add_gridspec(2, 2, height_ratios=heights)
    rates, change, shares, prices = (figure.add_subplot(grid[cell]) for cell in range(4))
    rows, sizes = effect.win_rates, [row.players for row in effect.win_rates]
    off, on = [row.without_auction for row in rows], [row.with_auction for row in rows]
    _points(rates, [n - 0.13 for n in sizes], off, color=PLAIN, marker="s", label="no auction")
    _points(rates, [n + 0.13 for n in sizes], on, color=AUCTION, marker="o", label="auction")
    rates.set(title="Good's wins, with 95% intervals", ylabel="% of games", ylim=(0, 100))
    rates.legend(frameon=False, ncols=2)
    _points(change, sizes, [row.difference for row in rows], color=AUCTION, marker="o")
    change.set(title="What the auction adds, on the same deals", ylabel="percentage points")
    for axes, even in ((rates, 50), (change, 0)):
        axes.axhline(even, color="#cbd5e0", zorder=0)
        axes.set(xticks=sizes, xlabel="players", xlim=(sizes[0] - 0.6, sizes[-1] + 0.6))
    _lots(shares, prices, effect.lots)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    image = BytesIO()
    figure.savefig(image, format=kind, dpi=130)
    return image.getvalue()
