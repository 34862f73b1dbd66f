"""Settles games that people played, with the rules that the environments run."""

from jinx_envs.referee.auction import AuctionResult, auction_day, auction_file
from jinx_envs.referee.guess import GuessResult, guess_file, guess_round

__all__ = [
    "AuctionResult",
    "GuessResult",
    "auction_day",
    "auction_file",
    "guess_file",
    "guess_round",
]
