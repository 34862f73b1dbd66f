"""The number line, each seat's entry, and the chain of steals."""

from collections.abc import Sequence

from jinx_envs.engine import Event, Picture, View
from jinx_envs.engine.picture import FAINT, GOLD, INK, RULE, SEAT_COLOURS, WHITE, shorten
from jinx_envs.games.guess.options import GuessOptions
from jinx_envs.games.guess.steals import MOVES, NO_SEAT, shield_tier
from jinx_envs.games.guess.text import move_name, win_name

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 150, 540, 96, 32


def _round_to_show(events: Sequence[Event]) -> Sequence[Event]:
    """The present round, or the one before while nothing has been entered in it."""
    starts = [i for i, event in enumerate(events) if event.kind == "round"]
    begun = any(event.kind == "guessed" for event in events[starts[-1] :])
    return events[starts[-1] :] if begun or len(starts) == 1 else events[starts[-2] : starts[-1]]


def draw(o: GuessOptions, view: View) -> Picture:
    events = _round_to_show(view.events)
    bottom = TOP + ROW * o.players
    picture = Picture(WIDTH, bottom + 124, "The Jinx number game")
    names = [shorten(name, 12) for name in view.names]
    picture.text(24, 30, "The Jinx number game", 20, bold=True)
    watcher = "spectator" if view.seat is None else f"{names[view.seat]}'s view"
    heading = f"round {events[0]['round']} of {o.rounds}, {watcher}"
    picture.text(WIDTH - 24, 30, heading, 13, FAINT, "end")

    # Long numbers would otherwise cover the names and the moves.
    inset = 4 * max(len(str(o.low)) - 3, len(str(o.high)) - 3, 0)

    def x_of(number: int) -> float:
        share = (number - o.low) / (o.numbers - 1) if o.numbers > 1 else 0.5
        return LEFT + inset + (RIGHT - LEFT - 2 * inset) * share

    picture.line([(LEFT, bottom), (RIGHT, bottom)], INK, 2)
    for number in sorted({o.low + (o.numbers - 1) * k // 4 for k in range(5)}):
        picture.line([(x_of(number), bottom), (x_of(number), bottom + 6)], INK)
        picture.text(x_of(number), bottom + 17, str(number), 12, FAINT, "middle")
    for secret in {event["secret"] for event in events if "secret" in event.values}:
        picture.line([(x_of(secret), TOP - 20), (x_of(secret), bottom)], GOLD, 3)
        picture.text(x_of(secret), TOP - 32, f"secret {secret}", 14, INK, "middle", bold=True)

    for seat, name in enumerate(names):
        entry: dict[str, int] = {}
        for event in events:
            if event.kind in ("guessed", "moved", "entry") and event["seat"] == seat:
                entry.update(event.values)
        y = TOP + ROW * seat + 8
        colour = FAINT if entry.get("forfeit") else SEAT_COLOURS[seat]
        picture.text(24, y, name, 14, colour, bold=seat == view.seat)
        picture.line([(LEFT, y), (RIGHT, y)], RULE)
        if "number" not in entry:
            hidden = o.submission == "sealed" and view.seat not in (None, seat)
            picture.text(RIGHT + 36, y, "sealed" if hidden else "to enter", 13, FAINT)
            continue
        x, half = x_of(entry["number"]), 8 + 4 * len(str(entry["number"]))
        if shield_tier(entry.get("move", 0)):
            picture.rect(x - half - 4, y - 14, 2 * half + 8, 28, WHITE, colour, 14, 2)
        picture.rect(x - half, y - 10, 2 * half, 20, colour, radius=10)
        picture.text(x, y, str(entry["number"]), 12, WHITE, "middle", bold=True)
        if "move" in entry:
            move = move_name(entry["move"], entry["target"], names)
            move = f"{MOVES[entry['move']]} self: forfeit" if entry.get("forfeit") else move
            picture.text(RIGHT + 36, y, move, 13, colour)
    _draw_chain(picture, events, names, bottom + 52)
    return picture


def _draw_chain(picture: Picture, events: Sequence[Event], names: Sequence[str], y: int) -> None:
    chain = [event for event in events if event.kind == "held"]
    if any(event.kind == "result" and event["winner"] == NO_SEAT for event in events):
        picture.text(24, y + 24, "Everyone forfeits: nobody wins.", 15)
    for link, event in enumerate(chain):
        x, colour = 24 + 122 * link, SEAT_COLOURS[event["seat"]]
        won = link == len(chain) - 1
        if link:
            picture.arrow((x - 18, y + 24), (x - 2, y + 24), INK)
        picture.rect(x, y, 102, 48, colour if won else WHITE, colour, 8, 2)
        ink = WHITE if won else colour
        picture.text(x + 51, y + 16, names[event["seat"]], 13, ink, "middle", bold=True)
        win = "exact guess" if event["exact"] else win_name(event["win"])
        picture.text(x + 51, y + 34, win, 12, ink, "middle")
