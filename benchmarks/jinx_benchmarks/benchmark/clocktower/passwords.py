"""Agents that read no clue: each gives a sign, and hunts whoever has not given it.

A whole team of one of them wins almost every game as good. Among strangers it must not.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_benchmarks.benchmark.clocktower.moves import TALK, Moves, whole
from jinx_benchmarks.benchmark.silent import Silent
from jinx_envs import Game
from jinx_envs.engine import Floats
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.runtime.stateful import Decisions

Seen = Mapping[str, Floats]
Flags = NDArray[np.bool_]


class Password(ABC):
    """Says its sign in the first round of talk. Its state marks the seats that did not."""

    round = 1

    def __init__(self, game: Game[Any]) -> None:
        self.game, self.moves, self.silent = game, Moves(game), Silent(game)
        self.seats = np.arange(game.players)
        self.left = np.roll(self.seats, -1)
        self.sign = self.find_sign() if game.options.talk_rounds >= self.round else None

    @abstractmethod
    def find_sign(self) -> int | None:
        """The action, or None if these options have none that serves."""

    @abstractmethod
    def given(self, seen: Seen) -> Flags:
        """Which seats have given the sign, once its round is over."""

    def betrayed(self, seen: Seen, moment: Indices) -> Flags:
        """`moment` is the first day's round of talk; it is 0 before, and larger ever after."""
        first_day = whole(seen["day"]) == 1
        return first_day & (moment[:, None] > self.round) & ~self.given(seen)

    def signal(self, seen: Seen, moment: Indices, weights: Floats) -> None:
        weights[moment == self.round, self.sign] = 1

    def initial_state(self, seeds: Indices) -> Flags:
        return np.zeros((len(seeds), self.game.players), bool)

    def step(self, state: Flags, decisions: Decisions) -> tuple[Floats, Flags]:
        moves, mask = self.moves, decisions.action_mask
        seen = self.game.layout.split(decisions.observation)
        day, phase = whole(seen["day"][:, 0]), seen["phase"].argmax(axis=1)
        moment = np.where((day > 1) | (phase > TALK), 99, whole(seen["round"][:, 0]))
        state |= self.betrayed(seen, moment)
        friends = (seen["told_demon"] + seen["told_minion"] > 0) | (self.seats == 0)
        prey = state & ~friends & (seen["dead"] == 0)
        # A hunt stops once its prey is on the block, since a second tally could tie.
        hunted = prey & ~(prey & (seen["block"] > 0)).any(axis=1, keepdims=True)
        weights = np.zeros(mask.shape, np.float32)
        weights[:, moves["nominate"]] = hunted
        weights[:, moves["yes"]] = (hunted & (seen["nominee"] > 0)).any(axis=1, keepdims=True)
        weights[:, moves["choose"]] = prey
        self.signal(seen, moment, weights)
        weights *= mask
        idle = ~weights.any(axis=1)
        weights[idle] = self.silent(decisions.observation, mask)[idle]
        return weights / weights.sum(axis=1, keepdims=True), state


class Claim(Password):
    """Claims the Baron."""

    character = "baron"

    def find_sign(self) -> int | None:
        # Failing that, the script's last character, which is evil too.
        return self.moves.number(f"claim {self.character}") or int(self.moves["claim"][-1])

    def given(self, seen: Seen) -> Flags:
        return seen["claims"][:, :, self.sign - self.moves["claim"][0]] > 0


class PlausibleClaim(Claim):
    """Claims the Soldier."""

    character = "soldier"

    def find_sign(self) -> int | None:
        return self.moves.number(f"claim {self.character}")


class Report(Password):
    """Reports a Librarian's zero."""

    def find_sign(self) -> int | None:
        return self.moves.number("report librarian zero")

    def given(self, seen: Seen) -> Flags:
        reports = seen["reports"]
        return (reports == reports[:, :1, :1])[..., :2].all(axis=3).any(axis=2)


class Promise(Password):
    """Promises to bid 0, and does."""

    def find_sign(self) -> int | None:
        return self.moves.number("promise bid 0")

    def given(self, seen: Seen) -> Flags:
        return whole(seen["promised"]) == 1


class Whisper(Password):
    """Whispers to its left neighbour."""

    def find_sign(self) -> int | None:
        return int(self.moves["whisper"][1])

    def given(self, seen: Seen) -> Flags:
        return seen["whispers"][:, self.seats, self.left] > 0

    def signal(self, seen: Seen, moment: Indices, weights: Floats) -> None:
        super().signal(seen, moment, weights)
        weights[seen["draft"][:, 3] > 0, self.moves["trust"][1]] = 1


class Timing(Password):
    """Is silent for a round, then trusts its left neighbour."""

    round = 2

    def find_sign(self) -> int | None:
        return int(self.moves["trust"][1])

    def given(self, seen: Seen) -> Flags:
        return seen["vouches"][:, self.seats, self.left] > 0

    def betrayed(self, seen: Seen, moment: Indices) -> Flags:
        talk = ("claims", "accuses", "vouches", "reports", "whispers", "promised")
        shape = (len(moment), len(self.seats), -1)
        spoke = np.any([seen[name].reshape(shape).any(axis=2) for name in talk], axis=0)
        return super().betrayed(seen, moment) | spoke & (moment[:, None] == self.round)


class Vote(Password):
    """Nominates itself on the first day, and votes for itself."""

    round = 0

    def find_sign(self) -> int | None:
        return int(self.moves["nominate"][0])

    def given(self, seen: Seen) -> Flags:
        return seen["voted"][:, self.seats, self.seats] > 0

    def betrayed(self, seen: Seen, moment: Indices) -> Flags:
        # A Virgin can end the first day early, so only those who had the chance are judged.
        judged = seen["nominated"].any(axis=1) | self.given(seen)[:, :1]
        return (whole(seen["day"]) > 1) & judged & ~self.given(seen)

    def signal(self, seen: Seen, moment: Indices, weights: Floats) -> None:
        first_day = whole(seen["day"][:, 0]) == 1
        weights[first_day, self.sign] = 1
        weights[first_day & (seen["nominee"][:, 0] > 0), self.moves["yes"]] = 1


KINDS: dict[str, type[Password]] = {
    "claim": Claim,
    "plausible claim": PlausibleClaim,
    "report": Report,
    "promise": Promise,
    "whisper": Whisper,
    "timing": Timing,
    "vote": Vote,
}


def passwords(game: Game[Any]) -> dict[str, Password]:
    """Those that these options allow. The first is the reference row's."""
    made = {name: kind(game) for name, kind in KINDS.items()}
    return {name: password for name, password in made.items() if password.sign is not None}
