"""The contract between a game and the engine."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.events import Event
from jinx_envs.engine.jit.program import rule
from jinx_envs.engine.lookahead import Lookahead
from jinx_envs.engine.narration import Narrator
from jinx_envs.engine.options import Options, check_whole
from jinx_envs.engine.picture import Picture, text_card
from jinx_envs.engine.state import Core, Floats, Mask, slots
from jinx_envs.engine.talk import SAY, FreeTalk, Statement
from jinx_envs.engine.view import View

if TYPE_CHECKING:
    from jinx_envs.engine.universal import Universal
    from jinx_envs.engine.worlds.guide import Guide

OptionsT = TypeVar("OptionsT", bound=Options)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@rule
def _nothing_hidden(s: Core, seat: int) -> bool:
    return True


@rule
def _nothing_to_expose(s: Core, out: Floats) -> int:
    return 0


@rule
def _nothing_to_fetch(s: Core) -> None:
    pass


@rule
def _no_bytes(s: Core, seat: int, out: Any) -> None:
    pass


@rule
def _zero(out: Floats) -> None:
    for i in range(len(out)):
        out[i] = 0


class Rules(NamedTuple):
    """A game's compilable functions. Each takes the state first.

    Play goes in beats, which are the steps of the Parallel API. In a beat each seat in `s.owed`
    makes one decision, through `apply`, and then `advance` sets up the next beat. A beat in which
    nobody decides keeps a secret phase at its public length; only the Parallel API shows it.
    """

    reset: Callable[[Any], None]
    """Deal a game into a zeroed state, and set `s.owed`."""
    legal: Callable[[Any, int, Mask], None]
    """Mark, in a zeroed mask, the actions of a seat that owes a decision."""
    apply: Callable[[Any, int, int], None]
    """Take a seat's legal action. It must not change what others in this beat see or may do."""
    advance: Callable[[Any], None]
    """Finish the beat: set `s.owed`, or call `end` or `truncate`."""
    observe: Callable[[Any, int, Floats], int]
    """Fill a zeroed observation for a seat, and return its length."""
    redeal: Callable[[Any, int], bool] = _nothing_hidden
    """Draw afresh what a seat cannot know. Return False, changing nothing, if it is intractable."""
    expose: Callable[[Any, Floats], int] = _nothing_to_expose
    """Write what no seat's observation may hold, for `state()`, and return its length."""
    blank: Callable[[Floats], None] = _zero
    """Zero observations before `observe`. A game that writes every number can spare this."""
    anticipate: Callable[[Any], None] = _nothing_to_fetch
    """Prefetch the far parts of a large state that its next step is likely to touch."""
    observe_bytes: Callable[[Any, int, Any], None] = _no_bytes
    """`observe` in whole `compact_units`, a byte for each number. It must write them all."""


class Field(NamedTuple):
    """A named slice of an observation."""

    name: str
    shape: tuple[int, ...]
    meaning: str
    low: float = 0.0
    high: float = 1.0
    categories: int = 0
    """If not 0, each number is a label below this, to embed and not to scale. 0 means none."""
    per: str = ""
    """What its first axis runs over, if "seat" or "statement". For "pair", two run over seats."""
    points: bool = False
    """Whether its labels are seats, from 1 for the observer."""


