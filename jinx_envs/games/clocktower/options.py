import os
import warnings
from dataclasses import MISSING, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from jinx_envs.engine import Options, flag, one_of, option, whole
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import on
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import SEATS
from jinx_envs.games.clocktower.scripts.editions import NAMED, usual_lots
from jinx_envs.games.clocktower.scripts.files import Script, ScriptNotice, read_entries, read_script

SCRIPTS = {name: script.characters for name, script in NAMED.items()}
_NAMES = {characters: name for name, characters in SCRIPTS.items()}
_TITLES = {name: script.title for name, script in NAMED.items()}
_SCRIPT_FORMS = f"{', '.join(SCRIPTS)}, a list of ids or a script file's path"


def read_ids(ids: Any, where: str) -> int:
    """A list of ids as a set of characters."""
    unknown = [each for each in ids if cast.plain_id(each) not in cast.NUMBERS]
    if unknown:
        raise ValueError(f"{where} has characters that Jinx lacks: {', '.join(unknown)}")
    return cast.set_of(*(cast.NUMBERS[cast.plain_id(each)] for each in ids))


def ids_of(characters: int) -> tuple[str, ...]:
    return tuple(cast.CHARACTERS[number].id for number in cast.members_of(characters))


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, str) for each in value)


def _clean_script(value: Any) -> Any:
    if _is_list(value):
        return tuple(value)
    if isinstance(value, str) and value in SCRIPTS:
        return value
    if not isinstance(value, str | os.PathLike):
        return MISSING
    path = Path(os.path.expanduser(value))
    bare_word = isinstance(value, str) and not path.suffix and len(path.parts) < 2
    return MISSING if bare_word and not os.path.isfile(path) else path


def _load(script: Any, auction: bool | None) -> Script:
    """Only a file can say whether it has the auction; otherwise that is on by default."""
    if isinstance(script, Path):
        return read_script(script, auction)
    if isinstance(script, str):
        return Script(SCRIPTS[script], _TITLES[script], auction is not False, "")
    return read_entries(script, "script", auction is not False)


def _clean_lots(value: Any) -> Any:
    value = [value] if isinstance(value, str) else value
    if value is None:
        return None
    return ids_of(read_ids(value, "lots")) if _is_list(value) and value else MISSING


@lru_cache(maxsize=256)
def _setup(players: int, script: int, lots: int, max_days: int) -> Setup:
    """Shared, since each replay of a record makes its game afresh."""
    return Setup(players, tuple(cast.members_of(script)), tuple(cast.members_of(lots)), max_days)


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

    # For display. It is no option, so scripts with the same characters stay equal.
    script_title = ""

    def check(self) -> None:
        # What is kept never names a file, so that a stored game stands alone.
        script = _load(self.script, self.auction)
        name = _NAMES.get(script.characters, "")
        self.settle("script", name or ids_of(script.characters))
        self.settle("script_title", script.title or _TITLES.get(name, ""))
        self.settle("auction", script.auction)
        self._check_counts()
        if self.free_talk and not self.talk_rounds:
            raise ValueError("free_talk needs at least one of talk_rounds")
        if self.lots is None:
            self.settle("lots", ids_of(usual_lots(self.characters)) or None)
        if self.auction and not self.lots:
            raise ValueError("none of this script's characters suits as a lot; give lots")
        self.setup.check()
        if script.notice:
            warnings.warn(script.notice, ScriptNotice, stacklevel=2)

    def as_dict(self) -> dict[str, Any]:
        options = super().as_dict()
        if not self.free_talk:  # so that what was stored without the option still matches
            del options["free_talk"]
        return options

    def _check_counts(self) -> None:
        n, script = self.players, self.characters
        minions, outsiders = int(cast.USUAL_MINIONS[n]), int(cast.USUAL_OUTSIDERS[n])
        needed = (n - 1 - minions - outsiders, outsiders, minions, 1)
        pools = [script & characters for characters in cast.OF_TYPE]
        if pools[cast.TOWNSFOLK].bit_count() <= needed[0]:  # none to spare as a Drunk's token
            pools[cast.OUTSIDER] &= ~(1 << cast.DRUNK)
        if _setup(n, script, 0, self.max_days).founders:
            return
        demons = cast.members_of(pools[cast.DEMON])
        if demons and all(each in on.outsider_count.hooks for each in demons):
            # Whichever is dealt, the Storyteller may make up the good seats of either type.
            townsfolk = min(pools[cast.TOWNSFOLK].bit_count(), needed[0])
            needed = (townsfolk, n - 1 - minions - townsfolk, minions, 1)
        faults = [
            f"{n} players need {need} {name}{'s' if kind and need > 1 else ''}; "
            f"this script has {pool.bit_count()}"
            for kind, (name, need, pool) in enumerate(
                zip(cast.TYPE_NAMES, needed, pools, strict=True)
            )
            if pool.bit_count() < need
        ]
        if faults:
            raise ValueError(". ".join(faults))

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
        return _setup(self.players, self.characters, self.for_sale, self.max_days)
