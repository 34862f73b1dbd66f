"""A caller's preset answers, in words, as the numbers that one game's Storyteller uses."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from jinx_envs.engine.chance import UNSET
from jinx_envs.engine.options import is_whole
from jinx_envs.games.clocktower.model import catalogue, parts
from jinx_envs.games.clocktower.model.terms import CLASSIC, EVIL, GOOD, TYPE_NAMES, CharacterId
from jinx_envs.games.clocktower.storyteller import kinds

_ABSENT = 256  # plus its number in the catalogue: a character that this game does not number

_WORDS: dict[str, dict[str, int]] = {
    "zero": {"zero": kinds.ZERO},
    "team": {"good": GOOD, "evil": EVIL},
    "answer": {"no": 0, "yes": 1},
    "type": {name.lower(): kind for kind, name in enumerate(TYPE_NAMES)},
    "advice": {verb: kinds.FIRST_ADVICE + i for i, verb in enumerate(parts.WORDS[parts.EXECUTE :])},
}
_ACCEPTS = {
    "number": "a seat or a number",
    "character": "a character's id",
    "answer": '"yes" or "no"',
}


def numbered(characters: Sequence[CharacterId]) -> Sequence[CharacterId]:
    """The characters that get a number within a game, in the order of those numbers."""
    return range(CLASSIC) if max(characters, default=0) < CLASSIC else characters


def _ids(characters: Sequence[CharacterId]) -> dict[str, int]:
    numbers = {character: number for number, character in enumerate(numbered(characters))}
    return {
        each.id: numbers.get(each.number, _ABSENT + each.number)
        for each in catalogue.CHARACTERS.values()
    }


class Presets:
    def __init__(self, script: Sequence[CharacterId], lots: Sequence[CharacterId]) -> None:
        self._script, self._lots = _ids(script), _ids(lots)

    def _words(self, name: str) -> dict[str, dict[str, int]]:
        """The words that each of a kind's forms accepts."""
        kind = kinds.KINDS[name]
        known = {**_WORDS, "character": self._lots if name == "lot" else self._script}
        own = {"own": {word: i for i, word in enumerate(kind.words)}} if kind.words else {}
        return {form: known.get(form, {}) for form in kind.forms} | own

    def encode(self, kind: str, answer: Any) -> int:
        """None leaves that one choice to the Storyteller."""
        forms = self._words(kind)
        if answer is None:
            return UNSET
        if "answer" in forms and isinstance(answer, bool | np.bool_):
            return int(answer)
        if "number" in forms and is_whole(answer) and 0 <= answer < kinds.FIRST_ADVICE:
            return int(answer)
        for words in forms.values() if isinstance(answer, str) else ():
            if catalogue.plain_id(answer) in words:
                return words[catalogue.plain_id(answer)]
        accepts = " or ".join(
            _ACCEPTS.get(form) or " or ".join(f'"{word}"' for word in words)
            for form, words in forms.items()
        )
        raise ValueError(f"a preset {kind} must be {accepts}, not {answer!r}")

    def decode(self, kind: str, answer: int) -> Any:
        if answer == kinds.WHOLE_CAST and kind != "lot":
            return "that many of each type"
        forms = self._words(kind).values()
        return next((word for words in forms for word in words if words[word] == answer), answer)
