"""What a seat sees of the number game. Row 0 is the observer; the others follow clockwise."""

from jinx_envs.engine import Field, Floats, has, rule, seat_after, steps_to
from jinx_envs.games.guess.options import GuessOptions
from jinx_envs.games.guess.state import Entries, State
from jinx_envs.games.guess.steals import NO_SEAT


def _entry_fields(prefix: str, rows: int, o: GuessOptions, whose: str) -> list[Field]:
    targets = o.players if o.tiers else 0
    return [
        Field(f"{prefix}entered", (rows,), f"whether a number was given, {whose}"),
        Field(f"{prefix}number", (rows,), "that number, from 0 at `low` to 1 at `high`"),
        Field(f"{prefix}move", (rows, 2 * o.tiers), "its move, one-hot, once given"),
        Field(f"{prefix}target", (rows, targets), "its target, one-hot"),
    ]


def fields(o: GuessOptions) -> list[Field]:
    rows = o.players if o.submission == "open" else 1
    return [
        Field("stage", (2,), "one-hot: a number is due, a move is due; zeros at the end"),
        Field("round", (1,), "the share of the rounds that are finished"),
        *_entry_fields("", rows, o, "this round; only the observer's row when sealed"),
        *_entry_fields("last_", o.players, o, "in the last finished round"),
        Field("last_secret", (1,), "that round's secret, scaled as a number"),
        Field("last_winner", (o.players,), "its winner, one-hot"),
        Field("last_win", (o.tiers + 1,), "the tier of that win, one-hot"),
        Field("won", (o.players,), "rounds won, as a share of `rounds`"),
    ]


def exposed_fields(o: GuessOptions) -> list[Field]:
    return [
        Field("secret", (1,), "this round's secret, scaled as a number"),
        Field("order", (o.players,), "each seat's place in the tie order, from 0 to 1"),
    ]


@rule
def _scaled(s: State, number: int) -> float:
    return number / max(s.numbers - 1, 1)


@rule
def _write_entries(s: State, entries: Entries, seat: int, rows: int, out: Floats, at: int) -> int:
    moves, targets = 2 * s.tiers, s.players if s.tiers else 0
    for row in range(rows if entries.numbered else 0):
        other = seat_after(seat, row, s.players)
        if has(entries.numbered, other):
            out[at + row] = 1
            out[at + rows + row] = _scaled(s, entries.number[other])
        if has(entries.moved, other):
            out[at + 2 * rows + row * moves + entries.move[other]] = 1
            if entries.target[other] != NO_SEAT:
                steps = steps_to(seat, entries.target[other], s.players)
                out[at + (2 + moves) * rows + row * targets + steps] = 1
    return at + (2 + moves + targets) * rows


@rule
def observe(s: State, seat: int, out: Floats) -> int:
    n = s.players
    if s.round < s.rounds:
        out[s.stage] = 1
    at = _write_entries(s, s.now, seat, n if s.open else 1, out, 3)
    at = _write_entries(s, s.last, seat, n, out, at)
    if s.round:
        out[2] = s.round / s.rounds
        out[at] = _scaled(s, s.last.secret)
        if s.last_winner != NO_SEAT:
            out[at + 1 + steps_to(seat, s.last_winner, n)] = 1
            out[at + 1 + n + s.last_win] = 1
        for row in range(n):
            out[at + 2 + n + s.tiers + row] = s.won[seat_after(seat, row, n)] / s.rounds
    return at + 2 + 2 * n + s.tiers


@rule
def expose(s: State, out: Floats) -> int:
    out[0] = _scaled(s, s.now.secret)
    for seat in range(s.players):
        out[1 + seat] = s.order[seat] / (s.players - 1)
    return 1 + s.players
