"""One seat in each of many games, as a Gymnasium `VectorEnv`."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from jinx_envs.adapters.layouts import Packer
from jinx_envs.adapters.single_seat import SingleSeatBatch
from jinx_envs.adapters.table_env import gymnasium_seed
from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_choice
from jinx_envs.engine.runtime.encodings import ORDINARY
from jinx_envs.engine.runtime.interrupts import whole_step
from jinx_envs.engine.seats import WAIT
from jinx_envs.engine.state import Floats, Mask


class JinxVectorEnv(VectorEnv[Any, Any, Any]):
    """Resets in `NEXT_STEP` mode: the step after a game's end ignores its action and deals anew.

    In `DISABLED` mode, which TorchRL wants, `reset(options={"reset_mask": ended})` deals instead.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self,
        game: str | Game[Any],
        num_envs: int = 1,
        *,
        layout: str = "flat",
        encoding: str = ORDINARY,
        render_mode: None = None,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        if render_mode is not None:
            raise ValueError("a vector env does not render; use gymnasium.make for that")
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        check_choice("autoreset_mode", mode, ("NextStep", "Disabled"))
        self.autoreset_mode = AutoresetMode(mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self._manual = self.autoreset_mode is AutoresetMode.DISABLED
        self.learner = SingleSeatBatch(game, num_envs, **options)
        self.game = self.learner.game
        self.num_envs = num_envs
        self._packer = Packer(self.game, layout, encoding)
        self.encoding = self._packer.encoding
        self.single_observation_space = self._packer.space()
        self.single_action_space = spaces.Discrete(self.encoding.actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._ended = np.zeros(num_envs, bool)

    @property
    def solo(self) -> SingleSeatBatch:
        """The first release's name for `learner`."""
        return self.learner

    @whole_step(lambda self: self.learner.batch)
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        options, learner = options or {}, self.learner
        if "presets" in options:
            raise ValueError("a vector env takes no presets; it resets all its games by chance")
        seed = gymnasium_seed(seed)
        if "reset_mask" not in options or self._redeals(options["reset_mask"], seed):
            learner.reset(None if seed is None else seed % 2**63)
            super().reset(seed=seed)
        self._ended = np.zeros(self.num_envs, bool)
        return self._show(
            learner.observation.copy(), learner.illegal_actions.copy(), learner.seats.copy()
        )

    def _redeals(self, chosen: Any, seed: int | None) -> bool:
        """Whether a reset mask needs a deal. The games that ended are already replaced."""
        if not self._manual:
            raise ValueError('a vector env takes no reset_mask unless autoreset_mode="Disabled"')
        if seed is None and self._ended.any() and np.array_equal(chosen, self._ended):
            self.learner.batch.started()
            return False
        if np.array_equal(chosen, np.ones(self.num_envs, bool)):
            return True
        raise ValueError(
            "reset_mask must mark every game or, with no seed, just those that ended; "
            "to cut games short, set max_cycles"
        )

    @whole_step(lambda self: self.learner.batch)
    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        self.learner.batch.started()
        if self._manual and self._ended.any():
            raise RuntimeError('some games are over: call reset(options={"reset_mask": ended})')
        seats = self.learner.seats.copy()
        outcome = self.learner.step(
            self.encoding.own_actions(actions), np.flatnonzero(~self._ended)
        )
        self._ended = outcome.terminated | outcome.truncated
        seen = np.where(self._ended[:, None], outcome.final_observation, self.learner.observation)
        observation, info = self._show(seen, outcome.illegal_actions, seats)
        return observation, outcome.reward, outcome.terminated, outcome.truncated, info

    def action_masks(self) -> Mask:
        masks: Mask = self.encoding.mask(self._own_masks())
        return masks

    def _own_masks(self) -> Mask:
        masks = self.learner.action_mask.copy()
        masks[self._ended] = 0
        masks[self._ended, WAIT] = 1
        return masks

    def _show(self, observation: Floats, illegal: Any, seats: Any) -> tuple[Any, dict[str, Any]]:
        masks = self._own_masks()
        info = {"illegal_actions": illegal, "seat": seats}
        if self._packer.flat:
            info["action_mask"] = self.encoding.mask(masks)
        present = {f"_{key}": np.ones(self.num_envs, bool) for key in info}
        return self._packer.pack(observation, masks), info | present
