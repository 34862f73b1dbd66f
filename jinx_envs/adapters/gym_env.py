"""One seat of a game as a Gymnasium env."""

from typing import Any

import gymnasium
from gymnasium import spaces

from jinx_envs.adapters.replay import Replay
from jinx_envs.adapters.single_seat import MAX_MISSED_GAMES, NO_TURN
from jinx_envs.adapters.table_env import RENDER_MODES, TableEnv, gymnasium_seed, whole_table_step
from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_whole
from jinx_envs.engine.runtime.encodings import ORDINARY
from jinx_envs.engine.runtime.policy import choose, find_agent, seated, words_of
from jinx_envs.engine.runtime.sampling import Sampler
from jinx_envs.engine.runtime.table import Table
from jinx_envs.engine.state import Mask


class JinxGymEnv(TableEnv, gymnasium.Env[Any, Any]):
    """The learner holds `seat`, by default drawn for each game, and `opponents` holds the rest.

    `opponents` is an agent of any kind, a name or a path. A step's reward is all that
    the seat was paid up to its next decision. It renders its own view unless given `render_view`.
    """

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        game: str | Game[Any],
        *,
        opponents: Any = "random",
        seat: int | None = None,
        layout: str = "flat",
        encoding: str = ORDINARY,
        illegal: str = "replace",
        render_mode: str | None = None,
        render_view: str | int | None = None,
        **options: Any,
    ) -> None:
        view = 0 if render_view is None else render_view
        self._set_up(Table(game, **options), layout, encoding, illegal, render_mode, view)
        self._follows_learner = render_view is None
        self._fixed = None if seat is None else check_whole("seat", seat, 0, self.game.players - 1)
        self.seat = self._fixed or 0
        self._replay = Replay()
        self._recorded: int | None = None  # the learner's next action in the replay
        self.opponents = find_agent(self.game, opponents)
        self.observation_space = self._observation_space()
        self.action_space = spaces.Discrete(self.encoding.actions)

    @whole_table_step
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Deal a game. `options={"presets": {kind: answers}}` fixes chance, and "seat" the seat.

        With the seed and options of a dataset's episode, the other seats repeat their moves for as
        long as the learner repeats its own.
        """
        options = dict(options or {})
        fixed = options.get("seat", self._fixed)
        fixed = None if fixed is None else check_whole("seat", fixed, 0, self.game.players - 1)
        self._replay = Replay(options.get("replay"))
        options.setdefault("presets", self._replay.deal_presets())
        seed = gymnasium_seed(seed)
        gymnasium.Env.reset(self, seed=seed)
        seed = None if seed is None else seed % 2**63
        for _ in range(MAX_MISSED_GAMES):
            self._deal(seed, options)
            drawn = int(self.np_random.integers(self.game.players))
            self.seat = drawn if fixed is None else fixed
            self._sampler = Sampler([self.table.seed])
            self._others = {
                seat: seated(self.opponents, self.game, seat)
                for seat in range(self.game.players)
                if seat != self.seat
            }
            self._reported = 0.0
            self._catch_up()
            if not self.table.over:
                if self._follows_learner:
                    self._viewer = self.seat
                return self._show()
            seed = None
            self._replay.leave()
        raise ValueError(NO_TURN)

    @whole_table_step
    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        table = self.table
        self._play(self.seat, self.encoding.own_actions(action))
        if self._recorded is not None and table.decisions[-1][1] != self._recorded:
            self._replay.leave()
        self._catch_up()
        reward, self._reported = table.returns[self.seat] - self._reported, table.returns[self.seat]
        observation, info = self._show()
        return observation, reward, table.over and not table.truncated, table.truncated, info

    def _catch_up(self) -> None:
        table = self.table
        while not table.over and (seat := table.seat) != self.seat:
            action = self._replay.next_action(table, seat)
            words = ""
            if action is None:
                action = choose(self._others[seat], table, seat, self._sampler)
                words = words_of(self._others[seat], self.game)
            table.play(seat, action, words)
        self._recorded = None if table.over else self._replay.next_action(table, self.seat)

    def _show(self) -> tuple[Any, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {**self._info(self.seat), "seat": self.seat}
        return self._packer.pack(*self.table.observe(self.seat)), info

    def action_masks(self) -> Mask:
        mask: Mask = self._mask(self.seat)
        return mask
