"""A Stable-Baselines3 `VecEnv` that runs on `Batch`."""

from difflib import get_close_matches
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from jinx_envs import Game
from jinx_envs.adapters.layouts import Packer
from jinx_envs.adapters.single_seat import SingleSeatBatch
from jinx_envs.engine.runtime.interrupts import whole_step
from jinx_envs.engine.runtime.policy import Actor, BatchedPolicy
from jinx_envs.engine.state import Mask

_FIXED = frozenset(
    ("game", "games", "num_envs", "layout", "seat", "whole_team", "illegal", "max_cycles")
) | {"compiled", "threads", "observation_space", "action_space"}


class JinxVecEnv(VecEnv):
    """The learner holds one seat in each of `games` games. MaskablePPO takes it as it is.

    `opponents` (a policy, a name or a path), `seat`, `whole_team`, `illegal`, `max_cycles` and
    the game's options are as for the Gymnasium vector env.
    """

    render_mode: str | None = None
    solo_type: type[SingleSeatBatch] = SingleSeatBatch

    def __init__(
        self,
        game: str | Game[Any],
        games: int = 256,
        seed: int | None = None,
        *,
        layout: str = "flat",
        **options: Any,
    ) -> None:
        self.learner = self.solo_type(game, games, seed, **options)
        self.game = self.learner.game
        self.num_envs = games
        self._packer = Packer(self.game, layout)
        super().__init__(games, self._packer.space(), spaces.Discrete(self.game.actions))

    @property
    def solo(self) -> SingleSeatBatch:
        """The first release's name for `learner`."""
        return self.learner

    @property
    def opponents(self) -> BatchedPolicy:
        """Set it to a policy, a name or a path, which takes over the games in progress."""
        return self.learner.opponents.policy

    @opponents.setter
    def opponents(self, agent: Any) -> None:
        self.learner.opponents = Actor(self.learner.batch, agent)

    def set_options(self, options: list[dict[Any, Any]] | dict[Any, Any] | None = None) -> None:
        if any(options) if isinstance(options, list) else options:
            raise ValueError(
                "a batch of games takes no reset options; give the game's options when making it, "
                "and use the single-game env for presets"
            )

    @whole_step(lambda self: self.learner.batch)
    def reset(self) -> Any:
        self.learner.reset(self._seeds[0])
        self._reset_seeds()
        self.reset_infos = [{"illegal_actions": 0} for _ in range(self.num_envs)]
        return self._observation()

    def _observation(self) -> Any:
        observation = self.learner.observation.copy()
        if self._packer.flat:
            return observation
        return self._packer.pack(observation, self.action_masks())

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    @whole_step(lambda self: self.learner.batch)
    def step_wait(self) -> VecEnvStepReturn:
        outcome = self.learner.step(self._actions)
        dones = outcome.terminated | outcome.truncated
        infos: list[dict[str, Any]] = [
            {"illegal_actions": count, "TimeLimit.truncated": cut}
            for count, cut in zip(
                outcome.illegal_actions.tolist(), outcome.truncated.tolist(), strict=True
            )
        ]
        ended = np.flatnonzero(dones)
        finals = outcome.final_observation[ended]
        if not self._packer.flat:
            waiting = np.eye(1, self.game.actions, dtype=np.int8)[0]
            finals = [self._packer.pack(final, waiting.copy()) for final in finals]  # type: ignore[assignment]
        for row, final in zip(ended.tolist(), finals, strict=True):
            infos[row]["terminal_observation"] = final
        return self._observation(), outcome.reward, dones, infos

    def action_masks(self) -> Mask:
        return self.learner.action_mask.copy()

    def close(self) -> None:
        """Nothing is held open."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise ValueError("the games of a batch share their attributes, so give no indices")
        if attr_name in _FIXED or attr_name in self.game.options.specs():
            raise ValueError(f"{attr_name} is fixed when the env is made; make a new one")
        if attr_name != "opponents" and get_close_matches(attr_name, ["opponents"], cutoff=0.9):
            raise ValueError(f"nothing reads {attr_name!r}; did you mean 'opponents'?")
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"the games of a batch have no method {method_name!r}")
        masks = self.action_masks()
        return list(masks if indices is None else masks[list(self._get_indices(indices))])

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: Any = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
