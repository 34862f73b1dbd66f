"""For MkDocs: gives a page to each file outside docs/ that a page links to.

The links then work both in the repository and on the site.
"""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

_LINK = re.compile(r"(?<=\]\()\.\./[^)#\s]+(?=\))")


def _outside(link: str, page: File, config: MkDocsConfig) -> Path | None:
    """The link's path in the repository. A broken link is left for MkDocs to report."""
    docs = Path(config.docs_dir).resolve()
    target = ((docs / page.src_uri).parent / link).resolve()
    if target.exists() and target.is_relative_to(docs.parent) and not target.is_relative_to(docs):
        return target.relative_to(docs.parent)
    return None


def _uri(path: Path) -> str:
    return f"source/{path.as_posix()}.md"


def _listing(path: Path, root: Path) -> str:
    parts = [f"# {path.as_posix()}"]
    whole = root / path
    for file in [whole] if whole.is_file() else sorted(whole.glob("*.*")):
        parts += [] if file == whole else [f"## {file.name}"]
        parts.append(f"````{file.suffix[1:] or 'text'}\n{file.read_text('utf-8').rstrip()}\n````")
    return "\n\n".join(parts)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    linked = {
        path
        for page in files.documentation_pages()
        for link in _LINK.findall(page.content_string)
        if (path := _outside(link, page, config))
    }
    for path in sorted(linked):
        content = _listing(path, Path(config.docs_dir).parent)
        unlisted = InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, _uri(path), content=content, inclusion=unlisted))
    return files


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    def moved(link: re.Match[str]) -> str:
        path = _outside(link[0], page.file, config)
        return get_relative_url(_uri(path), page.file.src_uri) if path else link[0]

    return markdown if page.file.generated_by else _LINK.sub(moved, markdown)
