"""The auction in words."""

from collections.abc import Sequence

from jinx_envs.engine import Event
from jinx_envs.games.auction.bids import NO_WINNER
from jinx_envs.games.auction.options import AuctionOptions
from jinx_envs.games.auction.state import TEAMS

OUTCOMES = {1: "Good wins the game.", -1: "Evil wins the game.", 0: "The teams draw."}
_REVEALS = {
    "none": "You learn only whether you won, and how much gold you have left.",
    "winner": "After each day everyone learns who won, but only you know your bid and your gold.",
    "bids": "After each day everyone sees all the bids, but not who got theirs back.",
}


def describe(event: Event, names: Sequence[str]) -> str:
    who = names[event["seat"]] if "seat" in event.values else ""
    match event.kind:
        case "team":
            return f"{who} is {TEAMS[event['evil']]}."
        case "lot":
            return f"Day {event['day']}: the lot is worth {event['value']}."
        case "bid":
            return f"{who} bids {event['gold']}." if event["gold"] else f"{who} passes."
        case "shown":
            return f"  {who}: {event['gold'] or 'pass'}"
        case "sold":
            winner = "nobody" if event["winner"] == NO_WINNER else names[event["winner"]]
            return f"The lot goes to {winner}."
        case "result":
            fate = "wins the lot" if event["won"] else "does not win"
            return f"{who} {fate}, pays {event['paid']} and has {event['left']} gold left."
    return OUTCOMES[event["lead"]]


def how_to_play(o: AuctionOptions) -> str:
    days = "on one day" if o.days == 1 else f"on each of {o.days} days"
    lines = [
        f"Each of {o.players} players has {o.gold} gold for the whole game, and bids in secret "
        f"for a lot {days}. A bid of 0 is a pass.",
        "The lot goes to the highest bid that only one player made. Losing bids are paid too.",
    ]
    if o.evil:
        lines.append(
            f"Evil players: {o.evil}. They know each other, while a good player is told of nobody "
            "else. An evil bid costs nothing if anyone else bid the same."
        )
    goal = (
        "The team whose lots are worth more in all wins. Leftover gold is worth nothing."
        if o.payoff == "team"
        else "You score the value of the lots you win, less the gold you pay."
    )
    return "\n".join([*lines, _REVEALS[o.reveal], goal])
