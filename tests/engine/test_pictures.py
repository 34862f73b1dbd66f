from xml.etree import ElementTree

import pytest
from PIL import ImageFont

from jinx_envs import Table
from jinx_envs.engine import Picture
from jinx_envs.games import GAMES


def words(svg):
    root = ElementTree.fromstring(svg.encode())
    assert {e.tag.partition("}")[2] for e in root} <= {"rect", "text", "polyline", "polygon"}
    return [element.text for element in root if element.text]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("<script>", "<script>"),
        ("</text><a>", "</text><a>"),
        ("\"&amp;'", "\"&amp;'"),
        ("a\x00b\nc", r"a\x00b\nc"),
        ("李雷", "李雷"),
        ("W" * 500, "WWWWWWWWWW.."),
    ],
    ids=["tag", "closing tag", "entity", "control", "chinese", "long"],
)
def test_a_name_stays_text(name, shown):
    table = Table("guess", players=2, names=[name, "Bo"])
    table.reset(0)
    for action in (1, 2, 301, 304):
        table.play(table.seat, action)
    assert {shown, f"jinx {shown}"} <= set(words(table.svg(None)))
    assert table.rgb(0).ndim == 3


@pytest.mark.parametrize("game", list(GAMES))
def test_every_game_is_drawn_in_pixels(game):
    table = Table(game, compiled=False)
    table.reset(0)
    for _ in range(3):
        table.play(table.seat, table.observe(table.seat)[1].argmax())
    for seat in (None, 0):
        assert len(set(table.rgb(seat)[..., 0].ravel().tolist())) > 50


def test_a_title_stays_text():
    svg = Picture(9, 9, '"><a>\x00').svg()
    assert ElementTree.fromstring(svg).get("aria-label") == '"><a>'


def test_pixels_land_where_the_shape_is():
    picture = Picture(20, 10, "", background="#000000")
    picture.rect(10, 0, 10, 10, "#ff0000")
    pixels = picture.rgb()
    assert pixels.shape == (10, 20, 3)
    assert (pixels[5, 4].tolist(), pixels[5, 15].tolist()) == ([0, 0, 0], [255, 0, 0])


def test_a_name_sends_no_control_codes_to_a_terminal():
    table = Table("guess", players=2, names=["\x1b[2JAda\r\ud800", "Bo"])
    table.reset(0)
    table.play(0, 5)
    assert table.text(0) == "Round 1.\n" + r"\x1b[2JAda\r\ud800 guesses 5."


def test_accented_letters_are_drawn_and_not_boxed():
    try:
        ImageFont.truetype("DejaVuSans.ttf")
    except OSError:
        pytest.skip("DejaVu Sans is not installed")
    pictures = [Picture(40, 40, ""), Picture(40, 40, "")]
    for picture, letter in zip(pictures, "ëж", strict=True):
        picture.text(10, 20, letter, 20)
    assert (pictures[0].rgb() != pictures[1].rgb()).any()
