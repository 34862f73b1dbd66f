"""The public path of `jinx_benchmarks.experiments.auction.effect`."""

from jinx_benchmarks.experiments.auction.effect import AuctionEffect, auction_effect

__all__ = ["AuctionEffect", "auction_effect"]
