"""Scripts in the publisher's JSON format, and in the looser forms that real files take."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jinx_envs.engine.files import PathLike, read_json
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import catalogue
from jinx_envs.games.clocktower.model.terms import GOLD

MAX_BYTES, MAX_ENTRIES, MAX_ID = 1 << 20, 201, 50

_ARRAY_KEYS = ("characters", "script", "roles", "content")
_UNDEALT_TEAMS = ("traveller", "traveler", "fabled", "loric")
_UNDEALT = """
    apprentice barista beggar bishop bonecollector bureaucrat butcher cacklejack deviant gangster
    gnome gunslinger harlot judge matron scapegoat thief voudon
    angel buddhist deusexfiasco djinn doomsayer duchess ferryman fibbin fiddler hellslibrarian
    revolutionary sentinel spiritofivory toymaker
    bigwig bootlegger gardener godofug hindu knaves pope stormcatcher tor ventriloquist zenomancer
""".split()  # noqa: SIM905
_NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve"
_SUM = re.compile(rf"\b(\d{{1,9}}|{_NUMERALS.replace(' ', '|')})\s*gold", re.IGNORECASE)

Entry = dict[str, Any]


class ScriptNotice(UserWarning):
    """A script was loaded, but some of it is not applied."""


class Script(NamedTuple):
    characters: int  # as a bit set
    title: str  # its name and author, for display
    auction: bool
    notice: str  # empty if all of it is applied


def _text(value: Any) -> str:
    """A file's words, made fit for one line of a terminal."""
    words = value if isinstance(value, str) else ""
    joiners = "\u200c\u200d"  # invisible, but part of emoji and of Persian spelling
    return " ".join("".join(c if c.isprintable() or c in joiners else " " for c in words).split())


def _listed(words: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(words))


class _Sorting:
    """A script's entries, sorted into those that are played, skipped and refused."""

    def __init__(self, entries: Sequence[Any]) -> None:
        self.characters = 0
        self.metas: list[Entry] = []
        self.undealt: list[Entry] = []
        self.repeated: list[str] = []
        self.rewritten: list[str] = []
        self.lacking: list[str] = []
        self.malformed: list[str] = []
        self.long: list[str] = []
        for position, given in enumerate(entries, 1):
            entry = {"id": given} if isinstance(given, str) else given
            if not isinstance(entry, dict) or not isinstance(entry.get("id"), str):
                self.malformed.append(str(position))
            elif entry["id"] == "_meta":
                self.metas.append(entry)
            elif len(entry["id"]) > MAX_ID:
                self.long.append(str(position))
            else:
                self._add(entry)

    def _add(self, entry: Entry) -> None:
        key, team = cast.plain_id(entry["id"]), _text(entry.get("team")).lower()
        if key in cast.NUMBERS:
            number = cast.NUMBERS[key]
            if team not in ("", cast.TYPE_NAMES[cast.TYPE_OF[number]].lower()):
                self.lacking.append(f"{key} (as {team:.{MAX_ID}})")
                return
            if self.characters >> number & 1:
                self.repeated.append(key)
            if entry.keys() & {"name", "team", "ability"}:
                self.rewritten.append(key)
            self.characters |= 1 << number
            return
        key = key or repr(entry["id"])
        if team in _UNDEALT_TEAMS or (key in _UNDEALT and not team):
            self.undealt.append({**entry, "id": key, "team": team})
        else:
            name = _text(entry.get("name"))
            self.lacking.append(f"{key} ({name:.{MAX_ID}})" if name else key)

    def faults(self) -> list[str]:
        founded = self.characters & cast.set_of(*catalogue.FOUNDERS)  # which may need no more evil
        absent = [
            cast.TYPE_NAMES[kind]
            for kind in (
                (cast.TOWNSFOLK,) if founded else (cast.TOWNSFOLK, cast.MINION, cast.DEMON)
            )
            if not self.characters & cast.OF_TYPE[kind]
        ]
        causes = {
            'needs an id, or an object with a string "id", at entry {}': self.malformed,
            f"has an id over the limit of {MAX_ID} characters at entry {{}}": self.long,
            "has characters that Jinx lacks: {}": self.lacking,
            "has no {} that Jinx can deal": [" or ".join(absent)] if absent else [],
        }
        return [words.format(_listed(found)) for words, found in causes.items() if found]

    def skipped(self, meta: Entry, rules: Sequence[str]) -> list[str]:
        causes = {
            "travellers, fabled and loric are not applied: {}": [e["id"] for e in self.undealt],
            "repeats count once: {}": self.repeated,
            "the built-in rules are used, not the file's text, for {}": self.rewritten,
            "house rules are not applied: {}": [
                f'"{rule:.80}"' for rule in rules if not _is_auction(rule)
            ],
            "the official night order is used, not {}": [
                key for key in ("firstNight", "otherNight") if meta.get(key)
            ],
            "only the first {} is read": ["_meta"] * len(self.metas[1:]),
        }
        return [words.format(_listed(found)) for words, found in causes.items() if found]


