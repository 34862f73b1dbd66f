"""One game in progress, with everything that each seat was told."""

import secrets
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from functools import partial
from operator import add, index
from typing import Any, NoReturn, Self

import numpy as np
from numpy import empty

from jinx_envs.engine.chance import UNSET
from jinx_envs.engine.events import CHANCE, EVERYONE, OUTBOX_FULL, Event, named
from jinx_envs.engine.game import Game
from jinx_envs.engine.jit.intrinsics import next_seed
from jinx_envs.engine.jit.program import JIT
from jinx_envs.engine.names import seat_names
from jinx_envs.engine.options import check_seed, check_whole, is_whole
from jinx_envs.engine.registry import make_game
from jinx_envs.engine.runtime.buffers import writable
from jinx_envs.engine.runtime.interrupts import INTERRUPTED, UNDEALT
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
from jinx_envs.engine.runtime.settings import beat_limit, prepare_states
from jinx_envs.engine.state import (
    MAX_PRESETS,
    PLAYING,
    TRUNCATED,
    Floats,
    Mask,
    configure,
    copy_states,
    snapshot,
)
from jinx_envs.engine.talk import SAY, check_words
from jinx_envs.engine.view import View

_MUTABLE = (
    *("_mask", "_paid", "returns", "decisions", "words", "presets"),
    *("_mail", "_told", "_events"),
)
_ATTACHED = ("_kernels", "_play", "_collect", "_look", "_outbox")
_FLOAT, _BYTE = np.dtype(np.float32), np.dtype(np.int8)  # quicker to pass than the scalar types


class IllegalActionError(ValueError):
    """An action that is in the space, but masked."""


def _check_room(presets: int) -> None:
    if presets > MAX_PRESETS:
        raise ValueError(f"at most {MAX_PRESETS} preset answers can wait at once")


