"""What a game tells the sampler. A hint changes how soon worlds are found, and never which."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, make_dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.chance import UNSET
from jinx_envs.engine.events import Event
from jinx_envs.engine.state import MAX_SEATS
from jinx_envs.engine.view import View
from jinx_envs.engine.worlds.trail import MAX_KINDS, Reals, Replay

if TYPE_CHECKING:
    from jinx_envs.engine.game import Game

Wholes = NDArray[np.int64]
_SEGMENTS = 32


class Deals(Protocol):
    """Proposes the hidden roles of all seats at once, where drawing them one by one would starve.

    The guide's stand-ins must deal `brief.deal`, and weigh it by the rules' own chance of doing so.
    """

    def draw(self, count: int, rng: np.random.Generator) -> Wholes:
        """A row for each deal, with a chance in proportion to what is `ahead` at the start."""

    def move(self, deals: Wholes, rng: np.random.Generator) -> Wholes:
        """A nearby deal for each, by a chain that is reversible under those same chances."""

    def ahead(self, deals: Wholes, segment: int) -> Reals:
        """The log of how much the history from that segment on seems to favour each."""

    def taught(self, course: Sequence[tuple[Wholes, Reals]], trust: float) -> "Deals":
        """Better guesses, from a pass's weighted deals before each segment and after the last."""


@dataclass
class Briefing:
    """All that replays of one history are given."""

    cuts: Sequence[int]
    """Where the history is cut into segments. Worlds are resampled at each cut."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Values for the replay's state, beside the history."""
    deals: Deals | None = None
    flattening: float = 1.0
    """Below 1, more long shots are kept, as when every explanation is wanted."""
    marks: Sequence[Hashable] = ()
    """One for each whole segment, which changes if its keys would give other choices.

    A later view's search carries on from the last cut before the first mark that differs.
    """
    toll: float = 0.0
    """What drawing one deal counts for, in replays, where that may take longer than trying it."""


@cache
def _replay_of(state: type) -> type:
    return make_dataclass(f"{state.__name__}Replay", [], bases=(Replay, state))


def hint_settings(streams: Mapping[int, Sequence[int | None]]) -> dict[str, Any]:
    """The fields of `Brief` that give each stream its answers in order."""
    lists = [streams.get(stream, ()) for stream in range(MAX_SEATS + MAX_KINDS)]
    hints = [UNSET if hint is None else hint for each in lists for hint in each]
    return {"hints_from": np.cumsum([0, *map(len, lists)]), "hints": np.array(hints, np.int64)}


class Guide:
    """The plain guide, which follows `Game.hints`. A game with more to tell subclasses it."""

    stand_ins: ClassVar[Mapping[Any, Any]] = {}
    """Rules to run in place of the game's or the replay's own."""
    implied: ClassVar[tuple[str, ...]] = ()
    """Kinds of chance that follow from other answers, and so need no presets."""
    redeals: ClassVar[bool] = False
    """Whether `Table.redealt` and `rollouts` should draw worlds, as the rules cannot redeal."""
    hasty: ClassVar[bool] = False
    """Whether an observation follows from the history, so that checking one world's will do."""
    leniencies: ClassVar[int] = 1
    """How many ever more forgiving briefings it has, for when no world is found."""

    def __init__(self, game: "Game[Any]") -> None:
        self.game = game

    @property
    def state_type(self) -> type:
        state: type = self.game.state_type
        return _replay_of(state)

    def told(self, view: View) -> Sequence[Event]:
        """The seat's history as the rules told it."""
        return view.events

    def summarise(self, model: Any) -> Any:
        """What `brief` needs to weigh play by a model, or None to ask the model itself."""
        return None

    def brief(self, view: View, summary: Any, leniency: int) -> Briefing:
        kinds, length = self.game.chances, len(view.events)
        streams = {
            key if isinstance(key, int) else MAX_SEATS + kinds.index(key): hints
            for key, hints in self.game.hints(view).items()
        }
        stride = max(-(-length // _SEGMENTS), 2)
        return Briefing([*range(stride, length, stride), length], {"brief": hint_settings(streams)})

    def unread(self, record: np.dtype[np.void]) -> list[tuple[int, int]]:
        """Stretches of a state's bytes, in order, that a hasty replay need not keep."""
        return []

    def questions(self) -> list[str]:
        """What `belief` can be asked."""
        return list(self.game.teams[::-1])

    def answers(self, question: str, facts: NDArray[np.int16]) -> NDArray[np.bool_]:
        """Whether it is so of each seat in each world, from the rows that `sum_up` wrote."""
        found: NDArray[np.bool_] = facts[:, : self.game.players] == self.game.teams.index(question)
        return found