class Layout:
    """Fields laid end to end in one flat array."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self.fields = tuple(fields)
        sizes = [prod(field.shape) for field in fields]
        self.size = sum(sizes)
        self.slices = {
            field.name: slice(int(stop) - size, int(stop))
            for field, size, stop in zip(fields, sizes, np.cumsum(sizes), strict=True)
        }
        self.low = np.repeat([field.low for field in fields], sizes).astype(np.float32)
        self.high = np.repeat([field.high for field in fields], sizes).astype(np.float32)

    def split(self, flat: Floats) -> dict[str, Floats]:
        """Named views of one observation, or of a batch of them."""
        lead = flat.shape[:-1]
        return {
            field.name: flat[..., self.slices[field.name]].reshape(lead + field.shape)
            for field in self.fields
        }


def plain_words(text: str) -> str:
    """Text without case, punctuation or spacing, so that "Meta-Jinx @Bo" reads "meta jinx bo"."""
    return " ".join(re.findall(r"(?<!\w)-\d+|[^\W_]+", text.casefold()))


class Game(ABC, Generic[OptionsT]):
    """A game with its options fixed. It holds no game in progress: `Table` and `Batch` do."""

    name: ClassVar[str]
    version: ClassVar[int] = 0
    """The N of `-vN`. It rises when observations, actions or the random stream change."""
    title: ClassVar[str]
    options_type: type[OptionsT]
    state_type: ClassVar[type[Core]]
    rules: ClassVar[Rules]
    events: ClassVar[Mapping[int, str]]
    """For each kind of event, its name and then its values' names: "bid seat gold"."""
    chances: ClassVar[tuple[str, ...]] = ()
    """The names of the kinds of chance, by number."""
    suspicions: ClassVar[Mapping[str, str]] = {}
    """By name, what an agent may suspect of a seat, in words that follow "it": "is evil"."""
    burst: ClassVar[int] = 64
    """The most events, chance included, between two decisions."""
    inline: ClassVar[bool] = True
    """Whether to compile all rules into one function: faster play, but slow for a large game."""
    narrator: ClassVar[Narrator] = Narrator()
    universal_type: ClassVar["type[Universal] | None"] = None

    def __init__(self, /, **options: Any) -> None:
        self.options = self.options_type.read(self.name, options)
        self.players = self.options.players
        self.agents = tuple(f"player_{seat}" for seat in range(self.players))

    @abstractmethod
    def fields(self) -> Sequence[Field]:
        """The observation, in the order that `rules.observe` writes it."""

    @abstractmethod
    def action_names(self, around: Sequence[str]) -> Sequence[str]:
        """The names of actions 1 and up. `around` names the seats clockwise from the actor."""

    @abstractmethod
    def describe(self, event: Event, names: Sequence[str]) -> str:
        """An event as a sentence, or "" if it is not worth one."""

    @abstractmethod
    def how_to_play(self) -> str:
        """The rules in a few sentences, for a person or a language model."""

    def exposed_fields(self) -> Sequence[Field]:
        """What `rules.expose` writes."""
        return ()

    def status(self, view: View) -> str:
        """Where the game stands, and what the seat is asked to do."""
        return ""

    def picture(self, view: View) -> Picture:
        return text_card(self.title, self.text(view).splitlines())

    def scene(self, view: View) -> Any:
        """What the web table's page needs beside the events, as JSON values."""
        return {name: values.tolist() for name, values in view.fields.items()}

    def steps_after(self, view: View, action: int) -> int:
        """The most decisions that the seat may still need, to make this action a whole move."""
        return 0

    def continues(self, view: View) -> bool:
        """Whether the seat is asked for the next step of a move that it has opened."""
        return False

    def action_labels(self, view: View) -> Mapping[int, str]:
        """What some actions stand for just now, where their names are only numbers."""
        return {}

    def how_to_join(self) -> str:
        """For a language model: which steps make up each move that takes several."""
        return ""

    def secret_beat(self, view: View) -> bool:
        """Whether it is a secret who acts in this beat. Every seat's view must say the same."""
        return False

    @cached_property
    def lookahead(self) -> Lookahead | None:
        """How the web table asks for whole moves, and for secret or ordered ones all at once."""
        return None

    def menus(self) -> dict[str, list[dict[str, Any]]]:
        """For a host's page: by option, what it may hold, as a `value`, a `label` and a `group`."""
        return {}

    @cached_property
    def free_talk(self) -> FreeTalk | None:
        """How seats add words of their own, where the options let them."""
        return None

    @property
    def teams(self) -> tuple[str, ...]:
        """The names of the teams that `s.team` numbers, or none if each seat plays for itself."""
        return ()

    def settings(self) -> dict[str, Any]:
        """The values of the state's settings. By default, the options of the same names."""
        specs = self.options.specs()
        names = [s.name for s in slots(self.state_type) if s.lasting and s.name in specs]
        return {name: getattr(self.options, name) for name in names}

    def encode_answer(self, kind: str, answer: Any) -> int:
        """A caller's preset answer as the outcome's number."""
        return check_whole(f"a preset {kind}", answer, 0, 2**31 - 1)

    def decode_answer(self, kind: str, answer: int) -> Any:
        return answer

    def entitled(self, state: Any, events: Sequence[Event], seat: int) -> Hashable | None:
        """What the rules let a seat know, for the secrecy test of a game that cannot `redeal`.

        `events` is the spectator's history: pick from it by the rules, not by who was told.
        """
        return None

    def hints(self, view: View) -> Mapping[int | str, Sequence[int | None]]:
        """What a history shows for certain, which spares `worlds` guessing it.

        For a seat, its actions in order; for a kind of chance, its answers as numbers. None skips
        one that is not known.
        """
        return {}

    @property
    def guide(self) -> "Guide":
        """What steers `worlds` through this game."""
        from jinx_envs.engine.worlds.guide import Guide  # here, since that runs a game's rules

        return Guide(self)

    def statements(self, table: Any) -> list[Statement]:
        """All that was said so far at a `Table` of this game, labelled. Most games have no talk."""
        return []

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.fields())

    @cached_property
    def compact_units(self) -> Floats | None:
        """Compact observations times this are the ordinary ones. None if the game has none."""
        return None

    @cached_property
    def universal(self) -> "Universal":
        """The layout and actions that serve every table of this game."""
        if self.universal_type is None:
            raise ValueError(f"{self.name} has no universal encoding: it sets no universal_type")
        return self.universal_type(self)

    @cached_property
    def hidden_layout(self) -> Layout:
        """What is hidden from all: the start of `state_layout`, without the observations."""
        return Layout(self.exposed_fields())

    @cached_property
    def state_layout(self) -> Layout:
        """The true state for critics: what is hidden from all, then every seat's observation."""
        seen = (
            field._replace(name=f"{agent}.{field.name}")
            for agent in self.agents
            for field in self.layout.fields
        )
        return Layout([*self.exposed_fields(), *seen])

    @cached_property
    def actions(self) -> int:
        return 1 + len(self.action_names(self.agents))

    def named_actions(self, seat: int, names: Sequence[str] | None = None) -> list[str]:
        names = list(names or self.agents)
        return ["wait", *self.action_names(names[seat:] + names[:seat])]

    def parse_action(self, seat: int, text: str, names: Sequence[str] | None = None) -> int:
        """The action that `text` names, whatever its case, spacing and punctuation."""
        if not isinstance(text, str):
            raise ValueError(f"an action's name must be text, not {text!r}")
        wanted = plain_words(text)
        known = self.named_actions(seat, names)
        if self.free_talk and wanted == SAY:
            return self.free_talk.silence
        if text.strip() in known:
            return known.index(text.strip())
        alike = [name for name in known if plain_words(name) == wanted]
        if len(alike) > 1:
            raise ValueError(f"{text!r} could mean {alike[0]!r} or {alike[1]!r}; spell it exactly")
        if alike:
            return known.index(alike[0])
        raise ValueError(
            f"{text!r} is not an action of {self.name}; actions look like "
            f"{known[1]!r} or {known[-1]!r}"
        )

    def text(self, view: View) -> str:
        lines = [event.text for event in view.events]
        text = "\n".join(line for line in [*lines, self.status(view)] if line)
        return _UNPRINTABLE.sub("", text)  # names in a record must not drive the reader's terminal

    def win_shares(self, returns: NDArray[Any], truncated: NDArray[Any]) -> NDArray[np.float64]:
        """Each seat's share of a win, from finished games' returns of shape (games, players).

        A draw or a truncated game counts as an even share.
        """
        if self.teams:
            shares, even = (np.sign(returns) + 1) / 2, 1 / len(self.teams)
        else:
            # Equal scores can differ by rounding, having been summed in another order.
            best = returns >= returns.max(axis=-1, keepdims=True) - 1e-3
            shares, even = best / best.sum(axis=-1, keepdims=True), 1 / self.players
        return np.where(np.asarray(truncated)[..., None], even, shares).astype(np.float64)
