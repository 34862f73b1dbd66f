"""A picture as a list of shapes, drawn once and shown as SVG or as pixels."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from html import escape
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

PAPER, INK, FAINT, RULE, WHITE = "#f7f4ec", "#22252b", "#6b6f76", "#d5d0c3", "#ffffff"
GOOD, EVIL, GOLD = "#2368b0", "#b8322a", "#d19a12"
SEAT_COLOURS = (
    *("#2368b0", "#c8501e", "#1d8461", "#9a4aa8", "#8a6d0b", "#c23a6b", "#14808f", "#5a55c4"),
    *("#5f7d1c", "#8c4a2f", "#3d5a73", "#a3348f", "#2f6b3a", "#b8322a", "#6b6f76", "#22252b"),
)

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]
_OVERSAMPLE = 2  # Pillow does not smooth the edges of shapes
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@cache
def _font(size: float, plain: bool) -> Any:
    """Pillow's own font is the same on every machine, but has only ASCII."""
    from PIL import ImageFont

    for name in () if plain else ("DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf"):
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 2] + ".."


class Picture:
    """Shapes in drawing order. Coordinates are pixels from the top left; None leaves a part out."""

    def __init__(self, width: int, height: int, title: str, background: str = PAPER) -> None:
        self.width, self.height, self.title = width, height, title
        self.shapes: list[tuple[Any, ...]] = []
        self.rect(0, 0, width, height, background)

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str | None,
        stroke: str | None = None,
        radius: float = 0,
        weight: float = 1,
    ) -> None:
        self.shapes.append(("rect", x, y, width, height, radius, fill, stroke, weight))

    def circle(
        self,
        x: float,
        y: float,
        radius: float,
        fill: str | None,
        stroke: str | None = None,
        weight: float = 1,
    ) -> None:
        self.rect(x - radius, y - radius, 2 * radius, 2 * radius, fill, stroke, radius, weight)

    def line(self, points: Sequence[Point], stroke: str, weight: float = 1) -> None:
        self.shapes.append(("line", tuple(points), stroke, weight))

    def polygon(self, points: Sequence[Point], fill: str) -> None:
        self.shapes.append(("polygon", tuple(points), fill))

    def arrow(self, start: Point, tip: Point, colour: str, weight: float = 2) -> None:
        angle = math.atan2(tip[1] - start[1], tip[0] - start[0])
        size = 5 + 2 * weight

        def behind(turn: float, length: float) -> Point:
            return tip[0] - length * math.cos(angle + turn), tip[1] - length * math.sin(
                angle + turn
            )

        self.line([start, behind(0, size * 0.8)], colour, weight)
        self.polygon([tip, behind(0.45, size), behind(-0.45, size)], colour)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 14,
        fill: str = INK,
        anchor: Anchor = "start",
        bold: bool = False,
    ) -> None:
        """One line of text, centred vertically on `y`."""
        line = _NOT_XML.sub("", " ".join(text.split()))
        self.shapes.append(("text", x, y, line, size, fill, anchor, bold))

    def svg(self) -> str:
        label = escape(_NOT_XML.sub("", self.title))
        head = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width} {self.height}" '
            f'width="{self.width}" height="{self.height}" role="img" '
            f'aria-label="{label}" font-family="Helvetica, Arial, sans-serif">'
        )
        return "\n".join([head, *map(_svg_shape, self.shapes), "</svg>"])

    def rgb(self) -> NDArray[np.uint8]:
        """The pixels, of shape (height, width, 3)."""
        from PIL import Image, ImageDraw

        image = Image.new("RGB", (self.width * _OVERSAMPLE, self.height * _OVERSAMPLE))
        pen = ImageDraw.Draw(image)
        for shape in self.shapes:
            _paint_shape(pen, shape)
        return np.array(image.reduce(_OVERSAMPLE))


def _svg_points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _svg_shape(shape: tuple[Any, ...]) -> str:
    match shape:
        case ("rect", x, y, width, height, radius, fill, stroke, weight):
            edge = f' stroke="{stroke}" stroke-width="{weight:g}"' if stroke else ""
            return (
                f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
                f'rx="{radius:.1f}" fill="{fill or "none"}"{edge}/>'
            )
        case ("line", points, stroke, weight):
            return (
                f'<polyline points="{_svg_points(points)}" fill="none" stroke="{stroke}" '
                f'stroke-width="{weight:g}" stroke-linejoin="round"/>'
            )
        case ("polygon", points, fill):
            return f'<polygon points="{_svg_points(points)}" fill="{fill}"/>'
    _, x, y, text, size, fill, anchor, bold = shape
    heavy = ' font-weight="bold"' if bold else ""
    return (
        f'<text x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size:g}" fill="{fill}" '
        f'text-anchor="{anchor}"{heavy}>{escape(text)}</text>'
    )


def _paint_shape(pen: Any, shape: tuple[Any, ...]) -> None:
    k = _OVERSAMPLE
    match shape:
        case ("rect", x, y, width, height, radius, fill, stroke, weight):
            box = (x * k, y * k, (x + width) * k, (y + height) * k)
            if fill or stroke:
                pen.rounded_rectangle(box, radius * k, fill, stroke, round(weight * k))
        case ("line", points, stroke, weight):
            pen.line([(x * k, y * k) for x, y in points], stroke, round(weight * k), "curve")
        case ("polygon", points, fill):
            pen.polygon([(x * k, y * k) for x, y in points], fill)
        case ("text", x, y, text, size, fill, anchor, bold):
            side = {"start": "l", "middle": "m", "end": "r"}[anchor]
            at = (x * k, (y + 0.35 * size) * k)
            font = _font(size * k, text.isascii())
            try:
                pen.text(at, text, fill, font, f"{side}s", stroke_width=0.6 if bold else 0)
            except TypeError:  # older releases of Pillow stroke only whole pixels
                pen.text(at, text, fill, font, f"{side}s", stroke_width=1)


def text_card(title: str, lines: Sequence[str]) -> Picture:
    """The picture of a game that draws none: the end of its text."""
    picture = Picture(640, 400, title)
    picture.text(24, 30, title, 20, bold=True)
    for row, line in enumerate(lines[-15:]):
        picture.text(24, 66 + 22 * row, shorten(line, 88))
    return picture
