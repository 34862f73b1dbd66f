"""Many games stepped at once, in one compiled call."""

import secrets
from collections.abc import Sequence
from copy import deepcopy
from threading import RLock
from typing import Any

import numpy as np

from jinx_envs.engine.game import Game
from jinx_envs.engine.jit.intrinsics import random_bits
from jinx_envs.engine.jit.program import JIT
from jinx_envs.engine.options import MAX_SEED, check_seed, check_whole
from jinx_envs.engine.registry import make_game
from jinx_envs.engine.runtime.arguments import ascending, booleans, bounded, integers
from jinx_envs.engine.runtime.buffers import Lent, writable
from jinx_envs.engine.runtime.encodings import COMPACT, ORDINARY, UNIVERSAL, make_encoding
from jinx_envs.engine.runtime.heard import Heard, Inboxes
from jinx_envs.engine.runtime.hidden_state import hidden_reader
from jinx_envs.engine.runtime.interrupts import INTERRUPTED, UNDEALT
from jinx_envs.engine.runtime.kernels import LOOK, START, kernels_for
from jinx_envs.engine.runtime.memory import batch_bytes, check_memory, reserved_bytes
from jinx_envs.engine.runtime.packing import packed_memory, packed_states, plain_states
from jinx_envs.engine.runtime.sampling import (
    Indices,
    Sampler,
    first_illegal,
    many_random_bits,
    packed_masks,
)
from jinx_envs.engine.runtime.settings import checked_settings
from jinx_envs.engine.runtime.step import Step, look
from jinx_envs.engine.runtime.stepper import Stepper
from jinx_envs.engine.runtime.threads import ThreadPool
from jinx_envs.engine.state import Floats, Mask, configure, new_states, record_type
from jinx_envs.engine.streams import SIBLINGS

__all__ = ["MAX_GAMES", "Batch", "Step", "game_seeds"]

MAX_GAMES = 1 << 20
_ATTACHED = ("_states", "_stepper", "lock")
_NOBODY = np.zeros(0, np.int64)


def game_seeds(seed: int, count: int, first: int = 0) -> Indices:
    """The seeds of games `first` and up in a run. Game 0 has the run's own seed, as an env does."""
    seeds = many_random_bits(seed, SIBLINGS + np.arange(first, first + count))
    if count and not first:
        seeds[0] = seed
    return seeds


