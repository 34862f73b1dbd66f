"""The Djinn's auction."""

from jinx_envs.games.auction.game import Auction

__all__ = ["Auction"]
