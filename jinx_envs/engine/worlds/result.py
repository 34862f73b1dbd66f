"""What the sampler returns: beliefs, tables that play on, and rollouts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_choice, check_seed, check_whole
from jinx_envs.engine.runtime.batch import Batch, Step, game_seeds
from jinx_envs.engine.runtime.packing import packed_size
from jinx_envs.engine.runtime.policy import (
    Actor,
    BatchedPolicy,
    choose,
    find_policy,
    seated,
    uniform,
)
from jinx_envs.engine.runtime.sampling import Sampler
from jinx_envs.engine.runtime.table import Table
from jinx_envs.engine.seats import WAIT
from jinx_envs.engine.state import MAX_SEATS, record_type
from jinx_envs.engine.view import View
from jinx_envs.engine.worlds.guide import Wholes
from jinx_envs.engine.worlds.particles import systematic, worth
from jinx_envs.engine.worlds.replayer import Keys, Replayer
from jinx_envs.engine.worlds.search import Found
from jinx_envs.engine.worlds.trail import Reals

MAX_ROLLOUTS = 10_000_000
_TOGETHER = 4096  # rollouts in one batch
FEW = 10
"""An effective size below this is too few, or below a tenth of a smaller count."""


class Rollouts(NamedTuple):
    rewards: NDArray[np.float64]
    """What each seat was paid from here on, of shape (count, players)."""
    truncated: NDArray[np.bool_]
    redealt: bool
    """False if the game could not redeal, so that some rollouts began from its true secrets."""


@dataclass(frozen=True)
class Question:
    """The arguments of `worlds`, checked."""

    game: Game[Any]
    view: View
    count: int
    seed: int
    model: Any = None
    summary: Any = None  # the guide's, of that model
    policy: BatchedPolicy | None = None  # or else the model itself
    max_cycles: int | None = None
    compiled: bool = True
    replays: int | None = None

    def replayer(self, leniency: int) -> Replayer:
        briefing = self.game.guide.brief(self.view, self.summary, leniency)
        return Replayer(self.game, self.view, briefing, self.compiled, self.max_cycles)

    def leads_to(self, game: Game[Any], view: View, model: Any) -> bool:
        alike = type(game) is type(self.game) and game.options == self.game.options
        told = list(self.view.events)
        later = view.seat == self.view.seat and list(view.events[: len(told)]) == told
        return alike and later and (model is self.model or model == self.model)


class Worlds:
    """Weighted games that all fit one seat's view. `len` tells how many."""

    def __init__(self, question: Question, found: Found, replays: float) -> None:
        self.question, self.found = question, found
        self.replayer, self.particles = found.replayer, found.particles
        self.game, self.seat = question.game, question.view.seat or 0
        self.weights: Reals = found.particles.weights
        """They sum to 1."""
        self.replays = round(replays)
        """What the search cost."""

    def __len__(self) -> int:
        return self.particles.size

    def __repr__(self) -> str:
        return f"<{len(self)} worlds of {self.game.name}, worth {self.effective_size:.0f}>"

    @cached_property
    def effective_size(self) -> float:
        """How many independent, equally likely worlds would give beliefs as steady as these."""
        return worth(self.particles)

    @property
    def too_few(self) -> bool:
        return self.effective_size < min(FEW, self.question.count / 10)

    def _check_any(self) -> None:
        if not len(self):
            raise ValueError("no world was found; try a larger count or another seed")

    def holds(self, question: str) -> Any:
        """Whether it is so of each seat in each world: booleans of shape (worlds, players)."""
        if not (known := self.game.guide.questions()):
            raise ValueError(f"{self.game.name} has no hidden teams to hold beliefs about")
        check_choice("a belief", question, tuple(known))
        return self.game.guide.answers(question, self.particles.facts)

    def belief(self, question: str) -> Reals:
        """The chance for each seat, by its absolute number, that it is "evil", say."""
        holds = self.holds(question)
        self._check_any()
        return np.minimum(self.weights @ holds, 1.0)

    def _world(self, row: int) -> tuple[Wholes, Keys, Wholes]:
        script = self.particles.script[row]
        return self.particles.deals[row], self.particles.keys[row], script[script > 0]

    def enter(self, row: int) -> bool:
        """Replay one world in full into the replayer's state. Whether it fits the view."""
        return bool(self.replayer.enter(*self._world(row)).fitted[0])

    def table(self, i: int) -> Table:
        """World `i`, as a real game with presets, to play on with luck of its own.

        If the seat is to decide, any seats before it in the same beat have done so.
        """
        self._check_any()
        question, i = self.question, check_whole("i", i, 0, len(self) - 1)
        implied = [self.game.chances.index(kind) for kind in self.game.guide.implied]
        steps: list[tuple[int, int, list[tuple[int, int]]]] = [(-1, WAIT, [])]
        for stream, answer in self.replayer.tape(*self._world(i)):
            if stream < MAX_SEATS:
                steps.append((stream, answer, []))
            elif stream - MAX_SEATS not in implied:
                steps[-1][2].append((stream - MAX_SEATS, answer))
        limits: Any = {"max_cycles": question.max_cycles, "compiled": question.compiled}
        table = Table(self.game, names=question.view.names, **limits)
        seed = int(game_seeds(question.seed, 1, first=1 + i)[0])
        table.deal(seed, steps[0][2])
        for seat, action, presets in steps[1:]:
            if presets:
                table.queue(presets, len(table.decisions))
            table.play(seat, action)
        sampler = Sampler([seed])
        while question.view.deciding and (seat := table.seat) < self.seat:
            agent = seated(question.policy or uniform, self.game, seat)
            table.play(seat, choose(agent, table, seat, sampler))
        return table

    def draw(self, count: int, seed: int = 0) -> Wholes:
        """The numbers of `count` worlds, each about as often as its weight says, in any order."""
        self._check_any()
        count, rng = (
            check_whole("count", count, 1, MAX_ROLLOUTS),
            np.random.default_rng(check_seed(seed)),
        )
        return rng.permutation(systematic(self.weights, count, rng))

    def batch(self, rows: Sequence[int] | Wholes, seeds: Any = None) -> tuple[Batch, Step]:
        """A `Batch` with a game for each of these worlds, and its first step.

        `seeds` gives each game's luck from here on. In a beat of several seats, the others have yet
        to decide.
        """
        self._check_any()
        if self.question.view.over:
            raise ValueError("the game is over, so there is nothing to play on")
        question, replayer = self.question, self.replayer
        rows = [check_whole("a world's number", row, 0, len(self) - 1) for row in rows]
        limits: Any = {"max_cycles": question.max_cycles, "compiled": question.compiled}
        batch, states = Batch(self.game, len(rows), **limits), {}
        size = packed_size(record_type(self.game.state_type, self.game.burst))
        for row in set(rows):
            self.enter(row)
            states[row] = replayer.state_of_play(size)
        seeds = game_seeds(question.seed, len(rows), first=1) if seeds is None else seeds
        return batch, batch.resume([states[row] for row in rows], seeds)

    def rollouts(
        self, count: int, seed: int = 0, action: int = WAIT, policy: Any = None
    ) -> Rollouts:
        """Play `count` worlds to the end, drawn by weight, with `policy` in every seat.

        If `action` is given, the seat plays it first. One seed gives each action the same worlds.
        """
        action = check_whole("action", action, 0, self.game.actions - 1)
        if action != WAIT and not self.question.view.action_mask[action]:
            name = self.game.named_actions(self.seat, self.question.view.names)[action]
            raise ValueError(f"the seat cannot play {name!r} (action {action}) now")
        rows, seeds = self.draw(count, seed), game_seeds(seed, count, first=1)
        agent, parts = find_policy(self.game, policy), range(0, count, _TOGETHER)
        batches = (self.batch(*(each[at:][:_TOGETHER] for each in (rows, seeds))) for at in parts)
        ends = [self._play_out(Actor(batch, agent), step, action) for batch, step in batches]
        rewards, truncated = map(np.concatenate, zip(*ends, strict=True))
        return Rollouts(rewards, truncated, True)

    def _play_out(self, actor: Actor, step: Step, action: int) -> tuple[Reals, NDArray[np.bool_]]:
        count = actor.batch.games
        games, due = np.arange(count), np.full(count, action != WAIT)
        rewards, truncated = np.zeros((count, self.game.players)), np.zeros(count, bool)
        seats, seen, masks = step.seat, step.observation, step.action_mask
        while len(games):
            first = due[games] & (seats == self.seat)
            rest: Any = ~first if first.any() else slice(None)
            due[games[first]], actions = False, np.full(len(games), action)
            actions[rest] = actor.choose(games[rest], seats[rest], seen[rest], masks[rest])
            step = actor.batch.step_games(games, actions)
            rewards[games] += step.rewards
            truncated[games] = step.truncated
            going: Any = ~step.ended if step.ended.any() else slice(None)
            games, seats = games[going], step.seat[going]
            seen, masks = step.observation[going], step.action_mask[going]
        return rewards, truncated
