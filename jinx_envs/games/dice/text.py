"""The board game in words."""

from collections.abc import Sequence

import numpy as np

from jinx_envs.engine import Event, Floats, View
from jinx_envs.games.dice.board import JINX, LINE, PLACED, RAN_OUT
from jinx_envs.games.dice.options import DiceOptions
from jinx_envs.games.dice.state import NO_SEAT

MARKS = "ABCDEF"  # by seat
_ENDINGS = {
    PLACED: ".",
    JINX: ": a Jinx! All their pieces leave the board.",
    LINE: ": three in a line.",
    RAN_OUT: ": their last piece and no line, so all their pieces leave the board.",
}


def by_seat(view: View, field: str) -> Floats:
    """A field with its rows in real seat order."""
    return np.roll(view.fields[field], view.seat or 0, axis=0)


def standings(o: DiceOptions, view: View) -> list[tuple[int, int]]:
    """Each seat's pieces in hand and rounds won."""
    rows = zip(by_seat(view, "supply"), by_seat(view, "won"), strict=True)
    return [(round(supply * o.pieces), round(won * o.rounds_to_win)) for supply, won in rows]


def describe(event: Event, names: Sequence[str]) -> str:
    name = names[event["seat"]]
    match event.kind:
        case "opened":
            return f"{name} rolls {event['white'] + event['black']} for the start."
        case "round":
            return f"Round {event['round']}: {name} starts."
        case "rolled":
            verb = "rerolls:" if event["again"] else "rolls"
            return f"{name} {verb} white {event['white']}, black {event['black']}."
        case "landed":
            verb = "swaps and lands" if event["swapped"] else "lands"
            victim = event["victim"]
            bump = "" if victim == NO_SEAT else f", replacing {names[victim]}'s piece"
            square = f"row {event['row']}, column {event['column']}"
            return f"{name} {verb} on {square}{bump}{_ENDINGS[event['outcome']]}"
        case "won_round":
            return f"{name} wins the round, and has won {event['rounds']}."
    return f"{name} wins the match."


def status(o: DiceOptions, view: View, choice: bool) -> str:
    board = by_seat(view, "board")
    marks = np.where(board.any(axis=0), np.array(list(MARKS))[board.argmax(axis=0)], ".")
    lines = ["  " + " ".join(map(str, range(1, o.size + 1)))]
    lines += [f"{row} {' '.join(squares)}" for row, squares in enumerate(marks, 1)]
    for seat, (supply, won) in enumerate(standings(o, view)):
        reroll = ", reroll unused" if choice and by_seat(view, "rerolls")[seat] else ""
        score = f"{won} of {o.rounds_to_win} rounds"
        lines.append(f"{MARKS[seat]} is {view.names[seat]}: {supply} in hand, {score}{reroll}")
    if view.deciding:
        lines.append(_question(view) if choice else "Roll the dice.")
    return "\n".join(lines)


def _question(view: View) -> str:
    white, black = view.fields["dice"].argmax(axis=1) + 1
    offers = (
        f"place (row {white}, column {black})",
        f"swap (row {black}, column {white})",
        "reroll",
    )
    legal = [offer for offer, allowed in zip(offers, view.action_mask[1:], strict=True) if allowed]
    return f"Choose: {' or '.join(legal)}."


def how_to_play(o: DiceOptions, choice: bool) -> str:
    lines = [
        f"{o.players} players have {o.pieces} pieces each and share a {o.size} by {o.size} board.",
        "On your turn the white die gives a row and the black die a column. Your piece goes there, "
        "and sends an opponent's piece on that square back to its owner.",
        "Landing on your own piece is a Jinx: you take back all your pieces. You also take them "
        "back if your last one makes no line.",
        "Three adjacent pieces in a straight or diagonal line win a round, and the first to "
        f"{o.rounds_to_win} wins the match.",
    ]
    if choice:
        lines.append(
            "After a roll you may place as rolled, swap row and column, or, once a round, reroll."
        )
    return "\n".join(lines)
