"""What the web table tells people, beyond a game's events: who won and why, and what was played."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jinx_envs.engine.events import Event


class Move(NamedTuple):
    when: str
    what: str
    decisions: int = 1


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def winner_takes_all(players: int, prize: str) -> str:
    """How `pay_winner` scores."""
    loss = "1" if players == 2 else f"1/{players - 1}"
    return f"The winner of {prize} gets 1 point, and each of the others loses {loss}."


class Narrator:
    """A game overrides what it can say better. Each `table` is a `Table` of that game."""

    def lines(self, table: Any, events: Sequence[Event]) -> list[str]:
        """A line for each of the events that one seat was told, from those events alone."""
        return [event.text for event in events]

    def moves(self, table: Any, seat: int) -> list[Move]:
        """A seat's moves so far, in words."""
        names = table.game.named_actions(seat, table.names)
        return [Move("", names[action]) for actor, action in table.decisions if actor == seat]

    def outcome(self, table: Any) -> str:
        """Who won a finished game, and why."""
        if table.truncated:
            return "Nobody wins, because the game reached its limit."
        best = max(table.returns)
        scores = zip(table.names, table.returns, strict=True)
        leaders = [name for name, score in scores if score > best - 1e-3]
        verb = "wins" if len(leaders) == 1 else "tie"
        return f"{listed(leaders)} {verb}, with the highest score: {best:g}."

    def scoring(self, table: Any, seat: int) -> str:
        """How a seat came by its score in a finished game."""
        return ""

    def truth(self, table: Any) -> list[dict[str, Any]]:
        """What each seat of a finished game really was, where its page has a place for that."""
        return []

    def chapters(self, table: Any) -> list[dict[str, Any]]:
        """A finished game with all revealed, for a page that shows it other than step by step."""
        return []
