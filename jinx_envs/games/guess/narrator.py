"""The number game as the web table tells it, with ties called ties."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from jinx_envs.engine import Event
from jinx_envs.engine.narration import Narrator, counted, listed, winner_takes_all
from jinx_envs.games.guess.steals import NO_SEAT
from jinx_envs.games.guess.text import win_name


def _first_holder(table: Any, secret: int, entries: Sequence[Event], held: Event) -> str:
    gaps = {e["seat"]: abs(e["number"] - secret) for e in entries if not e["forfeit"]}
    name, gap = table.names[held["seat"]], gaps[held["seat"]]
    tied = [table.names[seat] for seat, other in gaps.items() if other == gap]
    if len(tied) == 1:
        nearer = any(abs(e["number"] - secret) <= gap for e in entries if e["forfeit"])
        closest = "closest of those who did not forfeit" if nearer else "closest"
        return f"{name} is {closest if gap else 'exactly right'}"
    open_entries = table.game.options.submission == "open"
    how = f"{name} entered first" if open_entries else f"a random draw favours {name}"
    return f"{listed(tied)} are {'equally close' if gap else 'exactly right'}, and {how}"


class GuessNarrator(Narrator):
    def lines(self, table: Any, events: Sequence[Event]) -> list[str]:
        lines, secret = super().lines(table, events), 0
        entries: list[Event] = []
        for at, event in enumerate(events):
            if event.kind == "revealed":
                secret, entries = event["secret"], []
            elif event.kind == "entry":
                entries.append(event)
            elif event.kind == "held" and event["victim"] == NO_SEAT:
                first = _first_holder(table, secret, entries, event)
                if not first.endswith((" is closest", " is exactly right")):
                    lines[at] = f"{first}: a Normal Win."
        return lines

    def outcome(self, table: Any) -> str:
        told, rounds = table.history(None), table.game.options.rounds
        wins = Counter(e["winner"] for e in told if e.kind == "result" and e["winner"] != NO_SEAT)
        if not wins:
            return "Nobody wins, because everyone forfeited."
        if rounds == 1:
            return self._only_round(table, told)
        most = max(wins.values())
        leaders = [table.names[seat] for seat in sorted(wins) if wins[seat] == most]
        verb = "wins, with" if len(leaders) == 1 else "tie, each with"
        return f"{listed(leaders)} {verb} the most rounds: {most} of {rounds}."

    def _only_round(self, table: Any, told: Sequence[Event]) -> str:
        (secret,) = (event["secret"] for event in told if event.kind == "revealed")
        first, *steals = (event for event in told if event.kind == "held")
        entries = [event for event in told if event.kind == "entry"]
        story = f"the secret is {secret}. {_first_holder(table, secret, entries, first)}"
        for link, steal in enumerate(steals):
            deed = (
                f"steals it as a {win_name(steal['win'])}" if steal["win"] else "breaks the shield"
            )
            story += f", {'and then' if link else 'but'} {table.names[steal['seat']]} {deed}"
        return f"{table.names[[first, *steals][-1]['seat']]} wins: {story}."

    def scoring(self, table: Any, seat: int) -> str:
        rule, rounds = winner_takes_all(table.game.players, "a round"), table.game.options.rounds
        won = sum(e.kind == "result" and e["winner"] == seat for e in table.history(seat))
        return rule if rounds == 1 else f"{rule} You won {counted(won, 'round')} of {rounds}."
