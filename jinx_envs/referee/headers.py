"""Finds the header in a host's table, and which heading each wanted column stands under."""

import re
from collections.abc import Container, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from jinx_envs.referee.cells import fold, listed, quoted
from jinx_envs.referee.rows import Faults, Row, cell_at
from jinx_envs.referee.sheets import HEADER_ROWS, MAX_COLUMNS

# Headings with these words hold something else, such as a phone number.
_UNRELATED = frozenset(("phone", "mobile", "email", "mail", "id", "row", "entry", "seat", "secret"))
_ADDRESS = re.compile(r"[^@ ]+@[^@ ]+\.\w+")
_PLAIN_NUMBER = re.compile(r"#?([+-]?\d{1,10})(?:[.,' ]\d*)*")


class Column(NamedTuple):
    name: str
    words: tuple[str, ...] = ()  # other words that mark its heading
    required: bool = True


PLAYER = Column("player", ("name", "players", "username", "nickname", "handle", "bidder"))


class Header(NamedTuple):
    looseness: int  # of two rows that could be the header, the plainer is
    position: int
    places: dict[str, list[int]]  # by column name; several places are an ambiguity
    spares: dict[str, list[int]]  # headings that fit the column less well, and serve no other


def _fit(column: Column, heading: str, given: Mapping[str, str]) -> int | None:
    """0 for the column's own name, 1 for another word, 2 for a question that holds one."""
    if column.name in given:
        return 0 if heading == fold(given[column.name]) else None
    words = re.findall(r"[^\W\d_]+|\d+", heading)
    if words == [column.name]:
        return 0
    if {column.name, *column.words}.isdisjoint(words) or _UNRELATED.intersection(words[:2]):
        return None
    return 1 if len(words) == 1 else 2


def _match(
    index: int, cells: Sequence[object], columns: Sequence[Column], given: Mapping[str, str]
) -> Header | None:
    headings = [fold(cell) for cell in cells[:MAX_COLUMNS]]
    fits = {
        c.name: {i: f for i, h in enumerate(headings) if (f := _fit(c, h, given)) is not None}
        for c in columns
    }
    fitting = {name: list(fit) for name, fit in fits.items()}
    needed = {c.name for c in columns if c.required or c.name in given}
    places: dict[str, list[int]] = {}
    looseness = 0
    # Surest first: "Jinx a player: your move?" is the move once nothing else can be.
    while fits := {name: fit for name, fit in fits.items() if fit}:
        best = {n: [i for i in f if f[i] == min(f.values())] for n, f in fits.items()}
        ranks = {n: (min(fits[n].values()), n not in needed, len(best[n])) for n in fits}
        name = min(ranks, key=ranks.__getitem__)
        places[name] = best[name]
        looseness += ranks[name][0] if name in needed else 0
        del fits[name]
        if len(places[name]) == 1:
            for fit in fits.values():
                fit.pop(places[name][0], None)
    used = {place for found in places.values() for place in found}
    spares = {name: [i for i in fitting[name] if i not in used] for name in places}
    return Header(looseness, index, places, spares) if needed <= places.keys() else None


def find_header(
    rows: list[Row], columns: Sequence[Column], given: Mapping[str, str]
) -> Header | None:
    top = enumerate(rows[:HEADER_ROWS])
    found = (_match(index, cells, columns, given) for index, (_, cells) in top)
    return min(filter(None, found), key=lambda header: header[:2], default=None)


def _holds_names(body: list[Row], place: int) -> bool:
    """Forms add a "Name" of their own that stays empty, or a "Username" of e-mail addresses."""
    texts = (cell_at(cells, place) for _, cells in body)
    return any(text and not _ADDRESS.fullmatch(text) for text in texts)


def _is_filled(body: list[Row], place: int) -> bool:
    return any(cell_at(cells, place) for _, cells in body)


def _numbers(body: list[Row], place: int) -> list[int]:
    found = (_PLAIN_NUMBER.fullmatch(cell_at(cells, place)) for _, cells in body)
    return [int(match[1]) for match in found if match]


def _guess_places(body: list[Row], number: int, guesses: list[int], player: int) -> list[int]:
    """Where the guesses may be, given that a "Number" often only numbers the entries."""
    guesses = [place for place in guesses if _numbers(body, place)]
    counts = _numbers(body, number)
    if guesses:
        rising = all(earlier < later for earlier, later in pairwise(counts))
        return guesses if rising and number < player else sorted([number, *guesses])
    only_counts = len(counts) > 2 and counts == list(range(1, len(counts) + 1))
    return [] if only_counts and number < player else [number]


def choose_places(
    header: Header,
    rows: list[Row],
    columns: Sequence[Column],
    given: Mapping[str, str],
    hidden: Container[int],
) -> tuple[list[int], list[str]]:
    """Each column's place, or -1, and notes on what was assumed. What lies below has a say."""
    (top, headings), body = rows[header.position], rows[header.position + 1 :]
    places: list[int] = []
    notes, faults = [], Faults()
    for name in (column.name for column in columns):
        found, spares = header.places.get(name, [-1]), header.spares.get(name, [])
        rivals = sorted(found + spares)
        if name == PLAYER.name and fold(headings[found[0]]) != name:
            named = ([at for at in group if _holds_names(body, at)] for group in (found, spares))
            found = next(filter(None, named), found)
        elif name == "number" and name not in given and len(found) == 1:
            guesses = [at for at in spares if "guess" in fold(headings[at])]
            found = _guess_places(body, found[0], guesses, places[0])
            if not found:
                faults.add(
                    top,
                    f"{quoted(headings[header.places[name][0]])} only counts the rows; "
                    "name the guesses with --column number=HEADING",
                )
                continue
        if len(found) == 1 and found[0] in hidden:
            found = found + [at for at in rivals if at not in hidden and _is_filled(body, at)]
        if len(found) > 1:
            titles = listed([quoted(headings[at]) for at in found])
            faults.add(top, f"{titles} could each be the {name}; rename one or use --column")
        places.append(place := found[0])
        if place < 0 or name in given:
            continue
        others = [quoted(headings[at]) for at in rivals if at != place and _is_filled(body, at)]
        if others or place in hidden or fold(headings[place]) != name:
            column = f"{'hidden ' if place in hidden else ''}column {quoted(headings[place])}"
            ignored = f", and {listed(others)} left out" if others else ""
            notes.append(f"The {column} is read as the {name}{ignored}.")
    faults.refuse()
    return places, notes
