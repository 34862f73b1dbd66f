"""One game in progress, with everything that each seat was told."""

import secrets
from collections.abc import Mapping, Sequence
from functools import partial
from operator import add, index
from typing import Any, Self

import numpy as np

from jinx_envs.engine.events import CHANCE, EVERYONE, OUTBOX_FULL, Event
from jinx_envs.engine.game import Game
from jinx_envs.engine.jit.intrinsics import next_seed
from jinx_envs.engine.options import check_seed
from jinx_envs.engine.registry import make_game
from jinx_envs.engine.runtime.buffers import writable
from jinx_envs.engine.runtime.kernels import (
    FAULT,
    IDLE,
    ILLEGAL,
    MAIL_SHIFT,
    OVER,
    PAID,
    START,
    kernels_for,
)
from jinx_envs.engine.runtime.settings import SEEN, beat_limit, prepare_states
from jinx_envs.engine.state import (
    MAX_PRESETS,
    MAX_SEATS,
    PLAYING,
    TRUNCATED,
    Floats,
    Mask,
    configure,
    copy_states,
    snapshot,
)
from jinx_envs.engine.view import View

_MUTABLE = ("_mask", "_paid", "returns", "decisions", "presets", "_mail", "_told", "_events")
_ATTACHED = ("_kernels", "_play", "_collect", "_outbox", "glance")
_SEAT_BITS = (MAX_SEATS - 1).bit_length()


class IllegalActionError(ValueError):
    """An action that is in the space, but masked."""


def _check_room(presets: int) -> None:
    if presets > MAX_PRESETS:
        raise ValueError(f"at most {MAX_PRESETS} preset answers can wait at once")


