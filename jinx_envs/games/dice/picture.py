"""The board and its pieces, the latest roll, and each player's supply and score."""

import textwrap

import numpy as np

from jinx_envs.engine import Picture, View
from jinx_envs.engine.picture import FAINT, GOLD, INK, PAPER, RULE, SEAT_COLOURS, WHITE, shorten
from jinx_envs.games.dice.options import DiceOptions
from jinx_envs.games.dice.text import MARKS, by_seat, standings

WIDTH, HEIGHT = 760, 500
LEFT, TOP, SIDE = 76, 76, 372  # the squares
PANEL = 488
FELT, LIGHT, DARK = "#27594a", "#f3e7c9", "#e2cf9f"
# A face's pips, as places on a 3 by 3 grid.
PIPS = ((4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8))


def draw(o: DiceOptions, view: View, title: str) -> Picture:
    picture = Picture(WIDTH, HEIGHT, title)
    _draw_board(picture, o, view)
    _draw_roll(picture, view)
    _draw_players(picture, o, view)
    news = (event.text for event in reversed(view.events) if event.kind != "rolled")
    for row, line in enumerate(textwrap.wrap(next(news, ""), 100, max_lines=2)):
        picture.text(24, 476 + 15 * row, line, 13)
    return picture


def _die(picture: Picture, x: float, y: float, side: float, face: int, white: bool) -> None:
    body, pips = (WHITE, INK) if white else (INK, WHITE)
    picture.rect(x - side / 2, y - side / 2, side, side, body, FAINT, side / 6)
    for place in PIPS[face - 1]:
        down, across = divmod(place, 3)
        picture.circle(x + (across - 1) * side / 4, y + (down - 1) * side / 4, side / 11, pips)


def _piece(picture: Picture, x: float, y: float, radius: float, seat: int) -> None:
    picture.circle(x, y, radius, SEAT_COLOURS[seat])
    picture.circle(x, y, radius * 0.76, None, PAPER)
    picture.text(x, y, MARKS[seat], round(radius * 0.85), WHITE, "middle", bold=True)


def _draw_board(picture: Picture, o: DiceOptions, view: View) -> None:
    cell = SIDE / o.size
    picture.rect(LEFT - 56, TOP - 56, SIDE + 68, SIDE + 68, FELT, radius=14)
    for i in range(o.size):
        _die(picture, LEFT - 28, TOP + (i + 0.5) * cell, 32, i + 1, white=True)
        _die(picture, LEFT + (i + 0.5) * cell, TOP - 28, 32, i + 1, white=False)
        for j in range(o.size):
            picture.rect(LEFT + j * cell, TOP + i * cell, cell, cell, (LIGHT, DARK)[(i + j) % 2])
    for seat, row, column in np.argwhere(by_seat(view, "board")).tolist():
        _piece(picture, LEFT + (column + 0.5) * cell, TOP + (row + 0.5) * cell, cell * 0.36, seat)
    for row, column, label in _marked(view):
        x, y = LEFT + column * cell, TOP + row * cell
        picture.rect(x + 1, y + 1, cell - 2, cell - 2, None, GOLD, 4, 3)
        if label:
            picture.rect(x + 1, y + 1, 36, 14, GOLD, radius=4)
            picture.text(x + 19, y + 7, label, 11, INK, "middle")


def _marked(view: View) -> list[tuple[int, int, str]]:
    """The squares on offer, or else this round's latest landing."""
    if "dice" in view.fields and not view.over:
        white, black = view.fields["dice"].argmax(axis=1).tolist()
        return [(white, black, "place"), *([(black, white, "swap")] if white != black else [])]
    last = next(event for event in reversed(view.events) if event.kind in ("landed", "round"))
    return [(last["row"] - 1, last["column"] - 1, "")] if last.kind == "landed" else []


def _draw_roll(picture: Picture, view: View) -> None:
    roll = next(event for event in reversed(view.events) if event.kind in ("rolled", "opened"))
    _die(picture, PANEL + 28, 50, 56, roll["white"], white=True)
    _die(picture, PANEL + 94, 50, 56, roll["black"], white=False)
    picture.text(PANEL + 136, 40, "rolled by", 12, FAINT)
    name = shorten(view.names[roll["seat"]], 13)
    picture.text(PANEL + 136, 59, name, 14, SEAT_COLOURS[roll["seat"]], bold=True)


def _draw_players(picture: Picture, o: DiceOptions, view: View) -> None:
    for seat, (supply, won) in enumerate(standings(o, view)):
        y, colour = 98 + 61 * seat, SEAT_COLOURS[seat]
        moving = by_seat(view, "turn")[seat] and not view.over
        picture.rect(PANEL, y, 252, 55, WHITE, colour if moving else RULE, 8, 2 if moving else 1)
        _piece(picture, PANEL + 20, y + 18, 11, seat)
        picture.text(PANEL + 38, y + 18, shorten(view.names[seat], 13), 14, colour, bold=True)
        picture.text(PANEL + 242, y + 18, f"won {won} of {o.rounds_to_win}", 12, INK, "end")
        gap = min(17, 180 / o.pieces)
        for i in range(o.pieces):
            fill, edge = (colour, WHITE) if i < supply else (WHITE, RULE)
            picture.circle(PANEL + 17 + i * gap, y + 41, 7, fill, edge)
        if "rerolls" in view.fields and by_seat(view, "rerolls")[seat]:
            picture.text(PANEL + 242, y + 41, "reroll", 12, FAINT, "end")
