"""The town square for a seat, and the Grimoire for a spectator."""

import math
import textwrap

from jinx_envs.engine import View
from jinx_envs.engine import picture as p
from jinx_envs.engine.picture import Picture, Point, shorten
from jinx_envs.games.clocktower.display import spectator
from jinx_envs.games.clocktower.display.text import madness, summary
from jinx_envs.games.clocktower.display.town_square import Square
from jinx_envs.games.clocktower.display.wording import TEAMS, clue, name_of
from jinx_envs.games.clocktower.model import events, parts
from jinx_envs.games.clocktower.model.terms import NONE

RADIUS, PANEL, LINE = 42, 290, 18
NIGHT_SKY, SHROUD, WHISPER = "#ccd2e6", "#b9b9b6", "#9a4aa8"
COLOURS = (p.GOOD, p.EVIL)
Note = tuple[str, str]  # words and their colour


def _between(start: Point, end: Point) -> tuple[Point, Point]:
    """The stretch of a line that lies between two tokens."""
    share = (RADIUS + 5) / math.dist(start, end)
    dx, dy = (end[0] - start[0]) * share, (end[1] - start[1]) * share
    return (start[0] + dx, start[1] + dy), (end[0] - dx, end[1] - dy)


def _tag(picture: Picture, x: float, y: float, words: str, colour: str) -> None:
    width = 6.2 * len(words) + 10
    picture.rect(x - width / 2, y - 8, width, 16, colour, radius=8)
    picture.text(x, y, words, 11, p.WHITE, "middle")


def _token(picture: Picture, view: View, square: Square, seat: int, at: Point) -> None:
    (x, y), state, dead = at, view.state, seat in square.dead
    role, colour = square.allies.get(seat, ""), p.EVIL if seat in square.allies else p.FAINT
    if state is not None:
        role, colour = name_of(state.character[seat]), COLOURS[state.evil >> seat & 1]
        dead = not state.alive >> seat & 1
    elif seat == view.seat:
        role, colour = name_of(square.character), COLOURS[square.evil]
    elif (read := square.grimoire.get(seat)) and read["character"] != NONE:
        role, colour = name_of(read["character"]), COLOURS[read["marks"] >> parts.IS_EVIL_MARK & 1]
    picture.circle(x, y, RADIUS, SHROUD if dead else p.WHITE, colour, 3 if role else 1)
    picture.text(x, y - 16, shorten(view.names[seat], 10), 12, p.INK, "middle", bold=True)
    picture.text(x, y, role or "?", 11 if len(role) < 12 else 10, colour, "middle")
    if seat in square.claims:
        ink = WHISPER if seat in square.confided else p.INK
        picture.text(x, y + 15, f'"{name_of(square.claims[seat])}"', 9.5, ink, "middle")
    if dead:
        words = "dead, no vote" if seat in square.votes_spent else "dead, 1 vote"
        _tag(picture, x, y + RADIUS - 4, words, p.INK)
    if square.nominee != NONE and seat in square.votes:
        yes = square.votes[seat]
        _tag(picture, x + RADIUS + 2, y - 28, "yes" if yes else "no", p.EVIL if yes else p.FAINT)
    if seat in (square.nominee, square.block):
        words = "nominee" if seat == square.nominee else "on the block"
        _tag(picture, x, y - RADIUS + 2, words, p.EVIL)


def _own_notes(view: View, square: Square, auction: bool) -> list[Note]:
    me = f"You are the {TEAMS[square.evil]} {name_of(square.character)}."
    notes = [(me, COLOURS[square.evil]), (summary(square.character), p.FAINT)]
    if auction:
        notes.append((f"{square.gold} gold{', and the lot' if square.holding else ''}", p.INK))
    notes += [(words, p.EVIL) for words in madness(square, view.names)]
    return notes + [(f"{k}. {clue(c, view.names)}", p.INK) for k, c in enumerate(square.clues, 1)]


def _secrets(view: View, auction: bool) -> list[Note]:
    lines = spectator.notes(view.state, view.names, auction)
    return [(words, p.INK if team == NONE else COLOURS[team]) for words, team in lines]


def _panel(picture: Picture, view: View, square: Square, auction: bool) -> None:
    left = picture.width - PANEL
    picture.rect(left, 0, PANEL, picture.height, p.WHITE)
    picture.text(left + 16, 28, square.time, 19, bold=True)
    notes = [(f"{square.living} of {square.players} alive", p.INK)]
    if view.over:
        won = square.winner != NONE
        notes.append((f"{TEAMS[square.winner].capitalize()} wins" if won else "Out of time", p.INK))
    elif square.nominee != NONE:
        notes.append((f"Votes: {sum(square.votes.values())} of {square.needed} needed", p.EVIL))
    if square.lot != NONE:
        notes.append((f"Lot: {name_of(square.lot)}", p.INK))
    if square.feared:
        notes.append(("The Fearmonger chose a new seat", p.INK))
    if view.state is None:
        notes += _own_notes(view, square, auction)
    else:
        notes += _secrets(view, auction)
    y = 58
    for words, colour in notes:
        for line in textwrap.wrap(words, 41):
            if y < picture.height - 52:
                picture.text(left + 16, y, line, 12.5, colour)
            y += LINE
        y += 4
    y = picture.height - 36
    picture.text(left + 16, y, "A character in quotes is a claim.", 11, p.FAINT)
    for x, words, colour in ((left + 16, "whisper", WHISPER), (left + 116, "nomination", p.EVIL)):
        picture.arrow((x, y + LINE), (x + 26, y + LINE), colour, 1.5)
        picture.text(x + 32, y + LINE, words, 11, p.FAINT)


def draw(view: View, auction: bool) -> Picture:
    square, n = Square(view), len(view.names)
    ring = max(220, 19 * n)
    middle = ring + RADIUS + 24
    title = "The town square" if view.state is None else "The Grimoire"
    sky = NIGHT_SKY if square.phase == events.NIGHT else p.PAPER
    picture = Picture(2 * middle + PANEL, 2 * middle, title, sky)
    picture.text(16, 24, title, 15, p.FAINT)
    picture.circle(middle, middle, ring, None, SHROUD, 1.5)
    # The viewer sits at the bottom, and the seats run clockwise.
    turns = [math.tau * (seat - (view.seat or 0)) / n for seat in range(n)]
    spots = [(middle - ring * math.sin(turn), middle + ring * math.cos(turn)) for turn in turns]
    for speaker, listener in square.whispers:
        picture.arrow(*_between(spots[speaker], spots[listener]), WHISPER, 1)
    if square.nominee not in (NONE, square.nominator):
        picture.arrow(*_between(spots[square.nominator], spots[square.nominee]), p.EVIL, 3)
    for seat, spot in enumerate(spots):
        _token(picture, view, square, seat, spot)
    _panel(picture, view, square, auction)
    return picture