class Table:
    """A single game, which every one-game interface drives.

    A `paced` table stops at beats in which nobody decides, as the Parallel API must.
    """

    def __init__(
        self,
        game: str | Game[Any],
        *,
        max_cycles: int | None = None,
        compiled: bool = True,
        paced: bool = False,
        names: Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        self.game = make_game(game, **options)
        self.names = self.game.agents if names is None else tuple(names)
        texts = not isinstance(names, str) and all(isinstance(name, str) for name in self.names)
        if not (texts and len(set(self.names)) == len(self.names) == self.game.players):
            raise ValueError(f"names must be {self.game.players} different names, not {names!r}")
        self._compiled, self._paced = compiled, paced
        self._states = prepare_states(self.game, 1, compiled, max_cycles)
        configure(self._states, {"logging": 1})
        self._size, self._actions = self.game.layout.size, self.game.actions
        self._attach()
        self._mask = np.zeros(self._actions, np.int8)
        self._paid = np.zeros(self.game.players)
        self.seed: int | None = None
        self.owed = 0
        """A bit for each seat that owes a decision."""
        self.over = self.truncated = False
        self.returns = [0.0] * self.game.players
        self.decisions: list[tuple[int, int]] = []
        """Each (seat, action) so far."""
        self.presets: list[tuple[int, int, int]] = []
        """Each preset as (decisions made before it, or -1 before the deal; kind; answer)."""
        self._mail: list[Any] = []
        self._told: list[list[int]] = []
        self._events: list[tuple[int, Event]] = []
        self._worded = 0

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in _ATTACHED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._states, self._mask, self._paid = map(writable, (self._states, self._mask, self._paid))
        self._attach()

    def _attach(self) -> None:
        self._kernels = kernels_for(self.game, self._compiled)
        self._play, self._collect = self._kernels.play, self._kernels.collect
        self.glance = partial(self._kernels.look, self._states, self._size, self._actions, *SEEN)
        """`glance(seat, out)` is `observe` into a dict, with no check of its arguments."""
        self._outbox: Any = None  # a view, kept because a record's fields are slow to reach

    def copy(self) -> Self:
        """An independent table that plays on identically, chance included."""
        own = {name: getattr(self, name).copy() for name in _MUTABLE}
        twin = object.__new__(type(self))
        twin.__setstate__({**self.__getstate__(), **own, "_states": copy_states(self._states)})
        return twin

    @property
    def compiled(self) -> bool:
        return self._compiled

    @property
    def true_state(self) -> Any:
        """The game's own state, secrets included. Its fields read as attributes."""
        return self._states[0]

    def snapshot(self) -> dict[str, Any]:
        """The true state as plain values, for comparing two games."""
        self.log()
        return snapshot(self.game.state_type, self.true_state)

    @property
    def max_cycles(self) -> int | None:
        return int(self.true_state.max_beats) or None

    @max_cycles.setter
    def max_cycles(self, limit: int | None) -> None:
        self.true_state.max_beats = beat_limit(limit)

    @property
    def seat(self) -> int:
        """The lowest seat that owes a decision, or -1."""
        return (self.owed & -self.owed).bit_length() - 1

    @property
    def owing(self) -> list[int]:
        return [seat for seat in range(self.game.players) if self.owed >> seat & 1]

    @property
    def teams(self) -> list[int]:
        """The team that each seat was dealt, numbered as in `game.teams`."""
        return [int(team) for team in self.true_state.team[: self.game.players]]

    def reset(self, seed: int | None = None, presets: Mapping[str, Any] | None = None) -> None:
        """Deal a game. Without a seed, deal the one that follows the last.

        `presets` gives answers by kind of chance, as `preset` does, before the deal.
        """
        if seed is not None:
            seed = check_seed(seed)
        else:
            seed = secrets.randbits(63) if self.seed is None else next_seed(self.seed)
        self.deal(seed, self._encode(presets) if presets else ())

    def deal(self, seed: int, presets: Sequence[tuple[int, int]]) -> None:
        """`reset`, with presets as (kind, answer) numbers."""
        before = None
        if presets:
            _check_room(len(presets))
            before = self.copy()
        if self.presets:
            self.true_state.preset_count = 0
            self.presets = []
        if presets:
            self.queue(presets, at=-1)
        self.seed, self.over, self.truncated = seed, False, False
        self.returns = [0.0] * len(self.returns)
        self.decisions, self._mail, self._told, self._events, self._worded = [], [], [], [], 0
        play = self._play
        news = play(self._states, START, seed, self._paced, self._mask)
        if news > EVERYONE:
            self._digest(news, before)
        else:
            self.owed = news

    def preset(self, **answers: Any) -> None:
        """Fix the next answers of each named kind of chance: one answer, or a list in order.

        If an answer proves illegal, the step that needs it raises and changes nothing.
        """
        self._started()
        self.queue(self._encode(answers), at=len(self.decisions))

    def queue(self, presets: Sequence[tuple[int, int]], at: int) -> None:
        state = self.true_state
        _check_room(state.preset_count + len(presets))
        for kind, answer in presets:
            state.presets[state.preset_count] = (kind, answer)
            state.preset_count += 1
            self.presets.append((at, kind, answer))

    def _encode(self, presets: Mapping[str, Any]) -> list[tuple[int, int]]:
        if not isinstance(presets, Mapping):
            raise ValueError(f"presets must map each kind of chance to answers, not {presets!r}")
        kinds, encoded = self.game.chances, []
        for kind, answers in presets.items():
            if kind not in kinds:
                raise ValueError(
                    f"{self.game.name} has no chance {kind!r}; it has {', '.join(kinds)}"
                )
            for answer in answers if isinstance(answers, list) else [answers]:
                encoded.append((kinds.index(kind), self.game.encode_answer(kind, answer)))
        return encoded

    def check_action(self, action: Any) -> int:
        """An action of the space as an `int`; anything else raises."""
        try:
            number = -1 if isinstance(action, bool) else index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self._actions:
            raise ValueError(
                f"an action must be an integer from 0 to {self._actions - 1}, not {action!r}"
            )
        return number

    def play(self, seat: int, action: Any) -> list[float] | None:
        """Take a seat's decision. Returns what each seat was paid, or None if nobody was."""
        if type(action) is not int or not 0 <= action < self._actions:
            action = self.check_action(action)
        if seat >> _SEAT_BITS:  # unlike a comparison, this also refuses a fraction
            raise self._refusal(seat, action)
        before = self.copy() if self.presets and self.true_state.preset_count else None
        play = self._play  # Python takes `self._play(...)` for a method, and finds it slowly
        news = play(self._states, seat, action, self._paced, self._mask)
        if news == ILLEGAL:
            raise self._refusal(seat, action)
        self.decisions.append((seat, action))
        if news > EVERYONE:
            return self._digest(news, before)
        self.owed = news
        return None

    def idle(self) -> list[float] | None:
        """Let a beat pass in which nobody decides. Only a paced table has any."""
        before = self.copy() if self.presets else None
        news = self._play(self._states, IDLE, 0, True, self._mask)
        if news > EVERYONE:
            return self._digest(news, before)
        self.owed = news
        return None

    def illegal(self, seat: int, action: int) -> IllegalActionError:
        name = self.game.named_actions(seat, self.names)[action]
        return IllegalActionError(
            f"{self.names[seat]} cannot play {name!r} (action {action}) now; "
            "the action mask marks the legal actions"
        )

    def _refusal(self, seat: int, action: int) -> ValueError:
        self._started()
        if seat in self.owing:
            return self.illegal(seat, action)
        return ValueError("the game is over" if self.over else f"seat {seat} owes no decision")

    def _digest(self, news: int, before: Self | None) -> list[float] | None:
        """Act on news that holds more than who owes a decision."""
        if news & FAULT:
            self._raise_fault(before)
        self.owed = news & EVERYONE
        if news > FAULT:
            self._take_mail(news >> MAIL_SHIFT)
            if not news & (PAID | OVER):
                return None
        collect = self._collect
        status = collect(self._states, self._paid)
        self.over, self.truncated = status != PLAYING, status == TRUNCATED
        paid: list[float] = self._paid.tolist()
        self.returns = list(map(add, self.returns, paid)) if any(self.returns) else paid.copy()
        return paid

    def _raise_fault(self, before: Self | None) -> None:
        fault = int(self.true_state.fault)
        if fault == OUTBOX_FULL or before is None:
            raise RuntimeError(f"{self.game.name} told more events in one step than its `burst`")
        vars(self).update(vars(before))
        kind = self.game.chances[(fault >> 32) - 1]
        answer = self.game.decode_answer(kind, fault & 0xFFFFFFFF)
        raise ValueError(f"the preset answer {answer!r} is not legal for this {kind}")

    def clear_presets(self) -> None:
        """Drop the answers that are still waiting, such as one that was refused."""
        state = self.true_state
        for kind, answer in state.presets[: state.preset_count].tolist():
            found = [i for i, preset in enumerate(self.presets) if preset[1:] == (kind, answer)]
            del self.presets[found[-1]]
        state.preset_count = 0

    def _started(self) -> None:
        if self.seed is None:
            raise RuntimeError("call reset() before anything else")

    def observe(self, seat: int) -> tuple[Floats, Mask]:
        """A seat's observation and action mask, in fresh arrays."""
        if self.seed is None or not 0 <= seat < len(self.names):
            self._started()
            raise ValueError(f"seat must be from 0 to {len(self.names) - 1}, not {seat!r}")
        seen: dict[str, Any] = {}
        self.glance(seat, seen)
        return seen["observation"], seen["action_mask"]

    def state(self) -> Floats:
        """The true state for critics, laid out as `game.state_layout`."""
        self._started()
        out = np.zeros((1, self.game.state_layout.size), np.float32)
        self._kernels.expose_many(self._states, self._size, out)
        return out.reshape(-1)

    def redealt(self, seat: int, seed: int) -> Self | None:
        """A copy with new luck, in which all that `seat` cannot know is drawn afresh.

        None where the game cannot do that. The copy's history keeps only what `seat` was told.
        """
        self.observe(seat)
        self.log()
        twin = self.copy()
        twin.clear_presets()
        if not self._kernels.redeal_one(twin._states, seat, check_seed(seed)):
            return None
        twin._told = [[1 << seat, *row[1:]] for row in self._told if row[0] >> seat & 1]
        twin._events, twin._worded = [], 0
        return twin

    def _take_mail(self, count: int) -> None:
        if self._outbox is None:
            self._outbox = self.true_state.outbox
        self._mail.append(self._outbox[:count].copy())

    def log(self) -> list[list[int]]:
        """Every event so far, secrets included, as [audience, kind, six values]. Read only."""
        state = self.true_state
        self._take_mail(state.told)
        state.told = 0
        for bundle in self._mail:
            self._told += bundle.tolist()
        self._mail = []
        return self._told

    def chances(self) -> list[tuple[int, Sequence[int], int]]:
        """Each call of `chance` or `choose` so far, as (kind, legal answers, answer)."""
        calls: list[tuple[int, Sequence[int], int]] = []
        for _, event, kind, count, answer, low, high, _ in self.log():
            if event == CHANCE:
                legal = high << 31 | low
                some = [each for each in range(legal.bit_length()) if legal >> each & 1]
                calls.append((kind, some or range(count), answer))
        return calls

    def history(self, seat: int | None) -> list[Event]:
        """Every event that a seat was told, oldest first. None gives a spectator's."""
        for audience, kind, *values in self.log()[self._worded :]:
            if kind != CHANCE:
                name, *keys = self.game.events[kind].split()
                bare = Event(name, dict(zip(keys, values, strict=False)))
                text = self.game.describe(bare, self.names)
                self._events.append((audience, Event(name, bare.values, text)))
        self._worded = len(self._told)
        return [event for audience, event in self._events if seat is None or audience >> seat & 1]

    def view(self, seat: int | None) -> View:
        observation, mask = self.observe(seat or 0)
        fields = self.game.layout.split(observation)
        state = copy_states(self._states)[0] if seat is None else None
        return View(
            seat, self.names, self.history(seat), observation, mask, fields, self.over, state
        )

    def text(self, seat: int | None) -> str:
        return self.game.text(self.view(seat))

    def svg(self, seat: int | None) -> str:
        return self.game.picture(self.view(seat)).svg()

    def rgb(self, seat: int | None) -> Any:
        return self.game.picture(self.view(seat)).rgb()
