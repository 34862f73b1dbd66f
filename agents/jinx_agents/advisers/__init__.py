"""Rules of thumb that an advised network starts from: what to suspect, and what to play."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from jinx_envs import Game
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.game import Layout
from jinx_envs.engine.policy import Decisions
from jinx_envs.engine.runtime.sampling import Indices


class Advice(NamedTuple):
    """A row for each decision."""

    notes: Floats
    """All that the network reads. They are left blank where only one action is open."""
    open: Mask
    """The actions among which it may choose."""


class Adviser(Protocol):
    """It keeps state as a stateful policy does, and works from the seat's observation alone.

    Its `layout` ends with `hunch`, each seat's log-odds for each of the game's suspicions, and
    `prior`, the logarithm of its own chance of each open action.
    """

    layout: Layout
    focus: tuple[str, ...]
    """Fields that each mark one seat, on which actions that name no seat may turn."""

    def initial_state(self, seeds: Indices) -> NDArray[Any]: ...

    def step(
        self, state: NDArray[Any], decisions: Decisions, always: bool = False
    ) -> tuple[Advice, NDArray[Any]]:
        """With `always`, no notes are left blank."""

    def truths(self, hidden: Floats, seats: Indices) -> Floats:
        """For training: what `hunch` guesses at, from `Batch.hidden_state()`."""


def adviser_of(game: Game[Any]) -> Adviser:
    name = f"{__name__}.{game.name}"
    if not (game.name.isidentifier() and find_spec(name)):
        raise ValueError(f"{game.name} has no adviser, which the advised network needs")
    adviser: Adviser = import_module(name).make(game)
    return adviser
