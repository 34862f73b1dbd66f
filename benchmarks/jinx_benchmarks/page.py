"""A report as one HTML file that needs no other file and no network."""

import base64
import re
from collections.abc import Sequence
from html import escape
from io import BytesIO
from math import ceil, floor
from typing import TYPE_CHECKING, NamedTuple

from jinx_envs.engine.files import PathLike, write_atomically
from jinx_envs.engine.picture import Picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff;
       max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h2 { margin-top: 2rem; font-size: 1.2rem }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem 1.5rem .3rem 0; text-align: left; border-bottom: 1px solid #d5dae1 }
td span { display: inline-block; white-space: nowrap; color: #4d5868 }
td:nth-child(2):last-child { overflow-wrap: anywhere; white-space: pre-line;
                             unicode-bidi: plaintext; text-align: start }
figure { margin: 1rem 0 }
img { width: 100% }
figcaption { color: #4d5868; font-size: .9rem }
.warning { padding: .6rem .9rem; background: #fdf3dc; border-left: 4px solid #d19a12 }
.heat th, .heat td { padding: .45rem .6rem; text-align: center; border: 2px solid #fff }
.heat th { min-width: 4.4rem; max-width: 9rem; overflow-wrap: anywhere }
.heat tbody th { text-align: right }
.heat small { display: block; font-size: .75rem }
.spans { display: grid; grid-template-columns: fit-content(40%) 1fr auto; gap: 0 .8rem;
         margin: 1.5rem 0; font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
.spans > * { padding: .2rem 0 }
.spans .track { position: relative;
                background: linear-gradient(#d5dae1 0 0) center / 100% 1px no-repeat }
.spans i { position: absolute; top: 50%; height: 4px; margin-top: -2px; background: #4d5868 }
.spans i + i { width: 10px; height: 10px; margin: -5px; border-radius: 50% }
.spans .marked { font-weight: 600; color: #1f63b5 }
.spans .marked i { background: #1f63b5 }
.spans .axis { grid-column: 2; display: flex; justify-content: space-between; font-size: .8rem }
details { border-top: 1px solid #d5dae1; padding: .5rem 0 }
summary { cursor: pointer }
.controls { display: flex; gap: .6rem; margin: .7rem 0 }
.controls input { flex: 1; min-width: 0 }
button { font: inherit; padding: .5rem .9rem }
.frame svg { display: block; max-width: 100%; height: auto; margin: .4rem 0 }
.frame p { white-space: pre-line; margin: .4rem 0; min-height: 4.5em }
@media (max-width: 30rem) {
  table { font-size: .85rem }
  th, td { padding-right: .7rem }
  td span { font-size: .7rem }
  td:first-child { min-width: 5.5rem; overflow-wrap: anywhere }
  .heat th, .heat td { padding: .4rem .25rem }
}
"""
_SCRIPT = """
for (const game of document.querySelectorAll(".stepper")) {
  const frames = game.querySelectorAll(".frame"), slider = game.querySelector("input");
  const [back, next] = game.querySelectorAll("button");
  const move = by => {
    slider.valueAsNumber += by;
    frames.forEach((frame, at) => { frame.hidden = at !== slider.valueAsNumber; });
  };
  back.onclick = () => move(-1);
  next.onclick = () => move(1);
  slider.oninput = () => move(0);
  game.onkeydown = event => {
    const far = frames.length;
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -far, End: far }[event.key];
    if (by && !event.altKey && !event.metaKey) { event.preventDefault(); move(by); }
  };
  move(0);
}
"""
_INTERVAL = re.compile(r"\([-+\d.%]+ to [-+\d.%]+\)")
_ABOVE, _BELOW = "70 140 220", "235 130 50"  # light enough for dark text


class Shade(NamedTuple):
    """A heat map's cell. Its `level` runs from -1, orange, through white to 1, blue."""

    text: str
    note: str
    level: float


class Span(NamedTuple):
    """A share from 0 to 1, with its interval."""

    label: str
    value: float
    low: float
    high: float
    marked: bool = False


class Frame(NamedTuple):
    label: str
    picture: Picture
    text: str


class Page:
    """Collects a page from top to bottom. Whatever it is given shows as text, never as markup."""

    def __init__(self, title: str) -> None:
        self.title = title
        self._parts = [_tag("h1", title)]
        self._steps = False

    def heading(self, text: str) -> None:
        self._parts.append(_tag("h2", text))

    def paragraph(self, text: str) -> None:
        self._parts.append(_tag("p", text))

    def warning(self, text: str) -> None:
        self._parts.append(f'<p class="warning">{escape(text)}</p>')

    def table(self, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        body = "\n".join(_row("td", row) for row in rows)
        body = _INTERVAL.sub(r"<span>\g<0></span>", body)  # so that it stays on one line
        self._parts.append(_table("table", header, body))

    def heat_map(self, names: Sequence[str], cells: Sequence[Sequence[Shade | None]]) -> None:
        """A square table, with the same names along both sides."""
        body = "\n".join(
            f'<tr><th scope="row">{escape(name)}</th>{"".join(map(_shaded, row))}</tr>'
            for name, row in zip(names, cells, strict=True)
        )
        self._parts.append(_table("table heat", ["", *names], body))

    def spans(self, spans: Sequence[Span]) -> None:
        """A chart with a dot and a bar on each line. It is all text, so it reflows on a phone."""
        least = floor(20 * min(span.low for span in spans)) / 20
        most = max(ceil(20 * max(span.high for span in spans)) / 20, least + 0.05)
        lines = []
        for label, value, low, high, marked in spans:
            dot, start, stop = ((at - least) / (most - least) for at in (value, low, high))
            kind = "marked" * marked
            lines.append(
                f'<div class="{kind}">{escape(label)}</div><div class="track {kind}">'
                f'<i style="left: {start:.2%}; width: {stop - start:.2%}"></i>'
                f'<i style="left: {dot:.2%}"></i></div><div class="{kind}">{value:.1%}</div>'
            )
        lines.append(f'<div class="axis"><span>{least:.0%}</span><span>{most:.0%}</span></div>')
        self._parts.append(f'<div class="spans">{"".join(lines)}</div>')

    def stepper(self, title: str, frames: Sequence[Frame], unfolded: bool = False) -> None:
        """Frames shown one at a time. Without scripts, they all show."""
        self._steps = True
        shown = "\n".join(
            f'<div class="frame">{_tag("strong", label)}{picture.svg()}{_tag("p", text)}</div>'
            for label, picture, text in frames
        )
        self._parts.append(
            f'<details class="stepper"{" open" * unfolded}>{_tag("summary", title)}'
            '<div class="controls"><button>Back</button>'
            f'<input type="range" aria-label="Step" max="{len(frames) - 1}" value="0">'
            f'<button>Next</button></div><div aria-live="polite">{shown}</div></details>'
        )

    def figure(self, figure: "Figure", alt: str, caption: str) -> None:
        image = BytesIO()
        figure.savefig(image, format="png", dpi=200, metadata={"Software": None})
        source = f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"
        self._parts.append(
            f'<figure><img src="{source}" alt="{escape(alt)}">'
            f"{_tag('figcaption', caption)}</figure>"
        )

    def html(self) -> str:
        head = (
            '<meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"{_tag('title', self.title)}<style>{_STYLE}</style>"
        )
        body = "\n".join(self._parts)
        script = f"<script>{_SCRIPT}</script>" if self._steps else ""
        return (
            f'<!doctype html>\n<html lang="en"><head>{head}</head>\n'
            f"<body><main>\n{body}\n</main>{script}</body></html>\n"
        )

    def save(self, path: PathLike) -> None:
        write_atomically(path, self.html())


def _tag(name: str, content: object) -> str:
    return f"<{name}>{escape(str(content))}</{name}>"


def _table(kind: str, header: Sequence[str], body: str) -> str:
    return (
        f'<div class="{kind}"><table><thead>{_row("th", header)}</thead>\n'
        f"<tbody>{body}</tbody></table></div>"
    )


def _shaded(cell: Shade | None) -> str:
    if cell is None:
        return "<td></td>"
    colour = f"rgb({_ABOVE if cell.level > 0 else _BELOW} / {abs(cell.level) ** 0.7:.2f})"
    return f'<td style="background: {colour}">{escape(cell.text)}{_tag("small", cell.note)}</td>'


def _row(tag: str, cells: Sequence[object]) -> str:
    return f"<tr>{''.join(_tag(tag, cell) for cell in cells)}</tr>"
