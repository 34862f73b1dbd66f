"""A report as one HTML file that needs no other file, script or network."""

import base64
from collections.abc import Sequence
from html import escape
from io import BytesIO
from typing import TYPE_CHECKING

from jinx_envs.engine.files import PathLike, write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff;
       max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h2 { margin-top: 2rem; font-size: 1.2rem }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem 1.5rem .3rem 0; text-align: left; border-bottom: 1px solid #d5dae1 }
figure { margin: 1rem 0 }
img { width: 100% }
figcaption { color: #4d5868; font-size: .9rem }
"""


class Page:
    """Collects a page from top to bottom. Whatever it is given shows as text, never as markup."""

    def __init__(self, title: str) -> None:
        self.title = title
        self._parts = [_tag("h1", title)]

    def heading(self, text: str) -> None:
        self._parts.append(_tag("h2", text))

    def paragraph(self, text: str) -> None:
        self._parts.append(_tag("p", text))

    def table(self, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        body = "\n".join(_row("td", row) for row in rows)
        self._parts.append(
            f'<div class="table"><table><thead>{_row("th", header)}</thead>\n'
            f"<tbody>{body}</tbody></table></div>"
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
        return (
            f'<!doctype html>\n<html lang="en"><head>{head}</head>\n'
            f"<body><main>\n{body}\n</main></body></html>\n"
        )

    def save(self, path: PathLike) -> None:
        write_atomically(path, self.html())


def _tag(name: str, content: object) -> str:
    return f"<{name}>{escape(str(content))}</{name}>"


def _row(tag: str, cells: Sequence[object]) -> str:
    return f"<tr>{''.join(_tag(tag, cell) for cell in cells)}</tr>"
