import os
import warnings
from collections.abc import Mapping
from dataclasses import MISSING, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from jinx_envs.engine import Options, flag, one_of, option, whole
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model.script_rules import NO_RULES, ScriptRules
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import SEATS
from jinx_envs.games.clocktower.scripts import generator, own_rules
from jinx_envs.games.clocktower.scripts.counts import check_counts
from jinx_envs.games.clocktower.scripts.editions import NAMED, usual_lots
from jinx_envs.games.clocktower.scripts.files import Script, ScriptNotice, read_entries, read_script
from jinx_envs.games.clocktower.scripts.ids import ids_of, present_id

__all__ = ["SCRIPTS", "ClocktowerOptions", "ids_of", "read_ids"]

SCRIPTS = {name: script.characters for name, script in NAMED.items()}
_NAMES = {characters: name for name, characters in SCRIPTS.items()}
_TITLES = {name: script.title for name, script in NAMED.items()}
_SCRIPT_FORMS = f"{', '.join(SCRIPTS)}, a list of ids or a script file's path; or generated:SPLIT/N"


def read_ids(ids: Any, where: str) -> int:
    """A list of ids as a set of characters."""
    unknown = [each for each in ids if present_id(each) not in cast.NUMBERS]
    if unknown:
        raise ValueError(f"{where} has characters that Jinx lacks: {', '.join(unknown)}")
    return cast.set_of(*(cast.NUMBERS[present_id(each)] for each in ids))


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, str) for each in value)


def _clean_script(value: Any) -> Any:
    if _is_list(value):
        return tuple(value)
    if isinstance(value, str) and (value in SCRIPTS or value.startswith(generator.PREFIX)):
        return value
    if not isinstance(value, str | os.PathLike):
        return MISSING
    path = Path(os.path.expanduser(value))
    bare_word = isinstance(value, str) and not path.suffix and len(path.parts) < 2
    return MISSING if bare_word and not os.path.isfile(path) else path


def _load(script: Any, auction: bool | None, script_rules: bool) -> Script:
    """Only a file can say whether it has the auction; otherwise that is on by default."""
    if isinstance(script, Path):
        return read_script(script, auction, script_rules)
    if isinstance(script, str) and script not in SCRIPTS:
        return read_entries(generator.named(script), "script", auction is not False, script)
    if isinstance(script, str):
        return Script(SCRIPTS[script], _TITLES[script], auction is not False, "")
    return read_entries(script, "script", auction is not False, script_rules=script_rules)


def _clean_rules(value: Any) -> Any:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    return value if isinstance(value, Mapping | ScriptRules) else MISSING


def _clean_lots(value: Any) -> Any:
    value = [value] if isinstance(value, str) else value
    if value is None:
        return None
    return ids_of(read_ids(value, "lots")) if _is_list(value) and value else MISSING


@lru_cache(maxsize=256)
def _setup(players: int, script: int, lots: int, max_days: int, rules: ScriptRules) -> Setup:
    """Shared, since each replay of a record makes its game afresh."""
    return Setup(
        players, tuple(cast.members_of(script)), tuple(cast.members_of(lots)), max_days, rules
    )


@dataclass(frozen=True)
class ClocktowerOptions(Options):
    players: int = whole(7, 5, SEATS, "seats in the circle")
    script: str | tuple[str, ...] = option(
        "trouble_brewing",
        _SCRIPT_FORMS,
        "the characters that may be dealt",
        _clean_script,
    )
    auction: bool = flag(None, "whether the Djinn sells an ability each day; on, or as a file says")
    auction_timing: str = one_of(("early", "late"), "whether the lot is named before or after talk")
    lots: tuple[str, ...] = option(
        None, "a list of ids", "the abilities for sale; by default, by script", _clean_lots
    )
    talk_rounds: int = whole(2, 0, 8, "times a day that each seat may speak or whisper")
    max_days: int = whole(20, 1, 50, "the game is truncated after this day")
    free_talk: bool = flag(False, "whether seats may add words of their own when they talk")
    script_rules: bool | ScriptRules = option(
        False,
        "true, false, or a mapping with any of sentinel, firstNight and otherNight",
        "whether the script's Sentinel and its own night order are played",
        _clean_rules,
    )

    # For display. It is no option, so scripts with the same characters stay equal.
    script_title = ""

    def check(self) -> None:
        # What is kept never names a file, so that a stored game stands alone.
        script = _load(self.script, self.auction, self.script_rules is not False)
        name = _NAMES.get(script.characters, "")
        self.settle("script", name or ids_of(script.characters))
        self.settle("script_title", script.title or _TITLES.get(name, ""))
        self.settle("auction", script.auction)
        notes = self._settle_rules(script)
        check_counts(_setup(self.players, self.characters, 0, self.max_days, NO_RULES))
        if self.free_talk and not self.talk_rounds:
            raise ValueError("free_talk needs at least one of talk_rounds")
        if self.lots is None:
            self.settle("lots", ids_of(usual_lots(self.characters)) or None)
        if self.auction and not self.lots:
            raise ValueError("none of this script's characters suits as a lot; give lots")
        self.setup.check()
        if notice := "; ".join(filter(None, [script.notice, *notes])):
            warnings.warn(notice, ScriptNotice, stacklevel=2)

    def _settle_rules(self, script: Script) -> list[str]:
        """Keep the rules themselves, or False. Any that are spelt out replace the script's."""
        given: Any = self.script_rules
        rules, notes = own_rules.from_mapping(given) if isinstance(given, Mapping) else (given, [])
        self.settle("script_rules", (script.rules if rules is True else rules) or False)
        return notes

    def as_dict(self) -> dict[str, Any]:
        options = super().as_dict()
        options["script_rules"] = own_rules.as_mapping(self._rules)
        for name in ("free_talk", "script_rules"):  # so that what was stored without it matches
            if not options[name]:
                del options[name]
        return options

    @property
    def _rules(self) -> ScriptRules:
        return self.script_rules if isinstance(self.script_rules, ScriptRules) else NO_RULES

    @property
    def characters(self) -> int:
        """The script as a bit set."""
        if isinstance(self.script, str):
            return SCRIPTS[self.script]
        return read_ids(self.script, "script")

    @property
    def for_sale(self) -> int:
        """The lots as a bit set, which is empty without the auction."""
        return read_ids(self.lots, "lots") if self.auction else 0

    @property
    def setup(self) -> Setup:
        return _setup(self.players, self.characters, self.for_sale, self.max_days, self._rules)
