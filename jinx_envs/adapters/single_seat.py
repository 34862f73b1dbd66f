"""One learner's seat in each game of a batch, with the opponents' turns played in between."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jinx_envs.adapters.table_env import is_strict
from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_whole
from jinx_envs.engine.runtime.batch import Batch, Step
from jinx_envs.engine.runtime.interrupts import whole_step
from jinx_envs.engine.runtime.policy import Actor, uniform
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.state import Floats, Mask

MAX_MISSED_GAMES = 1000
NO_TURN = "the games end before the learner's first decision; raise the limit on their length"


class Outcome(NamedTuple):
    """What followed the learner's action in each game, up to its next decision or the end."""

    reward: Floats
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    final_observation: Floats  # zeros where the game goes on
    illegal_actions: Indices  # in the game that the action belonged to


class SingleSeatBatch:
    """The core of the vector envs. A game that ends is replaced within the same step.

    The learner keeps `seat`, or by default moves one seat on with each new game. With
    `whole_team` it also plays that seat's teammates, and is paid their mean reward.
    """

    def __init__(
        self,
        game: str | Game[Any],
        games: int,
        seed: int | None = None,
        *,
        opponents: Any = "random",
        seat: int | None = None,
        whole_team: bool = False,
        illegal: str = "replace",
        **options: Any,
    ) -> None:
        if options.pop("max_episode_steps", None) is not None:
            raise ValueError(
                "a native vector env takes no max_episode_steps: set max_cycles, which counts "
                'steps of the Parallel API, or give gymnasium.make_vec vectorization_mode="sync"'
            )
        self.batch = Batch(game, games, seed, **options)
        self.game = self.batch.game
        self.opponents = Actor(self.batch, opponents)
        self._seat = None if seat is None else check_whole("seat", seat, 0, self.game.players - 1)
        self._strict = is_strict(illegal)
        if whole_team and not self.game.teams:
            raise ValueError(f"{self.game.name} has no teams with these options")
        self._whole_team = whole_team
        self.held = np.zeros((games, self.game.players), bool)
        """The seats that the learner plays in each game."""
        self._all = np.arange(games, dtype=np.int64)
        self.seats = np.zeros(games, np.int64)
        self.observation: Floats = np.zeros((games, self.game.layout.size), np.float32)
        self.action_mask: Mask = np.zeros((games, self.game.actions), np.int8)
        self.illegal_actions = np.zeros(games, np.int64)
        self._early = np.zeros(games, np.float32)  # paid before the learner's first decision

    @whole_step(lambda self: self.batch)
    def reset(self, seed: int | None = None) -> None:
        step = self.batch.reset(seed)
        self.seats[:] = self._all % self.game.players if self._seat is None else self._seat
        self.illegal_actions[:] = self._early[:] = 0
        self._sit(self._all)
        self._catch_up(self._all, step, self._outcome(), np.ones(len(self._all), bool))

    @whole_step(lambda self: self.batch)
    def step(self, actions: Any, games: Indices | None = None) -> Outcome:
        """Play the learner's action in every game, or in `games` alone."""
        self.batch.started()
        games = self._all if games is None else games
        actions = np.asarray(actions)
        if actions.shape != self._all.shape or actions.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be {len(self._all)} integers, "
                f"not {actions.dtype} of shape {actions.shape}"
            )
        actions = actions[games].astype(np.int64)
        outside = (actions < 0) | (actions >= self.game.actions)
        if not self._strict and not outside.any():
            masked = self.action_mask[games, actions] == 0
            if masked.any():
                actions[masked] = self.batch.random_actions(games[masked])
                self.illegal_actions[games[masked]] += 1
        step = self._play(games, actions)
        outcome = self._outcome()
        outcome.reward[games], self._early[games] = self._early[games], 0
        self._catch_up(games, step, outcome, np.zeros(len(self._all), bool))
        return outcome

    def _sit(self, games: Indices) -> None:
        """Take the learner's seats in games that have just been dealt."""
        if self._whole_team:
            teams = self.batch.teams()
            self.held[games] = teams[games] == teams[games, self.seats[games], None]
        else:
            self.held[games] = np.arange(self.game.players) == self.seats[games, None]
        self._awaited = self.held @ (1 << np.arange(self.game.players))

    def _play(self, games: Indices, actions: Indices) -> Step:
        """Random opponents need no observations, so compiled code plays their turns too."""
        quick = self.opponents.policy is uniform and type(self).choose is SingleSeatBatch.choose
        quick = quick and not self.batch.keeps_events
        return self.batch.step_games(games, actions, self._awaited if quick else None)

    def choose(self, games: Indices, seats: Indices, observations: Floats, masks: Mask) -> Indices:
        """The opponents' actions in some games."""
        return self.opponents.choose(games, seats, observations, masks)

    def _outcome(self) -> Outcome:
        count = len(self._all)
        return Outcome(
            np.zeros(count, np.float32),
            np.zeros(count, bool),
            np.zeros(count, bool),
            np.zeros(self.observation.shape, np.float32),
            self.illegal_actions.copy(),
        )

    def _catch_up(self, games: Indices, step: Step, outcome: Outcome, new: Any) -> None:
        """Play opponents until the learner acts again. `new` marks games it has yet to act in."""
        missed = np.zeros(len(self._all), np.int64)
        while True:
            if step.rewards.any():
                paid = self._paid(games, step.rewards)
                self._early[games] += paid * new[games]
                outcome.reward[games] += paid * ~new[games]
            if step.ended.any():
                missed[games[step.ended]] += 1
                if missed.max() > MAX_MISSED_GAMES:
                    raise ValueError(NO_TURN)
                self._finish(games, step, outcome, new)
            turn = self.held[games, step.seat]
            seats, observations, masks = step.seat, step.observation, step.action_mask
            if turn.all():
                self.observation[games], self.action_mask[games] = observations, masks
                return
            if turn.any():
                self.observation[games[turn]] = observations[turn]
                self.action_mask[games[turn]] = masks[turn]
                rest = ~turn
                games, seats = games[rest], seats[rest]
                observations, masks = observations[rest], masks[rest]
            step = self._play(games, self.choose(games, seats, observations, masks))

    def _paid(self, games: Indices, rewards: Floats) -> Floats:
        if not self._whole_team:
            return rewards[self._all[: len(games)], self.seats[games]]
        held = self.held[games]
        return (rewards * held).sum(axis=1) / held.sum(axis=1)

    def _finish(self, games: Indices, step: Step, outcome: Outcome, new: Any) -> None:
        ended = games[step.ended]
        played = ~new[ended]
        mine = ended[played]
        outcome.final_observation[mine] = step.observe_ended(self.seats[ended])[played]
        outcome.terminated[mine] = step.terminated[step.ended][played]
        outcome.truncated[mine] = step.truncated[step.ended][played]
        new[ended] = True
        self.illegal_actions[ended] = self._early[ended] = 0
        if self._seat is None:
            self.seats[ended] = (self.seats[ended] + 1) % self.game.players
        self._sit(ended)