class Batch:
    """`games` independent games. A step takes one decision in each, and restarts any that ends.

    `max_cycles` truncates a game after that many steps of the Parallel API. `compiled=False` runs
    the same rules as plain Python. `threads` shares each step among that many, at most one for each
    core, with the same results. `encoding` is ordinary, universal or compact, and `events=True`
    keeps what `events()` gives. Other keywords are the game's options.

    Calls from several threads take turns. A batch too large for the memory at hand is refused.
    """

    def __init__(
        self,
        game: str | Game[Any],
        games: int = 1024,
        seed: int | None = None,
        *,
        max_cycles: int | None = None,
        compiled: bool = True,
        threads: int = 1,
        encoding: str = ORDINARY,
        events: bool = False,
        **options: Any,
    ) -> None:
        self.game = make_game(game, **options)
        self.games = check_whole("games", games, 1, MAX_GAMES)
        self.players = self.game.players
        self.encoding = make_encoding(self.game, encoding, (ORDINARY, UNIVERSAL, COMPACT))
        """Its `layout` and `actions` are those of this batch's steps."""
        self._seed = None if seed is None else check_seed(seed)
        self._compiled, self._pool = compiled and JIT, ThreadPool(threads)
        size = self.game, self.games
        translated = 4 * self.encoding.layout.size + self.encoding.actions
        translated *= 2 * self.games * (encoding == UNIVERSAL)
        check_memory(batch_bytes(*size) + translated, self._name(), reserved_bytes(*size))
        self._settings = checked_settings(self.game, self._compiled, max_cycles)
        self._memory: Any = (
            packed_memory(record_type(self.game.state_type, self.game.burst), self.games)
            if self._compiled
            else plain_states(self.game.state_type, self.games)
        )
        self._all = np.arange(self.games, dtype=np.int64)
        self._masks = packed_masks(self.games, self.game.actions)
        self._sampler, self._steps, self._dealt_at = Sampler([]), 0, 0
        self._inboxes: Inboxes | None = None
        self._halt = UNDEALT  # why play cannot go on, if it cannot
        self._attach()
        configure(self._states, self._settings)
        if events:
            self.keep_events()

    def _name(self) -> str:
        return f"a batch of {self.games:,} games of {self.game.name}"

    def _attach(self) -> None:
        record = record_type(self.game.state_type, self.game.burst)
        packed = self._compiled and not self._inboxes
        self._states = packed_states(record, self._memory) if packed else self._memory
        self._stepper = Stepper(self.encoding, self.games, self._compiled, self._pool)
        self.lock = RLock()
        """Hold it to make several calls with no other thread's in between."""

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in _ATTACHED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._memory, self._masks = writable(self._memory), writable(self._masks)
        self._attach()

    @property
    def sampler(self) -> Sampler:
        """A stream of choices for each game, seeded by the last `reset`."""
        return self.started()

    def started(self) -> Sampler:
        """Raises unless the batch has been reset."""
        with self.lock:
            if self._halt:
                raise RuntimeError(self._halt)
            return self._sampler

    def progress(self) -> int:
        """Changes with each step or reset."""
        return self._steps

    def abandon(self) -> None:
        """Refuse to go on until a reset. For a driver whose own step stopped halfway."""
        self._halt = INTERRUPTED

    def reset(self, seed: int | None = None, *, seeds: Any = None, out: Lent | None = None) -> Step:
        """Start every game afresh, from one `seed` or from `seeds`, one for each game.

        With neither, the first call uses the batch's own seed and later calls deal new games. A
        batch that was never given a seed draws one each time, so that its copies differ.
        `out` is as for `step`.
        """
        lent = self._lent(out)
        with self.lock:
            if seeds is not None:
                seeds = bounded("seeds", seeds, self.games, MAX_SEED + 1)
                root: int | None = int(seeds[0])
            else:
                root = self._seed if seed is None else check_seed(seed)
                seeds = game_seeds(secrets.randbits(63) if root is None else root, self.games)
            self._halt = INTERRUPTED
            self._seed = None if root is None else random_bits(root, SIBLINGS)
            self._sampler = Sampler(seeds)
            return self._deal(seeds, lent)

    def _deal(self, seeds: Indices, lent: Lent | None = None) -> Step:
        if self._compiled:
            self._states["seed"] = seeds
        else:
            for state, each in zip(self._states, seeds.tolist(), strict=True):
                state.seed = each
        self._dealt_at = self._steps + 1
        return self._order(self._all, np.full(self.games, START, np.int64), lent=lent)

    @property
    def keeps_events(self) -> bool:
        return self._inboxes is not None

    def keep_events(self) -> None:
        """What `events=True` does. It may also come after a reset, up to the first step."""
        game, lock = self.game, self.lock
        with lock:
            if self._inboxes:
                return
            if not self._halt and self._steps != self._dealt_at:
                raise ValueError("these games began with no events kept; give Batch events=True")
            whole = record_type(game.state_type, game.burst).itemsize
            check_memory(2 * self.games * whole, f"{self._name()}, with events,")
            seeds, halt, self._halt = self.seeds(), self._halt, INTERRUPTED
            # Packed states have no outbox.
            self._memory = new_states(game.state_type, game.burst, self.games, self._compiled)
            self._inboxes = Inboxes(self.games, self.players)
            self._attach()
            configure(self._states, self._settings | {"logging": 1})
            self.lock, self._halt = lock, halt
            if not halt:
                self._deal(seeds)

    def events(self, games: Any = None) -> Heard:
        """What the acting seat was told since its last decision, in each game or in `games`."""
        rows = self._all if games is None else bounded("games", games, np.size(games), self.games)
        with self.lock:
            if self._inboxes is None:
                raise ValueError("this batch keeps no events; make it with events=True")
            self.started()
            return self._inboxes.heard(rows)

    def resume(self, states: Sequence[Any], seeds: Any) -> Step:
        """Put each game in the middle of play, with new luck. For `Worlds.batch`."""
        seeds = bounded("seeds", seeds, self.games, MAX_SEED + 1)
        with self.lock:
            self._halt = INTERRUPTED
            if self._compiled:
                rows = self._memory[: self.games * len(states[0])].reshape(self.games, -1)
                np.stack(states, out=rows)
                self._states["seed"] = seeds
            else:
                for state, fields, seed in zip(self._states, states, seeds.tolist(), strict=True):
                    vars(state).update(deepcopy(fields), seed=seed)
            cleared = dict.fromkeys(("logging", "preset_count", "rng", "paid"), 0)
            configure(self._states, {**cleared, "reward": np.zeros(self.players)})
            self._sampler = Sampler(seeds)
            return self._order(self._all, np.full(self.games, LOOK, np.int64))

    def step(self, actions: Any, where: Any = None, *, out: Lent | None = None) -> Step:
        """Play an action in every game, or only where the boolean array `where` is true.

        If any action is illegal this raises `ValueError`, and no game changes. `out` maps any of a
        step's six array names to an array of your own, which is then filled in place of a new one.
        """
        actions, lent = integers("actions", actions, self.games), self._lent(out)
        if lent:  # they may lie in an array that is about to be overwritten
            actions = actions.copy()
        if where is None:
            with self.lock:
                return self._order(self._all, self._checked(self._all, actions), lent=lent)
        where = booleans("where", where, self.games)
        with self.lock:
            orders = np.full(self.games, LOOK, np.int64)
            orders[where] = self._checked(self._all[where], actions[where])
            return self._order(self._all, orders, lent=lent)

    def step_games(self, games: Any, actions: Any, until: Any = None) -> Step:
        """Like `step`, for the games with these ascending numbers. Returns only their rows.

        `until` is a bit set of seats for every game of the batch. Each game then goes on, as with
        `random_actions`, until one of those seats is to act or it ends; rewards add up.
        """
        games = ascending("games", games, self.games)
        actions = integers("actions", actions, len(games))
        awaited = _NOBODY if until is None else integers("until", until, self.games)
        if until is not None and self._inboxes:
            raise ValueError("a batch that keeps events takes one decision a step, so no `until`")
        with self.lock:
            return self._order(games, self._checked(games, actions), awaited)

    def random_actions(self, games: Any = None) -> Indices:
        """A uniform legal action for every game, or for those with the given numbers."""
        with self.lock:
            drawn = self.started().uniform_packed(self._masks, self.game.actions, games)
        actions: Indices = self.encoding.shown_actions(drawn)
        return actions

    def observe(self, seats: Any) -> Floats:
        """What one seat of each game sees, acting or not. A single number serves all games."""
        with self.lock:
            self.started()
            return look(self.encoding, self._states, seats)[0]

    def action_masks(self, seats: Any) -> Mask:
        with self.lock:
            self.started()
            return look(self.encoding, self._states, seats)[1]

    def state(self, games: Any = None) -> Floats:
        """The true state of each game, or of those with the given numbers, for critics.

        It is laid out as `game.state_layout`.
        """
        size, expose = self.game.layout.size, kernels_for(self.game, self._compiled).expose_many
        rows = self._all if games is None else bounded("games", games, np.size(games), self.games)
        out = np.zeros((len(rows), self.game.state_layout.size), np.float32)
        with self.lock:
            self.started()
            if games is None:
                expose(self._states, size, out)
                return out
            for row, game in enumerate(rows.tolist()):  # packed states overlap, so none is copied
                expose(self._states[game : game + 1], size, out[row : row + 1])
        return out

    def hidden_state(self) -> Floats:
        """The part of `state` that repeats no observation, laid out as `game.hidden_layout`."""
        game = self.game
        read = hidden_reader(game.rules, record_type(game.state_type, game.burst), self._compiled)
        out = np.zeros((self.games, game.hidden_layout.size), np.float32)
        with self.lock:
            self.started()
            read(self._states, out)
        return out

    def seeds(self) -> Indices:
        """The seed of each game in progress. `env.reset(seed=...)` deals the same game."""
        return self._read("seed")

    def teams(self) -> Indices:
        """The team that each seat was dealt, numbered as in `game.teams`: (games, players)."""
        return self._read("team")[:, : self.players]

    def _read(self, name: str) -> Indices:
        with self.lock:
            if self._compiled:
                return np.array(self._states[name], np.int64)
            return np.array([getattr(state, name) for state in self._states], np.int64)

    def _checked(self, games: Indices, actions: Indices) -> Indices:
        """The game's own numbers for these actions, if all are legal."""
        if self._halt:
            raise RuntimeError(self._halt)
        own: Indices = self.encoding.own_actions(actions)
        row = first_illegal(self._masks, games, own)
        if row >= 0:
            inside = 0 <= own[row] < self.game.actions
            cause = "masked" if inside else f"outside 0 to {self.game.actions - 1}"
            raise ValueError(
                f"action {actions[row]} in game {games[row]} is {cause}; no game was changed"
            )
        return own

    def _lent(self, out: Lent | None) -> Lent | None:
        if out is not None:
            self._stepper.check(out)
        return out

    def _order(
        self, games: Indices, orders: Indices, awaited: Indices = _NOBODY, lent: Lent | None = None
    ) -> Step:
        outputs = self._stepper.outputs(len(games), lent)
        given = (self._states, games, orders, self._masks, awaited, self._sampler.streams)
        # It stands if Ctrl-C or an error ends the step, whose result the caller then never sees.
        self._halt = INTERRUPTED
        self._steps += 1
        step = self._stepper.run(given, outputs, lent)
        if step is None:
            self._halt = UNDEALT
            raise ValueError("these games end before anyone decides anything; raise max_cycles")
        if self._inboxes:
            self._inboxes.follow(
                self._states, games, orders >= 0, step.ended | (orders == START), step.seat
            )
        self._halt = ""
        return step