def _is_auction(rule: str) -> bool:
    """The rule is passed around in several wordings, which share these words."""
    return all(word in rule.lower() for word in ("gold", "auction", "unique"))


def _auction(
    wanted: bool | None, name: str, rules: Sequence[str], undealt: Sequence[Entry]
) -> tuple[bool, list[str]]:
    """Whether the auction is played, and what the user should hear about that."""
    abilities = [_text(e.get("ability")) for e in undealt if not e["team"].startswith("travel")]
    stated = next(filter(_is_auction, [*rules, *abilities]), None)
    if stated and wanted is not False:
        named = _SUM.search(stated)
        if named and named[1].lower() not in (str(GOLD), _NUMERALS.split()[GOLD]):
            return True, [f"seats start with {GOLD} gold, not {named[1]}"]
        return True, []
    if wanted is not None:
        return wanted, []
    homemade = any(e.get("ability") and e["id"] not in _UNDEALT for e in undealt)
    if not rules and not homemade and cast.plain_id(name) == "buyersremorse":
        return True, ["the auction is on because of the script's name, though its rule is missing"]
    return False, []


def read_entries(data: Any, where: str, auction: bool | None, name: str = "") -> Script:
    """A script from parsed JSON. `auction` is the caller's wish, and `name` a last resort."""
    wrapper = data if isinstance(data, dict) else {}
    entries = next((wrapper[key] for key in _ARRAY_KEYS if key in wrapper), data)
    if not isinstance(entries, list | tuple):
        raise ValueError(
            f"{where} must hold an array of characters, alone or under one of "
            f"{_listed(_ARRAY_KEYS)}"
        )
    if len(entries) > MAX_ENTRIES:
        raise ValueError(f"{where} has {len(entries):,} entries; the limit is {MAX_ENTRIES}")
    found = _Sorting(entries)
    if faults := found.faults():
        raise ValueError(f"{where} {'; and it '.join(faults)}")
    meta = found.metas[0] if found.metas else wrapper
    name = _text(meta.get("name")) or _text(meta.get("title")) or _text(name)
    author, house = _text(meta.get("author")), meta.get("bootlegger")
    rules = [rule for rule in map(_text, house if isinstance(house, list) else [house]) if rule]
    auction, remarks = _auction(auction, name, rules, found.undealt)
    notes = found.skipped(meta, rules) + remarks
    title = f"{name:.80}" + (f", by {author:.80}" if author else "")
    return Script(found.characters, title, auction, f"{where}: {'; '.join(notes)}" if notes else "")


def read_script(path: PathLike, auction: bool | None = None) -> Script:
    """The script in a file. Raises `ValueError` with every cause for which it is refused."""
    return read_entries(read_json(path, MAX_BYTES), str(path), auction, Path(path).stem)
