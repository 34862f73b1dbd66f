"""What every agent meets alike: the deals, the seats and the strangers, under one name."""

import json
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_benchmarks.benchmark.clocktower.generated import script_names
from jinx_envs import Game
from jinx_envs.engine.options import Options, check_seed
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.sampling import Indices, many_random_bits
from jinx_envs.engine.runtime.stateful import StatefulPolicy

VERSION = 1
"""It rises with any change to the deals, the seats, the strangers' moves or the oracle's."""


def _made(package: str, game: Game[Any]) -> Any:
    name = f"{package}.{game.name}"
    return import_module(name).make(game) if game.name.isidentifier() and find_spec(name) else None


def _word(name: str, value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        return f"{name}={sha256(json.dumps(value).encode()).hexdigest()[:8]}"
    return f"{name}={str(value).lower()}"


def _needed(options: Options) -> dict[str, Any]:
    """The settings that give these options. One option's default may depend on another."""
    needed = whole = options.as_dict()
    for name in reversed(whole):  # an option is declared after those that settle its default
        rest = {key: value for key, value in needed.items() if key != name}
        with suppress(ValueError):  # the rest do not fit its default
            if type(options)(**rest).as_dict() == whole:
                needed = rest
    return needed


@dataclass(frozen=True)
class Protocol:
    """A deal is played once in each *role*: each team, or without teams each seat.

    With `generated`, Clocktower's generated scripts take the deals in turn, and `game` becomes the
    game on the first of them.
    """

    game: Game[Any]
    practice: bool = False
    seed: int = 0
    generated: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "seed", check_seed(self.seed))
        if not self.generated:
            return
        if self.game.name != "clocktower":
            raise ValueError(f"only clocktower has generated scripts, and not {self.game.name}")
        if given := sorted(self._given.keys() & {"script", "script_rules"}):
            raise ValueError(f"the generated scripts are fixed, so do not set {given[0]}")
        object.__setattr__(self, "game", self.on(0).game)

    @cached_property
    def _given(self) -> dict[str, Any]:
        return _needed(self.game.options)

    @cached_property
    def scripts(self) -> list[str]:
        """Those that it ranges over, if it does."""
        return script_names(self.practice) if self.generated else []

    def on(self, script: int) -> "Protocol":
        """The same, with the game on the script that has this place."""
        game, moved = type(self.game)(**self._given, script=self.scripts[script]), copy(self)
        object.__setattr__(moved, "game", game)
        return moved

    @property
    def options(self) -> dict[str, Any]:
        """Those that all its games share."""
        options = self.game.options.as_dict()
        varying = {"script", "lots"} - self._given.keys() if self.generated else set()
        return {name: value for name, value in options.items() if name not in varying}

    @property
    def _edition(self) -> str:
        if self.generated:
            return f"generated{'-practice' if self.practice else ''}-v{VERSION}"
        return f"{'practice' if self.practice else 'strangers'}-v{VERSION}"

    @property
    def name(self) -> str:
        """Only the options that must be set show, so new options rename nothing."""
        game = self.game
        given = self._given | ({"seed": self.seed} if self.seed else {})
        changes = [_word(key, value) for key, value in sorted(given.items())]
        return "+".join([f"{game.name}-v{game.version}/{self._edition}", *changes])

    @property
    def roles(self) -> tuple[str, ...]:
        return self.game.teams or tuple(f"seat {seat}" for seat in range(self.game.players))

    def deals_for(self, games: int) -> int:
        """Past one deal on each script, every script gets as many."""
        deals, scripts = -(-games // len(self.roles)), len(self.scripts) or 1
        return deals if deals < scripts else -(-deals // scripts) * scripts

    def _key(self, purpose: str) -> int:
        """A hash, so that no training run's seed gives these deals by chance."""
        digest = sha256(f"{self._edition}/{self.seed}/{purpose}".encode()).digest()
        return int.from_bytes(digest[:8]) >> 1

    def seeds(self, deals: range, redeal: int = 0) -> Indices:
        key = self._key(f"deals/{redeal}" if redeal else "deals")
        return game_seeds(key, len(deals), deals.start)

    def seats(self, deals: range, role: int, teams: Indices) -> NDArray[np.bool_]:
        """The one seat of each deal that is measured in a role: (deals, players)."""
        if not self.game.teams:
            return np.broadcast_to(np.arange(self.game.players) == role, teams.shape)
        members = teams == role
        luck = many_random_bits(self._key(f"seats/{role}"), np.array(deals))
        return members & (members.cumsum(axis=1) == 1 + (luck % members.sum(axis=1))[:, None])

    def strangers(self) -> StatefulPolicy:
        package = "jinx_agents.strangers" if self.practice else f"{__package__}.held_out"
        found: StatefulPolicy | None = _made(package, self.game)
        if found is None:
            raise ValueError(
                f"{self.game.name} has no strangers, and so no benchmark; use jinx evaluate"
            )
        return found

    def oracle(self) -> Any:
        """The player that is told the truth, or None if the game has none."""
        return _made(f"{__package__}.oracles", self.game)
