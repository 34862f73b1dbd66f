"""Writes Clocktower's character reference from the declarations: `python docs/character_pages.py`.

Each edition gets a whole page. The overview keeps its prose, and gets the tables between its marks.
"""

import re
from pathlib import Path

from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import catalogue
from jinx_envs.games.clocktower.model.terms import EDITIONS
from jinx_envs.games.clocktower.scripts.editions import NAMED
from jinx_envs.games.clocktower.storyteller import kinds

GAMES = Path(__file__).parent / "games"
OVERVIEW = GAMES / "clocktower-characters.md"
GROUPS = ("Townsfolk", "Outsiders", "Minions", "Demons")
PREFACE = """\
<!-- Written by docs/character_pages.py. Edit the characters' files, and run it. -->

# {title}

{count} of [Clocktower's characters](../clocktower-characters.md). Each ability and jinx is told in
our own words, as Jinx plays it. **Our rulings** are not official rules: they are what we chose
where those are silent, or where a Storyteller would improvise.
"""


def title_of(edition: str) -> str:
    return NAMED[edition].title if edition in NAMED else edition.capitalize()


def file_of(edition: str) -> str:
    return f"{edition.replace('_', '-')}.md"


def members(edition: str, kind: int) -> list[cast.Character]:
    found = (each for each in cast.CHARACTERS if each.edition == edition and each.type == kind)
    return sorted(found, key=lambda each: each.name)


def link(character: cast.Character, page: str = "", folder: str = "") -> str:
    """From the page of an edition, or else from the folder above them."""
    anchor = character.name.lower().replace("'", "").replace(" ", "-")
    file = "" if character.edition == page else folder + file_of(character.edition)
    return f"[{character.name}]({file}#{anchor})"


def jinxes_of(character: cast.Character) -> list[str]:
    pairs = ((jinx.character, cast.NUMBERS[jinx.other], jinx.rule) for jinx in catalogue.JINXES)
    return sorted(
        f"{link(cast.CHARACTERS[one + other - character.number], character.edition)}: {rule}"
        for one, other, rule in pairs
        if character.number in (one, other)
    )


def entry(character: cast.Character) -> list[str]:
    facts = [f"`{character.id}`", *["a usual lot"] * character.lot]
    facts += [
        f"also in `{name}`"
        for name, script in NAMED.items()
        if name != character.edition and script.characters >> character.number & 1
    ]
    blocks = [f"### {character.name}", " · ".join(facts), character.summary]
    blocks += [f"*As a lot:* {character.as_lot}"] if character.as_lot else []
    lists = {
        "Our rulings": catalogue.RULINGS.get(character.number, []),
        "Jinxes": jinxes_of(character),
    }
    for heading, items in lists.items():
        blocks += [f"**{heading}**", "\n".join(f"- {item}" for item in items)] if items else []
    return blocks


def edition_page(edition: str) -> str:
    count = cast.edition(edition).bit_count()
    blocks = [PREFACE.format(title=title_of(edition), count=count).rstrip()]
    for kind, group in enumerate(GROUPS):
        entries = (block for each in members(edition, kind) for block in entry(each))
        blocks += [f"## {group}", *entries]
    return "\n\n".join(blocks) + "\n"


def table(*rows: tuple[str, ...]) -> str:
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([head, "| --- " * len(rows[0]) + "|", *body])


def characters_table() -> str:
    rows = [
        (
            f"[{title_of(edition)}](characters/{file_of(edition)})" * (kind == 0),
            group,
            ", ".join(link(each, folder="characters/") for each in members(edition, kind)),
        )
        for edition in EDITIONS
        for kind, group in enumerate(GROUPS)
    ]
    return table(("Edition", "Type", "Characters"), *rows)


def choices_table() -> str:
    rows = []
    for name, kind in sorted(kinds.KINDS.items()):
        what, _, default = kind.about.removesuffix(".").partition("; ")
        if not default:
            raise ValueError(f'the choice {name!r} needs about="What is chosen; the default."')
        forms = [*kind.forms, *(f'`"{word}"`' for word in kind.words)]
        rows.append((f"`{name}`", ", ".join(forms), what, default))
    return table(("Kind", "Form", "What is chosen", "Default"), *rows)


def overview() -> str:
    page = OVERVIEW.read_text("utf-8")
    for mark, content in ("characters", characters_table()), ("choices", choices_table()):
        before, _, after = re.split(f"<!-- /?generated {mark} -->", page)
        page = (
            f"{before}<!-- generated {mark} -->\n\n{content}\n\n<!-- /generated {mark} -->{after}"
        )
    return page


def pages() -> dict[Path, str]:
    editions = {GAMES / "characters" / file_of(each): edition_page(each) for each in EDITIONS}
    return {OVERVIEW: overview(), **editions}


if __name__ == "__main__":
    for path, content in pages().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(content, "utf-8")