def _refuse(reason: str, *_: Any) -> NoReturn:
    raise RuntimeError(reason)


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
        self.names = self.game.agents if names is None else seat_names(names, self.game.players)
        self._compiled, self._paced = compiled and JIT, paced
        self._states = prepare_states(self.game, 1, self._compiled, max_cycles)
        configure(self._states, {"logging": 1})
        self._size, self._actions = self.game.layout.size, self.game.actions
        self._players, self._seeded = self.game.players, False
        self._halt = UNDEALT  # why play cannot go on, if it cannot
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
        self.words: dict[int, str] = {}
        """Under free talk, what was said with a decision, by its index in `decisions`."""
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
        self._collect = self._kernels.collect
        self._outbox: Any = None  # a view, kept because a record's fields are slow to reach
        self._set_halt(self._halt)

    def _set_halt(self, reason: str) -> None:
        """Swaps the kernels for a refusal, or back, which spares each step a check."""
        refuse = partial(_refuse, reason)
        self._play: Callable[..., int] = refuse if reason else self._kernels.play
        self._look: Callable[..., int] = refuse if reason else self._kernels.look
        self._halt = reason

    def progress(self) -> tuple[int | None, int]:
        """Changes with each decision, and with each new seed."""
        return self.seed, len(self.decisions)

    def abandon(self) -> None:
        """Refuse to go on until a reset. For a driver whose own step stopped halfway."""
        self.owed, self.over = 0, False
        self._set_halt(INTERRUPTED)

    def started(self) -> None:
        """Raises unless a game has been dealt, and none of its steps stopped halfway."""
        if self._halt:
            raise RuntimeError(self._halt)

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

        A table that was never given a seed draws one each time, so that its copies differ.
        `presets` gives answers by kind of chance, as `preset` does, before the deal.
        """
        encoded = self._encode(presets) if presets else ()
        if seed is not None:
            self.deal(seed, encoded)
        elif self._seeded and self.seed is not None:
            self._deal(next_seed(self.seed), encoded)
        else:
            self._deal(secrets.randbits(63), encoded)

    def deal(self, seed: int, presets: Sequence[tuple[int, int]]) -> None:
        """`reset`, with presets as (kind, answer) numbers."""
        self._deal(check_seed(seed), self._checked(presets))
        self._seeded = True

    def _deal(self, seed: int, presets: Sequence[tuple[int, int]]) -> None:
        before = None
        if presets:
            _check_room(len(presets))
            before = self.copy()
        try:
            if self._halt:
                self._set_halt("")
            if self.presets:
                self.true_state.preset_count = 0
                self.presets = []
            if self.words:
                self.words = {}
            if presets:
                self.queue(presets, at=-1)
            self.seed, self.over, self.truncated = seed, False, False
            self.returns = [0.0] * self._players
            self.decisions, self._mail, self._told, self._events, self._worded = [], [], [], [], 0
            play = self._play
            news = play(self._states, START, seed, self._paced, self._mask)
            if news <= EVERYONE:
                self.owed = news
                return
            if not news & FAULT:
                self._digest(news)
                return
        except BaseException:
            self.abandon()
            raise
        self._raise_fault(before)

    def preset(self, **answers: Any) -> None:
        """Fix the next answers of each named kind of chance: one answer, or a list in order.

        If an answer proves illegal, the step that needs it raises and changes nothing.
        """
        self.started()
        self.queue(self._encode(answers), at=len(self.decisions))

    def queue(self, presets: Sequence[tuple[int, int]], at: int) -> None:
        """`preset`, with (kind, answer) numbers. `at` is how many decisions came before."""
        state, presets = self.true_state, self._checked(presets)
        at = check_whole("at", at, -1, len(self.decisions))
        _check_room(state.preset_count + len(presets))
        for kind, answer in presets:
            state.presets[state.preset_count] = (kind, answer)
            state.preset_count += 1
            self.presets.append((at, kind, answer))

    def _checked(self, presets: Any) -> list[tuple[int, int]]:
        try:
            pairs = [(kind, answer) for kind, answer in presets or ()]
        except (TypeError, ValueError):
            raise ValueError(f"presets must be (kind, answer) pairs, not {presets!r:.80}") from None
        last = len(self.game.chances) - 1
        return [
            (
                check_whole("a kind of chance", kind, 0, last),
                check_whole("a preset answer", answer, UNSET, 2**31 - 1),
            )
            for kind, answer in pairs
        ]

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

    def check_seat(self, seat: Any) -> int:
        """A seat of this table as an `int`; anything else raises."""
        if not ((type(seat) is int or is_whole(seat)) and 0 <= seat < self._players):
            raise ValueError(f"seat must be from 0 to {self._players - 1}, not {seat!r:.80}")
        return int(seat)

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

    def play(self, seat: int, action: Any, words: str | None = None) -> list[float] | None:
        """Take a seat's decision. Returns what each seat was paid, or None if nobody was.

        Under free talk, `words` go with a step of a statement, or alone with the action "say".
        """
        if words is not None and words != "":
            return self._speak(seat, action, words)
        if type(action) is not int or not 0 <= action < self._actions:
            if isinstance(action, str) and action == SAY and self.game.free_talk:
                raise ValueError(f"{SAY!r} needs words")
            action = self.check_action(action)
        if type(seat) is not int or not 0 <= seat < self._players:
            if not is_whole(seat):
                raise TypeError(f"seat must be a whole number, not {seat!r:.80}")
            if not 0 <= (seat := int(seat)) < self._players:
                raise self._refusal(seat, action)
        before = self.copy() if self.presets and self.true_state.preset_count else None
        play = self._play  # Python takes `self._play(...)` for a method, and finds it slowly
        try:
            news = play(self._states, seat, action, self._paced, self._mask)
            if news != ILLEGAL:
                self.decisions.append((seat, action))
                if news <= EVERYONE:
                    self.owed = news
                    return None
                if not news & FAULT:
                    return self._digest(news)
        except BaseException:
            if not self._halt:
                self.abandon()
            raise
        if news == ILLEGAL:
            raise self._refusal(seat, action)
        self._raise_fault(before)

    def _speak(self, seat: int, action: Any, words: Any) -> list[float] | None:
        talk, seat = self.game.free_talk, self.check_seat(seat)
        if talk is None:
            raise ValueError(f"this game of {self.game.name} has no free talk, so give no words")
        if not (words := check_words(words, talk.limit)):
            return self.play(seat, action)
        named = isinstance(action, str) and action == SAY
        action = talk.silence if named else self.check_action(action)
        if seat not in self.owing:
            raise self._refusal(seat, action)
        view = self.view(seat)
        if action == talk.silence and (alone := talk.say(view)) is not None:
            action = alone
        if not (named or view.action_mask[action]):
            raise self.illegal(seat, action)
        if action not in talk.carriers(view):
            raise ValueError(f"Words go only with a statement or with {SAY!r}, on a turn to talk.")
        paid = self.play(seat, action)
        self.words[len(self.decisions) - 1] = words
        return paid

    def idle(self) -> list[float] | None:
        """Let a beat pass in which nobody decides. Only a paced table has any."""
        self.started()
        before = self.copy() if self.presets else None
        try:
            news = self._play(self._states, IDLE, 0, True, self._mask)
            if news <= EVERYONE:
                self.owed = news
                return None
            if not news & FAULT:
                return self._digest(news)
        except BaseException:
            self.abandon()
            raise
        self._raise_fault(before)

    def illegal(self, seat: int, action: int) -> IllegalActionError:
        seat, action = self.check_seat(seat), self.check_action(action)
        name = self.game.named_actions(seat, self.names)[action]
        return IllegalActionError(
            f"{self.names[seat]} cannot play {name!r} (action {action}) now; "
            "the action mask marks the legal actions"
        )

    def _refusal(self, seat: int, action: int) -> ValueError:
        self.started()
        if seat in self.owing:
            return self.illegal(seat, action)
        return ValueError("the game is over" if self.over else f"seat {seat} owes no decision")

    def _digest(self, news: int) -> list[float] | None:
        """Act on news that holds more than who owes a decision."""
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

    def _raise_fault(self, before: Self | None) -> NoReturn:
        fault = int(self.true_state.fault)
        if fault == OUTBOX_FULL or before is None:
            self.abandon()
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

    def observe(self, seat: int) -> tuple[Floats, Mask]:
        """A seat's observation and action mask, in fresh arrays."""
        if type(seat) is not int or not 0 <= seat < self._players:
            seat = self.check_seat(seat)
        observation, mask, look = empty(self._size, _FLOAT), empty(self._actions, _BYTE), self._look
        look(self._states, seat, observation, mask)
        return observation, mask

    def glance(self, seat: int, out: dict[str, Any]) -> int:
        """`observe` into a dict, as "observation" and "action_mask". Returns the former's size."""
        if not isinstance(out, MutableMapping):
            raise ValueError(f"out must be a dict, not {out!r:.80}")
        out["observation"], out["action_mask"] = self.observe(seat)
        return self._size

    def state(self) -> Floats:
        """The true state for critics, laid out as `game.state_layout`."""
        self.started()
        out = np.zeros((1, self.game.state_layout.size), np.float32)
        self._kernels.expose_many(self._states, self._size, out)
        return out.reshape(-1)

    def redealt(self, seat: int, seed: int) -> Self | None:
        """A copy with new luck, in which all that `seat` cannot know is drawn afresh.

        None where the game cannot do that. The copy's history keeps only what `seat` was told,
        unless it is one of the game's `worlds`, which has a whole history of its own.
        """
        from jinx_envs.engine.worlds.sampling import worlds_at  # here, since a world is a table

        self.started()
        seat, seed = self.check_seat(seat), check_seed(seed)
        self.log()
        twin = self.copy()
        twin.clear_presets()
        if not self._kernels.redeal_one(twin._states, seat, seed):
            if (found := worlds_at(self, seat, 1, seed)) is None:
                return None
            twin.__setstate__({**found.table(0).__getstate__(), "_paced": self._paced})
            return twin
        twin._told = [[1 << seat, *row[1:]] for row in self._told if row[0] >> seat & 1]
        twin._events, twin._worded, twin.words = [], 0, {}
        return twin

    def _take_mail(self, count: int) -> None:
        if self._outbox is None:
            self._outbox = self.true_state.outbox
        self._mail.append(self._outbox[:count].copy())

    def log(self) -> list[list[int]]:
        """Every event so far, secrets included, as [audience, kind, six values]. Read only."""
        state = self.true_state
        rows = [row for part in (*self._mail, state.outbox[: state.told]) for row in part.tolist()]
        # No call comes between these, so neither can Ctrl-C.
        self._told += rows
        self._mail, state.told = [], 0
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
        seat = None if seat is None else self.check_seat(seat)
        worded, count = [], len(self.log())
        for audience, kind, *values in self._told[self._worded :]:
            if kind != CHANCE:
                bare = named(self.game.events, kind, values)
                text = self.game.describe(bare, self.names)
                worded.append((audience, Event(bare.kind, bare.values, text)))
        self._events += worded
        self._worded = count
        heard = self._events
        if self.words and (talk := self.game.free_talk):
            heard = talk.weave(heard, self.words, self.names)
        return [event for audience, event in heard if seat is None or audience >> seat & 1]

    def view(self, seat: int | None) -> View:
        seat = None if seat is None else self.check_seat(seat)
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
