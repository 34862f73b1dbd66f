"""PettingZoo's turn-by-turn API.

Python's bookkeeping costs several times what the rules do, so the usual paths here make few calls.
"""

from typing import Any

from pettingzoo import AECEnv

from jinx_envs.adapters.table_env import MultiAgentEnv
from jinx_envs.engine.game import Game
from jinx_envs.engine.runtime.table import IllegalActionError
from jinx_envs.engine.state import MAX_SEATS

_LOWEST = bytes(1)  # the lowest seat of each bit set, and 0 for none
for _seat in range(MAX_SEATS):
    _LOWEST += bytes([_seat]) + _LOWEST[1:]


class JinxAECEnv(MultiAgentEnv, AECEnv):
    """One decision a step. Idle seats are skipped, and sealed choices come lowest seat first."""

    _paced = False
    _quiet: bool
    """Whether a step that pays nobody has only the turn to change, as most have."""
    agent_selection: str

    def __init__(self, game: str | Game[Any], **options: Any) -> None:
        super().__init__(game, **options)
        # Copying a dict is several times quicker than building one.
        agents = self.possible_agents
        self._zeros = dict.fromkeys(agents, 0.0)
        self._nobody, self._everyone = dict.fromkeys(agents, False), dict.fromkeys(agents, True)
        self._translates = self._packer.translates
        self._direct = self._packer.usual and type(self).observe is MultiAgentEnv.observe

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a game. `options={"presets": {kind: answers}}` fixes chance."""
        try:
            self._deal(seed, options)
            table, zeros, nobody = self.table, self._zeros, self._nobody
            self.agents = self.possible_agents.copy()
            self._cumulative_rewards, self.rewards = zeros.copy(), zeros.copy()
            self.terminations, self.truncations = nobody.copy(), nobody.copy()
            self.infos: dict[str, Any] = {}
            for agent in self.agents:
                self.infos[agent] = {"illegal_actions": 0}
            self._move_on(table.returns if table.over or any(table.returns) else None)
        except ValueError:
            raise
        except BaseException:
            self.table.abandon()
            raise

    def step(self, action: Any) -> None:
        table = self.table
        try:  # `whole_table_step`, without its calls
            if table.owed:
                agent = self.agent_selection
                seat = self._seats[agent]
                if self._translates:
                    action = self.encoding.own_actions(action)
                try:
                    paid = table.play(seat, action)
                except IllegalActionError:
                    paid = self._play(seat, action)
                    self.infos[agent] = self._info(seat)
                self._cumulative_rewards[agent] = 0.0
                if paid is None and self._quiet:
                    self.agent_selection = self.possible_agents[_LOWEST[table.owed]]
                else:
                    self.rewards = self._zeros.copy()
                    self._move_on(paid)
                return
            # The game is over, and the agents leave one by one.
            agents = self.agents
            if not agents:
                raise RuntimeError("no game is in progress: call reset()")
            if not table.over:
                table.started()
            if action is not None:
                raise ValueError(f"the game is over, so the only action is None, not {action!r}")
            if not self._quiet:
                self.rewards, self._quiet = self._zeros.copy(), True
            agent = agents.pop(0)
            del self.terminations[agent], self.truncations[agent], self.rewards[agent]
            del self._cumulative_rewards[agent], self.infos[agent]
            if agents:
                self.agent_selection = agents[0]
        except ValueError:
            raise
        except BaseException:
            if self.agents:
                table.abandon()
            raise

    def _move_on(self, paid: list[float] | None) -> None:
        table = self.table
        if paid is not None:
            rewards, totals = self.rewards, self._cumulative_rewards
            for agent, seat in self._seats.items():
                rewards[agent] = paid[seat]
                totals[agent] += paid[seat]
            if table.truncated:
                self.truncations = self._everyone.copy()
            elif table.over:
                self.terminations = self._everyone.copy()
        self.agent_selection = self.possible_agents[_LOWEST[table.owed]]
        self._quiet = paid is None
        if self._packer.flat:
            self._quiet = False
            self.infos = {agent: self._info(seat) for agent, seat in self._seats.items()}
        if self.render_mode == "human":
            self._quiet = False
            self.render()

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self.agents:
            raise RuntimeError("no game is in progress: call reset()")
        agent = self.agent_selection
        if observe and self._direct:  # `observe`, less two calls that cost as much as it does
            observation, mask = self.table.observe(self._seats[agent])
            seen: Any = {"observation": observation, "action_mask": mask}
        else:
            seen = self.observe(agent) if observe else None
        return (
            seen,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent].copy(),
        )
